"""Makes splines of what a curve's modifiers leave, and traces them back to the user's points.

Each of the user's points goes into the modifiers with a *tag*: the cosine and sine of its share of
a turn round its spline, and that spline's number from 1. Tags are interpolated and copied with the
points, so a line shows where it passes each of them. Those places are its control points.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, cast

import numpy as np

from ...common.arrays import Array, Bools, Floats, Ints, norm, wrap_angle
from . import facets, monotone, wires
from .chaining import join_pieces
from .framing import Framing
from .locations import ControlPoints
from .spline import Spline, from_segments, polyline

Point = tuple[int, int]  # a spline and an index
ROUNDING = 1e-6  # a few steps of float32
AT_POINT = 0.005  # of a segment, within which a tag is a point's own
STEEP = np.cos(np.radians(80))  # a smaller lean does not tell the roll


class Wires(NamedTuple):
    """The loose vertices and edges that modifiers leave of a curve."""

    points: Floats
    tags: Floats
    values: Floats  # tilt and radius
    is_carried: Bools  # for each of those, whether it is the user's and no modifier has set it
    # The cosine and sine of how far Blender's frame is rolled from level, each times the cosine of
    # the slope. It is zero in a mesh, which has no frame.
    leans: Floats
    edges: Ints
    banks: Floats  # -1 for an edge along which tilt has the other sign, as in a mirror image


class Smooth(NamedTuple):
    """A spline that is still a curve, with its own control points."""

    spline: Spline
    points: Floats
    tags: Floats


@dataclass(frozen=True, eq=False)
class Displayed:
    """A curve after its modifiers."""

    splines: list[Spline]
    # What locations count along. One of the user's points is given as it is before the modifiers,
    # so that a location stays with it wherever they take it.
    controls: list[ControlPoints]
    places: dict[Point, Point]  # for each of the user's points that has road, its control point

    def is_like(self, other: "Displayed") -> bool:
        """Whether two results differ only by rounding, as Subdivision Surface's do between runs."""
        ours, theirs = (
            [s.values for s in each.splines]
            + [c.points for c in each.controls]
            + [data for s in each.splines if s.framing for data in s.framing.per_point]
            for each in (self, other)
        )
        layouts = (
            [(s.closed, s.framing and s.framing.rules) for s in each.splines]
            for each in (self, other)
        )
        return (
            (next(layouts), self.places) == (next(layouts), other.places)
            and len(ours) == len(theirs)
            and all(
                a.shape == b.shape
                and np.allclose(a, b, rtol=ROUNDING, atol=20 * ROUNDING, equal_nan=True)
                for a, b in zip(ours, theirs, strict=True)
            )
        )


class _Traced(NamedTuple):
    spline: Spline
    controls: Floats
    claims: list[tuple[int, Point, int]]  # a rank, a point of the user's, and its control point


