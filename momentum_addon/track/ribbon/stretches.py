"""What is laid over some of a path's rows, in a form whose size does not grow with the path."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from ...common.arrays import Floats, Ints
from ..curve.center import Center
from ..profile.outline import ProfileBlend


class Stretch(NamedTuple):
    """A channel's value from one row to another, inclusive. Of two that overlap, the later wins.

    On a closed path the rows may run round the seam.
    """

    channel: str
    start: int
    stop: int
    value: Any  # an array with an entry for each row, or else one hashable value for them all

    @property
    def key(self) -> Hashable:
        value = self.value
        if isinstance(value, np.ndarray):
            value = value.tobytes()
        elif isinstance(value, ProfileBlend):  # a custom profile is slow to hash
            value = value.first.key, value.second.key
        return self.channel, self.start, self.stop, value

    @property
    def rows(self) -> slice:
        return slice(self.start, self.stop + 1)

    def moved(self, rows: int) -> "Stretch":
        return Stretch(self.channel, self.start + rows, self.stop + rows, self.value)


def overlaps(
    stretches: Sequence[Stretch], center: Center, starts: Ints, stops: Ints
) -> dict[int, list[Stretch]]:
    """The stretches that reach into each range of rows, cut to it and numbered from its start.
    The ranges are inclusive. One that no stretch reaches is left out."""
    if not stretches:
        return {}
    found = defaultdict(list)
    lows, highs, lap = starts.tolist(), stops.tolist(), center.spans
    # These rise even where the ranges are out of order, so they can be searched.
    least = np.minimum.accumulate(starts[::-1])[::-1].tolist()
    most = np.maximum.accumulate(stops).tolist()
    for channel, start, stop, value in stretches:
        is_array = isinstance(value, np.ndarray)
        shifts = range(-((stop - least[0]) // lap) * lap, most[-1] - start + 1, lap)
        for shift in shifts if center.closed else (0,):
            first, last = start + shift, stop + shift
            for number in range(bisect_left(most, first), bisect_right(least, last)):
                low = lows[number]
                a, b = max(first, low), min(last, highs[number])
                if a <= b:
                    own = value[a - first : b - first + 1] if is_array else value
                    found[number].append(Stretch(channel, a - low, b - low, own))
    return found


def within(stretches: Sequence[Stretch], center: Center, start: int, stop: int) -> list[Stretch]:
    """The stretches that reach into these rows, cut to them and numbered from the first."""
    if not stretches:
        return []
    return overlaps(stretches, center, np.array([start]), np.array([stop])).get(0, [])


def value_at(stretches: Sequence[Stretch], row: int, default: Any) -> Any:
    """What stretches of one value each give a row. They must not run round a seam."""
    return next((s.value for s in reversed(stretches) if s.start <= row <= s.stop), default)


def filled(count: int, stretches: Iterable[Stretch]) -> Floats:
    """An array of `count` values: those of the stretches, and zero where there is none."""
    values = np.zeros(count)
    for stretch in stretches:
        values[stretch.rows] = stretch.value
    return values
