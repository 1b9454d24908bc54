"""The roll that an edit can change far along a path, and how a drag keeps that change nearby.

Parallel transport and Blender's Minimum twist carry each bend along all the road that follows.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ...common.arrays import Floats, runs, unwrapped, wrap_angle
from ..curve.center import Center
from .stretches import Stretch


@dataclass(frozen=True, eq=False)
class RollTable:
    """The roll (rad) of each row from the level frame. It is NaN where the road is level or faces
    an object, which needs no table. A closed line's last row is left out."""

    center: Center
    values: Floats
    is_rough: bool = False  # whether distant road was left as it was before an edit

    def stretches(self) -> list[Stretch]:
        """The table as stretches of the `roll` channel."""
        laid = runs(~np.isnan(self.values))
        return [Stretch("roll", first, end - 1, self.values[first:end]) for first, end in laid]

    def after_edit(
        self, center: Center, rolls: Callable[[int, int], Floats], margin: float
    ) -> "RollTable | None":
        """A rough table for the edited line, or None if that would keep nothing or change nothing.

        Only the rows within `margin` meters of a changed segment are worked out, by `rolls`. They
        are twisted to meet the rest, which keeps its roll.
        """
        if center is self.center:
            return self
        old_rows = center.rows_in(self.center)
        is_new = old_rows < 0
        for first, end in runs(is_new, center.closed):
            is_new[center.indices(*center.widened(first, end - 1, margin, margin))] = True
        if is_new.all() or not is_new.any():
            return None
        values = self.values.take(old_rows, mode="clip")
        for first, end in runs(is_new, center.closed):
            ends = (
                (first - 1, end) if center.closed else (max(first - 1, 0), min(end, center.spans))
            )
            rows, fresh = center.indices(*ends), rolls(*ends)
            own = is_new[rows]
            # The misfit is known at the old rows on either side, and is zero where the table ends.
            known = np.flatnonzero(~own | np.isnan(fresh))
            misfits = unwrapped(np.nan_to_num(wrap_angle(values[rows[known]] - fresh[known])))
            values[rows[own]] = (fresh + np.interp(np.arange(len(rows)), known, misfits))[own]
        return RollTable(center, values, is_rough=True)
