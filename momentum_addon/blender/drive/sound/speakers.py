"""Plays voices through Blender's `aud`."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from math import cos, pi, sin
from time import sleep
from typing import Any

import bpy

from ....sim.race.hearing import Voice
from ....sim.race.sounds import Sound
from ....sound.synthesis import RATE, is_loop, samples_of

try:
    import aud
except ImportError:  # Blender can be built without it
    aud = None

# Samples. A change waits for the next buffer, except in OpenAL. That takes changes at once, but
# refills its buffers so seldom that short ones run dry at a high pitch.
BUFFER, OPENAL_BUFFER = 1024, 8192
HUSHED = 1e-6  # `aud` fades to any volume but 0, to which it jumps with a click
FADE_IN = 0.02  # s at the start of a loop
LAST_FADE = 3 * BUFFER / RATE  # s for which closing waits, so that it does not click
FADE_FRAMES = 6  # frames for which a hushed sound plays on


class SpeakersError(Exception):
    """The audio device has failed."""


class Speakers:
    """Plays on an audio device of its own, so that stopping it stops nothing of Blender's."""

    def __init__(self, device_name: str, volume: float) -> None:
        self._is_openal = device_name.startswith("OpenAL")
        buffer = OPENAL_BUFFER if self._is_openal else BUFFER
        self._device = aud.Device(device_name, rate=RATE, buffer_size=buffer)
        self._device.volume = volume
        self._sounds: dict[Sound, Any] = {}
        self._loops: dict[Voice, Any] = {}  # the handles of those that play
        self._one_shots: list[Any] = []
        self._fading: list[tuple[int, Any]] = []  # the frame to stop at, and a handle
        self._frame = 0

    @staticmethod
    def open(volume: float) -> "Speakers | None":
        """Opens the audio device of Blender's preferences. Returns None if there is no sound."""
        name = bpy.context.preferences.system.audio_device
        is_muted = name == "None" or bpy.app.background or "-noaudio" in sys.argv
        if is_muted or not (aud and volume):
            return None
        try:
            return Speakers(name, volume)
        except aud.error:
            return None

    def play(self, loops: list[Voice], one_shots: list[Voice]) -> None:
        """Updates the loops and starts the one-shots. Call it once for each frame."""
        for voice in (*loops, *one_shots):
            if voice.volume:
                self.prepare(voice.sound)
        with self._locked():
            for voice in loops:
                if voice.volume:
                    if voice not in self._loops:
                        self._loops[voice] = self._start(voice.sound)
                    _set(self._loops[voice], voice)
                elif voice in self._loops:
                    self._fade(self._loops.pop(voice))
            if one_shots:
                self._one_shots = [handle for handle in self._one_shots if handle.status]
            for voice in one_shots:
                self._one_shots.append(self._start(voice.sound))
                _set(self._one_shots[-1], voice)
            self._frame += 1
            while self._fading and self._fading[0][0] <= self._frame:
                self._fading.pop(0)[1].stop()

    def hush(self) -> None:
        """Fades out all that plays."""
        with self._locked():
            for handle in (*self._loops.values(), *self._one_shots):
                if handle.status:
                    self._fade(handle)
        self._loops, self._one_shots = {}, []

    def prepare(self, sound: Sound) -> None:
        """Makes a sound before it is first played."""
        if sound not in self._sounds:
            made = aud.Sound.buffer(samples_of(sound)[:, None], RATE)
            if is_loop(sound):  # a handle's own looping resets its resampler, which clicks
                made = made.fadein(0.0, FADE_IN).join(made.loop(-1))
            self._sounds[sound] = made

    def close(self) -> None:
        with suppress(SpeakersError):
            self.hush()
            sleep(LAST_FADE)
        self._device.stopAll()
        self._loops, self._one_shots, self._fading = {}, [], []
        del self._device
        if self._is_openal:
            _reopen_blenders_device()

    @contextmanager
    def _locked(self) -> Iterator[None]:
        """Locks the device, so that no sound starts before it has its volume or ends mid-change."""
        self._device.lock()
        try:
            yield
        except aud.error as error:
            raise SpeakersError from error
        finally:
            self._device.unlock()

    def _start(self, sound: Sound) -> Any:
        handle = self._device.play(self._sounds[sound])
        handle.attenuation = 0.0
        return handle

    def _fade(self, handle: Any) -> None:
        handle.volume = HUSHED
        self._fading.append((self._frame + FADE_FRAMES, handle))


def _set(handle: Any, voice: Voice) -> None:
    angle = voice.pan * pi / 2
    handle.pitch, handle.volume = voice.pitch, voice.volume
    handle.location = (sin(angle), 0.0, -cos(angle))


def _reopen_blenders_device() -> None:
    """Makes Blender open its device again.

    OpenAL has one current device in a process, and closing ours leaves Blender with none.
    """
    preferences = bpy.context.preferences
    was_dirty = preferences.is_dirty
    preferences.system.audio_device = preferences.system.audio_device
    preferences.is_dirty = was_dirty
