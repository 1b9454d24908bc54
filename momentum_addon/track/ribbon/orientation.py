"""Roll for stretches that are transported, that keep the curve's frame or that face an object."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from ...common.arrays import Floats, dot, wrap_angle
from ...common.memo import Memo
from ..curve.center import Center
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
        for cut in within(self._laid, center, start, stop):
            part, offset = cut.value, start + cut.start - cut.value.start
            offset = offset % center.spans if center.closed else offset
            own = slice(offset, offset + cut.stop - cut.start + 1)
            if isinstance(part, Transition):
                values[cut.rows] = self._blended(part)[own]
            elif part.value.orientation is Orientation.TRANSPORT:
                values[cut.rows] = self._whole_zone(part)[own]
            else:
                values[cut.rows] = _shown_roll(center, start + cut.start, start + cut.stop)
        return values

    def relative_rolls(self, start: int, stop: int) -> Floats:
        """The table's values in these rows, apart from a constant or an even twist. So transport
        in the middle of a zone need not be followed from the zone's start."""
        cuts = within(self._laid, self.center, start, stop)
        if cuts and isinstance(zone := cuts[0].value, Zone):
            is_inside = [(cut.start, cut.stop) for cut in cuts] == [(0, stop - start)]
            if is_inside or self._is_whole_lap(zone):
                return self._by_rule(zone._replace(start=start, stop=stop), start, stop)
        return self.rolls(start, stop)

    @cached_property
    def _laid(self) -> list[Stretch]:
        return [Stretch("roll", part.start, part.stop, part) for part in self.parts]

    def _is_whole_lap(self, zone: Zone[Facing]) -> bool:
        return self.center.closed and zone.stop - zone.start == self.center.spans

    def _whole_zone(self, zone: Zone[Facing]) -> Floats:
        """The roll of a transported zone. Transport does not come back to its start, so a whole
        lap spreads what is left over along its length."""
        center, roll = self.center, self._transported(zone, zone.start, zone.stop)
        if not self._is_whole_lap(zone):
            return roll
        along = center.millimeters(np.arange(len(center)))
        return roll - wrap_angle(roll[-1:] - roll[:1]) * (along / along[-1] - zone.value.from_end)

    def _blended(self, blend: Transition[Facing]) -> Floats:
        start, stop, *zones = blend
        before, after = (self._by_rule(zone, start, stop) for zone in zones)
        change = np.unwrap(after - before)
        border = blend.before.stop - start
        change += wrap_angle(change[border : border + 1]) - change[border]  # the short way
        return before + eased(self.center, [blend], self.memo)[0] * change

    def _by_rule(self, zone: Zone[Facing], start: int, stop: int) -> Floats:
        """The roll that a zone's orientation gives these rows, which may lie outside it."""
        if zone.value.orientation is Orientation.LEVEL:
            return self._level(start, stop)
        if zone.value.orientation is Orientation.CURVE:
            return _shown_roll(self.center, start, stop)
        if zone.value.orientation is Orientation.TRANSPORT:
            return self._transported(zone, start, stop)
        return facing_roll(zone.value, self.center.excerpt(start, stop))

    def _level(self, start: int, stop: int) -> Floats:
        return filled(stop - start + 1, within(self.level, self.center, start, stop))

    def _transported(self, zone: Zone[Facing], start: int, stop: int) -> Floats:
        origin = zone.stop if zone.value.from_end else zone.start
        first, last = min(start, origin), max(stop, origin)
        key = "drift", self.center.key(first, last)
        drift = self.memo.one(key, partial(_drift, self.center, first, last))
        for placed in self._twisted:
            drift = drift - placed.section.twist * _times_passed(self.center, placed, first, last)
        (entry,) = self._level(origin, origin)
        return entry + drift[origin - first] - drift[start - first : stop - first + 1]

    @cached_property
    def _twisted(self) -> list[PlacedSection]:
        return [each for each in self.sections if each.section.twist and each.stop > each.start]


def _drift(center: Center, first: int, last: int) -> Floats:
    """How far the level frame has rolled at each of these rows, beyond parallel transport."""
    forward = center.excerpt(first, last).forward
    return np.append(0, frames.twist(forward, frames.level_frame(forward)[0]).cumsum())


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
