"""Packs rectangles into a square, all at one scale."""

from typing import NamedTuple

import numpy as np

from ....common.arrays import Bools, Floats

TEXEL = 0.25  # m per texel that a lightmap's size aims for
GAP = 4  # texels between two rectangles; half of that lies along the border
SMALLEST, LARGEST = 64, 2048  # texels along a lightmap, unless the gaps alone need more
GAP_SHARE = 0.5  # the largest share of the square that gaps may take


class Packing(NamedTuple):
    corners: Floats  # of each rectangle, in UV units
    is_turned: Bools  # whether each is turned by 90°, so that its long side is horizontal
    scale: float  # UV units in a meter
    size: int  # texels along the square

    def place(self, rectangles: np.ndarray, points: Floats, sizes: Floats) -> Floats:
        """The UVs of points, which are in meters from the corners of their rectangles."""
        turned = np.column_stack([points[:, 1], sizes[rectangles, 0] - points[:, 0]])
        points = np.where(self.is_turned[rectangles, None], turned, points)
        return self.corners[rectangles] + points * self.scale


def pack(sizes: Floats) -> Packing:
    """Lays rectangles, whose sizes are in meters, on shelves."""
    is_turned = sizes[:, 1] > sizes[:, 0]
    widths, heights = sizes.max(axis=1), sizes.min(axis=1)
    area, size = float(widths @ heights), SMALLEST
    while len(sizes) * GAP**2 > GAP_SHARE * size**2 or (
        size < LARGEST and (size * TEXEL) ** 2 < area
    ):
        size *= 2
    # Rounded, so that rectangles which are alike keep their order on any processor.
    order = np.lexsort((-widths.round(4), -heights.round(4)))
    widths, heights, gap = widths[order], heights[order], GAP / size
    low, high = 0.0, (1 - gap) / max(widths.max(), 1e-9)
    best = _shelved(widths * low + gap, heights * low + gap)
    for _ in range(16):
        scale = (low + high) / 2
        if (found := _shelved(widths * scale + gap, heights * scale + gap)) is None:
            high = scale
        else:
            low, best = scale, found
    assert best is not None
    return Packing(best[order.argsort()] + gap / 2, is_turned, low, size)


def _shelved(widths: Floats, heights: Floats) -> Floats | None:
    """The corners of rectangles that come tallest first, or None if they overflow the square."""
    ends = np.append(0, widths.cumsum())
    corners, first, floor = np.empty((len(widths), 2)), 0, 0.0
    while first < len(widths):
        stop = max(int(ends.searchsorted(ends[first] + 1, "right")) - 1, first + 1)
        corners[first:stop, 0], corners[first:stop, 1] = ends[first:stop] - ends[first], floor
        first, floor = stop, floor + heights[first:stop].max()
        if floor > 1:
            return None
    return corners
