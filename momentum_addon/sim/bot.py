"""A driver that has only a player's inputs."""

from collections.abc import Sequence
from math import atan2, dist

import numpy as np

from .car import Car
from .path import Place
from .plan import MIN_SPEED, Plan
from .racer import Racer
from .tuning import CAR_LENGTH, CAR_WIDTH, GRAVITY, Inputs
from .vec import clamp, cross, dot, sub

STEERING_LAG = 0.10  # s from the steering to the car's path, made up by looking ahead
AIM_TIME = 0.5  # s ahead to the point on the line that the bot makes for
COURSE_GAIN = 5.0  # 1/s
PEDAL_GAIN = 1.5  # per m/s off the planned speed
STUCK_TIME = 4.0  # s without a new best distance, after which the bot respawns
WALL_ROOM = 2.4  # m that the middle of the car keeps from an edge
TIGHT_LINE = 0.06  # of a corner's radius that the car may be off its line
LINE_UP = 90  # spans before a gap or a junction in which it keeps to the centre line
HOOK_LEAD = 20  # spans before a swing at which the hook is fired
TRAFFIC_EVERY = 8  # steps between looks at the other cars


class Bot:
    def __init__(self, racer: Racer, plan: Plan, others: Sequence[Racer] = ()) -> None:
        self._racer, self._others = racer, others
        self._car: Car | None = None
        self.span = 0
        self._best = self._best_time = 0.0
        self._steps = 0
        self._dodge, self._follow = 0.0, np.inf  # m aside and m/s, for traffic
        self.plan = plan
        rows, route = plan.route.rows, plan.route
        bends = rows.bend / rows.step
        self._bends: list[float] = bends.tolist()
        self._lengths: list[float] = rows.step.tolist()
        room = np.minimum(
            rows.reach[:-1].min(axis=1) - WALL_ROOM, TIGHT_LINE / (np.abs(bends) + 1e-9)
        )
        for start, stop in route.gaps:
            room[np.arange(start - LINE_UP, stop) % len(route)] = 0.0
        # It must be in before the road narrows, not once it has.
        ahead = [np.roll(room, -shift) for shift in range(0, 45, 3)]
        self._room: list[float] = np.maximum(np.minimum.reduce(ahead), 0.0).tolist()
        self._hooked: set[int] = set()
        for swing in plan.swings:
            self._hooked |= {k % len(route) for k in range(swing.start - HOOK_LEAD, swing.stop)}
            for span in range(swing.start - LINE_UP, swing.stop):
                self._room[span % len(route)] = abs(swing.entry)

    def __call__(self) -> Inputs:
        racer, plan = self._racer, self.plan
        car, route = racer.car, plan.route
        progress = racer.timing.progress
        if car is not self._car:
            self.span = route.span_near(racer.last_place.path, racer.last_place.row)
        if progress > self._best + 1 or car is not self._car:
            self._car, self._best, self._best_time = car, progress, racer.time
        if racer.time - self._best_time > STUCK_TIME:
            return Inputs(respawn=True)

        span, place = route.follow(self.span, car.centre, car.place)
        self.span = span
        hook = span in self._hooked
        if car.place is None:
            return Inputs(hook=hook)
        speed = car.speed
        if place.wall_gap < -CAR_WIDTH and car.place.path is not place.path:
            return self._off_route(car.place, speed)
        self._steps += 1
        if self._others and self._steps % TRAFFIC_EVERY == 0:
            self._watch_traffic(place, span)

        ahead = route.moved(span, round(speed * STEERING_LAG / self._lengths[span]))
        room = self._room[span]
        line = clamp(plan.offsets[span] + self._dodge, -room, room)
        limit = min(plan.limits[span], plan.limits[ahead], self._follow)
        if hook and racer.hook.anchor and plan.limits[ahead] == np.inf:
            return Inputs(throttle=1.0, hook=True)  # the rope does the steering
        return self._inputs(place, speed, self._bends[ahead], line, limit)._replace(hook=hook)

    def _inputs(self, place: Place, speed: float, bend: float, line: float, limit: float) -> Inputs:
        car = self._racer.car
        _, _, _, fx, fy, fz, *_ = place.path.frames[place.row]
        forward = (fx, fy, fz)
        right = cross(forward, place.normal)
        heading = car.body.velocity if speed > MIN_SPEED / 2 else car.body.forward
        course = atan2(dot(heading, right), dot(heading, forward))
        lateral = (
            place.lateral if abs(place.across) < 0.4 or place.wall_gap < 1e9 else 10 * place.across
        )
        wanted = -atan2(lateral - line, max(speed * AIM_TIME, 5.0))
        turn = speed * bend + COURSE_GAIN * (wanted - course)
        pedal = PEDAL_GAIN * (limit - speed)
        if dot(car.body.forward, forward) < 0.3:  # spun: turn round before driving on
            turn, pedal = -10 * dot(car.body.forward, right) or 1.0, 0.0
        steer = clamp(turn / car.tuning.turn_limit(speed), -1.0, 1.0)
        return Inputs(clamp(pedal, 0.0, 1.0), clamp(-pedal, 0.0, 1.0), steer)

    def _off_route(self, place: Place, speed: float) -> Inputs:
        """Pushed the wrong way at a fork, it follows that road with care until the two meet."""
        ribbon, row = place.path.ribbon, place.row
        if self._steps % TRAFFIC_EVERY == 0:
            self.span = self.plan.route.span_near(place.path, row)
        self._steps += 1
        bends = ribbon.bend[row : row + 80] / ribbon.step[row : row + 80]
        limit = min(
            (0.7 * self._racer.car.tuning.grip * GRAVITY / (np.abs(bends).max() + 1e-9)) ** 0.5,
            65.0,
        )
        return self._inputs(place, speed, float(bends[0]), 0.0, limit)

    def _watch_traffic(self, place: Place, span: int) -> None:
        """Moves aside for a slower car ahead, and lifts if there is no room to pass."""
        car = self._racer.car
        self._dodge *= 0.95
        self._follow = np.inf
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
                theirs, room = place.lateral + aside, self._room[span]
                side = -1.0 if aside > 0 else 1.0
                if abs(theirs + side * 1.3 * CAR_WIDTH) > room and ahead > CAR_LENGTH:
                    side = -1.0 if theirs > 0 else 1.0
                self._dodge = theirs + side * 1.6 * CAR_WIDTH - self.plan.offsets[span]
                if ahead > CAR_LENGTH / 2 and abs(aside) < 1.1 * CAR_WIDTH and room:
                    self._follow = min(self._follow, other.car.speed + ahead - CAR_LENGTH)
