"""What is known of a module's meshes, and the ways in which one can be cut."""

from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ....common.arrays import Floats
from ....common.memo import value_key

HEM = 0.15  # m; a slice this thin at an end shades as the road does there, and so as the next copy
BEYOND = 2.0  # half-widths to a column past the edge, from which a deck's overhang is placed

Cuts = tuple[float, ...]  # places across a deck, from -1 at its left edge to 1 at its right


class Side(IntEnum):
    LEFT = -1
    DECK = 0
    RIGHT = 1


class ModelSize(NamedTuple):
    """The size of one variant, in meters. On a deck X is in half-widths; on an edge it runs
    outward."""

    length: float
    across: tuple[float, float]
    heights: tuple[float, float]
    largest_face: tuple[float, float, float]  # the most that any spans in X, Y and Z
    triangles: int
    crossed: tuple[float, float, float]  # faces that a cut across meets, one along, and a corner


class KitPiece(NamedTuple):
    """A variant, mirrored and cut. Many copies share one."""

    model: int
    is_mirrored: bool  # in X, for the left edge
    is_turned: bool  # in Y, for an end piece at a start
    slices: int  # of equal length, into which longer faces are cut
    is_hemmed: bool
    cuts: Cuts = ()
    creases: Cuts = ()  # the cuts that are sharp
    at_start: Cuts = ()  # those that reach each end, where the next copy has them too
    at_end: Cuts = ()

    def triangles(self, size: ModelSize) -> float:
        """Estimates the triangles of this piece of a variant."""
        slices, cuts = self.slices - 1 + 2 * self.is_hemmed, len(self.cuts)
        return size.triangles + 2 * float(np.dot(size.crossed, (slices, cuts, slices * cuts)))


@lru_cache(maxsize=1024)
def number_of(piece: KitPiece) -> int:
    """The number by which nodes find a piece. It is never 0, and float32 holds it exactly."""
    return 1 + value_key(piece) % (2**23)


@lru_cache(maxsize=256)
def columns_of(cuts: Cuts, across: tuple[float, float], is_deck: bool) -> Floats:
    """The lines along the road between which a piece is placed evenly. Between two is a *cell*."""
    if not is_deck:
        return np.array([0.0, 1.0])
    columns = np.union1d(cuts, (-BEYOND, -1, 0, 1, BEYOND))
    low, high = columns.searchsorted(np.add(across, (1e-5, -1e-5))).tolist()
    first = min(max(low - 1, 0), len(columns) - 2)
    return columns[first : max(high, first + 1) + 1]
