"""Where a profile's points lie on rows of road. The formula is the one that cars drive on."""

from typing import Any

import numpy as np

from ...common.arrays import Floats
from ...sim.road.profile import profile_point
from ..curve.channels import Channel, ChannelTable


class ProfileRows(ChannelTable):
    """The channels that size a cross-section."""

    reach = Channel(2)  # m of deck to the left and right: half the width, or less in a tight corner
    width = Channel()  # m
    walls = Channel(2)  # m high on the left and right, before a branch opens them
    opening = Channel(2)  # 1 where a branch has opened the left or right wall
    blend = Channel()  # from 0 to 1 along a profile blend


def profile_points(first: Floats, second: Floats, rows: ProfileRows) -> Floats:
    """Metres to the right and up: (rows, points, 2). `first` and `second` are the points on each
    profile of a blend, in half-widths."""
    sizes = *rows.reach.T, rows.width / 2, rows.blend
    arrays: tuple[Any, ...] = *first.T[..., None], *(second - first).T[..., None], *sizes
    return np.array(profile_point(*arrays)).T
