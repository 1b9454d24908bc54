"""Finds or makes the Godot project that holds a game's levels."""

from pathlib import Path

from ....common.findings import MomentumError
from ..disk import outputs
from ..disk.files import require_writable, staged
from ..jobs import PROJECT, Job, Outcome
from . import addon, settings


def root_of(out: Path) -> Path:
    """The root of the Godot project that a folder is in, or else the folder itself. Godot would
    ignore a folder with a second `project.godot`."""
    for steps, folder in enumerate((out.resolve(), *out.resolve().parents)):
        if (folder / settings.FILE).is_file():
            return folder if steps else out
        if folder.name.startswith(".") or (folder / ".gdignore").exists():
            break
    return out


def job_for(out: Path) -> Job:
    """The job that makes a game of the levels in `out`. Raises an error if it cannot be done."""
    root = root_of(out)
    if settings.is_for_godot_3(root):
        raise MomentumError(f"{root} is a project of Godot 3; the game needs Godot 4")
    require_writable(root)
    return Job(root, root, PROJECT, addon_key=addon.key())


def unchanged(job: Job) -> Outcome | None:
    """The outcome of a project's job if the project is up to date, or else None."""
    files = outputs.mirrored(job.folder / addon.FOLDER, job.addon_key)
    return Outcome(None, files=files) if files and (job.folder / settings.FILE).is_file() else None


def install(finished: Path, job: Job) -> outputs.Published:
    """Puts the add-on of a finished folder in a project, which is made if there is none."""
    root = job.folder
    published = outputs.mirror(finished / addon.FOLDER, root / addon.FOLDER, job.addon_key)
    if not (root / settings.FILE).is_file():
        if (root / settings.FILE).exists():
            raise MomentumError(f"Cannot write {root / settings.FILE}: it is not a file")
        with staged(root) as stage:
            text = settings.new_text(root)
            (stage / settings.FILE).write_text(text, "utf-8", "replace", newline="")
        published.files.append(root / settings.FILE)
    return published
