"""Moves the shaders while driving, when the timeline stands still."""

import bpy

from ..look.patterns import CLOCK


class DriveClock:
    """Writes to the evaluated scene, which is what the viewport draws. So nothing is evaluated
    again for each frame, and nothing can end up in a saved file."""

    def __init__(self, scene: bpy.types.Scene) -> None:
        self._scene = scene.session_uid

    def show(self, seconds: float) -> None:
        """Called for each frame drawn."""
        if bpy.context.scene.session_uid == self._scene:
            bpy.context.view_layer.depsgraph.scene_eval[CLOCK] = float(seconds)

    def close(self) -> None:
        """Leaves the scene as it was."""
        self.show(0.0)
