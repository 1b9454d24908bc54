"""A circuit as a file gives it."""

from dataclasses import dataclass, field

import numpy as np

from ...common.arrays import Floats
from .maps.tags import Tags

# A piece is a table with a row for each point. After x, y and z come the meters of road to each
# side, the tilt, and the vector from the middle to the right edge. A file gives either the sides
# and tilt or that vector, and the other columns are zero.
LEFT, RIGHT, BANK, ACROSS = 3, 4, 5, slice(6, 9)
COLUMNS = 9


@dataclass(frozen=True, eq=False)
class CenterLine:
    pieces: list[Floats]
    tolerance: float = 0.25  # m; how exact this kind of file is
    marks_its_ends: bool = False  # in this kind of file, a circuit ends at its first point
    usual_length: float | None = None  # m, for a drawing, which has no size of its own
    tags: list[Tags] = field(default_factory=list)  # of each piece of a map
    has_own_axes: bool = False  # it is a table of x, y and z, in which Y may be up
    is_recorded: bool = False  # its points may be fixes: positions from a GPS receiver
    dropped: int = 0  # how many bad fixes the reader left out


def piece_of(points: Floats) -> Floats:
    """Pads a table of points with zeros, to a piece's columns."""
    return np.pad(points, ((0, 0), (0, COLUMNS - points.shape[1])))
