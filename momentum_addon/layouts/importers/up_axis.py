"""Turns a table whose Y axis is up, as in most game engines, to Blender's Z up."""

import numpy as np

from ...common.arrays import Floats, norm
from ...common.findings import MomentumError
from ..sampling import PLACE
from .center_line import ACROSS

# Each takes the file's axes, as a row, to Blender's.
UP_AXES = {
    "Z": np.eye(3),
    "Y": np.array([[1.0, 0, 0], [0, 0, 1], [0, -1, 0]]),
    "Y_LEFT": np.array([[1.0, 0, 0], [0, 0, 1], [0, 1, 0]]),
}
ON_EDGE, LEVEL = 0.05, 0.01  # shares of the length that are steeper than 45°


def upright(table: Floats, up_axis: str | None, closed: bool) -> tuple[Floats, list[str]]:
    """Returns the table with Z up, and what to tell the user."""
    notes = []
    if up_axis is None and _stands_on_edge(table[:, PLACE]):
        if not closed:  # a straight with a loop in it looks the same
            raise MomentumError(
                "With Z up the line stands on edge, and with Y up it lies flat; "
                "set Up Axis, or --up-axis, to say which is meant"
            )
        up_axis = "Y"
        notes.append(
            "Took Y as up, since with Z up the lap stands on edge; set Up Axis to change that"
        )
    table = table.copy()
    for columns in (PLACE, ACROSS):
        table[:, columns] = table[:, columns] @ UP_AXES[up_axis or "Z"]
    return table, notes


def _stands_on_edge(points: Floats) -> bool:
    steps = np.diff(points, axis=0)
    lengths = norm(steps)
    _, with_y, with_z = lengths @ (np.abs(steps) > lengths[:, None] * 0.5**0.5) / lengths.sum()
    return bool(with_z > ON_EDGE and with_y < LEVEL)
