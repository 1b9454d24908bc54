"""Makes a crossing where a section marks two flat roads that meet on one level.

One of them gives way, as a branch does: it is laid in the plane of the other, its *parent*, and
the mesher cuts away the part of it that is inside that. The walls of both are opened.
"""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from math import acos, degrees, radians, sin
from typing import NamedTuple, TypeVar

import numpy as np

from ...common.arrays import angle_between, dot
from ...common.findings import Finding
from ...common.memo import Memo
from ...sim.base.vec import clamp
from ..ribbon.blocks import OPENER, PARENT
from ..ribbon.ribbon import Ribbon
from ..ribbon.rows import Rows
from ..ribbon.settings import Section
from ..ribbon.shape_checks import finding_at, with_its_spline
from ..ribbon.stretches import Stretch
from ..ribbon.zones import section_rows
from . import laying
from .decks import BOTH_SIDES, CLEARANCE, ON_DECK, PathRange, is_clear, is_edge_over
from .finding import Meeting, PathRow, is_same, meetings_on, rows_between

T = TypeVar("T", bound=Hashable)

MIN_ANGLE = radians(15.0)  # between the center lines
MAX_TILT = radians(15.0)  # between the decks
FOR_BENDS = 2.0  # times as far as two straight roads take to part
NOTABLE_SLOPE = 0.005  # by which the other road must have less to climb, to be the one that does
SLIDE = 100.0  # m beyond its section that a crossing is followed
CROWDED = "it is too near to a fork, a merge or another crossing"


class NotCrossed(Exception):
    """A meeting cannot be a crossing. The message completes "... cannot be a crossing: "."""


class CrossingRoad(NamedTuple):
    """The rows of one road, inclusive, until it is clear of the other on both sides. They may pass
    the ends of a closed path."""

    path: int
    start: int
    middle: int
    stop: int


@dataclass(frozen=True, eq=False)
class Crossing:
    parent: CrossingRoad
    laid: CrossingRoad  # the one that gives way

    @property
    def roads(self) -> tuple[CrossingRoad, CrossingRoad]:
        return self.parent, self.laid


