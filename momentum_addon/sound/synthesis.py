"""The samples of each sound. A drive, a bake and a game all play these.

Loops are made as spectra, so each repeats exactly. They hold next to nothing above `BRIGHTEST`, so
they do not alias at their highest pitch.
"""

from collections.abc import Callable, Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from ..common.arrays import Floats, smoothstep
from ..sim.race.hearing import RING
from ..sim.race.sounds import LOWEST_PITCH, Sound

RATE = 48_000  # samples a second
LOOP = 2**17  # samples: 2.7 s, and a quick length for a Fourier transform
BRIGHTEST = 4500.0  # Hz
ENGINE_NOTE = 150.0  # Hz at a pitch of 1
FADE_OUT = 0.04  # s at the end of a one-shot
A4, A5, C_SHARP6, E6, A6 = 440.0, 880.0, 1108.7, 1318.5, 1760.0  # Hz; the signals are in A major
PLATE = (1.0, 1.59, 2.14, 2.65, 3.43, 4.61)  # the modes of struck metal, which are no harmonics


def is_loop(sound: Sound) -> bool:
    return sound <= Sound.WIND


@cache
def samples_of(sound: Sound) -> NDArray[np.float32]:
    """Returns a sound in mono at `RATE`.

    A loop peaks at 1, and a one-shot stays under the decaying limit that `Hearing` assumes.
    """
    samples = SYNTHESIZERS[sound]()
    limit: Floats | float = 1.0
    if not is_loop(sound):
        time = np.arange(len(samples)) / RATE
        samples = samples * smoothstep((time[-1] - time) / FADE_OUT)
        limit = np.exp(-time / (RING * LOWEST_PITCH))
    return (samples / np.abs(samples / limit).max()).astype(np.float32)


def _from_spectrum(amplitudes: Floats) -> Floats:
    """Returns samples with this spectrum, a mean power of 1, and repeatable random phases."""
    count = 2 * (len(amplitudes) - 1)
    spectrum = np.zeros(len(amplitudes), dtype=np.complex128)
    kept = round(1.15 * BRIGHTEST * count / RATE)
    phases = np.random.default_rng(amplitudes.argmax()).uniform(0, 2 * np.pi, kept)
    fade = smoothstep(np.linspace(4.0, 0.0, kept))
    spectrum[1:kept] = (amplitudes[:kept] * fade * np.exp(1j * phases))[1:]
    samples = np.fft.irfft(spectrum, count)
    return samples / samples.std()


def _band(center: float, octaves: float, count: int = LOOP) -> Floats:
    """Returns the spectrum of a noise with a power of 1, mostly within `octaves` of `center`."""
    frequencies = np.maximum(np.fft.rfftfreq(count, 1 / RATE), 1.0)
    amplitudes = np.exp(-0.5 * (np.log2(frequencies / center) / octaves) ** 2) / frequencies**0.5
    return amplitudes / np.sqrt((amplitudes**2).sum())


