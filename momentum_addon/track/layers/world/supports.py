"""The layer of upright pillars between the road, or the anchors, and the ground."""

from dataclasses import dataclass
from math import cos, radians

import numpy as np

from ....common.arrays import TINY, Bools, Floats, Ints, dot, norm, unit
from ....common.findings import MomentumError
from ....sim.road.profile import SLAB_THICKNESS
from ....sim.road.sight import MOUNT
from ...build import Track
from ...profile.outline import FLAT_ROAD
from ...profile.profiles import ProfileKind
from ...world.boxes import Boxes
from ...world.clearway import Clearway, level_axes
from ..layer import Instances
from . import sites
from .carried import Carried

SHORTEST = 0.5  # m
STEEPEST_FOOT = 1.0  # m for each meter; on steeper ground the foot is buried
OWN_ROAD = 30.0  # m within which a deck that lies over a pillar's top is the one that it holds
ON_DECK = 1.5  # m by which the plane of that deck may pass under the top, as in a dip
MAX_TRIANGLES = 5_000_000  # of all the copies, which are real geometry
SKY = np.array([0.0, 0.0, 1.0])


@dataclass(frozen=True)
class Supports(Carried):
    """Pillars down to the ground. Each one's `extras` are the slopes along X and Y of its top and
    of its foot, its length and its size."""

    name = "Supports"
    needs_ground = needs_clearway = True

    spacing: float = 40.0  # m
    is_paired: bool = False
    max_slope: float = radians(45)

    @property
    def can_wait(self) -> bool:
        return self.is_at_anchors

    @property
    def reach(self) -> float:
        return 2 * sites.fitting_length(self.spacing)

    def copies(self, track: Track) -> Instances:
        if self.is_at_anchors:
            points, rows, anchors = sites.at_anchors(track, self.environs.anchors, self.within)
            tops, normals, axes = points - MOUNT * SKY, 0 * points + SKY, level_axes(rows)
        else:
            tops, normals, axes = self._undersides(track)
        top_slopes = -normals[:, :2] / normals[:, 2:]
        lengths, foot_slopes = self._feet(track, tops, top_slopes, axes)

        low, high = (np.tile(corner, (len(tops), 1)) * self.size for corner in self.bulk.whole)
        low[:, 2], high[:, 2] = -lengths, 0

        def is_held(theirs: Ints, clearway: Clearway, own: Ints) -> Bools:
            if self.is_at_anchors:
                return anchors[theirs] == clearway.anchors[own]
            offset = tops[theirs] - clearway.decks[own]
            is_near = norm(offset) < OWN_ROAD + clearway.boxes.halves[own, 0]
            return is_near & (dot(offset, normals[theirs]) < ON_DECK)

        boxes = Boxes.between(tops, axes, low, high)
        is_kept = (lengths >= SHORTEST) & ~self.environs.in_the_way(track, boxes, is_held)
        extras = np.column_stack([top_slopes, foot_slopes, lengths, 0 * lengths + self.size])
        return Instances(*(own[is_kept] for own in (tops, axes[:, 1], axes[:, 2], extras)))

    def _undersides(self, track: Track) -> tuple[Floats, Floats, Floats]:
        """Points on the underside that is level enough, its normals upward, and a pillar's axes."""
        count = (1 + self.is_paired) * sites.length_of(track) / self.spacing
        sites.refuse_too_many(count, self.label)
        if (triangles := count * self.bulk.triangles) > MAX_TRIANGLES:
            raise MomentumError(
                f'"{self.label}" would need about {triangles:,.0f} triangles; the limit is '
                f"{MAX_TRIANGLES:,}. Simplify its source, or raise its Spacing"
            )
        rows, blends, paths = sites.in_line(track, self.spacing, self.within, region=self.region)
        is_flat, is_round, is_outer = np.zeros((3, len(blends)), dtype=bool)
        for number, blend in enumerate(blends):
            is_flat[number] = blend is FLAT_ROAD or blend.is_flat
            is_round[number] = blend.first.kind is blend.second.kind is ProfileKind.TUBE
            is_outer[number] = blend.is_outer
        # A tube has the same underside however it rolls.
        radii = (rows.width / 2 * is_round)[:, None]
        level = unit(SKY - rows.forward * rows.forward[:, 2:])
        normals = np.where(is_round[:, None], level, rows.up)
        tops = rows.position + radii * rows.up - (radii + SLAB_THICKNESS) * normals
        is_level = (normals[:, 2] >= cos(self.max_slope)) & ((paths == 0) | (rows.junction == 0))
        is_level &= ~is_outer  # whose underside is road
        numbers = np.flatnonzero(is_level)
        if self.is_paired:
            inset = np.abs(self.bulk.whole)[:, 0].max() * self.size / (normals[:, 2:] + TINY)
            apart = (rows.reach - inset) * (-1, 1)
            is_pair = is_flat & (np.ptp(apart, axis=1) > 2 * inset[:, 0]) & (apart[:, 1] > 0)
            singles, pairs = (np.flatnonzero(is_level & own) for own in (~is_pair, is_pair))
            numbers = np.concatenate([singles, pairs.repeat(2)])
            aside = np.concatenate([np.zeros(len(singles)), apart[pairs].ravel()])
        else:
            aside = np.zeros(len(numbers))
        tops = tops[numbers] + aside[:, None] * rows.binormal[numbers]
        return tops, normals[numbers], level_axes(rows)[numbers]

    def _feet(
        self, track: Track, tops: Floats, top_slopes: Floats, axes: Floats
    ) -> tuple[Floats, Floats]:
        """Each pillar's length, and the slopes of a foot that is nowhere above the ground."""
        soles = np.array(self.bulk.soles) * self.size
        offsets = soles @ axes
        above = tops[:, None] + offsets
        above[..., 2] += (offsets[..., :2] @ top_slopes[..., None])[..., 0]
        ground = self.environs.ground_under(track, above.reshape(-1, 3)).reshape(above.shape[:2])
        own = ground @ np.linalg.pinv(soles[:, :2] - soles[:, :2].mean(axis=0), 1e-3).T
        slopes = (own.clip(-STEEPEST_FOOT, STEEPEST_FOOT)[:, None] @ axes[:, :2, :2])[:, 0]
        feet = (ground - (offsets[..., :2] @ slopes[..., None])[..., 0]).min(axis=1)
        return np.where(ground[:, 0] <= tops[:, 2] - SHORTEST, tops[:, 2] - feet, 0), slopes
