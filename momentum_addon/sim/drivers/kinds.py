"""The bot for each kind of vehicle. Like a player, each has only the inputs."""

from math import atan2, inf
from typing import Protocol

from ..base.tuning import Inputs, VehicleKind
from ..base.vec import Vec, add, clamp, dot, length, sub
from ..road.plans import Plan
from ..vehicles.flyer import SLIP_DECAY
from ..vehicles.vehicle import Vehicle
from .bot import Bot, Headway, pipe_speed
from .racer import Racer
from .steering import PEDAL_GAIN

AIM_TIME = 0.3  # s ahead to the point that a flyer makes for
LINE_SHARE = 0.85  # of the racing line's offset, as aiming ahead cuts a corner further
LANES = (0.0, -0.14, 0.14)  # of the width: aside and, in a pipe, above
CRUISING_HEIGHT = 2.5  # m over an open road
BALANCE_LEAD = 0.3  # s ahead that a rider judges the lean
STEADY, WOBBLE = 0.03, 0.5  # rad at which a rider leans back, and lets go of the pedals


class Driver(Protocol):
    def decide(self) -> Inputs:
        """Returns the inputs for the next step. It is called once before each."""


def make_bot(racer: Racer, plan: Plan, others: list[Racer]) -> Driver:
    if racer.kind is VehicleKind.FLYER:
        return FlyingBot(racer, plan, others.index(racer) if others else 0)
    if racer.kind is VehicleKind.MONOWHEEL:
        return RidingBot(racer, plan, others)
    return Bot(racer, plan, others)


class RidingBot(Bot):
    def decide(self) -> Inputs:
        inputs, wheel = super().decide(), self._racer.vehicle
        lean = wheel.lean + BALANCE_LEAD * wheel.lean_rate
        return Inputs(
            throttle=inputs.throttle * (lean > -WOBBLE),
            brake=inputs.brake * (lean < WOBBLE),
            steer=inputs.steer,
            respawn=inputs.respawn,
            left_air_brake=lean > STEADY,
            right_air_brake=lean < -STEADY,
        )


class FlyingBot:
    """Makes for a point ahead, in a lane of its own by the racing line or the middle of a pipe."""

    def __init__(self, racer: Racer, plan: Plan, lane: int) -> None:
        self._racer, self._plan = racer, plan
        self._aside, self._above = LANES[lane % 3], LANES[lane // 3 % 3]
        self._vehicle: Vehicle | None = None
        self._span, self._headway = 0, Headway(racer)

    def decide(self) -> Inputs:
        racer, route = self._racer, self._plan.route
        vehicle, body = racer.vehicle, racer.vehicle.body
        if vehicle is not self._vehicle:
            self._vehicle = vehicle
            self._span = route.span_near(racer.last_contact.path, racer.last_contact.row)
        if self._headway.is_stuck():
            return Inputs(respawn=True)
        self._span, contact = route.follow(self._span, vehicle.center, vehicle.contact)
        speed = vehicle.speed
        reach = max(speed * AIM_TIME, 12.0) / contact.path.step_at(contact.row)
        ahead = route.moved(self._span, round(reach))
        path, row = route.places[ahead]
        x, y, z, fx, fy, fz, bx, by, bz, ux, uy, uz = path.frames[row]
        width = path.rows.width[row]
        lift = (0.5 + self._above) * width if path.is_pipe(row) else CRUISING_HEIGHT
        point = self._plan.waypoints[ahead]
        aside = LINE_SHARE * point.offset + self._aside * width
        if not path.is_pipe(row):
            aside = clamp(aside, point.low, point.high)
        aim = add(add((x, y, z), (ux, uy, uz), lift), (bx, by, bz), aside)
        if not route.closed and ahead == len(route.places) - 1:
            aim = add(aim, (fx, fy, fz), reach)
        way = sub(aim, vehicle.center)
        steer, pitch = _stick(vehicle, way, body.right), _stick(vehicle, way, body.up)
        limit = self._plan.limits[self._span]
        if path.is_pipe(row):
            limit = min(limit, pipe_speed(vehicle, self._plan.skill, inf))
        pedal = clamp(PEDAL_GAIN * (limit - speed), -1.0, 1.0)
        return Inputs(max(pedal, 0.0), max(-pedal, 0.0), steer, pitch=pitch)


def _stick(flyer: Vehicle, way: Vec, axis: Vec) -> float:
    """Returns the stick's travel toward an axis that puts a flyer on the arc through the point
    `way` ahead. The nose must lead the path."""
    body, pace = flyer.body, max(flyer.speed, 12.0)
    slip = atan2(-dot(body.velocity, axis), pace)
    turn = 2 * pace / length(way) * (atan2(dot(way, axis), dot(way, body.forward)) + slip)
    return clamp((2 * turn - SLIP_DECAY * slip) / flyer.tuning.turn_limit(flyer.speed), -1.0, 1.0)
