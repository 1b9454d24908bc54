"""How hard a gamepad's two motors answer what happens to a vehicle."""

from math import exp

from ..drivers.events import Event, EventKind
from ..drivers.racer import Racer
from .impacts import Impacts

FADE = 9.0  # 1/s at which a jolt dies away
LIGHTEST_HIT = 0.3  # of full strength; a motor barely turns at less
FULL_HIT = 25.0  # m/s of a hit that takes full strength
FULL_LANDING = 12.0  # m/s of a landing that takes full strength
CATCH = 0.6  # of the light motor, as the rope catches
ROPE, SCRAPE, ROUGH, BOOSTED = 0.15, 0.5, 0.25, 0.3  # for as long as each lasts
BRISK = 30.0  # m/s from which a scrape or rough ground has its whole strength


class Rumble:
    """The rumble for one racer. `heavy` and `light` are the strengths of the two motors, from 0 to
    1."""

    def __init__(self, racer: Racer) -> None:
        self.racer = racer
        self.heavy = self.light = 0.0
        self._thump = self._tick = 0.0  # the fading jolts of the heavy and the light motor
        self._time, self._impacts = racer.time, Impacts(racer)

    def follow(self, events: list[Event]) -> None:
        """Updates the motors from the race's events since the last call, which may be several steps
        ago."""
        racer, vehicle = self.racer, self.racer.vehicle
        seconds, self._time = racer.time - self._time, racer.time
        self._thump *= exp(-FADE * seconds)
        self._tick *= exp(-FADE * seconds)
        for event in events:
            if event.racer == racer.log.racer:
                self._answer(event)
        self._impacts.follow()
        if self._impacts.bump:
            self._hit(self._impacts.bump)
        self._thump = max(self._thump, min(self._impacts.landing / FULL_LANDING, 1.0))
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
        # After the finish a bot drives on, or the vehicle is held as it was.
        most = 1.0 if racer.finish_time is None and not racer.timing.sprint_over else 0.0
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
