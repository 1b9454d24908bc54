"""Chooses the line's lane at each strip: round it or along it, where that gains time."""

from collections.abc import Generator, Iterator
from dataclasses import replace
from math import inf

import numpy as np

from ..common import arrays
from ..common.arrays import Floats, Ints
from ..sim.road.strips import Strip
from .line import WANDER, DrivingLine, best_line, funnel
from .planning import Schedule, make_schedule
from .route import ANY_LANE, TrackRoute

RUN_UP, RUN_ON = 300, 600  # spans before and after a strip that its trial covers
PIECE = 400  # spans of a long strip for which the choice is then made again
CROSSING = 40  # spans that a lane keeps from where the road has no room for it
BERTH = WANDER + 0.4  # m from a strip that the line goes round
SETTLING = 10  # spans before and after such a strip in which the line is clear of it
TOUCHING = 0.1  # m
LEAST_GAIN = 0.02  # s


def with_lanes(schedule: Schedule) -> Generator[None, None, Schedule]:
    """Sets the lanes of the schedule's route. Pauses after each trial."""
    route = schedule.route
    if not route.strips:
        return schedule
    lap = _LanedLap(schedule)
    for strip, spans, sides in sorted(route.strips, key=lambda found: found[1][0]):
        edges = np.full((len(route), 2), np.nan)
        edges[spans] = sides
        for start, stop in arrays.runs(~np.isnan(edges[:, 0]), route.closed):
            run = np.arange(start, stop)
            pieces = np.array_split(run, len(run) // PIECE) if len(run) >= 2 * PIECE else []
            for own in (run, *pieces):
                lanes = _lanes(strip, edges[route.around(own)], may_leave=own is not run)
                yield from lap.choosing(own, lanes)
    return make_schedule(replace(lap.line))  # a copy, which has cached nothing


def _lanes(strip: Strip, sides: Floats, may_leave: bool) -> Iterator[tuple[Floats, int]]:
    """Yields the lanes worth trying at a strip. Each is the least and most offset in every span,
    with the number of spans by which it extends past each end."""
    left, right = sides.T
    if strip.hinders:
        yield np.column_stack([left - inf, left - BERTH]), SETTLING
        yield np.column_stack([right + BERTH, right + inf]), SETTLING
    if strip.boost or strip.grip > 1:
        inset = np.minimum(BERTH, (right - left) / 2)
        yield np.column_stack([left + inset, right - inset]), 0
    if may_leave:
        yield np.tile(ANY_LANE, (len(sides), 1)), 0


class _LanedLap:
    """A lap whose lanes are chosen one by one, each on a short stretch."""

    def __init__(self, schedule: Schedule) -> None:
        self.line = replace(schedule.line, offsets=schedule.line.offsets.copy())
        self._route = schedule.route
        self._limits, self._speeds = np.array(schedule.limits), np.array(schedule.speeds)

    def choosing(
        self, run: Ints, lanes: Iterator[tuple[Floats, int]]
    ) -> Generator[None, None, None]:
        """Takes the best of these lanes for some spans, unless the line is better as it is."""
        route, count = self._route, len(self._route)
        first, last = int(run[0]) - RUN_UP, int(run[-1]) + RUN_ON
        if not route.closed:
            first, last = max(first, 0), min(last, count)
        is_whole = route.closed and last - first >= count
        spans = np.arange(count) if is_whole else route.around(np.arange(first, last))
        exit_limit = inf if is_whole else self._limits[spans[-1]]
        best = None
        for lane, beyond in lanes:
            wanted = self._narrowed(run, lane, beyond)[spans]
            if not self._would_move(spans, wanted):
                continue
            yield
            own = self._part(spans, is_whole)
            best = best or make_schedule(self._as_it_is(spans, is_whole), (), exit_limit)
            own.rows.lane[:] = wanted
            line = best_line(own, bounds=None if is_whole else self._meeting(spans))
            tried = make_schedule(line, (), exit_limit)
            if _cost(tried, LEAST_GAIN) < _cost(best):
                best = tried
        if best:
            route.rows.lane[spans] = best.route.rows.lane
            self.line.offsets[spans] = best.line.offsets
            self._limits[spans], self._speeds[spans] = best.limits, best.speeds

    def _would_move(self, spans: Ints, wanted: Floats) -> bool:
        """Whether these lanes would change the line: it is outside them, or rests on a bound that
        they remove."""
        offsets, now = self.line.offsets[spans, None], self._route.rows.lane[spans]
        is_outside = (offsets - wanted) * (-1, 1) > TOUCHING
        is_freed = (np.abs(offsets - now) < TOUCHING) & (wanted != now)
        return bool((is_outside | is_freed).any())

    def _part(self, spans: Ints, is_whole: bool) -> TrackRoute:
        route = self._route
        entry = self._speeds[spans[0]] if spans[0] or route.closed else route.entry_speed
        return TrackRoute(route.course, route.rows.taken(spans), is_whole, entry * (not is_whole))

    def _as_it_is(self, spans: Ints, is_whole: bool) -> DrivingLine:
        return replace(self.line.excerpt(spans), route=self._part(spans, is_whole))

    def _meeting(self, spans: Ints) -> Floats:
        """Bounds that bring a new line back to this one at each end, unless a sprint ends there."""
        route, order = self._route, np.arange(len(spans))
        main = route.course.road.main
        is_to_the_finish = not main.closed and route.places[spans[-1]] == (main, main.spans - 1)
        from_end = order if is_to_the_finish else np.minimum(order, order[::-1])
        return funnel(self.line.offsets[spans], from_end)

    def _narrowed(self, run: Ints, lane: Floats, beyond: int) -> Floats:
        """Returns the route's lanes with this one added, wherever the road has room for it. An
        earlier lane stays where the two overlap."""
        route, line, lanes = self._route, self.line, self._route.rows.lane.copy()
        if not np.isfinite(lane).any():
            lanes[route.around(run)] = lane
            return lanes
        lane = np.pad(lane, ((beyond, beyond), (0, 0)), "edge")
        spans = route.around(run[0] - beyond + np.arange(len(lane)))
        near = route.around(spans[:, None] + np.arange(-CROSSING, CROSSING + 1, 4))
        fits = (lane[:, 0] <= line.high[near].min(axis=1)) & (
            lane[:, 1] >= line.low[near].max(axis=1)
        )
        spans, lane = spans[fits], lane[fits]
        both = lanes[spans].clip(lane[:, :1], lane[:, 1:])
        lanes[spans] = np.where(both[:, :1] < both[:, 1:], both, lane)
        return lanes


def _cost(schedule: Schedule, handicap: float = 0.0) -> tuple[int, float]:
    return len(schedule.missed_gaps), schedule.time + handicap
