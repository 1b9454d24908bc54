"""Opens .blend files to work on their tracks."""

from pathlib import Path

import bpy

from ...common.findings import MomentumError
from ..sync import tracks

NO_TRACKS = "The file has no tracks; select a curve in it and press Make Track"


def describe(error: Exception) -> str:
    if isinstance(error, OSError):
        file = error.filename2 or error.filename or "a file"  # a full disk names none
        return f"Cannot write {file}: {error.strerror}"
    return str(error).strip().removeprefix("Error: ")


def open_tracks(path: Path) -> list[tuple[bpy.types.Scene, bpy.types.Object]]:
    if found := open_file(path):
        return found
    raise MomentumError(NO_TRACKS)


def open_file(path: Path) -> list[tuple[bpy.types.Scene, bpy.types.Object]]:
    """Opens a file without running its scripts, and finds the tracks of all its scenes."""
    if not path.is_file():
        raise MomentumError(
            "This is a folder, not a .blend file" if path.is_dir() else "No such file"
        )
    try:
        bpy.ops.wm.open_mainfile(filepath=str(path.absolute()), load_ui=False, use_scripts=False)
    except RuntimeError as error:
        raise MomentumError(f"Blender cannot open it: {describe(error)}") from error
    scenes = [*bpy.data.scenes, bpy.context.scene]  # the active scene wins a shared track
    found = {curve: scene for scene in scenes for curve in tracks.scene_tracks(scene)}
    return [(found[curve], curve) for curve in sorted(found, key=lambda curve: curve.name_full)]
