"""Seeded hills around a track, for those who have no terrain."""

from dataclasses import dataclass

import numpy as np

from ...common.arrays import Floats, smoothstep
from ..build import Track
from .land import Land

SURROUNDINGS = 500.0  # m of hills beyond the road, unless a size is given
CELL = 8.0  # m between vertices, unless a resolution is given or there would be too many
WAVELENGTH = 520.0  # m between the larger hills
OCTAVES = 5
VALLEY = (40.0, 450.0)  # m from the road, over which the hills grow to their full height
AT_THE_ROAD = 0.45  # the share of their full height that hills have at the road
GUIDES = 300  # places on the road that the land follows
UPRIGHT = 0.8  # the least Z of a guide's normal, so that the land does not follow a loop
COARSE = 64  # cells to a side of the grid on which the land follows the road
LATTICE = 64  # cells after which the noise repeats


@dataclass(frozen=True)
class Hills:
    size: float = 0.0  # m to a side; 0 suits the track
    height: float = 120.0  # m from a usual valley to a usual peak
    seed: int = 0
    resolution: int = 0  # vertices to a side; 0 suits the size


def hills_around(track: Track, hills: Hills) -> Land:
    """A square grid of quads in track space, whose valleys lie near the road."""
    every = max(sum(map(len, track.paths)) // GUIDES, 1)
    road = np.concatenate([path.position[::every] for path in track.paths])
    is_upright = np.concatenate([path.up[::every, 2] for path in track.paths]) > UPRIGHT
    low, high = road[:, :2].min(axis=0), road[:, :2].max(axis=0)
    size = hills.size or float((high - low).max()) + 2 * SURROUNDINGS
    count = max(hills.resolution or round(min(max(size / CELL, 64), 500)), 2)

    def grid(side: int) -> Floats:
        steps = np.linspace(-size / 2, size / 2, side)
        return np.stack(np.meshgrid(steps, steps), axis=2).reshape(-1, 2) + (low + high) / 2

    apart = np.linalg.norm(grid(COARSE)[:, None] - road[:, :2], axis=2)
    weights = (apart + 2 * VALLEY[0]) ** -4.0 * np.where(is_upright, 1, 1e-4)
    base = _enlarged(weights @ road[:, 2] / weights.sum(axis=1), count)
    away = smoothstep((_enlarged(apart.min(axis=1), count) - VALLEY[0]) / np.ptp(VALLEY))
    plan = grid(count)
    relief = _relief(plan / WAVELENGTH, np.random.default_rng(hills.seed))
    heights = relief * (AT_THE_ROAD + (1 - AT_THE_ROAD) * away) + 0.35 * away
    first = np.arange(count * count).reshape(count, count)[:-1, :-1].reshape(-1, 1)
    corners = (first + np.array([0, 1, count + 1, count])).ravel()
    vertices = np.column_stack([plan, base + hills.height * heights])
    return Land(vertices, corners, np.arange(0, len(corners), 4))


def _enlarged(values: Floats, count: int) -> Floats:
    """Resamples values smoothly from the coarse grid to one with `count` vertices to a side."""
    apart = np.linspace(0, COARSE - 1, count)[:, None] - np.arange(COARSE)
    weights = np.exp(-(apart**2))
    weights /= weights.sum(axis=1, keepdims=True)
    return (weights @ values.reshape(COARSE, COARSE) @ weights.T).ravel()


def _relief(plan: Floats, random: np.random.Generator) -> Floats:
    """Heights with rounded valleys and rougher, ridged tops, mostly between -0.5 and 0.5."""
    place = plan[:, 0] + 1j * plan[:, 1]
    place = place + 0.25 * (_noise(place, random) + 1j * _noise(place, random))
    broad = _noise(place, random)
    roughness, relief = 0.25 + 0.75 * smoothstep(0.5 + 1.6 * broad), broad.copy()
    for octave in range(1, OCTAVES):
        ridges = 0.22 - np.hypot(_noise(place * 1.9**octave, random), 0.04)
        relief += 1.3 * 0.45**octave * roughness * ridges
    return relief


def _noise(place: Floats, random: np.random.Generator) -> Floats:
    """Perlin noise at places given as complex numbers, on a randomly turned lattice."""
    slopes = np.exp(2j * np.pi * random.random((LATTICE, LATTICE)))
    place = place * slopes[0, 0] + LATTICE * random.random()
    column, row = (np.floor(each).astype(np.int64) for each in (place.real, place.imag))
    within = place - (column + 1j * row)
    a, b, c, d = (
        (slopes[(column + i) % LATTICE, (row + j) % LATTICE] * (within - complex(i, j))).real
        for j in (0, 1)
        for i in (0, 1)
    )
    u, v = (t**3 * (t * (6 * t - 15) + 10) for t in (within.real, within.imag))
    return a + u * (b - a) + v * (c - a + u * (a - b - c + d))
