"""Keeps locations on a curve through edits.

Control points have no identity, so a location is found again by the points that did not move.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from math import ceil, floor
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from ...common.arrays import Floats, dot
from .center import Center

LOST = -1  # the spline of a location whose road is gone
FOUND_AGAIN = 2.0  # m from a curve within which a location with no points to go by is on it


class OldLocation(NamedTuple):
    spline: int
    parameter: float
    position: tuple[float, float, float]  # where that was before the edit


class Relocation(NamedTuple):
    spline: int
    parameter: float
    reversed: bool = False  # the direction was switched


@dataclass(frozen=True, eq=False)
class ControlPoints:
    """A spline's own control points."""

    points: Floats
    closed: bool


def keeps_numbering(old: Sequence[ControlPoints], new: Sequence[ControlPoints]) -> bool:
    """Whether points were only moved, so that every parameter still holds."""
    if [(len(c.points), c.closed) for c in old] != [(len(c.points), c.closed) for c in new]:
        return False
    before, after = (np.concatenate([c.points for c in controls]) for controls in (old, new))
    moved = (before != after).any(axis=1)
    places = [set(map(tuple, points[moved].tolist())) for points in (before, after)]
    return len(places[0] & places[1]) <= len(places[0]) // 2


def stretches_through(
    points: Sequence[tuple[int, int]], controls: Sequence[ControlPoints]
) -> list[tuple[int, int, int]]:
    """The spline, start and end of the road through some points, in whichever order it meets
    them. Each point is a spline and an index."""
    stretches = []
    for spline, group in groupby(points, key=itemgetter(0)):
        order = [index for _, index in group]
        if len(order) > 1:
            first, last = (order[0], order[-1])[:: _way(order, controls[spline])]
            stretches.append((spline, first, last))
    return stretches


def _way(order: Sequence[int], controls: ControlPoints) -> int:
    """1 if these points mostly run along their spline, or -1 if against it."""
    steps, count = np.diff(order), len(controls.points)
    if controls.closed:  # half a lap counts as forward
        steps = count // 2 - (count // 2 - steps) % count
    return -1 if np.sign(steps).sum() < 0 else 1


class Relocator:
    """Finds where locations are after an edit, by the control points that did not move."""

    def __init__(
        self, old: Sequence[ControlPoints], new: Sequence[ControlPoints], centers: dict[int, Center]
    ) -> None:
        """`centers` are the new center lines, in the space of the locations' positions."""
        self._old, self._new, self._centers = old, new, centers
        places = defaultdict(list)
        for spline, controls in enumerate(new):
            for index, point in enumerate(controls.points.tolist()):
                places[tuple(point)].append((spline, index))
        self._unmoved = [
            _choose([places.get(tuple(p), []) for p in controls.points.tolist()], spline)
            for spline, controls in enumerate(old)
        ]

    def match(self, location: OldLocation) -> Relocation:
        if not 0 <= location.spline < len(self._old):
            return self._anywhere(location)
        old = self._old[location.spline]
        behind = self._neighbor(location, floor(location.parameter), -1)
        ahead = self._neighbor(location, ceil(location.parameter), 1)
        known = behind or ahead
        if not known:
            same = location.spline < len(self._new) and len(self._old) == len(self._new)
            if same and len(self._new[location.spline].points) == len(old.points):
                return Relocation(location.spline, location.parameter)
            return self._anywhere(location)

        spline = known[1]
        new, direction = self._new[spline], self._direction(location.spline, spline)
        count = len(new.points)
        ends = (0, count - 1)[::direction]
        old_start, _, start = behind or (0, spline, ends[0])
        old_stop, other, stop = ahead or (len(old.points) - 1, spline, ends[1])
        steps = (stop - start) * direction
        if new.closed and old_stop != old_start:
            steps = steps % count or count
        if other != spline or steps < 0:
            return self._anywhere(location)._replace(reversed=direction < 0)
        if steps == old_stop - old_start:
            parameter = start + direction * (location.parameter - old_start)
            return Relocation(spline, parameter % count, direction < 0)
        if spline not in self._centers:
            return Relocation(LOST, 0.0)
        low, high = sorted((start, start + direction * steps))
        return Relocation(
            spline, _nearest(self._centers[spline], location, (low, high))[1], direction < 0
        )

    def _neighbor(
        self, location: OldLocation, first: int, step: int
    ) -> tuple[int, int, int] | None:
        """The nearest point that way that has not moved: its old index, new spline and index."""
        old, unmoved = self._old[location.spline], self._unmoved[location.spline]
        count = len(old.points)
        for index in range(first, first + step * count, step):
            if (old.closed or 0 <= index < count) and index % count in unmoved:
                return index, *unmoved[index % count]
        return None

    def _direction(self, old: int, new: int) -> int:
        order = [index for spline, index in self._unmoved[old].values() if spline == new]
        return _way(order, self._new[new])

    def _anywhere(self, location: OldLocation) -> Relocation:
        options = [(*_nearest(c, location, None), spline) for spline, c in self._centers.items()]
        distance, parameter, spline = min(options)
        return Relocation(spline, parameter) if distance < FOUND_AGAIN else Relocation(LOST, 0.0)


def _choose(candidates: list[list[tuple[int, int]]], spline: int) -> dict[int, tuple[int, int]]:
    """Where several new points are in an old one's place, takes the likeliest."""
    votes = Counter(number for options in candidates for number in {s for s, _ in options})
    return {
        index: min(options, key=lambda o: (-votes[o[0]], o[0] != spline, abs(o[1] - index)))
        for index, options in enumerate(candidates)
        if options
    }


def _nearest(
    center: Center, location: OldLocation, between: tuple[int, int] | None
) -> tuple[float, float]:
    """The distance to the center line, or to the part between two points, and its parameter."""
    point = np.array(location.position)
    if between:
        start, stop = np.round(center.stations(np.array(between, dtype=np.float64))).astype(int)
        stop += center.spans if center.closed and stop <= start else 0
    else:
        start = stop = center.nearest_rows(point[None])[0]
    rows = center.excerpt(start, stop)
    offsets = point - rows.position
    best = dot(offsets, offsets).argmin()
    forward, step = rows.forward[best], rows.channel("step")[best]
    ahead = np.clip(offsets[best] @ forward, -step, step)
    station = start + best + ahead / step
    station = station % center.spans if center.closed else np.clip(station, 0, center.spans)
    distance = float(np.linalg.norm(offsets[best] - ahead * forward))
    return distance, float(center.parameters_at(np.array([station]))[0])
