"""Short runs of the real car, so that a finding says what happens and not what might."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ...course.planning import Plan
from ...course.strategy import flying_start
from ...sim.drivers.bot import Bot
from ...sim.drivers.racer import Racer
from ...sim.road.course import Course

MAX_TIME = 20.0  # s


class Trials:
    """Runs along stretches of one plan."""

    def __init__(self, course: Course, plan: Plan) -> None:
        self.course, self.plan, self.route = course, plan, plan.route

    def run(
        self, first: int, count: int, speed: float | None = None
    ) -> Iterator[tuple[Racer, int]]:
        """After each step, the racer and how many spans it has covered; until it is lost or has
        covered `count`. With a `speed`, it keeps to that instead of the plan's."""
        plan, route = self.plan, self.route
        last = first + count + 1
        spans = route.around(np.arange(first, last if route.closed else min(last, len(route))))
        limits, speeds = (
            [speed or values[span] for span in spans.tolist()]
            for values in (plan.limits, plan.speeds)
        )
        plan = replace(plan, line=plan.line.excerpt(spans), limits=limits, speeds=speeds)
        racer = Racer(self.course, "", flying_start(plan, 0))
        bot = Bot(racer, plan)
        while racer.time < MAX_TIME and bot.span < count:
            racer.step(bot())
            if racer.respawns:
                return
            yield racer, bot.span
