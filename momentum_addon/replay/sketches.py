"""What a lap was driven on, as points that are compared within a tolerance.

A hash cannot do that. However it rounds, some number lies on a boundary, and flips when Blender
settles a handle or the track is moved.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from hashlib import blake2b
from math import atan2, sqrt
from typing import NamedTuple

import numpy as np

from ..common.arrays import Floats, Ints, norm
from ..sim.laps.sketches import TOLERANCE, Alignment, PlainSketch, alignment_to, lies_on
from .packing import pack, unpack

UNITS = 1000.0  # stored steps in a meter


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
        """Makes a sketch from parts, each a label and its points. Their order does not count."""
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
        """Whether this sketch, after the motion, lies on an encoded one."""
        angle = atan2(motion.turn[1, 0], motion.turn[0, 0])
        saved, alignment = self._points_of(text), Alignment(angle, motion.shift.tolist())
        if saved is None:
            return False
        return _coincide(motion.move(self.points), saved) or lies_on(
            self.plain, self._as_plain(saved), alignment
        )

    def motion_to(self, text: str) -> Motion | None:
        """Finds the motion that lays this sketch on an encoded one, if any does. No two of its
        parts may be alike."""
        saved = self._points_of(text)
        if saved is None or _cannot_align(self.points, saved):
            return None
        if _coincide(self.points, saved):
            return Motion()
        alignment = alignment_to(self.plain, self._as_plain(saved))
        if alignment is None:
            return None
        cos, sin = np.cos(alignment.angle), np.sin(alignment.angle)
        turn = np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]])
        return Motion(turn, np.array(alignment.shift))

    def _points_of(self, text: str) -> Floats | None:
        """Decodes a sketch's points, or returns None if it has another key."""
        key, _, points = text.partition(" ")
        return unpack(points, 3) / UNITS if key == self.key else None

    def _as_plain(self, points: Floats) -> PlainSketch:
        return PlainSketch(self.key, points.tolist(), [])


# These two answer most comparisons. The full one, in `sim`, takes 2 ms for each kilometer of road.
def _coincide(ours: Floats, saved: Floats) -> bool:
    return bool(np.abs(ours - saved).max(initial=0) <= 1 / UNITS)


def _cannot_align(ours: Floats, saved: Floats) -> bool:
    """Whether the distances between points differ by more than the tolerance allows. No motion
    changes those."""
    change = norm(ours - ours[:1]) - norm(saved - saved[:1])
    return bool(np.abs(change).max(initial=0) > 2 * sqrt(3) * TOLERANCE)
