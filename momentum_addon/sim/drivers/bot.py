"""A driver that has only a player's inputs."""

from collections.abc import Sequence
from math import atan2, copysign, dist, inf

import numpy as np

from ...course.line import best_line
from ...course.planning import SWING_APPROACH, Plan, make_plan
from ...course.route import Route, choices
from ..base.tuning import CAR_LENGTH, CAR_WIDTH, GRAVITY, Inputs
from ..base.vec import Vec, clamp, dot, sub
from ..road.path import Contact
from ..vehicles.hover import HoverCar
from .racer import Racer

STEERING_LAG = 0.10  # s from the steering to the car's path, made up by looking ahead
AIM_TIME = 0.5  # s ahead to the point on the line that the bot makes for
COURSE_GAIN = 5.0  # 1/s
PEDAL_GAIN = 1.5  # per m/s off the planned speed
STUCK_TIME = 4.0  # s without a new best distance, after which the bot respawns
UNDERSTEER_GAIN = 4.0  # of the pedal, for each full lock that the steering is short of
GRID_AIM, GRID_TIME = 40.0, 3.0  # m and s: off the grid it eases across to the line
CRAWL = 1.5  # m/s
BLOCKED_TIME, REVERSE_TIME = 0.3, 1.0  # s at a crawl before it backs away, and s that it does
GIVE_WAY = 8.0  # m/s slower than a car that it lets by
SLOW = 15.0  # m/s below which braking would not tighten a turn
MAX_AHEAD = 30  # spans
HOOK_LEAD = 20  # spans before a swing at which the hook is fired
TRAFFIC_EVERY = 8  # steps between looks at the other cars


class Headway:
    """Watches that a racer is getting further round."""

    def __init__(self, racer: Racer) -> None:
        self._racer = racer
        self._car: HoverCar | None = None
        self._best = self._best_time = 0.0

    def is_stuck(self) -> bool:
        racer = self._racer
        progress = racer.timing.progress
        if progress > self._best + 1.0 or racer.car is not self._car:
            self._car, self._best, self._best_time = racer.car, progress, racer.time
        return racer.time - self._best_time > STUCK_TIME


