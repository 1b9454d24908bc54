"""The stretches of a lap that can be planned again by themselves."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from ..common import arrays
from ..common.arrays import Ints
from ..track.ribbon.junctions import Branch
from .jumps import spans_flown
from .line import DrivingLine, best_line
from .planning import SWING_APPROACH, Schedule
from .route import route_by, skipped_by

LEAD = 400  # rows before a fork and after a merge in which a branch changes the line and the speed
CLEAR = SWING_APPROACH + 40  # spans that a stretch's ends keep from a turn-off, a jump or a swing


class LapStretches:
    """A stretch is given by its rows of the main line. None stands for the whole of a circuit."""

    def __init__(self, lap: Schedule) -> None:
        self.lap, route = lap, lap.route
        tuning = route.course.tuning
        busy = [(span, span) for span in route.turn_offs]
        busy += [(swing.start, swing.stop) for swing in lap.swings]
        busy += [(g[0], g[0] + spans_flown(route, g, tuning.top_speed, tuning)) for g in route.gaps]
        on_main = route.rows.path == 0
        plain = on_main.copy()
        for start, stop in busy:
            plain[route.around(np.arange(start - CLEAR, stop + CLEAR))] = False
        self._span_at = np.zeros(route.course.road.main.spans, dtype=np.int64)
        self._span_at[route.rows.row[on_main]] = np.flatnonzero(on_main)
        is_busy = ~np.isin(np.arange(len(self._span_at)), route.rows.row[plain])
        self._busy = [np.arange(a - 1, b + 1) for a, b in arrays.runs(is_busy, route.closed)]

    def covering(self, branches: Collection[Branch]) -> list[Ints | None]:
        """Those that hold these branches. Stretches that would overlap are one."""
        route, count = self.lap.route, len(self._span_at)

        def on_lap(rows: Ints) -> Ints:
            return rows % count if route.closed else rows.clip(0, count - 1)

        covered = np.full(count, False)
        for branch in branches:
            skipped = skipped_by(route.course, branch)
            covered[on_lap(skipped[0] + np.arange(-LEAD, len(skipped) + LEAD))] = True
        for rows in map(on_lap, self._busy):
            covered[rows] |= covered[rows].any()
        if route.closed and covered.all():
            return [None]
        return [np.arange(*run) % count for run in arrays.runs(covered, route.closed)]

    def spans(self, rows: Ints | None) -> Ints:
        """The lap's spans in a stretch."""
        count = len(self.lap.route)
        if rows is None:
            return np.arange(count)
        # A sprint's stretch may end where it does, even on a branch.
        first = self._span_at[rows[0]]
        is_to_the_end = not self.lap.route.closed and rows[-1] == len(self._span_at) - 1
        last = count - 1 if is_to_the_end else self._span_at[rows[-1]]
        return (first + np.arange((last - first) % count + 1)) % count

    def line_by(self, branches: Sequence[Branch], rows: Ints) -> DrivingLine:
        """The best line along a stretch by other branches. It fades into the lap's at each end."""
        lap, spans = self.lap, self.spans(rows)
        route = route_by(lap.route.course, branches, rows, lap.speeds[spans[0]])
        line = best_line(route, ends=(lap.line.offsets[spans[:8]], lap.line.offsets[spans[-8:]]))
        offsets = line.offsets.copy()
        for way in (1, -1):
            own, theirs = np.arange(len(offsets))[::way][:CLEAR], spans[::way][:CLEAR]
            # At the end of a sprint, the two may part sooner.
            shared = sum(
                route.places[a] == lap.route.places[b] for a, b in zip(own, theirs, strict=False)
            )
            share = 1 - arrays.smoothstep(np.arange(shared) / max(shared, 1))
            own, theirs = own[:shared], theirs[:shared]
            offsets[own] += share * (lap.line.offsets[theirs] - offsets[own])
        return replace(line, offsets=offsets)
