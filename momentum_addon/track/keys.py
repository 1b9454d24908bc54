"""Tilt and radius between control points: smooth in distance, and never overshooting."""

import numpy as np

from .arrays import TINY, Floats, Ints, wrap_angle


def interpolate(
    keys: Floats, lengths: Floats, segment: Ints, fraction: Floats, angular: bool = False
) -> Floats:
    """A monotone cubic through one key per point, at fractions of each segment's length.

    An angle takes the short way across the closing segment, so a full roll does not unwind.
    """
    closed = len(keys) == len(lengths)
    rise = np.diff(keys, append=keys[:1]) if closed else np.diff(keys)
    if closed and angular:
        rise[-1:] = wrap_angle(rise[-1:])
    slope_out = _slopes(rise / lengths, lengths, closed)
    first = (slope_out[: len(lengths)] * lengths)[segment]
    last = (np.roll(slope_out, -1)[: len(lengths)] * lengths)[segment]
    x, y = fraction, 1 - fraction
    return keys[segment] + x * (rise[segment] * x * (3 - 2 * x) + y * (first * y - last * x))


def _slopes(secant: Floats, lengths: Floats, closed: bool) -> Floats:
    """Fritsch and Butland's weighted harmonic mean; flat at a peak."""
    before, length_before = np.roll(secant, 1), np.roll(lengths, 1)
    weight_before, weight_after = 2 * lengths + length_before, lengths + 2 * length_before
    spread = weight_before * np.abs(secant) + weight_after * np.abs(before)
    mean = (weight_before + weight_after) * np.maximum(before * secant, 0) / (spread + TINY)
    slopes = np.sign(secant) * mean
    return slopes if closed else np.concatenate([secant[:1], slopes[1:], secant[-1:]])
