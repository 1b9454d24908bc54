"""Finds the swings that gain time, by trying them in the simulation itself."""

from collections.abc import Generator, Iterator, Sequence
from dataclasses import replace
from math import dist, inf
from typing import NamedTuple

import numpy as np

from ..common.arrays import Ints
from ..sim.base.tuning import VehicleKind
from ..sim.base.vec import rotate, scale
from ..sim.drivers.bot import Bot
from ..sim.drivers.racer import Racer, Start
from .jumps import spans_flown
from .line import LINE_UP, ROPE_MARGIN, TOUCH_DOWN, DrivingLine, best_line, funnel
from .passes import TWINS, Swing, passes_by, roped
from .planning import Schedule, make_schedule, plan_of
from .route import TrackRoute

RUN_UP, RUN_ON = 150, 300  # spans before and after a swing that its trial covers
LATE_CATCH = 25  # spans before a swing, for an anchor that is hidden on the way to it
HELD_BACK = (0.9, 0.7, 0.5)  # of top speed, for a swing that fails flat out
LET_GO = 8  # spans between one swing and firing for the next
LEAST_GAIN = 0.02  # s
PLAIN_GAIN = 0.3  # s; well over the error of a prediction
EASY = 0.4  # of the most that the car can turn with
CRAWL = 5.0  # m/s; a trial that is slower than this has failed
SWING_ROOM = 1.5  # m from the middle of the car to an edge


class Trial(NamedTuple):
    """A swing that worked when it was driven."""

    swing: Swing
    gain: float  # s; infinite if the stretch cannot be driven without it
    spans: Ints  # of the route
    schedule: Schedule  # of those


def with_swings(schedule: Schedule) -> Generator[None, None, Schedule]:
    """Adds the swings that gain time to a schedule. It pauses after each trial."""
    lap, route = SwungLap(schedule), schedule.route
    swings = [s for anchor in route.course.markers.anchors for s in passes_by(route, anchor)]
    # A tow alone gains little, so it must not take the place of a swing.
    for swing in sorted(swings, key=lambda swing: (swing.start == swing.stop, swing.start)):
        if trial := (yield from lap.trying(swing, PLAIN_GAIN)):
            lap.adopt(trial)
    return lap.schedule if lap.swings else schedule


