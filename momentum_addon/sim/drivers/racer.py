"""One entrant: a car, its hook and its timing, put back on the road when it is lost."""

from typing import NamedTuple

from ..base.body import Pose
from ..base.tuning import CAR_LENGTH, STEP, Inputs, VehicleKind
from ..base.vec import add, cross, dot, scale
from ..road.course import Course
from ..road.path import Path
from ..vehicles.hook import Hook
from ..vehicles.kinds import VEHICLES
from .timing import Timing

FALL_DEPTH = 30.0  # m below the lowest road, past which a falling car is lost
MAX_AIR_TIME = 6.0  # s, off the rope
MAX_OVERTURNED_TIME = 3.0  # s
RESPAWN_SETBACK = 10.0  # m before where the car last had the road
RUN_UP = 60.0  # m; a car that is lost this near a gap is put down beyond it
GHOST_TIME = 2.0  # s after a respawn in which other cars pass through
WRONG_WAY_TIME = 1.0  # s
HIT_SPEED = 0.5  # m/s that a wall must take in one step to count as hit
HIT_PAUSE = 0.5  # s clear of the walls before the next touch is a new hit


class Start(NamedTuple):
    path: int
    distance: float
    lateral: float = 0.0
    speed: float = 0.0
    on_grid: bool = False


class Racer:
    def __init__(
        self, course: Course, name: str, start: Start, handling: VehicleKind = VehicleKind.HOVER
    ) -> None:
        self.course, self.handling = course, handling
        self.name = name
        anchors = course.markers.anchors if handling is VehicleKind.HOVER else ()
        self.hook = Hook(course.tuning, anchors, course.sight.is_clear)
        self.inputs = Inputs()  # of the last step
        self.time = 0.0  # s since the start
        self.finish_time: float | None = None
        self.respawns = 0
        self.wall_hits = 0
        self.top_speed = 0.0
        self._last_wall_touch = -HIT_PAUSE
        self.start(start)

    def start(self, start: Start) -> None:
        """Begins a run; the counts above carry on."""
        road = self.course.road
        self._put_down(road.paths[start.path], start.distance, start.lateral, start.speed)
        distance = road.main_distance(self.last_contact)
        self.timing = Timing(self.course, distance or 0.0, start.on_grid)
        self._solid_from = self.time

    @property
    def is_solid(self) -> bool:
        return self.time >= self._solid_from and not self.timing.sprint_over

    @property
    def wrong_way(self) -> bool:
        return self.time - self._last_forward > WRONG_WAY_TIME

    def step(self, inputs: Inputs) -> None:
        car = self.car
        car.step(self.course, inputs, self.hook.pull(car.body, inputs.hook))
        self.time += STEP
        self.timing.update(car)
        self._record()
        pressed, self.inputs = inputs.respawn and not self.inputs.respawn, inputs
        if (pressed or self._is_lost()) and not self.timing.sprint_over:
            self.respawn()

    def _put_down(
        self, path: Path, distance: float, lateral: float = 0.0, speed: float = 0.0
    ) -> None:
        tuning = self.course.tuning
        position, forward, up = path.pose(distance)
        position = add(add(position, cross(forward, up), lateral), up, tuning.ride_height)
        place = path.locate(position, path.row_at(distance))
        # On a curved profile, the surface is not at the centre line's height.
        position = add(position, place.normal, tuning.ride_height - place.height)
        self.last_contact = path.locate(position, place.row)  # the last on a road that counts
        self.car = VEHICLES[self.handling](
            tuning, Pose(position, forward, up), self.last_contact if place.solid else None
        )
        self.car.body.velocity = scale(forward, speed)
        self.hook.release()
        self._last_supported = self._last_upright = self._last_forward = self.time

    def respawn(self) -> None:
        self.respawns += 1
        road = self.course.road
        path, distance = self.last_contact.path, self.last_contact.distance
        if self.timing.missed_gate:
            path, distance = road.main, self.timing.gate_distance
        distance -= RESPAWN_SETBACK
        carried = False
        for start, stop in path.ribbon.gaps:
            lip, landing = path.ribbon.distance[[start, stop % path.spans or stop]].tolist()
            gap, before = (landing - lip) % path.length, lip - distance
            before = (
                (before + gap + CAR_LENGTH) % path.length - gap - CAR_LENGTH
                if path.closed
                else before
            )
            if -gap - CAR_LENGTH < before < RUN_UP:
                distance, carried = landing + CAR_LENGTH, True
        if path.closed:
            distance %= path.length
        self._put_down(path, min(max(distance, CAR_LENGTH / 2 * (not path.closed)), path.length))
        self.timing.move_to(road.main_distance(self.last_contact) or 0.0, carried)
        self._solid_from = self.time + GHOST_TIME

    def _record(self) -> None:
        car, now = self.car, self.time
        self.top_speed = max(self.top_speed, car.speed)
        if car.wall_impact > HIT_SPEED:
            self.wall_hits += now - self._last_wall_touch > HIT_PAUSE
            self._last_wall_touch = now
        place, ground = car.place, car.ground
        if place and self.timing.on_road:
            self.last_contact = place
        if ground or self.hook.anchor:
            self._last_supported = now
        if not ground or dot(car.body.up, ground.normal) > 0.5:
            self._last_upright = now
        frame, (x, y, z) = self.last_contact.path.frames[self.last_contact.row], car.body.velocity
        if not place or x * frame[3] + y * frame[4] + z * frame[5] > -2.0:
            self._last_forward = now

    def _is_lost(self) -> bool:
        unsupported = self.time - self._last_supported
        return (
            (unsupported > 1.0 and self.car.centre[2] < self.course.floor - FALL_DEPTH)
            or self.car.has_fallen
            or unsupported > MAX_AIR_TIME
            or self.time - self._last_upright > MAX_OVERTURNED_TIME
        )
