"""Roll for stretches that are transported, that keep the curve's frame or that face an object."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...common.arrays import Floats, dot, wrap_angle
from ...common.memo import Memo
from ..curve.center import Center
from ..curve.channels import ChannelTable
from . import frames
from .settings import Facing, Orientation, Section, TrackSettings, natural_facing
from .stretches import Stretch, filled, within
from .zones import PlacedSection, Zone, lay_out, shares_along, transitions


def roll_stretches(
    center: Center, settings: TrackSettings, sections: Sequence[PlacedSection], memo: Memo
) -> list[Stretch]:
    """Where the road is rolled from the level frame, before smoothing and tilt. A stretch that
    faces an object holds its `Facing`, for `facing_roll` to work out block by block."""

    def facing_of(section: Section) -> Facing | None:
        natural = natural_facing(section.profile) if section.profile else None
        facing = section.facing or (None if settings.facing else natural)
        return facing and _directed(facing, section.reversed)

    level = frames.level_roll(center, memo)
    usual = _directed(settings.facing or natural_facing(settings.profile), settings.reversed)
    zones = lay_out(center, usual, sections, facing_of)
    stretches = level.copy()
    for zone in zones:
        if zone.value.orientation is Orientation.TRANSPORT:
            roll = _roll(center, level, sections, zone, zone.start, zone.stop, memo)
            if center.closed and len(zones) == 1:  # transport does not come back to its start
                along = center.millimeters(np.arange(len(center)))
                share = along / along[-1] - zone.value.from_end
                roll = roll - wrap_angle(roll[-1:] - roll[:1]) * share
            stretches.append(Stretch("roll", zone.start, zone.stop, roll))
        elif zone.value.orientation is Orientation.CURVE:
            roll = _shown_roll(center, zone.start, zone.stop)
            stretches.append(Stretch("roll", zone.start, zone.stop, roll))
        elif zone.value.orientation is not Orientation.LEVEL:
            stretches.append(Stretch("roll", zone.start, zone.stop, zone.value))
    if all(zone.value.orientation is Orientation.LEVEL for zone in zones):
        return level
    for blend in transitions(center, zones):
        before, after = (
            _roll(center, level, sections, zone, blend.start, blend.stop, memo)
            for zone in (blend.before, blend.after)
        )
        change = np.unwrap(after - before)
        border = blend.before.stop - blend.start
        change += wrap_angle(change[border : border + 1]) - change[border]  # the short way
        stretches.append(Stretch("roll", blend.start, blend.stop, before + blend.weights * change))
    return stretches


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


def _roll(
    center: Center,
    level: list[Stretch],
    sections: Sequence[PlacedSection],
    zone: Zone[Facing],
    start: int,
    stop: int,
    memo: Memo,
) -> Floats:
    """What the zone's rule gives these rows, which may lie outside it."""
    if zone.value.orientation is Orientation.LEVEL:
        return filled(stop - start + 1, within(level, center, start, stop))
    if zone.value.orientation is Orientation.CURVE:
        return _shown_roll(center, start, stop)
    if zone.value.orientation is not Orientation.TRANSPORT:
        return facing_roll(zone.value, center.excerpt(start, stop))
    origin = zone.stop if zone.value.from_end else zone.start
    first, last = min(start, origin), max(stop, origin)

    def measure_drift() -> Floats:
        forward = center.excerpt(first, last).forward
        return np.append(0, np.cumsum(frames.twist(forward, frames.level_frame(forward)[0])))

    drift = memo.one(("drift", center.key(first, last)), measure_drift)
    for placed in sections:
        if placed.section.twist and placed.stop > placed.start:
            drift = drift - placed.section.twist * _times_passed(center, placed, first, last)
    (entry,) = filled(1, within(level, center, origin, origin))
    return entry + drift[origin - first] - drift[start - first : stop - first + 1]


def _shown_roll(center: Center, start: int, stop: int) -> Floats:
    assert center.shown_roll is not None
    rows = center.indices(start, stop)
    if not center.backward:
        return center.shown_roll[rows]
    forward = center.excerpt(start, stop).forward
    # The level frame is the same from either direction, except where the road is vertical.
    turned = dot(frames.level_frame(forward)[0], frames.level_frame(-forward)[0]) < 0
    return np.pi * turned - center.shown_roll[::-1][rows]


def _times_passed(center: Center, placed: PlacedSection, first: int, last: int) -> Floats:
    """For each of these rows, a count that rises smoothly by one along a section."""
    ahead = np.arange(first, last + 1) - placed.start
    laps, ahead = np.divmod(ahead, center.spans) if center.closed else (0 * ahead, ahead)
    x = shares_along(center, placed.start, placed.stop).take(ahead, mode="clip")
    return laps + x**3 * (10 - x * (15 - 6 * x))  # so flat at the ends that smoothing leaves them
