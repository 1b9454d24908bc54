"""What a user drags, a step at a time, and how long the road takes to follow."""

from collections.abc import Callable
from time import thread_time

import bpy

from support import scene
from support.scene import addon

Edit = Callable[[bpy.types.Object, int], None]  # given the track, and the number of the step


def point(curve: bpy.types.Object, step: int) -> None:
    """Each of the first ten points in turn, for four steps."""
    points = curve.data.splines[0].bezier_points
    moved = points[step // 4 % min(10, len(points))]
    for name in ("handle_left", "handle_right", "co"):
        getattr(moved, name).z += 0.25
        getattr(moved, name).x += 0.25


def tilt(curve: bpy.types.Object, _step: int) -> None:
    curve.data.splines[0].bezier_points[2].tilt += 0.005


def every_point(curve: bpy.types.Object, _step: int) -> None:
    curve.data.transform(((1.001, 0, 0, 0), (0, 1, 0, 0), (0, 0, 1, 0), (0, 0, 0, 1)))
    curve.data.update_tag()


def width(curve: bpy.types.Object, _step: int) -> None:
    curve.momentum.width += 0.05


def wall(curve: bpy.types.Object, _step: int) -> None:
    curve.momentum.wall_left += 0.02


def tolerance(curve: bpy.types.Object, _step: int) -> None:
    curve.momentum.tolerance *= 1.01


def marker(curve: bpy.types.Object, step: int) -> None:
    markers = addon("blender.sync.marker_lists")
    if step == 0 and not curve.momentum.markers:
        bpy.ops.momentum.place(kind="PAD", location=scene.main_ribbon(curve).position[100])
    markers.markers_of(curve)[-1].location.x += 0.1


def move(curve: bpy.types.Object, _step: int) -> None:
    curve.location.x += 1


def rotate(curve: bpy.types.Object, _step: int) -> None:
    curve.rotation_euler.z += 0.01


def scale(curve: bpy.types.Object, _step: int) -> None:
    curve.scale *= 1.002


EDITS: tuple[Edit, ...] = (
    *(point, tilt, marker, every_point),
    *(width, wall, tolerance),
    *(move, rotate, scale),
)


def drag(curve: bpy.types.Object, edit: Edit, steps: int) -> tuple[list[float], float]:
    """The seconds of CPU time for each step, with Blender's evaluation, and for finishing after."""
    live, update = addon("blender.sync.live"), bpy.context.view_layer.update
    scene.run_timers()
    seconds = []
    for step in range(steps + 1):
        if step < steps:
            edit(curve, step)
        start = thread_time()
        update()
        if step < steps:
            live.follow_drag(curve, may_create=False)
        else:
            live.follow(curve, may_create=True)
        update()
        seconds.append(thread_time() - start)
    return seconds[:-1], seconds[-1]
