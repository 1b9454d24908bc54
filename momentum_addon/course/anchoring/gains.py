"""What new anchors really gain, on the lap from the grid that a check has the bot drive."""

from collections.abc import Sequence
from math import dist, inf
from typing import NamedTuple

import numpy as np

from ...common.arrays import Floats, Ints
from ...sim.base.tuning import STEP
from ...sim.base.vec import Vec
from ...sim.drivers.bot import Bot
from ...sim.drivers.racer import Racer, Start
from ..line import TOUCH_DOWN
from ..planning import Schedule, plan_of
from ..swings import RUN_UP


class TimedLap(NamedTuple):
    schedule: Schedule
    seconds: Floats  # spent in each span
    respawns: Ints  # in each span


def timed(schedule: Schedule) -> TimedLap:
    """Drives a lap from the grid, and times each span. After a respawn the bot starts again further
    on, so that the rest is timed too."""
    route, plan = schedule.route, plan_of(schedule)
    course, count = route.course, len(route)
    lap = TimedLap(schedule, np.zeros(count), np.zeros(count, dtype=np.int64))
    grid = course.markers.grid[0][0]
    reached, finish = route.span_at(grid), route.span_at(course.markers.finish)
    if route.closed:
        finish = reached + count + (finish - reached) % count
    start = Start(0, grid, on_grid=True)
    while reached < finish:
        racer = Racer(course, "", start)
        bot = Bot(racer, plan)
        while reached < finish and not (racer.respawns or racer.timing.sprint_over):
            racer.step(bot.decide())
            if (moved := (bot.span - reached) % count) < count / 2:
                reached += moved
            lap.seconds[reached % count] += STEP
        if not racer.respawns:
            break
        lap.respawns[reached % count] += 1
        later = np.arange(reached + TOUCH_DOWN, finish)
        reached = int(min(later[route.rows.solid[later % count]], default=finish))
        path, row = route.places[reached % count]
        start = Start(path.number, path.rows.distance[row] + path.step_at(row) / 2)
    return lap


def gains_of(anchors: Sequence[Vec], before: TimedLap, after: TimedLap) -> list[float]:
    """Shares out the time that a lap gains among its new anchors, each from its run-up to the next
    one's. An anchor that saves a respawn gains infinity. One that causes a respawn, goes unused or
    displaces another swing gains minus infinity."""
    route = after.schedule.route
    count, spans = len(route), np.arange(len(route))
    swings = sorted((s for s in after.schedule.swings if s.anchor in anchors), key=lambda s: s.fire)
    gains = [-inf] * len(anchors)
    if not swings:
        return gains
    room = [
        (swing.fire - swings[number - 1].stop) % count if number or route.closed else swing.fire
        for number, swing in enumerate(swings)
    ]
    firsts = np.array([s.fire - min(n // 2, RUN_UP) for s, n in zip(swings, room, strict=True)])
    if not route.closed:
        firsts[0] = 0
    nearest = ((spans - firsts[:, None]) % count).argmin(axis=0)
    owners = np.array([anchors.index(swing.anchor) for swing in swings])[nearest]
    for number in np.unique(owners).tolist():
        saved = (before.respawns - after.respawns)[owners == number].sum()
        seconds = (before.seconds - after.seconds)[owners == number].sum()
        gains[number] = float(saved * inf if saved else seconds)
    for lost in _swung(before) - _swung(after):
        gains[int(np.argmin([dist(lost, anchor) for anchor in anchors]))] = -inf
    return gains


def _swung(lap: TimedLap) -> set[Vec]:
    return {swing.anchor for swing in lap.schedule.swings if swing.start < swing.stop}
