"""The deck's grid and lane marks, for its shader and for the images that replace the shader."""

from typing import NamedTuple

import numpy as np

from ...common.arrays import Floats
from ...track.ribbon.settings import TILE


class Stripes(NamedTuple):
    period: float  # tiles from one stripe to the next
    middle: float  # tiles from the origin of the UVs to the middle of a stripe
    share: float  # of the period that a stripe covers


LINE_WIDTH = 0.07  # m, by default, of the grid lines on the borders of every tile
# A lane mark is where these two cross.
LANES = Stripes(2.0, -1.0, 0.025)
DASHES = Stripes(2.0, 0.5, 0.36)
MARK_WHITENESS = 0.5
NEAR_WASH, FAR_WASH = 0.008, 0.13  # glow between the lines, so the deck reads as a band from afar
IMAGE_SIZE = 128  # px


def deck_tile(line_width: float = LINE_WIDTH) -> tuple[Floats, Floats]:
    """Returns how much of each pixel of one tile the grid covers, and how much the lane marks do.

    The shader's marks repeat every two tiles. One tile cannot show that, so its mark is half size.
    """
    lines = _cover(Stripes(1.0, 0.0, line_width / TILE))
    return np.maximum(lines, lines[:, None]), _cover(LANES) * _cover(DASHES)[:, None]


def _cover(stripes: Stripes) -> Floats:
    share = min(max(stripes.share, 0.0), 1.0)
    laps, rest = np.divmod(np.linspace(0, 1, IMAGE_SIZE + 1) - stripes.middle + share / 2, 1)
    return np.diff(laps * share + np.minimum(rest, share)) * IMAGE_SIZE
