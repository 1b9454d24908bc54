"""Where a race is seen from."""

from enum import IntEnum
from math import cos, radians, sin, tan
from typing import NamedTuple

from ..base.body import Pose
from ..base.tuning import MAX_PACE, STEP, Inputs
from ..base.vec import (
    WORLD_UP,
    ZERO,
    Vec,
    add,
    clamp,
    cross,
    dot,
    flatten,
    length,
    mix,
    rotate,
    scale,
    sub,
    unit,
)
from ..road.course import Course
from ..road.path import Contact
from ..road.roof import EAVES
from ..vehicles.outer_pipe import turn_between
from ..vehicles.vehicle import Vehicle
from .shake import Shake

FOLLOW_RATE = 7.0  # 1/s at which the chase camera swings in behind the car
NOSE_SHARE = 0.2  # of the way from the car's path to its nose that the camera points
UNDER_WAY = 20.0  # m/s below which it goes more and more by the nose
LOOK_AHEAD = 0.07  # s of a steady turn by which it points into the turn
TURNING_RATE = 6.0  # 1/s at which it takes a turn to be steady
MAX_TURNING = 3.0  # rad/s; more is a knock, and not a turn
ZOOM_RATE = 3.0  # 1/s
BOOM = (8.0, 3.0)  # m behind and above the car
FIELD_OF_VIEW = (radians(80), radians(102), radians(110))  # across, at a pace of 0, 1 and most
WIDEST = 1.5  # the shape of picture up to which that holds
CLEARANCE = 0.8  # m that the chase camera keeps from any surface
PULL_BACK, SURGE_FIELD = 1.2, radians(7)  # m further behind, and rad wider, in a boost
SEAT_JOLT = 0.25  # of a jolt, that moves the cockpit camera
JOLT_TIP = 0.07  # rad for each m of a jolt
FLIGHT_SPEED = 80.0  # m/s


class View(IntEnum):
    CHASE = 0
    COCKPIT = 1
    TOP_DOWN = 2
    FREE = 3
    DIRECTOR = 4  # cuts between cameras of its own, in Blender


VIEW_NAMES = ("Chase", "Cockpit", "Top-Down", "Free", "Director")


class Shot(NamedTuple):
    pose: Pose
    field_of_view: float  # rad, across

    def zoom(self, aspect: float) -> float:
        """The focal length, in half-widths of a picture with this aspect ratio. A wide picture sees
        more to the sides, or it would cut the car off."""
        return min(WIDEST / aspect, 1.0) / tan(self.field_of_view / 2)


class Mount(NamedTuple):
    """What a boom gives the cameras that follow a car."""

    pose: Pose
    eye: Vec  # of the chase camera
    pace: float  # of top speed
    jolt: Vec = ZERO  # m
    surge: float = 0.0  # 1 in a boost


