"""The space that must stay free: over every road, around each jump's flight, and between a car and
the anchors in its hook's range."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import pairwise

import numpy as np

from ...common.arrays import Floats, Ints, cross, dot, norm, unit
from ...common.plan_index import PlanIndex
from ...sim.base.tuning import GRAVITY, MAX_PACE
from ...sim.road.profile import SLAB_THICKNESS
from ..build import Track
from ..profile.outline import WALL_THICKNESS, ProfileBlend
from ..ribbon.blocks import Block
from ..ribbon.ribbon import NewBlocks, Ribbon
from ..ribbon.rows import Rows
from .boxes import NO_BOXES, Boxes

HEADROOM = 7.0  # m over the deck, for a car at the top of its field with the chase camera over it
STRIDE = 8  # rows in one box
EYE, EYE_SPREAD = 2.5, 1.5  # m above the deck from which the hook looks, and the margin each way
SLOWEST_JUMP = 0.4  # of top speed
LONGEST_FLIGHT = 6.0  # s
DRIFT = 0.03  # m to either side for each meter flown
NO_ANCHOR = -1
EDGES = np.array([(x, y) for x in (-1, 1) for y in (0, 1)])  # the corners of a cross-section
CORNERS = np.array([(x, y, z) for x in (-1, 1) for y in (-1, 1) for z in (-1, 1)])


@dataclass(frozen=True, eq=False)
class Clearway:
    """Boxes in track space that must stay free. Each serves one place on a deck."""

    boxes: Boxes
    decks: Floats  # the place that each box serves
    anchors: Ints  # the anchor that each box keeps in sight, or `NO_ANCHOR`
    # Vectors from `decks` to planes past which the boxes do not count; zero for none.
    fences: Floats

    @staticmethod
    def of(boxes: Boxes, decks: Floats) -> "Clearway":
        return Clearway(boxes, decks, np.full(len(decks), NO_ANCHOR), 0 * decks)

    @staticmethod
    def joined(parts: Sequence["Clearway"]) -> "Clearway":
        columns = ((own.boxes, own.decks, own.anchors, own.fences) for own in (ALL_CLEAR, *parts))
        boxes, *rest = zip(*columns, strict=True)
        return Clearway(Boxes.joined(boxes), *map(np.concatenate, rest))

    def moved(self, by: Floats) -> "Clearway":
        boxes = self.boxes._replace(centers=self.boxes.centers + by)
        return replace(self, boxes=boxes, decks=self.decks + by)

    @cached_property
    def _bounds(self) -> tuple[Floats, Floats]:
        return self.boxes.bounds()

    @cached_property
    def _index(self) -> PlanIndex:
        return PlanIndex(*self._bounds)

    def met_by(self, boxes: Boxes) -> tuple[Ints, Ints]:
        """Each pair that meets, as indices into `boxes` and into the clearway's own boxes."""
        lows, highs = boxes.bounds()
        theirs, own = self._index.pairs(lows, highs)
        is_near = lows.take(theirs, axis=0) < self._bounds[1].take(own, axis=0)
        is_near &= highs.take(theirs, axis=0) > self._bounds[0].take(own, axis=0)
        near = np.flatnonzero(is_near[:, 0] & is_near[:, 1] & is_near[:, 2])
        theirs, own = theirs[near], own[near]
        near_boxes, fences = boxes.taken(theirs), self.fences[own]
        met = near_boxes.meet(self.boxes.taken(own))
        if fences.any():
            reach = dot(near_boxes.halves, np.abs(dot(near_boxes.axes, fences[:, None])))
            met &= dot(near_boxes.centers - self.decks[own] - fences, fences) <= reach
        return theirs[met], own[met]


ALL_CLEAR = Clearway.of(NO_BOXES, np.empty((0, 3)))


@lru_cache(maxsize=2)  # every layer of a track asks in turn
def over_roads(track: Track) -> Clearway:
    """The space that a track's roads and the cars on them take. It continues over gaps, where a car
    may swing."""
    parts = [part for path in track.paths for part in path.per_block(_over_blocks)]
    *boxes, decks = map(np.concatenate, zip(*parts, strict=True))
    return Clearway.of(Boxes(*boxes), decks)


