"""How a bot keeps to a line and a speed: by steering, air brakes, the rope and a pipe's wall."""

from math import acos, atan2, copysign, hypot, inf, pi, remainder, sqrt

from ..base.tuning import GRAVITY, ROPE_SLOPE, Inputs, VehicleKind
from ..base.vec import Vec, clamp, dot, sub, unit
from ..road.path import Contact, Path
from .racer import Racer

AIM_TIME = 0.5  # s ahead to the point on the line that it makes for
ROPE_AIM_TIME = 0.2  # s ahead on a taut rope, which answers at once
GRID_AIM, GRID_TIME = 40.0, 3.0  # m and s: off the grid it eases across to the line
COURSE_GAIN = 5.0  # 1/s
PEDAL_GAIN = 1.5  # per m/s off the planned speed
UNDERSTEER_GAIN = 4.0  # of the pedal, for each full lock that the steering is short of
DRIFT_FROM, DRIFT_UNTIL = 1.0, 0.85  # of full lock, for an air brake
ABEAM = 0.6  # sine from the nose, past which a rope may come taut
TUBE_GAIN, HALF_PIPE_GAIN = 8.0, 1.9  # 1/s; with an air brake in play, more would set it swaying
PIPE_LEAD = 0.15  # s ahead to the bend that it steers for
WALL_LEAD = 0.42  # s before a bend in a tube that it makes for the wall
FLOOR_HOLDING = 0.55  # of full lock, within which it keeps to the floor of a tube, where pads are
RIM_LEAD, RIM_ANGLE = 0.33, 0.32  # s and rad: so far up a half-pipe so soon, it takes an air brake
SLOW = 15.0  # m/s below which braking would not tighten a turn
CRAWL = 1.5  # m/s
BLOCKED_TIME, REVERSE_TIME = 0.3, 1.0  # s at a crawl before it backs away, and s that it does


