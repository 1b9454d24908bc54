"""A driver that has only a player's inputs."""

from math import atan2, copysign, dist, inf, pi, sqrt

from ..base.tuning import CAR_LENGTH, CAR_WIDTH, GRAVITY, ROPE_SLOPE, Inputs, VehicleKind
from ..base.vec import Vec, clamp, dot, sub, unit
from ..road.path import Contact
from ..road.plans import Plan, Waypoint
from ..vehicles.vehicle import Vehicle
from .racer import Racer

STEERING_LAG = 0.10  # s from the steering to the car's path, made up by looking ahead
AIM_TIME = 0.5  # s ahead to the point on the line that the bot makes for
ROPE_AIM_TIME = 0.2  # the same on a taut rope, which answers at once
ABEAM = 0.6  # sine from the nose, past which a rope may come taut
DRIFT_FROM, DRIFT_UNTIL = 1.0, 0.85  # of full lock, for an air brake
WALL_RIDING = 0.3  # of full lock that it holds against a bend in a pipe; the wall does the rest
NEAR_RIM = 1.2  # of full lock more, at the rim of a half-pipe
SWAY_GAIN = 8.0  # 1/s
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
CAREFUL_AHEAD = 80  # spans that it looks along a road for which it has no plan
TRAFFIC_EVERY = 8  # steps between looks at the other cars


class Headway:
    """Watches that a racer is getting further round."""

    def __init__(self, racer: Racer) -> None:
        self._racer = racer
        self._vehicle: Vehicle | None = None
        self._best = self._best_time = 0.0

    def is_stuck(self) -> bool:
        racer = self._racer
        progress = racer.timing.progress
        if progress > self._best + 1.0 or racer.vehicle is not self._vehicle:
            self._vehicle, self._best, self._best_time = racer.vehicle, progress, racer.time
        return racer.time - self._best_time > STUCK_TIME


