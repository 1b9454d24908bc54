"""How hard a gamepad's two motors answer what happens to a vehicle."""

from math import exp, inf

from ..base.tuning import BOOST
from ..base.vec import add, dot, length, sub
from ..drivers.events import Event, EventKind
from ..drivers.racer import Racer

FADE = 9.0  # 1/s at which a jolt dies away
LIGHTEST_HIT = 0.3  # of full strength; a motor barely turns at less
FULL_HIT = 25.0  # m/s of a hit that takes full strength
FULL_LANDING = 12.0  # m/s toward the ground, the same
LANDING_TIME = 0.5  # s after a flight, in which the ground stops a vehicle
CATCH = 0.6  # of the light motor, as the rope catches
ROPE, SCRAPE, ROUGH, BOOSTED = 0.15, 0.5, 0.25, 0.3  # for as long as each lasts
BRISK = 30.0  # m/s from which a scrape or rough ground has its whole strength


class Rumble:
    """Follows one racer. `heavy` and `light` are the strengths of the two motors, from 0 to 1."""

    def __init__(self, racer: Racer) -> None:
        self.racer = racer
        self.heavy = self.light = 0.0
        self._thump = self._tick = 0.0  # the jolts of those two, which are dying away
        self._time, self._vehicle = racer.time, racer.vehicle
        self._velocity = racer.vehicle.body.velocity
        self._since_flight = inf
        self._was_hooked = False

    def follow(self, events: list[Event]) -> None:
        """Takes the race's events since the last call, which may be several steps ago."""
        racer, vehicle = self.racer, self.racer.vehicle
        seconds, self._time = racer.time - self._time, racer.time
        self._thump *= exp(-FADE * seconds)
        self._tick *= exp(-FADE * seconds)
        for event in events:
            if event.racer == racer.log.racer:
                self._answer(event)
        if vehicle is self._vehicle:  # a respawn stops it dead, which is no hit
            self._feel_motion(seconds)
        self._vehicle, self._velocity = vehicle, vehicle.body.velocity
        self._was_hooked = racer.hook.anchor is not None
        pace = min(vehicle.speed / BRISK, 1.0)
        heavy, light = self._thump, self._tick
        if vehicle.scraping:
            light = max(light, SCRAPE * pace)
        if vehicle.strip.drag and not vehicle.flies:
            heavy = max(heavy, ROUGH * pace)
        if vehicle.boost or vehicle.surge:
            heavy, light = max(heavy, BOOSTED), max(light, BOOSTED)
        if racer.hook.anchor:
            light = max(light, ROPE)
        most = 1.0 if racer.finish_time is None else 0.0  # a bot drives on after the finish
        self.heavy, self.light = min(heavy, most), min(light, most)

    def _answer(self, event: Event) -> None:
        if event.kind is EventKind.HIT:
            self._hit(event.value)
        elif event.kind is EventKind.HOOK:
            self._tick = max(self._tick, CATCH)
        elif event.kind is EventKind.SLING:
            self._thump = max(self._thump, CATCH * event.value)

    def _hit(self, change: float) -> None:
        strength = min(LIGHTEST_HIT + (1.0 - LIGHTEST_HIT) * change / FULL_HIT, 1.0)
        self._thump, self._tick = max(self._thump, strength), max(self._tick, 0.5 * strength)

    def _feel_motion(self, seconds: float) -> None:
        """Landings, and knocks from other vehicles and from props, have no events."""
        vehicle = self.racer.vehicle
        ground, tuning = vehicle.ground, vehicle.tuning
        if not ground or vehicle.flies:
            self._since_flight = 0.0
            return
        change = sub(vehicle.body.velocity, self._velocity)
        if self._since_flight < LANDING_TIME:
            stopped = min(dot(change, ground.normal), -dot(self._velocity, ground.normal))
            self._thump = min(self._thump + max(stopped, 0.0) / FULL_LANDING, 1.0)
        self._since_flight += seconds
        driven = tuning.cornering + tuning.acceleration + tuning.deceleration + BOOST  # m/s²
        knock = length(add(change, ground.normal, -dot(change, ground.normal))) - driven * seconds
        if knock > 0.0 and not (self.racer.hook.anchor or self._was_hooked):
            self._hit(knock)