class Boom:
    """The chase camera's arm. It trails the car's direction of travel and the road's up, and moves
    with the fixed step, so it looks the same at any frame rate."""

    def __init__(self, course: Course, vehicle: Vehicle) -> None:
        self._course = course
        self._shake = Shake()
        self._travel = _travel(vehicle)
        self._lift = _lift(vehicle)
        self._contact = vehicle.contact  # a step ago
        self._turning = ZERO  # rad/s at which that turns, about this axis
        self.mount = self._mounted(vehicle, vehicle.pose, 0.0, 0.0)

    def step(self, vehicle: Vehicle, shake: float) -> None:
        """`shake` is the strength with which it answers hits, landings and boosts."""
        self._shake.step(vehicle)
        position, nose, up = vehicle.pose
        travel, pose = _travel(vehicle), self._round_pipe(vehicle)
        turning = scale(cross(self._travel, travel), 1 / STEP)
        turning = scale(turning, MAX_TURNING / max(length(turning), MAX_TURNING))
        self._travel, self._turning = travel, mix(self._turning, turning, TURNING_RATE * STEP)
        lead = length(self._turning) * (1 / FOLLOW_RATE + LOOK_AHEAD)
        aim = rotate(unit(mix(travel, nose, NOSE_SHARE)), unit(self._turning), lead)
        pace, share = self.mount.pace, FOLLOW_RATE * STEP
        forward = unit(mix(pose.forward, aim, share))
        if vehicle.contact and not vehicle.flies:
            up = vehicle.contact.normal
        up = flatten(mix(pose.up, up, share), forward)
        self._lift += (_lift(vehicle) - self._lift) * share
        pace += (min(vehicle.speed / vehicle.tuning.top_speed, MAX_PACE) - pace) * ZOOM_RATE * STEP
        self.mount = self._mounted(vehicle, Pose(position, forward, up), pace, shake)

    def _round_pipe(self, vehicle: Vehicle) -> Pose:
        """Returns the boom's pose, turned as the outside of a pipe has turned under the car. If it
        trailed that turn, the pipe would hide the car."""
        pose, before, now = self.mount.pose, self._contact, vehicle.contact
        self._contact = now
        if not (before and now and now.path.is_outer(now.row)) or vehicle.flies:
            return pose
        axis, angle = turn_between(before.normal, now.normal)
        self._travel = rotate(self._travel, axis, angle)
        return Pose(pose.position, rotate(pose.forward, axis, angle), rotate(pose.up, axis, angle))

    def _mounted(self, vehicle: Vehicle, pose: Pose, pace: float, shake: float) -> Mount:
        jolt, surge = scale(self._shake.jolt, shake), self._shake.surge * shake
        position, forward, up = pose
        eye = add(add(add(position, jolt), up, self._lift), forward, -BOOM[0] - PULL_BACK * surge)
        return Mount(pose, self._kept_clear(eye, position, vehicle.contact), pace, jolt, surge)

    def _kept_clear(self, eye: Vec, car: Vec, contact: Contact | None) -> Vec:
        if contact:
            under = self._course.road.locate(eye, contact)
            depth = CLEARANCE - under.wall_gap
            if not under.path.has_roof(under.row):
                # It looks over a low wall, and eases out from a high one as it nears the top.
                depth = min(depth, 2 * (under.wall_height - under.height))
            if under.solid and depth > 0 and under.wall_height > BOOM[1]:
                eye = add(eye, under.wall_normal, depth)
                under = self._course.road.locate(eye, under)
            gap, inward = under.path.roof_over(under)
            if gap < CLEARANCE and contact.height < EAVES:
                eye = add(eye, inward, CLEARANCE - gap)
            if under.solid and under.wall_gap > 0 and under.height < CLEARANCE:
                eye = add(eye, under.normal, CLEARANCE - under.height)
        if self._course.scenery:
            offset = sub(eye, car)
            if hit := self._course.scenery.ray(car, unit(offset), length(offset) + CLEARANCE):
                eye = add(car, unit(offset), max(hit.distance - CLEARANCE, 0.5))
        return eye


def _lift(vehicle: Vehicle) -> float:
    """The chase camera's meters above the car. In a pipe, it keeps below the middle."""
    contact = vehicle.contact
    if contact and contact.is_enclosed and not vehicle.flies:
        return min(BOOM[1], contact.path.rows.width[contact.row] * 0.4 - contact.height)
    return BOOM[1]


def _travel(vehicle: Vehicle) -> Vec:
    """The direction in which a vehicle moves along the ground, or its nose if it is slow or in
    reverse."""
    velocity, nose = vehicle.body.velocity, vehicle.body.forward
    share = clamp(dot(velocity, nose) / UNDER_WAY, 0.0, 1.0)
    if vehicle.ground and not vehicle.flies:
        velocity = flatten(velocity, vehicle.ground.normal)
    return unit(mix(nose, unit(velocity), share))


def follow_shot(view: View, vehicle: Pose, mount: Mount) -> Shot:
    boom, eye, pace, jolt, surge = mount
    slow, fast, fastest = FIELD_OF_VIEW
    if view is View.TOP_DOWN:
        above = add(add(boom.position, boom.up, 60 + 60 * pace), boom.forward, 5 + 30 * pace)
        return Shot(Pose(above, scale(boom.up, -1.0), boom.forward), slow)
    field = slow + (fast - slow) * min(pace * pace, 1.0) + SURGE_FIELD * surge
    field += (fastest - fast) * max(pace - 1.0, 0.0) / (MAX_PACE - 1.0)
    if view is View.COCKPIT:
        seat = add(add(vehicle.position, vehicle.up, 0.9), vehicle.forward, 0.3)
        eye, forward, up = add(seat, jolt, SEAT_JOLT), vehicle.forward, vehicle.up
    else:
        aim = add(add(add(boom.position, jolt), boom.forward, 12.0), boom.up, 0.8)
        forward, up = unit(sub(aim, eye)), boom.up
    # It tips with a jolt too, or only what is near would move.
    forward = unit(add(forward, up, JOLT_TIP * dot(jolt, up)))
    return Shot(Pose(eye, forward, flatten(add(up, jolt, JOLT_TIP), forward)), field)


class FreeCamera:
    """A camera that is flown with the driving keys. The air brakes sink and rise, and the mouse
    looks around."""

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
