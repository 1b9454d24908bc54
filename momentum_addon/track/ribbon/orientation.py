"""Roll for stretches that are transported, that keep the curve's frame or that face an object."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from ...common.arrays import Floats, Ints, dot, unwrapped, wrap_angle
from ...common.memo import Memo
from ..curve.center import Center, CenterRows
from ..curve.channels import ChannelTable
from . import frames
from .roll_table import RollTable
from .settings import Facing, Orientation, Section, TrackSettings, natural_facing
from .stretches import Stretch, filled, within
from .zones import PlacedSection, Transition, Zone, eased, lay_out, shares_along, transitions

TABLED = (Orientation.TRANSPORT, Orientation.CURVE)
FACING = (Orientation.TOWARD, Orientation.AWAY)
_Part = Zone[Facing] | Transition[Facing]


def roll_stretches(
    center: Center,
    settings: TrackSettings,
    sections: Sequence[PlacedSection],
    memo: Memo,
    before: RollTable | None = None,
) -> tuple[list[Stretch], RollTable | None]:
    """Where the road is rolled from the level frame, before smoothing and tilt, and the table that
    some of those stretches come from. Given the table from `before` an edit, it may be rough.

    A stretch that faces an object holds its `Facing`, for `facing_roll` to work out block by block.
    """

    def facing_of(section: Section) -> Facing | None:
        natural = natural_facing(section.profile) if section.profile else None
        facing = section.facing or (None if settings.facing else natural)
        return facing and _directed(facing, section.reversed)

    level = frames.level_roll(center, memo)
    usual = _directed(settings.facing or natural_facing(settings.profile), settings.reversed)
    zones = lay_out(center, usual, sections, facing_of)
    if all(zone.value.orientation is Orientation.LEVEL for zone in zones):
        return level, None
    facing = [
        Stretch("roll", z.start, z.stop, z.value) for z in zones if z.value.orientation in FACING
    ]
    parts: list[_Part] = [zone for zone in zones if zone.value.orientation in TABLED]
    parts += transitions(center, zones)
    if not parts:
        return level + facing, None
    roller = _Roller(center, level, sections, parts, memo)
    # A blend moves with its section's end, so one that an edit may have moved is worked out anew.
    margin = max(zone.blend for zone in zones)
    rough = before.after_edit(center, roller.relative_rolls, margin) if before else None
    table = rough or RollTable(center, roller.rolls(0, center.spans - center.closed))
    return level + facing + table.stretches(), table


def _directed(facing: Facing, is_reversed: bool) -> Facing:
    """Makes transport start from the far end of a road that was reversed."""
    is_carried = facing.orientation is Orientation.TRANSPORT
    return replace(facing, from_end=True) if is_carried and is_reversed else facing


def facing_roll(facing: Facing, rows: ChannelTable) -> Floats:
    """The roll that turns each row toward a point or a line, or away from it."""
    axis, toward = np.array(facing.axis), np.array(facing.point) - rows.position
    toward -= dot(toward, axis)[:, None] * axis
    up, binormal = frames.level_frame(rows.forward)
    away = np.pi if facing.orientation is Orientation.AWAY else 0.0
    return np.arctan2(dot(toward, binormal), dot(toward, up)) + away


class _RuledRows(NamedTuple):
    """Rows, inclusive, that take their roll from a zone's orientation. They may lie outside it."""

    zone: Zone[Facing]
    start: int
    stop: int

    @property
    def origin(self) -> int:
        """The row at which transport starts."""
        return self.zone.stop if self.zone.value.from_end else self.zone.start

    @property
    def with_origin(self) -> tuple[int, int]:
        """The first and last row that transport must follow to reach these."""
        return min(self.start, self.origin), max(self.stop, self.origin)


