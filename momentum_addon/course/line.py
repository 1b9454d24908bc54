"""The line to drive along a route: as straight as the edges, pads, jumps and obstacles allow."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..common import arrays
from ..common.arrays import Bools, Floats, Ints
from ..sim.base.tuning import VehicleKind
from ..sim.road.strips import Strip
from .jumps import spans_flown
from .least_curvature import least_curvature, node_count
from .route import EASING, TrackRoute

EDGE_MARGIN = 2.6  # m that the middle of the car keeps from an edge; a drift swings its tail out
NODE_SPACING = 3.0  # m
MAX_RAMP = 0.04  # slope that a rolling deck may have under the line
MAX_INSIDE = 0.6  # of a corner's radius that the line may be from the center line
LINE_UP, TOUCH_DOWN = 40, 20  # spans before and after a flight in which it keeps to the middle
PAD_APPROACH = 70  # spans that it takes to cross the road to a pad
BERTH = 6  # spans before and after an obstacle in which the line is clear of it
CUT_END = 6  # spans at each end of an excerpt whose curvature is unknown
ROPE_COST = 0.15  # of curvature on the rope, where it needs no grip
ROPE_MARGIN = 1.5  # m more from each edge, on the rope
FUNNEL = 3e-4  # m that a line may be from one that it joins, times the square of the spans to go
SMOOTHING = 2  # spans each way over which curvature is averaged
WANDER = 1.0  # m that a bot may be off its line
CAUTION = 0.25  # of the grip that is left, kept for corrections where a strip leaves next to none
SKID_ON = 8  # spans before and after a slippery strip in which a bot does not count on more grip


class Footing(NamedTuple):
    """What strips do to the vehicle in each span."""

    grip: Floats  # that a bot counts on
    drag: Floats
    boost: Floats


@dataclass(frozen=True, eq=False)
class DrivingLine:
    """A line along a route. Each array has one value for each span."""

    route: TrackRoute
    offsets: Floats  # m right of the center line, at the start of the span
    low: Floats  # the least and the most offset that there is room for
    high: Floats

    @cached_property
    def _legs(self) -> tuple[Floats, Floats]:
        rows = self.route.rows
        across = np.diff(_continued(self.offsets, self.route.closed)[2:-1])
        return np.maximum(rows.step - rows.bend * self.offsets, rows.step / 20), across

    @cached_property
    def lengths(self) -> Floats:
        return np.hypot(*self._legs)

    @cached_property
    def headings(self) -> Floats:
        """Radians right of the road's direction."""
        return np.arctan2(*self._legs[::-1])

    @cached_property
    def curvature(self) -> Floats:
        """The line's curvature within the road's surface (1/m), positive to the right."""
        turns = self.route.rows.bend + np.gradient(self._padded(self.headings, 1))[1:-1]
        window = np.ones(2 * SMOOTHING + 1)
        turns, lengths = (
            np.convolve(self._padded(values, SMOOTHING), window, "valid")
            for values in (turns, self.lengths)
        )
        if self.route.entry_speed and len(turns) > 2 * CUT_END:
            # The road goes on, so what the ends seem to do is false.
            return np.pad((turns / lengths)[CUT_END:-CUT_END], CUT_END, "edge")
        return turns / lengths

    @cached_property
    def footing(self) -> Footing:
        route, count = self.route, len(self.route)
        drag, boost, grips = np.zeros(count), np.zeros(count), np.ones((3, count))
        if not route.course.strips:
            return Footing(grips[0], drag, boost)
        rows, flies = route.rows, route.course.tuning.handling is VehicleKind.FLYER
        probes = self.offsets + np.array([[0.0], [-WANDER], [WANDER]])
        for strip, spans, sides in route.strips:
            is_on = (sides[:, 0] <= probes[:, spans]) & (probes[:, spans] <= sides[:, 1])
            drag[spans[is_on[0]]], boost[spans[is_on[0]]] = strip.drag, strip.boost
            is_on[1] |= ~rows.flat[spans] & (strip.grip < 1)  # it may ride anywhere up the wall
            grips[:, spans] = np.where(is_on, strip.grip, grips[:, spans])
        for span, strip in self._strips_of_other_roads():
            grips[:, span], drag[span], boost[span] = strip.grip, strip.drag, strip.boost
        if flies:  # down the middle of a pipe, it is out of reach
            return Footing(np.ones(count), np.zeros(count), boost * ~rows.pipe)
        skid = route.around(np.arange(count)[:, None] + np.arange(-SKID_ON, SKID_ON + 1))
        grip = grips.min(axis=0)[skid].min(axis=1)
        return Footing(grip * (1 - CAUTION * (1 - grip).clip(0)), drag, boost)

    def _strips_of_other_roads(self) -> Iterator[tuple[int, Strip]]:
        """Yields each span in which the line is on a parent road's deck, in a junction or a
        crossing, with the strip that is there."""
        course, positions = self.route.course, self.position
        for span, (path, row) in enumerate(self.route.places):
            if path.beside[row] or path.crossed[row]:
                point = tuple(positions[span].tolist())
                for number, near in path.beside[row]:
                    under = course.road.paths[number].locate(point, near)
                    if number < path.number and under.on_road:
                        yield span, course.strip_map.under(under)
                own = path.locate(point, row)
                if (top := course.road.on_top(point, own)) is not own:
                    yield span, course.strip_map.under(top)

    @property
    def position(self) -> Floats:
        rows = self.route.rows
        return rows.position + self.offsets[:, None] * rows.binormal

    def excerpt(self, spans: Ints, entry_speed: float = 0.0) -> "DrivingLine":
        return DrivingLine(
            self.route.excerpt(spans, entry_speed),
            self.offsets[spans],
            self.low[spans],
            self.high[spans],
        )

    def _padded(self, values: Floats, by: int) -> Floats:
        return np.pad(values, by, mode="wrap" if self.route.closed else "edge")


