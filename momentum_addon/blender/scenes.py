"""New files, and views that suit a track kilometres long."""

from math import radians

import bpy
import numpy as np
from mathutils import Euler

from ..track.arrays import Floats, norm


def new_file() -> None:
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)


def frame(space: bpy.types.SpaceView3D, points: Floats) -> None:
    """Shows all the points, and moves the far clip out if it would hide them."""
    middle = (points.min(axis=0) + points.max(axis=0)) / 2
    radius = float(norm(points - middle).max()) + 20.0
    view = space.region_3d
    view.view_location = middle.tolist()
    view.view_distance = 2.2 * radius
    if space.clip_end < 10 * radius:
        space.clip_end = float(np.ceil(10 * radius / 1000) * 1000)
        space.clip_start = max(space.clip_start, 0.5)  # keeps the depth buffer's precision


def frame_in_every_viewport(points: Floats) -> None:
    for screen in bpy.data.screens:
        for area in screen.areas:
            if area.type == "VIEW_3D":
                space = area.spaces.active
                space.region_3d.view_rotation = Euler((radians(50), 0, radians(20))).to_quaternion()
                frame(space, points)
