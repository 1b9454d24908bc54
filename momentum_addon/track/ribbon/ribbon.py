"""The ribbon: a path as a table by true distance. Everything else is derived from it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from ...common.arrays import Bools, Floats, Ints, cross, dot, runs
from ...common.memo import Memo, range_hashes, row_hashes
from ..curve.centre import RADIUS, TILT, Centre
from ..profile.outline import ProfileBlend
from . import frames, trimming
from .borders import chunk_borders
from .orientation import roll_from_level
from .rows import (
    BLEND,
    COLUMNS,
    FORWARD,
    HOOP,
    REACH,
    STEP,
    TOLERANCE,
    TWIST,
    UP,
    WALLS,
    WIDTH,
    Rows,
)
from .settings import MIN_WIDTH, Section, TrackSettings
from .zones import blends, lay_out, section_rows

GAP = -1
HOOP_SPACING = (4.0, 24.0)  # m between a cage's rings, at least and at most


@dataclass(frozen=True, eq=False)
class Ribbon(Rows):
    """A whole path. If it is closed, its last row repeats its first."""

    centre: Centre
    number: int  # among the track's paths
    spline: int  # which of the curve's splines it follows
    profiles: tuple[ProfileBlend, ...]
    profile_index: Ints  # per span, or GAP
    borders: Ints  # rows where chunks meet
    turned_over: Bools  # per row: a steep stretch has left the level road inverted

    @property
    def closed(self) -> bool:
        return self.centre.closed

    @property
    def length(self) -> float:
        return float(self.distance[-1])

    @property
    def gaps(self) -> list[tuple[int, int]]:
        """The rows where the road stops and starts again."""
        return runs(self.profile_index == GAP, self.closed)

    def excerpt(self, start: int, stop: int) -> Rows:
        """A copy of these rows, inclusive; round the seam if need be."""
        return self.taken(self.centre.indices(start, stop))


def make_ribbon(
    centre: Centre,
    number: int,
    spline: int,
    settings: TrackSettings,
    sections: Sequence[Section],
    splits: Sequence[float],
    memo: Memo,
) -> Ribbon:
    """`splits` are parameters at which a chunk must end."""
    borders = chunk_borders(centre, splits)
    table = np.zeros((len(centre.table), COLUMNS), order="F")
    table[:, : STEP + 1] = centre.table[:, : STEP + 1]
    roll = roll_from_level(centre, settings, sections)
    np.concatenate(_frames(centre, roll, borders, memo), out=table[:-1, UP.start : TWIST + 1])
    if not centre.closed:
        (start,), (stop,) = _with_context(centre, borders[-1:], borders[-1:])
        table[-1, UP] = _framed(centre, roll, start, stop)[-1, :3]
    table[:, WIDTH] = np.maximum(settings.width * centre.table[:, RADIUS], MIN_WIDTH)
    _lay_walls_and_tolerance(table, centre, settings, sections)
    looks, profile_index = _lay_shapes(table, centre, settings, sections)
    if centre.closed:
        table[-1] = table[0]
    table[:, REACH] = trimming.reach(Rows(table), centre, memo)
    return Ribbon(table, centre, number, spline, looks, profile_index, borders, roll == np.pi)


def _frames(centre: Centre, roll: Floats, borders: Ints, memo: Memo) -> list[Floats]:
    """The frame columns of each chunk. They depend only on rows within smoothing's reach."""
    starts, stops = _with_context(centre, borders[:-1], borders[1:])
    hashes = row_hashes(centre.table[:, FORWARD.start : TILT + 1], roll)
    inputs = range_hashes(hashes[:-1] if centre.closed else hashes, starts, stops + 1)
    keys = zip(inputs, (borders[:-1] - starts).tolist(), np.diff(borders).tolist(), strict=True)

    def compute(missing: Ints) -> list[Floats]:
        wanted = np.zeros(len(starts), dtype=bool)
        wanted[missing] = True
        blocks = []
        for first, stop in runs(wanted):
            framed = _framed(centre, roll, starts[first], stops[stop - 1])
            cuts = (borders[first : stop + 1] - starts[first]).tolist()
            blocks += [framed[a:b] for a, b in pairwise(cuts)]
        return blocks

    return memo.many(list(keys), compute)


def _with_context(centre: Centre, starts: Ints, stops: Ints) -> tuple[Ints, Ints]:
    starts = centre.rows_from(starts, -frames.SMOOTHING_REACH - 0.1) - 3
    stops = centre.rows_from(stops, frames.SMOOTHING_REACH + 0.1) + 3
    return (starts, stops) if centre.closed else (starts.clip(0), stops.clip(0, centre.spans))


