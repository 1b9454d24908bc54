"""Compares two sketches: what a lap was driven on, as points that must agree within a tolerance."""

from collections.abc import Sequence
from math import atan2, cos, sin
from typing import NamedTuple

from ..base.vec import ZERO, Vec, add, dot, scale, sub

TOLERANCE = 0.02  # m
# At right angles, and askew to the axes along which people line things up.
DIRECTIONS = ((2 / 7, 3 / 7, 6 / 7), (3 / 7, -6 / 7, 2 / 7), (6 / 7, 2 / 7, -3 / 7))


class PlainSketch(NamedTuple):
    key: str  # of all that must be equal
    points: list[Vec]
    # A number for each point. Those with one number may come in any order. A saved sketch has
    # none, since they follow from the key.
    groups: list[int]


class Alignment(NamedTuple):
    """A turn about the vertical and then a shift, neither of which a car can feel."""

    angle: float = 0.0  # rad
    shift: Vec = ZERO

    def turned_back(self, direction: Vec) -> Vec:
        return _turned(direction, -self.angle)

    def moved_back(self, point: Vec) -> Vec:
        return self.turned_back(sub(point, self.shift))


def lies_on(ours: PlainSketch, saved: PlainSketch, alignment: Alignment) -> bool:
    """Whether the alignment lays our sketch on a saved one."""
    if not _is_like(ours, saved):
        return False
    for direction in DIRECTIONS:
        # Sorting pairs the points, and never widens the largest gap between partners.
        own = _sorted_along(ours.points, ours.groups, alignment.turned_back(direction))
        other = _sorted_along(saved.points, ours.groups, direction)
        shift = dot(alignment.shift, direction)
        for mine, theirs in zip(own, other, strict=True):
            if abs(mine[1] + shift - theirs[1]) > TOLERANCE:
                return False
    return True


def alignment_to(ours: PlainSketch, saved: PlainSketch) -> Alignment | None:
    """Finds the alignment that lays our sketch on a saved one, if any does. No two points may share
    a group."""
    if not _is_like(ours, saved):
        return None
    own_middle, other_middle = _middle(ours.points), _middle(saved.points)
    along, across = 0.0, 0.0
    for mine, theirs in zip(ours.points, saved.points, strict=True):
        x, y = mine[0] - own_middle[0], mine[1] - own_middle[1]
        p, q = theirs[0] - other_middle[0], theirs[1] - other_middle[1]
        along += x * p + y * q
        across += x * q - y * p
    angle = atan2(across, along)  # by least squares
    alignment = Alignment(angle, sub(other_middle, _turned(own_middle, angle)))
    return alignment if lies_on(ours, saved, alignment) else None


def _is_like(ours: PlainSketch, saved: PlainSketch) -> bool:
    return ours.key == saved.key and len(ours.points) == len(saved.points)


def _sorted_along(points: list[Vec], groups: list[int], direction: Vec) -> list[tuple[int, float]]:
    p, q, r = direction
    places = [
        (group, point[0] * p + point[1] * q + point[2] * r)
        for group, point in zip(groups, points, strict=True)
    ]
    return sorted(places)


def _middle(points: Sequence[Vec]) -> Vec:
    total = ZERO
    for point in points:
        total = add(total, point)
    return scale(total, 1 / max(len(points), 1))


def _turned(vector: Vec, angle: float) -> Vec:
    x, y, z = vector
    return x * cos(angle) - y * sin(angle), x * sin(angle) + y * cos(angle), z
