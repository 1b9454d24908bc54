"""How fast the best bot can drive a line, with its jumps and its swings."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import inf, sqrt

import numpy as np

from ..common import arrays
from ..common.arrays import Bools, Floats, Ints
from ..sim.base.tuning import (
    AIR_BRAKE_DRAG,
    BOOST,
    BOOST_TIME,
    CAR_WIDTH,
    GRAVITY,
    MAX_PACE,
    Tuning,
    VehicleKind,
)
from ..sim.road.plans import MIN_SPEED, Plan, Waypoint, with_braking
from .jumps import flight
from .line import WANDER, DrivingLine
from .passes import Swing, roped, speed_gains
from .route import TrackRoute

# Shares of the car's limits that the best bot uses. The rest is for corrections.
CORNERING, BRAKING, CRESTING = 0.9, 0.85, 0.8
SURE_CORNERING = 0.97  # for a vehicle whose path does not lag its steering
MAX_ROLL_RATE = 3.0  # rad/s
JUMP_MARGIN = 0.08  # of the speed, kept from falling short and from overshooting
TAKE_OFF = 12  # spans at the top of a ramp in which the road need not hold the car
RUN_UP_PACE = 0.9  # of top speed; a jump that needs more counts on a pad or a swing
HALF_PIPE_LOAD = 1.85  # times its cornering: a bend that hard takes a car far up the wall
REVERSAL_LOAD = 1.0  # times its cornering, where one bend turns into the other
ROPE_BLUR = 8  # spans beyond each end of a swing into which the line's curvature is smeared
PIPE_EXIT = 0.6  # s before the end of a pipe by which the bot is back on its floor
PIPE_JUMP = 0.75  # s before a gap, where it must also have stopped sliding down
REVERSAL = np.arange(-40, 41, 5)  # spans
NARROWING = np.arange(0, 45, 3)  # spans ahead: it must be in before the road narrows


@dataclass(frozen=True, eq=False)
class Schedule:
    """The speeds along a line, with one value for each span."""

    line: DrivingLine
    own_limits: Floats  # m/s, for the span by itself
    grip_limits: Floats  # m/s that grip alone allows
    braking: Floats  # m²/s² that it can take off the square of its speed
    swings: tuple[Swing, ...] = ()
    needs: tuple[tuple[int, float], ...] = ()  # each gap's lip, and the least speed there

    @property
    def route(self) -> TrackRoute:
        return self.line.route

    @cached_property
    def limits(self) -> list[float]:
        """Each span's speed limit, lowered to leave room to brake for what follows."""
        return with_braking(self.own_limits.tolist(), self.braking.tolist(), self.route.closed)

    @cached_property
    def speeds(self) -> list[float]:
        """The speed that the vehicle really has in each span, on a flying lap."""
        return with_thrust(self.limits, self.line, swings=self.swings)

    @property
    def time(self) -> float:
        return float((self.line.lengths / self.speeds).sum())

    @property
    def missed_gaps(self) -> list[int]:
        """The span at the lip of each gap that cannot be cleared."""
        return [lip for lip, least in self.needs if self.speeds[lip] < least]


