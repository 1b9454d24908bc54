"""What a vehicle is, and what its driver can ask of it."""

from dataclasses import dataclass
from enum import IntEnum
from math import isnan, sqrt
from typing import NamedTuple

from .vec import clamp

STEP = 1 / 120  # s
GRAVITY = 9.81  # m/s²

FIELD_HEIGHT = 5.0  # m above the deck to which the road holds a vehicle
FIELD_FADE = 2.0  # m at the top of the field over which the ground lets go
COAST_DRAG = 0.08  # 1/s, off the throttle
OVERSPEED_FADE = 0.17  # 1/s at which speed above the top is lost, on the throttle
BOOST = 30.0  # m/s², past top speed too
BOOST_TIME = 0.8  # s after leaving a pad
MAX_PACE = 1.45  # times top speed, at which boosts and the hook give the hover car no more
AIR_BRAKE_DRAG = (0.0, 0.14, 0.5)  # 1/s, with none out, one and both
ROPE_SLOPE = 0.33  # m of rope let out or taken in at full lock, for each meter driven
ROPE_SLACK = 1.25  # times the hook's range, to which a rope can be let out

CAR_WIDTH, CAR_LENGTH, CAR_HEIGHT = 2.0, 4.0, 0.7  # m


class VehicleKind(IntEnum):
    """The kinds of vehicle. The keys of saved laps hold these names and numbers, so they never
    change."""

    HOVER = 0
    ARCADE = 1
    FLYER = 2
    MONOWHEEL = 3
    ON_FOOT = 4


@dataclass(frozen=True)
class Tuning:
    mass: float = 800.0  # kg; divides thrust and brake, while springs keep their frequency
    ride_height: float = 1.0  # m from the deck to the middle of the body, at rest
    spring_frequency: float = 3.0  # Hz; stiffer holds tighter loops without bottoming out
    spring_damping: float = 0.7  # 1 is critical
    mass_drop: float = 0.5  # m from the middle of the body down to the center of mass
    adhesion: float = 4.0  # g that the springs can pull, on top of gravity
    thrust: float = 20.0  # kN from rest, fading to none at top speed
    top_speed: float = 110.0  # m/s
    brake: float = 28.0  # kN
    reverse_speed: float = 15.0  # m/s
    grip: float = 4.0  # g sideways
    turn_rate: float = 2.2  # rad/s at most; at speed, grip is the limit
    air_brake: float = 0.4  # share of grip that an air brake adds, at the cost of speed
    hook_range: float = 120.0  # m
    reel_speed: float = 3.0  # m/s
    rope_frequency: float = 1.5  # Hz
    rope_damping: float = 0.7  # 1 is critical
    handling: VehicleKind = VehicleKind.HOVER
    coast: float = 6.0  # m/s² lost off the throttle, by all but the hover car
    lean_torque: float = 5.0  # rad/s² from a monowheel rider's lean keys
    jump_speed: float = 6.0  # m/s, of a monowheel
    slide: float = 0.35  # s that the hover car's path lags its nose

    @property
    def acceleration(self) -> float:
        return 1000 * self.thrust / self.mass

    @property
    def deceleration(self) -> float:
        return 1000 * self.brake / self.mass

    @property
    def cornering(self) -> float:
        """The most sideways acceleration that the vehicle has (m/s²). For a hover car, that is with
        an air brake out."""
        return self.grip * GRAVITY * (1.0 + self.air_brake * (self.handling is VehicleKind.HOVER))

    def thrust_at(self, speed: float, throttle: float) -> float:
        """The hover car's acceleration along its nose (m/s²), before any boost or brake."""
        pace = speed / self.top_speed if speed > 0.0 else 0.0
        if not throttle:
            return -COAST_DRAG * speed
        if pace <= 1.0:
            return throttle * 1000.0 * self.thrust / self.mass * (1.0 - pace * pace)
        return OVERSPEED_FADE * (self.top_speed - speed)

    def top_speed_against(self, drag: float) -> float:
        """The speed at which the hover car's thrust only matches this drag (1/s)."""
        half = 0.5 * drag * self.top_speed / max(self.acceleration, 1e-9)
        return self.top_speed / (sqrt(half * half + 1.0) + half)

    def turn_limit(self, speed: float, grip: float = 1.0) -> float:
        """The rate of turn at full lock (rad/s), on ground with that share of its grip."""
        gripped = grip * self.grip * GRAVITY / (speed if speed > 1.0 else max(-speed, 1.0))
        return gripped if gripped < self.turn_rate else self.turn_rate


class Inputs(NamedTuple):
    """The controls for one step, whether from a player, a bot or a replay."""

    throttle: float = 0.0  # 0 to 1
    brake: float = 0.0  # 0 to 1; reverses once stopped
    steer: float = 0.0  # -1 left to 1 right
    hook: bool = False  # held; it is the jump of a monowheel and a walker
    respawn: bool = False
    left_air_brake: float = 0.0  # 0 to 1
    right_air_brake: float = 0.0
    pitch: float = 0.0  # -1 down to 1 up, for a flyer

    def limited(self) -> "Inputs":
        """Returns a copy with each analog control within its travel, and at rest if it is not a
        number."""
        return Inputs(
            _within(self.throttle, 0.0, 1.0),
            _within(self.brake, 0.0, 1.0),
            _within(self.steer, -1.0, 1.0),
            self.hook,
            self.respawn,
            _within(self.left_air_brake, 0.0, 1.0),
            _within(self.right_air_brake, 0.0, 1.0),
            _within(self.pitch, -1.0, 1.0),
        )


def _within(value: float, low: float, high: float) -> float:
    return 0.0 if isnan(value) else clamp(value, low, high)
