"""One way round a track: the main line, with some of its branches in place of stretches of it."""

from collections.abc import Iterator, Sequence
from copy import copy

import numpy as np

from ..common import arrays
from ..sim.base.vec import Vec
from ..sim.road.course import Course
from ..sim.road.path import Contact, Path
from ..track.ribbon.junctions import Branch
from ..track.ribbon.ribbon import GAP
from ..track.ribbon.rows import BEND, Rows
from .obstacles import is_flat

EASING = 12  # rows over which the turn onto or off a branch is spread


def choices(course: Course) -> list[Branch]:
    """Branches that leave the main line and come back to it further on."""
    closed = course.road.main.closed
    return [
        branch
        for branch in course.track.branches
        if branch.fork.parent == branch.merge.parent == 0
        and (closed or branch.fork.distance < branch.merge.distance)
    ]


class Route:
    """Indexed by span. Of branches that overlap, the first given is taken."""

    def __init__(self, course: Course, branches: Sequence[Branch] = ()) -> None:
        paths, main = course.road.paths, course.road.main
        self.closed = main.closed
        self.branches: list[Branch] = []
        kept = np.full(main.spans, True)
        entries = {}
        for branch in branches:
            fork, merge = main.row_at(branch.fork.distance), main.row_at(branch.merge.distance)
            skipped = (fork + np.arange((merge - fork) % main.spans + 1)) % main.spans
            if kept[skipped].all():
                kept[skipped] = False
                entries[fork] = paths[branch.path]
                self.branches.append(branch)
        self.places: list[tuple[Path, int]] = []
        for row in range(main.spans):
            if row in entries:
                self.places += [(entries[row], k) for k in range(entries[row].spans)]
            elif kept[row]:
                self.places.append((main, row))

        numbers, rows = np.array([(path.number, row) for path, row in self.places]).T
        table = np.empty((len(rows) + 1, main.ribbon.table.shape[1]))
        self.solid = np.empty(len(rows), dtype=bool)
        self.flat = np.empty(len(rows), dtype=bool)
        for number in np.unique(numbers):
            own, ribbon = np.flatnonzero(numbers == number), paths[number].ribbon
            table[own] = ribbon.table[rows[own]]
            self.solid[own] = ribbon.profile_index[rows[own]] != GAP
            self.flat[own] = is_flat(ribbon)[rows[own]]
        table[-1] = table[0] if self.closed else self.places[-1][0].ribbon.table[-1]
        self.rows = Rows(table)
        self.paths = {paths[number] for number in np.unique(numbers)}
        self.turn_offs: list[int] = np.flatnonzero(np.diff(numbers)).tolist()
        for span in self.turn_offs:
            after = self.rows.forward[span + 1]
            turn = np.arctan2(after @ self.rows.binormal[span], after @ self.rows.forward[span])
            table[max(span - EASING // 2, 0) : span + EASING // 2, BEND] += turn / EASING
        self._main = main
        self.pads = sorted(self._pads(course))  # span, metres to the right, and size

    def _pads(self, course: Course) -> Iterator[tuple[int, float, tuple[float, float]]]:
        for pad in course.markers.pads:
            path = course.road.paths[course.track.paths.index(pad.frame.path)]
            if path in self.paths:
                span = self.span_near(path, path.row_at(pad.frame.distance))
                offset = pad.frame.position - self.rows.position[span]
                if self.places[span][0] is path and abs(offset @ self.rows.forward[span]) < 2:
                    yield span, float(offset @ self.rows.binormal[span]), pad.size

    def __len__(self) -> int:
        return len(self.places)

    def moved(self, span: int, by: int) -> int:
        count = len(self.places)
        return (span + by) % count if self.closed else min(max(span + by, 0), count - 1)

    def around(self, spans: arrays.Ints) -> arrays.Ints:
        """Spans past an end, brought round a circuit or stopped at the end of a sprint."""
        return spans % len(self) if self.closed else spans.clip(0, len(self) - 1)

    def excerpt(self, spans: arrays.Ints) -> "Route":
        """These consecutive spans as an open route, for a trial that need not pay for the rest."""
        part = copy(self)
        part.closed, part.turn_offs = False, []
        part.places = [self.places[span] for span in spans.tolist()]
        part.rows = Rows(self.rows.table[np.append(spans, spans[-1] + 1)])
        part.solid, part.flat = self.solid[spans], self.flat[spans]
        part.pads = [
            (at, offset, size)
            for span, offset, size in self.pads
            for at in np.flatnonzero(spans == span).tolist()
        ]
        return part

    def span_at(self, distance: float) -> int:
        """Nearest to this distance along the main line."""
        return self.span_near(self._main, self._main.row_at(distance))

    def follow(self, span: int, point: Vec, known: Contact | None = None) -> tuple[int, Contact]:
        """Where on the route a point is that was lately in this span."""
        path, row = self.places[span]
        place = known if known and known.path is path else path.locate(point, row)
        gain = place.row - row + (place.distance > path.length)
        if path.closed and 2 * abs(gain) > path.spans:  # across the seam
            gain -= path.spans if gain > 0 else -path.spans
        span = self.moved(span, gain)
        path, row = self.places[span]
        return span, place if place.path is path else path.locate(point, row)

    def span_near(self, path: Path, row: int) -> int:
        """By position, so it answers for a road that is not on the route too."""
        offset = self.rows.position[:-1] - path.frames[row][:3]
        heading = self.rows.forward[:-1] @ path.frames[row][3:6]
        return int((arrays.dot(offset, offset) - heading).argmin())

    @property
    def gaps(self) -> list[tuple[int, int]]:
        return arrays.runs(~self.solid, self.closed)
