"""The Godot project round a game's levels."""

from pathlib import Path

from ..disk.files import staged
from . import addon

SETTINGS = "project.godot"
NEW_SETTINGS = """config_version=5

[application]

config/name="Momentum"
"""
MENU = "game/menu.tscn"
if (addon.SCRIPTS / MENU).exists():
    NEW_SETTINGS += f'run/main_scene="res://addons/momentum/{MENU}"\n'


def root_of(out: Path) -> Path:
    """The project that a folder is in, or else the folder. Godot would pass over a folder of
    a project that had a `project.godot` of its own."""
    return next((up for up in (out, *out.resolve().parents) if (up / SETTINGS).is_file()), out)


def install(out: Path) -> list[str]:
    """Makes a game of the levels in `out`. Returns warnings."""
    root = root_of(out)
    with staged(root) as stage:
        for name, data in addon.files().items():
            (stage / addon.FOLDER / name).parent.mkdir(parents=True, exist_ok=True)
            (stage / addon.FOLDER / name).write_bytes(data)
        if not (root / SETTINGS).exists():
            (stage / SETTINGS).write_text(NEW_SETTINGS, "utf-8", newline="")
    return []
