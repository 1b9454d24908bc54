"""Tilt and radius between control points: smooth in distance, and never overshooting."""

import numpy as np

from ...common.arrays import TINY, Floats, rolled, wrap_angle

LENGTH_STEP = 1.03


def cubics(keys: Floats, lengths: Floats, angular: bool = False) -> Floats:
    """For each segment, a monotone cubic: its first value, its rise and its two end slopes.

    An angle takes the short way across the closing segment, so a full roll does not unwind.
    """
    count = len(lengths)
    closed = len(keys) == count
    rise = (rolled(keys, -1) - keys)[:count]
    if not np.count_nonzero(rise):  # most tracks have one radius all along
        return np.array([keys[:count], rise, rise, rise]).T
    if closed and angular:
        rise[-1:] = wrap_angle(rise[-1:])
    slopes = _slopes(rise / stepped(lengths), closed)
    if not closed:
        slopes[[0, -1]] = (rise / lengths)[[0, -1]]
    ends = slopes[:count] * lengths, rolled(slopes, -1)[:count] * lengths
    return np.array([keys[:count], rise, *ends]).T


def stepped(lengths: Floats) -> Floats:
    """Rounds lengths to steps of 3%, for working out slopes. Otherwise nudging a point would
    change the slopes at its neighbors, and so the segments beyond them."""
    return LENGTH_STEP ** np.rint(np.log(lengths) / np.log(LENGTH_STEP))


def evaluate(cubics: Floats, fraction: Floats) -> Floats:
    """The value of each cubic at a fraction of its segment's length."""
    start, rise, first, last = cubics.T
    x, y = fraction, 1 - fraction
    return start + x * (rise * x * (3 - 2 * x) + y * (first * y - last * x))


def _slopes(secant: Floats, closed: bool) -> Floats:
    """The slope at each point: the harmonic mean of its two sides, which cannot overshoot, or
    zero at a peak."""
    before = rolled(secant, 1)
    mean = 2 * np.maximum(before * secant, 0) / (np.abs(before) + np.abs(secant) + TINY)
    slopes = np.sign(secant) * mean
    return slopes if closed else np.append(slopes, 0.0)
