"""What Momentum costs someone who is working on something else."""

from collections.abc import Callable, Iterator
from functools import partial
from statistics import median

import addon_utils
import bpy
import roads
from timing import Result, timed

from support import scene

OBJECTS = 1000
ROUNDS = 9  # of switching Momentum on and off, so that both meet the same machine
SCENES = {"10 tracks": roads.with_tracks, "a track with 200 pads": roads.with_pads}


def fill_scene() -> bpy.types.Object:
    """Adds cubes that have nothing to do with any track, and returns the first."""
    bpy.ops.mesh.primitive_cube_add()
    cube = bpy.context.object
    for _ in range(1, OBJECTS):
        add(cube)
    return cube


def move(cube: bpy.types.Object) -> None:
    cube.location.y += 1


def add(cube: bpy.types.Object) -> None:
    other = bpy.data.objects.new("Other", cube.data.copy())
    other.location.x = 3 * len(bpy.data.objects)
    bpy.context.collection.objects.link(other)


def against_disabled(change: Callable[[], None], times: int) -> tuple[float, float]:
    """The time for a change, Blender's evaluation and the timers that it sets off, with Momentum
    enabled and disabled."""
    live = scene.addon("blender.sync.live")
    timers = live.catch_up, live.catch_up_fully, live.finish_drafts, live.finish_stamps

    def edit() -> None:
        change()
        bpy.context.view_layer.update()
        for timer in filter(bpy.app.timers.is_registered, timers):  # none fires in the background
            bpy.app.timers.unregister(timer)
            timer()

    enabled, disabled = [], []
    for _ in range(ROUNDS):
        addon_utils.disable(scene.PACKAGE, default_set=True)
        disabled.append(timed(edit, times))
        addon_utils.enable(scene.PACKAGE, default_set=True)
        scene.run_timers()
        enabled.append(timed(edit, times))
    return median(enabled), median(disabled)


def run() -> Iterator[Result]:
    for name, road in SCENES.items():
        road(1)
        cube = fill_scene()
        for work, change, times in (("Move one of", move, 100), ("Add one to", add, 5)):
            enabled, disabled = against_disabled(partial(change, cube), times)
            label = f"{work} {OBJECTS:,} objects, beside {name}"
            yield Result(label, enabled, "Momentum disabled", disabled)
