"""The sound of a drive."""

from ....sim.base.body import Pose
from ....sim.base.vec import ZERO
from ....sim.drivers.events import Event
from ....sim.race.hearing import NOBODY, Hearing, Listener, riding
from ....sim.race.race import Race
from ....sim.race.sounds import RaceSounds, Sound
from ....sound.synthesis import is_loop
from ...properties import preferences
from ..cameras import Cameras
from .speakers import Speakers, SpeakersError


class LiveSound:
    """Plays a race as its cameras hear it, or does nothing if there are no speakers."""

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

    def play(self, cameras: Cameras, seen_from: Pose, is_paused: bool) -> None:
        """Plays a frame. `seen_from` is the camera of its first pane."""
        if not self._speakers:
            return
        try:
            if is_paused:
                self._hold(self._speakers)
            elif self._sounds.race.time > self._time:
                self._advance(self._speakers, self._listeners(cameras, seen_from))
            if self._unmade:  # one in each of the first frames, so that a drive starts at once
                self._speakers.prepare(self._unmade.pop())
        except SpeakersError:
            self.close()

    def _hold(self, speakers: Speakers) -> None:
        speakers.hush()
        speakers.play([], [])
        for voice in self._hearing.loops:
            voice.wanted = 0.0  # so that it fades in again

    def _advance(self, speakers: Speakers, listeners: list[Listener]) -> None:
        now = self._sounds.race.time
        one_shots = self._hearing.hear(self._sounds.emit(self._events), listeners, now - self._time)
        self._time, self._events = now, []
        speakers.play(self._hearing.loops, one_shots)

    def _listeners(self, cameras: Cameras, seen_from: Pose) -> list[Listener]:
        """Returns where the race is heard from.

        A camera that travels with a car hears from that car, however far above it is.
        """
        if cameras.stands_apart:
            return [Listener(seen_from, ZERO, NOBODY if cameras.is_free else cameras.subjects[0])]
        return [riding(self._sounds.race.racers[number]) for number in cameras.subjects]
