"""A driver that has only a player's inputs."""

from math import atan2, sqrt

import numpy as np

from ..track import arrays
from ..track.frames import twist
from ..track.ribbon import Ribbon
from .simulation import Simulation
from .tuning import GRAVITY, Inputs, Tuning
from .vec import clamp

# Shares of the car's limits that the plan uses. The rest is for corrections.
CORNERING, BRAKING, CRESTING = 0.9, 0.85, 0.8
MAX_ROLL_RATE = 3.0  # rad/s
MIN_SPEED = 3.0  # m/s
STEERING_LAG = 0.10  # s from the steering to the car's path, made up by looking ahead
AIM_TIME = 0.5  # s ahead to the point on the line that the bot makes for
COURSE_GAIN = 5.0  # 1/s
PEDAL_GAIN = 1.5  # per m/s off the planned speed
STUCK_TIME = 4.0  # s without a new best distance, after which the bot respawns


def sideways_curvature(ribbon: Ribbon) -> arrays.Floats:
    """Per span, in 1/m; positive turns right. Only this part of a bend needs grip."""
    return arrays.dot(np.diff(ribbon.forward, axis=0), ribbon.binormal[:-1]) / ribbon.step


def plan_speeds(ribbon: Ribbon, tuning: Tuning) -> list[float]:
    """The fastest safe speed in each span, with room to brake for what follows."""
    bend = np.abs(sideways_curvature(ribbon)) + 1e-9
    crest = -arrays.dot(np.diff(ribbon.forward, axis=0), ribbon.up[:-1]) / ribbon.step
    roll = np.abs(twist(ribbon.forward, ribbon.up)) / ribbon.step + 1e-9
    limits = np.minimum.reduce(
        [
            np.sqrt(CORNERING * tuning.grip / bend),
            CORNERING * tuning.turn_rate / bend,
            np.sqrt(CRESTING * (GRAVITY + tuning.adhesion) / np.maximum(crest, 1e-9)),
            MAX_ROLL_RATE / roll,
        ]
    )
    speeds = np.clip(limits, MIN_SPEED, 2 * tuning.top_speed).tolist()
    gains = (2 * BRAKING * tuning.brake * ribbon.step).tolist()
    count = len(speeds)
    for span in range((2 * count if ribbon.closed else count) - 2, -1, -1):
        here, ahead = span % count, (span + 1) % count
        speeds[here] = min(speeds[here], sqrt(speeds[ahead] ** 2 + gains[here]))
    return speeds


class Bot:
    def __init__(self, simulation: Simulation) -> None:
        self._simulation = simulation
        ribbon = simulation.road.main.ribbon
        self._speeds = plan_speeds(ribbon, simulation.tuning)
        self._bends: list[float] = sideways_curvature(ribbon).tolist()
        self._steps: list[float] = ribbon.step.tolist()
        self._car = simulation.car
        self._best, self._best_time = simulation.laps.progress, simulation.time

    def __call__(self) -> Inputs:
        simulation = self._simulation
        car, progress = simulation.car, simulation.laps.progress
        if progress > self._best + 1 or car is not self._car:
            self._car, self._best, self._best_time = car, progress, simulation.time
        if simulation.time - self._best_time > STUCK_TIME:
            return Inputs(respawn=True)
        place = car.place
        if place is None or place.path is not simulation.road.main:
            return Inputs()

        speed, count = car.speed, len(self._speeds)
        ahead = place.row + round(speed * STEERING_LAG / self._steps[place.row])
        ahead = ahead % count if place.path.closed else min(ahead, count - 1)
        _, _, _, fx, fy, fz, bx, by, bz, _, _, _ = place.path.frames[place.row]
        x, y, z = car.body.velocity if speed > MIN_SPEED / 2 else car.body.forward
        course = atan2(x * bx + y * by + z * bz, x * fx + y * fy + z * fz)
        wanted = -atan2(place.lateral, max(speed * AIM_TIME, 5.0))
        turn = speed * self._bends[ahead] + COURSE_GAIN * (wanted - course)
        pedal = PEDAL_GAIN * (min(self._speeds[place.row], self._speeds[ahead]) - speed)
        return Inputs(
            throttle=clamp(pedal, 0.0, 1.0),
            brake=clamp(-pedal, 0.0, 1.0),
            steer=clamp(turn / car.tuning.turn_limit(speed), -1.0, 1.0),
        )
