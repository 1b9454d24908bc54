"""Roll for stretches that are transported, that keep the curve's frame or that face an object."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ...common.arrays import Floats, Ints, dot, wrap_angle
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
    parts = [*(z for z in zones if z.value.orientation in TABLED), *transitions(center, zones)]
    if not parts:
        return level + facing, None
    exact = _Roller(center, level, sections, parts, memo).rolls
    # A blend moves with its section's end, so one that an edit may have moved is worked out anew.
    margin = max(zone.blend for zone in zones)
    table = before.after_edit(center, exact, margin) if before else RollTable.of(center, exact)
    return level + facing + table.stretches(), table


def _directed(facing: Facing, is_reversed: bool) -> Facing:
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
    """Works out the exact values of a path's `RollTable`."""

    center: Center
    level: list[Stretch]  # the roll that the path would have if it were all level
    sections: Sequence[PlacedSection]
    parts: Sequence[Zone[Facing] | Transition[Facing]]  # that the table holds; a later one wins
    memo: Memo

    def rolls(self, start: int, stop: int) -> Floats:
        center, values = self.center, np.full(stop - start + 1, np.nan)
        parts = [Stretch("roll", part.start, part.stop, part) for part in self.parts]
        for cut in within(parts, center, start, stop):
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

    def _whole_zone(self, zone: Zone[Facing]) -> Floats:
        """The roll of a transported zone. Transport does not come back to its start, so a whole
        lap spreads what is left over along its length."""
        center, roll = self.center, self._transported(zone, zone.start, zone.stop)
        if not center.closed or zone.stop - zone.start < center.spans:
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
        drift = self._drift(first, last)
        for placed in self._twisted:
            drift = drift - placed.section.twist * _times_passed(self.center, placed, first, last)
        (entry,) = self._level(origin, origin)
        return entry + drift[origin - first] - drift[start - first : stop - first + 1]

    @cached_property
    def _twisted(self) -> list[PlacedSection]:
        return [each for each in self.sections if each.section.twist and each.stop > each.start]

    @cached_property
    def _segment_keys(self) -> list[int]:
        joints = self.center.joint_rows
        return self.center.keys(joints[:-1], joints[1:]).tolist()

    def _drift(self, first: int, last: int) -> Floats:
        """How far the level frame has rolled at each of these rows, beyond parallel transport
        from the first. Each segment's share is remembered."""
        center, joints = self.center, self.center.joint_rows
        cover = list(center.cover(first, last - 1))

        def measure(missing: Ints) -> list[Floats]:
            numbers = [cover[index][0] for index in missing.tolist()]
            lines = [center.excerpt(*joints[number : number + 2].tolist()) for number in numbers]
            forward = CenterRows.joined(lines).forward
            twist = frames.twist(forward, frames.level_frame(forward)[0])
            return np.split(twist, np.cumsum([len(line) for line in lines[:-1]], dtype=np.int64))

        keys = [("drift", self._segment_keys[number]) for number, _, _ in cover]
        twists = zip(self.memo.many(keys, measure), cover, strict=True)
        return np.concatenate([[0.0], *(twist[a:b] for twist, (_, a, b) in twists)]).cumsum()


def _shown_roll(center: Center, start: int, stop: int) -> Floats:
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