class SwungLap:
    """A lap to which swings are added one by one, each tried on a short stretch."""

    def __init__(self, schedule: Schedule) -> None:
        self._line = replace(schedule.line, offsets=schedule.line.offsets.copy())
        self._limits, self._speeds = np.array(schedule.limits), np.array(schedule.speeds)
        self._curvature = schedule.line.curvature.copy()
        self.swings, self.route = list(schedule.swings), schedule.route
        tuning = self.route.course.tuning
        self._flights = [
            (gap[0] - LINE_UP, gap[0] + spans_flown(self.route, gap, tuning.top_speed, tuning))
            for gap in self.route.gaps
        ]

    @property
    def schedule(self) -> Schedule:
        return make_schedule(replace(self._line, offsets=self._line.offsets.copy()), self.swings)

    def adopt(self, trial: Trial) -> None:
        self.swings.append(trial.swing)
        self._line.offsets[trial.spans] = trial.schedule.line.offsets
        self._curvature[trial.spans] = trial.schedule.line.curvature
        self._limits[trial.spans] = trial.schedule.limits
        self._speeds[trial.spans] = trial.schedule.speeds

    def trying(
        self, swing: Swing, trusted_gain: float = inf
    ) -> Generator[None, None, Trial | None]:
        """Drives a swing, and returns its trial if some way of taking it works and gains time. The
        stretch is driven without it too, unless the predicted gain is at least `trusted_gain`."""
        if not (fitted := self._fitted(swing)):
            return None
        if fitted.stop - fitted.start == len(self.route):
            return self._held_all_round(fitted)
        first, last = self._stretch_round(fitted)
        spans, here = self.route.around(np.arange(first, last)), fitted.shifted(-first)
        line = self._line.excerpt(spans, self._speeds[spans[0]])
        others, exit_limit = _within(self.swings, self.route, spans), self._limits[spans[-1]]
        without = make_schedule(line, others, exit_limit)
        swung = _line_for(line, [*others, here])
        for way in _ways(here, without):
            yield
            tried = make_schedule(swung, [*others, way], exit_limit)
            if (time := _time_of(tried)) < inf:
                gain = without.time - tried.time
                if gain < trusted_gain:
                    gain = _time_of(without) - time
                return Trial(way.shifted(first), gain, spans, tried) if gain > LEAST_GAIN else None
        return None

    def _held_all_round(self, swing: Swing) -> Trial | None:
        """Tries holding one anchor all the way round a ring, on laps from rest. The rope takes any
        curve at any speed, so the inside line is tried first."""
        route, line = self.route, self._line
        inside = np.where(route.rows.bend > 0, line.high - ROPE_MARGIN, line.low + ROPE_MARGIN)
        for bounds in (np.tile(inside.clip(line.low, line.high), (2, 1)), None):
            swung = best_line(route, bounds=bounds, roped=roped(route, [swing]))
            if (time := _time_of(tried := make_schedule(swung, [swing]))) < inf:
                break
        gain = _time_of(self.schedule) - time
        return Trial(swing, gain, np.arange(len(route)), tried) if gain > LEAST_GAIN else None

    def near(self, start: int, stop: int, span: int) -> tuple[int, int]:
        """Shifts a run of spans by whole laps, to bring it nearest to `span`."""
        count = len(self.route)
        laps = round((span - (start + stop) / 2) / count) * self.route.closed
        return start + laps * count, stop + laps * count

    def _fitted(self, swing: Swing) -> Swing | None:
        """Delays a swing until the one before it is over. Returns None if that leaves too little of
        it."""
        for other in self.swings:
            fire, stop = self.near(other.fire, other.stop, swing.start)
            if fire - LET_GO < swing.stop and swing.fire < stop + LET_GO:
                if stop + 2 * LET_GO > swing.stop:
                    return None
                swing = replace(swing, fire=stop + LET_GO, start=max(swing.start, stop + LET_GO))
        return swing

    def _stretch_round(self, own: Swing) -> tuple[int, int]:
        """Returns the start and stop of the stretch on which a swing is tried. Neither is in a
        flight or on a rope, and the start is not in a hard turn, where a car cannot be put down."""
        fire, stop = own.fire, own.stop
        first, last, count = fire - RUN_UP, stop + RUN_ON, len(self.route)
        earlier = self.route.around(first - np.arange(RUN_UP))
        load = np.abs(self._curvature[earlier]) * self._speeds[earlier] ** 2
        first -= int(load.clip(EASY * self.route.course.tuning.cornering).argmin())
        busy = [self.near(a, b + TOUCH_DOWN, fire) for a, b in self._flights]
        busy += [self.near(swing.fire - LET_GO, swing.stop, fire) for swing in self.swings]
        for begin, end in sorted(busy, reverse=True):
            first = begin if begin < first < end else first
        for begin, end in sorted(busy):
            last = end if begin < last < end else last
        if not self.route.closed:
            return max(first, 0), min(last, count)
        first = max(first, fire - (count - (stop - fire)) // 2) if last - first > count else first
        return first, min(last, first + count)


def excerpt(schedule: Schedule, spans: Ints) -> Schedule:
    """Makes a schedule for these consecutive spans alone, with the swings that lie wholly in
    them."""
    line = schedule.line.excerpt(spans, schedule.speeds[spans[0]])
    return make_schedule(line, _within(schedule.swings, schedule.route, spans))


def tester(schedule: Schedule, speed: float) -> tuple[Racer, Bot]:
    """A hover car at the start of a schedule's line, at this speed, and the bot to drive it."""
    path, row = schedule.route.places[0]
    distance = path.rows.distance[row] + path.step_at(row) / 2
    start = Start(path.number, distance, float(schedule.line.offsets[0]), speed)
    racer = Racer(schedule.route.course, "", start, kind=VehicleKind.HOVER)
    body, turn = racer.vehicle.body, -float(schedule.line.headings[0])
    body.forward, body.right = (rotate(axis, body.up, turn) for axis in (body.forward, body.right))
    body.velocity = scale(body.forward, speed)
    return racer, Bot(racer, plan_of(schedule))


def _within(swings: Sequence[Swing], route: TrackRoute, spans: Ints) -> list[Swing]:
    moved = (s.shifted((s.fire - int(spans[0])) % len(route) - s.fire) for s in swings)
    return [swing for swing in moved if swing.stop <= len(spans)]


def _line_for(line: DrivingLine, swings: Sequence[Swing]) -> DrivingLine:
    """Finds a line that does its turning on the rope, and meets the lap's line at each end."""
    if swings[-1].start == swings[-1].stop:
        return line
    from_end = np.minimum(np.arange(len(line.route)), np.arange(len(line.route))[::-1])
    bounds = funnel(line.offsets, from_end)
    return best_line(line.route, bounds=bounds, roped=roped(line.route, swings))


def _ways(swing: Swing, without: Schedule) -> Iterator[Swing]:
    """Yields the ways of taking a swing, the boldest first."""
    yield swing
    if swing.start == swing.stop:
        return
    late = replace(swing, fire=max(swing.fire, swing.start - LATE_CATCH))
    if late != swing:
        yield late
    unaided = 0.0 if without.missed_gaps else min(without.speeds[swing.start : swing.stop])
    for share in HELD_BACK:
        if (speed := share * without.route.course.tuning.top_speed) > unaided:
            yield replace(late, speed=speed)


def _time_of(schedule: Schedule) -> float:
    """Drives nearly all of a stretch, and returns the seconds. They are infinite unless the run is
    clean and catches each of its anchors."""
    route = schedule.route
    racer, bot = tester(schedule, min(route.entry_speed, schedule.limits[0]))
    finish = len(route) - 10
    # A run that only just comes off would not in a race.
    watched = (roped(route, schedule.swings) & route.rows.solid.all()).tolist()
    caught = set()
    while racer.time < finish / CRAWL and not (racer.respawns or racer.wall_hits):
        racer.step(bot.decide())
        contact = racer.vehicle.contact
        if racer.hook.anchor:
            caught.add(racer.hook.anchor.position)
        if racer.timing.sprint_over or bot.span >= finish:
            hit = (any(dist(s.anchor, own) <= TWINS for own in caught) for s in schedule.swings)
            return racer.time if all(hit) else inf
        if watched[bot.span] and not (contact and contact.wall_gap > SWING_ROOM):
            break
    return inf