def make_schedule(
    line: DrivingLine, swings: Sequence[Swing] = (), exit_limit: float = inf
) -> Schedule:
    """Plans the best bot's speeds along a line. If that is only a stretch, `exit_limit` is the
    speed that the road after it allows."""
    route, count = line.route, len(line.route)
    tuning, solid = route.course.tuning, route.rows.solid
    swung, piped = roped(route, swings), _deep_in_pipes(route)
    gripping = solid & ~roped(route, swings, ROPE_BLUR) & ~piped
    limits = np.where(gripping, grip_speeds(line.curvature, tuning, line.footing.grip), inf)
    clinging = np.where(solid & ~(piped & route.rows.pipe), _clinging_speeds(route), inf)
    if len(rimmed := np.flatnonzero(piped & route.rows.half_pipe)):
        limits[rimmed] = _below_rim(line, rimmed)
    for swing in swings:
        spans = route.around(np.arange(swing.start, swing.stop))
        limits[spans] = limits[spans].clip(max=swing.speed)
    limits[-1] = min(limits[-1], exit_limit)
    grip = np.where(gripping, _holding_speeds(line.curvature / line.footing.grip, tuning), inf)
    braking = _braking(line, np.full(count, False))
    schedule = Schedule(line, np.minimum(limits, clinging), grip, braking, tuple(swings))
    needs = []
    for gap in route.gaps:
        if not swung[gap[0]]:
            least, limits[gap[0]] = _jump_speeds(route, gap, tuning, schedule.limits)
            limits[np.arange(gap[0] + 1, gap[1]) % count] = inf
            needs.append((gap[0], least))
            ramp = route.around(gap[0] - np.arange(TAKE_OFF))
            if clinging[ramp].min() < limits[gap[0]]:
                clinging[ramp] = clinging[ramp].clip(_early_speed(schedule, gap, ramp))
    braking = _braking(line, ~solid & ~swung)
    schedule = replace(
        schedule, own_limits=np.minimum(limits, clinging), braking=braking, needs=tuple(needs)
    )
    # To go light over a crest, such as the top of the ramp, is better than to fall short.
    if short := [(lip, v) for lip, v in needs if schedule.speeds[lip] < v * (1 + JUMP_MARGIN)]:
        clinging = np.maximum(clinging, _run_up_speeds(line, short))
        return replace(schedule, own_limits=np.minimum(limits, clinging))
    return schedule


def flat_out(line: DrivingLine) -> Schedule:
    """Plans the speeds of a driver who brakes for corners alone, and not for crests, rolls or
    jumps."""
    solid = line.route.rows.solid
    gripping = solid & ~(_deep_in_pipes(line.route) & line.route.rows.pipe)
    gripped = grip_speeds(line.curvature, line.route.course.tuning, line.footing.grip)
    limits = np.where(gripping, gripped, inf)
    return Schedule(line, limits, limits, _braking(line, ~solid))


def flown(line: DrivingLine) -> Schedule:
    """Plans the speeds of a flyer, which must steer round loops and crests as well as corners."""
    route, rows, tuning = line.route, line.route.rows, line.route.course.tuning
    bends = np.hypot(line.curvature, rows.pitch / rows.step)
    bends = bends[route.around(np.arange(len(route))[:, None] + np.arange(-5, 6))].mean(axis=1)
    braking = _braking(line, np.full(len(route), False))
    return Schedule(line, grip_speeds(bends, tuning), _holding_speeds(bends, tuning), braking)


def waypoints_of(schedule: Schedule) -> list[Waypoint]:
    """Bakes a schedule into the plain waypoints that a bot follows."""
    line, route = schedule.line, schedule.route
    ahead = route.around(np.arange(len(route))[:, None] + NARROWING)
    low, high = _clear_of_strips(line)
    low = np.minimum(low[ahead].max(axis=1), line.offsets)
    high = np.maximum(high[ahead].min(axis=1), line.offsets)
    hook = np.full(len(route), False)
    for swing in schedule.swings:
        hook[route.around(np.arange(swing.fire, swing.stop))] = True
    columns = (
        *(line.offsets, line.headings, line.lengths, line.curvature),
        *(route.rows.bend / route.rows.step, low, high),
        *(schedule.own_limits, schedule.grip_limits, _run_up_speeds(line, schedule.needs)),
        *(schedule.braking, hook),
    )
    paths, rows = zip(*route.places, strict=True)
    return list(map(Waypoint, paths, rows, *(column.tolist() for column in columns)))


def _clear_of_strips(line: DrivingLine) -> tuple[Floats, Floats]:
    """Returns the least and most offset that a bot may dodge to without touching a strip that would
    hinder it."""
    low, high = line.low.copy(), line.high.copy()
    for strip, spans, sides in line.route.strips:
        if strip.hinders and line.route.course.tuning.handling is not VehicleKind.FLYER:
            (left, right), own = sides.T, line.offsets[spans]
            low[spans] = np.maximum(low[spans], np.where(own > right, right + WANDER, -inf))
            high[spans] = np.minimum(high[spans], np.where(own < left, left - WANDER, inf))
    return low, high


