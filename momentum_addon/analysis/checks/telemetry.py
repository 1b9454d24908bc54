"""What a car did over a run, sampled for graphs, overlays and spreadsheets."""

from dataclasses import dataclass

import numpy as np

from ...common.arrays import Floats
from ...sim.base.tuning import GRAVITY, STEP
from ...sim.base.vec import WORLD_UP, Vec, add, dot, scale, sub
from ...sim.drivers.racer import Racer

SAMPLE_EVERY = 4  # steps
COLUMNS = (
    *("time_s", "path", "distance_m", "progress_m", "x_m", "y_m", "z_m", "speed_m_s"),
    *("sideways_g", "vertical_g", "throttle", "brake", "steer", "hooked", "airborne", "wall_hits"),
)


@dataclass(frozen=True, eq=False)
class Telemetry:
    """`distance_m` is along `path`, and `progress_m` round the main line from the start line.
    G is as felt: positive in a right turn, and 1 upward at rest."""

    table: Floats  # a row for each sample
    wall_points: Floats

    def __len__(self) -> int:
        return len(self.table)

    def __getitem__(self, column: str) -> Floats:
        return self.table[:, COLUMNS.index(column)]


class Recorder:
    def __init__(self, racer: Racer) -> None:
        self._racer = racer
        self._car, self._velocity = racer.car, racer.car.body.velocity
        self._steps = 0
        self._rows: list[tuple[float, ...]] = []
        self._wall_points: list[Vec] = []

    def step(self) -> None:
        """Call it after each of the racer's steps."""
        racer = self._racer
        car, body = racer.car, racer.car.body
        if racer.wall_hits > len(self._wall_points):
            self._wall_points.append(self._car.wall_point)
        self._steps += 1
        if car is not self._car:  # respawned, which is no acceleration
            self._car, self._velocity, self._steps = car, body.velocity, 0
        if self._steps < SAMPLE_EVERY:
            return
        change = scale(sub(body.velocity, self._velocity), 1 / (SAMPLE_EVERY * STEP * GRAVITY))
        felt = add(change, car.place.normal if car.place else WORLD_UP)
        self._velocity, self._steps = body.velocity, 0
        place, timing = racer.last_contact, racer.timing
        self._rows.append(
            (
                *(racer.time, place.path.number, place.distance),
                timing.laps * timing.lap_length + timing.along,
                *(*car.centre, car.speed, dot(felt, body.right), dot(felt, body.up)),
                *racer.inputs[:3],
                *(racer.hook.anchor is not None, car.ground is None, racer.wall_hits),
            )
        )

    def telemetry(self) -> Telemetry:
        return Telemetry(
            np.array(self._rows, dtype=np.float64).reshape(-1, len(COLUMNS)),
            np.array(self._wall_points, dtype=np.float64).reshape(-1, 3),
        )
