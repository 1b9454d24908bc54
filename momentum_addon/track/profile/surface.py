"""Where a profile's points lie on rows of road. The formula is the one that cars drive on."""

from typing import Any

import numpy as np

from ...common.arrays import Floats
from ...sim.road.profile import blend_weights, blended, profile_point
from ..curve.channels import Channel, ChannelTable


class ProfileRows(ChannelTable):
    """The channels that size a cross-section."""

    reach = Channel(2)  # m of deck to the left and right: half the width, or less in a tight corner
    width = Channel()  # m
    walls = Channel(2)  # m high on the left and right, before a branch opens them
    opening = Channel(2)  # 1 where a branch has opened the left or right wall
    blend = Channel()  # from 0 to 1 along a profile blend


def profile_points(controls: Floats, rows: ProfileRows) -> Floats:
    """Meters to the right and up, (rows, points, 2), from control points in half-widths:
    (controls, points, 2)."""
    return sized(blend_of(controls, rows.blend), rows)


def one_point_each(controls: Floats, rows: ProfileRows) -> Floats:
    """Meters to the right and up of one point in each row: (rows, 2), from (controls, rows, 2)."""
    arrays: tuple[Any, ...] = controls.swapaxes(1, 2), control_weights(len(controls), rows.blend)
    return sized(np.array(blended(*arrays)).T, rows)


def sized(points: Floats, rows: ProfileRows) -> Floats:
    """Meters to the right and up, from points in half-widths whose first axis is the rows."""
    arrays: tuple[Any, ...] = *points.T, *rows.reach.T, rows.width / 2
    return np.array(profile_point(*arrays)).T


def blend_of(controls: Floats, blend: Floats) -> Floats:
    """Where each point is at each value of `blend`: (values, points, 2), or one row if there is
    nothing to blend."""
    if len(controls) == 1:
        return controls
    arrays: tuple[Any, ...] = (
        controls.swapaxes(1, 2)[..., None],
        control_weights(len(controls), blend),
    )
    return np.array(blended(*arrays)).T


def control_weights(count: int, blend: Floats) -> list[Floats]:
    arrays: tuple[Any, ...] = count, blend
    weights: list[Any] = blend_weights(*arrays)
    return weights
