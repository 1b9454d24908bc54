"""One car on one track, a fixed step at a time."""

from collections.abc import Sequence

from .car import Car
from .hook import Hook
from .laps import Laps
from .road import Road
from .tuning import CAR_LENGTH, STEP, Inputs, Tuning
from .vec import Vec, add, dot

FALL_DEPTH = 30.0  # m below the lowest road, past which nothing can be landed on
MAX_AIR_TIME = 6.0  # s, off the rope
MAX_OVERTURNED_TIME = 3.0  # s
RESPAWN_SETBACK = 10.0  # m before where the car last had the road
SPRINT_PAUSE = 1.5  # s from the finish of an open track to its start
HIT_SPEED = 0.5  # m/s that a wall must take in one step to count as hit
HIT_PAUSE = 0.5  # s clear of the walls before the next touch is a new hit


class Simulation:
    def __init__(self, road: Road, tuning: Tuning, anchors: Sequence[Vec] = ()) -> None:
        self.road = road
        self.tuning = tuning
        self.hook = Hook(tuning, anchors)
        self.time = 0.0
        self.respawns = 0
        self.wall_hits = 0
        self.top_speed = 0.0
        self._start = 0.0 if road.main.closed else min(CAR_LENGTH, road.main.length / 2)
        self._floor = min(path.ribbon.position[:, 2].min() for path in road.paths) - FALL_DEPTH
        self._last_wall_touch = -HIT_PAUSE
        self._respawn_held = False
        self.laps = Laps(road.main, self._start)
        self.spawn(self._start)

    def spawn(self, distance: float) -> None:
        """Puts a new car at rest on the main line."""
        path = self.road.main
        pose = path.pose(distance)
        pose = pose._replace(position=add(pose.position, pose.up, self.tuning.ride_height))
        self.car = Car(self.tuning, pose, path.locate(pose.position, path.row_at(distance)))
        self.hook.release()
        self.last_distance = distance  # m; where the car last had the main line
        self._last_supported = self._last_upright = self._last_racing = self.time

    def step(self, inputs: Inputs) -> None:
        car = self.car
        car.step(self.road, inputs, self.hook.pull(car.body, inputs.hook))
        self.time += STEP
        self.laps.update(car.place, STEP)
        self._record()
        pressed = inputs.respawn and not self._respawn_held
        self._respawn_held = inputs.respawn
        if self.laps.sprint_over:
            if pressed or self.time - self._last_racing > SPRINT_PAUSE:
                self.laps.restart_sprint(self._start)
                self.spawn(self._start)
        elif pressed or self._is_lost():
            self.respawns += 1
            distance, path = self.last_distance - RESPAWN_SETBACK, self.road.main
            self.spawn(distance % path.length if path.closed else max(distance, self._start))

    def _record(self) -> None:
        car, now = self.car, self.time
        self.top_speed = max(self.top_speed, car.speed)
        if car.wall_impact > HIT_SPEED:
            self.wall_hits += now - self._last_wall_touch > HIT_PAUSE
            self._last_wall_touch = now
        if car.place and self.laps.accepts(car.place):
            self.last_distance = car.place.distance
        if car.place or self.hook.anchor:
            self._last_supported = now
        if not car.place or dot(car.body.up, car.place.normal) > 0.5:
            self._last_upright = now
        if not self.laps.sprint_over:
            self._last_racing = now

    def _is_lost(self) -> bool:
        falling = self.time > self._last_supported
        return (
            (falling and self.car.body.position[2] < self._floor)
            or self.time - self._last_supported > MAX_AIR_TIME
            or self.time - self._last_upright > MAX_OVERTURNED_TIME
        )
