"""Exports the file that is open, as it is now, by way of a temporary copy."""

import shutil
from hashlib import blake2b
from pathlib import Path
from uuid import uuid4

import bpy

from ...common.findings import MomentumError
from ...common.scratch import scratch_folder
from ..edit.blend_files import describe
from ..properties.fields import PACKAGE
from . import painted
from .disk.files import Names, require_writable
from .disk.folders import folders_for
from .game import project
from .jobs import GAME, Job, Outcome
from .pool import run_jobs

MOST_GAMES = 4
_THIS_RUN = uuid4().hex


def _original() -> Path:
    """The open file. An unsaved one gets a path that no other will have."""
    unsaved = Path(bpy.app.tempdir, f"{_THIS_RUN}-{bpy.context.scene.session_uid}", "untitled")
    return Path(bpy.data.filepath or unsaved)


def output_folder(chosen: str) -> Path:
    """The subfolder that the open file is exported to, named as the command line names it."""
    if chosen.startswith("//") and not bpy.data.filepath:
        raise MomentumError("The folder is relative to the .blend file; save that first")
    folder = Path(bpy.path.abspath(chosen)).expanduser()
    return folders_for([_original()], folder)[0]


def export_scene(
    scene: bpy.types.Scene, folder: Path, target: str, use_lightmap: bool = False
) -> list[Outcome]:
    """What came of each track and, last, of a game's project."""
    try:
        last = [project.job_for(folder.parent)] if target == GAME else []
        require_writable(folder)
        with scratch_folder() as scratch:
            copy = scratch / "copy.blend"
            painted.save(scratch)
            bpy.ops.wm.save_as_mainfile(filepath=str(copy), copy=True, compress=False)
            job = Job(copy, folder, target, scene.name, _original(), use_lightmap)
            return [outcome for _, outcomes in run_jobs([job, *last]) for outcome in outcomes]
    except (OSError, RuntimeError) as error:
        raise MomentumError(describe(error)) from error


def game_folder(scene: bpy.types.Scene) -> Path:
    """Where the open file goes to be played. A game would replace another target's files, so
    the Export panel's folder is taken only if that is for a game too."""
    settings = scene.momentum.export
    is_relative_to_nothing = settings.folder.startswith("//") and not bpy.data.filepath
    if settings.target.lower() == GAME and settings.folder and not is_relative_to_nothing:
        return output_folder(settings.folder)
    return _own_game_folder()


def _own_game_folder() -> Path:
    """A level's folder in a game of Momentum's own.

    It is not among the temporary files, which a Godot in a sandbox cannot see. The games of the
    files that were played longest ago make room.
    """
    try:
        games = Path(bpy.utils.extension_path_user(PACKAGE, path="games", create=True))
        own = games / blake2b(bytes(_original()), digest_size=6).hexdigest()
        own.mkdir(exist_ok=True)
        own.touch()
        for old in sorted(games.iterdir(), key=lambda game: -game.stat().st_mtime)[MOST_GAMES:]:
            shutil.rmtree(old, ignore_errors=True)
        root = own / Names().claim(_original().stem)  # Godot keeps best times by this name
        (own / ".gdignore").touch()  # no project above is this game's
    except OSError as error:
        raise MomentumError(describe(error)) from error
    return folders_for([_original()], root)[0]
