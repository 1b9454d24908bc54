"""One way along a track: the main line, with some of its branches in place of stretches of it."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cached_property

import numpy as np

from ..common import arrays
from ..common.arrays import Bools, Floats, Ints
from ..sim.road.markers import Pad
from ..sim.road.path import Path
from ..sim.road.route import Route
from ..sim.road.strips import Strip
from ..track.meetings.junctions import Branch
from ..track.profile.profiles import ProfileKind
from ..track.ribbon.ribbon import GAP, Ribbon
from .obstacles import is_flat
from .track_course import TrackCourse

EASING = 12  # rows over which the turn onto or off a branch is spread
ANY_LANE = (-np.inf, np.inf)


@dataclass(frozen=True, eq=False)
class Spans:
    """The road's channels at the start of each span of a route."""

    path: Ints
    row: Ints
    position: Floats
    forward: Floats
    binormal: Floats
    reach: Floats
    step: Floats
    bend: Floats
    pitch: Floats
    twist: Floats
    solid: Bools  # not a gap
    flat: Bools
    pipe: Bools  # a tube, a cage or an outer pipe
    half_pipe: Bools
    lane: Floats  # the least and the most offset that a line keeps to, for the sake of strips

    @staticmethod
    def of(ribbon: Ribbon, rows: Ints) -> "Spans":
        copied = (getattr(ribbon, field.name)[rows] for field in fields(Spans)[2:-5])
        solid, flat = ribbon.profile_index[rows] != GAP, is_flat(ribbon, rows)
        half_pipes = [all(p.kind is ProfileKind.HALF_PIPE for p in b) for b in ribbon.profiles]
        pipes = [blend.closed and not any(p.drawn for p in blend) for blend in ribbon.profiles]
        pipe, half_pipe = (
            np.array([*own, False])[ribbon.profile_index[rows]] for own in (pipes, half_pipes)
        )
        path, lane = np.full(len(rows), ribbon.number), np.tile(ANY_LANE, (len(rows), 1))
        return Spans(path, rows, *copied, solid, flat, pipe, half_pipe, lane)  # type: ignore[call-arg]

    @staticmethod
    def joined(parts: Sequence["Spans"]) -> "Spans":
        return Spans(*(np.concatenate([getattr(p, f.name) for p in parts]) for f in fields(Spans)))

    def taken(self, spans: Ints) -> "Spans":
        return Spans(*(getattr(self, field.name)[spans] for field in fields(Spans)))

    @cached_property
    def distance(self) -> Floats:
        """The meters to the start of each span, and to the end of the last."""
        return np.append(0.0, self.step.cumsum())


def choices(course: TrackCourse) -> list[Branch]:
    """Branches that leave the main line and come back to it further on."""
    closed = course.road.main.closed
    return [
        branch
        for branch in course.track.branches
        if branch.fork.parent == branch.merge.parent == 0
        and (closed or branch.fork.distance < branch.merge.distance)
    ]


def skipped_by(course: TrackCourse, branch: Branch) -> Ints:
    """The rows of the main line that a branch takes the place of."""
    main = course.road.main
    fork, merge = main.row_at(branch.fork.distance), main.row_at(branch.merge.distance)
    return (fork + np.arange((merge - fork) % main.spans + 1)) % main.spans


def compatible(course: TrackCourse, branches: Sequence[Branch]) -> tuple[Branch, ...]:
    """Drops each branch that overlaps one given before it."""
    free, taken = np.full(course.road.main.spans, True), []
    for branch in branches:
        if free[rows := skipped_by(course, branch)].all():
            free[rows] = False
            taken.append(branch)
    return tuple(taken)


