"""The layer of an object that repeats along the track, or is scattered beside it."""

from dataclasses import dataclass
from enum import Enum, auto
from math import tau
from typing import NamedTuple

import numpy as np

from ....common.arrays import TINY, Bools, Floats, Ints, dot
from ....common.memo import Hashes
from ...build import Track
from ...ribbon.rows import Rows
from ...world.boxes import Boxes
from ...world.clearway import HEADROOM, NO_ANCHOR, Clearway, axes_of, level_axes
from ..layer import Instances
from . import sites
from .carried import Carried

LEAST_LEEWAY = 0.3  # of the spacing, so that large copies are not scattered in rows
NOT_AT_ONE = NO_ANCHOR - 1  # equal to no box's anchor
PAST_SECTION = 1.0  # m between a copy and a section that it skips
SOLES = 5  # places at which the ground under a copy is tried
VARIANTS = 2**20  # the nodes take a copy's number modulo their count


class Where(Enum):
    ANYWHERE = auto()
    OUTSIDE = auto()
    STRAIGHTS = auto()


class Above(Enum):
    NONE = auto()
    ROAD = auto()
    GROUND = auto()


class Variation(NamedTuple):
    """The most by which a copy may differ."""

    turn: float = 0.0  # rad
    lean: float = 0.0  # rad
    size: float = 0.0  # a share
    offset: float = 0.0  # m outward
    height: float = 0.0  # m


class _Sites(NamedTuple):
    points: Floats  # before any offset or height
    rows: Rows  # of the road that each goes by
    sides: Ints
    hashes: Hashes
    anchors: Ints  # the number of the one that each is at, or NOT_AT_ONE

    def taken(self, kept: Bools) -> "_Sites":
        points, rows, sides, hashes, anchors = self
        rows = rows.taken(np.flatnonzero(kept))
        return _Sites(points[kept], rows, sides[kept], hashes[kept], anchors[kept])


