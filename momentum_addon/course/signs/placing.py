"""Lays the signs of a course out, as plain data.

Each path has evenly spaced slots, so that no two signs overlap, whatever they warn of.
"""

from collections.abc import Iterator
from math import atan2, ceil
from typing import NamedTuple

import numpy as np

from ...common import arrays
from ...common.arrays import Ints
from ...sim.base.tuning import VehicleKind
from ...sim.base.vec import clamp, cross, dot
from ...sim.road.path import Path
from ...sim.road.plans import MIN_SPEED
from ...track.meetings.junctions import Branch
from ..jumps import MAX_FLIGHT, flight
from ..line import EDGE_MARGIN
from ..route import Spans, TrackRoute
from ..track_course import TrackCourse
from .hazards import (
    HARD,
    LINING_UP,
    Hazard,
    Samples,
    SignKind,
    arrival_speeds,
    corner_limits,
    hard_corners,
    seconds_before,
)

SLOT_TIME = 0.22  # s from one sign to the next, at top speed
SLOT_LENGTHS = (9.0, 36.0)  # m, the least and the most
PER_SLOT = 3  # samples
FILLED = 2  # of those, that a sign covers
MOST_CHEVRONS = 8  # for one corner; a road that is all signs says nothing
ROOM_USED = 0.6  # of what there is, by a person who is not on the ideal line
BEYOND = 28 * PER_SLOT  # samples before and after a path that bear on its signs
JUMP_SPEEDS = np.geomspace(1.0, 0.3, 12)  # shares of the speed at a lip, at which a jump is tried


class Sign(NamedTuple):
    kind: SignKind
    path: int
    distance: float  # m along the path to its near end
    length: float  # m
    side: int  # 0 across the deck; before a fork, -1 or 1 on the half that leads to its hazard


def lay_out_signs(course: TrackCourse) -> list[Sign]:
    """Lays out the signs for the course's own vehicle, in order along each path."""
    if course.tuning.handling is VehicleKind.ON_FOOT:
        return []
    layout = _SignLayout(course)
    slots: dict[tuple[int, float], list[Sign]] = {}
    for path in course.road.paths:
        for sign in layout.signs_for(path):
            others = slots.setdefault((sign.path, sign.distance), [])
            if all(other.side * sign.side < 0 for other in others):
                others.append(sign)
    return [sign for slot in sorted(slots) for sign in slots[slot]]


