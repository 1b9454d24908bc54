"""Puts a piece into a track's spline, with the tilts and sections that give it its shape."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import degrees, inf, radians, tau

import numpy as np

from ...common.arrays import Floats, dot, norm, smoothstep
from ...common.findings import MomentumError
from ...common.memo import Memo
from ...course.track_course import TrackCourse
from ...track.build import Track, build_track, center_lines
from ...track.curve.spline import Spline
from ...track.ribbon.ribbon import Ribbon
from ...track.ribbon.settings import Facing, Orientation, Section
from ...track.ribbon.zones import section_rows
from ...track.tilting import Ups, kept_twist, tilt_changes
from ..checks.limits import Limits
from .clearing import RoadSpace
from .kinds import GUARD, KINDS
from .rods import UP, Rod
from .room import Room
from .searching import Fitting, PieceOrder, PieceSearch
from .splicing import Splice, as_built, is_as_built, splice

DENSITIES = (1.0, 1.25, 1.7, 2.5)  # of new points, tried until the road has the piece's roll
TRUE_ROLL, WRONG_ROLL = radians(7), radians(30)  # from the piece's own up
UNMOVED = 0.008  # m; road that moves less counts as unchanged
TILT_PASSES = 4  # for the old road, where a twist cannot hold it
MAX_SPLICES = 3  # fittings that are tried, since one may turn out to roll the rest of the road


@dataclass(frozen=True, eq=False)
class Insertion:
    fitting: Fitting
    track: Track  # as it will be
    section: Section  # around the piece
    gap: Section | None = None
    splice: Splice | None = None  # None if no point changes
    is_converted: bool = False  # the spline's points are those of the road as built
    moved: float = 0.0  # m, at the edges of the rest of the road

    @property
    def cramping(self) -> str:
        """Returns a warning if the piece is so short that it rolls the car too fast, or else ""."""
        kind, path = self.fitting.kind, _path(self.track, self.section.spline)
        rows = path.excerpt(*section_rows(path.center, self.section))
        rate = np.abs(rows.twist / rows.step).max() * kind.berth.fastest
        best = round(kind.length({}), -1)
        if rate <= Limits.roll_rate or best <= kind.berth.length:
            return ""
        return f"rolls the car at {degrees(rate):,.0f}°/s; it is best with {best:,.0f} m of road"


def insert_piece(
    course: TrackCourse,
    splines: Sequence[Spline],
    order: PieceOrder,
    is_bezier: bool = True,
    memo: Memo | None = None,
) -> Insertion:
    """Returns the track with the piece in it, or raises an error that says what room it needs.
    `splines` are those that the course's track was built from."""
    track, memo = course.track, memo or Memo()
    path = track.path_of(order.spline)
    if path is None:
        raise MomentumError(f"Spline {order.spline + 1} has no road")
    drawn = center_lines(splines, track.settings.width, memo)[order.spline]
    room = Room.between(course, path, drawn, order.first, order.last)
    search = PieceSearch(order, room, RoadSpace(track))
    splicer, tried = _Splicer(track, path, splines, order, is_bezier, memo), 0
    for fitting in search.fittings():
        if insertion := splicer.inserted(fitting):
            return insertion
        if (tried := tried + 1) == MAX_SPLICES:
            break
    if tried:
        raise MomentumError(
            f"A {KINDS[order.kind].label.lower()} here would roll the road beyond it, which "
            "takes its up direction from this stretch; select points on less steep road, or set "
            "Orientation to Level"
        )
    raise MomentumError(search.refusal())


