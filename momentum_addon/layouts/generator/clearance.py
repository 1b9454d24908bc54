"""Tests whether new road keeps clear of the road already laid."""

import numpy as np

from ...common.arrays import Floats
from .pieces import SAMPLE_SPACING

VERGE = 14.0  # m between two roads side by side


def is_clear(
    new: Floats, laid: Floats, width: float, headroom: float, closes: bool = False
) -> bool:
    """Tells whether the samples `new`, which continue from the end of `laid`, keep clear of it.
    With `closes`, they end at its start."""
    reach = width + VERGE
    low, high = new.min(axis=0) - reach - headroom, new.max(axis=0) + reach + headroom
    near = np.flatnonzero(((laid > low) & (laid < high)).all(axis=1))
    for first in range(0, len(new), 256):
        offset = new[first : first + 256, None] - laid[near]
        overlaps = offset[..., 0] ** 2 + offset[..., 1] ** 2 < reach**2  # on the map
        own, other = np.nonzero(overlaps & (np.abs(offset[..., 2]) < headroom))
        between = len(laid) + first + own - near[other]
        if closes:
            between = np.minimum(between, len(laid) + len(new) - between)
        if (between > 2.5 * reach / SAMPLE_SPACING).any():
            return False
    return True