def plan_of(schedule: Schedule) -> Plan:
    """Makes the best bot's plan from a schedule."""
    return Plan(waypoints_of(schedule), schedule.route)


def _holding_speeds(curvature: Floats, tuning: Tuning) -> Floats:
    slides = tuning.handling in (VehicleKind.HOVER, VehicleKind.FLYER)
    share = CORNERING if slides else SURE_CORNERING
    return np.sqrt(share * tuning.cornering / np.maximum(np.abs(curvature), 1e-9))


def grip_speeds(curvature: Floats, tuning: Tuning, grip: Floats | float = 1.0) -> Floats:
    """Returns the highest speeds that grip and steering allow. `grip` is the ground's."""
    steered = CORNERING * tuning.turn_rate / np.maximum(np.abs(curvature), 1e-9)
    limits = np.minimum(_holding_speeds(curvature / grip, tuning), steered)
    return np.clip(limits, MIN_SPEED, 2 * tuning.top_speed)


def _clinging_speeds(route: TrackRoute) -> Floats:
    """Returns the highest speeds that adhesion over crests, and the rate of roll, allow."""
    rows, tuning = route.rows, route.course.tuning
    crest, roll = (
        np.maximum(angle / rows.step, 1e-9) for angle in (-rows.pitch, np.abs(rows.twist))
    )
    held = np.minimum(
        np.sqrt(CRESTING * (1 + tuning.adhesion) * GRAVITY / crest), MAX_ROLL_RATE / roll
    )
    return held.clip(MIN_SPEED, 2 * tuning.top_speed)


def _below_rim(line: DrivingLine, spans: Ints) -> Floats:
    """Returns the highest speeds that keep a car within a half-pipe in these spans. They are lower
    where one hard bend turns into the other, which could fling it out."""
    tuning, route = line.route.course.tuning, line.route
    near = line.curvature[route.around(spans[:, None] + REVERSAL)]
    both_ways = np.minimum(near.max(axis=1), -near.min(axis=1)).clip(1e-9)
    own = np.abs(line.curvature[spans]).clip(1e-9)
    cornering = tuning.cornering * line.footing.grip[spans]
    return np.sqrt(cornering * np.minimum(HALF_PIPE_LOAD / own, REVERSAL_LOAD / both_ways))


def _deep_in_pipes(route: TrackRoute) -> Bools:
    """Marks the spans in which a pipe's wall does the turning, and not grip. They end short of each
    pipe's exit."""
    tuning, found = route.course.tuning, np.full(len(route), False)
    for start, stop in arrays.runs(route.rows.pipe | route.rows.half_pipe, route.closed):
        if stop - start < len(route) and (route.closed or stop < len(route)):
            lead = PIPE_EXIT if route.rows.solid[stop % len(route)] else PIPE_JUMP
            stop -= round(lead * tuning.top_speed)
        found[route.around(np.arange(start, stop))] = True
    return found


def _braking(line: DrivingLine, committed: Bools) -> Floats:
    """Returns how much braking can take off the square of the speed in each span. It is infinite in
    `committed` spans, where the car is in a jump whose speed allows for what follows."""
    rate = 2 * BRAKING * line.route.course.tuning.deceleration * line.footing.grip
    return np.where(committed, inf, rate * line.lengths * line.route.rows.solid)


