"""How a bot means to drive a route: its speed, its line and its swings."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import inf, sqrt

import numpy as np

from ..track import arrays
from .course import Course
from .jumps import flight
from .route import Route
from .tuning import GRAVITY, Tuning
from .vec import Vec

# Shares of the car's limits that the best bot uses. The rest is for corrections.
CORNERING, BRAKING, CRESTING = 0.9, 0.85, 0.8
MAX_ROLL_RATE = 3.0  # rad/s
MIN_SPEED = 3.0  # m/s
JUMP_MARGIN = 0.08  # of the speed, kept from falling short and from overshooting
PAD_APPROACH = 70  # spans over which the line moves across to a pad


@dataclass(frozen=True)
class Swing:
    anchor: Vec
    start: int  # spans of the route
    stop: int
    speed: float  # m/s at the start
    entry: float  # m right of the centre line at the start


@dataclass(frozen=True, eq=False)
class Plan:
    route: Route
    limits: list[float]  # m/s in each span, with room to brake for what follows
    speeds: list[float]  # m/s that the car will really have there
    offsets: list[float]  # m right of the centre line
    swings: tuple[Swing, ...]
    time: float  # s for the route; infinite if a gap cannot be cleared


def make_plan(
    course: Course, route: Route, skill: float = 1.0, swings: Sequence[Swing] = ()
) -> Plan:
    """`skill`, up to 1, is how near the limits of grip and brakes it goes."""
    tuning, rows, count = course.tuning, route.rows, len(route)
    limits = corner_speeds(route, tuning, skill)
    limits[~route.solid] = inf
    offsets = _pad_offsets(course, route)
    swung = np.full(count, False)
    for swing in swings:
        spans = np.arange(swing.start, swing.stop) % count
        limits[spans], swung[spans] = inf, True
        limits[swing.start] = swing.speed
        offsets[np.arange(swing.start - PAD_APPROACH, swing.stop) % count] = swing.entry

    gains = (
        2 * BRAKING * skill * tuning.deceleration * rows.step * (route.solid & ~swung)
    ).tolist()
    braked = _with_braking(limits.tolist(), gains, route.closed, swung.tolist())
    needs = {}
    for gap in route.gaps:
        if not swung[gap[0]]:
            needs[gap[0]], limits[gap[0]] = _jump_speeds(route, gap, tuning, braked)
            limits[np.arange(gap[0] + 1, gap[1]) % count] = inf
    if needs:
        braked = _with_braking(
            limits.tolist(), gains, route.closed, (swung | ~route.solid).tolist()
        )
    speeds = _with_thrust(braked, route, tuning)
    possible = all(speeds[lip] >= least for lip, least in needs.items())
    time = float((rows.step / speeds).sum()) if possible else inf
    return Plan(route, braked, speeds, offsets.tolist(), tuple(swings), time)


def corner_speeds(route: Route, tuning: Tuning, skill: float = 1.0) -> arrays.Floats:
    """The most that grip, steering, adhesion and roll allow in each span by itself."""
    rows = route.rows
    bend, crest, roll = (
        np.maximum(angle / rows.step, 1e-9)
        for angle in (np.abs(rows.bend), -rows.pitch, np.abs(rows.twist))
    )
    limits = np.minimum.reduce(
        [
            np.sqrt(CORNERING * skill * tuning.grip * GRAVITY / bend),
            CORNERING * tuning.turn_rate / bend,
            np.sqrt(CRESTING * (1 + tuning.adhesion) * GRAVITY / crest),
            MAX_ROLL_RATE / roll,
        ]
    )
    return np.clip(limits, MIN_SPEED, 2 * tuning.top_speed)


def _with_braking(
    limits: list[float], gains: list[float], closed: bool, committed: list[bool]
) -> list[float]:
    """In committed spans the car is flying or on the rope, and what follows was allowed for."""
    count = len(limits)
    for span in range((2 * count if closed else count) - 2, -1, -1):
        here = span % count
        if not committed[here]:
            ahead = limits[(span + 1) % count]
            limits[here] = min(limits[here], sqrt(ahead * ahead + gains[here]))
    return limits


def _with_thrust(limits: list[float], route: Route, tuning: Tuning) -> list[float]:
    gains = (2 * tuning.acceleration * route.rows.step * route.solid).tolist()
    speeds, speed, count = [0.0] * len(limits), MIN_SPEED, len(limits)
    for span in range(2 * count if route.closed else count):
        here = span % count
        gain = gains[here] * max(1 - (speed / tuning.top_speed) ** 2, 0.0)
        speeds[here] = speed = min(sqrt(speed * speed + gain), limits[here])
    return speeds


def _jump_speeds(
    route: Route, gap: tuple[int, int], tuning: Tuning, limits: list[float]
) -> tuple[float, float]:
    """The least speed that clears a gap, and the best to take it at."""
    tried = np.geomspace(8.0, 1.3 * tuning.top_speed, 40).tolist()
    landings = [(speed, flight(route, gap, speed, tuning).landing) for speed in tried]
    clearing = [speed for speed, landing in landings if landing is not None]
    if not clearing:
        return inf, inf
    settled = [
        s for s, at in landings if at is not None and s < limits[route.moved(at, round(s / 4))]
    ]
    least = clearing[0] * (1 + JUMP_MARGIN)
    best = max(least, (settled or clearing[:1])[-1] * (1 - JUMP_MARGIN))
    return clearing[0], min(best, (clearing[0] + clearing[-1]) / 2) if best > clearing[-1] else best


def _pad_offsets(course: Course, route: Route) -> arrays.Floats:
    offsets = np.zeros(len(route))
    for pad in course.furniture.pads:
        path = course.road.paths[course.track.paths.index(pad.frame.path)]
        if path in route.paths:
            span = route.span_near(path, path.row_at(pad.frame.distance))
            offset = pad.frame.position - route.rows.position[span]
            if route.places[span][0] is path and abs(offset @ route.rows.forward[span]) < 2:
                spans = [route.moved(span, -k) for k in range(PAD_APPROACH)]
                offsets[spans] = offset @ route.rows.binormal[span]
    return offsets
