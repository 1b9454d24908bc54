"""What an export remembers."""

import os
from collections.abc import Collection
from pathlib import Path

import bpy
from bpy.props import BoolProperty, EnumProperty, StringProperty

from ..base import compat
from .fields import EnumItems, store

TARGETS: EnumItems = (
    (
        "GLTF",
        "glTF",
        "A GLB of the road, markers and scenery, with LODs and collision beside it",
        1,
    ),
    ("GODOT", "Godot", "A scene to instance, with collision, LODs, paths and checkpoints", 2),
    ("UNITY", "Unity", "An FBX in meters with LOD groups, and another for collision", 3),
    ("UNREAL", "Unreal", "An FBX in centimeters with LOD groups, and another for collision", 4),
    ("OBJ", "OBJ", "An OBJ of the road, markers and scenery, with LODs and collision beside it", 5),
    ("GAME", "Godot Game", "A Godot project that opens and plays, with a menu, bots and a HUD", 6),
)
VARIANT_ITEMS: EnumItems = (  # the numbers are bits
    ("REVERSE", "Reverse", "Also write each track to be driven backward, if that passes Check", 1),
    ("MIRROR", "Mirror", "Also write each level's mirror image, if that passes Check", 2),
)
VARIANTS = {
    "name": "Variants",
    "description": "Export these versions of each track too. Shift-click to choose both",
    "items": VARIANT_ITEMS,
}
LIGHTMAP = {
    "name": "Lightmap UVs",
    "description": "Give every LOD a second UV map without overlaps, for baked lighting",
}


def variant_names(chosen: Collection[str]) -> tuple[str, ...]:
    """The chosen items of `VARIANT_ITEMS`, in order and as the command line spells them."""
    return tuple(identifier.lower() for identifier, *_ in VARIANT_ITEMS if identifier in chosen)


class MomentumExport(bpy.types.PropertyGroup):
    """The settings of a scene's last export: `Scene.momentum.export`."""

    folder: StringProperty(
        name="Folder",
        description="Export into a subfolder of this, named after the .blend file",
        subtype="DIR_PATH",
        options=compat.RELATIVE_PATH,
    )
    target: EnumProperty(
        name="Target", description="Choose the engine or format", items=TARGETS, options=set()
    )
    use_lightmap: BoolProperty(**LIGHTMAP, options=set())
    variants: EnumProperty(**VARIANTS, options={"ENUM_FLAG"})

    def remember(self, directory: str, resolved: Path, **settings: object) -> None:
        store(self, **settings)
        # The file browser makes a path absolute; one that was relative stays so.
        if os.path.normpath(bpy.path.abspath(self.folder)) != os.path.normpath(resolved):
            self.folder = directory
