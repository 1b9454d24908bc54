"""Finds where the ends of a spline lie on the deck of another road."""

from functools import partial
from typing import NamedTuple

from ...common.arrays import Floats
from ...common.memo import Memo
from ..profile.outline import WALL_THICKNESS
from ..ribbon.ribbon import Ribbon
from .decks import ON_DECK

LANDING_ROWS = 8  # each way from the row nearest to an end, within which its foot lies


class Landing(NamedTuple):
    """The place on a road that an end of another lies on."""

    path: int  # an index into the track's paths
    station: float
    forward: Floats  # of that road


def landings_on(path: Ribbon, points: Floats, memo: Memo) -> list[Landing | None]:
    """Where each point lies on a path's deck, if it does. Only the blocks near a point decide
    that, so the answer is remembered by those."""
    widest = path.blocks[0].settings.width * path.center.at_joints.radius.max()
    reach = widest / 2 + WALL_THICKNESS + ON_DECK + 2 * LANDING_ROWS
    low, high = path.boxes().transpose(1, 2, 0)
    is_near = ((low < points[..., None] + reach) & (high > points[..., None] - reach)).all(axis=1)
    found: list[Landing | None] = []
    for point, own in zip(points, is_near, strict=True):
        near = own.nonzero()[0].tolist()
        key = point.tobytes(), *[(path.blocks[n], n == 0, n == len(own) - 1) for n in near]
        if near and (foot := memo.one(key, partial(_foot, path, near, point))):
            first = int(path.borders[near[foot.block]]) + foot.first
            found.append(Landing(path.number, first + foot.station, foot.forward))
        else:
            found.append(None)
    return found


class _LocalLanding(NamedTuple):
    """A landing, in terms that an edit of other blocks leaves true."""

    block: int  # among those near the point
    first: int  # a row, counted from that block's start
    station: float  # counted from that row
    forward: Floats


def _foot(path: Ribbon, near: list[int], point: Floats) -> _LocalLanding | None:
    (row,) = path.nearest_rows(point[None]).tolist()
    first = max(row - LANDING_ROWS, 0)
    around = path.excerpt(first, min(row + LANDING_ROWS, len(path) - 1))
    (station,), rows, ((lateral, height, ahead),) = around.project(point[None])
    left, right = rows.reach[0] + WALL_THICKNESS
    if not (-left <= lateral <= right and abs(height) < ON_DECK and abs(ahead) < 1):
        return None
    starts = path.borders[near]
    block = int(starts.searchsorted(row, "right")) - 1
    forward = around.forward[round(first + station) - first]
    return _LocalLanding(block, first - int(starts[block]), float(station), forward)
