"""One entrant: a vehicle, its hook and its timing, put back on the road when it is lost."""

from math import dist, hypot, inf
from typing import NamedTuple

from ..base.body import Pose
from ..base.tuning import STEP, Inputs, VehicleKind
from ..base.vec import ZERO, Vec, add, cross, dot, scale
from ..road.course import Course
from ..road.markers import Pad
from ..road.path import Path
from ..road.sight import Anchor
from ..road.strips import BARE
from ..vehicles.bumps import note_bump
from ..vehicles.hook import Hook
from ..vehicles.kinds import make_vehicle
from ..vehicles.outer_pipe import guide
from .events import EventKind, EventLog
from .respawn import way_back
from .timing import Timing

FALL_DEPTH = 30.0  # m below the lowest road, past which a falling car is lost
MAX_AIR_TIME = 6.0  # s, off the rope
MAX_OVERTURNED_TIME = 3.0  # s
ONE_PLACE = 40.0  # m of progress within which respawns are for one cause
GHOST_TIME = 2.0  # s after a respawn in which other cars pass through
WRONG_WAY_TIME = 1.0  # s
HIT_SPEED = 0.5  # m/s that a wall must take in one step to count as hit
HIT_TIME = 2.5 * STEP  # s that a hit lasts; its first step takes only what would close the gap
HIT_PAUSE = 0.5  # s clear of the walls before the next touch is a new hit
SLAP_TIME = 0.15  # s after a hit in which the tail follows the nose; a later blow is a bump


class Start(NamedTuple):
    path: int
    distance: float
    lateral: float = 0.0
    speed: float = 0.0
    on_grid: bool = False


class WallHit(NamedTuple):
    time: float
    point: Vec
    velocity: Vec  # before it


