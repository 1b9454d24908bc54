"""Rectangles in plan, by which a drag lays out only the copies near its edit."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ....common.arrays import Bools, Floats
from ...build import Track
from ...ribbon.ribbon import NewBlocks, Ribbon


class Region(NamedTuple):
    """The X and Y of two opposite corners, in track space."""

    low: Floats
    high: Floats

    def grown(self, meters: float) -> "Region":
        return Region(self.low - meters, self.high + meters)

    def holds(self, points: Floats) -> Bools:
        return np.asarray(((points[:, :2] >= self.low) & (points[:, :2] <= self.high)).all(axis=1))

    def meets_blocks(self, path: Ribbon) -> Bools:
        lows, highs = np.reshape(path.per_block(_bounds), (-1, 2, 2)).swapaxes(0, 1)
        return np.asarray(((highs >= self.low) & (lows <= self.high)).all(axis=1))


@lru_cache(maxsize=1)  # every layer of a track asks in turn
def changed_region(before: Track, after: Track) -> Region:
    """The region round all the blocks that only one of two tracks has. It may be empty."""
    old, new = (
        {
            block.key: bounds
            for path in track.paths
            for block, bounds in zip(path.blocks, path.per_block(_bounds), strict=True)
        }
        for track in (before, after)
    )
    corners = np.reshape([old.get(key) or new[key] for key in old.keys() ^ new.keys()], (-1, 2))
    return Region(corners.min(axis=0, initial=np.inf), corners.max(axis=0, initial=-np.inf))


def _bounds(new: NewBlocks) -> list[list[float]]:
    """The least X and Y of each block's road, and then the greatest."""
    found = []
    for block in new.blocks:
        plan, width = block.rows.position[:, :2], block.rows.width.max()
        found.append([*(plan.min(axis=0) - width).tolist(), *(plan.max(axis=0) + width).tolist()])
    return found
