"""Where a track's markers are drawn during a draft. The markers themselves stay where they are."""

from collections.abc import Iterator, Sequence

import bpy
import numpy as np
from mathutils import Matrix

from ....common.arrays import Floats
from ....track.drafts.changes import Changes
from ....track.ribbon.ribbon import Ribbon
from ...base import units
from .. import marker_lists
from ..locations import parameter_of


def resting_markers(curve: bpy.types.Object) -> list[bpy.types.Object]:
    """The track's markers that only its road moves: not a parent, a constraint or the drag."""
    return [
        obj
        for obj in marker_lists.listed_by(curve)
        if not (obj.parent or obj.constraints)
        and obj.location[:] == obj.momentum.thing.seat.location[:]
    ]


def carried(
    markers: Sequence[bpy.types.Object], changes: Changes, drafted: Sequence[Ribbon]
) -> Iterator[tuple[bpy.types.Object, Matrix]]:
    """Each marker on a changed block, with how the road under it moves to the `drafted` paths.
    That is a matrix in track space, and in the scene's units."""
    locations = [obj.momentum.thing.mark for obj in markers]
    splines = np.array([location.spline for location in locations])
    parameters = np.array(list(map(parameter_of, locations)))
    for (old, changed), new in zip(changes.items(), drafted, strict=True):
        blocks = old.borders[1:-1].searchsorted(old.center.stations(parameters))
        if len(own := np.flatnonzero((splines == old.spline) & changed[blocks])):
            moves = _frames(new, parameters[own]) @ np.linalg.inv(_frames(old, parameters[own]))
            yield from zip(
                (markers[n] for n in own.tolist()), map(Matrix, moves.tolist()), strict=True
            )


def _frames(path: Ribbon, parameters: Floats) -> Floats:
    rows = path.at(path.center.stations(parameters))
    frames = np.tile(np.eye(4), (len(rows), 1, 1))
    columns = rows.binormal, rows.forward, rows.up, units.to_scene(rows.position)
    frames[:, :3] = np.stack(columns, axis=2)
    return frames
