"""What a lap was driven on, as points that are compared within a tolerance.

A hash cannot do that. However it rounds, some number lies on a boundary, and flips when Blender
settles a handle or the track is moved.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from hashlib import blake2b
from math import atan2
from typing import NamedTuple

import numpy as np

from ..common.arrays import Floats, Ints
from ..sim.laps.sketches import Alignment, PlainSketch, alignment_to, lies_on
from .packing import pack, unpack

UNITS = 1000.0  # stored steps in a metre


class Motion(NamedTuple):
    """A turn about the vertical and then a shift, neither of which a car can feel."""

    turn: Floats = np.eye(3)
    shift: Floats = np.zeros(3)

    def move(self, points: Floats) -> Floats:
        return points @ self.turn.T + self.shift

    def inverse(self) -> "Motion":
        return Motion(self.turn.T, -self.shift @ self.turn)


@dataclass(frozen=True, eq=False)
class Sketch:
    key: str  # of all that must be equal
    points: Floats
    groups: Ints  # points of one group may come in any order

    @staticmethod
    def of(parts: Iterable[tuple[str, Floats]]) -> "Sketch":
        """Each part is a label and its points. The order of the parts does not count."""
        alike = defaultdict(list)
        for label, own in parts:
            alike[label, len(own)].append(own)
        points, groups, first = [np.empty((0, 3))], [np.empty(0, dtype=np.int64)], 0
        for (_, size), same in sorted(alike.items()):
            points += same
            groups.append(np.tile(first + np.arange(size), len(same)))
            first += size
        census = sorted((*kind, len(same)) for kind, same in alike.items())
        key = blake2b(repr(census).encode(), digest_size=8).hexdigest()
        return Sketch(key, np.vstack(points), np.concatenate(groups))

    def encode(self) -> str:
        return f"{self.key} {pack(self.points * UNITS)}"

    @cached_property
    def plain(self) -> PlainSketch:
        return PlainSketch(self.key, self.points.tolist(), self.groups.tolist())

    def matches(self, text: str, motion: Motion) -> bool:
        """Whether the motion lays this on an encoded sketch."""
        angle = atan2(motion.turn[1, 0], motion.turn[0, 0])
        return lies_on(self.plain, self._decoded(text), Alignment(angle, motion.shift.tolist()))

    def motion_to(self, text: str) -> Motion | None:
        """The motion that lays this on an encoded sketch, if any. No two parts may be alike."""
        alignment = alignment_to(self.plain, self._decoded(text))
        if alignment is None:
            return None
        cos, sin = np.cos(alignment.angle), np.sin(alignment.angle)
        turn = np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]])
        return Motion(turn, np.array(alignment.shift))

    def _decoded(self, text: str) -> PlainSketch:
        """The points of a sketch with another key are not needed."""
        key, _, points = text.partition(" ")
        return PlainSketch(key, (unpack(points, 3) / UNITS).tolist() if key == self.key else [], [])
