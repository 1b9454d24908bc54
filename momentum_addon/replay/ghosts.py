"""A lap's samples as tables, which can be moved with their track and stored as text."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..common.arrays import Floats
from ..sim.base.body import Pose
from ..sim.base.vec import ZERO
from ..sim.race.ghosts import INTERVAL, GhostSample, GhostState, WholeLap, ghost_state
from .packing import pack, unpack
from .sketches import Motion

UNITS = np.repeat([1000.0, 2000.0], [3, 6])  # stored steps: millimeters, and 1/2000 of a direction
ACTION_UNITS = np.array([10.0, 1.0, 1000.0, 1000.0, 1000.0])


@dataclass(frozen=True, eq=False)
class Ghost:
    poses: Floats  # position, forward and up, every INTERVAL from the start of the lap
    # For each pose: the throttle, whether the rope is out, and its anchor. 0.1.0 stored none.
    actions: Floats | None = None

    @staticmethod
    def of(samples: Sequence[GhostSample]) -> "Ghost":
        poses = np.array([sample.pose for sample in samples]).reshape(-1, 9)
        actions = [(each.throttle, bool(each.anchor), *(each.anchor or ZERO)) for each in samples]
        return Ghost(poses, np.array(actions, dtype=np.float64))

    @cached_property
    def samples(self) -> list[GhostSample]:
        poses = [Pose._make(map(tuple, pose)) for pose in self.poses.reshape(-1, 3, 3).tolist()]
        if self.actions is None:
            return [GhostSample(pose, 1.0, None) for pose in poses]
        return [
            GhostSample(pose, throttle, (x, y, z) if is_hooked else None)
            for pose, (throttle, is_hooked, x, y, z) in zip(
                poses, self.actions.tolist(), strict=True
            )
        ]

    @property
    def duration(self) -> float:
        return (len(self.poses) - 1) * INTERVAL

    def state(self, elapsed: float) -> GhostState | None:
        return ghost_state(self.samples, elapsed)

    def moved(self, motion: Motion) -> "Ghost":
        poses = self.poses.reshape(-1, 3, 3) @ motion.turn.T
        poses[:, 0] += motion.shift
        if self.actions is None:
            return Ghost(poses.reshape(-1, 9))
        anchors = motion.move(self.actions[:, 2:]) * self.actions[:, [1]]
        return Ghost(poses.reshape(-1, 9), np.hstack([self.actions[:, :2], anchors]))

    def encode(self) -> str:
        poses = pack(self.poses * UNITS)
        return poses if self.actions is None else f"{poses} {pack(self.actions * ACTION_UNITS)}"

    @staticmethod
    def decode(text: str) -> "Ghost":
        poses, _, actions = text.partition(" ")
        return Ghost(
            unpack(poses, 9) / UNITS, unpack(actions, 5) / ACTION_UNITS if actions else None
        )


@dataclass(frozen=True, eq=False)
class LapRecord:
    splits: tuple[float, ...]  # s at each checkpoint; the last is the lap's time
    ghost: Ghost
    racer: int = 0  # who drove it, in the race that it comes from

    @staticmethod
    def of(lap: WholeLap) -> "LapRecord":
        return LapRecord(tuple(lap.splits), Ghost.of(lap.samples), lap.racer)

    @property
    def time(self) -> float:
        return self.splits[-1]
