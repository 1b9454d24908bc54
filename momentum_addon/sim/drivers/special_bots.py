"""The bot for each handling. Like a player, each has only the inputs."""

from collections.abc import Callable, Sequence
from math import atan2

from ...course.planning import Plan, flying_limits
from ..base.tuning import Inputs, VehicleKind
from ..base.vec import Vec, add, clamp, dot, length, sub
from ..vehicles.flyer import SLIP_DECAY
from ..vehicles.hover import HoverCar
from ..vehicles.monowheel import Monowheel
from .bot import PEDAL_GAIN, Bot, Headway
from .racer import Racer

AIM_TIME = 0.45  # s ahead to the point that a flyer makes for
CRUISING_HEIGHT = 2.5  # m over an open road
BALANCE_LEAD = 0.3  # s ahead that a rider judges the lean
STEADY, WOBBLE = 0.03, 0.5  # rad at which a rider leans back, and lets go of the pedals


def make_bot(racer: Racer, plan: Plan, others: Sequence[Racer]) -> Callable[[], Inputs]:
    if racer.handling is VehicleKind.FLYER:
        return FlyingBot(racer, plan, others.index(racer) if others else 0)
    return (RidingBot if racer.handling is VehicleKind.MONOWHEEL else Bot)(racer, plan, others)


class RidingBot(Bot):
    def __call__(self) -> Inputs:
        inputs, wheel = super().__call__(), self._racer.car
        assert isinstance(wheel, Monowheel)
        lean = wheel.lean + BALANCE_LEAD * wheel.lean_rate
        return inputs._replace(
            throttle=inputs.throttle * (lean > -WOBBLE),
            brake=inputs.brake * (lean < WOBBLE),
            hook=False,
            left_air_brake=lean > STEADY,
            right_air_brake=lean < -STEADY,
        )


class FlyingBot:
    """Makes for a point ahead, in a lane of its own near the middle of the pipe."""

    def __init__(self, racer: Racer, plan: Plan, lane: int) -> None:
        self._racer, self._plan = racer, plan
        self._limits = flying_limits(plan, racer.car.tuning)
        self._aside = (0.0, -0.14, 0.14)[lane % 3]  # of the width
        self._car: HoverCar | None = None
        self._span, self._headway = 0, Headway(racer)

    def __call__(self) -> Inputs:
        racer, route = self._racer, self._plan.route
        car, body = racer.car, racer.car.body
        if car is not self._car:
            self._car = car
            self._span = route.span_near(racer.last_contact.path, racer.last_contact.row)
        if self._headway.is_stuck():
            return Inputs(respawn=True)
        self._span, place = route.follow(self._span, car.centre, car.place)
        speed = car.speed
        reach = max(speed * AIM_TIME, 12.0) / float(place.path.ribbon.step[place.row])
        ahead = route.moved(self._span, round(reach))
        path, row = route.places[ahead]
        x, y, z, fx, fy, fz, bx, by, bz, ux, uy, uz = path.frames[row]
        width = float(path.ribbon.width[row])
        lift = width / 2 if path.is_pipe(row) else CRUISING_HEIGHT
        aim = add(add((x, y, z), (ux, uy, uz), lift), (bx, by, bz), self._aside * width)
        if not route.closed and ahead == len(route) - 1:
            aim = add(aim, (fx, fy, fz), reach)
        way = sub(aim, car.centre)
        pace = max(speed, 12.0)

        def stick(axis: Vec) -> float:
            """For the arc through that point. The path trails the nose, so the nose leads it."""
            slip = atan2(-dot(body.velocity, axis), pace)
            turn = 2 * pace / length(way) * (atan2(dot(way, axis), dot(way, body.forward)) + slip)
            return clamp((2 * turn - SLIP_DECAY * slip) / car.tuning.turn_limit(speed), -1.0, 1.0)

        steer, pitch = stick(body.right), stick(body.up)
        pedal = clamp(PEDAL_GAIN * (self._limits[self._span] - speed), -1.0, 1.0)
        return Inputs(max(pedal, 0.0), max(-pedal, 0.0), steer, pitch=pitch)
