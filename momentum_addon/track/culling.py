"""Chooses few rings whose triangles stay within the tolerance."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from .arrays import Bools, Floats, Ints, angle_between, dot, norm, ragged
from .chunks import Part
from .outline import Outline
from .settings import TrackSettings
from .shapes import SLAB_THICKNESS
from .table import Rows

PROBES = np.array([0.25, 0.5, 0.75])  # of each span, besides every ribbon row in it
PROBE_ALLOWANCE = 1.03  # the worst place can lie between probes
HEADROOM = 1.12  # the estimate aims this far inside the limits, so that few spans need splitting
MIN_SPAN = 1 / 64  # rows; no spacing is fine enough at a cusp
JUNCTION_SPAN = 2.0  # m; a branch is cut along its parent's edge, which needs vertices to follow
SMALL = np.float32(1e-12)

Singles = NDArray[np.float32]  # measured about a probe, they are good to a tenth of a millimetre


@dataclass(frozen=True, eq=False)
class Rings:
    stations: Floats
    flipped: Bools  # (spans, strips): the quad is cut from its far left to its near right
    error: float  # m


def cull(part: Part, outline: Outline, tolerance: Floats, settings: TrackSettings) -> Rings:
    """Estimates a spacing, measures it, and splits what fails. `tolerance` is per row."""
    rows = part.rows
    across = outline.sag * (rows.width / 2 + SLAB_THICKNESS)  # what the facets already use up
    allowed = np.maximum(tolerance - across, tolerance / 4)
    max_span = min(settings.max_span or np.inf, JUNCTION_SPAN if part.parent else np.inf)
    section = outline.section(rows)

    need = _estimate(rows, section, outline, allowed, max_span, settings.max_angle)
    total = np.append(0, np.cumsum(need[part.first : part.last] + 1e-9))
    even = np.linspace(0, total[-1], int(np.ceil(total[-1])) + 1)
    stations = np.interp(even, total, np.arange(part.first, part.last + 1))

    done: list[tuple[Floats, Bools]] = []
    starts, stops, worst = stations[:-1], stations[1:], 0.0
    while len(starts):
        error, flipped, turn = _measure(rows, outline, starts, stops)
        covered = np.column_stack([starts, np.ceil(stops) + 1]).astype(np.int64).ravel()
        limit = np.minimum.reduceat(np.append(allowed, np.inf), covered)[::2]
        demand = np.sqrt(error / limit)
        if max_span < np.inf:
            demand = np.maximum(demand, (rows.distances(stops) - rows.distances(starts)) / max_span)
        if settings.max_angle:
            demand = np.maximum(demand, turn() / settings.max_angle)
        good = (demand <= 1) | (stops - starts <= MIN_SPAN)
        done.append((starts[good], flipped[good]))
        worst = max(worst, (error + across[covered[::2]])[good].max(initial=0.0))
        pieces = np.minimum(np.ceil(demand[~good]), 4).astype(np.int64)
        span, piece = ragged(pieces)
        first, length = starts[~good][span], ((stops - starts)[~good] / pieces)[span]
        starts, stops = first + piece * length, np.minimum(first + (piece + 1) * length, part.last)
    starts, flipped = (np.concatenate(parts) for parts in zip(*done, strict=True))
    order = starts.argsort()
    return Rings(np.append(starts[order], part.last), flipped[order], float(worst))


def _estimate(
    rows: Rows,
    section: Floats,
    outline: Outline,
    allowed: Floats,
    max_span: float,
    max_angle: float,
) -> Floats:
    """Rings per span of the ribbon, from how its outermost points curve and how it twists."""
    middle = section[len(section) // 2]
    outermost = (middle @ np.array([(1, 1, -1, -1), (1, -1, 1, -1)])).argmax(axis=0)
    change = np.diff(rows.place(section[:, outermost]), axis=0)
    heading = change / (norm(change) + 1e-12)[..., None]
    turn = np.diff(heading, axis=0)
    sag = np.zeros(len(rows))
    sag[1:-1] = np.sqrt(dot(turn, turn) * dot(change, change)[1:]).max(axis=1, initial=0.0) / 8
    need = np.sqrt(np.maximum(sag[:-1], sag[1:]) / allowed[:-1])

    strips = np.diff(middle, axis=0)[outline.drawn]
    widest = np.sqrt((strips * strips).sum(axis=1).max())
    need = np.maximum(need, np.abs(rows.twist) * widest / (4 * allowed[:-1])) * HEADROOM
    need = np.maximum(need, rows.step / max_span * 1.001)
    if max_angle:
        angle = np.sqrt(rows.bend**2 + rows.pitch**2 + rows.twist**2)
        need = np.maximum(need, angle / max_angle * 1.01)
    return np.minimum(need, 1 / MIN_SPAN)


def _measure(
    rows: Rows, outline: Outline, starts: Floats, stops: Floats
) -> tuple[Floats, Bools, Callable[[], Floats]]:
    """Each span's error, the better diagonal of each of its quads, and how far it turns."""
    count = len(starts)
    whole = np.floor(starts).astype(np.int64) + 1
    probes_per_span = len(PROBES) + np.maximum(np.ceil(stops).astype(np.int64) - whole, 0)
    span, number = ragged(probes_per_span)
    even = starts[span] + (stops - starts)[span] * PROBES[np.minimum(number, len(PROBES) - 1)]
    probes = np.where(number < len(PROBES), even, whole[span] + number - len(PROBES))
    firsts = np.cumsum(probes_per_span) - probes_per_span

    places = rows.at(np.concatenate([starts, stops, probes]))
    flat = np.ascontiguousarray(outline.section(places).T, dtype=np.float32)  # (2, points, places)
    axes = np.stack([places.binormal, places.up, places.forward], axis=1)
    probe_axes, probe_position = axes[2 * count :], places.position[2 * count :]

    def seen_from_probes(ring: Ints) -> Singles:
        """A ring's points in each probe's frame, where the true section is flat and known."""
        basis = axes[ring]
        basis[:, 2] = places.position[ring] - probe_position
        x, y, origin = (
            (basis @ probe_axes.swapaxes(1, 2)).transpose(1, 2, 0).astype(np.float32, order="C")
        )
        points = flat.take(ring, axis=2)
        return x[:, None] * points[0] + y[:, None] * points[1] + origin[:, None]

    near, far, true = seen_from_probes(span), seen_from_probes(span + count), flat[..., 2 * count :]
    edge = np.sqrt(np.maximum.reduceat(_edge_error_squared(near, far, true).max(axis=0), firsts))
    strip = true[:, 1:] - true[:, :-1]
    strip /= np.sqrt(strip[0] * strip[0] + strip[1] * strip[1] + SMALL)
    straight, flipped = (
        np.maximum.reduceat(_diagonal_error(a, b, true[:, :-1], strip), firsts, axis=1)
        for a, b in ((near[:, :-1], far[:, 1:]), (far[:, :-1], near[:, 1:]))
    )
    twisted = np.minimum(straight, flipped)[outline.drawn].max(axis=0)

    def turn() -> Floats:
        return angle_between(axes[:count], axes[count : 2 * count]).max(axis=1)

    error = PROBE_ALLOWANCE * np.maximum(edge, twisted).astype(np.float64)
    return error, (flipped < straight - 1e-5).T, turn


def _edge_error_squared(near: Singles, far: Singles, true: Singles) -> Singles:
    """From each true point to the mesh edge that runs along the road in its place."""
    chord, offset = far - near, -near
    offset[:2] += true
    share = np.einsum("apr,apr->pr", offset, chord) / (
        np.einsum("apr,apr->pr", chord, chord) + SMALL
    )
    offset -= share.clip(0, 1) * chord
    return np.einsum("apr,apr->pr", offset, offset)


def _diagonal_error(a: Singles, b: Singles, true: Singles, strip: Singles) -> Singles:
    """From where each quad's diagonal crosses the section to the true strip: its twist."""
    share = np.abs(a[2]) / (np.abs(a[2]) + np.abs(b[2]) + SMALL)
    x, y = a[:2] + share * (b[:2] - a[:2]) - true
    return np.abs(x * strip[1] - y * strip[0])
