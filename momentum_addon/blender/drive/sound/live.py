"""The sound of a drive."""

from ....sim.base.body import Pose
from ....sim.base.vec import ZERO
from ....sim.drivers.events import Event
from ....sim.race.hearing import Hearing, Listener, riding
from ....sim.race.race import Race
from ....sim.race.sounds import RaceSounds, Sound
from ....sound.synthesis import is_loop
from ...properties import preferences
from .speakers import Speakers, aud


class LiveSound:
    """Without speakers, it does nothing."""

    def __init__(self) -> None:
        self._speakers: Speakers | None = None
        self._unmade = [sound for sound in Sound if not is_loop(sound)] + [Sound.ROPE, Sound.SCRAPE]

    def open(self) -> None:
        self._speakers = Speakers.open(preferences.volume())

    def close(self) -> None:
        speakers, self._speakers = self._speakers, None
        if speakers:
            speakers.close()

    def start(self, race: Race) -> None:
        """Begins a race, and ends the sounds of the last."""
        self._sounds, self._time = RaceSounds(race), race.time
        self._hearing = Hearing([racer.kind for racer in race.racers])
        self._events: list[Event] = []
        if self._speakers:
            self._speakers.hush()

    def note(self, events: list[Event]) -> None:
        if self._speakers:
            self._events += events

    def play(self, followed: list[int], free_camera: Pose | None, is_paused: bool) -> None:
        """Plays a frame, as heard in the racers that are followed, or else by the free camera."""
        if not self._speakers:
            return
        try:
            self._play(self._speakers, followed, free_camera, is_paused)
        except aud.error:  # the device has gone
            self.close()

    def _play(
        self, speakers: Speakers, followed: list[int], free_camera: Pose | None, is_paused: bool
    ) -> None:
        race = self._sounds.race
        if is_paused:
            speakers.hush()
            speakers.play([], [])
            for voice in self._hearing.loops:
                voice.wanted = 0.0  # so that it fades in again
        elif race.time > self._time:
            seconds, self._time = race.time - self._time, race.time
            listeners = [riding(race.racers[number]) for number in followed]
            if free_camera:
                listeners = [Listener(free_camera, ZERO)]
            one_shots = self._hearing.hear(self._sounds.emit(self._events), listeners, seconds)
            self._events.clear()
            speakers.play(self._hearing.loops, one_shots)
        if self._unmade:  # one in each of the first frames, so that a drive starts at once
            speakers.prepare(self._unmade.pop())