class Bot:
    def __init__(self, racer: Racer, plan: Plan, others: Sequence[Racer] = ()) -> None:
        self._racer, self._others = racer, others
        self._car: HoverCar | None = None
        self.span = 0
        self._headway = Headway(racer)
        self._steps = 0
        self._moving_time, self._reverse_until = racer.time, 0.0
        # For traffic: the share of the way to the left or right edge, and the m/s to keep under.
        self._dodge, self._follow = 0.0, inf
        self._intended, self._detour_lap = plan, 0
        self._adopt(plan)

    def _adopt(self, plan: Plan) -> None:
        self.plan = plan
        line, route = plan.line, plan.route
        rows = route.rows
        self._line: list[list[float]] = np.column_stack(
            [line.offsets, line.headings, line.lengths]
        ).tolist()
        self._bends: list[list[float]] = np.column_stack(
            [line.curvature, rows.bend / rows.step]
        ).tolist()
        # It must be in before the road narrows, not once it has.
        ahead = route.around(np.arange(len(route))[:, None] + np.arange(0, 45, 3))
        self._room: list[list[float]] = np.column_stack(
            [
                np.minimum(line.low[ahead].max(axis=1), line.offsets),
                np.maximum(line.high[ahead].min(axis=1), line.offsets),
            ]
        ).tolist()
        self._hooked: set[int] = set()
        for swing in plan.swings:
            self._hooked |= {k % len(route) for k in range(swing.start - HOOK_LEAD, swing.stop)}
            for span in route.around(np.arange(swing.start - SWING_APPROACH, swing.stop)).tolist():
                self._room[span] = [self._line[span][0]] * 2

    def __call__(self) -> Inputs:
        racer = self._racer
        if self.plan is not self._intended and racer.timing.laps != self._detour_lap:
            self._adopt(self._intended)
            self._car = None
        plan = self.plan
        car, route = racer.car, plan.route
        if car is not self._car:
            self._car, self.span = (
                car,
                route.span_near(racer.last_contact.path, racer.last_contact.row),
            )
            self._reverse_until, self._dodge, self._moving_time = 0.0, 0.0, racer.time
        if self._headway.is_stuck():
            return Inputs(respawn=True)

        span, place = route.follow(self.span, car.centre, car.place)
        self.span = span
        hook = span in self._hooked
        if car.place is None:
            self._moving_time = racer.time
            return Inputs(hook=hook)
        speed = car.speed
        if speed > CRAWL:
            self._moving_time = racer.time
        elif racer.time - self._moving_time > BLOCKED_TIME:
            self._moving_time = self._reverse_until = racer.time + REVERSE_TIME
        if place.wall_gap < -CAR_WIDTH and car.place.path is not place.path:
            return self._off_route(car.place, speed)
        self._steps += 1
        if self._others and self._steps % TRAFFIC_EVERY == 0:
            self._watch_traffic(place, span)

        offset, heading, length = self._line[span]
        ahead = route.moved(span, min(int(speed * STEERING_LAG / length + 0.5), MAX_AHEAD))
        bend, road_bend = self._bends[ahead]
        if self._dodge:
            share, edge = abs(self._dodge), self._room[span][self._dodge > 0]
            if edge != offset:
                offset += share * (edge - offset)
                heading -= share * heading
                bend += share * (road_bend - bend)
        limit = min(plan.limits[span], plan.limits[ahead], self._follow)
        if hook and racer.hook.anchor and plan.limits[ahead] == inf:
            return Inputs(throttle=1.0, hook=True)  # the rope does the steering
        return self._inputs(place, speed, (offset, heading, bend), limit, hook)

    def _inputs(self, place: Contact, speed: float, line: Vec, limit: float, hook: bool) -> Inputs:
        """`line` is the offset, heading and curvature to keep to."""
        car, now = self._racer.car, self._racer.time
        offset, slant, bend = line
        frame, (ux, uy, uz) = place.path.frames[place.row], place.normal
        fx, fy, fz = frame[3], frame[4], frame[5]
        rx, ry, rz = fy * uz - fz * uy, fz * ux - fx * uz, fx * uy - fy * ux
        nx, ny, nz = nose = car.body.forward
        rolling = speed > SLOW or dot(car.body.velocity, nose) > CRAWL
        x, y, z = car.body.velocity if rolling else nose
        course = atan2(x * rx + y * ry + z * rz, x * fx + y * fy + z * fz)
        is_up_a_pipe = place.wall_gap == inf and abs(place.across) >= 0.4
        lateral = 10.0 * place.across if is_up_a_pipe else place.lateral
        near = GRID_AIM if now < GRID_TIME else 5.0
        wanted = slant - atan2(lateral - offset, max(speed * AIM_TIME, near))
        turn = speed * bend + COURSE_GAIN * (wanted - course)
        pedal = PEDAL_GAIN * (limit - speed)
        if nx * fx + ny * fy + nz * fz < 0.3:  # spun: turn round before driving on
            turn, pedal = -10 * dot(nose, (rx, ry, rz)) or 1.0, 0.0
        steer = turn / car.tuning.turn_limit(speed)
        if abs(steer) > 1.0:
            if speed > SLOW and limit < inf and not hook:
                pedal = min(pedal, 1 - UNDERSTEER_GAIN * (abs(steer) - 1))
            steer = copysign(1.0, steer)
        if now < self._reverse_until:
            return Inputs(brake=1.0, steer=-steer)
        if pedal < 0.0:
            return Inputs(0.0, min(-pedal, 1.0), steer, hook)
        return Inputs(min(pedal, 1.0), 0.0, steer, hook)

    def _off_route(self, place: Contact, speed: float) -> Inputs:
        """Pushed the wrong way at a fork, it follows that road with care until it is clear of the
        junction, and then plans the rest of the lap that way."""
        if place.row not in place.path.beside and self._steps % TRAFFIC_EVERY == 0:
            self._take_detour(place)
        ribbon, row = place.path.ribbon, place.row
        if self._steps % TRAFFIC_EVERY == 0:
            self.span = self.plan.route.span_near(place.path, row)
        self._steps += 1
        bends = ribbon.bend[row : row + 80] / ribbon.step[row : row + 80]
        limit = min(
            (0.7 * self._racer.car.tuning.grip * GRAVITY / (np.abs(bends).max() + 1e-9)) ** 0.5,
            65.0,
        )
        return self._inputs(place, speed, (0.0, 0.0, float(bends[0])), limit, False)

    def _take_detour(self, place: Contact) -> None:
        course, taken = self._racer.course, self.plan.route.branches
        branches = [branch for branch in choices(course) if branch.path == place.path.number]
        if branches or place.path is course.road.main:
            route = Route(course, branches + taken if branches else ())
            self._adopt(make_plan(course, best_line(course, route), self.plan.skill))
            self._detour_lap = self._racer.timing.laps

    def _watch_traffic(self, place: Contact, span: int) -> None:
        """Moves aside for a slower car ahead, and lifts if there is no room to pass."""
        car = self._racer.car
        self._dodge *= 0.93 * (abs(self._dodge) > 0.01)
        self._follow = inf
        reach = 2 * CAR_LENGTH + 0.35 * car.speed
        for other in self._others:
            if (
                other is self._racer
                or not other.is_solid
                or dist(other.car.centre, car.centre) > reach
            ):
                continue
            offset = sub(other.car.centre, car.centre)
            ahead, aside = dot(offset, car.body.forward), dot(offset, car.body.right)
            closing = car.speed - other.car.speed
            if (
                -CAR_LENGTH < ahead < 2 * CAR_LENGTH + max(closing, 0.0)
                and abs(aside) < 1.6 * CAR_WIDTH
            ):
                if place.path.number and place.row in place.path.beside:
                    # Turning off or joining, it gives way: a dodge could end on the fork's nose.
                    if ahead > -CAR_LENGTH / 2:
                        self._follow = min(self._follow, max(other.car.speed - GIVE_WAY, SLOW))
                    self._dodge = 0.0
                    continue
                theirs, (low, high) = place.lateral + aside, self._room[span]
                side = -1.0 if aside > 0 else 1.0
                if not low < theirs + side * 1.3 * CAR_WIDTH < high and ahead > CAR_LENGTH:
                    side = -1.0 if theirs > (low + high) / 2 else 1.0
                own = self._line[span][0]
                move = theirs + side * 1.6 * CAR_WIDTH - own
                if move * side > 0:
                    self._dodge = clamp(
                        move / max(high - own if move > 0 else own - low, 0.1), -1.0, 1.0
                    )
                if ahead > CAR_LENGTH / 2 and abs(aside) < 1.1 * CAR_WIDTH and high > low:
                    self._follow = min(self._follow, other.car.speed + ahead - CAR_LENGTH)
