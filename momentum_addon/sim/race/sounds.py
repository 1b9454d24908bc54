"""The sounds that a race makes, wherever it is heard from. Nothing here acts back on it."""

from enum import IntEnum
from math import ceil, exp, inf, sqrt
from typing import NamedTuple

from ..base.tuning import STEP, VehicleKind
from ..base.vec import ZERO, Vec, dot
from ..drivers.events import Event, EventKind
from ..drivers.racer import Racer
from .impacts import Impacts
from .race import Race

EVERYONE = -1  # in place of a racer's number
LOWEST_PITCH = 0.8  # of a one-shot
HARDEST = 25.0  # m/s from which an impact gets no louder
REVS = 0.5  # of top speed, that an engine sounds like on full thrust in the countdown
REV_RATES = (4.0, 1.5)  # 1/s at which it follows the thrust then, and falls back after the start
STRIDE, STRIDE_TIME = 0.5, 0.2  # m of a footstep, and s of travel that lengthen it
ROUGH_GROUND = 0.4  # of a scrape, on a strip that drags


class Sound(IntEnum):
    """Every sound. Those up to `WIND` are loops, and the rest are one-shots. Those from `COUNT` on
    are signals to a driver, which distance does not fade."""

    HOVER_ENGINE = 0
    ARCADE_ENGINE = 1
    FLYER_ENGINE = 2
    MONOWHEEL_ENGINE = 3
    JETS = 4
    SCRAPE = 5
    ROPE = 6
    WIND = 7
    HIT = 8
    BUMP = 9
    LANDING = 10
    FOOTSTEP = 11
    BOOST = 12
    CATCH = 13
    RELEASE = 14
    SLING = 15
    RESPAWN = 16
    COUNT = 17
    GO = 18
    GATE = 19
    LAP = 20
    FINISH = 21


class Emitter(NamedTuple):
    """What a vehicle's loops follow."""

    position: Vec
    velocity: Vec
    pace: float  # of top speed, or what a revving engine sounds like
    thrust: float  # 1 on full throttle, and up to 2 in a boost
    scrape: float  # 1 along a wall
    is_hooked: bool
    is_running: bool = True


class SoundCue(NamedTuple):
    """A one-shot that starts, as it would be heard from close by."""

    sound: Sound
    racer: int
    volume: float
    pitch: float = 1.0


class Emission(NamedTuple):
    emitters: list[Emitter]  # one for each racer
    cues: list[SoundCue]


def impact_cue(sound: Sound, racer: int, speed: float, loudest: float = 1.0) -> SoundCue:
    """Makes the cue for an impact. A faster one is louder and lower."""
    hardness = min(speed / HARDEST, 1.0)
    return SoundCue(sound, racer, loudest * sqrt(hardness), LOWEST_PITCH + 0.35 * (1.0 - hardness))


def event_cue(event: Event) -> SoundCue | None:
    kind, racer = event.kind, event.racer
    cue: SoundCue | None = None
    if kind is EventKind.HIT:
        cue = impact_cue(Sound.HIT, racer, event.value)
    elif kind is EventKind.BOOST:
        cue = SoundCue(Sound.BOOST, racer, 0.7)
    elif kind is EventKind.HOOK:
        cue = SoundCue(Sound.CATCH, racer, 0.55)
    elif kind is EventKind.RELEASE:
        cue = SoundCue(Sound.RELEASE, racer, 0.35)
    elif kind is EventKind.SLING:
        cue = SoundCue(
            Sound.SLING, racer, 0.25 + 0.3 * event.value, LOWEST_PITCH + 0.4 * event.value
        )
    elif kind is EventKind.RESPAWN:
        cue = SoundCue(Sound.RESPAWN, racer, 0.35)
    elif kind is EventKind.GATE:
        cue = SoundCue(Sound.GATE, racer, 0.2)
    elif kind is EventKind.LAP:
        cue = SoundCue(Sound.LAP, racer, 0.45)
    elif kind is EventKind.FINISH:
        cue = SoundCue(Sound.FINISH, racer, 0.7)
    return cue


