"""Exports the file that is open, as it is now, by way of a temporary copy."""

from pathlib import Path
from tempfile import TemporaryDirectory

import bpy

from ...common.findings import MomentumError
from ..edit.blend_files import describe
from .files import Names, require_writable
from .jobs import Job, Outcome
from .pool import run_jobs


def output_folder(chosen: str) -> Path:
    """The subfolder that the open file is exported to, named as the command line names it."""
    if chosen.startswith("//") and not bpy.data.filepath:
        raise MomentumError("The folder is relative to the .blend file; save that first")
    folder = Path(bpy.path.abspath(chosen)).expanduser()
    return folder / Names().claim(Path(bpy.data.filepath).stem or "untitled")


def export_scene(scene: bpy.types.Scene, folder: Path, target: str) -> list[Outcome]:
    try:
        require_writable(folder)
        with TemporaryDirectory(prefix="momentum-") as scratch:
            copy = Path(scratch, "copy.blend")
            bpy.ops.wm.save_as_mainfile(filepath=str(copy), copy=True, compress=False)
            ((_, outcomes),) = run_jobs([Job(copy, folder, target, scene.name)])
    except (OSError, RuntimeError) as error:
        raise MomentumError(describe(error)) from error
    return outcomes