class Tracer:
    """Turns the result of a curve's modifiers into splines, and finds the user's points on them."""

    def __init__(
        self,
        own: Sequence[Spline],
        controls: Sequence[ControlPoints],
        leans: Sequence[Floats],
        meter: float,
    ) -> None:
        """`own` and `controls` are the user's, and `meter` is one in their units. Each of those
        splines has `leans`: rows of a parameter, and the lean there as in `Wires`."""
        self._controls, self._leans, self._meter = controls, leans, meter
        self._counts = np.array([1, *(max(len(c.points), 1) for c in controls)])
        self._sharp = {
            (number, index)
            for number, spline in enumerate(own)
            for index in ([] if spline.source else np.flatnonzero(~spline.is_smooth).tolist())
        }

    def trace(self, curves: Sequence[Smooth], loose: Wires) -> Displayed | None:
        """The splines that the modifiers' result makes, or None if it has no line or too many."""
        lines = wires.lines_of(loose.edges)
        if not 0 < len(lines) + len(curves) <= wires.MAX_LINES:
            return None
        sources = self._read(loose.tags)[0]
        edges = wires.welded(loose.edges, lines, loose.points, sources, self._meter)
        if (edges != loose.edges).any():
            loose, lines = loose._replace(edges=edges), wires.lines_of(edges)
        traced = self._curves(curves) + [self._line(loose, line) for line in lines]
        places: dict[Point, Point] = {}
        claims = ((*claim, n) for n, each in enumerate(traced) for claim in each.claims)
        for _, point, index, number in sorted(claims):
            if places.setdefault(point, (number, index)) == (number, index):
                traced[number].controls[index] = self._controls[point[0]].points[point[1]]
        controls = [
            ControlPoints(each.controls.astype(np.float32).astype(np.float64), each.spline.closed)
            for each in traced
        ]
        return Displayed([each.spline for each in traced], controls, places)

    def _read(self, tags: Floats) -> tuple[Ints, Ints, Floats]:
        """Each tag's spline (-1 for none), its nearest point, and how many segments past that."""
        number = np.rint(tags[:, 2]).astype(np.int64)
        number[(number < 0) | (number >= len(self._counts))] = 0
        count = self._counts[number]
        along = np.arctan2(tags[:, 1], tags[:, 0]) / (2 * np.pi) * count
        past = along - np.rint(along)
        # Between a spline's only two points, the tag passes through the middle of the circle.
        past = np.where(count == 2, (1 - np.abs(tags[:, 0])) * np.sign(tags[:, 0]) / 2, past)
        return number - 1, np.rint(along).astype(np.int64) % count, past

    def _curves(self, curves: Sequence[Smooth]) -> list[_Traced]:
        copies = defaultdict(list)
        for curve in curves:
            copies[self._read(curve.tags[:1])[0][0]].append(curve)
        traced = []
        for group in copies.values():
            splines, points = [c.spline for c in group], [c.points for c in group]
            if len(group) > 1 and all(len(spline.points) > 1 for spline in splines):
                length = norm(np.diff(splines[0].points, axis=0)).sum()
                joined = join_pieces(splines, wires.reach_for(length, self._meter) + 1e-9)
                if len(joined) < len(splines):
                    framing = splines[0].framing and splines[0].framing.plain
                    splines = [replace(spline, framing=framing) for spline in joined]
                    points = [spline.points for spline in joined]
            known: dict[bytes, tuple[int, Point]] = {}
            for rank, curve in enumerate(group):
                for point, number, index, past in zip(
                    curve.points, *self._read(curve.tags), strict=True
                ):
                    if number >= 0 and abs(past) < AT_POINT:
                        known.setdefault(point.tobytes(), (rank, (int(number), int(index))))
            for spline, own in zip(splines, points, strict=True):
                found = ((known.get(point.tobytes()), n) for n, point in enumerate(own))
                traced.append(_Traced(spline, own.copy(), [(*k, n) for k, n in found if k]))
        return traced

    def _line(self, loose: Wires, line: wires.Line) -> _Traced:
        vertices, closed = line.vertices, line.closed
        forward = loose.edges[line.edges, 0] == vertices[: len(line.edges)]
        banks = loose.banks[line.edges] * np.where(forward, 1, -1)
        rolls = self._rolls(loose.leans[vertices], loose.tags[vertices])
        values = np.column_stack([loose.values[vertices], rolls])
        values[:, ::2] *= (banks if closed else np.append(banks, banks[-1]))[:, None]
        points = loose.points[vertices]
        apart = norm(points - np.roll(points, 1, axis=0)) > 0
        apart[0] |= not closed or not apart.any()
        vertices, points, values = vertices[apart], points[apart], values[apart]
        if len(points) < 2:
            return _Traced(polyline(points, values[:, 0], values[:, 1], closed), points.copy(), [])

        def lap(column: Array) -> Array:
            return cast(Array, np.concatenate([column, column[:1]])) if closed else column

        along = np.append(0, norm(np.diff(lap(points), axis=0)).cumsum())
        nearest, distances, passed = self._joints(loose.tags[vertices], along, closed)
        around = np.append(distances, along[-1] + distances[0]) if closed else distances
        onward = np.where(along < distances[0], along + along[-1], along)
        count = len(distances)
        parameters = np.interp(onward, around, np.arange(len(around))) - count * (onward > along)
        # Blender's tilt and radius are linear between points, and a road's are smooth.
        joint = (np.floor(parameters).astype(int) % count).clip(0, len(around) - 2)
        share = parameters % count - joint
        for column in np.flatnonzero(loose.is_carried[vertices].all(axis=0)):
            keys = np.interp(distances, along, lap(values[:, column]))
            cubics = monotone.cubics(keys, np.diff(around), angular=column == 0)
            values[:, column] = monotone.evaluate(cubics[joint], share)[: len(points)]
        if distances[0] > 0:  # a full roll then ends past the first vertex
            values[:, 0] = np.unwrap(values[:, 0])

        corners = facets.corners_of(points, closed, self._meter)
        corners[nearest] |= np.array([point in self._sharp for point in passed])
        fixed = corners.copy()
        fixed[nearest] = True
        kept = facets.needed(points, fixed, self._meter)
        segments = facets.segments_through(points[kept], corners[kept], closed)
        ends = parameters[lap(kept)]
        spline = replace(
            from_segments(segments, values[kept, 0], values[kept, 1], closed),
            source=(np.column_stack([ends[:-1], ends[1:]]), count),
            framing=Framing(resolution=1, is_poly=True, rolls=values[kept, 2]),
        )
        claims = [(int(vertices[nearest[n]]), point, n) for n, point in enumerate(passed) if point]
        return _Traced(spline, points[nearest], claims)

    def _rolls(self, leans: Floats, tags: Floats) -> Floats:
        """How far Blender's frame is rolled from level. A mesh leans as its curve did."""
        if not leans.any():
            number, index, past = self._read(tags)
            leans = np.where(number[:, None] < 0, (1.0, 0.0), leans)
            for spline in set(number.tolist()) - {-1}:
                own, count = number == spline, self._counts[spline + 1]
                parameters, *columns = self._leans[spline].T
                lap = count if self._controls[spline].closed else None
                at = index[own] + _along_chord(past[own], count)
                leans[own] = np.transpose(
                    [np.interp(at, parameters, c, period=lap) for c in columns]
                )
        cos, sin = leans.T
        return np.where(np.hypot(cos, sin) > STEEP, np.arctan2(sin, cos), np.nan)

    def _joints(
        self, tags: Floats, along: Floats, closed: bool
    ) -> tuple[Ints, Floats, list[Point | None]]:
        """A line's control points: the nearest vertex, the distance, and the user's point."""
        number, index, past = self._read(tags)
        count = len(tags)
        changes = (number != np.roll(number, 1)) | (index != np.roll(index, 1)) | (number < 0)
        run = changes.cumsum() % max(changes.sum(), 1) if closed else changes.cumsum()
        order = np.lexsort((np.abs(past), run))
        found: dict[float, tuple[int, Point | None]] = {}
        for vertex in order[np.diff(run[order], prepend=-1) != 0].tolist():
            distance, is_passed = along[vertex], abs(past[vertex]) < AT_POINT
            for other in () if is_passed else (vertex - 1, vertex + 1):
                if 0 <= other < len(along) and number[other % count] == number[vertex]:
                    size = self._counts[number[vertex] + 1] / (2 * np.pi)
                    steps = wrap_angle((index[other % count] - index[vertex]) / size) * size
                    beyond = steps + past[other % count]
                    if beyond * past[vertex] < 0 and abs(beyond - past[vertex]) < 1:
                        share = past[vertex] / (past[vertex] - beyond)
                        distance += share * (along[other] - along[vertex])
                        is_passed = True
                        break
            point = int(number[vertex]), int(index[vertex])
            found[distance] = vertex, point if is_passed and point[0] >= 0 else None
        for vertex in () if closed else (0, count - 1):
            found.setdefault(along[vertex], (vertex, None))
        distances = sorted(found)
        vertices, points = zip(*(found[distance] for distance in distances), strict=True)
        return np.array(vertices), np.array(distances), list(points)


def _along_chord(past: Floats, count: int) -> Floats:
    """A share of the arc between two tags, as a share of the chord that was interpolated."""
    if count < 3:
        return past
    near, far = (np.sin(2 * np.pi / count * share) for share in (np.abs(past), 1 - np.abs(past)))
    return np.sign(past) * near / (near + far)