def _framed(centre: Centre, roll: Floats, start: int, stop: int) -> Floats:
    """Up, bend, pitch and twist for these rows, inclusive. Those near the ends are only context."""
    index = centre.indices(start, stop)
    rows = centre.table.T.take(index, axis=1).T
    forward = rows[:, FORWARD]
    up = frames.up_vectors(forward, rows[:-1, STEP], roll[index], rows[:, TILT])
    turn, middle_up = forward[1:] - forward[:-1], (up[:-1] + up[1:]) / 2
    binormal = cross(forward, up)
    framed = np.zeros((len(index), 6), order="F")
    framed[:, :3] = up
    framed[:-1, 3] = dot(turn, binormal[:-1] + binormal[1:]) / 2
    framed[:-1, 4] = dot(turn, middle_up)
    framed[:-1, 5] = frames.twist(forward, up)
    # Where the curve doubles back there is no telling which way it turned, but it did.
    framed[:-1, 3] += np.where(dot(forward[:-1], forward[1:]) < -0.5, np.pi, 0.0)
    return framed


def _lay_walls_and_tolerance(
    table: Floats, centre: Centre, settings: TrackSettings, sections: Sequence[Section]
) -> None:
    zones = lay_out(centre, settings.walls, [(section, section.walls) for section in sections])
    table[:, WALLS] = settings.walls
    for zone in zones:
        if zone.rank >= 0:
            table[centre.indices(zone.start, zone.stop), WALLS] = zone.value
    for blend in blends(centre, zones):
        before, after = np.array(blend.before.value), np.array(blend.after.value)
        rows = centre.indices(blend.start, blend.stop)
        table[rows, WALLS] = before + blend.weights[:, None] * (after - before)
    table[:, TOLERANCE] = settings.tolerance
    for section in sections:
        if section.tolerance:
            table[centre.indices(*section_rows(centre, section)), TOLERANCE] = section.tolerance


def _lay_shapes(
    table: Floats, centre: Centre, settings: TrackSettings, sections: Sequence[Section]
) -> tuple[tuple[ProfileBlend, ...], Ints]:
    looks: dict[ProfileBlend, int] = {}
    index = np.zeros(centre.spans, dtype=np.int64)
    zones = lay_out(centre, settings.profile, [(section, section.profile) for section in sections])
    for number, zone in enumerate(zones):
        near: Ints | slice = slice(None)
        if len(zones) > 1:  # the blends at its ends use its facets too
            start = int(centre.rows_from(np.array(zone.start), -zone.blend))
            near = centre.indices(start, int(centre.rows_from(np.array(zone.stop), zone.blend)))
        shape = zone.value.fitted(table[near, WIDTH].max() / 2, table[near, TOLERANCE].min())
        zones[number] = replace(zone, value=shape)
        look = ProfileBlend(shape, shape)
        if looks.setdefault(look, len(looks)):
            index[centre.indices(zone.start, zone.stop - 1)] = looks[look]
        if look.is_cage:
            table[_hoop_rows(centre, zone.start, zone.stop), HOOP] = 1.0
    for blend in blends(centre, zones):
        look = ProfileBlend(blend.before.value, blend.after.value)
        index[centre.indices(blend.start, blend.stop - 1)] = looks.setdefault(look, len(looks))
        table[centre.indices(blend.start, blend.stop), BLEND] = blend.weights
    for section in sections:
        if section.gap:
            start, stop = section_rows(centre, section)
            index[centre.indices(start, stop - 1)] = GAP
    return tuple(looks), index


def _hoop_rows(centre: Centre, start: int, stop: int) -> Ints:
    """At the cage's ends and at each control point in it, and evenly between."""
    least, most = HOOP_SPACING
    points = np.round(centre.stations(np.arange(float(centre.control_count)))).astype(np.int64)
    points = np.concatenate([points, points + centre.spans]) if centre.closed else points
    inside = np.unique(points[(points > start + least) & (points < stop - least)])
    if len(inside) > (stop - start) / least:
        inside = inside[:0]
    rows = [
        np.linspace(first, last, int(np.ceil((last - first) / most)) + 1) - first
        for first, last in pairwise([start, *inside, stop])
    ]
    found = np.concatenate(
        [
            offsets.round().astype(np.int64) + first
            for offsets, first in zip(rows, [start, *inside], strict=True)
        ]
    )
    return found % centre.spans if centre.closed else found
