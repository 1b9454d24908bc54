"""How a bot means to drive a route: its speed, its line and its swings."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import inf, sqrt

import numpy as np

from ..common import arrays
from ..sim.base.tuning import CAR_WIDTH, GRAVITY, Tuning
from ..sim.base.vec import Vec
from ..sim.road.course import Course
from ..sim.vehicles.hover import BOOST, BOOST_TIME, COAST_DRAG
from .jumps import flight
from .line import DrivingLine
from .route import Route

# Shares of the car's limits that the best bot uses. The rest is for corrections.
CORNERING, BRAKING, CRESTING = 0.9, 0.85, 0.8
MAX_ROLL_RATE = 3.0  # rad/s
MIN_SPEED = 3.0  # m/s
JUMP_MARGIN = 0.08  # of the speed, kept from falling short and from overshooting
SWING_APPROACH = 110  # spans over which the line moves across for a swing


@dataclass(frozen=True)
class Swing:
    anchor: Vec
    start: int  # spans of the route
    stop: int
    speed: float  # m/s at the start
    entry: float  # m right of the centre line at the start


@dataclass(frozen=True, eq=False)
class Plan:
    line: DrivingLine
    skill: float
    limits: list[float]  # m/s in each span, with room to brake for what follows
    speeds: list[float]  # m/s that the car will really have there, on a flying lap
    swings: tuple[Swing, ...]
    time: float  # s for the route; infinite if a gap cannot be cleared

    @property
    def route(self) -> Route:
        return self.line.route


def make_plan(
    course: Course, line: DrivingLine, skill: float = 1.0, swings: Sequence[Swing] = ()
) -> Plan:
    """`skill`, up to 1, is how near the limits of grip and brakes it goes."""
    tuning, route, count = course.tuning, line.route, len(line.route)
    limits = corner_speeds(line, tuning, skill)
    limits[~route.solid] = inf
    swung = np.full(count, False)
    for swing in swings:
        spans = np.arange(swing.start, swing.stop) % count
        limits[spans], swung[spans] = inf, True
        limits[swing.start] = swing.speed

    braked = _with_braking(limits, line, tuning, skill, swung)
    needs = {}
    for gap in route.gaps:
        if not swung[gap[0]]:
            needs[gap[0]], limits[gap[0]] = _jump_speeds(route, gap, tuning, braked)
            limits[np.arange(gap[0] + 1, gap[1]) % count] = inf
    if needs:
        braked = _with_braking(limits, line, tuning, skill, swung | ~route.solid)
    speeds = with_thrust(braked, line, tuning)
    possible = all(speeds[lip] >= least for lip, least in needs.items())
    time = float((line.lengths / speeds).sum()) if possible else inf
    return Plan(line, skill, braked, speeds, tuple(swings), time)


def flat_out(line: DrivingLine, tuning: Tuning) -> Plan:
    """Of a driver who brakes for corners alone, and not for crests, rolls or jumps."""
    limits = np.where(line.route.solid, grip_speeds(line.curvature, tuning), inf)
    braked = _with_braking(limits, line, tuning, 1.0, ~line.route.solid)
    speeds = with_thrust(braked, line, tuning)
    return Plan(line, 1.0, braked, speeds, (), float((line.lengths / speeds).sum()))


def flying_limits(plan: Plan, tuning: Tuning) -> list[float]:
    """For a flyer, which keeps to the middle, and must steer round loops and crests as well."""
    rows, route = plan.route.rows, plan.route
    bends = np.hypot(rows.bend, rows.pitch) / rows.step
    bends = bends[route.around(np.arange(len(route))[:, None] + np.arange(-5, 6))].mean(axis=1)
    limits = grip_speeds(bends, tuning, plan.skill)
    return _with_braking(limits, plan.line, tuning, plan.skill, np.full(len(route), False))


def lined_up(line: DrivingLine, swing: Swing) -> DrivingLine:
    """The line moved across to where the swing starts, and back after it."""
    spans = np.arange(swing.start - SWING_APPROACH, swing.stop + SWING_APPROACH)
    inside = np.minimum(spans - spans[0], spans[-1] - spans)
    share = arrays.smoothstep(inside / (0.8 * SWING_APPROACH))
    wanted = swing.entry * np.interp(spans, (swing.start, swing.stop), (1, 0))
    spans, offsets = line.route.around(spans), line.offsets.copy()
    offsets[spans] += share * (wanted - offsets[spans])
    return replace(line, offsets=offsets)


def grip_speeds(curvature: arrays.Floats, tuning: Tuning, skill: float = 1.0) -> arrays.Floats:
    """The most that grip and steering allow."""
    bend = np.maximum(np.abs(curvature), 1e-9)
    limits = np.minimum(
        np.sqrt(CORNERING * skill * tuning.grip * GRAVITY / bend),
        CORNERING * tuning.turn_rate / bend,
    )
    return np.clip(limits, MIN_SPEED, 2 * tuning.top_speed)


def corner_speeds(line: DrivingLine, tuning: Tuning, skill: float = 1.0) -> arrays.Floats:
    """The most that grip, steering, adhesion and roll allow in each span by itself."""
    rows = line.route.rows
    crest, roll = (
        np.maximum(angle / rows.step, 1e-9) for angle in (-rows.pitch, np.abs(rows.twist))
    )
    held = np.minimum(
        np.sqrt(CRESTING * (1 + tuning.adhesion) * GRAVITY / crest), MAX_ROLL_RATE / roll
    )
    return np.minimum(grip_speeds(line.curvature, tuning, skill), np.maximum(held, MIN_SPEED))


def _with_braking(
    limits: arrays.Floats, line: DrivingLine, tuning: Tuning, skill: float, committed: arrays.Bools
) -> list[float]:
    """In committed spans the car is flying or on the rope, and what follows was allowed for."""
    gains = 2 * BRAKING * skill * tuning.deceleration * line.lengths * line.route.solid
    gain: list[float] = np.where(committed, inf, gains).tolist()
    braked: list[float] = limits.tolist()
    count = len(braked)
    for span in range((2 * count if line.route.closed else count) - 2, -1, -1):
        here, ahead = span % count, braked[(span + 1) % count]
        braked[here] = min(braked[here], sqrt(ahead * ahead + gain[here]))
    return braked


def with_thrust(
    limits: list[float], line: DrivingLine, tuning: Tuning, start: int | None = None
) -> list[float]:
    """The speed in each span: of a flying lap, or of one from rest in the span `start`."""
    route, count = line.route, len(limits)
    lengths, solid = line.lengths.tolist(), route.solid.tolist()
    pads = {
        span: length
        for span, offset, (width, length) in route.pads
        if abs(line.offsets[span] - offset) < (width + CAR_WIDTH) / 2
    }
    spans = range((start or 0), count + (start or 0) if route.closed else count)
    speeds, speed, boost = [MIN_SPEED] * count, 0.0, 0.0
    thrust, top = tuning.acceleration, tuning.top_speed
    for span in range(2 * count) if route.closed and start is None else spans:
        here = span % count
        if here in pads:
            boost = BOOST_TIME + pads[here] / max(speed, MIN_SPEED)
        push = thrust * (1 - (speed / top) ** 2) if speed <= top else -COAST_DRAG * speed
        if boost > 0:
            push += BOOST
            boost -= lengths[here] / max(speed, MIN_SPEED)
        speed = sqrt(max(speed * speed + 2 * push * lengths[here] * solid[here], MIN_SPEED**2))
        if speed > limits[here]:
            speed, boost = limits[here], 0.0  # braking ends a boost
        speeds[here] = speed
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
