"""How bots mean to drive a course: one lap, and other ways for stretches of it."""

from dataclasses import dataclass
from math import sqrt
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
    road_curvature: float  # and of the road
    low: float  # the least and the most offset that there is room to dodge to
    high: float
    limit: float  # m/s, for this span by itself
    grip_limit: float  # m/s that grip alone allows
    run_up: float  # m/s that a jump ahead needs, whatever the bot's skill
    braking: float  # m²/s² by which the square of the speed can be brought down
    hook: bool  # held


class Detour(NamedTuple):
    """Takes the place of so many `spans` of the lap, from `first` on and round the seam."""

    first: int
    spans: int
    waypoints: list[Waypoint]
    for_contrary: bool  # contrary bots take it; no two of these overlap


class Plan:
    """One bot's. `skill`, up to 1, is how near the limits of grip and brakes it goes."""

    def __init__(self, waypoints: list[Waypoint], closed: bool, skill: float = 1.0) -> None:
        self.waypoints, self.skill = waypoints, skill
        self.route = Route([(point.path, point.row) for point in waypoints], closed)
        self.limits = with_braking(
            [min(p.limit, max(skill * p.grip_limit, p.run_up, MIN_SPEED)) for p in waypoints],
            [skill * point.braking for point in waypoints],
            closed,
        )


class Plans:
    def __init__(self, lap: list[Waypoint], detours: list[Detour], closed: bool) -> None:
        """`lap` is the fastest way round. The detours are in order of their first spans."""
        self.lap, self.detours, self.closed = lap, detours, closed

    def plan(self, skill: float = 1.0, contrary: bool = False) -> Plan:
        """The fastest way round or, if `contrary`, the other way at each fork that allows it."""
        return self.taking(
            [detour for detour in self.detours if contrary and detour.for_contrary], skill
        )

    def through(self, path: Path, row: int, skill: float) -> Plan | None:
        """A plan that passes there, if any does."""
        if _passes(self.lap, path, row):
            return self.taking([], skill)
        for detour in self.detours:
            if _passes(detour.waypoints, path, row):
                return self.taking([detour], skill)
        return None

    def taking(self, detours: list[Detour], skill: float) -> Plan:
        waypoints: list[Waypoint] = []
        # The last detour may run over the seam, and cover the first spans of the lap.
        done = max(detours[-1].first + detours[-1].spans - len(self.lap), 0) if detours else 0
        for detour in detours:
            waypoints += self.lap[done : detour.first] + detour.waypoints
            done = detour.first + detour.spans
        return Plan(waypoints + self.lap[done:], self.closed, skill)


def with_braking(limits: list[float], braking: list[float], closed: bool) -> list[float]:
    """Each span's limit, lowered to leave room to brake for what follows."""
    braked, count = list(limits), len(limits)
    for span in range((2 * count if closed else count) - 2, -1, -1):
        here, ahead = span % count, braked[(span + 1) % count]
        braked[here] = min(braked[here], sqrt(ahead * ahead + braking[here]))
    return braked


def _passes(waypoints: list[Waypoint], path: Path, row: int) -> bool:
    return row in [point.row for point in waypoints if point.path is path]
