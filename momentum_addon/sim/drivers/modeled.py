"""A driver that shows what a person will do: it presses keys, by what it saw a moment ago."""

from math import copysign, inf

from ..base.tuning import CAR_WIDTH, ROPE_SLOPE, Inputs, VehicleKind
from ..base.vec import Vec, clamp, dot, sub, unit
from ..road.path import Contact
from ..road.plans import Waypoint
from ..vehicles.flyer import SLIP_DECAY
from ..vehicles.hover import AIR_STEERING, STRAIGHTEN, TURN_IN
from ..vehicles.vehicle import Vehicle
from .aim import KEY_LAG, ROPE_LAG, Aim
from .bot import Headway
from .keys import Finger, key_for, smoothed
from .kinds import CRUISING_HEIGHT
from .models import DriverModel
from .racer import Racer
from .senses import ALLOWANCE, Forecast, Glimpse, Senses
from .steering import ABEAM
from .ways import Way, Ways

LINE_SHARE = 0.8  # of the racing line's way out from the middle, which leaves room for error
OVERSPEED = 1.03  # of the speed that it wants, at which it brakes rather than coasts
DRIFT_FROM, DRIFT_UNTIL = 1.15, 0.9  # of full lock, for an air brake
ROPE_GAIN = 1.3  # how much more keenly it makes for its line on the rope
UNDERSTEER = 2.6  # of full lock that it would like, at which it brakes
SLOW = 20.0  # m/s, below which neither a drift nor the rope steers
SPUN = 1.3  # rad between the nose and the road
CRAWL = 1.5  # m/s
BLOCKED_TIME, REVERSE_TIME = 0.8, 1.0  # s at a crawl before it backs away, and s that it does
BALANCE_LEAD, STEADY, WOBBLE = 0.4, 0.08, 0.5  # s, rad and rad, as for the riding bot
STRIDE = 8  # spans between those that it looks at for a reason to brake


