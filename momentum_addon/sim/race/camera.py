"""Where a race is seen from."""

from enum import Enum
from math import cos, radians, sin, tan
from typing import NamedTuple

from ..base.body import Pose
from ..base.tuning import STEP, Inputs
from ..base.vec import WORLD_UP, Vec, add, clamp, cross, flatten, length, mix, scale, sub, unit
from ..road.course import Course
from ..vehicles.vehicle import Vehicle

FOLLOW_RATE = 7.0  # 1/s at which the chase camera swings in behind the car
ZOOM_RATE = 3.0  # 1/s
BOOM = (8.0, 3.0)  # m behind and above the car
FIELD_OF_VIEW = (radians(80), radians(102))  # across, at rest and at top speed
WIDEST = 1.5  # the shape of picture up to which that holds
CLEARANCE = 0.8  # m that the chase camera keeps from any surface
FLIGHT_SPEED = 80.0  # m/s


class View(Enum):
    CHASE = "Chase"
    COCKPIT = "Cockpit"
    TOP_DOWN = "Top-Down"
    FREE = "Free"

    def following(self) -> "View":
        views = list(View)
        return views[(views.index(self) + 1) % len(views)]


class Shot(NamedTuple):
    pose: Pose
    field_of_view: float  # rad, across

    def zoom(self, aspect: float) -> float:
        """The focal length, in half-widths of a picture so many times as wide as it is high.
        A wide picture sees more to the sides, or it would cut the car off."""
        return min(WIDEST / aspect, 1.0) / tan(self.field_of_view / 2)


class Boom:
    """Trails a car's heading and the road's up. It moves with the fixed step, so it looks the
    same at any frame rate."""

    def __init__(self, course: Course, vehicle: Vehicle) -> None:
        self._course = course
        self.pose = vehicle.pose
        self.pace = 0.0  # of top speed
        self.eye = self._eye(vehicle)

    def step(self, vehicle: Vehicle) -> None:
        position, forward, up = vehicle.pose
        share = FOLLOW_RATE * STEP
        forward = unit(mix(self.pose.forward, forward, share))
        if vehicle.contact and not vehicle.flies:
            up = vehicle.contact.normal
        up = mix(self.pose.up, up, share)
        self.pose = Pose(position, forward, flatten(up, forward))
        pace = min(vehicle.speed / vehicle.tuning.top_speed, 1.3)
        self.pace += (pace - self.pace) * ZOOM_RATE * STEP
        self.eye = self._eye(vehicle)

    def _eye(self, vehicle: Vehicle) -> Vec:
        position, forward, up = self.pose
        back, lift = BOOM
        contact = vehicle.contact
        # In a pipe, it keeps below the middle.
        if contact and contact.wall_gap > 1e9 and not vehicle.flies:
            lift = min(lift, contact.path.rows.width[contact.row] * 0.4 - contact.height)
        eye = add(add(position, up, lift), forward, -back)
        if contact:
            under = contact.path.locate(eye, contact.row, contact.across)
            if under.solid and under.wall_gap > 0 and under.height < CLEARANCE:
                eye = add(eye, under.normal, CLEARANCE - under.height)
        if self._course.scenery:
            offset = sub(eye, position)
            if hit := self._course.scenery.ray(position, unit(offset), length(offset) + CLEARANCE):
                eye = add(position, unit(offset), max(hit.distance - CLEARANCE, 0.5))
        return eye


def follow_shot(view: View, vehicle: Pose, boom: Pose, eye: Vec, pace: float) -> Shot:
    slow, fast = FIELD_OF_VIEW
    field = slow + (fast - slow) * pace * pace
    if view is View.COCKPIT:
        seat = add(add(vehicle.position, vehicle.up, 0.9), vehicle.forward, 0.3)
        return Shot(Pose(seat, vehicle.forward, vehicle.up), field)
    if view is View.TOP_DOWN:
        above = add(add(boom.position, boom.up, 60 + 60 * pace), boom.forward, 5 + 30 * pace)
        return Shot(Pose(above, scale(boom.up, -1.0), boom.forward), slow)
    forward = unit(sub(add(add(boom.position, boom.forward, 12.0), boom.up, 0.8), eye))
    return Shot(Pose(eye, forward, flatten(boom.up, forward)), field)


class FreeCamera:
    """Flown with the driving keys: the air brakes sink and rise, and the mouse looks around."""

    def __init__(self, position: Vec, yaw: float, pitch: float) -> None:
        self.position, self._yaw, self._pitch = position, yaw, pitch

    def look(self, right: float, up: float) -> None:
        self._yaw, self._pitch = self._yaw + right, clamp(self._pitch + up, -1.5, 1.5)

    def fly(self, inputs: Inputs, seconds: float) -> None:
        _, forward, up = self.shot.pose
        move = add(scale(forward, inputs.throttle - inputs.brake), cross(forward, up), inputs.steer)
        move = add(move, WORLD_UP, inputs.right_air_brake - inputs.left_air_brake)
        self.position = add(self.position, move, FLIGHT_SPEED * (1 + 3 * inputs.hook) * seconds)

    @property
    def shot(self) -> Shot:
        level = cos(self._pitch)
        forward = (sin(self._yaw) * level, cos(self._yaw) * level, sin(self._pitch))
        return Shot(Pose(self.position, forward, flatten(WORLD_UP, forward)), FIELD_OF_VIEW[0])
