"""Runs in the window that `dragging` opens, and times each call that Blender makes to Momentum."""

from collections.abc import Callable
from inspect import ismethod
from time import thread_time
from typing import Any

import bpy

from support.scene import addon

OVERLAYS = ("blender.edit.overlay", "blender.check.check_overlay")
DRAWING = ("draw", "draw_header", "poll")  # methods of panels and gizmos


class DragProbe:
    """Times are the thread's CPU time, which leaves out waiting for the window or for a core."""

    def __init__(self) -> None:
        self._spent, self._is_timing = 0.0, False
        live = addon("blender.sync.live")
        live.SHORT_PAUSE = live.REST = live.PAUSE = 1000  # the wait between steps is no pause
        live.catch_up = self._timed(live.catch_up)
        updates = bpy.app.handlers.depsgraph_update_post
        handlers = list(map(self._timed, updates))

        def on_update(scene: Any, depsgraph: Any) -> None:
            for handler in handlers:
                handler(scene, depsgraph)

        updates[:] = [on_update]
        for overlay in map(addon, OVERLAYS):
            overlay.unregister()
            for name in [name for name in vars(overlay) if name.startswith("_draw")]:
                setattr(overlay, name, self._timed(getattr(overlay, name)))
            overlay.register()
        kinds = bpy.types.Panel, bpy.types.Gizmo, bpy.types.GizmoGroup
        for own in (each for kind in kinds for each in kind.__subclasses__()):
            for name in DRAWING if own.__name__.startswith("MOMENTUM") else ():
                if method := getattr(own, name, None):
                    setattr(own, name, self._timed_method(method))

    def _timed_method(self, method: Any) -> Any:
        """Blender counts a method's parameters, so the wrapper must name both."""
        timed = self._timed(method.__func__ if ismethod(method) else method)

        def wrapper(owner: Any, context: Any) -> Any:
            return timed(owner, context)

        return classmethod(wrapper) if ismethod(method) else wrapper

    def _timed(self, work: Callable[..., Any]) -> Callable[..., Any]:
        def timed(*arguments: Any) -> Any:
            start, was_timing, self._is_timing = thread_time(), self._is_timing, True
            result = work(*arguments)
            self._spent += 0.0 if was_timing else thread_time() - start
            self._is_timing = was_timing
            return result

        return timed

    def take(self) -> float:
        """Returns the seconds that were spent since it was last called."""
        spent, self._spent = self._spent, 0.0
        return spent
