"""What is heard of a race: the pitch, volume and pan of each voice. A drive, a bake and a game only
play what this says."""

from math import cos, exp, hypot, pi, sin, sqrt
from typing import NamedTuple

from ..base.body import Pose
from ..base.tuning import MAX_PACE, VehicleKind
from ..base.vec import Vec, clamp, cross, dot, length, sub
from ..drivers.racer import Racer
from .sounds import EVERYONE, Emission, Emitter, Sound, SoundCue

NOBODY = -2  # in place of the racer that a listener follows
SPEED_OF_SOUND = 343.0  # m/s
MAX_CLOSING = 170.0  # m/s, past which the Doppler shift grows no more
PITCHES = (0.25, 3.0)  # the lowest and highest of a loop
NEAR, FAR = 14.0, 400.0  # m: from which a sound fades with distance, and at which it is gone
HEAD = 2.5  # m within which a sound comes more and more from no side
WIDTH = 0.85  # the pan of a sound that is abeam
SEAT = 0.3  # the pan of each of two players, to the side of their keys
RIVAL = 0.7  # of the volume of the racer that is followed
LEAST_FOLLOWED = 0.25  # of its volume, that is left at any distance
DETUNE = 0.04  # of its pitch by which a racer may differ; like engines would sound as one
WIND_SPEED = 110.0  # m/s at which the wind has its usual pitch and volume
GLIDE = 0.05  # s in which a loop goes most of the way to a new pitch, volume and pan
SILENT = 0.001  # a volume below which nothing is played
# The peaks of all that plays add up to at most HEADROOM, so nothing clips. One-shots take up to
# CUE_ROOM of it, and the loops duck. A one-shot's peaks fall to 1/e in RING seconds, or sooner.
HEADROOM, CUE_ROOM, RING = 0.95, 0.7, 0.5
# By `VehicleKind`.
ENGINES = (Sound.HOVER_ENGINE, Sound.ARCADE_ENGINE, Sound.FLYER_ENGINE, Sound.MONOWHEEL_ENGINE)


class Listener(NamedTuple):
    pose: Pose
    velocity: Vec
    racer: int = NOBODY  # the one that it follows


class Bearing(NamedTuple):
    """How a sound's pitch, volume and pan change on its way to a listener."""

    pitch: float
    volume: float
    pan: float


def riding(racer: Racer) -> Listener:
    return Listener(racer.vehicle.pose, racer.velocity, racer.log.racer)


def speaker_gain(pan: float) -> float:
    """The right speaker's share of a sound, at constant power. The left's is that of `-pan`."""
    return cos((1.0 - pan) * pi / 4)


class Voice:
    """One sound that plays. A loop at a volume of 0 may be stopped."""

    def __init__(self, sound: Sound) -> None:
        self.sound = sound
        self.pitch = 1.0  # times the speed of its samples
        self.volume = 0.0  # times their size
        self.pan = 0.0  # -1 left to 1 right
        self.wanted = 0.0  # its volume, if there is room

    def glide(self, pitch: float, volume: float, bearing: Bearing, share: float) -> None:
        """Moves a share of the way to a pitch and a volume, as heard from this bearing."""
        volume *= bearing.volume
        if volume < SILENT and self.wanted < SILENT:
            self.wanted = 0.0
            return
        turn = share if self.wanted else 1.0
        self.pitch += (clamp(pitch * bearing.pitch, PITCHES[0], PITCHES[1]) - self.pitch) * turn
        self.pan += (bearing.pan - self.pan) * turn
        self.wanted += (volume - self.wanted) * share


class VehicleVoices:
    def __init__(self, kind: VehicleKind, number: int) -> None:
        """`kind` must be a vehicle that has an engine."""
        self.engine, self.jets = Voice(ENGINES[kind]), Voice(Sound.JETS)
        self.scrape, self.rope = Voice(Sound.SCRAPE), Voice(Sound.ROPE)
        self.number = number
        self._tune = 1.0 + DETUNE * sin(1.7 * number)  # even steps would throb together
        self._jets = 0.0 if kind is VehicleKind.MONOWHEEL else 1.0

    def follow(self, emitter: Emitter, bearing: Bearing, share: float) -> None:
        pace, thrust, tune = min(emitter.pace, MAX_PACE), emitter.thrust, self._tune
        engine = 0.15 + 0.08 * min(thrust, 1.0) + 0.07 * pace if emitter.is_running else 0.0
        self.engine.glide(tune * (0.5 + 0.95 * pace + 0.05 * thrust), engine, bearing, share)
        jets = 0.16 * thrust * self._jets
        self.jets.glide(tune * (0.65 + 0.3 * pace + 0.15 * thrust), jets, bearing, share)
        if emitter.scrape or self.scrape.wanted:
            scrape = 0.5 * emitter.scrape * sqrt(min(2.0 * pace, 1.0))
            pitch = tune * (0.3 + 0.4 * emitter.scrape + 0.4 * pace)
            self.scrape.glide(pitch, scrape, bearing, share)
        if emitter.is_hooked or self.rope.wanted:
            self.rope.glide(tune * (0.5 + 0.7 * pace), 0.18 * emitter.is_hooked, bearing, share)