class Bot:
    def __init__(self, racer: Racer, plan: Plan, others: list[Racer] | None = None) -> None:
        self._racer, self._others = racer, others or []
        self._vehicle: Vehicle | None = None
        self.span = 0
        self._headway = Headway(racer)
        self._steps = 0
        self._moving_time, self._reverse_until = racer.time, 0.0
        # For traffic: the share of the way to the left or right edge, and the m/s to keep under.
        self._dodge, self._follow = 0.0, inf
        self.plan = self._intended = plan
        self._detour_lap = 0
        self._air_brake = racer.course.tuning.air_brake * (racer.kind is VehicleKind.HOVER)
        self._drifting = 0  # the side of the air brake that is out

    def decide(self) -> Inputs:
        racer = self._racer
        if self.plan is not self._intended and racer.timing.laps != self._detour_lap:
            self.plan, self._vehicle = self._intended, None
        plan = self.plan
        vehicle, route = racer.vehicle, plan.route
        if vehicle is not self._vehicle:
            self._vehicle = vehicle
            self.span = route.span_near(racer.last_contact.path, racer.last_contact.row)
            self._reverse_until, self._dodge, self._moving_time = 0.0, 0.0, racer.time
        if self._headway.is_stuck():
            return Inputs(respawn=True)

        span, contact = route.follow(self.span, vehicle.centre, vehicle.contact)
        self.span = span
        point = plan.waypoints[span]
        hook = point.hook
        if vehicle.contact is None:
            self._moving_time = racer.time
            if not racer.hook.anchor:
                return Inputs(hook=hook)
        speed = vehicle.speed
        if speed > CRAWL:
            self._moving_time = racer.time
        elif racer.time - self._moving_time > BLOCKED_TIME:
            self._moving_time = self._reverse_until = racer.time + REVERSE_TIME
        if (
            contact.wall_gap < -CAR_WIDTH
            and vehicle.contact
            and vehicle.contact.path is not contact.path
        ):
            return self._off_route(vehicle.contact, speed)
        self._steps += 1
        if self._others and self._steps % TRAFFIC_EVERY == 0:
            self._watch_traffic(contact, point)

        offset, heading = point.offset, point.heading
        ahead = route.moved(span, min(int(speed * STEERING_LAG / point.length + 0.5), MAX_AHEAD))
        bend = plan.waypoints[ahead].curvature
        if self._dodge:
            share, edge = abs(self._dodge), point.high if self._dodge > 0 else point.low
            if edge != offset:
                offset += share * (edge - offset)
                heading -= share * heading
                bend += share * (plan.waypoints[ahead].road_curvature - bend)
        limit = min(plan.limits[span], plan.limits[ahead], self._follow)
        return self._inputs(
            contact, speed, (offset, heading, bend), limit, hook, point.grip_limit == inf
        )

    def _inputs(
        self, contact: Contact, speed: float, line: Vec, limit: float, hook: bool, is_free: bool
    ) -> Inputs:
        """`line` is the offset, heading and curvature to keep to. `is_free` if grip sets no limit."""
        racer = self._racer
        vehicle, now = racer.vehicle, racer.time
        offset, slant, bend = line
        frame, (ux, uy, uz) = contact.path.frames[contact.row], contact.normal
        fx, fy, fz = frame[3], frame[4], frame[5]
        rx, ry, rz = fy * uz - fz * uy, fz * ux - fx * uz, fx * uy - fy * ux
        nx, ny, nz = nose = vehicle.body.forward
        rolling = speed > SLOW or dot(vehicle.body.velocity, nose) > CRAWL
        x, y, z = vehicle.body.velocity if rolling else nose
        course = atan2(x * rx + y * ry + z * rz, x * fx + y * fy + z * fz)
        lateral, rides_wall = contact.lateral, False
        if not contact.path.is_flat(contact.row):
            path, row = contact.path, contact.row
            gx, gy, gz = path.rows.forward[row + 1]
            rides_wall = is_free and not hook
            if rides_wall or contact.wall_gap == inf:
                sweep = 0.5 * pi if contact.wall_gap == inf else 0.25 * pi
                lateral = contact.across * path.rows.width[row] * sweep
                bend = (gx * rx + gy * ry + gz * rz) / path.step_at(row)
        near = GRID_AIM if now < GRID_TIME else 5.0
        pedal, anchor = PEDAL_GAIN * (limit - speed), racer.hook.anchor
        wanted = slant - atan2(lateral - offset, max(speed * AIM_TIME, near))
        turn = speed * bend + COURSE_GAIN * (wanted - course)
        if rides_wall:  # some steering is always left to damp its sway
            to_rim = abs(contact.across) * (contact.wall_gap < inf)
            most = (WALL_RIDING + NEAR_RIM * to_rim) * vehicle.tuning.turn_limit(speed)
            turn = clamp(speed * bend + COURSE_GAIN * wanted, -most, most) - SWAY_GAIN * course
        elif self._drifting:  # thrust along the nose helps
            slip = atan2(nx * rx + ny * ry + nz * rz, nx * fx + ny * fy + nz * fz) - course
            turn -= slip * vehicle.tuning.thrust_at(speed, racer.inputs.throttle) / max(speed, SLOW)
        if nx * fx + ny * fy + nz * fz < 0.3:  # spun: turn round before driving on
            if dot(vehicle.body.velocity, nose) < -1.0 and now >= self._reverse_until:
                return Inputs(throttle=1.0)  # tail first, the steering works the other way
            turn, pedal, self._moving_time = copysign(10.0, -dot(nose, (rx, ry, rz))), 0.0, now
        steer = turn / vehicle.tuning.turn_limit(speed)
        if now < self._reverse_until:
            return Inputs(brake=1.0, steer=-clamp(steer, -1.0, 1.0))
        if anchor and speed > SLOW:
            swerve = slant - atan2(lateral - offset, speed * ROPE_AIM_TIME) - course
            steer = self._roped(steer, anchor.position, swerve)
        side = 1 if steer > 0.0 else -1
        needs_drift = side * steer > (DRIFT_UNTIL if side == self._drifting else DRIFT_FROM)
        self._drifting = 0
        if (
            needs_drift
            and self._air_brake
            and speed > SLOW
            and not (rides_wall and contact.wall_gap == inf)
        ):
            self._drifting = side
            steer -= side * self._air_brake
        if side * steer > 1.0:
            if speed > SLOW and not (anchor or rides_wall):
                pedal = min(pedal, 1 - UNDERSTEER_GAIN * (side * steer - 1))
            steer = float(side)
        return _pedalled(pedal, steer, hook, self._drifting)

    def _roped(self, steer: float, anchor: Vec, swerve: float) -> float:
        """Steering toward an anchor takes in rope, so it steers that way no more than it takes to
        turn its path `swerve` radians to the right by the rope alone."""
        body, speed = self._racer.vehicle.body, self._racer.vehicle.speed
        toward = unit(sub(anchor, body.position))
        side = dot(toward, body.right)
        if abs(side) < ABEAM:
            return steer
        slope = (dot(body.velocity, toward) - self._racer.hook.reeling) / speed + swerve * side
        by_rope = slope / (ROPE_SLOPE * side)
        return min(steer, by_rope) if side > 0.0 else max(steer, by_rope)

    def _off_route(self, contact: Contact, speed: float) -> Inputs:
        """Pushed the wrong way at a fork, it follows that road with care until it is clear of the
        junction, and then takes the plan for that way until the end of the lap."""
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
        return self._inputs(contact, speed, (0.0, 0.0, bends[0]), limit, False, False)

    def _watch_traffic(self, contact: Contact, point: Waypoint) -> None:
        """Moves aside for a slower car ahead, and lifts if there is no room to pass."""
        vehicle = self._racer.vehicle
        self._dodge *= 0.93 * (abs(self._dodge) > 0.01)
        self._follow = inf
        reach = 2 * CAR_LENGTH + 0.35 * vehicle.speed
        for other in self._others:
            if (
                other is self._racer
                or not other.is_solid
                or dist(other.vehicle.centre, vehicle.centre) > reach
            ):
                continue
            offset = sub(other.vehicle.centre, vehicle.centre)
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
                theirs, low, high = contact.lateral + aside, point.low, point.high
                side = -1.0 if aside > 0 else 1.0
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


def _pedalled(pedal: float, steer: float, hook: bool, air_brake: int) -> Inputs:
    if pedal < 0.0:
        return Inputs(0.0, min(-pedal, 1.0), steer, hook, False, air_brake < 0, air_brake > 0)
    return Inputs(min(pedal, 1.0), 0.0, steer, hook, False, air_brake < 0, air_brake > 0)
