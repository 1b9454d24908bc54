"""Tests whether a piece keeps clear of itself and of the rest of the road."""

from typing import NamedTuple

import numpy as np

from ...common.arrays import Floats, Ints, dot, norm
from ...track.build import Track
from ...track.ribbon.ribbon import Ribbon
from ...track.world.boxes import Boxes
from ...track.world.clearway import axes_of
from .rods import Rod
from .room import Berth

STRIDE = 4  # rows to a box
VERGE = 1.0  # m beside each road
BELOW, ABOVE = 1.2, 4.0  # m under a deck, and over it
ONE_STRETCH = 1.6  # boxes this many times their size apart along the road are not neighbors


class Blockage(NamedTuple):
    """Other road in a piece's way, measured from the center line that the piece replaces."""

    needed: float  # m that the piece reaches out there
    found: float  # m to the other road


class RoadSpace:
    """Boxes around all of a track's road, with room for cars."""

    def __init__(self, track: Track) -> None:
        rows = [np.arange(0, len(path) - 1, STRIDE) for path in track.paths]
        paths = list(zip(track.paths, rows, strict=True))
        self.boxes = Boxes.joined([_road_boxes(path, own) for path, own in paths])
        self._path = np.concatenate([np.full(len(own), path.number) for path, own in paths])
        self._distance = np.concatenate([path.distance[own] for path, own in paths])

    def blockage(self, rod: Rod, berth: Berth) -> Blockage | None:
        own, path = _piece_boxes(rod, berth), berth.path
        past, before = self._distance - berth.stop, berth.start - self._distance
        if path.closed:
            past, before = (past + 1e-6) % path.length, (before + 1e-6) % path.length
            is_replaced = past + before > path.length
        else:
            is_replaced = (past < 0) & (before < 0)
        elsewhere = self._path != path.number
        kept = np.flatnonzero(elsewhere | ~is_replaced)
        others = self.boxes.taken(kept)
        along = rod.distance[:, None]
        between = np.minimum(rod.length - along + np.abs(past[kept]), along + np.abs(before[kept]))
        between[:, elsewhere[kept]] = np.inf
        if not len(met := _meetings(own, others, between)):
            return None
        old = berth.rows.position
        mine, theirs = (
            norm(boxes.centers[numbers, None] - old).min(axis=1)
            for boxes, numbers in zip((own, others), met.T, strict=True)
        )
        found = max(theirs.min() - berth.width / 2, 0.0)
        return Blockage(float(max(mine.max() + berth.width / 2, found) + 2 * VERGE), float(found))


def meets_itself(rod: Rod, berth: Berth) -> bool:
    own, along = _piece_boxes(rod, berth), rod.distance
    return bool(len(_meetings(own, own, along[:, None] - along)))


def _meetings(first: Boxes, second: Boxes, between: Floats) -> Ints:
    """Returns the pairs of boxes that overlap and are not neighbors. `between` is the meters of
    road between each pair."""
    reach = norm(first.halves)[:, None] + norm(second.halves)
    a, b = first.centers - first.centers[0], second.centers - first.centers[0]
    apart = dot(a, a)[:, None] + dot(b, b) - 2 * a @ b.T
    pairs = np.argwhere((apart < reach**2) & (between > ONE_STRETCH * reach))
    return pairs[first.taken(pairs[:, 0]).meet(second.taken(pairs[:, 1]))]


def _road_boxes(path: Ribbon, spans: Ints) -> Boxes:
    rows = path.taken(spans)
    return _boxes(path, spans, rows.position, axes_of(rows), np.full(len(spans), STRIDE))


def _piece_boxes(rod: Rod, berth: Berth) -> Boxes:
    return _boxes(berth.path, berth.spans, rod.position, rod.axes, np.append(rod.steps, 0.0))


def _boxes(path: Ribbon, spans: Ints, position: Floats, axes: Floats, step: Floats) -> Boxes:
    """Returns boxes at the given places, sized for the width, walls and profile that the path has
    in `spans`."""
    rows, profile = path.taken(spans), path.profile_index[spans]
    low, high, outside = np.zeros((3, len(spans)))  # a gap stays flat
    for index, blend in enumerate(path.profiles):
        own = profile == index
        low[own], high[own] = blend.heights(rows.width[own])
        outside[own] = ABOVE * blend.is_outer
    side = rows.width / 2 + np.maximum(outside, VERGE)
    top = np.maximum(np.maximum(high, rows.walls.max(axis=1)) + VERGE, ABOVE)
    lows = np.column_stack([-side, -step / 2, low - np.maximum(outside, BELOW)])
    return Boxes.between(position, axes, lows, np.column_stack([side, step / 2, top]))
