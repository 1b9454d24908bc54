"""What Momentum costs someone who is working on something else."""

from collections.abc import Iterator
from itertools import count
from statistics import median

import addon_utils
import bpy
from timing import Result, timed

from support import scene

PACKAGE = "bl_ext.user_default.momentum"
OBJECTS, TRACKS = 1000, 10
ROUNDS = 15  # of switching Momentum on and off, so that both meet the same machine


def fill_scene() -> bpy.types.Object:
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    for number in range(TRACKS):
        curve = scene.reference_curve("circuit-5km")
        curve.location.z = 100 * number
        scene.make_track(curve)
    bpy.ops.mesh.primitive_cube_add()
    cube = bpy.context.object
    for number in range(1, OBJECTS):
        other = bpy.data.objects.new("Other", cube.data.copy())
        other.location.x = 3 * number
        bpy.context.collection.objects.link(other)
    return cube


def run() -> Iterator[Result]:
    cube, turn = fill_scene(), count()

    def edit() -> None:
        cube.location.y = next(turn) % 7
        bpy.context.view_layer.update()
        if bpy.app.timers.is_registered(catch_up):  # no timer fires in the background
            catch_up()

    enabled, disabled = [], []
    catch_up = scene.addon("blender.sync.live").catch_up
    for _ in range(ROUNDS):
        addon_utils.disable(PACKAGE, default_set=True)
        disabled.append(timed(edit, 100))
        addon_utils.enable(PACKAGE, default_set=True)
        catch_up()
        bpy.app.timers.unregister(catch_up)
        enabled.append(timed(edit, 100))
    yield Result(
        f"Move one of {OBJECTS:,} objects, beside {TRACKS} tracks",
        median(enabled),
        "Momentum disabled",
        median(disabled),
    )
