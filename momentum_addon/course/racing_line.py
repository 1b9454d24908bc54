"""The line that the best bot drives, and the speeds and times predicted for it."""

from dataclasses import dataclass

import numpy as np

from ..common.arrays import Floats
from .planning import Schedule, with_thrust


@dataclass(frozen=True, eq=False)
class RacingLine:
    """Points about a meter apart, on the deck. A closed line does not repeat its first."""

    position: Floats  # track space
    speed: Floats  # m/s; on a circuit, of a flying lap
    lap_time: float  # s at those speeds, from the start line to the finish
    standing_time: float  # s for a lap from the grid
    closed: bool


def predict(schedule: Schedule) -> RacingLine:
    line, route, markers = schedule.line, schedule.route, schedule.route.course.markers
    standing = standing_speeds(schedule)
    speed = np.array(schedule.speeds) if route.closed else standing
    grid, finish = route.span_at(markers.grid[0][0]), route.span_at(markers.finish)
    entering = np.roll(standing, 1)
    entering[grid] = 0.0
    from_rest = 2 * line.lengths / (entering + standing)
    if route.closed:
        # A lap from the grid passes the spans between it and the line twice.
        again = route.around(grid + np.arange((finish - grid) % len(route)))
        lap_time = (line.lengths / speed).sum()
        standing_time = from_rest.sum() + (line.lengths / speed)[again].sum()
    else:
        lap_time = standing_time = from_rest[grid:finish].sum()
    return RacingLine(line.position, speed, float(lap_time), float(standing_time), route.closed)


def standing_speeds(schedule: Schedule) -> Floats:
    """Returns the speed in each span of the route, on the lap from the grid."""
    grid = schedule.route.span_at(schedule.route.course.markers.grid[0][0])
    return np.array(with_thrust(schedule.limits, schedule.line, grid, schedule.swings))
