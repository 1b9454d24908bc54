"""A modeled driver's laps and shorter tries, and what it was doing when it fell."""

from collections.abc import Generator, Iterator
from dataclasses import dataclass, field
from math import inf
from typing import NamedTuple

from ...course.track_course import TrackCourse
from ...replay.recording import RecordedRace, Setup
from ...sim import EventKind
from ...sim.base.tuning import CAR_WIDTH, STEP
from ...sim.base.vec import Vec
from ...sim.drivers.modeled import ModeledDriver
from ...sim.drivers.models import DriverModel
from ...sim.drivers.racer import Racer, Start
from ...sim.drivers.ways import Ways
from ...sim.road.path import Contact
from ...sim.vehicles.vehicle import Vehicle
from .lap import MAX_RESPAWNS_IN_ONE_PLACE, SLICE
from .telemetry import Recorder

LOOK_EVERY = 12  # steps between moments that are kept
RUN_UP = 3.0  # s before a place at which a try starts
PAD_MEMORY = 6.0  # s for which a pad may still be what makes a car too fast
ONE_PLACE = 80.0  # m
MAX_TRY = 25.0  # s
LIFTED = 1.5  # m over its ride height, at which a car is coming off the road
TEETERING = 0.6  # rad of a rider's lean


class Waymark(NamedTuple):
    """A moment of a run from which a try can start."""

    time: float
    along: float  # m from the start line
    start: Start


class Approach(NamedTuple):
    """How the driver came to a place."""

    along: float
    run_up: Waymark
    # If a pad fired on the way: its meters from the start line, and the way on as if it had not.
    pad: tuple[float, Start] | None


class Fall(NamedTuple):
    approach: Approach
    contact: Contact  # where the road last held it
    speed: float  # m/s there
    lost: Vehicle  # as it ended
    flight: list[Vec]  # from that contact on
    gave_up: bool  # the driver pressed Respawn
    missed_gate: bool
    was_roped: bool


@dataclass(eq=False)
class Run:
    """A modeled driver's drive from one start, with its falls and near falls."""

    race: RecordedRace
    driver: ModeledDriver
    falls: list[Fall] = field(default_factory=list)
    risks: list[Approach] = field(default_factory=list)  # places where it came near to falling
    recorder: Recorder | None = None

    def __post_init__(self) -> None:
        self.racer: Racer = self.race.racers[0]
        self.began_at = self.racer.timing.along
        self._steps = 0
        self._begin()

    def _begin(self) -> None:
        self._moments = [self._now()]
        self._flight: list[Vec] = []
        self._pad: tuple[Waymark, Waymark] | None = None  # just before it, and when it fired
        self._roped_at = -inf
        self._held = self.racer.last_contact, self.racer.timing.along, 0.0  # and the speed there

    def step(self) -> None:
        racer = self.racer
        vehicle, timing = racer.vehicle, racer.timing
        if vehicle.contact and timing.on_road and not _is_lifted(vehicle):
            self._held, self._flight = (vehicle.contact, timing.along, vehicle.speed), []
        missed_gate, inputs = timing.missed_gate, self.driver.decide()
        events = self.race.step((inputs,))
        if self.recorder:
            self.recorder.step(events)
        if racer.vehicle is not vehicle:
            contact, along, speed = self._held
            was_roped = self._roped_at > self._moments[-1].time
            ending = (self._flight, inputs.respawn, missed_gate, was_roped)
            self.falls.append(Fall(self._approach(along), contact, speed, vehicle, *ending))
            self._begin()
        elif events and any(event.kind is EventKind.BOOST for event in events):
            self._pad = self._moments[-1], self._now()
            if not self.driver.model.is_skilled:  # it will not brake for what follows
                self._note_risk(timing.along + 2 * ONE_PLACE)
        self._steps += 1
        if self._steps % LOOK_EVERY == 0:
            self._look()

    def _look(self) -> None:
        racer = self.racer
        vehicle = racer.vehicle
        if _is_lifted(vehicle):
            self._flight.append(vehicle.center)
        if racer.hook.anchor:
            self._roped_at = racer.time
        if _is_at_risk(vehicle):
            self._note_risk(racer.timing.along)
        elif not (racer.hook.anchor or vehicle.boost or vehicle.scraping):
            self._moments.append(self._now())

    def _note_risk(self, along: float) -> None:
        if not self.risks or along > self.risks[-1].along + ONE_PLACE:
            self.risks.append(self._approach(along))

    def _now(self) -> Waymark:
        racer, contact = self.racer, self.racer.last_contact
        lateral = contact.lateral if contact.wall_gap < inf else 0.0  # a pipe's lowest line
        start = Start(contact.path.number, contact.distance, lateral, racer.vehicle.speed)
        return Waymark(racer.time, racer.timing.along, start)

    def _approach(self, along: float) -> Approach:
        moments, pad = self._moments, None
        arrival = next((m.time for m in moments if m.along > along - 10.0), moments[-1].time)
        latest = arrival - RUN_UP
        if self._pad and self._pad[1].time > arrival - PAD_MEMORY and self._pad[1].along < along:
            before, fired = self._pad
            latest = min(latest, before.time - 1.0)
            pad = fired.along, fired.start._replace(speed=before.start.speed)
        run_up = next((m for m in reversed(moments) if m.time <= latest), moments[0])
        return Approach(along, run_up, pad)


