"""The road's cross-section."""

from dataclasses import dataclass
from enum import IntEnum
from functools import cache
from math import ceil

import numpy as np

from .arrays import Floats, Ints

WALL_THICKNESS = 0.4  # m
SLAB_THICKNESS = 0.5  # m
STRIP_WIDTH = 0.35  # m of neon along each edge of the deck
# A twisted quad errs in proportion to its width, so narrow lanes save rings.
LANE_WIDTH = 4.0  # m
MAX_LANES_PER_SIDE = 4


class Surface(IntEnum):
    """The material slots of a chunk."""

    DECK = 0
    EDGE = 1
    WALL = 2
    RAIL = 3


@dataclass(frozen=True, eq=False)
class Profile:
    """A closed outline, clockwise as the driver sees it, from the middle of the underside.

    Strip k joins points k and k + 1, and the last point lies on the first.
    """

    share: Floats  # of the deck's reach: -1 at the left edge, 1 at the right
    offset: Floats  # m to the right and up, added to that
    surfaces: Ints  # of each strip
    cap: Ints  # triangles that close an end, facing backward

    def section(self, reach: Floats) -> Floats:
        """Metres to the right and up for each row's reach: (rows, points, 2)."""
        section = np.empty((len(reach), len(self.share), 2))
        section[:] = self.offset
        section[..., 0] += np.where(self.share < 0, reach[:, :1], reach[:, 1:]) * self.share
        return section


@cache
def walled_road(width: float, wall_height: float) -> Profile:
    lanes = min(ceil(width / 2 / LANE_WIDTH), MAX_LANES_PER_SIDE)
    shares = [lane / lanes for lane in range(lanes + 1)]
    # The right half, outward from the middle of the deck: (share, right, up, next strip).
    half = [(share, -STRIP_WIDTH * share, 0.0, Surface.DECK) for share in shares[:-1]]
    half += [
        (1.0, -STRIP_WIDTH, 0.0, Surface.EDGE),
        (1.0, 0.0, 0.0, Surface.WALL),
        (1.0, 0.0, wall_height, Surface.RAIL),
        (1.0, WALL_THICKNESS, wall_height, Surface.WALL),
    ]
    half += [(s, WALL_THICKNESS * s, -SLAB_THICKNESS, Surface.WALL) for s in reversed(shares)]
    right = np.array(half)
    outline = np.vstack([right[:0:-1, :3] * (-1, -1, 1), right[:, :3]])
    surfaces = np.concatenate([right[-2::-1, 3], right[:-1, 3]]).astype(np.int64)

    last, foot = len(half) - 1, lanes + 1
    quads = [(k, last - k, last - k - 1, k + 1) for k in range(lanes)]
    quads.append((foot, foot + 3, foot + 2, foot + 1))
    triangles = [corners for a, b, c, d in quads for corners in ((a, b, c), (a, c, d))]
    cap = np.array([*triangles, (lanes, foot + 3, foot)])
    return Profile(
        outline[:, 0], outline[:, 1:], surfaces, np.vstack([last + cap, last - cap[:, ::-1]])
    )