def _over_blocks(new: NewBlocks) -> list[tuple[Floats, ...]]:
    """For each block, the columns of its `Boxes`, and the place on the deck that each box
    serves."""
    firsts = np.cumsum([0, *(len(block.rows) for block in new.blocks)]).tolist()
    starts = [np.arange(first, stop - 1, STRIDE) for first, stop in pairwise(firsts)]
    counts = list(map(len, starts))
    start = np.concatenate(starts)
    stop = np.minimum(start + STRIDE, np.repeat(firsts[1:], counts) - 1)
    numbers = np.column_stack([start, (start + stop) // 2, stop]).ravel()
    rows = new.rows.taken(numbers)
    low, high, outside = np.concatenate(list(map(_heights, new.blocks)))[numbers].T
    section = np.empty((len(rows), len(EDGES), 2))
    reach = rows.reach + WALL_THICKNESS + outside[:, None]
    section[..., 0] = reach[:, (EDGES[:, 0] + 1) // 2] * EDGES[:, 0]
    top = np.maximum(high + np.maximum(rows.walls.max(axis=1), SLAB_THICKNESS), HEADROOM)
    section[..., 1] = np.column_stack([low - outside - SLAB_THICKNESS, top])[:, EDGES[:, 1]]
    middles = rows.taken(np.arange(1, len(rows), 3))
    boxes = Boxes.around(rows.place(section).reshape(len(middles), -1, 3), axes_of(middles))
    columns = *boxes, middles.position
    ends = pairwise(np.cumsum([0, *counts]).tolist())
    return [tuple(values[first:stop] for values in columns) for first, stop in ends]


def _heights(block: Block) -> Floats:
    """For each row, in meters: the lowest and the highest point of its profile, and the room that
    cars need beside and under an outer pipe."""
    found, width = np.zeros((len(block.rows), 3)), block.rows.width
    for start, stop, blend, *_ in block.parts if block.profiles else ():
        own = slice(start, stop + 1)
        found[own, 0], found[own, 1] = blend.heights(width[own])
        found[own, 2] = HEADROOM * blend.is_outer
    return found


def rim_of(track: Track) -> float:
    """The height of the track's own profile, in widths: 1 for a tube, and -1 for an outer pipe,
    which hangs below the curve."""
    profile, width = replace(track.settings.profile, sag=0.01), track.settings.width
    bottom, top = ProfileBlend(profile, profile).heights(np.array(width))
    return float(bottom if profile.is_outer else top) / width


def axes_of(rows: Rows) -> Floats:
    """The road's right, forward and up at each row: (rows, 3, xyz)."""
    return np.stack([rows.binormal, rows.forward, rows.up], axis=1)


def around_flights(track: Track, top_speed: float) -> Clearway:
    """The space that cars may fly through at each of a track's gaps."""
    gaps = [(path, *gap) for path in track.paths if path.profile_stretches for gap in path.gaps]
    return Clearway.joined([_around_flight(*gap, top_speed) for gap in gaps])


def _around_flight(path: Ribbon, lip: int, far_side: int, top_speed: float) -> Clearway:
    """The space between a jump's slowest and fastest arcs, as far as the fastest one's landing."""
    rows, fastest = path.excerpt(lip, lip), MAX_PACE * top_speed
    flown = np.arange(0, LONGEST_FLIGHT * fastest + 2 * STRIDE, STRIDE)
    straight = rows.position + flown[:, None] * rows.forward
    low, high = (
        straight[:, 2] - GRAVITY / 2 * (flown / speed) ** 2
        for speed in (SLOWEST_JUMP * top_speed, fastest)
    )
    along = path.distance[lip] + flown
    along = along % path.length if path.closed else along
    level = np.interp(along, path.distance, path.position[:, 2])
    is_across = flown > path.excerpt(lip, far_side).distance[-1]
    # Over the far side it stays off the deck, so that the road there keeps its supports.
    low = np.maximum(low, level + np.where(is_across, EYE, -HEADROOM))
    count = max(int(np.append(is_across & (high < level), True).argmax()), 1) + 1
    heights = np.column_stack([low, np.maximum(high + HEADROOM, low)])[:count, EDGES[:, 1]]
    aside = (rows.width / 2 + DRIFT * flown[:count])[:, None, None] * EDGES[:, :1] * rows.binormal
    corners = straight[:count, None] + aside
    corners[..., 2] += heights - straight[:count, 2:]
    points = np.concatenate([corners[:-1], corners[1:]], axis=1)
    axes = level_axes(rows).repeat(len(points), axis=0)
    return Clearway.of(Boxes.around(points, axes), rows.position.repeat(len(points), axis=0))


def level_axes(rows: Rows) -> Floats:
    """The right, forward and up of something that stands upright and faces along the road."""
    sky = np.broadcast_to([0.0, 0.0, 1.0], rows.up.shape)
    is_steep = np.abs(rows.forward[:, 2:]) > 0.9
    right = unit(np.where(is_steep, rows.binormal * (1, 1, 0), cross(rows.forward, sky)))
    return np.stack([right, cross(sky, right), sky], axis=1)


def to_anchors(roads: Clearway, anchors: Floats, hook_range: float) -> Clearway:
    """The lines of sight to each anchor, from the whole width of all road within the hook's
    range."""
    upright = np.eye(3)[None].repeat(len(anchors), axis=0)
    ranges = Boxes(anchors, upright, np.full_like(anchors, hook_range))
    anchor, near = np.unique(roads.met_by(ranges), axis=1)
    is_in_range = norm(roads.decks[near] - anchors[anchor]) < hook_range + norm(
        roads.boxes.halves[near]
    )
    anchor, near = anchor[is_in_range], near[is_in_range]
    (_, axes, halves), decks = roads.boxes.taken(near), roads.decks[near]
    right, forward, up = axes.swapaxes(0, 1)
    sight = decks + EYE * up - anchors[anchor]
    spread = np.column_stack([halves[:, :2], np.full(len(halves), EYE_SPREAD)])
    eyes = sight[:, None] + CORNERS * spread[:, None] @ axes
    ahead = unit(sight + 1e-6 * forward)
    aside = unit(cross(ahead, up) + 1e-9 * right)
    frames = np.stack([aside, ahead, cross(aside, ahead)], axis=1)
    boxes = Boxes.around(np.hstack([0 * sight[:, None], eyes]) + anchors[anchor, None], frames)
    # A box's corners reach past the edge that is further from the anchor, and no line does.
    far_edge = np.where(dot(sight, right) < 0, -1, 1) * halves[:, 0]
    return Clearway(boxes, decks, anchor, far_edge[:, None] * right)
