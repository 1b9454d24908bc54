"""Whether a piece keeps clear of itself and of the rest of the road."""

from typing import NamedTuple

import numpy as np

from ...common.arrays import Floats, Ints, dot, norm
from ...track.build import Track
from ...track.profile.outline import FLAT_ROAD, ProfileBlend
from ...track.profile.profiles import polyline_of
from ...track.ribbon.ribbon import Ribbon
from ...track.world.boxes import Boxes
from .rods import Rod
from .room import Berth, axes_of

STRIDE = 4  # rows to a box
VERGE = 1.0  # m beside each road
BELOW, ABOVE = 1.2, 4.0  # m under a deck, and over it
ONE_STRETCH = 1.6  # of two boxes' reach, within which along the road they are neighbors


class Blockage(NamedTuple):
    """Other road in a piece's way, measured from the center line that the piece replaces."""

    needed: float  # m that the piece reaches out there
    found: float  # m to the other road


class RoadSpace:
    """Boxes round all of a track's road, with room for cars."""

    def __init__(self, track: Track) -> None:
        rows = [np.arange(0, len(path) - 1, STRIDE) for path in track.paths]
        paths = list(zip(track.paths, rows, strict=True))
        self._boxes = Boxes.joined([_road_boxes(path, own) for path, own in paths])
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
        others = self._boxes.taken(kept)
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
    """The pairs that meet, but for those that are neighbors by the meters of road `between`."""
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
    """At any places, with the width, walls and profile that a path has in these spans."""
    rows = path.taken(spans)
    extents = np.array([_extent(blend) for blend in (*path.profiles, FLAT_ROAD)])  # last, a gap
    low, high, is_outer = extents[path.profile_index[spans]].T
    half, outside = rows.width / 2, ABOVE * is_outer
    side = half + np.maximum(outside, VERGE)
    top = np.maximum(np.maximum(high * half, rows.walls.max(axis=1)) + VERGE, ABOVE)
    lows = np.column_stack([-side, -step / 2, low * half - np.maximum(outside, BELOW)])
    return Boxes.between(position, axes, lows, np.column_stack([side, step / 2, top]))


def _extent(blend: ProfileBlend) -> tuple[float, float, bool]:
    """Its bottom and its top in half-widths, and whether cars go round the outside of it."""
    heights = np.concatenate([polyline_of(profile).points[:, 1] for profile in blend])
    top = max(heights.max(), any(profile.is_tunnel for profile in blend))
    return heights.min(), top, any(profile.is_outer for profile in blend)
