"""Chooses the fewest rings it can find whose triangles stay within the tolerance."""

from dataclasses import dataclass

import numpy as np

from .arrays import TINY, Bools, Floats, angle_between
from .chunks import Chunk
from .profile import Profile

PROBES = np.array([0.25, 0.5, 0.75])  # of each span, besides every ribbon row in it
PROBE_ALLOWANCE = 1.03  # the worst place can lie between probes
FIRST_SPAN = 6  # rows
RESPACINGS = 2
HEADROOM = 1.06  # respacing aims this far inside the limits, so that few spans need splitting
MIN_SPAN = 1 / 64  # rows; no spacing is fine enough at a cusp


@dataclass(frozen=True, eq=False)
class Rings:
    stations: Floats
    flipped: Bools  # (spans, strips): the quad is cut from its far left to its near right
    error: float  # m


def cull(chunk: Chunk, profile: Profile) -> Rings:
    """Measures a spacing, evens out the error it found, and last splits what still fails."""
    count = -(-(chunk.last - chunk.first) // FIRST_SPAN)
    stations = np.linspace(chunk.first, chunk.last, count + 1)
    for _ in range(RESPACINGS):
        demand, _ = _measure(chunk, profile, stations)
        demand = np.minimum(demand, np.diff(stations) / MIN_SPAN)
        total = np.concatenate([[0.0], np.cumsum(demand * HEADROOM + 1e-9)])
        even = np.linspace(0, total[-1], int(np.ceil(total[-1])) + 1)
        stations = np.interp(even, total, stations)
    while True:
        demand, rings = _measure(chunk, profile, stations)
        failing = np.flatnonzero((demand > 1) & (np.diff(stations) > MIN_SPAN))
        if not len(failing):
            return rings
        stations = np.insert(stations, failing + 1, (stations[failing] + stations[failing + 1]) / 2)


def _measure(chunk: Chunk, profile: Profile, stations: Floats) -> tuple[Floats, Rings]:
    """How many spans each span should be, and the rings as they stand."""
    rows, settings = chunk.rows, chunk.settings
    inner = stations[:-1, None] + np.diff(stations)[:, None] * PROBES
    probe_stations = np.sort(np.append(inner, np.arange(chunk.first + 1, chunk.last)))
    span = np.searchsorted(stations, probe_stations, side="right") - 1
    starts = np.searchsorted(span, np.arange(len(stations) - 1))
    rings, probes = rows.at(stations), rows.at(probe_stations)

    # Work in each probe's frame, where the true section is known and flat: (3, probes, points).
    corners = rings.place(profile.section(rings.reach))
    axes = np.stack([probes.binormal, probes.up, probes.forward], axis=1)
    near, far = (
        np.moveaxis(axes @ np.swapaxes(corners[ring] - probes.position[:, None], 1, 2), 1, 0)
        for ring in (span, span + 1)
    )
    true = np.moveaxis(profile.section(probes.reach), 2, 0)

    edge = np.maximum.reduceat(_edge_error(near, far, true).max(axis=1), starts)
    straight, flipped = (
        np.maximum.reduceat(_diagonal_error(a, b, true), starts)
        for a, b in ((near[..., :-1], far[..., 1:]), (far[..., :-1], near[..., 1:]))
    )
    error = PROBE_ALLOWANCE * np.maximum(edge, np.minimum(straight, flipped).max(axis=1))

    demand = np.sqrt(error / settings.tolerance)
    if settings.max_span:
        lengths = np.diff(np.interp(stations, np.arange(len(rows)), rows.distance))
        demand = np.maximum(demand, lengths / settings.max_span)
    if settings.max_angle:
        for axis in (rings.forward, rings.up):
            demand = np.maximum(demand, angle_between(axis[:-1], axis[1:]) / settings.max_angle)
    return demand, Rings(stations, flipped < straight - 1e-9, float(error.max()))


def _edge_error(near: Floats, far: Floats, true: Floats) -> Floats:
    """From each true point to the mesh edge that runs along the road in its place."""
    chord = far - near
    offset = -near
    offset[:2] += true
    share = np.clip((offset * chord).sum(axis=0) / ((chord * chord).sum(axis=0) + TINY), 0, 1)
    offset -= share * chord
    return np.sqrt((offset * offset).sum(axis=0))


def _diagonal_error(a: Floats, b: Floats, true: Floats) -> Floats:
    """From where each quad's diagonal crosses the section to the true strip: its twist."""
    share = np.clip(a[2] / (a[2] - b[2] + TINY), 0, 1)
    x, y = a[:2] + share * (b[:2] - a[:2]) - true[..., :-1]
    strip_x, strip_y = np.diff(true)
    return np.abs(x * strip_y - y * strip_x) / np.sqrt(strip_x**2 + strip_y**2 + TINY)