def cross_marked(
    paths: Sequence[Ribbon], sections: Sequence[Section], memo: Memo
) -> tuple[list[Ribbon], list[Crossing], list[Finding]]:
    """The paths with each crossing that the sections mark, and why any mark made none."""
    crossed, crossings, findings = list(paths), [], []
    tried: list[Meeting] = []
    by_spline = {path.spline: path for path in paths}
    for section in sections:
        if not section.crossing or (path := by_spline.get(section.spline)) is None:
            continue
        start, stop = section_rows(path.center, section)
        found = _marked(paths, path, start, stop, memo)
        if not found:
            message = "No other road crosses the section at {at} that is marked as a crossing"
            findings.append(_finding(path, (start + stop) // 2, message))
        for meeting in found:
            if any(is_same(paths, meeting, earlier) for earlier in tried):
                continue
            tried.append(meeting)
            try:
                crossed, crossing = cross(crossed, meeting, memo)
                crossings.append(crossing)
            except NotCrossed as refusal:
                findings.append(refusal_at(paths, meeting, refusal))
    return crossed, crossings, findings


def refusal_at(paths: Sequence[Ribbon], meeting: Meeting, refusal: NotCrossed) -> Finding:
    message = f"The roads that meet at {{at}} cannot be a crossing: {refusal}"
    return _finding(paths[meeting.own.path], meeting.own.row, message)


def cross(paths: Sequence[Ribbon], meeting: Meeting, memo: Memo) -> tuple[list[Ribbon], Crossing]:
    """Makes a crossing at a meeting, and returns it with the changed paths.

    The road that has less to climb gives way, since a roll is gentler on a car than a hump. If
    they are equal, the later path does, or on one path the road that was searched.
    """
    roads = _measure(paths, meeting, memo)
    own, other = (_middle(paths, place) for place in (meeting.own, meeting.other))
    climbs = [abs(float(dot(a.forward, b.up)[0])) for a, b in ((own, other), (other, own))]
    climbs[meeting.other.path <= meeting.own.path] += NOTABLE_SLOPE
    first, second = roads if climbs[0] <= climbs[1] else roads[::-1]
    for crossing in (Crossing(second, first), Crossing(first, second)):
        try:
            return _made(paths, crossing, memo), crossing
        except laying.NoRoom:
            continue
    raise NotCrossed(f"{CROWDED} to bring the roads to one level; do that by hand, or move it")


def _finding(path: Ribbon, row: int, message: str) -> Finding:
    row = row % path.center.spans if path.closed else row
    return with_its_spline(path, finding_at(path, row, "warning", "crossing", message))


def _marked(
    paths: Sequence[Ribbon], path: Ribbon, start: int, stop: int, memo: Memo
) -> list[Meeting]:
    """The meetings that a section over these rows marks.

    It need only touch the other road. A bridge counts only if no roads meet on one level there.
    If there is no meeting at all, the nearest counts, since an edit may have slid it out.
    """

    def within(margin: float) -> list[Meeting]:
        first, last = path.center.widened(start, stop, margin, margin)
        return meetings_on(paths, path.number, first, last, memo)

    def rows_away(meeting: Meeting) -> int:
        return min(abs(rows_between(path, end, meeting.own.row)) for end in (start, stop))

    found = within(max(each.blocks[0].settings.width for each in paths) / 2)
    found = found or sorted(within(SLIDE), key=rows_away)[:1]
    return [meeting for meeting in found if meeting.height <= ON_DECK] or found


def _middle(paths: Sequence[Ribbon], place: PathRow) -> Rows:
    return paths[place.path].excerpt(place.row, place.row)


def _measure(paths: Sequence[Ribbon], meeting: Meeting, memo: Memo) -> list[CrossingRoad]:
    """The rows that each road has in the crossing, the searched one first. Refuses a bad one."""
    places = meeting.own, meeting.other
    own, other = (_middle(paths, place) for place in places)
    angle = acos(min(abs(float(dot(own.forward, other.forward)[0])), 1.0))
    tilt = float(angle_between(own.up, other.up)[0])
    if meeting.height > ON_DECK:
        raise NotCrossed(f"they are {meeting.height:.1f} m apart in height, over {ON_DECK:g} m")
    if angle < MIN_ANGLE:
        raise NotCrossed(
            f"the angle between them is {int(degrees(angle))}°, under {degrees(MIN_ANGLE):.0f}°"
        )
    reach = FOR_BENDS * (float(own.width[0] + other.width[0]) / 2 + 2 * CLEARANCE) / sin(angle)
    near = [_around(paths, place, twin, reach, memo) for place, twin in (places, places[::-1])]
    roads = [
        _until_clear(place, *pair) for place, pair in zip(places, (near, near[::-1]), strict=True)
    ]
    if not all(paths[road.path].is_flat(road.start, road.stop) for road in roads):
        raise NotCrossed("both must be flat there, with no gap, tunnel or blend")
    if tilt > MAX_TILT:
        raise NotCrossed(
            f"their decks are tilted {degrees(tilt):.0f}° to each other, "
            f"over {degrees(MAX_TILT):.0f}°"
        )
    if any(_range(paths, road, memo).rows.junction.any() for road in roads):
        raise NotCrossed(CROWDED)
    return roads


def _around(
    paths: Sequence[Ribbon], place: PathRow, twin: PathRow, meters: float, memo: Memo
) -> PathRange:
    """The rows within so many meters of a place. They stop half way to its twin on one path."""
    path = paths[place.path]
    first, last = path.center.widened(place.row, place.row, meters, meters)
    most = path.center.spans // 2 if path.closed else path.center.spans
    if twin.path == place.path:
        most = abs(rows_between(path, place.row, twin.row)) // 2
    return PathRange(path, max(first, place.row - most), min(last, place.row + most), memo)


def _until_clear(place: PathRow, own: PathRange, other: PathRange) -> CrossingRoad:
    """A road's rows on both sides of a place, as far as it takes to part from the other road."""
    rows, middle = own.rows, place.row - own.start
    _, under, local = other.project(rows.position)
    clear = np.flatnonzero(is_clear(rows.forward, rows.width, under, local[:, 0]))
    before, after = clear[clear < middle], clear[clear > middle]
    if not (len(before) and len(after)):
        ends = own.start == 0 and not len(before), own.stop == len(own.path) - 1 and not len(after)
        if any(ends) and not own.path.closed:
            raise NotCrossed("one of them ends before it is clear of the other")
        raise NotCrossed("they stay too close together; make them part sooner")
    start, stop = own.start + int(before[-1]), own.start + int(after[0])
    return CrossingRoad(place.path, start, place.row, stop)


def _range(paths: Sequence[Ribbon], road: CrossingRoad, memo: Memo) -> PathRange:
    return PathRange(paths[road.path], road.start, road.stop, memo)


def _made(paths: Sequence[Ribbon], crossing: Crossing, memo: Memo) -> list[Ribbon]:
    """The paths, with one road of a crossing laid on the other, and the walls of both opened."""
    made, (parent, laid) = list(paths), crossing.roads

    def overlay(road: CrossingRoad, stretches: list[Stretch], combine: np.ufunc) -> None:
        made[road.path] = made[road.path].overlaid(stretches, combine, memo)

    for road in crossing.roads:  # first, so that on one path each fade stops short of the other
        overlay(road, [Stretch("junction", road.start, road.stop, 1.0)], np.maximum)
    if tilt := _tilt_to_meet(paths, crossing):
        overlay(parent, _changes(made[parent.path], parent, laying.rolled, tilt, memo), np.add)
    deck = _range(made, parent, memo)
    overlay(laid, _changes(made[laid.path], laid, laying.laid, deck.rows, memo), np.add)
    over = _range(made, laid, memo)
    for road, own, other in ((parent, deck, over), (laid, over, deck)):
        opening = np.column_stack([is_edge_over(own.rows, side, other) for side in (-1, 1)])
        cutter = other.rows, BOTH_SIDES
        stretches = [
            Stretch("opening", road.start, road.stop, opening.astype(np.float64)),
            Stretch(PARENT if road is laid else OPENER, road.start, road.stop - 1, cutter),
        ]
        overlay(road, stretches, np.maximum)
    return made


def _tilt_to_meet(paths: Sequence[Ribbon], crossing: Crossing) -> float:
    """What the parent must roll by, to leave the other road only a gentle slope to climb."""
    parent, laid = (_middle(paths, PathRow(road.path, road.middle)) for road in crossing.roads)
    slope, across = (float(dot(laid.forward, axis)[0]) for axis in (parent.up, parent.binormal))
    excess = slope - clamp(slope, -laying.GENTLE_SLOPE, laying.GENTLE_SLOPE)
    return clamp(-excess / across, -MAX_TILT, MAX_TILT)


def _changes(
    path: Ribbon, road: CrossingRoad, move: Callable[[Rows, slice, T], Rows], to: T, memo: Memo
) -> list[Stretch]:
    """What to add to a road's channels, to move it with one of the functions of `laying`."""
    center, reach = path.center, laying.FADES[1] + 2
    first, last = center.widened(road.start, road.stop, reach, reach)
    if path.closed:  # on a short circuit, the two fades stop half way round
        spare = (center.spans - road.stop + road.start) // 2
        first, last = max(first, road.start - spare), min(last, road.stop + spare)
    near = PathRange(path, first, last, memo).rows
    start, stop = road.start - first, road.stop + 1 - first

    def changes() -> list[Stretch]:
        before = Rows(near.table.copy(order="F"))
        if path.closed:
            before.junction[[0, -1]] = 1.0
        after = move(before, slice(start, stop), to)
        if not (moved := laying.moved_rows(before, after)):
            return []
        change = Rows(after.table - before.table).sliced(*moved)
        return [Stretch(name, *moved, change.channel(name)) for name in laying.CHANNELS]

    return [each.moved(first) for each in memo.one((near, move, to, start, stop), changes)]
