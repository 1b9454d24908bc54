"""A race, or a free drive: a function of the course, the entrants and the players' inputs."""

from collections.abc import Sequence
from math import inf
from typing import Protocol

from ..base.tuning import STEP, Inputs, Tuning
from ..drivers.events import Event
from ..drivers.kinds import Driver, make_bot
from ..drivers.racer import Racer, Start
from ..road.course import Course
from ..vehicles.bumps import bump

# Raise it when the same inputs give another lap. Laps under earlier rules are kept beside the new.
RULES_VERSION = 2
DEFAULT_LAPS = 3
MAX_LAPS = 100
GRID_SIZE = 8  # racers
DEFAULT_SKILL = 0.85  # of the best bot in a race that a person sets up

COUNTDOWN = 3.0  # s
SKILL_STEP = 0.04  # each bot's skill below the one before
LEAST_SKILL = 0.01
COOLING_SKILL = 0.7  # at which a player who has finished is driven on, out of the way
MAX_TRIES = 4  # respawns at one place, after which a bot retires from a race
SPRINT_PAUSE = 1.5  # s from the finish of a free sprint to its start


class Surroundings(Protocol):
    """What else moves in a race, and may push or respawn its racers: props, say."""

    def step(self, racers: list[Racer]) -> None: ...


class Race:
    def __init__(
        self,
        course: Course,
        players: int = 1,
        bots: int = 0,
        laps: int = 0,
        skill: float = 1.0,
        start: Start | None = None,
        tunings: Sequence[Tuning | None] = (),
    ) -> None:
        """No `laps` is a free drive, with no countdown and no end. `skill`, up to 1, is the best
        bot's. `start` takes the place of the grid, for one racer. `tunings` has, for the first
        racers, another vehicle than the course's.

        Players come first in `racers`, and start behind the bots.
        """
        grid, count = course.markers.grid, players + bots
        if min(players, bots) < 0 or not 0 < count <= len(grid):
            raise ValueError(f"A race takes 1 to {len(grid)} racers, not {players} and {bots} bots")
        if laps < 0 or laps % 1 or not 0 < skill <= 1:
            raise ValueError("Laps must be a whole number, and skill over 0 and at most 1")
        if not course.plans and (bots or laps):
            raise ValueError("The course has no plans, which bots and a race need")
        if not course.road.main.closed and course.markers.finish <= course.markers.start and laps:
            raise ValueError("The start line is at the end of the track, so there is no race")
        self.course, self.players = course, players
        self.laps = laps if course.road.main.closed else min(laps, 1)
        self.time = -COUNTDOWN if laps else 0.0
        self.surroundings: Surroundings | None = None
        self.racers: list[Racer] = []
        self._starts: list[Start] = []
        for number in range(count):
            is_player = number < players
            # The best bot starts furthest back.
            distance, lateral = grid[bots + number if is_player else count - 1 - number]
            on_grid = Start(0, distance, lateral if count > 1 else 0.0, on_grid=True)
            self._starts.append(start if start and count == 1 else on_grid)
            player = f"Player {number + 1}" if players > 1 else "Player"
            name = player if is_player else f"Bot {number - players + 1}"
            tuning = tunings[number] if number < len(tunings) else None
            own = course.with_tuning(tuning) if tuning else course
            self.racers.append(Racer(own, name, self._starts[number], number))
        self._bots: list[Driver | None] = [None] * count
        for rank in range(bots):
            self._hand_to_bot(players + rank, skill - SKILL_STEP * rank, contrary=rank % 3 == 2)
        self._parked_at = [inf] * count

    @property
    def is_over(self) -> bool:
        return None not in [racer.finish_time for racer in self.racers if not racer.has_retired]

    def standings(self) -> list[Racer]:
        """Those who have finished, by their times; then the rest, by how far they have got."""
        ranks = [
            (racer.finish_time or inf, -racer.timing.progress, number)
            for number, racer in enumerate(self.racers)
        ]
        return [self.racers[number] for _, _, number in sorted(ranks)]

    def step(self, players: Sequence[Inputs] = ()) -> list[Event]:
        """Takes one `Inputs` for each player, and returns what happened in this 1/120 s."""
        assert len(players) == self.players, "A step takes a list of one Inputs for each player"
        inputs = [each.limited() for each in players]
        self.time += STEP
        events: list[Event] = []
        if self.time < STEP / 2:
            for number in range(self.players):  # thrust shows in the flames and revs the engine
                self.racers[number].inputs = Inputs(inputs[number].throttle)
            return events
        if len(self.racers) > 1:
            bump([racer.vehicle for racer in self.racers if racer.is_solid])
        if self.surroundings:
            self.surroundings.step(self.racers)
        for number, racer in enumerate(self.racers):
            bot = self._bots[number]
            if racer.timing.sprint_over:
                self._wait_at_finish(number)
            elif not racer.has_retired:
                racer.step(bot.decide() if bot else inputs[number])
                if racer.tries >= MAX_TRIES and self.laps and number >= self.players:
                    racer.has_retired = racer.finish_time is None
            if self.laps and racer.timing.laps >= self.laps and racer.finish_time is None:
                elapsed = racer.timing.elapsed  # in the next lap, or else in the whole sprint
                racer.finish(racer.time - elapsed if self.course.road.main.closed else elapsed)
                if not bot:
                    self._hand_to_bot(number, COOLING_SKILL, contrary=False)
            if racer.log.events:
                events += racer.log.events
                racer.log.events.clear()
        return events

    def _hand_to_bot(self, number: int, skill: float, contrary: bool) -> None:
        assert self.course.plans
        plan = self.course.plans.plan(max(skill, LEAST_SKILL), contrary)
        others = self.racers if len(self.racers) > 1 else []
        self._bots[number] = make_bot(self.racers[number], plan, others)

    def _wait_at_finish(self, number: int) -> None:
        """An open road ends just past its finish, so the vehicle is held there."""
        racer = self.racers[number]
        racer.hook.release()
        self._parked_at[number] = min(self._parked_at[number], self.time)
        if not self.laps and self.time - self._parked_at[number] > SPRINT_PAUSE:
            self._parked_at[number] = inf
            racer.start(self._starts[number])
