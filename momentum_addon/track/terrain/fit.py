"""Fits a terrain to the roads on it."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ...common.arrays import Floats, norm
from ...common.memo import combined
from .beds import STEP, PlacedRoad, beds_of
from .earthworks import fitted_heights
from .land import Land
from .sight import with_sight
from .survey import survey_land
from .tunnels import Tunnels, tunnels_through

VERSION = 1  # raise it whenever the same road and terrain would give a different fit
SEAM = 0.01  # m within which two tiles' vertices are welded


class LandFit(NamedTuple):
    lifts: Floats  # m that each vertex rises
    tunnels: Tunnels
    bridged: float  # m of road that the ground does not come up to


def fit_land(land: Land, roads: Sequence[PlacedRoad]) -> LandFit:
    """Cuts, fills and tunnels a terrain for the roads on it. The message of a `MomentumError` is
    worded to follow the terrain's name."""
    land.require_valid()
    beds = beds_of(roads)
    anchors = [(*(r.origin + anchor), r.hook_range) for r in roads for anchor in r.anchors]
    ranges = np.unique(np.reshape(anchors, (-1, 4)), axis=0)
    sees_anchor = (norm(beds.position - ranges[:, None, :3]) < ranges[:, 3:] + STEP).any(axis=0)
    cleared = with_sight(land, beds, ranges)
    survey = survey_land(cleared, beds, land.vertices)
    fitted = land.vertices.copy()
    fitted[:, 2] = fitted_heights(cleared, beds, survey, sees_anchor)
    has_ground = np.bincount(survey.station[survey.hits[0]], minlength=len(beds)) > 0
    bridges = beds.runs(has_ground & beds.may_fill & survey.is_open & ~survey.is_filled)
    return LandFit(
        fitted[:, 2] - land.vertices[:, 2],
        tunnels_through(cleared, beds, survey, fitted),
        sum(float(np.ptp(beds.distance[own])) for own in bridges),
    )


def fit_tiles(tiles: Sequence[Land], roads: Sequence[PlacedRoad]) -> list[LandFit]:
    """Fits terrains that lie side by side as one, so that their seams stay closed."""
    if len(tiles) == 1:
        return [fit_land(tiles[0], roads)]
    for tile in tiles:
        tile.require_valid()
    vertices = np.vstack([tile.vertices for tile in tiles])
    cells = np.floor(vertices.T / SEAM + 0.371).astype(np.int64, order="C")
    places = combined(np.zeros(len(vertices), dtype=np.uint64), *cells)
    _, firsts, welded = np.unique(places, return_index=True, return_inverse=True)
    counts = [(len(tile.vertices), len(tile.corners), len(tile.starts)) for tile in tiles]
    vertex, corner, face = np.cumsum([(0, 0, 0), *counts], axis=0).T.tolist()
    corners = np.concatenate([tile.corners + n for tile, n in zip(tiles, vertex, strict=False)])
    starts = np.concatenate([tile.starts + n for tile, n in zip(tiles, corner, strict=False)])
    lifts, tunnels, bridged = fit_land(Land(vertices[firsts], welded[corners], starts), roads)
    return [
        LandFit(lifts[welded[slice(*vertices_of)]], tunnels.on_faces(*faces_of), bridged)
        for vertices_of, faces_of in zip(pairwise(vertex), pairwise(face), strict=True)
    ]
