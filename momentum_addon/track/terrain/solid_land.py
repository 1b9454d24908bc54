"""Reshapes the top of a solid terrain, and keeps its bottom beneath that."""

from collections.abc import Callable

import numpy as np

from ...common.arrays import Floats, Ints
from ..world.ground import Ground
from .land import Land

LEAST_THICKNESS = 1.0  # m from the top of a solid terrain down to its bottom, under a cutting
SQUARE = 12.0  # m to a side of the squares in which vertices share one search for faces


def reshaped(land: Land, reshape: Callable[[Floats], Floats]) -> Floats:
    """The new height of each vertex. `reshape` maps old heights to new ones as if the terrain were
    one sheet. A vertex that other ground covers only sinks, to stay beneath that ground."""
    own = land.vertices[:, 2]
    heights = reshape(own)
    if land.is_sheet or np.array_equal(heights, own):
        return heights
    tops = _tops(land, np.flatnonzero(heights != own))
    new = reshape(tops)
    beneath = np.where(new < tops, np.minimum(own, new - LEAST_THICKNESS), own)
    return np.where(tops > own, beneath, heights)


def _tops(land: Land, chosen: Ints) -> Floats:
    """The height of each vertex, except that a chosen one gets that of any ground above it."""
    points, tops = land.vertices[chosen], land.vertices[:, 2].copy()
    squares = np.unique(np.floor(points[:, :2] / SQUARE), axis=0) * SQUARE
    near = land.fans(land.faces_near(squares, squares + SQUARE))
    over = Ground(land.vertices[near.vertices]).tops(points)
    is_covered = over > points[:, 2] + 0.01
    tops[chosen[is_covered]] = over[is_covered]
    return tops