@dataclass(frozen=True)
class Repeat(Carried):
    """Copies of an object along or beside the road. Each one's `extras` are its scale along each
    axis, less one, and the number of its variant."""

    name = "Repeat"

    spacing: float  # m
    sides: tuple[int, ...]  # -1 the left edge, 0 the center line, 1 the right edge
    offset: float = 0.0  # m outward from an edge, or to the right of the center line
    height: float = 0.0  # m
    band: float = 0.0  # m beyond the offset over which copies are scattered; 0 keeps them in line
    source_width: float = 0.0  # m of road that a copy on the center line suits; 0 is any
    is_upright: bool = False
    is_on_ground: bool = False
    is_mirrored: bool = False
    seed: int = 0
    chance: float = 1.0
    variation: Variation = Variation()  # noqa: RUF009
    keeps_clear: bool = False
    where: Where = Where.ANYWHERE
    bend_radius: float = 400.0  # m
    above: Above = Above.NONE
    least_height: float = 0.0  # m

    @property
    def is_scattered(self) -> bool:
        return self.band > 0 and 0 not in self.sides

    @property
    def can_wait(self) -> bool:
        return self.is_scattered or self.is_at_anchors

    @property
    def needs_ground(self) -> bool:
        return self.is_on_ground or self.above is not Above.NONE

    @property
    def needs_clearway(self) -> bool:
        return self.keeps_clear or self.is_scattered

    @property
    def straddled(self) -> float | None:
        return self.source_width if self.sides == (0,) and not self.is_at_anchors else None

    @property
    def reach(self) -> float:
        aside = abs(self.offset) + abs(self.height) + self.variation.offset + self.variation.height
        return 2 * sites.fitting_length(self.spacing) + aside

    def copies(self, track: Track) -> Instances:
        """Places the copies. Those on the left are turned or mirrored, so the same side faces the
        road."""
        found = self._sites(track)
        if self.chance < 1 or self.where is not Where.ANYWHERE:
            found = found.taken(self._is_wanted(found))
        variant, turn, heading, lean, size, outward, rise = sites.draws(found.hashes, 7, first=3)
        most, sides = self.variation, found.sides
        axes = level_axes(found.rows) if self._stands_upright else axes_of(found.rows)
        if self._stands_upright:  # its right is the road's, even where that is upside down
            axes[dot(axes[:, 0], found.rows.binormal) < 0, :2] *= -1
        is_in_line = not (self.is_scattered or self.is_at_anchors)
        aside = (self.offset + most.offset * outward) * is_in_line
        points = found.points + (aside * np.where(sides, sides, 1))[:, None] * axes[:, 0]

        scales = self._scales(found, 1 + most.size * (2 * size - 1))
        axes[(sides < 0) & (not self.is_mirrored), :2] *= -1
        ups = axes[:, 2]
        if most.turn or most.lean:
            axes = _tipped(most.turn * (2 * turn - 1), tau * heading, most.lean * lean) @ axes
        is_kept = np.full(len(points), True)
        if self.needs_ground:
            soles = points[:, None] + np.array(self.bulk.soles[:SOLES]) * scales[:, None] @ axes
            ground = self.environs.ground_at(track, soles.reshape(-1, 3))
            ground = ground.reshape(soles.shape[:2]).min(axis=1)  # so that no corner is in the air
            is_kept = self._is_high_enough(found.rows, ground)
            if self.is_on_ground:
                points[:, 2] = ground
            if self.is_on_ground and is_in_line:  # none on the hill over a tunnel
                road = found.rows.position
                is_kept &= self.environs.ground_at(track, road) < road[:, 2] + HEADROOM
        points += (self.height + most.height * (2 * rise - 1))[:, None] * ups
        if self.needs_clearway:
            is_kept &= ~self._in_the_way(track, points, axes, scales, found.anchors)
        chosen = np.floor(variant * VARIANTS * self.use_variants)
        columns = points, axes[:, 1], axes[:, 2], np.column_stack([scales - 1, chosen])
        return Instances(*(values[is_kept] for values in columns))

    @property
    def _stands_upright(self) -> bool:
        return self.is_upright or self.is_on_ground or self.is_scattered or self.is_at_anchors

    def _sites(self, track: Track) -> _Sites:
        if self.is_at_anchors:
            points, rows, numbers = sites.at_anchors(track, self.environs.anchors, self.within)
            return _Sites(points, rows, 0 * numbers, sites.hashed(self.seed, numbers), numbers)
        if self.is_scattered:
            return self._scattered(track)
        sites.refuse_too_many(len(self.sides) * sites.length_of(track) / self.spacing, self.label)
        depth = self.size * max(abs(corner[1]) for corner in self.bulk.whole) + PAST_SECTION
        line, _, paths = sites.in_line(
            track, self.spacing, self.within, self.without, depth, self.region
        )
        free = np.flatnonzero(line.junction == 0)
        numbers, sides = np.tile(free, len(self.sides)), np.repeat(self.sides, len(free))
        order = paths[numbers].argsort(kind="stable")  # as in saved files
        rows, sides = line.taken(numbers[order]), sides[order]
        reach = sides * np.where(sides < 0, *rows.reach.T)
        # By place and not by number, so that a drag seldom changes a copy's choices.
        cells = (rows.position // (self.spacing / 2)).astype(np.int64)
        hashes = sites.hashed(self.seed, *cells.T, sides)
        points = rows.position + reach[:, None] * rows.binormal
        return _Sites(points, rows, sides, hashes, np.full(len(sides), NOT_AT_ONE))

    def _scattered(self, track: Track) -> _Sites:
        reach, spacing = self.offset + self.band, self.spacing
        area = len(self.sides) * sites.length_of(track) * self.band
        sites.refuse_too_many(area / spacing**2, self.label)
        sites.refuse_too_wide(track, spacing, reach, self.label)
        across = 2 * self.bulk.radius * self.size * (1 + self.variation.size)
        leeway = max(spacing - across, LEAST_LEEWAY * spacing)
        points, rows, sides, beyond, cells = sites.scattered(
            track, spacing, max(reach, 0), leeway, self.seed, self.within
        )
        found = _Sites(points, rows, sides, cells, np.full(len(sides), NOT_AT_ONE))
        return found.taken(np.isin(sides, self.sides) & (self.offset <= beyond) & (beyond <= reach))

    def _is_wanted(self, found: _Sites) -> Bools:
        rows, is_lucky = found.rows, sites.draws(found.hashes, 1, first=2)[0] < self.chance
        if self.where is Where.ANYWHERE:
            return is_lucky
        turn = rows.channel("bend")[:, None] * rows.binormal
        turn += rows.channel("pitch")[:, None] * rows.up
        right = level_axes(rows)[:, 0] * np.where(rows.up[:, 2:] < -0.1, -1, 1)
        tightness = dot(turn, right) / (rows.channel("step") + TINY) * self.bend_radius
        if self.where is Where.STRAIGHTS:
            return is_lucky & (np.abs(tightness) < 1)
        return is_lucky & (np.abs(tightness) >= 1) & (tightness * found.sides <= 0)

    def _is_high_enough(self, rows: Rows, ground: Floats) -> Bools:
        if self.above is Above.ROAD:
            return rows.position[:, 2] - ground >= self.least_height
        return (ground + self.environs.origin[2] >= self.least_height) | (self.above is Above.NONE)

    def _scales(self, found: _Sites, sizes: Floats) -> Floats:
        scales = np.outer(self.size * sizes, np.ones(3))
        if self.straddled:  # a narrow road needs as much headroom as any other
            widths = found.rows.width / self.straddled
            scales[:, 0] *= widths
            scales[:, 2] *= np.maximum(widths, 1)
        scales[(found.sides < 0) & self.is_mirrored, 0] *= -1
        return scales

    def _in_the_way(
        self, track: Track, points: Floats, axes: Floats, scales: Floats, anchors: Ints
    ) -> Bools:
        parts = np.array(self.bulk.parts)
        boxes = Boxes.joined(
            [Boxes.between(points, axes, *part[:, None] * scales) for part in parts]
        )

        def is_own_anchor(theirs: Ints, clearway: Clearway, own: Ints) -> Bools:
            return anchors[theirs % max(len(anchors), 1)] == clearway.anchors[own]

        found = self.environs.in_the_way(track, boxes, is_own_anchor)
        if self.is_scattered:
            found |= self.environs.meet_buildings(boxes)
        return np.asarray(found.reshape(len(parts), -1).any(axis=0))


def _tipped(turn: Floats, heading: Floats, lean: Floats) -> Floats:
    """Axes that are turned about their Z, and then lean toward a heading."""

    def about(axis: int, angles: Floats) -> Floats:
        first, second = (axis + 1) % 3, (axis + 2) % 3
        found = np.tile(np.eye(3), (len(angles), 1, 1))
        found[:, first, first] = found[:, second, second] = np.cos(angles)
        found[:, first, second], found[:, second, first] = np.sin(angles), -np.sin(angles)
        return found

    return about(2, turn - heading) @ about(0, lean) @ about(2, heading)
