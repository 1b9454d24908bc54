"""Whether each gap can be jumped, found by jumping it."""

from collections.abc import Callable, Iterator
from enum import Enum, auto
from math import sqrt
from typing import NamedTuple

import numpy as np

from ...common.arrays import Floats
from ...common.findings import Finding
from ...course.jumps import MAX_FLIGHT, Flight, Obstruction, flight, obstruction
from ...course.planning import Schedule
from ...sim.base.tuning import Tuning
from .places import finding, other_road
from .trials import Trials

RUN_UP = 0.4  # s before the lip at which a trial starts, for the springs to settle
SETTLED = 30  # steps low over the road that make a landing
MAX_SPEED = 3.0  # times top speed, beyond which no speed is named
SLOW = 0.7  # of the expected speed


class JumpResult(Enum):
    SHORT = auto()
    LANDED = auto()
    BEYOND = auto()


class Arc(NamedTuple):
    pace: str  # "Slow", "Expected" or "Top"
    speed: float  # m/s
    points: Floats
    lands: bool


def jump(trials: Trials, gap: tuple[int, int], speed: float) -> JumpResult:
    route = trials.route
    first = route.moved(gap[0], -max(round(RUN_UP * speed), 3))
    far_side = (gap[0] - first) % len(route) + gap[1] - gap[0]
    across, low = False, 0
    for racer, covered in trials.run(first, far_side + round(MAX_FLIGHT * speed), speed):
        vehicle = racer.vehicle
        if covered >= far_side and not across:
            if route.follow(route.moved(first, covered), vehicle.center)[1].height < 0:
                return JumpResult.SHORT
            across = True
        low = low + 1 if across and vehicle.contact and vehicle.contact.height < 3 else 0
        if low == SETTLED or (low and racer.timing.sprint_over):
            return JumpResult.LANDED
    return JumpResult.BEYOND if across else JumpResult.SHORT


def least_speed(trials: Trials, gap: tuple[int, int], too_slow: float) -> float | None:
    """Finds the least speed that clears a gap, or None if no likely speed does."""

    def reaches(speed: float) -> bool:
        return jump(trials, gap, speed) is not JumpResult.SHORT

    while not reaches(1.3 * too_slow):
        too_slow *= 1.3
        if too_slow > MAX_SPEED * trials.course.tuning.top_speed:
            return None
    return _threshold(reaches, too_slow, 1.3 * too_slow)


def _threshold(is_above: Callable[[float], bool], low: float, high: float) -> float:
    while high > 1.005 * low:
        middle = sqrt(low * high)
        low, high = (low, middle) if is_above(middle) else (middle, high)
    return high


def gap_findings(
    trials: Trials, gaps: list[tuple[int, int]], planned: Schedule
) -> Iterator[Finding]:
    """Yields a finding for each gap that is blocked, too long or overshot. `planned` is the bot's
    schedule. A circuit's first lap may arrive slower than the rest."""
    schedule = trials.schedule
    grid = trials.course.markers.grid[0][0]
    for gap in gaps:
        lip = schedule.route.row_at(gap[0])
        if not (trials.lap or schedule.route.closed) and gap[1] <= schedule.route.span_at(grid):
            continue  # behind the start of a sprint
        slowest, fastest = trials.arrivals(gap[0])
        if blocked := _blocked(trials, gap, (planned.speeds[gap[0]], slowest, fastest)):
            yield blocked
        elif jump(trials, gap, slowest) is JumpResult.SHORT:
            need = least_speed(trials, gap, slowest)
            message = "The gap at {at} cannot be cleared at any speed; raise the ramp or shorten it"
            if need:
                message = (
                    f"The gap at {{at}} needs {need:.0f} m/s; the car arrives at {slowest:.0f}"
                )
                message += " on its first lap" * (fastest > need)
            yield finding(lip, "error", "gap", message, slowest, need)
        elif jump(trials, gap, fastest) is not JumpResult.LANDED:
            if most := _most_speed(trials, gap, fastest):
                message = (
                    f"The gap at {{at}} is overshot above {most:.0f} m/s; "
                    f"the car arrives at {fastest:.0f}"
                )
                yield finding(lip, "warning", "gap", message, fastest, most)
            else:
                message = "The jump at {at} lands off the road at any speed; line up its far side"
                yield finding(lip, "error", "gap", message)


def _blocked(trials: Trials, gap: tuple[int, int], speeds: tuple[float, ...]) -> Finding | None:
    """Returns a finding if a jump that is long enough hits another road or scenery on the way."""
    route, course = trials.route, trials.course
    for speed in speeds:
        flown = flight(route, gap, speed, course.tuning)
        if not flown.short and (met := obstruction(route, gap, flown.points)):
            road = met.road
            what = other_road(course.ribbon_of(road.path)) if road else "scenery"
            message = f"The jump at {{at}} runs into {what}, when taken at {speed:.0f} m/s"
            others = ((road.path.number, road.distance),) if road else ()
            return finding(route.row_at(gap[0]), "error", "gap", message, others=others)
    return None


def _most_speed(trials: Trials, gap: tuple[int, int], too_fast: float) -> float | None:
    """Finds the highest speed that lands on the road, or None if no speed does."""
    while (outcome := jump(trials, gap, too_fast / 1.06)) is JumpResult.BEYOND and too_fast > 5:
        too_fast /= 1.06
    if outcome is not JumpResult.LANDED:
        return None
    return _threshold(
        lambda v: jump(trials, gap, v) is JumpResult.BEYOND, too_fast / 1.06, too_fast
    )


def arcs(schedule: Schedule, gap: tuple[int, int], tuning: Tuning) -> Iterator[Arc]:
    expected = schedule.speeds[gap[0]]
    for pace, speed in (
        ("Slow", SLOW * expected),
        ("Expected", expected),
        ("Top", tuning.top_speed),
    ):
        flown = flight(schedule.route, gap, speed, tuning)
        yield arc_of(pace, speed, flown, obstruction(schedule.route, gap, flown.points))


def arc_of(pace: str, speed: float, flown: Flight, met: Obstruction | None) -> Arc:
    """Makes the arc that is drawn for a flight. It ends at the first thing that it hits."""
    points = flown.points[: met.point + 1] if met else flown.points
    return Arc(pace, speed, np.array(points), flown.landing is not None and not met)
