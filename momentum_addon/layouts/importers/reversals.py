"""Removes the steps at which a line doubles back for a moment."""

import numpy as np

from ...common.arrays import Floats, Ints, dot, norm, unit
from ...track.curve.corners import SAME_PLACE
from ..sampling import directions, distances

REVERSAL = np.cos(np.radians(110))
MAX_PASSES = 200


def without_reversals(points: Floats, reach: float, closed: bool) -> Ints:
    """Returns the numbers of the rows to keep: all but repeated points, and backward steps shorter
    than `reach`."""
    rows = np.arange(len(points))
    for _ in range(MAX_PASSES):
        rows = rows[np.diff(distances(points[rows]) // SAME_PLACE, prepend=-1) > 0]
        if closed and len(rows) > 1 and norm(points[rows[-1]] - points[0]) < SAME_PLACE:
            rows = rows[:-1]
        if len(rows) < 4:
            break
        leaving = np.roll(points[rows], -1, axis=0) - points[rows]
        arriving = np.roll(leaving, 1, axis=0)
        wrong = dot(unit(arriving), unit(leaving)) < REVERSAL
        wrong &= np.minimum(norm(arriving), norm(leaving)) < reach
        wrong[[0, -1]] &= closed
        wrong[:-1] &= ~wrong[1:]  # of a step back, its start stays
        # A drawn line turns back over many small steps, none of them sharp by itself.
        against = dot(unit(arriving), directions(points[rows], 2 * reach, closed)) < REVERSAL
        against[[0, -1]] &= closed
        wrong |= against & (norm(arriving) < reach)
        if not wrong.any() or len(rows) - wrong.sum() < 3:
            break
        rows = rows[~wrong]
    return rows
