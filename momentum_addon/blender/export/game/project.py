"""The Godot project round a game's levels."""

import json
import re
from pathlib import Path

from ....common.findings import MomentumError
from ..disk import outputs
from ..disk.files import require_writable, staged
from ..jobs import PROJECT, Job, Outcome
from . import addon

SETTINGS = "project.godot"
CONFIG_VERSION = 5  # Godot 4's
# With Blender's importer on, Godot would ask where Blender is if a .blend lay in the project.
NEW_SETTINGS = """config_version=5

[application]

config/name={name}
run/main_scene="res://addons/momentum/game/menu.tscn"

[display]

window/size/viewport_width=1280
window/size/viewport_height=720

[filesystem]

import/blender/enabled=false

[rendering]

textures/default_filters/anisotropic_filtering_level=3
anti_aliasing/quality/msaa_3d=2
"""


def root_of(out: Path) -> Path:
    """The project that Godot would see a folder in, or else the folder itself. A second
    `project.godot` would make Godot pass over it."""
    for steps, folder in enumerate((out.resolve(), *out.resolve().parents)):
        if (folder / SETTINGS).is_file():
            return folder if steps else out
        if folder.name.startswith(".") or (folder / ".gdignore").exists():
            break
    return out


def job_for(out: Path) -> Job:
    """The job that makes a game of the levels in `out`, if it can be done."""
    root = root_of(out)
    if (root / SETTINGS).is_file():
        version = re.search(rb"^config_version=(\d+)", (root / SETTINGS).read_bytes(), re.MULTILINE)
        if version and int(version[1]) < CONFIG_VERSION:
            raise MomentumError(f"{root} is a project of Godot 3; the game needs Godot 4")
    require_writable(root)
    return Job(root, root, PROJECT)


def unchanged(root: Path) -> Outcome | None:
    """What would come of the project's job, if it has nothing to do."""
    files = outputs.mirrored(root / addon.FOLDER, addon.key())
    return Outcome(None, files=files) if files and (root / SETTINGS).is_file() else None


def install(finished: Path, root: Path) -> outputs.Published:
    """Puts the add-on of a finished folder in a project, which is made if there is none."""
    published = outputs.mirror(finished / addon.FOLDER, root / addon.FOLDER, addon.key())
    if not (root / SETTINGS).is_file():
        if (root / SETTINGS).exists():
            raise MomentumError(f"Cannot write {root / SETTINGS}: it is not a file")
        name = json.dumps(root.resolve().name or "Momentum", ensure_ascii=False)
        with staged(root) as stage:
            text = NEW_SETTINGS.format(name=name)
            (stage / SETTINGS).write_text(text, "utf-8", "replace", newline="")
        published.files.append(root / SETTINGS)
    return published
