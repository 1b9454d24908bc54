"""Lifts a line over itself wherever it crosses itself on the map."""

from math import sqrt

import numpy as np

from ...common.arrays import Bools, Floats, Ints, cross, norm, rolled
from ..generator.pieces import CREST_RADIUS
from .tidying import distances_from

STIFFNESS = 0.02  # keeps two crossings that disagree from asking for mountains


def self_crossings(points: Floats, closed: bool) -> tuple[Ints, Ints]:
    """Returns the earlier and the later step of each pair that cross, in a level line."""
    steps = (rolled(points, -1) - points)[: len(points) - (not closed)]
    starts = points[: len(steps)]
    # Steps can cross only if they start close together, and neighbors do not count.
    first, second = np.nonzero(np.triu(norm(starts[:, None] - starts) < 2 * norm(steps).max(), 3))
    is_apart = second - first < len(points) - 2
    first, second = first[is_apart], second[is_apart]

    def straddles(own: Ints, other: Ints) -> Bools:
        ends = np.array([starts[own], starts[own] + steps[own]]) - starts[other]
        is_left = cross(steps[other], ends)[..., 2] > 0
        return is_left[0] != is_left[1]

    meets = straddles(first, second) & straddles(second, first)
    return first[meets], second[meets]


def bridged(points: Floats, headroom: float, closed: bool) -> Floats:
    """Raises a hill for the later of two stretches that cross, with a crest that holds a car."""
    under, over = self_crossings(points, closed)
    if not len(over):
        return points
    apart = distances_from(points, over, closed)
    hills = np.exp(-0.5 * (apart / sqrt(headroom * CREST_RADIUS)) ** 2)
    gains = hills[over] - hills[under]
    normal = gains.T @ gains + STIFFNESS**2 * np.eye(len(over))
    heights = np.linalg.solve(normal, gains.T @ np.full(len(over), headroom))
    return np.column_stack([points[:, :2], hills @ heights])