class TrackRoute(Route):
    """A route with the road's channels as arrays, indexed by span."""

    def __init__(
        self, course: TrackCourse, rows: Spans, closed: bool, entry_speed: float = 0.0
    ) -> None:
        """An open route is entered at `entry_speed`."""
        paths = course.road.paths
        places = zip(rows.path.tolist(), rows.row.tolist(), strict=True)
        super().__init__([(paths[number], row) for number, row in places], closed)
        self.course, self.rows, self.entry_speed = course, rows, entry_speed
        self.paths: list[Path] = [paths[number] for number in np.unique(rows.path)]
        self.turn_offs: list[int] = np.flatnonzero(np.diff(rows.path)).tolist()

    def __len__(self) -> int:
        return len(self.places)

    @cached_property
    def pads(self) -> list[tuple[int, float, Pad]]:
        """The route's boost pads in order, each with its span and its meters to the right."""
        rows, found = self.rows, []
        spans = {place: span for span, place in enumerate(self.places)}
        for pad in self.course.markers.boost_pads:
            path = self.course.road.paths[pad.path]
            if (span := spans.get((path, path.row_at(pad.distance)))) is not None:
                offset = (pad.pose.position - rows.position[span]) @ rows.binormal[span]
                found.append((span, float(offset), pad))
        return sorted(found)

    @cached_property
    def strips(self) -> list[tuple[Strip, Ints, Floats]]:
        """The route's strips, each with its spans and the offsets of its two sides in those."""
        rows, found = self.rows, []
        for strip in self.course.strips:
            along = (rows.row - strip.start) % self.course.road.paths[strip.path].spans
            is_on = (rows.path == strip.path) & (along < strip.stop - strip.start) & rows.solid
            if len(spans := np.flatnonzero(is_on)):
                across = np.array([strip.left, strip.right])
                found.append((strip, spans, across * rows.reach[spans][:, (across > 0) * 1]))
        return found

    @property
    def gaps(self) -> list[tuple[int, int]]:
        return arrays.runs(~self.rows.solid, self.closed)

    def row_at(self, span: int) -> tuple[Ribbon, int]:
        path, row = self.places[span]
        return self.course.ribbon_of(path), row

    def around(self, spans: Ints) -> Ints:
        """Wraps span numbers round a circuit, or clamps them to the ends of a sprint."""
        return spans % len(self) if self.closed else spans.clip(0, len(self) - 1)

    def excerpt(self, spans: Ints, entry_speed: float = 0.0) -> "TrackRoute":
        """Makes an open route of these consecutive spans, so that work on them costs nothing for
        the rest."""
        return TrackRoute(self.course, self.rows.taken(spans), False, entry_speed)

    def span_at(self, distance: float) -> int:
        """The span nearest to this distance along the main line."""
        main = self.course.road.main
        return self.span_near(main, main.row_at(distance))


def route_by(
    course: TrackCourse,
    branches: Sequence[Branch] = (),
    stretch: Ints | None = None,
    entry_speed: float = 0.0,
) -> TrackRoute:
    """Makes the route by these branches, for the whole lap or only along a `stretch` of the main
    line's rows."""
    track, main = course.track, course.road.main
    rows = np.arange(main.spans) if stretch is None else stretch
    kept, forks = np.full(main.spans, True), {}
    for branch in compatible(course, branches):
        skipped = skipped_by(course, branch)
        kept[skipped] = False
        for at in np.flatnonzero(rows == skipped[0]).tolist():
            forks[at] = track.paths[branch.path]
    parts, done = [], 0
    for at in (*sorted(forks), len(rows)):
        parts.append(Spans.of(track.main, rows[done:at][kept[rows[done:at]]]))
        if ribbon := forks.get(done := at):
            parts.append(Spans.of(ribbon, np.arange(len(ribbon) - 1)))
    route = TrackRoute(course, Spans.joined(parts), main.closed and stretch is None, entry_speed)
    spans = route.rows
    for span in route.turn_offs:
        after = spans.forward[route.moved(span, 1)]
        turn = np.arctan2(after @ spans.binormal[span], after @ spans.forward[span])
        spans.bend[route.around(span + np.arange(-EASING // 2, EASING // 2))] += turn / EASING
    return route
