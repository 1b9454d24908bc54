"""Anchors, and whether the road or the scenery hides one."""

from math import atan2, floor, pi, tau

from ..base.scenery import Scenery
from ..base.vec import Vec, cross, dot, length, scale, sub

MOUNT = 1.0  # m round an anchor that may be solid: it is often fixed to something
SECTORS = 64  # round an anchor, seen from above, so that a look meets few triangles

Triangle = tuple[Vec, Vec, Vec]
# The three planes through an anchor and a triangle's edges, and six times the volume that they
# hold. A ray from the anchor is then three dot products.
Shadow = tuple[Vec, Vec, Vec, float]


class Anchor:
    def __init__(self, position: Vec, blockers: list[Triangle]) -> None:
        """`blockers` are the road's triangles that face it, as offsets from it."""
        self.position, self.blockers = position, blockers
        self._sectors: list[list[Shadow]] = []  # made when it is first looked at

    def is_seen_from(self, point: Vec, scenery: Scenery | None) -> bool:
        offset = sub(point, self.position)
        distance = length(offset)
        if distance <= MOUNT:
            return True
        if scenery and scenery.ray(point, scale(offset, -1 / distance), distance - MOUNT):
            return False
        if not self._sectors:
            self._cast_shadows()
        for first, second, third, volume in self._sectors[_sector(_bearing(offset)) % SECTORS]:
            if dot(first, offset) >= 0.0 and dot(second, offset) >= 0.0:
                last = dot(third, offset)
                total = dot(first, offset) + dot(second, offset) + last
                if last >= 0.0 and volume < total and volume * distance > total * MOUNT:
                    return False
        return True

    def _cast_shadows(self) -> None:
        self._sectors = [[] for _ in range(SECTORS)]
        for a, b, c in self.blockers:
            shadow = cross(c, b), cross(a, c), cross(b, a), dot(a, cross(c, b))
            start = _bearing(a)
            turns = [(_bearing(corner) - start + pi) % tau - pi for corner in (a, b, c)]
            first, last = _sector(start + min(turns)), _sector(start + max(turns))
            if max(turns) - min(turns) > 0.99 * pi:  # it is right over or under the anchor
                first, last = 0, SECTORS - 1
            for sector in range(first, last + 1):
                self._sectors[sector % SECTORS].append(shadow)


def _bearing(offset: Vec) -> float:
    return atan2(offset[1], offset[0])


def _sector(bearing: float) -> int:
    return floor(bearing / tau * SECTORS)
