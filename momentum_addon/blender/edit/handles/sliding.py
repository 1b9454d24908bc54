"""Slides one end of a stretch along its road, after the mouse. Nothing here needs Blender."""

from math import ceil

import numpy as np

from ....common.arrays import Floats, Ints, segment_share
from ....track.ribbon.ribbon import Ribbon
from .screen import Screen, lengths

SHORTEST = 2  # the fewest rows in a stretch, and in the rest of its lap
WINDOW = 200  # rows each way that are looked at together
STRIDE = 24.0  # px that the mouse travels between two searches
SLACK = 16.0  # px that an end may stray from the mouse, to pass road that points at the eye
TO_AN_END = 0.2  # weight of the nearer end of a handle's line, as lines cross inside a bend


def meters_between(path: Ribbon, first: int, last: int) -> float:
    """The distance between two rows, either of which may be beyond a closed path's seam."""
    laps, rows = np.divmod([first, last], path.center.spans)
    return float(np.diff(path.distances(rows) + laps * path.length)[0])


class SlidingEnd:
    """One end of a stretch. Its row may be before the first or past the last of a closed path.

    It moves only by way of rows that are about as near to the mouse as its own, so it never skips
    to another part of the road that passes by. What is measured is the line from the center out to
    the handle, so the mouse may keep to either.
    """

    def __init__(
        self, path: Ribbon, rows: tuple[int, int], is_first: bool, side: float, clearance: float
    ) -> None:
        """`rows` are the stretch's first and last. `side` and `clearance` go to `Seen.beside`."""
        self._path, self._offset = path, (side, clearance)
        (first, last), lap = rows, path.center.spans
        self.row, self.other = rows if is_first else (last, first)
        if is_first:
            low, high = last - lap + SHORTEST if path.closed else 0, last - SHORTEST
        else:
            low, high = first + SHORTEST, first + lap - SHORTEST if path.closed else lap
        self._low, self._high = min(low, self.row), max(high, self.row)

    def follow(self, screen: Screen, start: Floats, end: Floats) -> None:
        """Follows the mouse from one pixel to another."""
        count = ceil(float(lengths(end - start)) / STRIDE)
        for mouse in np.linspace(start, end, count + 1)[1:]:
            while self._descend(screen, mouse):
                pass

    def _descend(self, screen: Screen, mouse: Floats) -> bool:
        """Moves to the best row nearby. Returns whether a better one may lie beyond `WINDOW`."""
        first, last = max(self.row - WINDOW, self._low), min(self.row + WINDOW, self._high)
        seen = screen.see(self._path.excerpt(first, last))
        arm, offset = seen.beside(*self._offset) - seen.middle, mouse - seen.middle
        apart = lengths(offset - segment_share(offset, arm)[:, None] * arm)
        apart += TO_AN_END * np.minimum(lengths(offset), lengths(offset - arm))
        apart, here = np.nan_to_num(apart, nan=np.inf), self.row - first
        walls = np.flatnonzero(apart > apart[here] + SLACK * screen.scale)
        low = walls[walls < here].max(initial=-1) + 1
        best = low + apart[low : walls[walls > here].min(initial=len(apart))].argmin()
        step = int(best - here) if apart[best] < apart[here] else 0
        self.row += step
        return abs(step) > WINDOW // 2

    def nearest_point(self) -> tuple[int, int] | None:
        """The row and the number of the nearest control point that the end can reach, if any."""
        center = self._path.center
        numbers = np.arange(center.control_count)
        rows: Ints = np.round(center.stations(numbers.astype(np.float64))).astype(np.int64)
        if center.closed:
            rows = self._low + (rows - self._low) % center.spans
        numbers = numbers[(self._low <= rows) & (rows <= self._high)]
        if not len(numbers):
            return None
        nearest = numbers[np.abs(rows[numbers] - self.row).argmin()]
        return int(rows[nearest]), int(nearest)
