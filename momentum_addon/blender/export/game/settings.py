"""A game's `project.godot`."""

import json
import re
from pathlib import Path

FILE = "project.godot"
CONFIG_VERSION = 5  # Godot 4's
# With Blender's importer on, Godot would ask where Blender is if a .blend lay in the project.
# In Godot's own physics, a sliding body may snag on the edges between the road's triangles.
_NEW = """config_version=5

[application]

config/name={name}
run/main_scene="res://addons/momentum/game/menu.tscn"

[display]

window/size/viewport_width=1280
window/size/viewport_height=720

[filesystem]

import/blender/enabled=false

[physics]

3d/physics_engine="Jolt Physics"

[rendering]

textures/default_filters/anisotropic_filtering_level=3
anti_aliasing/quality/msaa_3d=2
"""
_GODOTS_OWN = re.compile(r";|config/features=|$")  # lines that Godot adds by itself


def new_text(root: Path) -> str:
    """A new `project.godot`. The game takes its folder's name, by which Godot keeps saved times."""
    return _NEW.format(name=json.dumps(root.resolve().name or "Momentum", ensure_ascii=False))


def is_for_godot_3(root: Path) -> bool:
    version = re.search(r"^config_version=(\d+)", _read(root), re.MULTILINE)
    return bool(version and int(version[1]) < CONFIG_VERSION)


def are_unchanged(root: Path) -> bool:
    ours = new_text(root).splitlines()
    return all(line in ours or _GODOTS_OWN.match(line) for line in _read(root).splitlines())


def _read(root: Path) -> str:
    return (root / FILE).read_text("utf-8", "replace") if (root / FILE).is_file() else ""
