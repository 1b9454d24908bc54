"""Measures speed, load, curvature, bank or mesh density along the road, and colors the values."""

from dataclasses import dataclass

import numpy as np

from ...common import arrays
from ...common.arrays import Floats
from ...track.build import Track
from ...track.layers.mesher.batches import batches
from ...track.layers.mesher.meshing import Detail, rings_of
from ...track.ribbon.ribbon import Ribbon
from ..checks.telemetry import Telemetry

MAX_SAMPLE_GAP = 15.0  # m; samples further apart have a flight or a respawn between them
# From dark to light, so that it reads without color vision too. In sRGB.
RAMP = (
    np.array([(40, 30, 150), (150, 30, 190), (245, 65, 120), (255, 160, 40), (250, 250, 110)]) / 255
)


@dataclass(frozen=True, eq=False)
class Heatmap:
    title: str
    values: list[Floats]  # for each span of each path; NaN where there is none
    low: float
    high: float
    clipped: bool  # some values are above `high`


_FROM_A_LAP = {
    "SPEED": ("Speed (m/s)", "speed_m_s"),
    "SIDEWAYS": ("Sideways Load (g)", "sideways_g"),
    "VERTICAL": ("Vertical Load (g)", "vertical_g"),
}


def read(kind: str, track: Track, telemetry: Telemetry) -> Heatmap:
    if kind in _FROM_A_LAP:
        title, column = _FROM_A_LAP[kind]
        samples = np.abs(telemetry[column]) if kind == "SIDEWAYS" else telemetry[column]
        values = [_values_along(telemetry, samples, path) for path in track.paths]
    elif kind == "CURVATURE":
        title = "Curvature (1/km)"
        values = [1000 * np.hypot(path.bend, path.pitch) / path.step for path in track.paths]
    elif kind == "BANK":
        title, values = "Bank (°)", [np.degrees(_bank(path)) for path in track.paths]
    else:
        title, values = "Rings per 100 m", _ring_density(track)
    known = np.concatenate(values)
    known = known[np.isfinite(known)]
    if not len(known):
        return Heatmap(title, values, 0.0, 1.0, False)
    # One jolt or hairpin should not wash out the rest of the lap.
    low, high = np.percentile(known, (0.2, 99.8 if kind in _FROM_A_LAP else 96))
    low, high = float(np.floor(low)), float(np.ceil(high))
    high = max(high, low + 2)
    return Heatmap(title, values, low, high, bool(known.max() > high))


def colors(shares: Floats) -> Floats:
    """Returns red, green and blue for each value from 0 to 1."""
    stops = np.linspace(0, 1, len(RAMP))
    return np.stack([np.interp(shares, stops, channel) for channel in RAMP.T], axis=-1)


def _values_along(telemetry: Telemetry, samples: Floats, path: Ribbon) -> Floats:
    """Interpolates a lap's samples at each span of a path, with NaN where the car did not go. Where
    it passed more than once, the last pass counts."""
    distance, on_path = telemetry["distance_m"], telemetry["path"] == path.number
    gain = np.diff(distance)
    if path.closed:
        gain %= path.length
    values = np.full(len(path) - 1, np.nan)
    middles = path.distance[:-1] + path.step / 2
    for start, stop in arrays.runs(
        on_path[:-1] & on_path[1:] & (gain > 0) & (gain < MAX_SAMPLE_GAP)
    ):
        along = distance[start] + np.append(0.0, np.cumsum(gain[start:stop]))
        for lap in range(int(along[-1] // path.length) + 1):
            found = np.interp(
                middles + lap * path.length, along, samples[start : stop + 1], np.nan, np.nan
            )
            values = np.where(np.isnan(found), values, found)
    return values


def _bank(path: Ribbon) -> Floats:
    """Returns the radians by which the deck slopes to either side, in each span."""
    return np.arcsin(np.abs(path.binormal[:-1, 2]).clip(0, 1))


def _ring_density(track: Track) -> list[Floats]:
    values = [np.full(len(path) - 1, np.nan) for path in track.paths]
    for batch in batches([part for chunk in track.chunks() for part in chunk.parts()]):
        own = values[track.paths.index(batch.parts[0].chunk.path)]
        for part, rings in zip(batch.parts, rings_of(batch, Detail.LOD0), strict=True):
            density = 100 / np.maximum(np.diff(batch.along(rings.stations)), 0.01)
            middles = rings.stations[0] + 0.5 + np.arange(part.stop - part.start)
            own[part.start : part.stop] = density[rings.stations.searchsorted(middles) - 1]
    return values
