"""The ground, for finding how high it is at many places at once."""

from typing import NamedTuple

import numpy as np

from ...common.arrays import Bools, Floats, Ints
from ...common.plan_index import PlanIndex

ON_EDGE = 1e-9  # the share by which triangles overlap, so that no point slips between two
VAST = 16  # a triangle this many times as wide as the average is indexed separately
AT_ONCE = 4096  # points in a batch, which bounds the memory that a dense patch of ground takes


class NearestGround(NamedTuple):
    """The heights of the nearest ground below and above some points, which may be infinite."""

    below: Floats
    above: Floats
    # An odd number of surfaces lie above. A roof or a lining has two, whichever way they face.
    is_inside: Bools


class Ground:
    """Triangles, given as (triangles, 3 corners, xyz). It does not matter which way they face."""

    def __init__(self, corners: Floats) -> None:
        a, b, c = corners.swapaxes(0, 1)
        self._corners = np.ascontiguousarray(corners)  # or each `take` would copy them all
        lows, highs = np.minimum(np.minimum(a, b), c), np.maximum(np.maximum(a, b), c)
        # A sea's few vast triangles would coarsen the index of an island's many.
        sizes = np.maximum(*(highs - lows).T[:2])
        is_vast = sizes > VAST * sizes.sum() / max(len(sizes), 1)
        groups = map(np.flatnonzero, (~is_vast, is_vast) if is_vast.any() else (~is_vast,))
        self._indices = [(own, PlanIndex(lows[own], highs[own])) for own in groups]

    def hits(self, points: Floats) -> tuple[Ints, Ints, Floats]:
        """Where vertical lines through points meet the ground: the point's index, the triangle's
        index and the height. The hits are sorted by point."""
        found = [
            self._hits(points[start : start + AT_ONCE], start)
            for start in range(0, max(len(points), 1), AT_ONCE)
        ]
        point, triangle, height = map(np.concatenate, zip(*found, strict=True))
        return point, triangle, height

    def _hits(self, points: Floats, first: int) -> tuple[Ints, Ints, Floats]:
        point, triangle = self._pairs(points)
        x, y, z = self._corners.take(triangle, axis=0).T
        x, y = x - points[point, 0], y - points[point, 1]
        weights = x[[1, 2, 0]] * y[[2, 0, 1]] - y[[1, 2, 0]] * x[[2, 0, 1]]
        with np.errstate(divide="ignore", invalid="ignore"):  # an upright triangle is never met
            weights /= weights.sum(axis=0)
        met = np.flatnonzero(weights.min(axis=0) >= -ON_EDGE)
        return point[met] + first, triangle[met], (weights[:, met] * z[:, met]).sum(axis=0)

    def _pairs(self, points: Floats) -> tuple[Ints, Ints]:
        """Pairs of a point and a triangle that it may be over, sorted by point."""
        found = [(own, *index.pairs(points, points)) for own, index in self._indices]
        point = np.concatenate([asked for _, asked, _ in found])
        triangle = np.concatenate([own[near] for own, _, near in found])
        order = point.argsort(kind="stable")
        return point[order], triangle[order]

    def around(self, points: Floats) -> NearestGround:
        point, _, height = self.hits(points)
        is_over = height > points[point, 2]
        # Triangles that share an edge are met at one height, and count once.
        over = np.unique((point + 1j * height.round(3))[is_over]).real.astype(np.int64)
        return NearestGround(
            below=highest(len(points), point[~is_over], height[~is_over]),
            above=-highest(len(points), point[is_over], -height[is_over]),
            is_inside=np.bincount(over, minlength=len(points)) % 2 == 1,
        )

    def tops(self, points: Floats) -> Floats:
        """The height of the highest ground over or under each point, or minus infinity."""
        point, _, height = self.hits(points)
        return highest(len(points), point, height)


def highest(count: int, point: Ints, height: Floats) -> Floats:
    """The greatest height of each of `count` points, or minus infinity for a point that has none.
    `point` says whose each height is, and must be sorted."""
    found = np.full(count, -np.inf)
    firsts = np.flatnonzero(np.diff(point, prepend=-1))
    found[point[firsts]] = np.maximum.reduceat(height, firsts)
    return found
