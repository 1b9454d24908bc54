"""Reads what handles and labels need of a viewport."""

import bpy
import numpy as np

from ....common.arrays import Floats
from ...base import units
from ...base.curve_data import SIDES, attribute, column, is_legacy, own_controls, positions
from ...sync import tracks
from .screen import Screen


def selected_track(context: bpy.types.Context) -> bpy.types.Object | None:
    """The track of the active object, if that is selected and the user wants Momentum's overlay."""
    obj = context.active_object
    if obj and obj.select_get() and context.scene.momentum.show_overlay:
        return tracks.track_behind(obj)
    return None


def screen_of(context: bpy.types.Context, curve: bpy.types.Object) -> Screen:
    region = context.region
    view, place = np.array(region.data.perspective_matrix), np.array(units.track_to_scene(curve))
    size = np.array([region.width, region.height], dtype=np.float64)
    return Screen(view @ place, size, context.preferences.system.ui_scale)


def in_track_space(curve: bpy.types.Object, points: list[Floats]) -> Floats:
    """Joins arrays of points in a visible curve's own space. It evaluates nothing, so it is safe
    while drawing."""
    matrix = np.array(units.to_meters(curve.matrix_world))[:3, :3]
    return np.vstack([np.empty((0, 3)), *points]) @ matrix.T


def control_pixels(curve: bpy.types.Object, screen: Screen, with_handles: bool = False) -> Floats:
    """The pixels of the control points and, if asked, of the ends of their Bézier handles."""
    data = curve.data
    points = [own.points for own in own_controls(data)]
    if with_handles and is_legacy(data):
        points += [column(own.bezier_points, side, 3) for own in data.splines for side in SIDES]
    elif with_handles:
        points += [attribute(data, side, positions(data)) for side in SIDES]
    return screen.pixels(in_track_space(curve, points))
