"""A top-down racer: a heading and a speed, on the road's surface."""

from ..base import scenery
from ..base.tuning import GRAVITY, STEP, Inputs
from ..base.vec import WORLD_UP, ZERO, Vec, add, clamp, dot, mix, rotate, scale, unit
from ..road.course import Course
from .chassis import PASSES, higher
from .kinematic import Kinematic

FULL_TURN_SPEED = 10.0  # m/s below which the rate of turn falls with the speed
SHOVE_DECAY = 6.0  # 1/s at which a sideways knock dies
WALL_TURN = 0.25  # of the way that the heading swings along a wall in a step
AIR_LEVELING = 1.5  # 1/s
LURCH = 0.1  # m onto the ground, after which it looks again at where it is


class Arcade(Kinematic):
    airborne = False

    def step(self, course: Course, inputs: Inputs, pull: Vec = ZERO) -> None:
        body = self.body
        self.wall_impact = 0.0
        if course.strips:
            self._feel_strip(course, inputs, self.airborne)
        if self.airborne:
            up = self.contact.normal if self.contact else WORLD_UP
            body.velocity = add(body.velocity, up, -GRAVITY * STEP)
            self._face(body.forward, unit(mix(body.up, up, AIR_LEVELING * STEP)))
        else:
            speed = self._paced(course, dot(body.velocity, body.forward), inputs)
            shove = dot(body.velocity, body.right) * (1 - SHOVE_DECAY * self.grip * STEP)
            turn = self.tuning.turn_limit(speed, self.grip)
            turn *= clamp(speed / FULL_TURN_SPEED, -1.0, 1.0)
            if self.grip < 1.0:  # its path lags its nose
                shove -= (1.0 - self.grip) * speed * inputs.steer * turn * STEP
            self._face(rotate(body.forward, body.up, -inputs.steer * turn * STEP), body.up)
            body.velocity = add(scale(body.forward, speed), body.right, shove)
        self._meet_scenery(course)
        body.position = add(body.position, body.velocity, STEP)
        self._follow_road(course)
        self._pay_for_walls()
        if self.wall_impact and dot(body.velocity, body.forward) > 1:
            self._face(mix(body.forward, unit(body.velocity), WALL_TURN), body.up)
        for _ in range(PASSES):
            if self._keep_to_ground(course) < LURCH:
                break
            self.contact = self.contact and course.road.locate(body.position, self.contact)
        self.center = body.position

    def _keep_to_ground(self, course: Course) -> float:
        """Puts the vehicle at its height over the ground, unless it is in the air. Returns the
        meters that this moved it."""
        body, solid = self.body, course.scenery
        if solid and not scenery.is_near(solid, body.position, self.speed):
            solid = None
        self.ground = ground = higher(self.contact, solid, body.position, body.up)
        if not ground:
            self.airborne = True
            return 0.0
        above = ground.height - self.stance
        if self.airborne and (above > 0 or dot(body.velocity, ground.normal) > 0):
            return 0.0
        speed, shove = dot(body.velocity, body.forward), dot(body.velocity, body.right)
        body.position = add(body.position, ground.normal, -above)
        self._face(body.forward, ground.normal)
        if self.airborne:  # a landing loses the speed into the ground
            speed, shove = dot(body.velocity, body.forward), dot(body.velocity, body.right)
        body.velocity, self.airborne = add(scale(body.forward, speed), body.right, shove), False
        return abs(above)
