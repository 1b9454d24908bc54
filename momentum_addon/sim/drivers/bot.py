"""A driver that has only a player's inputs."""

from math import dist, inf, sqrt

from ..base.tuning import CAR_LENGTH, CAR_WIDTH, GRAVITY, MAX_PACE, Inputs
from ..base.vec import clamp, dot, sub
from ..road.path import Contact
from ..road.plans import Plan, Waypoint
from ..vehicles.vehicle import Vehicle
from .racer import MAX_AIR_TIME, Racer
from .steering import SLOW, Steering

STEERING_LAG = 0.10  # s from the steering to the car's path, made up by looking ahead
STUCK_TIME = 4.0  # s without a new best distance, after which the bot respawns
HEADWAY_EVERY = 0.104  # s, which is between two steps
GIVE_WAY = 8.0  # m/s slower than a car that it lets by
PIPE_LANE = 1.6 * CAR_WIDTH  # m round a pipe's wall that it moves, to pass
MAX_AHEAD = 30  # spans
CAREFUL_AHEAD = 80  # spans that it looks along a road for which it has no plan
TRAFFIC_EVERY = 8  # steps between looks at the other cars


def pipe_speed(vehicle: Vehicle, skill: float, limit: float) -> float:
    """The m/s to keep under in a pipe, which asks nothing of grip. A weaker bot lifts off short of
    top speed, but does not brake away a boost."""
    if skill >= 1.0:
        return limit
    share = sqrt(skill)
    return min(share * limit, max(share * vehicle.tuning.top_speed, vehicle.speed))


class Headway:
    """Watches that a racer is getting further round."""

    def __init__(self, racer: Racer) -> None:
        self._racer = racer
        self._vehicle: Vehicle | None = None
        self._best = self._best_time = self._next_look = 0.0

    def is_stuck(self) -> bool:
        racer = self._racer
        if racer.time < self._next_look:
            return False
        self._next_look = racer.time + HEADWAY_EVERY
        progress = racer.timing.progress
        if progress > self._best + 1.0 or racer.vehicle is not self._vehicle:
            self._vehicle, self._best, self._best_time = racer.vehicle, progress, racer.time
        is_flying = not (racer.vehicle.ground or racer.hook.anchor)  # and so gains nothing yet
        return racer.time - self._best_time > STUCK_TIME + MAX_AIR_TIME * is_flying


