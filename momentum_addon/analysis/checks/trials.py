"""Short runs of the real car, so that a finding says what happens and not what might."""

from collections.abc import Iterator
from math import inf

import numpy as np

from ...course.planning import Schedule
from ...course.swings import tester
from ...sim.drivers.racer import Racer

MAX_TIME = 20.0  # s


class Trials:
    """Runs along stretches of one schedule."""

    def __init__(self, schedule: Schedule) -> None:
        self.schedule, self.route, self.course = schedule, schedule.route, schedule.route.course

    def run(
        self, first: int, count: int, speed: float | None = None
    ) -> Iterator[tuple[Racer, int]]:
        """After each step, the racer and how many spans it has covered; until it is lost or has
        covered `count`. With a `speed`, it keeps to that instead of the schedule's."""
        schedule, route = self.schedule, self.route
        last = first + count + 1
        spans = route.around(np.arange(first, last if route.closed else min(last, len(route))))
        limits = np.array([speed or schedule.limits[span] for span in spans.tolist()])
        # These limits already leave room to brake.
        part = Schedule(schedule.line.excerpt(spans), limits, limits, np.full(len(spans), inf))
        racer, bot = tester(part, speed or schedule.speeds[spans[0]])
        while racer.time < MAX_TIME and bot.span < count:
            racer.step(bot.decide())
            if racer.respawns:
                return
            yield racer, bot.span
