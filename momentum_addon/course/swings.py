"""Finds the swings that gain time, by trying them in the simulation itself."""

from collections.abc import Generator, Iterator
from dataclasses import replace
from math import inf

import numpy as np

from ..common import arrays
from ..common.arrays import Ints
from ..sim.base.tuning import VehicleKind
from ..sim.base.vec import Vec
from ..sim.drivers.bot import Bot
from ..sim.drivers.racer import Racer, Start
from .planning import Schedule, Swing, grip_speeds, lined_up, make_schedule, plan_of
from .route import TrackRoute

ABEAM = 0.25  # cosine; a rope nearer the car's side than this can carry it round
MIN_SWING = 0.6  # rad
SPEED_GAINS = (2.6, 2.1, 1.7, 1.35, 1.0)  # over the corner's speed without the hook
EARLY_RELEASES = (0.0, 0.08, 0.16)  # s
TRIAL_RUN = 150  # spans before and after a swing that a trial covers
RUN_OFF = 200  # spans beyond that, which it may have to brake for
TRIAL_TIME = 20.0  # s
SWING_ROOM = 1.5  # m from the middle of the car to an edge


def with_swings(schedule: Schedule) -> Generator[None, None, Schedule]:
    """Pauses after each trial."""
    for anchor in schedule.route.course.markers.anchors:
        for arc in _arcs_round(schedule.route, anchor):
            taken = any(s.start < arc[1] and arc[0] < s.stop for s in schedule.swings)
            if not taken and (swing := (yield from _best_swing(schedule, anchor, arc))):
                schedule = make_schedule(lined_up(schedule.line, swing), (*schedule.swings, swing))
    return schedule


def excerpt(schedule: Schedule, spans: Ints) -> Schedule:
    """Of these consecutive spans alone, with the swings that lie wholly in them."""
    first, count = int(spans[0]), len(schedule.route)
    swings = (_shifted(s, (s.start - first) % count - s.start) for s in schedule.swings)
    line = schedule.line.excerpt(spans, schedule.speeds[first])
    return make_schedule(line, [swing for swing in swings if swing.stop <= len(spans)])


def tester(schedule: Schedule, speed: float) -> tuple[Racer, Bot]:
    """A hover car at the start of a schedule's line, at this speed, and the bot to drive it."""
    path, row = schedule.route.places[0]
    distance = path.rows.distance[row] + path.step_at(row) / 2
    start = Start(path.number, distance, float(schedule.line.offsets[0]), speed)
    racer = Racer(schedule.route.course, "", start, kind=VehicleKind.HOVER)
    return racer, Bot(racer, plan_of(schedule))


def _best_swing(
    schedule: Schedule, anchor: Vec, arc: tuple[int, int]
) -> Generator[None, None, Swing | None]:
    """None if the corner is no faster on the rope."""
    route = schedule.route
    first, last = arc[0] - TRIAL_RUN, arc[1] + TRIAL_RUN + RUN_OFF
    if not route.closed:
        first, last = max(first, 0), min(last, len(route))
    without = excerpt(schedule, route.around(np.arange(first, last)))
    finish = min(arc[1] + TRIAL_RUN, last - 10) - first
    best, to_beat = None, _trial(without, finish)
    for swing in _swings(route, anchor, arc):
        yield
        here = _shifted(swing, -first)
        tried = make_schedule(lined_up(without.line, here), (*without.swings, here))
        if (time := _trial(tried, finish)) < to_beat:
            best, to_beat = swing, time
        elif best and swing.speed < best.speed:
            break  # slower ones will not do better
    return best


def _swings(route: TrackRoute, anchor: Vec, arc: tuple[int, int]) -> Iterator[Swing]:
    tuning, rows = route.course.tuning, route.rows
    spans = np.arange(*arc) % len(route)
    corner = float(grip_speeds(rows.bend[spans] / rows.step[spans], tuning).min())
    # The reel draws the car inward, so it starts wide.
    room = max(float(rows.reach[spans].min()) - 3.0, 0.0)
    side = -float(np.sign(rows.bend[spans].sum()))
    for speed in sorted(
        {min(corner * gain, tuning.top_speed) for gain in SPEED_GAINS}, reverse=True
    ):
        reeled = tuning.reel_speed * rows.step[spans].sum() / speed
        swing = Swing(anchor, *arc, speed, side * min(reeled / 2, room))
        for early in EARLY_RELEASES:
            yield replace(swing, stop=max(arc[1] - round(early * speed), arc[0] + 1))


def _trial(schedule: Schedule, finish: int) -> float:
    """Seconds from the first span to the `finish`; infinite unless the run is clean."""
    racer, bot = tester(schedule, min(schedule.route.entry_speed, schedule.limits[0]))
    swung = {span for swing in schedule.swings for span in range(swing.start, swing.stop)}
    may_fly = not schedule.route.rows.solid.all()
    while racer.time < TRIAL_TIME and not (racer.respawns or racer.wall_hits):
        racer.step(bot.decide())
        contact = racer.vehicle.contact
        if contact and bot.span >= finish:
            return racer.time
        # A run that only just comes off would not in a race.
        if bot.span in swung and not may_fly and not (contact and contact.wall_gap > SWING_ROOM):
            break
    return inf


def _shifted(swing: Swing, by: int) -> Swing:
    return replace(swing, start=swing.start + by, stop=swing.stop + by)


def _arcs_round(route: TrackRoute, anchor: Vec) -> list[tuple[int, int]]:
    """Stretches that bend round the anchor, so that a taut rope would follow the road."""
    rows, hook_range = route.rows, route.course.tuning.hook_range
    offset = anchor - rows.position
    distance = arrays.norm(offset)
    inward = arrays.dot(offset, rows.binormal) * rows.bend / rows.step  # 1 at the centre
    abeam = np.abs(arrays.dot(offset, rows.forward)) < ABEAM * distance
    arcs = arrays.runs(abeam & (distance < 0.95 * hook_range) & (inward > 0.5), route.closed)
    return [
        (start, stop)
        for start, stop in arcs
        if abs(np.take(rows.bend, np.arange(start, stop), mode="wrap").sum()) > MIN_SWING
        and stop - start < len(route) / 2
    ]