class Hearing:
    def __init__(self, kinds: list[VehicleKind]) -> None:
        """`kinds` has each racer's kind of vehicle."""
        self._wind = Voice(Sound.WIND)
        self.loops = [self._wind]
        self._vehicles: list[VehicleVoices] = []
        for number, kind in enumerate(kinds):
            if kind is not VehicleKind.ON_FOOT:
                own = VehicleVoices(kind, number)
                self._vehicles.append(own)
                self.loops += [own.engine, own.jets, own.scrape, own.rope]
        self._ringing = 0.0  # the most that the one-shots can still add up to

    def hear(self, emission: Emission, listeners: list[Listener], seconds: float) -> list[Voice]:
        """Brings `loops` up to date after so many seconds, and returns the one-shots that start.
        There are one or two listeners."""
        share = 1.0 - exp(-seconds / GLIDE)
        for own in self._vehicles:
            emitter = emission.emitters[own.number]
            own.follow(emitter, bearing_of(emitter, own.number, listeners), share)
        rush = min(max([length(each.velocity) for each in listeners]) / WIND_SPEED, MAX_PACE)
        self._wind.glide(0.55 + 0.65 * rush, 0.2 * rush * rush, Bearing(1.0, 1.0, 0.0), share)
        self._ringing *= exp(-seconds / RING)
        started = self._start([_one_shot(cue, emission, listeners) for cue in emission.cues])
        room = HEADROOM - self._ringing
        duck = room / max(_peak(self.loops), room)
        for voice in self.loops:
            voice.volume = voice.wanted * duck
        return started

    def _start(self, voices: list[Voice]) -> list[Voice]:
        """Sets the volumes of new one-shots, within the room that earlier ones have left, and
        returns those that can be heard."""
        peak = _peak(voices)
        if not peak:
            return []
        allowed = min(peak, CUE_ROOM - self._ringing)
        self._ringing += allowed
        for voice in voices:
            voice.volume = voice.wanted * allowed / peak
        return [voice for voice in voices if voice.volume >= SILENT]


def bearing_of(emitter: Emitter, racer: int, listeners: list[Listener]) -> Bearing:
    """A racer's bearing from the listener that follows it, or else from the nearest."""
    seat = 0.0
    listener = listeners[0]
    offset = sub(emitter.position, listener.pose.position)
    if len(listeners) > 1:
        seat = -SEAT
        other = sub(emitter.position, listeners[1].pose.position)
        is_nearer = listener.racer != racer and length(other) < length(offset)
        if is_nearer or listeners[1].racer == racer:
            seat, listener, offset = SEAT, listeners[1], other
    distance = length(offset)
    volume = NEAR / hypot(NEAR, distance) * max(1.0 - distance / FAR, 0.0)
    if listener.racer == racer:
        volume = LEAST_FOLLOWED + (1.0 - LEAST_FOLLOWED) * volume
    else:
        volume *= RIVAL
    reach = hypot(HEAD, distance)
    nearing = clamp(dot(listener.velocity, offset) / reach, -MAX_CLOSING, MAX_CLOSING)
    leaving = clamp(dot(emitter.velocity, offset) / reach, -MAX_CLOSING, MAX_CLOSING)
    side = dot(cross(listener.pose.forward, listener.pose.up), offset) / reach
    pitch = (SPEED_OF_SOUND + nearing) / (SPEED_OF_SOUND + leaving)
    return Bearing(pitch, volume, clamp(seat + WIDTH * side, -1.0, 1.0))


def _one_shot(cue: SoundCue, emission: Emission, listeners: list[Listener]) -> Voice:
    voice = Voice(cue.sound)
    voice.pitch = cue.pitch
    if cue.racer == EVERYONE:
        voice.wanted = cue.volume
        return voice
    bearing = bearing_of(emission.emitters[cue.racer], cue.racer, listeners)
    if cue.sound < Sound.COUNT:
        voice.wanted, voice.pan = cue.volume * bearing.volume, bearing.pan
    elif cue.racer in [listener.racer for listener in listeners]:
        voice.wanted, voice.pan = cue.volume, bearing.pan if len(listeners) > 1 else 0.0
    return voice


def _peak(voices: list[Voice]) -> float:
    """The most that these voices could add up to, each in its louder speaker."""
    peak = 0.0
    for voice in voices:
        if voice.wanted:
            peak += voice.wanted * speaker_gain(abs(voice.pan))
    return peak