def best_line(
    route: TrackRoute,
    margin: float = EDGE_MARGIN,
    bounds: Floats | None = None,
    roped: Bools | None = None,
) -> DrivingLine:
    """Finds the straightest line along a route. `bounds`, a least and a most offset for each span,
    overrule the edges. In `roped` spans a rope does the turning."""
    rows, closed = route.rows, route.closed
    roped = np.full(len(route), False) if roped is None else roped
    low, high = _corridor(route, margin)
    inset = roped * np.minimum(ROPE_MARGIN, (high - low) / 2)
    least, most = _through_pads(route, *rows.lane.T.clip(low + inset, high - inset))
    length = float(rows.distance[-1])
    count = node_count(length, NODE_SPACING)
    step = length / (count - (not closed))
    nodes = np.arange(count, dtype=np.float64) * step

    heading = np.append(0.0, np.cumsum(rows.bend))
    laps, borders = np.divmod(np.append(nodes, count * step) - step / 2, length)
    turned = np.interp(borders, rows.distance, heading) + laps * heading[-1]
    # A node answers for the spans on both sides of it.
    spans = np.minimum(rows.distance.searchsorted(nodes, "right") - 1, len(route) - 1)
    near = route.around(spans[:, None] + np.arange(-2, 3))
    least, most = least[near].max(axis=1), most[near].min(axis=1)
    if bounds is not None:
        lower, upper = (
            np.interp(nodes, rows.distance, _continued(b, closed)[2:-1]) for b in bounds
        )
        least, most = least.clip(lower, upper), most.clip(lower, upper)
    middle = (least + most) / 2
    found = least_curvature(
        np.diff(turned),
        step,
        np.minimum(least, middle),
        np.maximum(most, middle),
        closed,
        np.where(roped[spans], ROPE_COST, 1.0),
    )
    return DrivingLine(route, _between(found, rows.distance[:-1] / step, closed), low, high)


