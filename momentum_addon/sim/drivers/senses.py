"""What a modeled driver knows of its vehicle: late, and not quite right."""

from dataclasses import dataclass
from math import atan2, inf, pi, radians, sqrt

from ..base.tuning import STEP
from ..base.vec import Vec, cross, dot
from ..road.path import Contact
from .racer import Racer

TICK = 2 * STEP  # s between decisions
PLACE_NOISE, ANGLE_NOISE, SPEED_NOISE = 0.6, radians(1.0), 0.08  # m, rad, share; a novice's RMS
CUE_NOISE = 0.06  # s by which a novice would misread the moment to let go of the hook
DRIFT_TIME = 1.0  # s in which one misjudgment gives way to the next
ALLOWANCE = 0.8  # the share of its delay that a driver makes up for
ROLLING = 1.5  # m/s, below which the nose says more than the path
MODULUS = 2147483647


class Noise:
    """A value that wanders slowly, with a root mean square of 1. It is the same on every
    machine."""

    def __init__(self, seed: int) -> None:
        self._state = seed % (MODULUS - 1) + 1
        for _ in range(3):  # or neighboring seeds would give related values
            self._state = (self._state * self._state + 12345) % (MODULUS - 1) + 1
        self._from, self._to, self._share = self._draw(), self._draw(), 0.0

    def next(self) -> float:
        """Advances by a tick, and returns the value."""
        self._share += TICK / DRIFT_TIME
        if self._share >= 1.0:
            self._from, self._to, self._share = self._to, self._draw(), self._share - 1.0
        return self._from + self._share * (self._to - self._from)

    def _draw(self) -> float:
        """Park and Miller's generator. Blending two draws leaves two thirds of their variance."""
        self._state = self._state * 48271 % MODULUS
        return sqrt(4.5) * (2.0 * self._state / MODULUS - 1.0)


@dataclass(slots=True, eq=False)
class Glimpse:
    """The vehicle at one moment. Angles are from the road's direction."""

    span: int
    speed: float  # m/s; negative tail first
    lateral: float  # m right of the middle; round the wall, in a pipe
    course: float  # rad to the right, of its path
    nose: float
    height: float  # m over the center line, and rad up; only of a flyer
    climb: float
    right: tuple[float, float]  # along the surface, in the road's own right and up
    is_flying: bool  # off the road
    is_in_pipe: bool
    anchor: Vec | None  # that the rope is on
    release_in: float  # s, by the cue
    lean: float  # rad and rad/s
    lean_rate: float


class Senses:
    def __init__(self, racer: Racer, delay: float, noise: float, seed: int) -> None:
        """`noise` is a share of a novice's."""
        self._racer, self._noise, self._ticks = racer, noise, round(delay / TICK)
        self._errors = [Noise(4 * seed + number) for number in range(4)]
        self._glimpses: list[Glimpse] = []

    def forget(self) -> None:
        self._glimpses.clear()

    def see(self, span: int, contact: Contact) -> Glimpse:
        """Takes in where the vehicle is, and returns where it seemed to be a moment ago."""
        self._glimpses.append(self._glimpse(span, contact))
        if len(self._glimpses) > self._ticks:
            return self._glimpses.pop(0)
        return self._glimpses[0]

    def _glimpse(self, span: int, contact: Contact) -> Glimpse:
        racer, errors, noise = self._racer, self._errors, self._noise
        vehicle, body = racer.vehicle, racer.vehicle.body
        place, angle = (
            noise * PLACE_NOISE * errors[0].next(),
            noise * ANGLE_NOISE * errors[1].next(),
        )
        speed = vehicle.speed * (1.0 + noise * SPEED_NOISE * errors[2].next())
        frame = contact.path.frames[contact.row]
        forward: Vec = (frame[3], frame[4], frame[5])
        side: Vec = (frame[6], frame[7], frame[8])
        up: Vec = (frame[9], frame[10], frame[11])
        right = side if vehicle.flies else cross(forward, contact.normal)
        onward = dot(body.velocity, body.forward)
        way = body.velocity if onward > ROLLING else body.forward
        along, lateral, height, climb = dot(way, forward), contact.lateral, 0.0, 0.0
        if vehicle.flies:
            height = dot(vehicle.center, up) - dot((frame[0], frame[1], frame[2]), up) + place
            climb = atan2(dot(way, up), abs(along)) + angle
        elif contact.wall_gap == inf:
            lateral = 0.5 * pi * contact.across * contact.path.rows.width[contact.row]
        return Glimpse(
            span,
            speed if onward > -ROLLING else -speed,
            lateral + place,
            atan2(dot(way, right), along) + angle,
            atan2(dot(body.forward, right), dot(body.forward, forward)) + angle,
            height,
            climb,
            (dot(right, side), dot(right, up)),
            vehicle.ground is None,
            contact.wall_gap == inf,
            racer.hook.anchor.position if racer.hook.anchor else None,
            racer.hook.release_in + noise * CUE_NOISE * errors[3].next(),
            vehicle.lean,
            vehicle.lean_rate,
        )


class Forecast:
    """What a driver expects its own keys to have done, in the time that it has not yet seen."""

    def __init__(self, delay: float) -> None:
        self.change = 0.0
        self._changes, self._oldest = [0.0] * round(delay / TICK), 0

    def add(self, rate: float) -> None:
        """Adds one tick at this rate of change, and drops the oldest."""
        change = ALLOWANCE * TICK * rate
        self.change += change - self._changes[self._oldest]
        self._changes[self._oldest] = change
        self._oldest = (self._oldest + 1) % len(self._changes)