class _SignLayout:
    def __init__(self, course: TrackCourse) -> None:
        self._course, tuning = course, course.tuning
        self._step = clamp(SLOT_TIME * tuning.top_speed, *SLOT_LENGTHS) / PER_SLOT
        self._hovers = tuning.handling is VehicleKind.HOVER
        self._anchors = np.reshape(course.markers.anchors if self._hovers else (), (-1, 3))
        self._branches = {branch.path: branch for branch in course.track.branches}
        self._samples = [self._sampled(path) for path in course.road.paths]

    def signs_for(self, path: Path) -> Iterator[Sign]:
        """Yields the signs for a path's hazards. A branch's first ones may lie on its parent."""
        branch = self._branches.get(path.number)
        legs = self._legs(path, branch)
        places = [(number, sample) for number, samples in legs for sample in samples.tolist()]
        own = range(len(legs[0][1]), len(places) - len(legs[2][1]))
        parts = ([column[samples] for column in self._samples[n]] for n, samples in legs)
        way = Samples(*map(np.concatenate, zip(*parts, strict=True)))
        if branch:
            way.turn[own[0]] += self._turn_onto(path, 0.0, branch.fork.parent, branch.fork.distance)
            merge = branch.merge
            way.turn[own[-1]] -= self._turn_onto(path, path.length, merge.parent, merge.distance)
        forks = self._forks(path, own)
        for at, hazard in self._claims(way, places, starts=not own[0]).items():
            if at in own:
                side = next((-side for fork, side in forks if at < fork < hazard.place), 0)
                yield from self._sign(hazard.kind, *places[at], side)
            elif branch and at < own[0] and hazard.place in own:
                yield from self._sign(hazard.kind, *places[at], branch.fork.side)

    def _sampled(self, path: Path) -> Samples:
        course, ribbon, step = self._course, self._course.ribbon_of(path), self._step
        ends = np.arange(ceil(path.length / step) + 1) * step
        rows = ribbon.distance.searchsorted(ends[:-1], "right") - 1
        solid, boosts, in_range = (np.full(len(rows), value) for value in (True, False, False))
        for lip, landing in path.gaps:
            past, short = ends[1:] > lip, ends[:-1] < landing
            solid &= ~(past & short if lip < landing else past | short)
        for pad in course.markers.boost_pads:
            if pad.path == path.number:
                boosts |= np.abs(ends[:-1] + step / 2 - pad.distance) < (pad.length + step) / 2
        spans = Spans.of(ribbon, rows)
        for anchor in self._anchors:
            offset = spans.position - anchor
            in_range |= arrays.dot(offset, offset) < course.tuning.hook_range**2
        heading = np.interp(ends, ribbon.distance, np.append(0.0, ribbon.bend.cumsum()))
        room = ROOM_USED * np.maximum(ribbon.width[rows] / 2 - EDGE_MARGIN, 0.0)
        gripped = solid & ~(spans.pipe & self._hovers)  # a pipe's wall takes it round any bend
        grip, surge = np.ones(len(rows)), np.zeros(len(rows))
        for strip in course.strips:  # the worst case: it slides on any, and is boosted by any
            if strip.path == path.number:
                on = (rows - strip.start) % path.spans < strip.stop - strip.start
                surge[on] = np.maximum(surge[on], strip.boost)
                if course.tuning.handling is not VehicleKind.FLYER:
                    grip[on] = np.minimum(grip[on], strip.grip)
        return Samples(np.diff(heading) * gripped, room, solid, boosts, in_range, grip, surge)

    def _legs(self, path: Path, branch: Branch | None) -> list[tuple[int, Ints]]:
        """Returns a path number and sample numbers for the road before this path, the path itself,
        and the road after it."""
        count = len(self._samples[path.number].turn)
        before, after = (path.number, 0), (path.number, count)
        if branch:
            before, after = (
                (end.parent, round(end.distance / self._step))
                for end in (branch.fork, branch.merge)
            )
        return [
            self._leg(before[0], before[1] - BEYOND, before[1]),
            self._leg(path.number, 0, count),
            self._leg(after[0], after[1], after[1] + BEYOND),
        ]

    def _leg(self, number: int, start: int, stop: int) -> tuple[int, Ints]:
        count = len(self._samples[number].turn)
        if self._course.road.paths[number].closed:
            return number, np.arange(start, stop) % count
        return number, np.arange(max(start, 0), min(stop, count))

    def _turn_onto(self, path: Path, distance: float, parent: int, on_parent: float) -> float:
        """Radians by which a branch points to the right of its parent."""
        _, forward, up = self._course.road.paths[parent].pose(on_parent)
        own = path.pose(distance).forward
        return atan2(dot(own, cross(forward, up)), dot(own, forward))

    def _forks(self, path: Path, own: range) -> list[tuple[int, int]]:
        """Where along its way each branch leaves a path, and to which side."""
        forks = [b.fork for b in self._branches.values() if b.fork.parent == path.number]
        laps = (0, len(own)) if path.closed else (0,)
        return sorted(
            (own[0] + lap + round(fork.distance / self._step), fork.side)
            for fork in forks
            for lap in laps
        )

    def _claims(
        self, way: Samples, places: list[tuple[int, int]], starts: bool
    ) -> dict[int, Hazard]:
        """Returns the hazard that each slot warns of, by its sample. A way that `starts` is entered
        from rest."""
        tuning, step = self._course.tuning, self._step
        limits, entry = corner_limits(way, step, tuning), MIN_SPEED if starts else tuning.top_speed
        speeds = arrival_speeds(way, limits, step, tuning, entry, use_hook=True)
        gaps = arrays.runs(~way.solid) if tuning.handling is not VehicleKind.FLYER else []
        claims: dict[int, Hazard] = {}

        def slots(hazard: Hazard) -> list[int]:
            """Lists the slots before a hazard. None lies before an earlier gap, where it would draw
            the driver off the jump."""
            first = max([hazard.first - PER_SLOT, 0, *(b for _, b in gaps if b <= hazard.place)])
            return [at for at in range(first, hazard.place) if places[at][1] % PER_SLOT == 0]

        last_of = [0, 0]  # the place of the last corner to the left, and to the right
        corners = hard_corners(limits, speeds, way.grip, step, tuning)
        for corner in sorted(corners, key=lambda c: c.place):
            other_way, last_of[corner.kind] = limits[1 - corner.kind], corner.place
            # Not before a corner the other way, nor in such a bend until the last moment.
            own = [at for at in slots(corner) if at >= last_of[1 - corner.kind]]
            own = [at for at in own if HARD * other_way[at] > speeds[at] or at in own[-2:]]
            taken = next(reversed(claims), -1)
            own = [at for at in own if at > taken]
            claims |= dict.fromkeys(own[:: 1 + len(own) // (MOST_CHEVRONS + 1)], corner)
        unhooked = None
        for lip, landing in gaps:
            kind = SignKind.GAP
            if way.in_range[lip : landing + 1].any():
                if unhooked is None:
                    unhooked = arrival_speeds(way, limits, step, tuning, entry, use_hook=False)
                if not self._can_be_jumped(*places[lip], float(unhooked[lip])):
                    kind = SignKind.HOOK_GAP
            gap = Hazard(kind, seconds_before(lip, LINING_UP, speeds, step), lip)
            for number, at in enumerate(slots(gap)):  # a jump takes turns with a corner before it
                if at not in claims or number % 2 == 0 or kind is SignKind.HOOK_GAP:
                    claims[at] = gap
        return claims

    def _can_be_jumped(self, number: int, sample: int, speed: float) -> bool:
        """Whether the gap that begins in this sample can be jumped at this speed or a lower one."""
        course, path = self._course, self._course.road.paths[number]
        lip = path.row_at(sample * self._step)
        rows = lip + np.arange(min(ceil(1.5 * MAX_FLIGHT * speed), path.spans))
        rows = rows % path.spans if path.closed else rows[rows < path.spans]
        route = TrackRoute(course, Spans.of(course.ribbon_of(path), rows), closed=False)
        return any(
            flight(route, gap, share * speed, course.tuning).landing is not None
            for gap in route.gaps[:1]
            for share in JUMP_SPEEDS.tolist()
        )

    def _sign(self, kind: SignKind, number: int, sample: int, side: int) -> Iterator[Sign]:
        """Yields the sign for a slot, unless it would lie over a gap, a pad, a crossing or an end.
        In a junction, a branch has its signs on its outer half."""
        path, own = self._course.road.paths[number], self._samples[number]
        distance, length = sample * self._step, FILLED * self._step
        covered = slice(sample, sample + FILLED)
        if any(path.crossed[path.row_at(distance) : path.row_at(distance + length) + 1]):
            return
        if distance + length <= path.length and (own.solid[covered] & ~own.boosts[covered]).all():
            branch = self._branches.get(number)
            if branch and path.row_at(distance) < branch.fork.rows[1]:
                side = branch.fork.side
            if branch and path.row_at(distance + length) > branch.merge.rows[0]:
                side = branch.merge.side
            yield Sign(kind, number, distance, length, side)