class ModeledDriver:
    def __init__(self, racer: Racer, model: DriverModel, ways: Ways, seed: int = 0) -> None:
        """Each `seed` misjudges things in its own way."""
        self._racer, self.model = racer, model
        self._ways, self._way, self.plan = ways, ways.usual, ways.usual.plan
        self.span = 0
        self._senses = Senses(racer, model.delay, model.noise, seed)
        self._headway = Headway(racer)
        self._detour_lap = 0
        self._is_due = False
        self._steer = 0.0
        vehicle = racer.vehicle
        self._line_share = LINE_SHARE if model.is_skilled else 0.0
        self._air_brake = vehicle.tuning.air_brake if model.is_skilled and vehicle.has_hook else 0.0
        self._last_contact, self._progress = racer.last_contact, racer.timing.progress
        self._careful_until = -inf  # m of progress
        self._begin()

    def _begin(self) -> None:
        """Resets the driver for a vehicle that has just been put on the road."""
        model = self.model
        self._vehicle: Vehicle = self._racer.vehicle
        self._take(self._way)
        self._across, self._upward = Aim(model), Aim(model)
        self._is_taut = self._is_wide = False  # it believes the rope taut; its path wide
        self._pedal, self._second = Finger(model.press), Finger(model.press)
        self._hook = Finger(model.press)
        self._gained, self._leant = Forecast(model.delay), Forecast(model.delay)
        self._has_let_go = False  # of this swing
        self._moving_time, self._reverse_until = self._racer.time, 0.0

    def _take(self, way: Way) -> None:
        contact = self._racer.last_contact
        self._way, self.plan, self._detour_lap = way, way.plan, self._racer.timing.laps
        self.span = way.plan.route.span_near(contact.path, contact.row)
        self._senses.forget()

    def decide(self) -> Inputs:
        self._is_due = not self._is_due
        if self._racer.vehicle is not self._vehicle:
            self._learn()
            self._begin()
        self._last_contact, self._progress = self._racer.last_contact, self._racer.timing.progress
        if self._is_due:
            if self._headway.is_stuck():
                return Inputs(respawn=True)
            contact = self._follow()
            self._think(self._senses.see(self.span, contact))
        self._steer = smoothed(self._steer, self._across.finger.key)
        pedal = self._pedal.key
        second = self._upward.finger.key if self._vehicle.flies else self._second.key
        return Inputs(
            float(pedal > 0), float(pedal < 0), self._steer, self._hook.key > 0, False,
            second < 0, second > 0,
        )  # fmt: skip

    def _learn(self) -> None:
        """After a fall, picks a way round that place if there is one, and slows until it is
        past."""
        self._careful_until = self._progress
        other = self._ways.round(self._way, self._racer.last_contact, self._last_contact)
        self._way = other or self._way

    def _follow(self) -> Contact:
        """Finds the car's place on its route. If it was carried the other way at a fork, it takes
        that road for this lap."""
        racer, vehicle = self._racer, self._vehicle
        if self._way is not self._ways.usual and racer.timing.laps != self._detour_lap:
            self._take(self._ways.usual)
        self.span, contact = self.plan.route.follow(self.span, vehicle.center, vehicle.contact)
        under = vehicle.contact
        if under and under.path is not contact.path and contact.wall_gap < -CAR_WIDTH:
            if way := self._ways.through(self._way, under):
                self._take(way)
            return under
        return contact

    def _think(self, seen: Glimpse) -> None:
        now, speed = self._racer.time, abs(seen.speed)
        here = self._ahead(seen.span, speed * self.model.delay * ALLOWANCE)
        if speed > CRAWL or seen.is_flying:
            self._moving_time = now
        elif now - self._moving_time > BLOCKED_TIME:
            self._moving_time = self._reverse_until = now + REVERSE_TIME
        self._steer_by(seen, here)
        brakes = self.model.is_skilled or self._progress < self._careful_until
        pedal = self._pedal_for(seen, here) if brakes else 1
        if now < self._reverse_until:
            pedal = -1
        if self._vehicle.flies:
            self._climb_by(seen, here)
        elif self._racer.kind is VehicleKind.MONOWHEEL:
            pedal = self._balance(seen, pedal)
        elif self.model.is_skilled and self._vehicle.has_hook:
            self._swing(seen, here)
        self._pedal.want(pedal, now)

    def _ahead(self, span: int, meters: float) -> int:
        path, row = self.plan.route.places[span]
        return self.plan.route.moved(span, int(meters / max(path.step_at(row), 0.5) + 0.5))

    def _steer_by(self, seen: Glimpse, here: int) -> None:
        aim, speed, share, lag = self._across, abs(seen.speed), self._line_share, self._lag(0.5)
        points, vehicle = self.plan.waypoints, self._vehicle
        full = vehicle.tuning.turn_limit(speed, vehicle.grip)
        point, coming = points[seen.span], points[self._ahead(here, speed * (lag + KEY_LAG))]
        offset = clamp(share * point.offset, coming.low, coming.high)  # round what is in the way
        angle = seen.course - share * point.heading
        line_rate = speed * _bend(points[here], seen.right, share)
        anchor = seen.anchor if self._has_seen_catch() and speed > SLOW else None
        if anchor and self._is_taut:
            slope = ROPE_SLOPE * self._steer - self._rope(anchor, here, speed)[1]
            aim.feel_rope(line_rate, speed, angle, slope)
        else:
            rate = full * (self._steer + self._air_brake * self._second.key)
            rate *= AIR_STEERING if seen.is_flying else 1.0
            aim.feel(rate, self._lag(abs(self._steer)), line_rate, speed, angle)
        heading = aim.heading(seen.lateral - offset, speed)
        lock = aim.turn(heading, angle, lag, speed * _bend(coming, seen.right, share)) / full
        self._is_taut = False
        if anchor:  # steering toward it takes in rope, which turns far harder than grip
            side, slope = self._rope(anchor, self._ahead(here, speed * ROPE_LAG), speed)
            by_rope = (slope + ROPE_GAIN * heading) / ROPE_SLOPE
            if abs(side) > ABEAM and side * by_rope < side * lock:
                lock, self._is_taut = by_rope, True
        if abs(seen.nose) > SPUN:
            lock = copysign(1.0, -seen.nose)
        self._turn(seen, -lock if seen.speed < 0.0 else lock)

    def _turn(self, seen: Glimpse, lock: float) -> None:
        """Presses the keys for this share of full lock. Past full lock it adds an air brake, and
        then the brake."""
        now, way = self._racer.time, 1 if lock > 0.0 else -1
        grips = seen.speed > SLOW and not (seen.is_flying or seen.is_in_pipe)
        self._is_wide = grips and not self._is_taut and way * lock > UNDERSTEER + self._air_brake
        if self._air_brake:
            drifts = way * lock > (DRIFT_UNTIL if way == self._second.key else DRIFT_FROM)
            self._second.want(way if drifts and grips else 0, now)
        self._across.tap(lock - self._air_brake * self._second.key, self._steer, now)

    def _has_seen_catch(self) -> bool:
        """Whether the hook key has been held for long enough that the driver sees the result."""
        return self._hook.key > 0 and self._racer.time >= self._hook.since + self.model.delay

    def _lag(self, lock: float) -> float:
        """The driver's estimate of the seconds from steering to a change of path, at this share of
        full lock."""
        if self._racer.kind is VehicleKind.HOVER:
            slide = self._vehicle.tuning.slide / self._vehicle.grip
            return slide / (1.0 + slide * (STRAIGHTEN + lock * (TURN_IN - STRAIGHTEN)))
        return 1.0 / SLIP_DECAY if self._vehicle.flies else 0.0

    def _rope(self, anchor: Vec, span: int, speed: float) -> tuple[float, float]:
        """How far to the right the anchor is from there, as a sine, and the rad to the right that
        the steering must add to the rope's own circle, to follow the line."""
        point = self.plan.waypoints[span]
        x, y, z, fx, fy, fz, bx, by, bz, _, _, _ = point.path.frames[point.row]
        toward = unit(sub(anchor, (x, y, z)))
        side = dot(toward, (bx, by, bz))
        closing = dot(toward, (fx, fy, fz)) - self._vehicle.tuning.reel_speed / max(speed, SLOW)
        slope = closing / copysign(max(abs(side), ABEAM), side)
        return side, self._line_share * point.heading + slope

    def _climb_by(self, seen: Glimpse, here: int) -> None:
        aim, speed, lag = self._upward, abs(seen.speed), self._lag(1.0)
        point, coming = (
            self.plan.waypoints[here],
            self.plan.waypoints[self._ahead(here, speed * lag)],
        )
        path, row = coming.path, coming.row
        height = 0.5 * path.rows.width[row] if path.is_pipe(row) else 2.0 * CRUISING_HEIGHT
        full, up = self._vehicle.tuning.turn_limit(speed), (0.0, 1.0)
        aim.feel(full * aim.finger.key, lag, speed * _bend(point, up, 0.0), speed, seen.climb)
        heading = aim.heading(seen.height - height, speed)
        turn = aim.turn(heading, seen.climb, lag, speed * _bend(coming, up, 0.0))
        aim.tap(turn / full, aim.finger.key, self._racer.time)

    def _pedal_for(self, seen: Glimpse, here: int) -> int:
        tuning, limits, key = self._vehicle.tuning, self.plan.limits, self._pedal.key
        braking = tuning.deceleration * self._vehicle.grip
        self._gained.add(-braking if key < 0 else tuning.thrust_at(seen.speed, key))
        speed = seen.speed + self._gained.change
        span = self._ahead(here, speed * self.model.press)
        limit = min(limits[here], limits[span])
        if self._is_wide:
            return -1
        if speed < limit or seen.is_flying or not self._sees_why(span):
            return 1
        return -1 if speed > OVERSPEED * limit else 0

    def _sees_why(self, span: int) -> bool:
        """Whether the place that the plan is slowing for is in sight."""
        route, limits, covered = self.plan.route, self.plan.limits, 0.0
        while covered < self.model.sight:
            further = route.moved(span, STRIDE)
            if limits[further] >= limits[span] or limits[span] >= self.plan.waypoints[span].limit:
                return True
            span, covered = further, covered + STRIDE * self.plan.waypoints[span].length
        return False

    def _swing(self, seen: Glimpse, here: int) -> None:
        """Works the hook key. It fires where the racing line does, and lets go on the cue or after
        a crash."""
        is_planned = self.plan.waypoints[here].hook
        is_cued = self._has_seen_catch() and seen.release_in < ALLOWANCE * self.model.delay
        has_crashed = seen.speed < min(SLOW, 0.3 * self._vehicle.tuning.top_speed)
        self._has_let_go = is_planned and (self._has_let_go or is_cued or has_crashed)
        self._hook.want(int(is_planned and not self._has_let_go), self._racer.time)

    def _balance(self, seen: Glimpse, pedal: int) -> int:
        """Leans against a fall, and returns the pedal that it dares."""
        self._leant.add(self._vehicle.tuning.lean_torque * self._second.key)
        lean = seen.lean + BALANCE_LEAD * (seen.lean_rate + self._leant.change)
        lean += ALLOWANCE * self.model.delay * seen.lean_rate
        self._second.want(key_for(-lean, STEADY), self._racer.time)
        return 0 if pedal * lean < -WOBBLE else pedal


def _bend(point: Waypoint, toward: tuple[float, float], share: float) -> float:
    """The curvature (1/m) of a line that `share` of the way from the middle to the racing line. It
    is measured toward a direction given by the road's right and up."""
    bend = point.road_curvature + share * (point.curvature - point.road_curvature)
    if abs(toward[1]) < 0.05:
        return bend * toward[0]
    frame, after = point.path.frames[point.row], point.path.frames[point.row + 1]
    rise = after[3] * frame[9] + after[4] * frame[10] + after[5] * frame[11]
    return bend * toward[0] + toward[1] * rise / point.path.step_at(point.row)
