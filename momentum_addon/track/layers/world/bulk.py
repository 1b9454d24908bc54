"""How much room a source takes."""

from typing import NamedTuple

import numpy as np

from ....common.arrays import Floats, norm
from ....sim.base.vec import ZERO, Vec
from ...world.clearway import HEADROOM

FOOT = 0.02  # of its height
MOST_SOLES = 24

Bounds = tuple[Vec, Vec]  # the lowest and the highest corner


class Bulk(NamedTuple):
    """The room that a source takes with all its variants, in meters about its origin."""

    whole: Bounds = ZERO, ZERO
    parts: tuple[Bounds, ...] = ((ZERO, ZERO),)  # which leave free the opening of an arch or a ring
    # As seen from above, its origin and then vertices of its foot, each the farthest from the rest.
    soles: tuple[Vec, ...] = (ZERO,)
    triangles: int = 0

    @staticmethod
    def of(
        vertices: Floats,
        lows: Floats,
        highs: Floats,
        triangles: int,
        straddled: float | None,
        rim: float = 0.0,
    ) -> "Bulk":
        """Measures a source, given each face's bounds in `lows` and `highs`. It stands over a road
        `straddled` m wide, whose profile rises by `rim` widths."""
        if not len(lows):
            return Bulk()
        whole = _bounds(lows, highs)
        parts = [whole]
        if straddled:
            half, top = straddled / 2, max(HEADROOM, rim * straddled)
            around = HEADROOM * (rim < 0)  # that cars need beside and under an outer pipe
            half, bottom = half + around, min(rim * straddled, 0) - around
            clear = -half - highs[:, 0], lows[:, 0] - half, bottom - highs[:, 2], lows[:, 2] - top
            side = np.argmax(clear, axis=0)
            parts = [_bounds(lows[side == n], highs[side == n]) for n in np.unique(side)]
        return Bulk(whole, tuple(parts), _soles(vertices), triangles)

    @property
    def radius(self) -> float:
        """Meters from the origin to the farthest corner, as seen from above."""
        return float(np.hypot(*np.abs(self.whole).max(axis=0)[:2]))


def _soles(vertices: Floats) -> tuple[Vec, ...]:
    heights = vertices[:, 2]
    foot = vertices[heights <= heights.min() + FOOT * np.ptp(heights)].round(4) * (1, 1, 0)
    found, apart = [ZERO], norm(foot)
    while len(found) <= MOST_SOLES and apart.max() > 0:
        found.append(tuple(foot[apart.argmax()].tolist()))
        apart = np.minimum(apart, norm(foot - found[-1]))
    return tuple(found)


def _bounds(lows: Floats, highs: Floats) -> Bounds:
    low, high = (tuple(each.round(4).tolist()) for each in (lows.min(axis=0), highs.max(axis=0)))
    return low, high
