"""A film's cameras. What one sees depends only on its subject, so it can be cut to at any time."""

from dataclasses import dataclass
from math import atan, cos, dist, radians, sin
from typing import ClassVar, TypeAlias

from ..sim.base.body import Pose
from ..sim.base.vec import WORLD_UP, Vec, add, clamp, cross, flatten, mix, scale, sub, unit
from ..sim.race.camera import Shot, View, follow_shot
from .subject import Subject

ZOOM_LIMITS = (radians(5), radians(75))  # across
FRAMED_AT = 20.0  # m from a trackside camera at which its picture has the width that it asks for
LOOSENING = 0.2  # that width grows as the distance to this power, so a car is seen to approach
CHASE_ZOOM = 0.78  # of a driver's field of view, which is wider than a film's
CHASE_AIM = (0.0, 6.0, 0.5)  # m
SWAY_RATE = 0.7  # rad/s
ORBIT_RATE = 0.16  # rad/s


def beside(pose: Pose, offset: Vec) -> Vec:
    """The point that is so many meters right of a pose, ahead of it and above it."""
    position, forward, up = pose
    right, ahead, above = offset
    return add(add(add(position, cross(forward, up), right), forward, ahead), up, above)


def _looking(eye: Vec, aim: Vec, up: Vec, field: float) -> Shot:
    forward = unit(sub(aim, eye))
    return Shot(Pose(eye, forward, flatten(up, forward)), field)


@dataclass(frozen=True)
class Trackside:
    """A level camera that stands by the road, and turns and zooms to keep the car in the middle."""

    kind: ClassVar[str] = "Trackside"
    name: str
    eye: Vec
    width: float  # m across the picture, at the car
    # On a crane: where it ends, and the times between which it moves there.
    crane: tuple[Vec, float, float] | None = None
    fastest_pan: float = 7.0  # rad/s; any faster, and the whole picture is a blur

    def shot(self, subject: Subject) -> Shot:
        eye, car = self.eye, subject.pose.position
        if self.crane:
            end, start, stop = self.crane
            share = clamp((subject.time - start) / (stop - start), 0.0, 1.0)
            eye = mix(eye, end, share * share * (3 - 2 * share))
        distance = max(dist(eye, car), 1.0)
        width = self.width * (distance / FRAMED_AT) ** LOOSENING
        return _looking(eye, car, WORLD_UP, clamp(2 * atan(width / 2 / distance), *ZOOM_LIMITS))


@dataclass(frozen=True)
class Chase:
    """The driver's own chase camera, which keeps inside the walls, with a longer lens."""

    kind: ClassVar[str] = "Chase"
    name: str = "Chase"

    def shot(self, subject: Subject) -> Shot:
        (eye, _, up), field = follow_shot(View.CHASE, subject.pose, subject.mount)
        return _looking(eye, beside(subject.mount.pose, CHASE_AIM), up, field * CHASE_ZOOM)


@dataclass(frozen=True)
class Escort:
    """A camera that flies beside or ahead of the car. Offsets are meters right, ahead and up."""

    kind: ClassVar[str] = "Chase"
    name: str
    eye: Vec
    aim: Vec
    sway: Vec  # by which the eye drifts to and fro
    field: float

    def shot(self, subject: Subject) -> Shot:
        boom = subject.mount.pose
        eye = beside(boom, add(self.eye, self.sway, sin(SWAY_RATE * subject.time)))
        return _looking(eye, beside(boom, self.aim), boom.up, self.field)


@dataclass(frozen=True)
class Onboard:
    """A camera that is fixed to the car's body, and has it in view."""

    kind: ClassVar[str] = "Onboard"
    name: str
    eye: Vec
    aim: Vec
    field: float

    def shot(self, subject: Subject) -> Shot:
        body = subject.pose
        return _looking(beside(body, self.eye), beside(body, self.aim), body.up, self.field)


@dataclass(frozen=True)
class Aerial:
    """A level camera that circles slowly above the car, as a helicopter would."""

    kind: ClassVar[str] = "Aerial"
    name: str
    bearing: float  # rad from the car, at time zero
    radius: float  # m
    height: float
    field: float

    def shot(self, subject: Subject) -> Shot:
        car, bearing = subject.pose.position, self.bearing + ORBIT_RATE * subject.time
        eye = add(car, (self.radius * cos(bearing), self.radius * sin(bearing), self.height))
        return _looking(eye, add(car, scale(WORLD_UP, self.radius / 8)), WORLD_UP, self.field)


FilmCamera: TypeAlias = Trackside | Chase | Escort | Onboard | Aerial
