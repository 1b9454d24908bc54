"""Moves the shaders while driving, when the timeline stands still."""

import bpy


class DriveClock:
    def __init__(self, scene: bpy.types.Scene) -> None:
        pass

    def show(self, seconds: float) -> None:
        """Called for each frame drawn."""

    def close(self) -> None:
        """Leaves the scene as it was."""
