"""Where a profile's points lie on rows of road. The formula is the one that cars drive on."""

from typing import Any, Protocol

import numpy as np

from ...common.arrays import Floats
from ...sim.road.profile import profile_point


class RoadSize(Protocol):
    """The channels that size a cross-section, as a ribbon's rows have them."""

    @property
    def reach(self) -> Floats: ...
    @property
    def width(self) -> Floats: ...
    @property
    def blend(self) -> Floats: ...
    @property
    def walls(self) -> Floats: ...
    @property
    def opening(self) -> Floats: ...


def profile_points(first: Floats, second: Floats, rows: RoadSize, own: Any = slice(None)) -> Floats:
    """Metres to the right and up, (rows, points, 2), for all the rows or for those in `own`.

    `first` and `second` are the points on each profile of a blend, in half-widths.
    """
    sizes = *rows.reach[own].T, rows.width[own] / 2, rows.blend[own]
    arrays: tuple[Any, ...] = *first.T[..., None], *(second - first).T[..., None], *sizes
    return np.array(profile_point(*arrays)).T
