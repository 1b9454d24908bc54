"""What a car did over a run, sampled for graphs, overlays and spreadsheets."""

from dataclasses import dataclass

import numpy as np

from ...common.arrays import Floats
from ...sim import Event, EventKind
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


NO_TELEMETRY = Telemetry(np.empty((0, len(COLUMNS))), np.empty((0, 3)))


class Recorder:
    def __init__(self, racer: Racer) -> None:
        self._racer = racer
        self._vehicle, self._velocity = racer.vehicle, racer.vehicle.body.velocity
        self._steps = 0
        self._rows: list[tuple[float, ...]] = []
        self._wall_points: list[Vec] = []

    def step(self, events: list[Event]) -> None:
        """Records one step of the race, given that step's events."""
        racer = self._racer
        vehicle, body = racer.vehicle, racer.vehicle.body
        for event in events:
            if event.kind is EventKind.HIT and event.racer == racer.log.racer:
                self._wall_points.append(event.position)
        self._steps += 1
        if vehicle is not self._vehicle:  # respawned, which is no acceleration
            self._vehicle, self._velocity, self._steps = vehicle, body.velocity, 0
        if self._steps < SAMPLE_EVERY:
            return
        change = scale(sub(body.velocity, self._velocity), 1 / (SAMPLE_EVERY * STEP * GRAVITY))
        felt = add(change, vehicle.contact.normal if vehicle.contact else WORLD_UP)
        self._velocity, self._steps = body.velocity, 0
        contact, timing = racer.last_contact, racer.timing
        self._rows.append(
            (
                *(racer.time, contact.path.number, contact.distance),
                timing.laps * timing.lap_length + timing.along,
                *(*vehicle.center, vehicle.speed, dot(felt, body.right), dot(felt, body.up)),
                *racer.inputs[:3],
                *(racer.hook.anchor is not None, vehicle.ground is None, racer.wall_hits),
            )
        )

    def telemetry(self) -> Telemetry:
        return Telemetry(
            np.array(self._rows, dtype=np.float64).reshape(-1, len(COLUMNS)),
            np.array(self._wall_points, dtype=np.float64).reshape(-1, 3),
        )
