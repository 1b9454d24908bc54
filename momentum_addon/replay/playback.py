"""Runs a race against a clock, at the fixed step whatever the frame rate."""

from collections.abc import Callable, Sequence

from ..sim.base.tuning import STEP, Inputs
from ..sim.drivers.events import Event
from ..sim.race.actors import Actor
from ..sim.race.ghosts import LapRecorder
from .ghosts import LapRecord
from .recording import RecordedRace

MAX_CATCH_UP = 0.5  # s; after a longer stall the race waits, rather than crashing unseen

InputSource = Callable[[], Inputs]


class Playback:
    def __init__(self, race: RecordedRace, drivers: Sequence[InputSource]) -> None:
        self.race = race
        self.actors = [
            Actor(racer, filmed=n < max(len(drivers), 1)) for n, racer in enumerate(race.racers)
        ]
        self.laps: list[LapRecord] = []  # the players' whole laps, as they finish
        self._drivers = drivers
        self._recorders = [LapRecorder(actor) for actor in self.actors[: len(drivers)]]
        self._owed = 0.0  # s not yet simulated

    @property
    def share(self) -> float:
        """How far the drawn moment is from the step before last to the last, from 0 to 1."""
        return self._owed / STEP

    def lap_clock(self, racer: int) -> float:
        """Returns a racer's lap time at the drawn moment, which trails the last step."""
        return max(self.race.racers[racer].timing.elapsed - (1 - self.share) * STEP, 0.0)

    def advance(self, seconds: float) -> list[Event]:
        """Runs the steps that are due, and returns what happened in them."""
        events: list[Event] = []
        self._owed += min(seconds, MAX_CATCH_UP)
        while self._owed >= STEP:
            self._owed -= STEP
            driving = [racer.finish_time is None for racer in self.race.racers]
            events += self.race.step(tuple(driver() for driver in self._drivers))
            for actor in self.actors:
                actor.step()
            for recorder, by_player in zip(self._recorders, driving, strict=False):
                if (lap := recorder.step()) and by_player:
                    self.laps.append(LapRecord.of(lap))
        return events
