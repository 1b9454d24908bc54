"""Bakes a schedule into the plain waypoints that a bot follows."""

import numpy as np

from ..sim.road.plans import Plan, Waypoint
from .planning import SWING_APPROACH, Schedule

HOOK_LEAD = 20  # spans before a swing at which the hook is fired
NARROWING = np.arange(0, 45, 3)  # spans ahead: it must be in before the road narrows


def waypoints_of(schedule: Schedule) -> list[Waypoint]:
    line, route = schedule.line, schedule.route
    ahead = route.around(np.arange(len(route))[:, None] + NARROWING)
    low = np.minimum(line.low[ahead].max(axis=1), line.offsets)
    high = np.maximum(line.high[ahead].min(axis=1), line.offsets)
    hook = np.full(len(route), False)
    for swing in schedule.swings:
        hook[route.around(np.arange(swing.start - HOOK_LEAD, swing.stop))] = True
        spans = route.around(np.arange(swing.start - SWING_APPROACH, swing.stop))
        low[spans] = high[spans] = line.offsets[spans]
    columns = (
        *(line.offsets, line.headings, line.lengths, line.curvature),
        *(route.rows.bend / route.rows.step, low, high),
        *(schedule.own_limits, schedule.grip_limits, schedule.braking, hook),
    )
    paths, rows = zip(*route.places, strict=True)
    return list(map(Waypoint, paths, rows, *(column.tolist() for column in columns)))


def plan_of(schedule: Schedule) -> Plan:
    """For the best bot."""
    return Plan(waypoints_of(schedule), schedule.route.closed)
