"""Shapes the coast's islands around a track."""

import numpy as np

from ....common.arrays import Floats, norm, smoothstep
from ....track.terrain.settings import MAX_FACE
from ...look.themes.landforms import noise, ridges
from ...look.themes.meshing import Relief
from ...look.themes.paints import PAINTS
from .plot import Plot, undersides

REACH = 480.0  # m from the road, by which all land has sunk
MOST_CELLS = 22_000
WATER = 0.52  # the share of the area near the road that is water
DEPTH = 16.0  # m of water off the shore
BEACH = 2.0  # m; a shore is steep to this height, since a shallow one would flicker with the sea
BANK = 60.0  # m; the highest that land rises to meet a road
HILLS = 170.0  # m high at most
UNDER_ROAD = 3.0  # m from the road down to the land
VERGE = 30.0  # m beside the road in which the land stays below it
SLOPE = 0.9  # the steepest that land rises beyond the verge


def islands(plot: Plot, sea: float) -> Relief:
    """The coast's land, with its origin at sea level under the plot's middle. The side toward the
    sun is mostly water."""
    span = np.ptp(plot.road.position[:, :2], axis=0) + 2 * REACH + plot.width
    area = min(span.prod(), 2 * REACH * plot.track.main.length + np.pi * REACH**2)
    tile = PAINTS["LAND"].tile_size
    tiles = int(min(np.ceil((area / MOST_CELLS) ** 0.5 / tile), MAX_FACE / 2**0.5 // tile))
    cell = tiles * tile
    x, y = ((np.arange(count) - (count - 1) / 2) * cell for count in np.ceil(span / cell) + 3)

    road = undersides(plot.track) - plot.centered_at(sea)
    away, level, ceiling = np.full((3, len(x), len(y)), REACH)
    shelves = [(point, plot.width / 2 + VERGE) for point in road[::2]]
    for anchor in plot.anchors - plot.centered_at(sea):  # so that no hill hides it
        in_range = road[norm(road - anchor) < plot.hook_range, 2]
        shelves.append((np.append(anchor[:2], in_range.min(initial=anchor[2])), plot.hook_range))
    for (east, north, height), level_for in shelves:
        near = tuple(
            slice(*own.searchsorted((k - REACH, k + REACH))) for own, k in ((x, east), (y, north))
        )
        apart = np.hypot(x[near[0], None] - east, y[near[1]] - north)
        level[near] = np.minimum(level[near], height + apart / 8)
        away[near] = np.minimum(away[near], (apart - plot.width / 2).clip(0))
        rise = SLOPE * (apart - level_for).clip(0)
        ceiling[near] = np.minimum(ceiling[near], height - UNDER_ROAD + rise)

    rng, shape = np.random.default_rng(plot.seed), away.shape
    inland = -0.6 * (y / max(plot.radius, 300)).clip(-1, 1) * (0.2 + away / 250)
    inland += 0.8 * noise(rng, shape, 300 / cell) + 0.22 * noise(rng, shape, 90 / cell)
    inland += 0.4 * (1 - _ramp(away, 20, 110))  # a beach for the palms
    inland -= np.quantile(inland[away < 150], WATER)
    inland -= 3 * _ramp(away, 0.6 * REACH, REACH)
    hills = (
        HILLS * ridges(rng, shape, 190 / cell) ** 1.6 * _ramp(away, 30, 220) * _ramp(inland, 0, 0.6)
    )
    bank = (level - UNDER_ROAD).clip(0, BANK) * _ramp(inland, 0, 0.3) * (1 - _ramp(away, 60, 300))
    heights = np.minimum(BEACH + bank + hills, ceiling.clip(BEACH))
    heights = np.where(inland > 0, heights, (40 * inland - BEACH).clip(-DEPTH))
    is_dry = heights > 0
    has_face = is_dry[:-1, :-1] | is_dry[1:, :-1] | is_dry[:-1, 1:] | is_dry[1:, 1:]
    # Heights rounded to a quarter of a meter make a much smaller file.
    return Relief("LAND", (4 * heights).round() / 4, cell, tiles, has_face)


def _ramp(values: Floats, start: float, stop: float) -> Floats:
    return smoothstep((values - start) / (stop - start))
