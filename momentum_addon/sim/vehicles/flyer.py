"""A ship that flies free inside a tube or a cage. Elsewhere it keeps to the air over the road."""

from ..base.scenery import Patch
from ..base.tuning import STEP, Inputs
from ..base.vec import ZERO, Vec, add, clamp, cross, dot, flatten, mix, rotate, scale, unit
from ..road.course import Course
from ..road.path import Contact
from .chassis import PASSES
from .kinematic import Kinematic

RADIUS = 1.0  # m that it keeps from the pipe
TOUCH = 0.005  # m of that which it may give up
SLIP_DECAY = 6.0  # 1/s at which its path swings in behind its nose
ROLL_RATE = 3.0  # 1/s at which it rolls level with its stretch
GLANCE = 0.1  # of the way that the nose swings along the pipe in a step


class Flyer(Kinematic):
    flies = True

    def step(self, course: Course, inputs: Inputs, pull: Vec = ZERO) -> None:
        body = self.body
        self.wall_impact = 0.0
        if course.strips:
            self._feel_strip(course, inputs)
        speed = dot(body.velocity, body.forward)
        slip = add(body.velocity, body.forward, -speed)
        speed = self._paced(course, speed, inputs)
        turn = self.tuning.turn_limit(speed) * STEP
        pitch = clamp(inputs.pitch + inputs.right_air_brake - inputs.left_air_brake, -1.0, 1.0)
        forward = rotate(body.forward, body.up, -inputs.steer * turn)
        forward = rotate(forward, cross(forward, body.up), pitch * turn)
        body.velocity = add(scale(forward, speed), slip, 1 - SLIP_DECAY * STEP)
        self._meet_scenery(course)
        body.position = add(body.position, body.velocity, STEP)
        up = body.up
        if near := self.contact or course.road.find(body.position):
            self.contact = contact = self._keep_inside(course, near)
            up = mix(up, contact.path.rows.up[contact.row], ROLL_RATE * STEP)
        self._pay_for_walls()
        if self.wall_impact and speed > 1:
            forward = unit(mix(forward, unit(body.velocity), GLANCE))
        self._face(forward, flatten(up, forward))
        self.center = body.position
        on_course = bool(
            self.contact and 0 <= self.contact.distance <= self.contact.path.length + 1
        )
        self.ground = Patch(0.0, body.up) if on_course else None

    def _keep_inside(self, course: Course, near: Contact) -> Contact:
        """Pushes the flyer out of its road's surfaces, and returns its contact. Only its own
        stretch counts, so it passes another that runs through the pipe."""
        contact = course.road.locate(self.body.position, near)
        for attempt in range(3 * PASSES):
            if not (overlap := _overlap(contact)):
                break
            # Deeper than a step could take it, it is over the mouth of a pipe, and glides in.
            glides = overlap[1] > 2 * RADIUS + self.speed * STEP
            if glides or attempt >= PASSES:
                overlap = contact.path.toward_open_road(self.body.position, contact.row), RADIUS / 2
            self._stop_at(overlap[0], overlap[1])
            contact = course.road.locate(self.body.position, contact)
            if glides and not attempt:
                break
        return contact


def _overlap(contact: Contact) -> tuple[Vec, float] | None:
    """The way out of the surface, an edge, a roof or the ceiling, and how far that is."""
    ceiling = contact.path.rows.width[contact.row]
    if contact.height < RADIUS - TOUCH:
        return contact.normal, RADIUS - contact.height
    if contact.wall_gap < RADIUS - TOUCH:
        return contact.wall_normal, RADIUS - contact.wall_gap
    gap, inward = contact.path.roof_over(contact)
    if gap < RADIUS - TOUCH:
        return inward, RADIUS - gap
    if not contact.is_enclosed and contact.height > ceiling + TOUCH:
        return scale(contact.normal, -1.0), contact.height - ceiling
    return None
