"""How a racer looks. Nothing here acts back on the simulation."""

from typing import NamedTuple

from ..base.body import Pose
from ..base.tuning import STEP, VehicleKind
from ..base.vec import Vec, clamp, cross, dot, flatten, mix, rotate, sub, unit
from ..drivers.racer import Racer
from .callouts import Callouts
from .camera import Boom, Mount, Shot, View, follow_shot

LEAN_RATE = 6.0  # 1/s
PITCH, ROLL = 0.003, 0.009  # rad for each m/s² of thrust and of cornering
MAX_LEAN = 0.45  # rad


class Moment(NamedTuple):
    vehicle: Pose
    lean: Vec  # pitch, roll and none
    mount: Mount


def between(before: Pose, after: Pose, share: float) -> Pose:
    forward = unit(mix(before.forward, after.forward, share))
    up = flatten(mix(before.up, after.up, share), forward)
    return Pose(mix(before.position, after.position, share), forward, up)


class Actor:
    """Shows one racer. It keeps the last two steps, to draw smoothly between them."""

    def __init__(self, racer: Racer, filmed: bool = True) -> None:
        self.racer = racer
        self.shake = 1.0  # the strength with which its cameras answer hits, landings and boosts
        self.placings = 0  # how often it has been put down somewhere else, as by a respawn
        self._filmed = filmed
        self._cut()

    def _cut(self) -> None:
        self._vehicle = vehicle = self.racer.vehicle
        self._velocity = vehicle.body.velocity
        self._pitch = self._roll = 0.0
        self._boom = Boom(self.racer.course, vehicle)
        self.callouts = Callouts(self.racer)
        self._before = self._now = self._state()

    def film(self, filmed: bool) -> None:
        """Turns the boom and the callouts on or off. Only a car that a camera follows needs
        them."""
        if filmed and not self._filmed:
            self._cut()
        self._filmed = filmed

    def step(self) -> None:
        vehicle = self.racer.vehicle
        if vehicle is not self._vehicle:  # respawned: cut, do not glide
            self.placings += 1
            self._cut()
            return
        body = vehicle.body
        change, self._velocity = sub(body.velocity, self._velocity), body.velocity
        pitch = clamp(PITCH * dot(change, body.forward) / STEP, -MAX_LEAN, MAX_LEAN)
        roll = clamp(ROLL * dot(change, body.right) / STEP, -MAX_LEAN, MAX_LEAN)
        if self.racer.kind is VehicleKind.MONOWHEEL:
            pitch = self._pitch = -vehicle.lean
        elif self.racer.kind is VehicleKind.ON_FOOT:
            pitch = roll = 0.0
        self._pitch += (pitch - self._pitch) * LEAN_RATE * STEP
        self._roll += (roll - self._roll) * LEAN_RATE * STEP
        if self._filmed:
            self._boom.step(vehicle, self.shake)
            self.callouts.step()
        self._before, self._now = self._now, self._state()

    def _state(self) -> Moment:
        return Moment(self._vehicle.pose, (self._pitch, self._roll, 0.0), self._boom.mount)

    @property
    def throttle(self) -> float:
        """What the flames show, from 0 to 1. A boost is full throttle."""
        return 1.0 if self._vehicle.boost else self.racer.inputs.throttle

    def pose(self, share: float = 1.0) -> Pose:
        """The visible body, pitched by thrust and rolled into turns."""
        position, forward, up = self.seat(share)
        pitch, roll, _ = mix(self._before.lean, self._now.lean, share)
        forward = rotate(forward, cross(forward, up), pitch)
        return Pose(position, forward, rotate(flatten(up, forward), forward, roll))

    def seat(self, share: float = 1.0) -> Pose:
        """The vehicle as it is simulated, which the cockpit camera is fixed to."""
        return between(self._before.vehicle, self._now.vehicle, share)

    def shot(self, view: View, share: float = 1.0) -> Shot:
        return follow_shot(view, self.seat(share), self.mount(share))

    def mount(self, share: float = 1.0) -> Mount:
        before, now = self._before.mount, self._now.mount
        return Mount(
            between(before.pose, now.pose, share),
            mix(before.eye, now.eye, share),
            before.pace + (now.pace - before.pace) * share,
            mix(before.jolt, now.jolt, share),
            before.surge + (now.surge - before.surge) * share,
        )
