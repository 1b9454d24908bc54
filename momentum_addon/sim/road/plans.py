"""How bots mean to drive a course: one lap, and other ways for stretches of it."""

from dataclasses import dataclass
from math import inf, sqrt
from typing import NamedTuple

from .path import Path
from .route import Route

MIN_SPEED = 3.0  # m/s


@dataclass(slots=True, eq=False)
class Waypoint:
    """What the best bot means to do in one span. Speeds are infinite where nothing limits them."""

    path: Path
    row: int
    offset: float  # m right of the center line
    heading: float  # rad right of the road's direction
    length: float  # m along the line
    curvature: float  # 1/m to the right, of the line
    road_curvature: float  # 1/m to the right, of the road
    low: float  # the least and the most offset that there is room to dodge to
    high: float
    limit: float  # m/s, for this span by itself
    grip_limit: float  # m/s that grip alone allows
    run_up: float  # m/s that a jump ahead needs, whatever the bot's skill
    braking: float  # m²/s² by which the square of the speed can be brought down
    hook: bool  # held


class Detour(NamedTuple):
    """Waypoints that take the place of `spans` spans of the lap, from `first` on and round the
    seam."""

    first: int
    spans: int
    waypoints: list[Waypoint]
    for_contrary: bool  # contrary bots take it; no two of these overlap


class Plan:
    """One bot's route and speed limits. `skill`, up to 1, is how near the limits of grip and brakes
    it goes."""

    def __init__(self, waypoints: list[Waypoint], route: Route, skill: float = 1.0) -> None:
        """`route` has the waypoints' places."""
        self.waypoints, self.route, self.skill = waypoints, route, skill
        limits: list[float] = []
        for point in waypoints:  # `min` and `max` would take three times as long
            limit = skill * point.grip_limit
            limit = limit if limit > point.run_up else point.run_up
            limit = limit if limit > MIN_SPEED else MIN_SPEED
            limits.append(limit if limit < point.limit else point.limit)
        braking = [skill * point.braking for point in waypoints]
        self.limits = with_braking(limits, braking, route.closed)


class Plans:
    def __init__(self, lap: list[Waypoint], detours: list[Detour], closed: bool) -> None:
        """`lap` is the fastest way round. The detours are in order of their first spans."""
        self.lap, self.detours, self.closed = lap, detours, closed
        self._places = _places_of(lap)

    def plan(self, skill: float = 1.0, contrary: bool = False) -> Plan:
        """The fastest way round or, if `contrary`, the other way at each fork that allows it."""
        return self.taking(
            [detour for detour in self.detours if contrary and detour.for_contrary], skill
        )

    def through(self, path: Path, row: int, skill: float) -> Plan | None:
        """Returns a plan that passes this row of a path, if any does."""
        if _passes(self.lap, path, row):
            return self.taking([], skill)
        for detour in self.detours:
            if _passes(detour.waypoints, path, row):
                return self.taking([detour], skill)
        return None

    def taking(self, detours: list[Detour], skill: float) -> Plan:
        """The lap with these detours, which are in order and do not overlap."""
        waypoints: list[Waypoint] = []
        places: list[tuple[Path, int]] = []
        # The last detour may run over the seam, and cover the first spans of the lap.
        done = max(detours[-1].first + detours[-1].spans - len(self.lap), 0) if detours else 0
        for detour in detours:
            waypoints += self.lap[done : detour.first] + detour.waypoints
            places += self._places[done : detour.first] + _places_of(detour.waypoints)
            done = detour.first + detour.spans
        route = Route(places + self._places[done:], self.closed)
        return Plan(waypoints + self.lap[done:], route, skill)


def with_braking(limits: list[float], braking: list[float], closed: bool) -> list[float]:
    """Each span's limit, lowered to leave room to brake for what follows."""
    braked, count = list(limits), len(limits)
    ahead = braked[0] if closed else inf
    for lap in range(2 if closed else 1):
        for span in range(count - 1, -1, -1):
            most = sqrt(ahead * ahead + braking[span])
            if most < braked[span]:
                braked[span] = most
            elif lap:  # the rest is as it was the first time round
                break
            ahead = braked[span]
    return braked


def _places_of(waypoints: list[Waypoint]) -> list[tuple[Path, int]]:
    return [(point.path, point.row) for point in waypoints]


def _passes(waypoints: list[Waypoint], path: Path, row: int) -> bool:
    return row in [point.row for point in waypoints if point.path is path]
