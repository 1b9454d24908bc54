"""Roll for stretches that are transported, or that face an object."""

from collections.abc import Sequence

import numpy as np

from ...common.arrays import Floats, dot, wrap_angle
from ..curve.centre import Centre
from . import frames
from .rows import FORWARD, POSITION, STEP
from .settings import Facing, Orientation, Section, TrackSettings, natural_facing
from .zones import Zone, blends, lay_out


def roll_from_level(centre: Centre, settings: TrackSettings, sections: Sequence[Section]) -> Floats:
    """Per row, in radians, before smoothing and tilt."""
    table = centre.table
    level = frames.level_roll(table[:, FORWARD], table[:, 2], table[:-1, STEP], centre.closed)
    layers = [
        (section, section.facing or (None if settings.facing else _natural(section)))
        for section in sections
    ]
    zones = lay_out(centre, settings.facing or natural_facing(settings.profile), layers)
    roll = level.copy()
    for zone in zones:
        if zone.value.orientation is not Orientation.LEVEL:
            own = _roll(centre, level, zone, zone.start, zone.stop)
            if centre.closed and len(zones) == 1:  # transport does not come back to its start
                along = centre.millimetres / centre.millimetres[-1]
                own -= wrap_angle(own[-1:] - own[:1]) * along
            roll[centre.indices(zone.start, zone.stop)] = own
    for blend in blends(centre, zones):
        before, after = (
            _roll(centre, level, zone, blend.start, blend.stop)
            for zone in (blend.before, blend.after)
        )
        change = np.unwrap(after - before)
        border = blend.before.stop - blend.start
        change += wrap_angle(change[border : border + 1]) - change[border]  # the short way
        roll[centre.indices(blend.start, blend.stop)] = before + blend.weights * change
    if centre.closed:
        roll[-1] = roll[0]
    return roll


def _natural(section: Section) -> Facing | None:
    return natural_facing(section.profile) if section.profile else None


def _roll(centre: Centre, level: Floats, zone: Zone[Facing], start: int, stop: int) -> Floats:
    """What the zone's rule gives these rows, which may lie outside it."""
    facing = zone.value
    if facing.orientation is Orientation.LEVEL:
        return level[centre.indices(start, stop)]
    if facing.orientation is Orientation.TRANSPORT:
        first = min(start, zone.start)
        rows = centre.indices(first, max(stop, zone.start))
        forward = centre.table[rows, FORWARD]
        drift = np.append(0, np.cumsum(frames.twist(forward, frames.level_frame(forward)[0])))
        origin = zone.start - first
        return (level[rows[origin]] + drift[origin] - drift)[start - first : stop - first + 1]
    table = centre.table[centre.indices(start, stop)]
    axis, toward = np.array(facing.axis), np.array(facing.point) - table[:, POSITION]
    toward -= dot(toward, axis)[:, None] * axis
    up, binormal = frames.level_frame(table[:, FORWARD])
    away = np.pi if facing.orientation is Orientation.AWAY else 0.0
    return np.arctan2(dot(toward, binormal), dot(toward, up)) + away
