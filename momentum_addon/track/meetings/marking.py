"""Chooses the sections that would make crossings of the roads that meet on one level."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...common.findings import Finding
from ...common.memo import Memo
from ..ribbon.ribbon import Ribbon
from ..ribbon.settings import Section
from .crossings import CrossingRoad, NotCrossed, cross, refusal_at
from .decks import ON_DECK
from .finding import Meeting, is_same, meetings_on, rows_between

NEAR = 100  # rows from a place, within which a meeting is the one that is meant


class Marks(NamedTuple):
    sections: list[Section]
    refusals: list[Finding]  # of the meetings that cannot be crossings


def marks_for(paths: Sequence[Ribbon], place: tuple[int, float] | None = None) -> Marks:
    """A section for every level meeting that is not yet a crossing, or only for the meeting
    nearest to a `place`, which is a path and a distance along it."""
    memo, marks = Memo(), Marks([], [])
    meetings = _level_meetings(paths, memo) if place is None else _nearest(paths, *place, memo)
    for meeting in meetings:
        try:
            paths, crossing = cross(paths, meeting, memo)
        except NotCrossed as refusal:
            marks.refusals.append(refusal_at(paths, meeting, refusal))
            continue
        own = next(road for road in crossing.roads if (road.path, road.middle) == meeting.own)
        marks.sections.append(_section_over(paths[own.path], own))
    return marks


def _level_meetings(paths: Sequence[Ribbon], memo: Memo) -> list[Meeting]:
    found: list[Meeting] = []
    for path in paths:
        for meeting in meetings_on(paths, path.number, 0, path.center.spans, memo):
            if meeting.height <= ON_DECK and not any(is_same(paths, meeting, m) for m in found):
                found.append(meeting)
    return found


def _nearest(paths: Sequence[Ribbon], number: int, distance: float, memo: Memo) -> list[Meeting]:
    if not 0 <= number < len(paths):
        return []
    row, lap = int(paths[number].stations(np.array([distance]))[0]), paths[number].center.spans
    first = row - NEAR if paths[number].closed else max(row - NEAR, 0)
    last = row + NEAR if paths[number].closed else min(row + NEAR, lap)
    found = meetings_on(paths, number, first, last, memo)
    return sorted(found, key=lambda each: abs(rows_between(paths[number], row, each.own.row)))[:1]


def _section_over(path: Ribbon, road: CrossingRoad) -> Section:
    rows = path.center.indices(road.start, road.stop)[[0, -1]]
    ends = path.center.parameters_at(rows.astype(np.float64)).tolist()
    start, end = ends[::-1] if path.center.backward else ends
    return Section(path.spline, start, end, crossing=True)
