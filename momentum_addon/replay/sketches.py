"""What a lap was driven on, as points that are compared within a tolerance.

A hash cannot do that. However it rounds, some number lies on a boundary, and flips when Blender
settles a handle or the track is moved.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from hashlib import blake2b
from typing import NamedTuple

import numpy as np

from ..common.arrays import Floats, Ints
from .packing import pack, unpack

TOLERANCE = 0.02  # m
UNITS = 1000.0  # stored steps in a metre
# At right angles, and askew to the axes along which people line things up.
DIRECTIONS = np.array([[2, 3, 6], [3, -6, 2], [6, 2, -3]]) / 7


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

    def matches(self, text: str, motion: Motion) -> bool:
        """Whether the motion lays this on an encoded sketch."""
        saved = self._counterpart(text)
        if saved is None:
            return False
        # Sorting pairs the points, and never widens the largest gap between partners.
        ours, theirs = (
            np.array([along[np.lexsort((along, self.groups))] for along in DIRECTIONS @ points.T])
            for points in (motion.move(self.points), saved)
        )
        return bool((np.abs(ours - theirs) <= TOLERANCE).all())

    def motion_to(self, text: str) -> Motion | None:
        """The motion that lays this on an encoded sketch, if any. No two parts may be alike."""
        saved = self._counterpart(text)
        if saved is None:
            return None
        ours, theirs = ((p - p.mean(axis=0)) @ (1, 1j, 0) for p in (self.points, saved))
        angle = np.angle(np.vdot(ours, theirs))  # by least squares
        cos, sin = np.cos(angle), np.sin(angle)
        turn = np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]])
        motion = Motion(turn, saved.mean(axis=0) - turn @ self.points.mean(axis=0))
        return motion if self.matches(text, motion) else None

    def _counterpart(self, text: str) -> Floats | None:
        key, _, points = text.partition(" ")
        return unpack(points, 3) / UNITS if key == self.key else None
