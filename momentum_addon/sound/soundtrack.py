"""The sounds of a whole run, kept until it is known where they are heard from."""

from collections.abc import Iterator, Sequence

import numpy as np

from ..common.arrays import Floats, dot, norm
from ..replay.ghosts import Ghost
from ..replay.recording import RecordedRace
from ..sim.base.body import Pose
from ..sim.base.tuning import GRAVITY, STEP, Tuning, VehicleKind
from ..sim.base.vec import ZERO, add, length
from ..sim.drivers.events import Event, EventKind
from ..sim.race.ghosts import INTERVAL, JUMP
from ..sim.race.hearing import Listener
from ..sim.race.sounds import Emission, Emitter, RaceSounds, Sound, SoundCue, event_cue, impact_cue
from ..sim.vehicles.bumps import LEAST_IMPACT

STEPS_A_TICK = 2
TICK = STEPS_A_TICK * STEP  # s between emissions
MAX_MINUTES = 30
MAX_TICKS = round(60 * MAX_MINUTES / TICK)
STEEP = 0.7  # cosine from a ghost's up, within which a jolt is from the ground
JOLT_SPAN = 3  # samples each way, within which a ghost's jolts are one


class Soundtrack:
    def __init__(self) -> None:
        self.kinds: list[VehicleKind] = []  # each racer's vehicle
        self.emissions: list[Emission] = []  # every TICK, from the first frame
        self._sounds: RaceSounds | None = None
        self._events: list[Event] = []
        self._steps = 0

    def add_step(self, race: RecordedRace) -> None:
        """Records a step's sounds.

        Call it after each step, from the one that the first frame shows.
        """
        if len(self.emissions) == MAX_TICKS:
            return
        if self._sounds is None:
            self._sounds, self.kinds = RaceSounds(race), [racer.kind for racer in race.racers]
        self._events += race.events
        if self._steps % STEPS_A_TICK == 0:
            self.emissions.append(self._sounds.emit(self._events))
            self._events = []
        self._steps += 1

    @staticmethod
    def of_ghost(ghost: Ghost, tuning: Tuning) -> "Soundtrack":
        """Makes a ghost's soundtrack. It has no events, so hits and landings come from its path."""
        soundtrack = Soundtrack()
        soundtrack.kinds = [tuning.handling]
        impacts = {round(time / TICK): cue for time, cue in _impacts(ghost)}
        was_hooked = False
        for tick in range(MAX_TICKS):
            if not (state := ghost.state(tick * TICK)):
                break
            cues, is_hooked = [impacts.get(tick)], state.anchor is not None
            if is_hooked != was_hooked:
                kind = EventKind.HOOK if is_hooked else EventKind.RELEASE
                cues.append(event_cue(Event(kind, 0, ZERO)))
            was_hooked, pace = is_hooked, length(state.velocity) / tuning.top_speed
            emitter = Emitter(
                state.pose.position, state.velocity, pace, state.throttle, 0.0, is_hooked
            )
            soundtrack.emissions.append(Emission([emitter], [cue for cue in cues if cue]))
        return soundtrack


def listeners_at(cameras: Sequence[Pose], fps: float, followed: int) -> Iterator[Listener]:
    """Yields a listener for each tick, from each frame's camera. A cut does not count as motion."""
    positions = np.array([camera.position for camera in cameras])
    velocities = _steady(np.diff(positions, axis=0) * fps, 1).tolist()
    for tick in range(MAX_TICKS):
        frame = min(int(tick * TICK * fps + 1e-9), len(cameras) - 1)
        position, forward, up = cameras[frame]
        x, y, z = velocities[min(frame, len(velocities) - 1)]
        position = add(position, (x, y, z), tick * TICK - frame / fps)
        yield Listener(Pose(position, forward, up), (x, y, z), followed)


def _steady(vectors: Floats, span: int) -> Floats:
    """Returns the running median, which removes spikes of up to `span` rows and keeps steps."""
    padded = np.pad(vectors, ((span, span), (0, 0)), "reflect")
    return np.median(np.lib.stride_tricks.sliding_window_view(padded, 2 * span + 1, 0), axis=-1)


def _impacts(ghost: Ghost) -> Iterator[tuple[float, SoundCue]]:
    """Yields the time and the sound of each sudden change in a ghost's velocity.

    A jolt from the ground is a landing only after a fall.
    """
    poses = ghost.poses[:-1]  # the last comes early
    if len(poses) < 3:
        return
    travel = np.diff(poses[:, :3], axis=0)
    changes = np.diff(travel, axis=0) / INTERVAL
    jolts = changes - _steady(changes, JOLT_SPAN)
    sizes, is_respawn = norm(jolts), norm(travel) >= JUMP
    for row in np.flatnonzero(sizes > LEAST_IMPACT).tolist():
        near = slice(max(row - JOLT_SPAN, 0), row + JOLT_SPAN + 1)
        if sizes[row] == sizes[near].max() and not is_respawn[near].any():
            time, speed, up = (row + 1) * INTERVAL, float(sizes[near].sum()), poses[row + 1, 6:]
            if abs(dot(jolts[row], up)) < STEEP * sizes[row]:
                yield time, impact_cue(Sound.HIT, 0, speed)
            elif dot(changes[near.start], up) < -GRAVITY * INTERVAL / 2:  # not the foot of a loop
                yield time, impact_cue(Sound.LANDING, 0, speed)