def with_thrust(
    limits: list[float], line: DrivingLine, start: int | None = None, swings: Sequence[Swing] = ()
) -> list[float]:
    """The speed in each span: of a flying lap, or of one from rest in the span `start`."""
    route, count, tuning = line.route, len(limits), line.route.course.tuning
    lengths, solid = line.lengths.tolist(), route.rows.solid.tolist()
    hovers = tuning.handling is VehicleKind.HOVER
    gains = speed_gains(route, swings).tolist()
    fastest = MAX_PACE * tuning.top_speed if hovers else inf
    gripping = ~(roped(route, swings) | route.rows.pipe) & bool(hovers and tuning.air_brake)
    # One over the square of the speed above which an air brake is out.
    drifting = (
        np.abs(line.curvature) * gripping / (tuning.grip * GRAVITY * line.footing.grip)
    ).tolist()
    on_strips = _strip_effects(line)
    pads = {
        span: pad.length
        for span, offset, pad in route.pads
        if abs(line.offsets[span] - offset) < (pad.width + CAR_WIDTH) / 2
    }
    spans = range((start or 0), count + (start or 0) if route.closed else count)
    speeds, speed, boost = [MIN_SPEED] * count, route.entry_speed, 0.0
    for span in range(2 * count) if route.closed and start is None else spans:
        here = span % count
        if here in pads:
            boost = BOOST_TIME + pads[here] / max(speed, MIN_SPEED)
        if here in on_strips:
            push = _push_on_strip(tuning, speed, lengths[here], *on_strips[here])
        elif hovers:
            push = tuning.thrust_at(speed, 1.0)
        else:  # a steady rate toward top speed, from below or above
            push = (tuning.top_speed**2 - speed * speed) / (2 * lengths[here])
            push = max(min(push, tuning.acceleration), -tuning.coast)
        if speed * speed * drifting[here] > 1:
            push -= AIR_BRAKE_DRAG[1] * speed
        if boost > 0:
            push += BOOST * (speed < fastest)
            boost -= lengths[here] / max(speed, MIN_SPEED)
        speed = sqrt(max(speed * speed + 2 * push * lengths[here] * solid[here], MIN_SPEED**2))
        speed += gains[here] * (speed < fastest)
        if speed > limits[here]:
            speed, boost = limits[here], 0.0  # braking ends a boost
            if span >= count and start is None and speeds[here] == speed:
                break  # from here on, the second lap is the first again
        speeds[here] = speed
    return speeds


def _strip_effects(line: DrivingLine) -> dict[int, list[float]]:
    """The grip, drag and boost of each span in which they are not those of bare road."""
    grip, drag, boost = line.footing
    spans = np.flatnonzero((grip != 1) | (drag > 0) | (boost > 0))
    return dict(zip(spans.tolist(), np.array(line.footing).T[spans].tolist(), strict=True))


def _push_on_strip(
    tuning: Tuning, speed: float, length: float, grip: float, drag: float, boost: float
) -> float:
    """The mean m/s² over a span, at full throttle."""
    boost *= speed < MAX_PACE * tuning.top_speed
    if tuning.handling is VehicleKind.HOVER:
        return tuning.thrust_at(speed, 1.0) - drag * speed + boost
    push, traction = (tuning.top_speed_against(drag) ** 2 - speed**2) / (2 * length), min(grip, 1.0)
    least = -tuning.coast * traction - drag * speed
    return max(min(push, tuning.acceleration * traction), least) + boost


def _run_up_speeds(line: DrivingLine, needs: Sequence[tuple[int, float]]) -> Floats:
    """Returns the least speed in each span from which thrust reaches the speed needed at each lip,
    with a margin."""
    route, tuning = line.route, line.route.course.tuning
    found = np.zeros(len(route))
    for lip, least in needs:
        if least < inf:
            speed = least * (1 + JUMP_MARGIN)
            push = tuning.thrust_at(min(speed, RUN_UP_PACE * tuning.top_speed), 1.0)
            spans = route.around(lip - np.arange(len(route) if route.closed else lip + 1))
            run = (line.lengths * route.rows.solid)[spans].cumsum()
            found[spans] = np.maximum(found[spans], np.sqrt((speed**2 - 2 * push * run).clip(0)))
    return found


def _early_speed(schedule: Schedule, gap: tuple[int, int], ramp: Ints) -> float:
    """Returns the highest speed at which a car lands well if it takes off where the ramp is
    steepest."""
    route = schedule.route
    early = int(route.rows.forward[ramp, 2].argmax())
    longer = int(ramp[early]), int(ramp[early]) + early + gap[1] - gap[0]
    best = _jump_speeds(route, longer, route.course.tuning, schedule.limits)[1]
    return best if best < inf else 0.0


def _jump_speeds(
    route: TrackRoute, gap: tuple[int, int], tuning: Tuning, limits: list[float]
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
