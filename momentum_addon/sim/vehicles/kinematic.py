"""What the handlings share that are placed, rather than pushed by forces."""

from ..base import scenery
from ..base.body import Pose
from ..base.tuning import STEP, Inputs, Tuning
from ..base.vec import Vec, add, cross, dot, flatten
from ..road.course import Course
from ..road.path import Contact
from .hover import BOOST, BOOST_TIME, HoverCar


class Kinematic(HoverCar):
    def __init__(self, tuning: Tuning, pose: Pose, place: Contact | None = None) -> None:
        super().__init__(tuning, pose, place)
        self.body.position = pose.position

    def _face(self, forward: Vec, up: Vec) -> None:
        body = self.body
        body.forward, body.up = flatten(forward, up), up
        body.right = cross(body.forward, up)

    def _paced(self, course: Course, speed: float, inputs: Inputs) -> float:
        """The speed a step later. Thrust, brake and coasting each have a steady rate."""
        tuning = self.tuning
        if self.place and course.is_on_pad(self.place, self.centre):
            self.boost = BOOST_TIME
        self.boost = 0.0 if inputs.brake else max(self.boost - STEP, 0.0)
        pedal = inputs.throttle - inputs.brake
        top = tuning.top_speed if pedal > 0 else tuning.reverse_speed
        if pedal * speed < 0:
            goal, rate = 0.0, tuning.deceleration * abs(pedal)
        elif pedal and abs(speed) <= top:
            goal, rate = top if pedal > 0 else -top, tuning.acceleration * abs(pedal)
        else:
            goal, rate = top * (pedal > 0) - top * (pedal < 0), tuning.coast
        speed += max(min(goal - speed, rate * STEP), -rate * STEP)
        return speed + BOOST * STEP * bool(self.boost)

    def _stop_at(self, normal: Vec, depth: float) -> None:
        """Comes `depth` out of a wall, and keeps the speed that it had along it."""
        body = self.body
        into = max(-dot(body.velocity, normal), 0.0)
        body.position, body.velocity = (
            add(body.position, normal, depth),
            add(body.velocity, normal, into),
        )
        self.wall_impact += into
        self.wall_point = add(body.position, normal, -self.size[0] / 2)

    def _meet_scenery(self, course: Course) -> None:
        """Before the move."""
        body, solid = self.body, course.scenery
        if solid and scenery.is_near(solid, body.position, self.speed):
            for _, normal, gap in scenery.obstacles(solid, body, body.position, []):
                if gap + dot(body.velocity, normal) * STEP < 0:
                    self._stop_at(normal, -gap)

    def _follow_road(self, course: Course) -> None:
        """After the move: keeps within the walls, and finds the road below."""
        body = self.body
        place = self._stretch and course.road.locate(body.position, self._stretch)
        if not (place and self._is_within_reach(place)):
            self._settle(course, None, body.position)
            return
        depth = self.size[0] / 2 - place.wall_gap
        if depth > 0 and 0 < place.wall_height > place.height - self.stance:
            self._stop_at(place.wall_normal, depth)
            place = course.road.locate(body.position, place)
        self._settle(course, place if place.solid and place.wall_gap >= 0 else None, body.position)

    @property
    def stance(self) -> float:
        """Metres from the ground to the middle."""
        return self.tuning.ride_height
