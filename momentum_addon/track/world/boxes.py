"""Boxes at any angle, and whether they meet."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...common.arrays import Bools, Floats, Ints


class Boxes(NamedTuple):
    centers: Floats
    axes: Floats  # (boxes, 3, xyz): unit vectors at right angles
    halves: Floats  # m along each axis

    @staticmethod
    def between(origins: Floats, axes: Floats, lows: Floats, highs: Floats) -> "Boxes":
        """Boxes from two opposite corners, which are measured from the origins along the axes."""
        centers = origins + (((lows + highs) / 2)[..., None, :] @ axes)[:, 0]
        return Boxes(centers, axes, np.broadcast_to(np.abs(highs - lows) / 2, centers.shape))

    @staticmethod
    def around(points: Floats, axes: Floats) -> "Boxes":
        """The smallest boxes with these axes around sets of points: (boxes, points, xyz)."""
        local = points @ axes.swapaxes(1, 2)
        return Boxes.between(np.zeros(3), axes, local.min(axis=1), local.max(axis=1))

    @staticmethod
    def joined(parts: Sequence["Boxes"]) -> "Boxes":
        return Boxes(*map(np.concatenate, zip(NO_BOXES, *parts, strict=True)))

    def taken(self, numbers: Ints) -> "Boxes":
        return Boxes(*(values.take(numbers, axis=0) for values in self))

    def bounds(self) -> tuple[Floats, Floats]:
        """The lowest and the highest corner of each box's bounds, along the world's axes."""
        reach = (self.halves[:, None] @ np.abs(self.axes))[:, 0]
        return self.centers - reach, self.centers + reach

    def meet(self, others: "Boxes") -> Bools:
        """Whether each box meets the one with the same index in `others`. Only their faces are
        tried as separating planes, so two whose edges just miss may count as meeting, but never the
        reverse."""
        cosines = np.abs(self.axes @ others.axes.swapaxes(1, 2))
        apart = (others.centers - self.centers)[..., None]
        own, theirs = self.halves[..., None], others.halves[..., None]
        first = np.abs(self.axes @ apart) < own + cosines @ theirs
        second = np.abs(others.axes @ apart) < theirs + cosines.swapaxes(1, 2) @ own
        return np.asarray((first & second).all(axis=(1, 2)))


NO_BOXES = Boxes(np.empty((0, 3)), np.empty((0, 3, 3)), np.empty((0, 3)))