@dataclass(frozen=True, eq=False)
class _Roller:
    """Works out the values of a path's `RollTable`."""

    center: Center
    level: list[Stretch]  # the roll that the path would have if it were all level
    sections: Sequence[PlacedSection]
    parts: Sequence[_Part]  # that the table holds; a later one wins
    memo: Memo

    def rolls(self, start: int, stop: int) -> Floats:
        """The table's values in these rows, inclusive."""
        center, values = self.center, np.full(stop - start + 1, np.nan)
        cuts = within(self._laid, center, start, stop)
        whole = iter(self._whole_parts([cut.value for cut in cuts if not _is_shown(cut.value)]))
        for cut in cuts:
            first, last = start + cut.start, start + cut.stop
            if _is_shown(cut.value):
                values[cut.rows] = _shown_roll(center, first, last)
            else:
                offset = first - cut.value.start
                offset = offset % center.spans if center.closed else offset
                values[cut.rows] = next(whole)[offset : offset + last - first + 1]
        return values

    def relative_rolls(self, start: int, stop: int) -> Floats:
        """The table's values in these rows, apart from a constant or an even twist. So transport
        in the middle of a zone need not be followed from the zone's start."""
        cuts = within(self._laid, self.center, start, stop)
        if cuts and isinstance(zone := cuts[0].value, Zone):
            is_inside = [(cut.start, cut.stop) for cut in cuts] == [(0, stop - start)]
            if is_inside or self._is_whole_lap(zone):
                near = _RuledRows(zone._replace(start=start, stop=stop), start, stop)
                return self._by_rule([near])[0]
        return self.rolls(start, stop)

    @cached_property
    def _laid(self) -> list[Stretch]:
        return [Stretch("roll", part.start, part.stop, part) for part in self.parts]

    def _is_whole_lap(self, zone: Zone[Facing]) -> bool:
        return self.center.closed and zone.stop - zone.start == self.center.spans

    def _whole_parts(self, parts: Sequence[_Part]) -> list[Floats]:
        """The roll of all the rows of each part. They are worked out together, to save time."""
        ruled = [
            _RuledRows(zone, part.start, part.stop)
            for part in parts
            for zone in ((part,) if isinstance(part, Zone) else (part.before, part.after))
        ]
        rolls = iter(self._by_rule(ruled))
        blends = [part for part in parts if isinstance(part, Transition)]
        weights = iter(eased(self.center, blends, self.memo))
        return [
            self._closed(part, next(rolls))
            if isinstance(part, Zone)
            else _blended(part, next(rolls), next(rolls), next(weights))
            for part in parts
        ]

    def _closed(self, zone: Zone[Facing], roll: Floats) -> Floats:
        """A transported zone's roll. Transport does not come back to its start, so a whole lap
        spreads what is left over along its length."""
        if not self._is_whole_lap(zone):
            return roll
        along = self.center.millimeters(np.arange(len(self.center)))
        return roll - wrap_angle(roll[-1:] - roll[:1]) * (along / along[-1] - zone.value.from_end)

    def _by_rule(self, ruled: Sequence[_RuledRows]) -> list[Floats]:
        """The roll that each zone's orientation gives the rows that go with it."""
        carried = [each for each in ruled if each.zone.value.orientation is Orientation.TRANSPORT]
        drifts = iter(_drifts(self.center, [each.with_origin for each in carried], self.memo))

        def roll_of(rows: _RuledRows) -> Floats:
            facing = rows.zone.value
            if facing.orientation is Orientation.LEVEL:
                return self._level(rows.start, rows.stop)
            if facing.orientation is Orientation.CURVE:
                return _shown_roll(self.center, rows.start, rows.stop)
            if facing.orientation is Orientation.TRANSPORT:
                return self._transported(rows, next(drifts))
            return facing_roll(facing, self.center.excerpt(rows.start, rows.stop))

        return [roll_of(rows) for rows in ruled]

    def _level(self, start: int, stop: int) -> Floats:
        return filled(stop - start + 1, within(self.level, self.center, start, stop))

    def _transported(self, rows: _RuledRows, drift: Floats) -> Floats:
        origin, (first, last) = rows.origin, rows.with_origin
        for placed in self._twisted:
            drift = drift - placed.section.twist * _times_passed(self.center, placed, first, last)
        (entry,) = self._level(origin, origin)
        return entry + drift[origin - first] - drift[rows.start - first : rows.stop - first + 1]

    @cached_property
    def _twisted(self) -> list[PlacedSection]:
        return [each for each in self.sections if each.section.twist and each.stop > each.start]


def _is_shown(part: _Part) -> bool:
    return isinstance(part, Zone) and part.value.orientation is Orientation.CURVE


def _blended(blend: Transition[Facing], before: Floats, after: Floats, weights: Floats) -> Floats:
    """Fades from one zone's roll to the other's, the short way round."""
    change, border = unwrapped(after - before), blend.before.stop - blend.start
    change += wrap_angle(change[border]) - change[border]
    return before + weights * change


def _drifts(center: Center, ranges: Sequence[tuple[int, int]], memo: Memo) -> list[Floats]:
    """For each range of rows, how far the level frame has rolled at each one, beyond parallel
    transport from the first."""
    if not ranges:
        return []

    def measure(missing: Ints) -> list[Floats]:
        lines = [center.excerpt(*ranges[number]) for number in missing.tolist()]
        forward = CenterRows.joined(lines).forward
        twist = frames.twist(forward, frames.level_frame(forward)[0])
        ends = pairwise(accumulate(map(len, lines), initial=0))
        return [np.concatenate([[0.0], twist[first : end - 1].cumsum()]) for first, end in ends]

    keys = center.keys(*np.array(ranges).T).tolist()
    return memo.many([("drift", key) for key in keys], measure)


def _shown_roll(center: Center, start: int, stop: int) -> Floats:
    """The roll that gives these rows Blender's frame, whichever way the line runs."""
    assert center.shown_roll is not None
    rows = center.indices(start, stop)
    if not center.backward:
        return center.shown_roll(rows)
    forward = center.excerpt(start, stop).forward
    # The level frame is the same from either direction, except where the road is vertical.
    turned = dot(frames.level_frame(forward)[0], frames.level_frame(-forward)[0]) < 0
    return np.pi * turned - center.shown_roll(center.spans - rows)


def _times_passed(center: Center, placed: PlacedSection, first: int, last: int) -> Floats:
    """For each of these rows, a count that rises smoothly by one along a section."""
    ahead = np.arange(first, last + 1) - placed.start
    laps, ahead = np.divmod(ahead, center.spans) if center.closed else (0 * ahead, ahead)
    x = shares_along(center, placed.start, placed.stop).take(ahead, mode="clip")
    return laps + x**3 * (10 - x * (15 - 6 * x))  # so flat at the ends that smoothing leaves them
