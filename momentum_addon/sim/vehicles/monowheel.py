"""A rider on one wheel, who must be kept from falling forward or back."""

from math import sin

from ..base.tuning import STEP, Inputs
from ..base.vec import ZERO, Vec, add, dot
from ..road.course import Course
from .arcade import Arcade

REACTION = 0.1  # rad/s² backward, for each m/s² that the wheel gains
TOPPLE = 2.5  # rad/s² from gravity, lying flat, with the center of mass high
# Meters of Mass Drop: up to which that holds, and from which it hangs like a pendulum instead.
TOP_HEAVY, BALANCED = 0.5, 0.65
KNOCKBACK = 0.12  # rad/s, for each m/s that a hit takes
LEAN_DRAG = 2.5  # 1/s
FALLEN = 1.1  # rad


class Monowheel(Arcade):
    size = (1.0, 2.0, 2.0)
    _speed: float | None = None  # after the last step; any change since is from a hit
    _jump_held = False

    def step(self, course: Course, inputs: Inputs, pull: Vec = ZERO) -> None:
        body = self.body
        before = dot(body.velocity, body.forward)
        knock = 0.0 if self._speed is None else self._speed - before
        if inputs.hook and not (self._jump_held or self.airborne):
            body.velocity = add(body.velocity, body.up, self.tuning.jump_speed)
            self.airborne = True
        self._jump_held, driven = inputs.hook, not self.airborne
        super().step(course, inputs)
        self._speed = dot(body.velocity, body.forward)
        gained = (self._speed - before) / STEP if driven and not self.wall_impact else 0.0
        top_heavy = min((BALANCED - self.tuning.mass_drop) / (BALANCED - TOP_HEAVY), 1.0)
        torque = (
            -REACTION * gained
            + TOPPLE * top_heavy * sin(self.lean)
            + self.tuning.lean_torque * (inputs.right_air_brake - inputs.left_air_brake)
            - KNOCKBACK * (knock + self.wall_impact) / STEP
        )
        self.lean_rate += (torque - LEAN_DRAG * self.lean_rate) * STEP
        self.lean += self.lean_rate * STEP
        self.has_fallen = abs(self.lean) > FALLEN
