"""The ways that a modeled driver takes at forks."""

from math import dist
from typing import NamedTuple

from ..base.vec import add
from ..road.course import Course
from ..road.path import Contact
from ..road.plans import Detour, Plan, Waypoint
from .models import DriverModel

STRIDE = 10  # spans between those that it looks at


class Way(NamedTuple):
    detours: list[Detour]  # from the bots' fastest lap
    plan: Plan


class Ways:
    """The ways that one model can take on one course. Any number of its drivers can share them."""

    def __init__(self, course: Course, model: DriverModel) -> None:
        """The skilled driver knows the fastest way. A novice goes straight on."""
        assert course.plans, "Modeled drivers need the course's plans"
        self._plans, self._lap, self._pace = course.plans, course.plans.lap, model.pace
        # For each row of each path, its span on the fastest lap; -1 if that does not pass it.
        self._spans = [[-1] * path.spans for path in course.road.paths]
        for span, point in enumerate(self._lap):
            self._spans[point.path.number][point.row] = span
        self._forks: list[Detour] = []
        for detour in course.plans.detours:
            self._add_forks(detour.waypoints)
        taken: list[Detour] = []
        for fork in self._forks:
            if not model.is_skilled and self._is_straighter(fork, model.sight):
                taken = self._with(taken, fork)
        self.usual = self._way(taken)

    def through(self, way: Way, place: Contact) -> Way | None:
        """Returns a way that differs from `way` at one fork and passes the place, if there is
        one."""
        for other in self._others(way, place):
            if _passes(other, place):
                return other
        return None

    def round(self, way: Way, start: Contact, place: Contact) -> Way | None:
        """Returns a way that differs from `way` at one fork, passes `start` and avoids the place,
        if there is one."""
        for other in self._others(way, place):
            if _passes(other, start) and not _passes(other, place):
                return other
        return None

    def _others(self, way: Way, place: Contact) -> list[Way]:
        """For each fork that has the place on one of its roads, returns `way` with the other choice
        there."""
        span, found = self._spans[place.path.number][place.row], []
        for fork in self._forks:
            rows = [point.row for point in fork.waypoints if point.path is place.path]
            if place.row in rows or (span >= 0 and self._covers(fork, span)):
                rest = [detour for detour in way.detours if detour is not fork]
                was_taken = len(rest) < len(way.detours)
                found.append(self._way(rest if was_taken else self._with(rest, fork)))
        return found

    def _add_forks(self, points: list[Waypoint]) -> None:
        """Splits a bots' detour into one for each fork, since a person chooses at each
        separately."""
        spans = [self._spans[point.path.number][point.row] for point in points]
        count = len(points)
        for parts in range(count):
            if spans[parts] < 0 <= spans[parts - 1]:
                meets = parts
                while spans[meets % count] < 0:
                    meets += 1
                first = (spans[parts - 1] + 1) % len(self._lap)
                replaced = (spans[meets % count] - first) % len(self._lap)
                own = [points[index % count] for index in range(parts, meets)]
                self._forks.append(Detour(first, replaced, own, False))

    def _covers(self, fork: Detour, span: int) -> bool:
        return (span - fork.first) % len(self._lap) < fork.spans

    def _with(self, taken: list[Detour], fork: Detour) -> list[Detour]:
        """Adds a fork's detour to those taken, in order, and drops any that it overlaps."""
        kept = [
            d for d in taken if not (self._covers(d, fork.first) or self._covers(fork, d.first))
        ]
        before = len([detour for detour in kept if detour.first < fork.first])
        return kept[:before] + [fork] + kept[before:]

    def _way(self, detours: list[Detour]) -> Way:
        return Way(detours, self._plans.taking(detours, self._pace))

    def _is_straighter(self, fork: Detour, sight: float) -> bool:
        last = self._lap[fork.first - 1]
        return _swerve(last, fork.waypoints, 0, sight) < _swerve(last, self._lap, fork.first, sight)


def _passes(way: Way, place: Contact) -> bool:
    return way.plan.route.span_of(place.path, place.row) is not None


def _swerve(last: Waypoint, points: list[Waypoint], first: int, sight: float) -> float:
    """How far a road strays from the line ahead, summed over what is in sight."""
    origin, ahead = last.path.rows.position[last.row], last.path.rows.forward[last.row]
    total, span, covered = 0.0, first, 0.0
    while covered < sight:
        point = points[span % len(points)]
        position = point.path.rows.position[point.row]
        step = STRIDE * point.path.step_at(point.row)
        total += step * dist(position, add(origin, ahead, dist(position, origin)))
        span, covered = span + STRIDE, covered + step
    return total