class Racer:
    def __init__(
        self,
        course: Course,
        name: str,
        start: Start,
        number: int = 0,
        kind: VehicleKind | None = None,
    ) -> None:
        """The racer drives the course's own kind of vehicle, unless `kind` names another."""
        self.course, self.name, self.log = course, name, EventLog(number)
        self.kind = course.tuning.handling if kind is None else kind
        self.hook = Hook(course.tuning, course.anchors, course.scenery)
        self._roped: Anchor | None = None  # as last reported
        self.inputs = Inputs()  # of the last step
        self.time = 0.0  # s since the start
        self.finish_time: float | None = None
        self._race_laps: list[float] = []
        self.respawns = 0
        # How often it has respawned without getting further, and its progress at the first.
        self.tries, self.stuck_at = 0, -inf
        self.has_retired = False
        self.wall_hits = 0
        self.top_speed = 0.0
        self._last_wall_touch = self._last_hit = -HIT_PAUSE
        self.start(start)

    def start(self, start: Start) -> None:
        """Begins a run. The counts of respawns and wall hits carry on."""
        path = self.course.road.paths[start.path]
        self._put_down(path, start.distance, start.lateral, start.speed)
        self.timing = Timing(self.course, self._main_distance(), start.on_grid, self.log)
        self._solid_from = self.time

    def finish(self, time: float) -> None:
        self.finish_time, self._race_laps = time, self.timing.times
        self.log.add(EventKind.FINISH, self.position, time)

    @property
    def position(self) -> Vec:
        return self.vehicle.center

    @property
    def velocity(self) -> Vec:
        return ZERO if self.timing.sprint_over else self.vehicle.body.velocity

    @property
    def forward(self) -> Vec:
        return self.vehicle.body.forward

    @property
    def lap_times(self) -> list[float]:
        """Seconds for each whole lap. Those driven after the finish do not count."""
        return self.timing.times if self.finish_time is None else self._race_laps

    @property
    def is_solid(self) -> bool:
        return self.time >= self._solid_from and not (self.timing.sprint_over or self.has_retired)

    @property
    def wrong_way(self) -> bool:
        return self.time - self._last_forward > WRONG_WAY_TIME

    def step(self, inputs: Inputs) -> None:
        vehicle = self.vehicle
        velocity, contact = vehicle.body.velocity, vehicle.contact
        pull = self.hook.pull(vehicle, inputs)
        vehicle.step(self.course, inputs, pull)
        if contact and contact.path.has_outer_pipe:
            guide(vehicle, contact)
        self.time += STEP
        self.timing.update(vehicle)
        self._record()
        self._report(velocity)
        pressed, self.inputs = inputs.respawn and not self.inputs.respawn, inputs
        if (pressed or self._is_lost()) and not self.timing.sprint_over:
            self.respawn()

    def _put_down(
        self, path: Path, distance: float, lateral: float = 0.0, speed: float = 0.0
    ) -> None:
        tuning = self.course.tuning
        position, forward, up = path.pose(distance)
        position = add(add(position, cross(forward, up), lateral), up, tuning.ride_height)
        contact = path.locate(position, path.row_at(distance))
        # On a curved profile, the surface is not at the center line's height.
        position = add(position, contact.normal, tuning.ride_height - contact.height)
        self.last_contact = path.locate(position, contact.row)  # the last on a road that counts
        under = self.last_contact if contact.solid else None
        self.vehicle = make_vehicle(self.kind, tuning, Pose(position, forward, up), under)
        self.vehicle.body.velocity = scale(forward, speed)
        self._boost, self._strip = 0.0, BARE  # as last reported
        self._pads: list[Pad] = []
        self._hit: WallHit | None = None  # not yet reported
        self.hook.release()
        self._last_supported = self._last_upright = self._last_forward = self.time

    def respawn(self) -> None:
        self._report_hit()
        self.respawns += 1
        self.log.add(EventKind.RESPAWN, self.position)
        timing = self.timing
        if timing.progress > self.stuck_at + ONE_PLACE:
            self.tries, self.stuck_at = 0, timing.progress
        self.tries += 1
        last = timing.earned or self.last_contact
        path, distance = way_back(self.course, self.kind, last, timing.came_by)
        self._put_down(path, distance)
        timing.put_back(self._main_distance())
        self._solid_from = self.time + GHOST_TIME

    def _main_distance(self) -> float:
        contact = self.last_contact
        return self.course.road.main_distance(contact.path, contact.distance) or 0.0

    def _report(self, velocity: Vec) -> None:
        """Logs this step's events. `velocity` is the vehicle's before the step."""
        vehicle, anchor = self.vehicle, self.hook.anchor
        if self._hit and self.time > self._hit.time + HIT_TIME:
            self._report_hit()
        if vehicle.wall_impact > HIT_SPEED:
            if self.time - self._last_wall_touch > HIT_PAUSE:
                self._hit = WallHit(self.time, vehicle.wall_point, velocity)
                self._last_hit = self.time
            elif self.time - self._last_hit > SLAP_TIME:
                note_bump(vehicle, vehicle.wall_impact)
            self._last_wall_touch = self.time
        if self._roped and not anchor and self.hook.sling:
            self._boost = vehicle.boost
        if vehicle.boost > self._boost:
            self.log.add(EventKind.BOOST, vehicle.center, vehicle.boost)
        if anchor is not self._roped:
            if self._roped:
                self.log.add(EventKind.RELEASE, vehicle.center, vehicle.speed)
                if self.hook.sling:
                    self.log.add(EventKind.SLING, vehicle.center, self.hook.sling)
            if anchor:
                self.log.add(EventKind.HOOK, anchor.position, self.hook.rope_length)
        self._boost, self._roped = vehicle.boost, anchor
        if vehicle.strip is not self._strip:
            self._strip = vehicle.strip
            if self._strip is not BARE:
                self.log.add(EventKind.STRIP, vehicle.center, self.course.strips.index(self._strip))
        if self.course.has_named_pads:
            self._report_pads()

    def _report_hit(self) -> None:
        if self._hit:
            self.wall_hits += 1
            change = dist(self._hit.velocity, self.vehicle.body.velocity)
            self.log.add(EventKind.HIT, self._hit.point, change)
            self._hit = None

    def _report_pads(self) -> None:
        course, contact, before = self.course, self.vehicle.contact, self._pads
        self._pads = []
        for pad in course.named_pads_under(contact, self.position) if contact else []:
            if pad not in before and pad not in self._pads:
                self.log.add(EventKind.PAD, self.position, course.markers.pads.index(pad))
            self._pads.append(pad)

    def _record(self) -> None:
        vehicle, now = self.vehicle, self.time
        x, y, z = vehicle.body.velocity
        if (speed := hypot(x, y, z)) > self.top_speed:
            self.top_speed = speed
        contact, ground = vehicle.contact, vehicle.ground
        if contact and self.timing.on_road:
            self.last_contact = contact
        if ground or self.hook.anchor:
            self._last_supported = now
        if not ground or dot(vehicle.body.up, ground.normal) > 0.5:
            self._last_upright = now
        frame = self.last_contact.path.frames[self.last_contact.row]
        if not contact or x * frame[3] + y * frame[4] + z * frame[5] > -2.0:
            self._last_forward = now

    def _is_lost(self) -> bool:
        unsupported = self.time - self._last_supported
        return (
            (unsupported > 1.0 and self.vehicle.center[2] < self.course.floor - FALL_DEPTH)
            or self.vehicle.has_fallen
            or unsupported > MAX_AIR_TIME
            or self.time - self._last_upright > MAX_OVERTURNED_TIME
        )
