"""A lap kept as samples. Unlike a replay, it still plays after the track or the tuning changes."""

from math import dist, floor
from typing import NamedTuple

from ..base.body import Pose
from ..base.tuning import STEP
from ..base.vec import ZERO, Vec, length, mix, scale, sub
from ..drivers.timing import Timing
from .actors import Actor, between

INTERVAL = 1 / 20  # s between samples
MAX_SAMPLES = 36_000  # 30 minutes; the ghost of a longer lap stops there
MAX_GHOSTS = 3  # in one race
JUMP = 30.0  # m between two samples; more is a respawn, and is not glided over


class GhostSample(NamedTuple):
    pose: Pose
    throttle: float  # 0 to 1, as the flames show it
    anchor: Vec | None  # the position of the one that the rope holds


class GhostState(NamedTuple):
    pose: Pose
    throttle: float
    anchor: Vec | None
    velocity: Vec


class WholeLap(NamedTuple):
    racer: int  # an index into the race's racers
    splits: list[float]  # s at each checkpoint; the last is the lap's time
    samples: list[GhostSample]  # every INTERVAL from the start of the lap, and one at its end


def ghost_state(samples: list[GhostSample], elapsed: float) -> GhostState | None:
    """A ghost's state at some seconds into its lap, or None before and after the lap."""
    index = floor(elapsed / INTERVAL)
    if index < 0 or index >= len(samples) - 1:
        return None
    before, after = samples[index], samples[index + 1]
    share = elapsed / INTERVAL - index
    if dist(before.pose.position, after.pose.position) >= JUMP:
        return GhostState(before.pose, before.throttle, before.anchor, ZERO)
    beside = index - 1 if share < 0.5 else index + 1
    return GhostState(
        between(before.pose, after.pose, share),
        before.throttle + (after.throttle - before.throttle) * share,
        before.anchor if share < 0.5 else after.anchor,
        mix(_velocity(samples, index), _velocity(samples, beside), abs(share - 0.5)),
    )


def _velocity(samples: list[GhostSample], interval: int) -> Vec:
    """A ghost's velocity at the middle of an interval. The last interval is cut short, so it takes
    that of the one before."""
    first = max(min(interval, len(samples) - 3), 0)
    travel = sub(samples[first + 1].pose.position, samples[first].pose.position)
    return scale(travel, 1 / INTERVAL) if length(travel) < JUMP else ZERO


class LapRecorder:
    def __init__(self, actor: Actor) -> None:
        self._actor = actor
        self._timing: Timing | None = None
        self._laps = 0
        self._is_whole = False
        self._samples: list[GhostSample] = []

    def step(self) -> WholeLap | None:
        """Samples the actor after each of its steps, and returns a whole lap when one has just
        ended."""
        racer = self._actor.racer
        timing = racer.timing
        lap: WholeLap | None = None
        if timing is not self._timing or timing.laps != self._laps:
            if timing is self._timing and self._is_whole:
                self._samples.append(self._sample(1.0))
                lap = WholeLap(racer.log.racer, timing.lap_splits[-1], self._samples)
            self._timing, self._laps, self._is_whole = timing, timing.laps, timing.whole_lap
            self._samples = []
        late = timing.elapsed - len(self._samples) * INTERVAL
        if late >= 0 and len(self._samples) < MAX_SAMPLES:
            self._samples.append(self._sample(max(1 - late / STEP, 0.0)))
        return lap

    def _sample(self, share: float) -> GhostSample:
        actor = self._actor
        anchor = actor.racer.hook.anchor
        return GhostSample(actor.pose(share), actor.throttle, anchor.position if anchor else None)
