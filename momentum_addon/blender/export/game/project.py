"""The Godot project round a game's levels."""

from pathlib import Path

from ....common.findings import MomentumError
from ..disk import outputs
from ..disk.files import require_writable, staged
from ..jobs import PROJECT, Job, Outcome
from . import addon, settings


def root_of(out: Path) -> Path:
    """The project that Godot would see a folder in, or else the folder itself. A second
    `project.godot` would make Godot pass over it."""
    for steps, folder in enumerate((out.resolve(), *out.resolve().parents)):
        if (folder / settings.FILE).is_file():
            return folder if steps else out
        if folder.name.startswith(".") or (folder / ".gdignore").exists():
            break
    return out


def job_for(out: Path) -> Job:
    """The job that makes a game of the levels in `out`, if it can be done."""
    root = root_of(out)
    if settings.is_for_godot_3(root):
        raise MomentumError(f"{root} is a project of Godot 3; the game needs Godot 4")
    require_writable(root)
    return Job(root, root, PROJECT)


def unchanged(root: Path) -> Outcome | None:
    """What would come of the project's job, if it has nothing to do."""
    files = outputs.mirrored(root / addon.FOLDER, addon.key())
    return Outcome(None, files=files) if files and (root / settings.FILE).is_file() else None


def install(finished: Path, root: Path) -> outputs.Published:
    """Puts the add-on of a finished folder in a project, which is made if there is none."""
    published = outputs.mirror(finished / addon.FOLDER, root / addon.FOLDER, addon.key())
    if not (root / settings.FILE).is_file():
        if (root / settings.FILE).exists():
            raise MomentumError(f"Cannot write {root / settings.FILE}: it is not a file")
        with staged(root) as stage:
            text = settings.new_text(root)
            (stage / settings.FILE).write_text(text, "utf-8", "replace", newline="")
        published.files.append(root / settings.FILE)
    return published
