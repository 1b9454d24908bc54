"""Exports the file that is open, as it is now, by way of a temporary copy."""

from pathlib import Path
from uuid import uuid4

import bpy

from ...common.findings import MomentumError
from ...common.scratch import scratch_folder
from ..edit.blend_files import describe
from ..properties.fields import PACKAGE
from . import painted
from .disk.files import require_writable
from .disk.folders import folders_for
from .game import own_games, project
from .jobs import GAME, Job, Outcome
from .pool import run_jobs

_THIS_RUN = uuid4().hex


def _original() -> Path:
    """The open file's path. An unsaved file gets a made-up path that is unique to it."""
    unsaved = Path(bpy.app.tempdir, f"{_THIS_RUN}-{bpy.context.scene.session_uid}", "untitled")
    return Path(bpy.data.filepath or unsaved)


def output_folder(chosen: str) -> Path:
    """The subfolder that the open file is exported to, named as the command line names it."""
    if chosen.startswith("//") and not bpy.data.filepath:
        raise MomentumError("The folder is relative to the .blend file; save that first")
    folder = Path(bpy.path.abspath(chosen)).expanduser()
    return folders_for([_original()], folder)[0]


def export_scene(
    scene: bpy.types.Scene,
    folder: Path,
    target: str,
    use_lightmap: bool = False,
    variants: tuple[str, ...] = (),
) -> list[Outcome]:
    """Exports a scene. Returns the outcome of each track, of each variant and, last, of a game's
    project."""
    try:
        last = [project.job_for(folder.parent)] if target == GAME else []
        require_writable(folder)
        with scratch_folder() as scratch:
            copy = scratch / "copy.blend"
            painted.save(scratch)
            bpy.ops.wm.save_as_mainfile(filepath=str(copy), copy=True, compress=False)
            job = Job(copy, folder, target, scene.name, _original(), use_lightmap, variants)
            return [outcome for _, outcomes in run_jobs([job, *last]) for outcome in outcomes]
    except (OSError, RuntimeError) as error:
        raise MomentumError(describe(error)) from error


def game_folder(scene: bpy.types.Scene) -> Path:
    """The folder that Play in Godot exports to. It is the Export panel's only if the panel's target
    is the game, since a game would replace another target's files."""
    settings = scene.momentum.export
    needs_saved_file = settings.folder.startswith("//") and not bpy.data.filepath
    if settings.target.lower() == GAME and settings.folder and not needs_saved_file:
        return output_folder(settings.folder)
    try:  # not among the temporary files, which a Godot in a sandbox cannot see
        games = Path(bpy.utils.extension_path_user(PACKAGE, path="games", create=True))
        return output_folder(str(own_games.root_for(_original(), games)))
    except OSError as error:
        raise MomentumError(describe(error)) from error
