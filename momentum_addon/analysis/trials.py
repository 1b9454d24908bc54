"""Short runs of the real car, so that a finding says what happens and not what might."""

from collections.abc import Iterator

from ..sim.bot import Bot
from ..sim.course import Course
from ..sim.plan import Plan
from ..sim.racer import Racer
from ..sim.strategy import flying_start

MAX_TIME = 20.0  # s


class Trials:
    """Runs along one plan. The bot is kept, since making one takes longer than most runs."""

    def __init__(self, course: Course, plan: Plan) -> None:
        self.course, self.plan, self.route = course, plan, plan.route
        self._racer = Racer(course, "", flying_start(plan, 0))
        self._bot: Bot | None = None

    def run(self, first: int, speed: float | None = None) -> Iterator[tuple[Racer, int]]:
        """After each step, the racer and how many spans it has covered; until it is lost.
        With a `speed`, it keeps to that instead of the plan's."""
        racer, start = self._racer, flying_start(self.plan, first)
        racer.start(start if speed is None else start._replace(speed=speed))
        bot = self._bot = self._bot or Bot(racer, self.plan)
        bot.cruise = speed
        car, end = racer.car, racer.time + MAX_TIME
        while racer.time < end:
            racer.step(bot())
            if racer.car is not car:
                return
            covered = (bot.span - first) % len(self.route)
            yield racer, covered if covered < len(self.route) - 3 else 0
