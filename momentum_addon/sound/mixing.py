"""Mixes a soundtrack into stereo samples."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from ..common.arrays import Floats
from ..sim.base.body import Pose
from ..sim.race.hearing import Hearing, Voice, speaker_gain
from ..sim.race.sounds import Sound
from .soundtrack import TICK, Soundtrack, listeners_at
from .synthesis import LOOP, RATE, samples_of

MIX_RATE = 36_000  # samples a second: enough for the brightest loop at its highest pitch
TICK_SAMPLES = round(TICK * MIX_RATE)
BLOCK = 60  # ticks that are mixed at once
FADE_OUT = 3  # ticks at the end
RAMP = np.linspace(0, 1, TICK_SAMPLES, endpoint=False, dtype=np.float32)

Samples = NDArray[np.float32]


def mix(
    soundtrack: Soundtrack, cameras: Sequence[Pose], fps: float, followed: int
) -> Iterator[Samples]:
    """Yields blocks of stereo at `MIX_RATE`, as heard from the camera of each frame."""
    ticks = min(len(soundtrack.emissions), int(len(cameras) / fps / TICK) + 1)
    hearing = Hearing(soundtrack.kinds)
    heard = zip(soundtrack.emissions, listeners_at(cameras, fps, followed), strict=False)
    phases = [0.0] * len(hearing.loops)
    settings = [[(1.0, 0.0, 0.0)] * len(hearing.loops)]
    ringing: list[tuple[int, Samples]] = []  # each one-shot's start, and its samples
    for first in range(0, ticks - 1, BLOCK):
        count = min(BLOCK, ticks - 1 - first)
        settings = settings[-1:] if first else []
        for emission, listener in islice(heard, count + 1 - len(settings)):
            start = (first + len(settings)) * TICK_SAMPLES
            started = hearing.hear(emission, [listener], TICK)
            ringing += [(start, _one_shot(voice)) for voice in started]
            settings.append([_setting(voice) for voice in hearing.loops])
        block = np.zeros((2, count * TICK_SAMPLES), dtype=np.float32)
        for number, own in enumerate(np.array(settings).transpose(1, 2, 0)):
            if own[1:].any():
                phases[number] = _add_loop(block, hearing.loops[number].sound, own, phases[number])
        ringing = _add_one_shots(block, first * TICK_SAMPLES, ringing)
        # The run starts and ends in the middle of its sounds.
        time = first + np.arange(block.shape[1]) / TICK_SAMPLES
        block *= np.minimum(np.minimum(4 * time, (ticks - 1 - time) / FADE_OUT), 1.0)
        yield block.T


def _setting(voice: Voice) -> tuple[float, float, float]:
    """Returns a voice's pitch, and its volume on the left and on the right."""
    if not voice.volume:
        return voice.pitch, 0.0, 0.0
    left, right = speaker_gain(-voice.pan), speaker_gain(voice.pan)
    return voice.pitch, voice.volume * left, voice.volume * right


def _ramped(values: Floats) -> Samples:
    """Interpolates from a value for each tick to one for each sample."""
    ticks = values.astype(np.float32)[:, None]
    ramps: Samples = ticks[:-1] + np.diff(ticks, axis=0) * RAMP
    return ramps.ravel()


@cache
def _slopes(sound: Sound) -> Samples:
    return np.roll(samples_of(sound), -1) - samples_of(sound)


def _add_loop(block: Samples, sound: Sound, settings: Floats, phase: float) -> float:
    """Adds a loop to a block. It takes and returns the loop's sample that was played last."""
    pitch, left, right = settings
    places = phase + np.cumsum(_ramped(pitch * RATE / MIX_RATE), dtype=np.float64)
    whole = places.astype(np.int64)
    shares = (places - whole).astype(np.float32)
    whole &= LOOP - 1
    played = samples_of(sound).take(whole) + _slopes(sound).take(whole) * shares
    block[0] += played * _ramped(left)
    block[1] += played * _ramped(right)
    return float(places[-1] % LOOP)


def _one_shot(voice: Voice) -> Samples:
    samples, (pitch, left, right) = samples_of(voice.sound), _setting(voice)
    places = np.arange(0, len(samples) - 1, pitch * RATE / MIX_RATE)
    played = np.interp(places, np.arange(len(samples)), samples)
    return np.outer((left, right), played).astype(np.float32)


def _add_one_shots(
    block: Samples, first: int, ringing: list[tuple[int, Samples]]
) -> list[tuple[int, Samples]]:
    """Adds one-shots to a block that starts at sample `first`. Returns those that outlast it."""
    end = first + block.shape[1]
    for start, samples in ringing:
        part = samples[:, max(first - start, 0) : end - start]
        offset = max(start - first, 0)
        block[:, offset : offset + part.shape[1]] += part
    return [(start, samples) for start, samples in ringing if start + samples.shape[1] > end]
