"""A lap kept as poses. Unlike a replay, it still plays after the track or the tuning changes."""

from dataclasses import dataclass

import numpy as np

from ..common.arrays import Floats
from ..sim.base.body import Pose
from ..sim.base.tuning import STEP
from ..sim.race.actors import Actor, between
from .packing import pack, unpack
from .sketches import Motion

INTERVAL = 1 / 20  # s between poses
MAX_POSES = round(30 * 60 / INTERVAL)
UNITS = np.repeat([1000.0, 2000.0], [3, 6])  # stored steps: millimetres, and 1/2000 of a direction
JUMP = 30.0  # m between two poses; more is a respawn, and is not glided over


@dataclass(frozen=True, eq=False)
class Ghost:
    poses: Floats  # position, forward and up, every INTERVAL from the start of the lap

    @property
    def duration(self) -> float:
        return (len(self.poses) - 1) * INTERVAL

    def pose(self, elapsed: float) -> Pose | None:
        index, share = divmod(elapsed / INTERVAL, 1)
        if not 0 <= index < len(self.poses) - 1:
            return None
        pair = self.poses[int(index) : int(index) + 2].reshape(2, 3, 3)
        before, after = (Pose._make(map(tuple, pose)) for pose in pair.tolist())
        return between(before, after, share if np.abs(pair[1] - pair[0]).max() < JUMP else 0.0)

    def moved(self, motion: Motion) -> "Ghost":
        poses = self.poses.reshape(-1, 3, 3) @ motion.turn.T
        poses[:, 0] += motion.shift
        return Ghost(poses.reshape(-1, 9))

    def encode(self) -> str:
        return pack(self.poses * UNITS)

    @staticmethod
    def decode(text: str) -> "Ghost":
        return Ghost(unpack(text, 9) / UNITS)


@dataclass(frozen=True, eq=False)
class LapRecord:
    splits: tuple[float, ...]  # s at each checkpoint; the last is the lap's time
    ghost: Ghost

    @property
    def time(self) -> float:
        return self.splits[-1]


class LapRecorder:
    def __init__(self, actor: Actor) -> None:
        self._actor = actor
        self._lap: object = None
        self._whole = False
        self._poses: list[Pose] = []

    def step(self) -> LapRecord | None:
        """A record, at the step that ends a whole lap."""
        timing, pose = self._actor.racer.timing, self._actor.pose
        record = None
        if self._lap != (timing, timing.laps):
            if self._lap == (timing, timing.laps - 1) and timing.lap_splits and self._whole:
                poses = np.array([*self._poses, pose()]).reshape(-1, 9)
                record = LapRecord(tuple(timing.lap_splits[-1]), Ghost(poses))
            self._lap, self._poses, self._whole = (timing, timing.laps), [], timing.whole_lap
        late = timing.elapsed - len(self._poses) * INTERVAL
        if late >= 0 and len(self._poses) < MAX_POSES:
            self._poses.append(pose(max(1 - late / STEP, 0.0)))
        return record
