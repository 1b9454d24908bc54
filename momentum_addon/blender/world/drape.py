"""Lays a track's curve on a terrain."""

from dataclasses import replace

import bpy
import numpy as np

from ...analysis.fixes.editable import EditableSpline
from ...common.arrays import Floats
from ...common.findings import MomentumError
from ...common.memo import Memo
from ...track.build import center_lines
from ...track.curve.spline import Spline
from ...track.terrain import draping
from ...track.terrain.survey import ELSEWHERE
from ...track.world.ground import Ground
from ..base.curve_data import points_of
from ..base.curves import (
    from_track_space,
    read_splines,
    require_free_points,
    to_track_space,
    world_matrix,
)
from ..edit.fixes import read_editable, write_editable
from ..sync import tracks
from ..sync.terrain import reading
from .terrain import require_ground

EVERY = 8  # rows, which are under a meter apart


def drape(curve: bpy.types.Object, obj: bpy.types.Object, settings: draping.Drape) -> float:
    """Lays a curve on a terrain by moving its points up and down. Returns the greatest distance in
    meters that is left between the road and the ground."""
    require_ground(obj, is_changed=False)
    require_free_points(curve)
    if curve.data.dimensions == "2D":
        raise MomentumError("The curve is 2D, so its points cannot rise; set it to 3D")
    matrix, to_local, ground = to_track_space(curve), from_track_space(curve), _ground(curve, obj)
    # In two steps, since sections and markers are found again by the points that have not moved.
    tracks.evaluate(curve)
    _add_points(curve, matrix)
    paths = draping.draped(tracks.evaluate(curve), ground.tops, settings)
    for heights in paths:
        spline = curve.data.splines[heights.path.spline]
        before = _editable(spline, matrix)
        moved = heights.moved(Spline.from_values(before.values, before.closed))
        write_editable(spline, before, replace(before, values=moved.values), to_local)
    curve.data.update_tag()
    return max(each.departure for each in paths)


def _ground(curve: bpy.types.Object, obj: bpy.types.Object) -> Ground:
    """The terrain under the road, in track space, as it is without a fit."""
    road = np.concatenate([path.position[::EVERY] for path in tracks.read(curve).paths])
    try:
        matrix = reading.matrix_of(obj)
        matrix[:3, 3] -= world_matrix(curve).translation
        land = reading.unfitted(obj).placed(matrix)
        land.require_valid()
        ground = Ground(
            land.vertices[land.fans(land.faces_near(road - EVERY, road + EVERY)).vertices]
        )
        if not np.isfinite(ground.tops(road)).any():
            raise MomentumError(ELSEWHERE)
    except MomentumError as error:
        raise MomentumError(f'"{obj.name}" {error}') from None
    return ground


def _add_points(curve: bpy.types.Object, matrix: Floats) -> None:
    """Subdivides Bezier splines until they can follow the ground. It works in the curve's own
    space, so the old points are not rounded."""
    for number, center in center_lines(read_splines(curve), curve.momentum.width, Memo()).items():
        spline = curve.data.splines[number]
        if (before := _editable(spline, np.eye(3))).is_bezier:
            finer, source = draping.with_enough_points(before.spline(), matrix, center)
            if len(source) > len(before.source):
                after = replace(before, values=finer.values, source=source)
                write_editable(spline, before, after, np.eye(3))
    curve.data.update_tag()


def _editable(spline: bpy.types.Spline, matrix: Floats) -> EditableSpline:
    return read_editable(spline, matrix, np.full(len(points_of(spline)), True))
