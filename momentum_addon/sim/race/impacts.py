"""Finds bumps and landings, which have no event. Sound and rumble both use them, so what is heard
is felt."""

from math import inf

from ..base.tuning import VehicleKind
from ..base.vec import ZERO, dot
from ..drivers.racer import Racer
from ..vehicles.bumps import LEAST_IMPACT

BUMP_PAUSE = 0.2  # s after a bump in which only one that is twice as hard counts
ALOFT = 0.4  # m above its usual height from which a vehicle has left the ground


class Impacts:
    """Finds one racer's impacts, however often it is asked. `bump` and `landing` are the m/s of
    those that the last `follow` found, or 0."""

    def __init__(self, racer: Racer) -> None:
        self.bump = self.landing = 0.0
        self.is_aloft = False
        self._racer, self._vehicle = racer, racer.vehicle
        self._bumped = racer.vehicle.bumped
        self._last_bump, self._bumped_at = 0.0, -inf
        self._flight = ZERO  # its velocity, if it was last seen in the air

    def follow(self) -> None:
        racer, vehicle = self._racer, self._racer.vehicle
        if vehicle is not self._vehicle:  # it has respawned
            self._vehicle, self._bumped, self._flight = vehicle, 0.0, ZERO
        self.bump = self.landing = 0.0
        bump, self._bumped = vehicle.bumped - self._bumped, vehicle.bumped
        if bump and (racer.time > self._bumped_at + BUMP_PAUSE or bump > 2.0 * self._last_bump):
            self.bump, self._last_bump, self._bumped_at = bump, bump, racer.time
        ground, is_on_foot = vehicle.ground, racer.kind is VehicleKind.ON_FOOT
        stance = vehicle.size[2] / 2 if is_on_foot else vehicle.tuning.ride_height
        if ground and not vehicle.flies and ground.height <= stance + ALOFT:
            fall = -dot(self._flight, ground.normal)
            self.landing = fall if fall > LEAST_IMPACT else 0.0
            self.is_aloft, self._flight = False, ZERO
        else:
            self.is_aloft, self._flight = True, vehicle.body.velocity
