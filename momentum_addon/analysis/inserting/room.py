"""Where between two points a piece may go, and how fast cars come there."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...common.arrays import Bools, Floats, Ints, cross, norm, runs
from ...course.line import best_line
from ...course.markers import GRID_SETBACK
from ...course.planning import flat_out, make_schedule
from ...course.racing_line import standing_speeds
from ...course.route import choices, route_by
from ...course.track_course import TrackCourse
from ...sim.base.tuning import BOOST, BOOST_TIME, MAX_PACE, Tuning
from ...track.curve.center import Center
from ...track.profile.profiles import FLAT, Profile
from ...track.ribbon.frames import level_frame
from ...track.ribbon.ribbon import GAP, Ribbon
from ...track.ribbon.rows import Rows
from ...track.ribbon.zones import section_rows
from ...track.world.clearway import axes_of
from ..fixes.banking import OFF_ROUTE_PACE
from .rods import FORWARD, STEPS, UP

BY_A_JUNCTION = 20  # rows on each side of a junction that a piece leaves alone
BY_A_GAP = 60  # rows on each side of a gap that it leaves alone, for the ramp and the landing
LIFTED = 0.05  # m; a branch that is further from its own curve is being drawn to its junction
SNAP = 30.0  # m within which a piece ends at a control point, and not beside it
UPRIGHT = np.cos(np.radians(60))
PLACES = 3  # berths in which each length of piece is tried


def rates_of(rows: Rows) -> Floats:
    """Returns the rates of pitch, twist and yaw, as a rod has them, of the span that starts at each
    row."""
    angles = [rows.channel("pitch"), rows.channel("twist"), -rows.channel("bend")]
    return np.column_stack(angles) / rows.channel("step")[:, None]


@dataclass(frozen=True, eq=False)
class Traffic:
    """The speeds in each span of a path, in m/s."""

    tuning: Tuning
    slowest: Floats  # on the lap from the grid
    fastest: Floats  # of a driver who brakes for corners alone
    pads: Floats  # m along the path

    @staticmethod
    def on(course: TrackCourse, path: Ribbon) -> "Traffic":
        speeds = np.full((2, len(path) - 1), OFF_ROUTE_PACE * course.tuning.top_speed)
        route = route_by(course, [b for b in choices(course) if b.path == path.number])
        line, own = best_line(route), route.rows.path == path.number
        first, flying = standing_speeds(make_schedule(line)), np.array(flat_out(line).speeds)
        speeds[:, route.rows.row[own]] = first[own], np.maximum(first, flying)[own]
        pads = [pad.distance for pad in course.markers.boost_pads if pad.path == path.number]
        return Traffic(course.tuning, speeds[0], speeds[1], np.array(pads))


@dataclass(frozen=True, eq=False)
class Berth:
    """The stretch of old road that a piece would replace."""

    path: Ribbon
    traffic: Traffic
    start: float  # m along the path; on a closed one, both may be past its end
    stop: float

    @property
    def length(self) -> float:
        return self.stop - self.start

    @cached_property
    def stations(self) -> Floats:
        """The station that matches each of a rod's positions."""
        distances = np.linspace(self.start, self.stop, STEPS + 1)
        return self.path.stations(distances % self.path.length if self.path.closed else distances)

    @cached_property
    def rows(self) -> Rows:
        return self.path.at(self.stations)

    @cached_property
    def spans(self) -> Ints:
        return self.stations.astype(np.int64).clip(0, len(self.path) - 2)

    @cached_property
    def rates(self) -> Floats:
        return rates_of(self.path.taken(self.spans))

    @cached_property
    def width(self) -> float:
        return float(self.rows.width.max())

    @cached_property
    def profiles(self) -> set[Profile]:
        return {each for blend in set(self.path.profiles_at(self.spans)) for each in blend or ()}

    @property
    def is_flat(self) -> bool:
        return all(profile.deck == FLAT for profile in self.profiles)

    @property
    def is_enclosed(self) -> bool:
        return any(profile.closed or profile.is_tunnel for profile in self.profiles)

    @cached_property
    def is_level(self) -> bool:
        """Whether all of the berth is roughly level, upright or upside down."""
        return bool((self.rows.up[:, 2] * np.sign(self.rows.up[0, 2])).min() > UPRIGHT)

    @property
    def is_upright(self) -> bool:
        return self.is_level and bool(self.rows.up[0, 2] > 0)

    @cached_property
    def steady_axes(self) -> Floats:
        """The road's axes, with its banking taken out if it is roughly level."""
        axes = axes_of(self.rows)
        if self.is_level:
            up = level_frame(self.rows.forward)[0] * np.sign(self.rows.up[0, 2])
            axes = np.stack([cross(axes[:, FORWARD], up), axes[:, FORWARD], up], axis=1)
        return axes

    @property
    def banking(self) -> Floats:
        """The tilt from `steady_axes` at each end."""
        right, _, up = (self.steady_axes[[0, -1]] @ self.rows.up[[0, -1], :, None])[..., 0].T
        return np.arctan2(right, up)

    @property
    def middle(self) -> tuple[Floats, Floats, Floats]:
        """The berth's midpoint, and the left and up of `steady_axes` there."""
        axes = self.steady_axes[STEPS // 2]
        return self.rows.position[STEPS // 2], -axes[0], axes[UP]

    @property
    def entry_speeds(self) -> tuple[float, float]:
        """The lowest and the highest speed at which a car enters the berth."""
        return self.traffic.slowest[self.spans[0]], self.traffic.fastest[self.spans[0]]

    @cached_property
    def fastest(self) -> float:
        """The highest speed that a car may have in the berth, before a piece makes it longer."""
        speeds, top = self.traffic.fastest[self.spans], self.traffic.tuning.top_speed
        has_pad = ((self.traffic.pads - self.start) % self.path.length < self.length).any()
        boosted = min(speeds[0] + BOOST * BOOST_TIME * has_pad, MAX_PACE * top)
        return float(max(speeds.max(), boosted))

    @property
    def turning(self) -> float:
        """The radians by which the berth bends, pitches and twists, in all."""
        return float(norm(self.rates).mean() * self.length)


@dataclass(frozen=True, eq=False)
class Room:
    """The road between two selected points, and the parts of it that a piece may replace."""

    whole: Berth
    free: list[Berth]  # the longest first
    taken_by: list[str]  # what occupies the rest, such as "a jump"

    @staticmethod
    def between(course: TrackCourse, path: Ribbon, drawn: Center, first: int, last: int) -> "Room":
        """Finds the room from control point `first` to `last`. On a closed spline, equal points
        mean the whole lap. `drawn` is the path's center line before it was joined to others."""
        stations = path.center.stations(np.array([first, last], dtype=np.float64))
        start, stop = path.distances(stations[:: -1 if path.center.backward else 1]).tolist()
        if path.closed and stop <= start:
            stop += path.length
        traffic = Traffic.on(course, path)
        along = np.linspace(start, stop, int(stop - start) + 2)
        middles = (along[:-1] + along[1:]) / 2 % path.length
        spans = path.stations(middles).astype(np.int64).clip(0, len(path) - 2)
        kept = {name: mask[spans] for name, mask in _protected_stretches(course, path, drawn)}
        is_free = ~np.any(list(kept.values()), axis=0)
        free = [Berth(path, traffic, along[a], along[b]) for a, b in runs(is_free) if stop > start]
        free.sort(key=lambda berth: -berth.length)
        taken_by = [name for name, mask in kept.items() if mask.any()]
        return Room(Berth(path, traffic, start, stop), free, taken_by)

    @property
    def best(self) -> Berth:
        return self.free[0] if self.free else self.whole

    @property
    def longest(self) -> float:
        return self.free[0].length if self.free else 0.0

    def berths(self, length: float, is_exact: bool) -> list[Berth]:
        """Returns a few berths of about this length, the straightest first. Unless the length must
        be exact, their ends snap to nearby control points."""
        found: list[Berth] = []
        for free in self.free:
            slack = free.length - length
            if slack > -0.5:
                shares = np.linspace(0, 1, 2 * min(round(3 * slack / length), 30) + 3)
                starts = sorted(shares.tolist(), key=lambda share: abs(share - 0.5))
                found += [_part(free, share * slack, length, is_exact) for share in starts]
        chosen: list[Berth] = []
        for berth in sorted(found, key=lambda berth: round(berth.turning / 0.1)):
            if len(chosen) < PLACES and all(
                abs(berth.start - c.start) > length / 3 for c in chosen
            ):
                chosen.append(berth)
        return chosen

    def widened(self, length: float) -> Berth | None:
        """Returns the berth of this length that a wider selection would give, or None if the path
        is too short."""
        path, around = self.whole.path, self.best
        if length > path.length * (0.8 if path.closed else 1.0):
            return None
        start = (around.start + around.stop - length) / 2
        start = start % path.length if path.closed else min(max(start, 0), path.length - length)
        return Berth(path, around.traffic, start, start + length)


def _part(free: Berth, skipped: float, length: float, is_exact: bool) -> Berth:
    path, start = free.path, free.start + max(skipped, 0.0)
    points = path.distances(path.center.joint_rows.astype(np.float64))
    points = np.concatenate([points, points + path.length, [free.start, free.stop]])
    points = points[(points >= free.start) & (points <= free.stop)]
    ends = np.array([start, min(start + length, free.stop)])
    nearest = points[np.abs(points - ends[:, None]).argmin(axis=1)]
    reach = 0.5 if is_exact else min(SNAP, length / 5)
    return Berth(path, free.traffic, *np.where(np.abs(nearest - ends) < reach, nearest, ends))


def _protected_stretches(
    course: TrackCourse, path: Ribbon, drawn: Center
) -> Iterator[tuple[str, Bools]]:
    """Yields the name of each thing that a piece must leave alone, and a flag for each span of the
    path that it covers."""
    center = path.center

    def around(stretches: list[tuple[int, int]], margin: int = 0) -> Bools:
        return center.spans_in((start - margin, stop + margin) for start, stop in stretches)

    if not path.number:
        back = course.markers.grid[-1][0] - GRID_SETBACK
        behind = (path.distance[:-1] - back) % path.length
        yield "the start grid", behind < (course.markers.start - back) % path.length - 1e-6
    is_lifted = norm(path.position - drawn.position[:: -1 if center.backward else 1]) > LIFTED
    yield "a junction", around(runs((path.junction > 0) | is_lifted), BY_A_JUNCTION)
    yield "a jump", around(runs(path.profile_index == GAP), BY_A_GAP)
    rolling = [s for s in course.track.sections if s.rolls and s.spline == path.spline]
    yield "a roll", around([section_rows(center, section) for section in rolling])