@dataclass
class _Splicer:
    track: Track
    path: Ribbon
    splines: Sequence[Spline]
    order: PieceOrder
    is_bezier: bool
    memo: Memo

    def inserted(self, fitting: Fitting) -> Insertion | None:
        """Splices a fitting into the spline. Returns None if the rest of the road would move, or if
        the piece cannot be given its up."""
        order, center, rod = self.order, self.path.center, fitting.fitted.rod
        spline = self.splines[order.spline]
        stations = fitting.kind.berth.stations[[0, -1]]
        ends = center.parameters_at(stations)[:: -1 if center.backward else 1]
        if not fitting.kind.adds_points:
            start, end = ends.round(6).tolist()
            section = Section(order.spline, start, end, rolls=-fitting.side)
            return Insertion(fitting, self._build(spline, [*self.track.sections, section]), section)

        # Blender's Z-Up frame flips in a loop, and its others roll as the whole curve makes them.
        is_as_shown = order.spline in self.track.shown
        framing = spline.framing and replace(spline.framing.plain, is_tilted=True)
        is_converted = not (self.is_bezier and is_as_built(spline, order.first, order.last))
        spline = as_built(spline, self.track.settings.width) if is_converted else spline
        for facing in (None, Facing(Orientation.LEVEL))[: 1 + is_as_shown]:
            for density in DENSITIES:
                joined = splice(spline, ends, fitting.fitted, center.backward, density)
                joined = replace(joined, spline=replace(joined.spline, framing=framing))
                insertion = self._rolled(fitting, joined, facing)
                if insertion.moved > (inf if is_as_shown else UNMOVED):
                    return None
                shares, lost = _lost_roll(insertion.track, insertion.section, rod)
                is_inner = np.minimum(shares, 1 - shares) * rod.length > 2 * GUARD
                if (worst := np.abs(lost[is_inner]).max(initial=0.0)) < TRUE_ROLL:
                    break
            if worst < (TRUE_ROLL if is_as_shown and not facing else WRONG_ROLL):
                return replace(insertion, is_converted=is_converted)
        return None

    def _build(self, spline: Spline, sections: Sequence[Section]) -> Track:
        splines = [spline if n == self.order.spline else s for n, s in enumerate(self.splines)]
        return build_track(splines, self.track.settings, sections, memo=self.memo)

    def _rolled(self, fitting: Fitting, joined: Splice, facing: Facing | None) -> Insertion:
        """Gives the old road its old up and the new road the rod's, by the twist and the rolls of
        a section, and by tilts."""
        number, spline, ups = self.order.spline, joined.spline, Ups.of([self.path])
        sections = [_moved(s, joined) if s.spline == number else s for s in self.track.sections]
        first, last = joined.ends
        section = Section(number, first, last % len(spline.points), facing=facing, blend=GUARD)
        gap = Section(number, *joined.gap, gap=True) if joined.gap else None
        sections += [gap] if gap else []

        def twisted(twist: float) -> Track:
            return self._build(spline, [*sections, replace(section, twist=twist)])

        twist = kept_twist(ups, section, twisted)
        track = twisted(twist)
        for _ in range(TILT_PASSES):
            if self._edges_moved(joined, track) < UNMOVED / 2:
                break
            spline = replace(spline, tilt=spline.tilt + tilt_changes(ups, _path(track, number)))
            track = twisted(twist)
        shares, lost = _lost_roll(track, section, fitting.fitted.rod)
        rolls = round((lost[-1] - lost[0]) / tau)
        lost -= tau * (round(lost[0] / tau) + rolls * smoothstep(shares))
        inner = np.intersect1d(np.arange(first + 1, last), joined.added[1:-1])
        path, tilt = _path(track, number), spline.tilt.copy()
        places = _shares_of(path, section, path.center.stations(inner.astype(np.float64)))
        tilt[inner] += np.interp(places, shares, lost) * (-1 if path.center.backward else 1)
        joined = replace(joined, spline=replace(spline, tilt=tilt))
        section = replace(section, twist=twist, rolls=rolls)
        track = self._build(joined.spline, [*sections, section])
        return Insertion(
            fitting, track, section, gap, joined, False, self._edges_moved(joined, track)
        )

    def _edges_moved(self, joined: Splice, track: Track) -> float:
        """Returns the most that the road's edges have moved, beyond the two old points beside the
        new ones."""
        if len(track.branches) != len(self.track.branches):
            return inf
        old, new = self.path, _path(track, self.order.spline)
        rows = np.arange(0, len(old), 5)
        parameters = joined.moved(old.center.parameters_at(rows.astype(np.float64)))
        beyond = (parameters - joined.added[0] + 1) % len(joined.origins) > len(joined.added) + 1
        before, after = old.taken(rows[beyond]), new.at(new.center.stations(parameters[beyond]))
        moves = norm(after.position - before.position) + np.abs(after.width - before.width) / 2
        moves += norm(after.up - before.up) * before.width / 2
        # The smoothing of roll, and a section's blend, reach a little way past those points.
        apart = norm(before.position[:, None] - joined.spline.points[joined.added[[0, -1]]])
        return float(moves[apart.min(axis=1) > Section.blend].max(initial=0.0))


def _path(track: Track, spline: int) -> Ribbon:
    path = track.path_of(spline)
    assert path
    return path


def _moved(section: Section, joined: Splice) -> Section:
    start, end = joined.moved(np.array([section.start, section.end])).tolist()
    return replace(section, start=start, end=end)


def _shares_of(path: Ribbon, section: Section, stations: Floats) -> Floats:
    """Returns how far through a section these stations are, from 0 to 1 in the direction of
    travel."""
    start, stop = path.distances(np.array(section_rows(path.center, section), dtype=np.float64))
    return (path.distances(stations) - start) / (stop - start)


def _lost_roll(track: Track, section: Section, rod: Rod) -> tuple[Floats, Floats]:
    """Returns each row's share of the piece's length, and the roll that would turn the road there
    to the rod's up."""
    path = _path(track, section.spline)
    rows = path.excerpt(*section_rows(path.center, section))
    shares = rows.distance / rows.distance[-1]
    up = rod.at(shares * rod.length)[1][:, UP]
    return shares, np.unwrap(np.arctan2(dot(up, rows.binormal), dot(up, rows.up)))
