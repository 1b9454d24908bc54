"""A race, or a free drive: a function of the course, the set-up and the players' inputs."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from math import inf

from ...course.markers import GRID_SIZE
from ...course.strategy import Strategy
from ...props.model import Throw
from ...props.world import World
from ..base.tuning import STEP, Inputs, VehicleKind
from ..drivers.racer import Racer, Start
from ..drivers.special_bots import make_bot
from ..road.course import Course
from ..vehicles.bumps import bump

COUNTDOWN = 3.0  # s
SKILL_STEP = 0.04  # each bot's skill below the one before
SPRINT_PAUSE = 1.5  # s from the finish of a free sprint to its start
GIVE_UP = 30.0  # s
MAX_RECORDED = round(30 * 60 / STEP)  # steps


@dataclass(frozen=True)
class Setup:
    players: int = 1
    bots: int = 0
    laps: int = 0  # 0 is a free drive: no countdown and no end
    skill: float = 1.0  # of the best bot
    start: Start | None = None  # in place of the grid, for one car

    @property
    def names(self) -> list[str]:
        """Players first. Bots for whom the grid has no room stay at home."""
        names = [f"Player {n + 1}" if self.players > 1 else "Player" for n in range(self.players)]
        return (names + [f"Bot {n + 1}" for n in range(self.bots)])[:GRID_SIZE]


@dataclass(eq=False)
class Recording:
    """Enough to run a race again. Bots repeat themselves, so only the players are kept.

    A replay is exact on the machine and the Python that recorded it; elsewhere the last bits of
    `sin` and `atan2` may differ.
    """

    course: Course
    setup: Setup
    inputs: list[Sequence[Inputs]] = field(default_factory=list)
    throws: dict[int, list[Throw]] = field(default_factory=dict)  # by the step that they precede

    def replay(self) -> Iterator["Race"]:
        """The race after each step."""
        race = Race(self.course, self.setup)
        for number, inputs in enumerate(self.inputs):
            for throw in self.throws.get(number, ()):
                race.throw(throw)
            race.step(inputs)
            yield race


class Race:
    def __init__(self, course: Course, setup: Setup, strategy: Strategy | None = None) -> None:
        """Players come first in `racers`, and start behind the bots."""
        self.course, self.setup = course, setup
        self.laps = setup.laps if course.road.main.closed else min(setup.laps, 1)
        self.time = -COUNTDOWN if setup.laps else 0.0
        self.recording = Recording(course, setup)
        self.world = World(course) if any(course.props) else None
        handling = course.tuning.handling
        has_hook = handling is VehicleKind.HOVER
        self._strategy = strategy if strategy and has_hook else Strategy(course, has_hook)
        names = setup.names
        count = len(names)
        bots = count - setup.players
        slots = [*range(bots, count), *reversed(range(bots))]  # the best bot has most to do
        self._starts = [self._start(slot, count) for slot in slots]
        self.racers = [
            Racer(course, name, start, handling)
            for name, start in zip(names, self._starts, strict=True)
        ]
        self._bots = {
            racer: self._bot(racer, setup.skill - SKILL_STEP * n, contrary=n % 3 == 2)
            for n, racer in enumerate(self.racers[setup.players :])
        }
        self._parked: dict[Racer, float] = {}

    def _start(self, slot: int, count: int) -> Start:
        if self.setup.start and count == 1:
            return self.setup.start
        distance, lateral = self.course.markers.grid[slot]
        return Start(0, distance, lateral if count > 1 else 0.0, on_grid=True)

    def _bot(self, racer: Racer, skill: float, contrary: bool = False) -> Callable[[], Inputs]:
        others = self.racers if len(self.racers) > 1 else ()
        return make_bot(racer, self._strategy.plan(skill, contrary), others)

    @property
    def is_over(self) -> bool:
        return all(racer.finish_time is not None for racer in self.racers)

    def standings(self) -> list[Racer]:
        return sorted(self.racers, key=lambda r: (r.finish_time or inf, -r.timing.progress))

    def steps(self) -> Iterator["Race"]:
        """Runs a race between bots, until it is over or nobody is getting any further."""
        best, since = -inf, self.time
        while not self.is_over and self.time - since < GIVE_UP:
            self.step()
            yield self
            covered = sum(
                min(r.timing.progress, self.laps * r.timing.lap_length) for r in self.racers
            )
            if covered > best + 1:
                best, since = covered, self.time

    def throw(self, throw: Throw) -> None:
        if (step := len(self.recording.inputs)) < MAX_RECORDED:
            self.recording.throws.setdefault(step, []).append(throw)
        self.world = self.world or World(self.course)
        self.world.throw(throw)

    def step(self, players: Sequence[Inputs] = ()) -> None:
        kept = self.recording.inputs
        if len(kept) < MAX_RECORDED:
            kept.append(kept[-1] if kept and kept[-1] == players else players)
        self.time += STEP
        if self.time < STEP / 2:
            return
        if len(self.racers) > 1:
            bump([racer.car for racer in self.racers if racer.is_solid])
        if self.world:
            self.world.step(self.racers)
        for number, racer in enumerate(self.racers):
            if racer.timing.sprint_over:
                self._wait_at_finish(racer, self._starts[number])
                continue
            bot = self._bots.get(racer)
            racer.step(bot() if bot else players[number])
            if self.laps and racer.timing.laps >= self.laps and racer.finish_time is None:
                overrun = racer.timing.elapsed if self.course.road.main.closed else 0.0
                racer.finish_time = racer.time - overrun
                if not bot:  # a player who has finished is driven on, out of the way
                    self._bots[racer] = self._bot(racer, 0.7)

    def _wait_at_finish(self, racer: Racer, start: Start) -> None:
        """An open road ends just past its finish, so the car is held there."""
        racer.hook.release()
        if not self.laps and self.time - self._parked.setdefault(racer, self.time) > SPRINT_PAUSE:
            del self._parked[racer]
            racer.start(start)
