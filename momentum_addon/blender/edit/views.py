"""Views that suit a track kilometers long."""

from math import radians

import bpy
import numpy as np
from mathutils import Euler, Vector

from ...common.arrays import Floats, norm
from ..base import units
from ..base.clipping import see_as_far_as
from ..base.drawing import free_rectangle
from . import scenes

SENSOR = 72.0  # mm across a viewport's longer side
MARGIN = 0.1  # of the free part of the viewport, on each side
CLOSE_UP = 90.0  # m from the eye to a place that is shown


def in_viewport(context: bpy.types.Context) -> bool:
    return bool(context.area and context.area.type == "VIEW_3D")


def frame(space: bpy.types.SpaceView3D, points: Floats) -> None:
    """Shows all the points, and moves the clipping if it would hide them."""
    middle, radius = _bounds(points)
    look_at(space, middle, 2.2 * radius)
    unclip(space, points)


def look_at(space: bpy.types.SpaceView3D, point: Vector | Floats, away: float = CLOSE_UP) -> None:
    view = space.region_3d
    if view.view_perspective == "CAMERA":
        view.view_perspective = "PERSP"
    view.view_location, view.view_distance = units.to_scene(point), units.to_scene(away)


def unclip(space: bpy.types.SpaceView3D, points: Floats) -> None:
    see_as_far_as(space, float(np.ceil(10 * _bounds(points)[1] / 1000) * 1000))


def _bounds(points: Floats) -> tuple[Floats, float]:
    """Returns the middle and the radius of a ball around a road along the points."""
    middle = (points.min(axis=0) + points.max(axis=0)) / 2
    return middle, float(norm(points - middle).max()) + 20.0


def frame_in_every_viewport(points: Floats) -> None:
    for screen in bpy.data.screens:
        for area in screen.areas:
            if area.type == "VIEW_3D":
                space = area.spaces.active
                space.region_3d.view_rotation = Euler((radians(50), 0, radians(20))).to_quaternion()
                frame(space, points)


def frame_tracks(context: bpy.types.Context, curves: list[bpy.types.Object]) -> None:
    """Shows tracks in the context's viewport or, if it has none, in each one on the screen."""
    on_screen = context.screen.areas if context.screen else ()
    points = scenes.road_points(curves)
    for area in [context.area] if in_viewport(context) else on_screen:
        if area.type == "VIEW_3D" and len(points):
            frame(area.spaces.active, points)
            _fit_free_part(area, units.to_scene(points))


def _fit_free_part(area: bpy.types.Area, points: Floats) -> None:
    """Slides and zooms the view until the points fill the space between the toolbar and sidebar."""
    space = area.spaces.active
    view = space.region_3d
    *_, region = (r for r in area.regions if r.type == "WINDOW")  # Quad View has four
    low, high = np.reshape(free_rectangle(area, region), (2, 2))
    if (high <= low).any():
        return
    size, margin = np.array([region.width, region.height]), MARGIN * (high - low)
    # The slopes of the planes through the eye and the edges of that space.
    low, high = (
        (np.array([low + margin, high - margin]) - size / 2) * SENSOR / space.lens / max(size)
    )
    axes = np.array(view.view_rotation.to_matrix(), dtype=np.float64)
    middle = np.array(view.view_location, dtype=np.float64)
    seen = (points - middle) @ axes
    across, nearness = seen[:, :2], seen[:, 2:] * (view.view_perspective == "PERSP")
    first, last = (across + low * nearness).min(axis=0), (across + high * nearness).max(axis=0)
    distance = max(((last - first) / (high - low)).max(), view.view_distance / 2)
    view.view_location = middle + axes[:, :2] @ ((first + last - (low + high) * distance) / 2)
    view.view_distance = distance