class Bot:
    def __init__(self, racer: Racer, plan: Plan, others: list[Racer] | None = None) -> None:
        self._racer, self._others = racer, others or []
        self._vehicle: Vehicle | None = None
        self.span = 0
        self._headway = Headway(racer)
        self._steps = 0
        self._steering = Steering(racer)
        # A weaker bot makes less of swings and pads, as well as of corners.
        pace = 1.0 + (MAX_PACE - 1.0) * plan.skill**4 if plan.skill < 1.0 else inf
        self._fastest = pace * racer.course.tuning.top_speed
        # For traffic: the share of the way to the left or right edge, and the m/s to keep under.
        self._dodge, self._follow = 0.0, inf
        self.plan = self._intended = plan
        self._detour_lap = 0

    def decide(self) -> Inputs:
        racer = self._racer
        if self.plan is not self._intended and racer.timing.laps != self._detour_lap:
            self.plan, self._vehicle = self._intended, None
        plan = self.plan
        vehicle, route = racer.vehicle, plan.route
        if vehicle is not self._vehicle:
            self._vehicle = vehicle
            self.span = route.span_near(racer.last_contact.path, racer.last_contact.row)
            self._steering, self._dodge = Steering(racer), 0.0
        if self._headway.is_stuck():
            return Inputs(respawn=True)

        span, contact = route.follow(self.span, vehicle.center, vehicle.contact)
        self.span = span
        point = plan.waypoints[span]
        under, speed = vehicle.contact, vehicle.speed
        if not (under or racer.hook.anchor):
            return Inputs(throttle=1.0, hook=point.hook)
        if under and contact.wall_gap < -CAR_WIDTH and under.path is not contact.path:
            return self._off_route(under, speed)
        self._steps += 1
        is_free = point.grip_limit == inf
        in_pipe = is_free and not (point.hook or contact.path.is_flat(contact.row))
        if self._others and self._steps % TRAFFIC_EVERY == 0:
            self._watch_traffic(contact, point, in_pipe)

        offset, heading = point.offset, point.heading
        lead = int(speed * STEERING_LAG / point.length + 0.5)
        ahead = route.moved(span, lead if lead < MAX_AHEAD else MAX_AHEAD)
        bend = plan.waypoints[ahead].curvature
        limit, fastest = min(plan.limits[span], plan.limits[ahead]), self._fastest
        if in_pipe:
            offset += self._dodge * PIPE_LANE
            fastest = min(fastest, pipe_speed(vehicle, plan.skill, limit))
        elif self._dodge:
            share, edge = abs(self._dodge), point.high if self._dodge > 0 else point.low
            if edge != offset:
                offset += share * (edge - offset)
                heading -= share * heading
                bend += share * (plan.waypoints[ahead].road_curvature - bend)
        if fastest < point.run_up:
            fastest = point.run_up
        limit = min(limit, self._follow, fastest)
        line = (offset, heading, bend)
        return self._steering.follow(contact, speed, line, limit, point.hook, is_free)

    def _off_route(self, contact: Contact, speed: float) -> Inputs:
        """Drives a bot that was pushed the wrong way at a fork. It follows that road with care
        until it is clear of the junction, and then takes the plan for that way until the lap
        ends."""
        racer, path, row = self._racer, contact.path, contact.row
        if self._steps % TRAFFIC_EVERY == 0:
            plans = racer.course.plans
            if (
                plans
                and not path.beside[row]
                and (plan := plans.through(path, row, self.plan.skill))
            ):
                self.plan, self._detour_lap = plan, racer.timing.laps
            self.span = self.plan.route.span_near(path, row)
        self._steps += 1
        ahead = range(row, min(row + CAREFUL_AHEAD, path.spans))
        bends = [path.rows.bend[k] / path.step_at(k) for k in ahead]
        sharpest = max(max(bends), -min(bends)) + 1e-9
        limit = min(sqrt(0.7 * racer.vehicle.tuning.grip * GRAVITY / sharpest), 65.0)
        return self._steering.follow(contact, speed, (0.0, 0.0, bends[0]), limit, False, False)

    def _watch_traffic(self, contact: Contact, point: Waypoint, in_pipe: bool) -> None:
        """Moves aside for a slower car ahead, and lifts if there is no room to pass."""
        vehicle = self._racer.vehicle
        self._dodge *= 0.93 * (abs(self._dodge) > 0.01)
        self._follow = inf
        reach = 2 * CAR_LENGTH + 0.35 * vehicle.speed
        for other in self._others:
            if (
                other is self._racer
                or not other.is_solid
                or dist(other.vehicle.center, vehicle.center) > reach
            ):
                continue
            offset = sub(other.vehicle.center, vehicle.center)
            ahead, aside = dot(offset, vehicle.body.forward), dot(offset, vehicle.body.right)
            closing = vehicle.speed - other.vehicle.speed
            if (
                -CAR_LENGTH < ahead < 2 * CAR_LENGTH + max(closing, 0.0)
                and abs(aside) < 1.6 * CAR_WIDTH
            ):
                if contact.path.number and contact.path.beside[contact.row]:
                    # Turning off or joining, it gives way: a dodge could end on the fork's nose.
                    if ahead > -CAR_LENGTH / 2:
                        self._follow = min(self._follow, max(other.vehicle.speed - GIVE_WAY, SLOW))
                    self._dodge = 0.0
                    continue
                side = -1.0 if aside > 0 else 1.0
                if in_pipe:
                    self._dodge = side
                    continue
                theirs, low, high = contact.lateral + aside, point.low, point.high
                if not low < theirs + side * 1.3 * CAR_WIDTH < high and ahead > CAR_LENGTH:
                    side = -1.0 if theirs > (low + high) / 2 else 1.0
                own = point.offset
                move = theirs + side * 1.6 * CAR_WIDTH - own
                if move * side > 0:
                    self._dodge = clamp(
                        move / max(high - own if move > 0 else own - low, 0.1), -1.0, 1.0
                    )
                if ahead > CAR_LENGTH / 2 and abs(aside) < 1.1 * CAR_WIDTH and high > low:
                    self._follow = min(self._follow, other.vehicle.speed + ahead - CAR_LENGTH)
