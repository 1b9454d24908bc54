"""How a camera answers hits, landings and boosts."""

from math import sin, tau

from ..base.tuning import CAR_LENGTH, STEP
from ..base.vec import ZERO, Vec, add, dot, length, scale, sub, unit
from ..vehicles.vehicle import Vehicle

FREQUENCY = tau * 3.0  # rad/s of the spring that holds the camera
DAMPING = 0.55  # 1 is critical
HIT_KICK, LANDING_KICK = 2.0, 4.0  # m/s, for each that a wall or the ground takes
MAX_JOLT = 1.2  # m
GENTLE = 1.5  # m/s toward the ground that are only the springs at work
SURGE_RATES = (10.0, 3.0)  # 1/s, into a boost and out of it
RUMBLE = 6.0  # m/s² that shake the camera, for each that a strip's drag takes
MAX_RUMBLE = 160.0  # m/s²
RUMBLE_RATES = (tau * 7.0, tau * 11.3)  # rad/s, up and sideways


class Shake:
    def __init__(self) -> None:
        self._offset = self._velocity = ZERO
        self._sinking = 0.0  # m/s
        self._rumbled = 0.0  # s
        self.surge = 0.0  # up to 1, in a boost

    @property
    def jolt(self) -> Vec:
        """How far the camera is thrown (m). A harder hit always throws it further."""
        return scale(self._offset, MAX_JOLT / (MAX_JOLT + length(self._offset)))

    def step(self, vehicle: Vehicle) -> None:
        velocity, ground = self._velocity, vehicle.ground
        if vehicle.wall_impact:
            velocity = add(velocity, _from_wall(vehicle), HIT_KICK * vehicle.wall_impact)
        # Unlike `Impacts`, which times one landing, this follows the springs step by step.
        # A loop presses as hard as a landing, but the car does not sink toward it.
        sinking = 0.0
        if ground and not vehicle.flies:
            sinking = max(-dot(vehicle.body.velocity, ground.normal) - GENTLE, 0.0)
            if sinking < self._sinking:
                velocity = add(velocity, ground.normal, LANDING_KICK * (sinking - self._sinking))
        self._sinking = sinking
        if vehicle.strip.drag and not vehicle.flies:
            self._rumbled += STEP
            kick = min(RUMBLE * vehicle.strip.drag * vehicle.speed, MAX_RUMBLE) * STEP
            velocity = add(velocity, vehicle.body.up, kick * sin(RUMBLE_RATES[0] * self._rumbled))
            velocity = add(
                velocity, vehicle.body.right, kick * sin(RUMBLE_RATES[1] * self._rumbled)
            )
        velocity = scale(velocity, 1 - 2 * DAMPING * FREQUENCY * STEP)
        self._velocity = add(velocity, self._offset, -FREQUENCY * FREQUENCY * STEP)
        self._offset = add(self._offset, self._velocity, STEP)
        if vehicle.boost or vehicle.surge:
            self.surge += (1.0 - self.surge) * SURGE_RATES[0] * STEP
        else:
            self.surge -= self.surge * SURGE_RATES[1] * STEP


def _from_wall(vehicle: Vehicle) -> Vec:
    contact = vehicle.contact
    if contact and contact.wall_gap < CAR_LENGTH:
        return contact.wall_normal
    return unit(sub(vehicle.center, vehicle.wall_point))
