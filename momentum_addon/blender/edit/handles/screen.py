"""Where the road is in a viewport, in pixels. Nothing here needs Blender."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ....common.arrays import TINY, Bools, Floats
from ....track.ribbon.rows import Rows

LEAST_REACH = 22.0  # px from the center line to a handle, which keeps it off the control points
MOST_REACH = 0.25  # of the viewport's shorter side
NUDGE = 0.1  # m along a direction, to see which way it points on the screen


class Seen(NamedTuple):
    """Places on the road as they are seen. All is NaN for one that is behind the eye."""

    middle: Floats  # on the center line
    ahead: Floats  # unit vectors along the road
    aside: Floats  # unit vectors a quarter turn clockwise from `ahead`
    reach: Floats  # px along `aside` to the road's edge, within the limits for a handle
    right: Floats  # px along `aside` for each meter to the driver's right

    def beside(self, side: Floats | float, clearance: Floats | float) -> Floats:
        """The pixels `clearance` beyond an edge. `side` is 1 for the edge along `aside`."""
        return self.middle + self.aside * (side * (self.reach + clearance))[:, None]


@dataclass(frozen=True, eq=False)
class Screen:
    matrix: Floats  # from track space to clip space
    size: Floats  # px
    scale: float = 1.0  # of the interface

    def pixels(self, points: Floats) -> Floats:
        """Projects points to pixels, which are NaN for a point that is behind the eye."""
        clipped = points @ self.matrix[:, :3].T + self.matrix[:, 3]
        depth = np.where(clipped[:, 3:] > 1e-9, clipped[:, 3:], np.nan)
        return (clipped[:, :2] / depth + 1) / 2 * self.size

    def shows(self, pixels: Floats) -> Bools:
        return np.logical_and.reduce((pixels >= 0) & (pixels < self.size), axis=1)

    def most_central(self, points: Floats) -> int | None:
        """Which of the points is nearest to the middle of the view, if any is in view."""
        pixels = self.pixels(points)
        shown = np.flatnonzero(self.shows(pixels))
        return int(shown[lengths(pixels[shown] - self.size / 2).argmin()]) if len(shown) else None

    def see(self, rows: Rows) -> Seen:
        middle = self.pixels(rows.position)
        ahead, right = (
            (self.pixels(rows.position + NUDGE * axis) - middle) / NUDGE
            for axis in (rows.forward, rows.binormal)
        )
        ahead[lengths(ahead) < 1e-6] = 0.0, 1.0  # the road points at the eye
        ahead /= lengths(ahead)[:, None] + TINY
        aside = ahead[:, ::-1] * (1, -1)
        across = (right * aside).sum(axis=1)
        edge = np.minimum(np.abs(across) * rows.width / 2, MOST_REACH * self.size.min())
        reach = np.maximum(edge, LEAST_REACH * self.scale)
        return Seen(middle, ahead, aside, reach, across)


def lengths(vectors: Floats) -> Floats:
    return np.hypot(vectors[..., 0], vectors[..., 1])


class FreeRoom:
    """Hands out rectangles of the screen that do not overlap, to whoever asks first."""

    def __init__(self, cell: float) -> None:
        """`cell` is the px to which edges are rounded outward."""
        self._cell = cell
        self._taken: set[tuple[int, int]] = set()

    def take(self, pixel: Sequence[float], width: float, height: float) -> bool:
        """Takes the rectangle around a pixel if it is free, and returns whether it was."""
        columns, rows = (
            range(
                int((middle - size / 2) // self._cell), int((middle + size / 2) // self._cell) + 1
            )
            for middle, size in zip(pixel, (width, height), strict=True)
        )
        cells = [(column, row) for column in columns for row in rows]
        if is_free := self._taken.isdisjoint(cells):
            self._taken.update(cells)
        return is_free