def _is_lifted(vehicle: Vehicle) -> bool:
    contact, highest = vehicle.contact, vehicle.tuning.ride_height + LIFTED
    return not (vehicle.flies or (contact and contact.height < highest))


def _is_at_risk(vehicle: Vehicle) -> bool:
    contact = vehicle.contact
    is_at_brink = contact and contact.wall_gap < CAR_WIDTH and not contact.wall_height
    return _is_lifted(vehicle) or bool(is_at_brink) or abs(vehicle.lean) > TEETERING


class Tries:
    """Starts one modeled driver's runs on one course. Their seeds are counted, so a check gives the
    same result each time."""

    def __init__(self, course: TrackCourse, model: DriverModel) -> None:
        self.course, self.model, self._ways = course, model, Ways(course, model)
        self._seed = -1

    def start(self, start: Start | None = None) -> Run:
        self._seed += 1
        race = RecordedRace(self.course, Setup(start=start))
        return Run(race, ModeledDriver(race.racers[0], self.model, self._ways, self._seed))

    def lap(self, run: Run) -> Iterator[float]:
        """Drives until the finish line or a place that it cannot pass, and yields the share done.
        It ends, because a driver that is stuck respawns."""
        timing = run.racer.timing
        while not (timing.laps or is_held_up(run)):
            for _ in range(SLICE):
                run.step()
                if timing.laps:
                    break
            yield min(max(timing.progress, 0.0) / timing.lap_length, 1.0)

    def beyond(self, run: Run) -> Run | None:
        """Starts a run past the place that held this one up, so that the rest of the lap is driven
        too. Returns None if that is no further on than this run began."""
        fall, route = run.falls[-1], run.driver.plan.route
        span = route.span_near(fall.contact.path, fall.contact.row)
        ahead = route.moved(span, round(2 * ONE_PLACE))
        for _ in route.places:
            path, row = route.places[ahead]
            if path.locate(path.rows.position[row], row).solid:
                break
            ahead = route.moved(ahead, round(ONE_PLACE))
        speed = min(self.course.tuning.top_speed / 2, run.driver.plan.limits[ahead])
        after = self.start(Start(path.number, path.rows.distance[row], speed=speed))
        reached = max(fall.approach.along, run.began_at) + 1
        return after if reached < after.began_at < after.racer.timing.lap_length else None

    def again(self, start: Start, along: float) -> Generator[None, None, Fall | None]:
        """Drives past a place, and returns the fall if there is one there."""
        run = self.start(start)
        racer, timing = run.racer, run.racer.timing
        lap = timing.lap_length
        if self.course.road.main.closed:  # a start behind the line counts from the lap before
            along = timing.along + (along - timing.along + ONE_PLACE) % lap - ONE_PLACE
        for step in range(round(MAX_TRY / STEP)):
            run.step()
            if run.falls:
                apart = abs(timing.laps * lap + run.falls[0].approach.along - along)
                return run.falls[0] if apart < ONE_PLACE else None
            is_past = timing.progress > along + ONE_PLACE
            if timing.sprint_over or (is_past and not _is_at_risk(racer.vehicle)):
                break
            if step % SLICE == 0:
                yield
        return None


def is_held_up(run: Run) -> bool:
    if run.racer.tries >= 2 * MAX_RESPAWNS_IN_ONE_PLACE:  # each may put it back over another gap
        return True
    places = [fall.approach.along for fall in run.falls]
    return sum(abs(at - places[-1]) < ONE_PLACE for at in places) >= MAX_RESPAWNS_IN_ONE_PLACE
