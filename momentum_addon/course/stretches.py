"""The stretches of a lap that can be planned again by themselves."""

from collections.abc import Collection, Sequence

import numpy as np

from ..common import arrays
from ..common.arrays import Ints
from ..track.meetings.junctions import Branch
from ..track.ribbon.settings import MAX_WIDTH
from .jumps import spans_flown
from .line import DrivingLine, best_line, funnel
from .planning import Schedule, with_thrust
from .route import route_by, skipped_by
from .track_course import TrackCourse

LEAD = 400  # rows before a fork and after a merge in which a branch changes the line and the speed
RUN_ON = 1000  # spans in which a car makes up nearly all of a difference in speed
CLEAR = 150  # spans that a stretch's ends keep from a turn-off, a jump or a swing


def are_near(course: TrackCourse, first: Branch, second: Branch) -> bool:
    """Whether one forks so soon after the other's merge that they share a stretch."""
    main = course.road.main
    for before, after in ((first, second), (second, first)):
        apart = main.row_at(after.fork.distance) - main.row_at(before.merge.distance)
        if 0 < (apart % main.spans if main.closed else apart) < 2 * LEAD:
            return True
    return False


class LapStretches:
    """Cuts stretches out of a lap. Each is given by its rows of the main line, and None stands for
    a whole circuit."""

    def __init__(self, lap: Schedule) -> None:
        self.lap, route = lap, lap.route
        tuning = route.course.tuning
        on_main = route.rows.path == 0
        busy = arrays.runs(~on_main, route.closed)
        busy += [(swing.fire, swing.stop) for swing in lap.swings]
        busy += [(g[0], g[0] + spans_flown(route, g, tuning.top_speed, tuning)) for g in route.gaps]
        plain = on_main.copy()
        for start, stop in busy:
            plain[route.around(np.arange(start - CLEAR, stop + CLEAR))] = False
        self._span_at = np.zeros(route.course.road.main.spans, dtype=np.int64)
        self._span_at[route.rows.row[on_main]] = np.flatnonzero(on_main)
        is_busy = ~np.isin(np.arange(len(self._span_at)), route.rows.row[plain])
        self._busy = [np.arange(a - 1, b + 1) for a, b in arrays.runs(is_busy, route.closed)]

    def covering(self, branches: Collection[Branch]) -> list[Ints | None]:
        """Lists the stretches that hold these branches. Those that would overlap are merged."""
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

    def time_by(self, way: Schedule, rows: Ints | None) -> float:
        """Seconds for a stretch and the road after it, where a faster exit still gains."""
        lap, spans = self.lap, self.spans(rows)
        count = len(lap.route)
        left = count - len(spans) if lap.route.closed else count - 1 - spans[-1]
        following = (spans[-1] + 1 + np.arange(min(RUN_ON, left))) % count
        if len(following) < 2:
            return way.time
        line = lap.line.excerpt(following, way.speeds[-1])
        speeds = with_thrust([lap.limits[span] for span in following.tolist()], line)
        return way.time + float((line.lengths / speeds).sum())

    def line_by(self, branches: Sequence[Branch], rows: Ints) -> DrivingLine:
        """The best line along a stretch by other branches. It meets the lap's at each end,
        unless a sprint ends there."""
        lap, spans = self.lap, self.spans(rows)
        route = route_by(lap.route.course, branches, rows, lap.speeds[spans[0]])
        bounds = np.full((2, len(route)), [[-MAX_WIDTH], [MAX_WIDTH]])
        is_to_the_finish = not lap.route.closed and spans[-1] == len(lap.route) - 1
        for way in (1,) if is_to_the_finish else (1, -1):
            own, theirs = np.arange(len(route))[::way][:CLEAR], spans[::way][:CLEAR]
            # At the start of a sprint, the two may part sooner.
            shared = sum(
                route.places[a] == lap.route.places[b] for a, b in zip(own, theirs, strict=False)
            )
            bounds[:, own[:shared]] = funnel(lap.line.offsets[theirs[:shared]], np.arange(shared))
        return best_line(route, bounds=bounds)