def _partials(note: float, levels: dict[float, float], chorus: float = 0.25) -> Floats:
    """The spectrum of a tone, from the level of each multiple of its note. Two weaker tones beside
    each beat against it, which keeps it from sounding dead."""
    amplitudes = np.zeros(LOOP // 2 + 1)
    for multiple, level in levels.items():
        for detune, share in ((1.0, 1.0), (0.993, chorus), (1.011, chorus)):
            amplitudes[round(note * multiple * detune * LOOP / RATE)] += level * share
    return amplitudes


def _hover_engine() -> Floats:
    """A turbine: a warm hum, with the whine of its blades."""
    levels = {float(n): n**-1.15 for n in range(1, 15)} | {0.5: 0.3, 6.0: 0.22, 9.0: 0.13}
    return _from_spectrum(_partials(ENGINE_NOTE, levels) + 0.2 * _band(700, 1.0))


def _arcade_engine() -> Floats:
    """Pistons: buzzier, and rough with the half orders of uneven firing."""
    levels = {n / 2: (n / 2) ** -0.9 * (0.3 if n % 2 else 1.0) for n in range(1, 33)}
    return _from_spectrum(_partials(ENGINE_NOTE, levels, 0.1) + 0.2 * _band(400, 1.0))


def _flyer_engine() -> Floats:
    """A jet: mostly air, and a whistle."""
    levels = {1.0: 1.0, 2.0: 0.5, 3.0: 0.2, 4.0: 0.25, 8.0: 0.16}
    air = 0.35 * _band(600, 0.1) + 0.25 * _band(1200, 0.08) + 0.4 * _band(900, 1.1)
    return _from_spectrum(_partials(ENGINE_NOTE, levels) + air)


def _monowheel_engine() -> Floats:
    """An electric motor over the noise of a tire."""
    levels = {1.0: 1.0, 3.0: 0.45, 5.0: 0.2, 7.0: 0.14, 12.0: 0.05}
    return _from_spectrum(_partials(ENGINE_NOTE, levels, 0.12) + 0.35 * _band(350, 0.9))


def _wavering(samples: Floats, rate: float, depth: float) -> Floats:
    """Makes a loop's level wander, at about `rate` Hz."""
    return samples * np.exp(depth * np.tanh(_from_spectrum(_band(rate, 0.8))))


def _jets() -> Floats:
    return _wavering(_from_spectrum(_band(260, 1.3)), 18.0, 0.2)


def _scrape() -> Floats:
    """Grit that chatters, and the hull ringing with it."""
    hull = sum(_band(640 * mode, 0.03) for mode in PLATE[:4])
    return _wavering(_from_spectrum(_band(1500, 1.2) + 0.3 * hull), 40.0, 0.5)


def _rope() -> Floats:
    """A taut cable that sings."""
    tone = _partials(A4, {1.0: 1.0, 2.01: 0.45, 3.03: 0.3, 4.07: 0.12}, 0.4)
    return _wavering(_from_spectrum(tone + 0.25 * _band(1800, 0.5)), 25.0, 0.2)


def _wind() -> Floats:
    return _wavering(_from_spectrum(_band(800, 1.4)), 3.0, 0.12)


def _time(seconds: float) -> Floats:
    return np.arange(round(seconds * RATE)) / RATE


def _envelope(time: Floats, decay: float, attack: float = 0.002) -> Floats:
    """Returns a level that rises from time 0 and then decays. Both lengths are in seconds."""
    return smoothstep(time / attack) * np.exp(-np.maximum(time, 0.0) / decay)


def _sweep(time: Floats, start: float, end: float, seconds: float) -> Floats:
    """Returns the phase, in cycles, of a frequency that glides most of the way from `start` to
    `end` in `seconds`."""
    return end * time + (start - end) * seconds * (1 - np.exp(-time / seconds))


def _sine(cycles: Floats) -> Floats:
    return np.sin(2 * np.pi * cycles)


def _hiss(time: Floats, center: float, octaves: float) -> Floats:
    """A noise about as loud as a sine. A `time` that runs faster raises its pitch."""
    noise = _from_spectrum(_band(center, octaves, LOOP // 4))
    return 0.5 * np.interp(time * RATE % len(noise), np.arange(len(noise)), noise)


def _thump(time: Floats, note: float, decay: float) -> Floats:
    """Returns a low thump, with overtones for speakers that are too small for its note."""
    return np.tanh(2 * _sine(_sweep(time, 2.6 * note, note, 0.03)) * _envelope(time, decay))


def _clang(time: Floats, note: float, decay: float) -> Floats:
    modes = [_sine(note * mode * time) * _envelope(time, decay / mode) / mode for mode in PLATE]
    return 0.5 * np.sum(modes, axis=0)


def _chime(notes: Sequence[float], gap: float, decay: float) -> Floats:
    """Notes that are struck `gap` seconds apart, each softer than the last."""
    time = _time(5 * decay)
    samples = np.zeros(len(time) + round(gap * RATE) * len(notes))
    for number, note in enumerate(notes):
        tone = _sine(note * time) * _envelope(time, decay, 0.004)
        tone += 0.25 * _sine(2 * note * time) * _envelope(time, decay / 2, 0.004)
        start = round(gap * RATE) * number
        samples[start : start + len(time)] += 0.8**number * tone * smoothstep(5 - time / decay)
    return samples


def _beep(note: float, seconds: float) -> Floats:
    time = _time(seconds)
    tone = _sine(note * time) + 0.2 * _sine(2 * note * time) + 0.15 * _sine(3 * note * time)
    return tone * _envelope(time, 0.35, 0.005)


def _hit() -> Floats:
    time = _time(0.7)
    crunch = _hiss(time, 1700, 1.3) * _envelope(time, 0.08)
    return np.tanh(0.7 * _thump(time, 62, 0.1) + crunch + 0.6 * _clang(time, 390, 0.2))


def _bump() -> Floats:
    time = _time(0.4)
    knock = _hiss(time, 800, 1.0) * _envelope(time, 0.03)
    return 0.8 * _thump(time, 95, 0.06) + knock + 0.7 * _clang(time, 240, 0.09)


def _landing() -> Floats:
    time = _time(0.6)
    return _thump(time, 50, 0.11) + 0.6 * _hiss(time, 420, 1.2) * _envelope(time, 0.1, 0.008)


def _footstep() -> Floats:
    time = _time(0.18)
    heel_and_toe = _envelope(time, 0.014) + 0.4 * _envelope(time - 0.06, 0.018, 0.006)
    return 0.5 * _thump(time, 90, 0.018) + _hiss(time, 900, 1.2) * heel_and_toe


def _boost() -> Floats:
    time = _time(1.1)
    rising = _sweep(time, 0.35, 1.6, 0.35)
    tone = _sine(330 * rising) + 0.5 * _sine(495 * rising)
    whoosh = (_hiss(rising, 1300, 0.7) + 0.4 * tone) * _envelope(time, 0.3, 0.04)
    return whoosh + 0.6 * _thump(time, 70, 0.08)


def _catch() -> Floats:
    time = _time(0.4)
    latch = _hiss(time, 2400, 0.8) * (_envelope(time, 0.008) + _envelope(time - 0.045, 0.012))
    return 0.7 * latch + _clang(time, 760, 0.1) + 0.4 * _thump(time, 130, 0.04)


def _release() -> Floats:
    time = _time(0.4)
    falling = _sweep(time, 620, 170, 0.07)
    twang = (_sine(falling) + 0.4 * _sine(2.02 * falling)) * _envelope(time, 0.08)
    return twang + 0.5 * _hiss(time, 2000, 0.8) * _envelope(time, 0.02)


def _sling() -> Floats:
    time = _time(0.8)
    rising = _sweep(time, 0.4, 1.0, 0.08)
    fifth = _sine(A5 * rising) + 0.5 * _sine(E6 * rising)
    return (0.6 * fifth + 0.6 * _hiss(rising, 2400, 0.6)) * _envelope(time, 0.18, 0.02)


def _respawn() -> Floats:
    time = _time(0.7)
    rising = _sweep(time, 160, 2 * A4 / 1.5, 0.15)
    shimmer = (_sine(rising) + 0.5 * _sine(1.5 * rising)) * (1 + 0.4 * _sine(22 * time))
    return shimmer * _envelope(time, 0.18, 0.04)


SYNTHESIZERS: dict[Sound, Callable[[], Floats]] = {
    Sound.HOVER_ENGINE: _hover_engine,
    Sound.ARCADE_ENGINE: _arcade_engine,
    Sound.FLYER_ENGINE: _flyer_engine,
    Sound.MONOWHEEL_ENGINE: _monowheel_engine,
    Sound.JETS: _jets,
    Sound.SCRAPE: _scrape,
    Sound.ROPE: _rope,
    Sound.WIND: _wind,
    Sound.HIT: _hit,
    Sound.BUMP: _bump,
    Sound.LANDING: _landing,
    Sound.FOOTSTEP: _footstep,
    Sound.BOOST: _boost,
    Sound.CATCH: _catch,
    Sound.RELEASE: _release,
    Sound.SLING: _sling,
    Sound.RESPAWN: _respawn,
    Sound.COUNT: lambda: _beep(A4, 0.22),
    Sound.GO: lambda: _beep(A5, 0.6),
    Sound.GATE: lambda: _chime([E6], 0.0, 0.06),
    Sound.LAP: lambda: _chime([A5, E6], 0.1, 0.16),
    Sound.FINISH: lambda: _chime([A4, A5, C_SHARP6, E6, A6], 0.09, 0.28),
}
