"""A circuit as a file gives it."""

from dataclasses import dataclass, field

import numpy as np

from ...common.arrays import Floats
from .maps.tags import Tags

# The columns of a piece after its place: m of road to each side, tilt, and half the way from the
# left edge to the right. A file gives sides and tilt, or edges, and the rest is zero.
LEFT, RIGHT, BANK, ACROSS = 3, 4, 5, slice(6, 9)
COLUMNS = 9


@dataclass(frozen=True, eq=False)
class CenterLine:
    pieces: list[Floats]
    tolerance: float = 0.25  # m; how exact this kind of file is
    marks_its_ends: bool = False  # a circuit of this kind always comes back to its first point
    usual_length: float | None = None  # m, for a drawing, which has no size of its own
    tags: list[Tags] = field(default_factory=list)  # of each piece of a map
    has_own_axes: bool = False  # a table's, of which Y may be up
    is_recorded: bool = False  # its points may be a receiver's fixes
    dropped: int = 0  # bad fixes


def piece_of(points: Floats) -> Floats:
    return np.pad(points, ((0, 0), (0, COLUMNS - points.shape[1])))