def funnel(offsets: Floats, from_end: Ints) -> Floats:
    """Makes bounds for `best_line` that close in on these offsets as `from_end`, in spans, falls to
    0."""
    return offsets + FUNNEL * from_end**2 * np.array([[-1], [1]])


def _continued(values: Floats, closed: bool) -> Floats:
    """Pads values with two more at each end: round the circuit, or straight on."""
    return np.pad(values, 2, "wrap") if closed else np.pad(values, 2, "reflect", reflect_type="odd")


def _between(values: Floats, places: Floats, closed: bool) -> Floats:
    """Samples a Catmull-Rom spline through evenly spaced values."""
    padded = _continued(values, closed)
    index = places.astype(np.int64)
    a, b, c, d = (padded[index + k] for k in range(1, 5))
    x = places - index
    return b + x / 2 * (c - a + x * (2 * a - 5 * b + 4 * c - d + x * (3 * (b - c) + d - a)))


def _corridor(route: TrackRoute, margin: float) -> tuple[Floats, Floats]:
    course, rows = route.course, route.rows
    most = np.minimum(
        MAX_RAMP / (np.abs(rows.twist) + arrays.TINY),
        MAX_INSIDE / (np.abs(rows.bend) + arrays.TINY),
    )
    room = np.clip(rows.reach - margin, 0.0, (most * rows.step)[:, None])
    room[~rows.flat] = 0.0
    for start, stop in route.gaps:
        flown = spans_flown(route, (start, stop), course.tuning.top_speed, course.tuning)
        room[route.around(np.arange(start - LINE_UP, start + flown + TOUCH_DOWN))] = 0.0
    for span in route.turn_offs:
        room[route.around(np.arange(span - EASING, span + EASING))] = 0.0
    if not course.road.main.closed:
        room[(rows.path == 0) & (rows.row <= course.road.main.row_at(course.markers.start))] = 0.0
    low, high = -room[:, 0], room[:, 1]
    for spans, laterals in _obstacles(route):
        edges = np.concatenate(
            [[low[spans].max() - margin], laterals, [high[spans].min() + margin]]
        )
        edges = np.sort(edges.clip(edges[0], edges[-1]))
        widest = int(np.diff(edges).argmax())
        if edges[widest + 1] - edges[widest] > 2 * margin:
            low[spans], high[spans] = edges[widest] + margin, edges[widest + 1] - margin
    return low, high


def _obstacles(route: TrackRoute) -> list[tuple[Ints, Floats]]:
    """The spans beside each obstacle on the road, and the offsets that it covers."""
    met: dict[int, Floats] = {}
    for path in route.paths:
        for found in route.course.obstacles_on(path):
            for span, (road, row) in enumerate(route.places if found else ()):
                if road is path and row in found:
                    met[span] = np.append(met.get(span, ()), found[row])
    near = np.full(len(route), False)
    spans = np.array(list(met), dtype=np.int64)
    near[route.around(spans[:, None] + np.arange(-BERTH, BERTH))] = True
    runs = [route.around(np.arange(*run)) for run in arrays.runs(near, route.closed)]
    return [(run, np.concatenate([met[span] for span in run if span in met])) for run in runs]


def _through_pads(route: TrackRoute, low: Floats, high: Floats) -> tuple[Floats, Floats]:
    """Narrows the bounds so that the line crosses the boost pads. It skips a pad that would take a
    swerve from the one before."""
    least, most = low.copy(), high.copy()
    last_span, last_offset = -PAD_APPROACH, 0.0
    for span, offset, pad in route.pads:
        spans = route.around(np.arange(span - 1, span + 2))
        run = route.around(np.arange(span - PAD_APPROACH // 2, span + PAD_APPROACH // 2))
        left = max(offset - pad.width / 2, low[run].max(), least[spans].max())
        right = min(offset + pad.width / 2, high[run].min(), most[spans].min())
        swerve = abs(offset - last_offset) - pad.width
        if left <= right and (swerve <= 0 or span - last_span >= PAD_APPROACH):
            least[spans], most[spans] = left, right
            last_span, last_offset = span, offset
    return least, most
