"""A race among props, which keeps what is needed to run it again."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from ..common.findings import MomentumError
from ..common.work import to_the_end
from ..course.markers import start_findings
from ..course.strategy import bake_plans
from ..course.track_course import TrackCourse
from ..props.model import Throw
from ..props.world import World
from ..sim import STEP, Event, Inputs, Race
from ..sim.drivers.modeled import ModeledDriver
from ..sim.drivers.models import DriverModel
from ..sim.drivers.racer import Start
from ..sim.drivers.ways import Ways

MAX_RECORDED = round(30 * 60 / STEP)  # steps


@dataclass(frozen=True)
class Setup:
    """Who races, in the terms of `Race`. Bots that do not fit on the grid are left out."""

    players: int = 1
    bots: int = 0
    laps: int = 0
    skill: float = 1.0
    start: Start | None = None
    model: DriverModel | None = None  # a modeled driver takes the place of the best bot
    names: tuple[str, ...] = ()  # of the players; one that is empty or missing is the race's own


@dataclass(eq=False)
class Recording:
    """What is needed to run a race again. Bots repeat themselves, so only players' inputs are kept.

    A replay is exact on the machine and the Python that recorded it; elsewhere the last bits of
    `sin` and `atan2` may differ.
    """

    course: TrackCourse
    setup: Setup
    inputs: list[Sequence[Inputs]] = field(default_factory=list)
    throws: dict[int, list[Throw]] = field(default_factory=dict)  # by the step that they precede

    def replay(self) -> Iterator["RecordedRace"]:
        """Runs the race again, and yields it after each step."""
        race = RecordedRace(self.course, self.setup)
        for number, inputs in enumerate(self.inputs):
            for throw in self.throws.get(number, ()):
                race.throw(throw)
            race.step(inputs)
            yield race


class RecordedRace(Race):
    course: TrackCourse

    def __init__(self, course: TrackCourse, setup: Setup) -> None:
        if faults := start_findings(course.track, course.markers.start):
            raise MomentumError(faults[0].message)
        if setup.bots or setup.laps:
            to_the_end(bake_plans(course))
        bots = min(setup.bots, len(course.markers.grid) - setup.players)
        super().__init__(course, setup.players, bots, setup.laps, setup.skill, setup.start)
        for player, name in zip(self.racers[: setup.players], setup.names, strict=False):
            player.name = name or player.name
        if setup.model:
            racer, ways = self.racers[setup.players], Ways(course, setup.model)
            racer.name = setup.model.name.title()
            self._bots[setup.players] = ModeledDriver(racer, setup.model, ways)
        self.events: list[Event] = []  # of the last step
        self.setup, self.recording = setup, Recording(course, setup)
        self.surroundings = self.world = World(course, course.props) if any(course.props) else None
        if self.world:
            self.world.let_walkers_climb(self.racers)

    def step(self, players: Sequence[Inputs] = ()) -> list[Event]:
        kept = self.recording.inputs
        if len(kept) < MAX_RECORDED:
            kept.append(kept[-1] if kept and kept[-1] == players else players)
        self.events = super().step(players)
        return self.events

    def steps(self) -> Iterator["RecordedRace"]:
        """Yields a race between bots after each step. It always ends, since a stuck bot retires."""
        assert self.laps, "A free drive has no end"
        while not self.is_over:
            self.step()
            yield self

    def throw(self, throw: Throw) -> None:
        if (step := len(self.recording.inputs)) < MAX_RECORDED:
            self.recording.throws.setdefault(step, []).append(throw)
        self.surroundings = self.world = self.world or World(self.course, self.course.props)
        self.world.throw(throw)
