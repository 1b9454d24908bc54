"""Starts the game for Play in Godot, and watches it on a timer."""

from dataclasses import dataclass
from pathlib import Path

import bpy

from ....common.findings import MomentumError
from ...base.drawing import redraw_viewports
from .launch import PAUSE, Launch


@dataclass
class PlayState:
    launch: Launch | None = None
    error: str = ""  # why the last launch failed
    log: Path | None = None  # the last launch's output


state = PlayState()


def start(godot: Path, root: Path, scene: Path) -> None:
    """Starts a game, in place of any that is running. In a background Blender, where no timer runs,
    it returns only when the game has ended."""
    stop()
    launch = Launch(godot, root, scene)
    if bpy.app.background:
        launch.wait()
    else:
        state.launch, state.log = launch, launch.log
        bpy.app.timers.register(_watch, first_interval=PAUSE, persistent=True)


def stop() -> None:
    if state.launch:
        state.launch.stop()
    unregister()


def _watch() -> float | None:
    assert state.launch
    was_importing = state.launch.is_importing
    try:
        if state.launch.poll():
            if state.launch.is_importing != was_importing:
                redraw_viewports()
            return PAUSE
    except MomentumError as error:
        state.error = str(error)
    state.launch = None
    redraw_viewports()
    return None


def unregister() -> None:
    """Stops watching the game. One that is running goes on without Blender."""
    state.launch, state.error = None, ""
    if bpy.app.timers.is_registered(_watch):
        bpy.app.timers.unregister(_watch)