class Steering:
    """Steers one vehicle, from when it is put down until it respawns."""

    def __init__(self, racer: Racer) -> None:
        self._racer = racer
        self._air_brake = racer.course.tuning.air_brake * (racer.kind is VehicleKind.HOVER)
        self._drifting = 0  # the side of the air brake that is out
        self._moving_time, self._reverse_until = racer.time, 0.0

    def follow(
        self, contact: Contact, speed: float, line: Vec, limit: float, hook: bool, is_free: bool
    ) -> Inputs:
        """Returns the inputs that keep to a `line` (offset, heading and curvature) and a speed
        `limit`. `is_free` is true where the plan does not count on grip."""
        racer = self._racer
        vehicle, now = racer.vehicle, racer.time
        if speed > CRAWL:
            self._moving_time = now
        elif now - self._moving_time > BLOCKED_TIME:
            self._moving_time = self._reverse_until = now + REVERSE_TIME
        (offset, slant, bend), path, row = line, contact.path, contact.row
        frame, (ux, uy, uz) = path.frames[row], contact.normal
        fx, fy, fz = frame[3], frame[4], frame[5]
        rx, ry, rz = fy * uz - fz * uy, fz * ux - fx * uz, fx * uy - fy * ux
        nx, ny, nz = nose = vehicle.body.forward
        ahead, aside = nx * fx + ny * fy + nz * fz, nx * rx + ny * ry + nz * rz
        rolling = speed > SLOW or dot(vehicle.body.velocity, nose) > CRAWL
        x, y, z = vehicle.body.velocity if rolling else nose
        course = atan2(x * rx + y * ry + z * rz, x * fx + y * fy + z * fz)
        astray, is_enclosed = contact.lateral - offset, contact.wall_gap == inf
        if is_enclosed and dot(vehicle.body.up, contact.normal) < 0.5:
            return Inputs(throttle=1.0)  # thrown across a pipe, where steering would spin it
        pedal, lock = PEDAL_GAIN * (limit - speed), vehicle.tuning.turn_limit(speed, vehicle.grip)
        rides_wall = is_free and not (hook or path.is_flat(row))
        reach = max(speed * AIM_TIME, GRID_AIM if now < GRID_TIME else 5.0)
        may_drift = not (rides_wall and is_enclosed)
        if rides_wall or is_enclosed:  # then both are measured round the pipe's surface
            radius, angle = path.rows.width[row] / 2, contact.across * pi / (2 - is_enclosed)
            if rides_wall and is_enclosed:
                wanted = _wall_angle(path, _row_in(contact, speed * WALL_LEAD), speed, lock)
                angle = remainder(angle - wanted, 2 * pi)
            astray, coming = radius * angle - offset, _row_in(contact, speed * PIPE_LEAD)
            (ax, ay, az), (bx, by, bz) = path.rows.forward[coming], path.rows.forward[coming + 1]
            bend = ((bx - ax) * rx + (by - ay) * ry + (bz - az) * rz) / path.step_at(coming)
        gain = (TUBE_GAIN if is_enclosed else HALF_PIPE_GAIN) if rides_wall else COURSE_GAIN
        if vehicle.grip < 1.0:  # as keen a correction would only set it swaying
            gain, reach = gain * sqrt(vehicle.grip), reach / sqrt(vehicle.grip)
        turn = speed * bend + gain * (slant - atan2(astray, reach) - course)
        if rides_wall:
            soon = (astray + RIM_LEAD * speed * course) / radius
            may_drift = may_drift and abs(soon) > RIM_ANGLE and soon * turn < 0.0
        elif self._drifting or (self._air_brake and vehicle.grip < 1.0):
            # In a slide, thrust along the nose does some of the turning.
            thrust = vehicle.tuning.thrust_at(speed, racer.inputs.throttle)
            turn -= (atan2(aside, ahead) - course) * thrust / max(speed, SLOW)
        if ahead < 0.3:  # spun: turn round before driving on
            if dot(vehicle.body.velocity, nose) < -1.0 and now >= self._reverse_until:
                return Inputs(throttle=1.0)  # tail first, the steering works the other way
            turn, pedal, self._moving_time = copysign(10.0, -aside), 0.0, now
        steer = turn / lock
        if now < self._reverse_until:
            return Inputs(brake=1.0, steer=-clamp(steer, -1.0, 1.0))
        if speed <= SLOW:
            return self._inputs(pedal, steer, hook, may_drift=False, may_lift=False)
        if anchor := racer.hook.anchor:
            swerve = slant - atan2(astray, speed * ROPE_AIM_TIME) - course
            steer = self._roped(steer, anchor.position, swerve)
        return self._inputs(pedal, steer, hook, may_drift, not (anchor or rides_wall))

    def _roped(self, steer: float, anchor: Vec, swerve: float) -> float:
        """Limits the steering on a rope. Steering toward the anchor takes in rope, so it allows
        only as much as turns the path `swerve` radians to the right by the rope alone."""
        body, speed = self._racer.vehicle.body, self._racer.vehicle.speed
        toward = unit(sub(anchor, body.position))
        side = dot(toward, body.right)
        if abs(side) < ABEAM:
            return steer
        slope = (dot(body.velocity, toward) - self._racer.hook.reeling) / speed + swerve * side
        by_rope = slope / (ROPE_SLOPE * side)
        return min(steer, by_rope) if side > 0.0 else max(steer, by_rope)

    def _inputs(
        self, pedal: float, steer: float, hook: bool, may_drift: bool, may_lift: bool
    ) -> Inputs:
        """Turns a pedal and a steering demand into inputs. Past full lock it adds an air brake, and
        past that it slows."""
        side = 1 if steer > 0.0 else -1
        lock, drift = side * steer, 0
        enough = DRIFT_UNTIL if side == self._drifting else DRIFT_FROM
        if lock > enough and may_drift and self._air_brake:
            lock, drift = lock - self._air_brake, side
        if lock > 1.0:
            if may_lift:
                pedal = min(pedal, 1.0 - UNDERSTEER_GAIN * (lock - 1.0))
            lock = 1.0
        self._drifting = drift
        if pedal < 0.0:
            return Inputs(0.0, min(-pedal, 1.0), side * lock, hook, False, drift < 0, drift > 0)
        throttle = pedal if pedal < 1.0 else 1.0
        return Inputs(throttle, 0.0, side * lock, hook, False, drift < 0, drift > 0)


def _row_in(contact: Contact, meters: float) -> int:
    """The row that is about this many meters ahead of a contact."""
    path, step = contact.path, contact.path.step_at(contact.row)
    row = contact.row + int(meters / (step if step > 0.5 else 0.5))
    return row % path.spans if path.closed else min(row, path.spans - 1)


def _wall_angle(path: Path, row: int, speed: float, lock: float) -> float:
    """Radians to the right of a tube's floor, at which its wall leaves little to the steering."""
    pull = speed * speed * path.rows.bend[row] / path.step_at(row)  # m/s²
    held = FLOOR_HOLDING * lock * speed
    if abs(pull) <= held:
        return 0.0
    return -copysign(acos(held / hypot(pull, GRAVITY)) - atan2(GRAVITY, abs(pull)), pull)
