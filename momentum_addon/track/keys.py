"""Tilt and radius between control points: smooth in distance, and never overshooting."""

import numpy as np

from .arrays import TINY, Floats, wrap_angle


def cubics(keys: Floats, lengths: Floats, angular: bool = False) -> Floats:
    """For each segment, a monotone cubic: its first value, its rise and its two end slopes.

    An angle takes the short way across the closing segment, so a full roll does not unwind.
    """
    count = len(lengths)
    closed = len(keys) == count
    rise = np.diff(keys, append=keys[:1]) if closed else np.diff(keys)
    if closed and angular:
        rise[-1:] = wrap_angle(rise[-1:])
    slopes = _slopes(rise / lengths, lengths, closed)
    ends = slopes[:count] * lengths, np.roll(slopes, -1)[:count] * lengths
    return np.column_stack([keys[:count], rise, *ends])


def evaluate(cubics: Floats, fraction: Floats) -> Floats:
    """At a fraction of each segment's length."""
    start, rise, first, last = cubics.T
    x, y = fraction, 1 - fraction
    return start + x * (rise * x * (3 - 2 * x) + y * (first * y - last * x))


def _slopes(secant: Floats, lengths: Floats, closed: bool) -> Floats:
    """Fritsch and Butland's weighted harmonic mean; flat at a peak."""
    before, length_before = np.roll(secant, 1), np.roll(lengths, 1)
    weight_before, weight_after = 2 * lengths + length_before, lengths + 2 * length_before
    spread = weight_before * np.abs(secant) + weight_after * np.abs(before)
    mean = (weight_before + weight_after) * np.maximum(before * secant, 0) / (spread + TINY)
    slopes = np.sign(secant) * mean
    return slopes if closed else np.concatenate([secant[:1], slopes[1:], secant[-1:]])