class RaceSounds:
    """Finds the sounds that a race makes, however often it is asked."""

    def __init__(self, race: Race) -> None:
        self.race = race
        self._racers = [RacerSounds(racer) for racer in race.racers]
        self._count = inf  # the last of the countdown that was heard
        self._time = race.time

    def emit(self, events: list[Event]) -> Emission:
        """Returns the race's sounds, given its events since the last call."""
        cues: list[SoundCue] = []
        count = ceil(-self.race.time - STEP / 2)
        if self.race.laps and 0 <= count < self._count:
            self._count = float(count)
            cues.append(SoundCue(Sound.COUNT if count else Sound.GO, EVERYONE, 0.25))
        for event in events:
            cue = event_cue(event)
            if cue and not self._is_superseded(event, events):
                cues.append(cue)
        seconds, self._time = self.race.time - self._time, self.race.time
        for racer in self._racers:
            racer.rev(seconds, count > 0)
            racer.add_cues(cues)
        return Emission([racer.emitter() for racer in self._racers], cues)

    def _is_superseded(self, event: Event, events: list[Event]) -> bool:
        """Whether an event's sound is left out. A lap's end replaces its last gate, and after the
        finish neither is heard."""
        if event.kind is not EventKind.GATE and event.kind is not EventKind.LAP:
            return False
        lapped = [each.racer for each in events if each.kind is EventKind.LAP]
        is_over = self.race.racers[event.racer].finish_time is not None
        return is_over or (event.kind is EventKind.GATE and event.racer in lapped)


class RacerSounds:
    """Finds the sounds that have no event: revving, bumps, landings and footsteps."""

    def __init__(self, racer: Racer) -> None:
        self._racer, self._number, self._time = racer, racer.log.racer, racer.time
        self._impacts, self._revs = Impacts(racer), 0.0
        self._walked, self._is_left_foot = 0.0, False

    def rev(self, seconds: float, is_counting_down: bool) -> None:
        wanted = REVS * self._racer.inputs.throttle if is_counting_down else 0.0
        rate = REV_RATES[0] if is_counting_down else REV_RATES[1]
        self._revs = wanted + (self._revs - wanted) * exp(-rate * seconds)

    def emitter(self) -> Emitter:
        racer, vehicle = self._racer, self._racer.vehicle
        if racer.has_retired or racer.timing.sprint_over:
            return Emitter(vehicle.center, ZERO, 0.0, 0.0, 0.0, False, not racer.has_retired)
        scrape = 0.0
        if vehicle.scraping or vehicle.wall_impact:
            scrape = 1.0
        elif vehicle.strip.drag and not vehicle.flies:
            scrape = ROUGH_GROUND
        return Emitter(
            vehicle.center,
            vehicle.body.velocity,
            max(vehicle.speed / vehicle.tuning.top_speed, self._revs),
            racer.inputs.throttle + (1.0 if vehicle.boost or vehicle.surge else 0.0),
            scrape,
            racer.hook.anchor is not None,
        )

    def add_cues(self, cues: list[SoundCue]) -> None:
        racer, impacts = self._racer, self._impacts
        seconds, self._time = racer.time - self._time, racer.time
        impacts.follow()
        if impacts.bump:  # another vehicle adds as much
            cues.append(impact_cue(Sound.BUMP, self._number, impacts.bump, 0.6))
        if impacts.landing:
            cues.append(impact_cue(Sound.LANDING, self._number, impacts.landing))
        if racer.kind is VehicleKind.ON_FOOT and not impacts.is_aloft:
            self._walk(abs(dot(racer.velocity, racer.forward)), seconds, cues)

    def _walk(self, speed: float, seconds: float, cues: list[SoundCue]) -> None:
        self._walked += speed * seconds
        stride = STRIDE + STRIDE_TIME * speed
        if self._walked > stride:
            self._walked, self._is_left_foot = self._walked % stride, not self._is_left_foot
            volume = min(0.15 + 0.03 * speed, 0.3)
            cues.append(
                SoundCue(Sound.FOOTSTEP, self._number, volume, 1.0 - 0.1 * self._is_left_foot)
            )
