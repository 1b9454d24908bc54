"""Runs the fixed step against a clock, and gives smooth poses to draw between steps."""

from collections.abc import Callable

from .body import Pose
from .camera import Boom, View, camera_pose
from .simulation import Simulation
from .tuning import STEP, Inputs
from .vec import flatten, mix, unit

MAX_CATCH_UP = 0.5  # s; after a longer stall the car waits rather than crashing unseen


class Playback:
    def __init__(self, simulation: Simulation, driver: Callable[[], Inputs]) -> None:
        self.simulation = simulation
        self.view = View.CHASE
        self._driver = driver
        self._owed = 0.0  # s not yet simulated
        self._boom = Boom(simulation.car)
        self._before = (simulation.car.pose, self._boom.pose)

    def advance(self, seconds: float) -> None:
        simulation = self.simulation
        self._owed += min(seconds, MAX_CATCH_UP)
        while self._owed >= STEP:
            self._owed -= STEP
            car = simulation.car
            self._before = (car.pose, self._boom.pose)
            simulation.step(self._driver())
            if simulation.car is car:
                self._boom.step(car)
            else:  # respawned: cut, do not glide
                self._boom = Boom(simulation.car)
                self._before = (simulation.car.pose, self._boom.pose)

    @property
    def car_pose(self) -> Pose:
        return self._between(self._before[0], self.simulation.car.pose)

    @property
    def camera_pose(self) -> Pose:
        boom = self._between(self._before[1], self._boom.pose)
        return camera_pose(self.view, self.car_pose, boom)

    def _between(self, before: Pose, after: Pose) -> Pose:
        position, forward, up = (
            mix(a, b, self._owed / STEP) for a, b in zip(before, after, strict=True)
        )
        forward = unit(forward)
        return Pose(position, forward, flatten(up, forward))
