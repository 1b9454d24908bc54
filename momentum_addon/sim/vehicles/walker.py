"""A person, for judging scale: a capsule that walks, climbs steps and jumps."""

from ..base.body import Pose
from ..base.scenery import STEEPEST_GROUND, Scenery
from ..base.tuning import GRAVITY, STEP, Inputs, Tuning
from ..base.vec import WORLD_UP, ZERO, Vec, add, dot, length, rotate, scale, sub, unit
from ..road.course import Course
from ..road.path import Contact
from .chassis import higher
from .kinematic import Kinematic

WALK, RUN = 1.6, 5.0  # m/s
TURN_RATE = 2.5  # rad/s
PACE_RATE = 10.0  # 1/s at which it takes up the speed asked for
WADING = 2.0  # s; a drag of one over this halves its pace
MASS = 75.0  # kg
STEP_HEIGHT = 0.45  # m
JUMP_HEIGHT = 0.9  # m


class Walker(Kinematic):
    size = (0.6, 0.6, 1.8)
    fullness = 0.13
    airborne = True

    def __init__(self, tuning: Tuning, pose: Pose, contact: Contact | None = None) -> None:
        super().__init__(tuning, pose, contact)
        self.mass = MASS

    @property
    def stance(self) -> float:
        return self.size[2] / 2

    def step(self, course: Course, inputs: Inputs, pull: Vec = ZERO) -> None:
        body = self.body
        self.wall_impact = 0.0
        up = self.contact.normal if self.contact else WORLD_UP
        rising = dot(body.velocity, body.up)
        along = add(body.velocity, body.up, -rising)
        self._face(rotate(body.forward, up, -inputs.steer * TURN_RATE * STEP), up)
        if course.strips:
            self._feel_strip(course, inputs, self.airborne)
        runs = bool(inputs.left_air_brake or inputs.right_air_brake or self.boost or self.surge)
        pace = (RUN if runs else WALK) / (1.0 + WADING * self.strip.drag)
        self.boost = max(self.boost - STEP, 0.0)
        wanted = scale(body.forward, pace * (inputs.throttle - inputs.brake))
        along = add(along, sub(wanted, along), PACE_RATE * self.grip * STEP)
        if not self.airborne:
            self.airborne = inputs.hook
            rising = (2 * GRAVITY * JUMP_HEIGHT) ** 0.5 * inputs.hook
        body.velocity = add(along, up, rising - GRAVITY * STEP * self.airborne)
        body.position = add(body.position, body.velocity, STEP)
        if course.scenery:
            self._keep_out_of(course.scenery)
        self._follow_road(course)
        self.wall_impact = 0.0  # no sparks from a shoulder
        self._stand(course)
        self.center = body.position

    def _keep_out_of(self, scenery: Scenery) -> None:
        """Pushes the walker out of scenery that is higher than a step. A ledge pushes it back, and
        not up."""
        body, radius = self.body, self.size[0] / 2
        for height in (STEP_HEIGHT + radius, 1.1, self.size[2] - radius):
            point = add(body.position, body.up, height - self.stance)
            if (hit := scenery.nearest(point, radius)) and hit.distance:
                away = sub(point, hit.point)
                if dot(away, body.up) > 0:
                    away = add(away, body.up, -dot(away, body.up))
                if length(away) > (1 - STEEPEST_GROUND) * hit.distance:
                    self._stop_at(unit(away), radius - hit.distance)

    def _stand(self, course: Course) -> None:
        body = self.body
        self.ground = ground = higher(self.contact, course.scenery, body.position, body.up)
        above = ground.height - self.stance if ground else STEP_HEIGHT
        rising = dot(body.velocity, body.up)
        if above >= STEP_HEIGHT or (self.airborne and (above > 0 or rising > 0)):
            self.airborne = True
        else:
            body.position = add(body.position, body.up, -above)
            body.velocity, self.airborne = add(body.velocity, body.up, -rising), False
