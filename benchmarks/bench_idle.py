"""What Momentum costs someone who is working on something else."""

from collections.abc import Callable, Iterator
from functools import partial
from statistics import median
from time import thread_time

import bpy
import roads
from timing import Result, timed

from support import scene

OBJECTS = 1000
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
    """The CPU time for a change, Blender's evaluation and the timers that it sets off, with and
    without Momentum's handlers. Nothing else of it runs, and unlike the whole extension they can
    be taken away for every other change, so that both figures meet the same machine."""
    live = scene.addon("blender.sync.live")
    timers = live.catch_up, live.catch_up_fully, live.finish_at_rest, live.finish_stamps

    def edit() -> None:
        change()
        bpy.context.view_layer.update()
        for timer in filter(bpy.app.timers.is_registered, timers):  # none fires in the background
            bpy.app.timers.unregister(timer)
            timer()

    scene.run_timers()
    handlers = bpy.app.handlers.depsgraph_update_post
    every = handlers[:]
    others = [each for each in every if not each.__module__.startswith(scene.PACKAGE)]
    enabled, disabled = [], []
    for _ in range(times):
        for found, listening in ((disabled, others), (enabled, every)):
            handlers[:] = listening
            found.append(timed(edit, 1, clock=thread_time))
    return median(enabled), median(disabled)


def run() -> Iterator[Result]:
    for name, road in SCENES.items():
        road(1)
        cube = fill_scene()
        for work, change, times in (("Move one of", move, 500), ("Add one to", add, 25)):
            enabled, disabled = against_disabled(partial(change, cube), times)
            label = f"{work} {OBJECTS:,} objects, beside {name}"
            yield Result(label, enabled, "Momentum disabled", disabled)
