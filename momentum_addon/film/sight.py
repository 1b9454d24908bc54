"""Whether a camera has a clear view of its subject."""

from collections.abc import Callable
from math import dist

from ..sim.base.vec import Vec, add, clamp, dot, sub, unit
from .cameras import FilmCamera, Onboard, Trackside, beside
from .subject import Subject

IsBlocked = Callable[[Vec, Vec], bool]  # whether anything that is drawn lies between two points

CLEARANCE = 0.5  # m that a camera keeps from any surface
FARTHEST = 230.0  # m, beyond which the longest lens shows a speck
STEEPEST = 0.94  # the sine of the angle past which a level camera would spin to follow the car
LONGEST_MOVE = 30.0  # m between two looks; a longer straight line is not the camera's path
INSIDE_FOR = 20.0  # m of a line of sight that must stay in the car's tunnel
RIVAL_RADIUS = 1.5  # m
OUTLINE = ((0.0, 1.8, 0.0), (0.9, 0.0, -0.3), (0.0, -1.8, 0.0), (-0.9, 0.0, -0.3))  # m, of a car
# An allowance for posts and arches that flick past: the seconds at a time, and in a whole shot.
FLICKER, ALL_FLICKERS = 0.13, 0.2


class Lookout:
    """Checks, moment by moment, that one camera can see the car."""

    def __init__(self, camera: FilmCamera, is_blocked: IsBlocked) -> None:
        self._camera, self._is_blocked = camera, is_blocked
        self._eye: Vec | None = None
        self._way: Vec | None = None  # from there to the car
        self._time = 0.0
        self.looks = 0
        self.last_clear: float | None = None  # the time of the last look that found the car
        self.hidden = 0.0  # s in all

    def may_stand(self, subject: Subject, eye: Vec) -> bool:
        """Whether the camera reached `eye` without crossing anything, and can follow the car."""
        before, self._eye = self._eye, eye
        car = subject.pose.position
        if isinstance(self._camera, Onboard):
            return True
        if dist(eye, car) > FARTHEST or _is_shut_out(subject, eye):
            return False
        if isinstance(self._camera, Trackside) and not self._can_pan(self._camera, subject, eye):
            return False
        if before is None:
            axes = ((1.0, 0.0, 0.0), (0.0, 1.0, 0.0), (0.0, 0.0, 1.0))
            feelers = ((add(eye, axis, CLEARANCE), add(eye, axis, -CLEARANCE)) for axis in axes)
            return not any(self._is_blocked(*feeler) for feeler in feelers)
        if not 0 < dist(before, eye) < LONGEST_MOVE:
            return True
        return not self._is_blocked(before, add(eye, unit(sub(eye, before)), CLEARANCE))

    def _can_pan(self, camera: Trackside, subject: Subject, eye: Vec) -> bool:
        before, self._way = self._way, unit(sub(subject.pose.position, eye))
        seconds = abs(subject.time - self._time)
        turn = dist(before, self._way) if before else 0.0
        return abs(self._way[2]) <= STEEPEST and turn <= camera.fastest_pan * seconds

    def look(self, subject: Subject, eye: Vec, is_thorough: bool = True) -> float:
        """Looks for the car, and returns the seconds for which it has been hidden.

        A thorough look also checks one point of its outline, a different one each time.
        """
        car = subject.pose.position
        targets = [car, beside(subject.pose, OUTLINE[self.looks % len(OUTLINE)])][: 1 + is_thorough]
        is_hidden = _is_behind_a_rival(subject, eye) or any(
            self._is_blocked(add(eye, unit(sub(eye, target)), CLEARANCE), target)
            for target in targets
        )
        if self.looks and is_hidden:
            self.hidden += subject.time - self._time
        if not is_hidden:
            self.last_clear = subject.time
        self._time, self.looks = subject.time, self.looks + 1
        return float("inf") if self.last_clear is None else subject.time - self.last_clear

    def keeps_view(self, subject: Subject) -> bool:
        """Whether a shot that has lasted until now could go on."""
        eye = self._camera.shot(subject).pose.position
        return (
            self.may_stand(subject, eye)
            and self.look(subject, eye) <= FLICKER
            and self.hidden <= ALL_FLICKERS
        )


def _is_shut_out(subject: Subject, eye: Vec) -> bool:
    """Whether the car is in a tunnel, and would be seen from outside it, as between its ribs."""
    contact, car = subject.contact, subject.pose.position
    if not (contact and contact.path.has_roof(contact.row)):
        return False
    toward = add(car, unit(sub(eye, car)), min(dist(eye, car), INSIDE_FOR))
    there = contact.path.locate(toward, contact.row)
    room = min(there.wall_gap, there.path.roof_over(there)[0])
    return there.path.has_roof(there.row) and room < CLEARANCE


def _is_behind_a_rival(subject: Subject, eye: Vec) -> bool:
    way, reach = unit(sub(subject.pose.position, eye)), dist(subject.pose.position, eye)
    for rival in subject.rivals:
        along = dot(sub(rival, eye), way)
        if along < reach and dist(add(eye, way, clamp(along, 0.0, reach)), rival) < RIVAL_RADIUS:
            return True
    return False
