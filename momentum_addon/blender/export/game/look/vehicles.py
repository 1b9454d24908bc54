"""Writes the add-on's vehicles, from the same objects that a drive in Blender shows."""

from pathlib import Path

import bpy
import numpy as np

from .....sim.base.tuning import VehicleKind
from ....drive import rig
from ....drive.drive_objects import GHOSTS
from ....look import graph
from ....look.materials import new_material
from ....look.palettes import RACERS
from ....look.vehicles import bodywork
from ... import exporters
from ...writers import stand_ins
from ...writers.tscn import SceneFile, text
from .shaders import ShaderMaterials, color

FOLDER = "look/generated"
JETS = ("Flames", "Trails")


def write(addon_folder: Path) -> None:
    """Writes a scene for each kind of vehicle. It starts from an empty file, so that no change
    that a user has made to a shader gets into what all tracks share."""
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    folder = addon_folder / FOLDER
    folder.mkdir(parents=True, exist_ok=True)
    for kind in VehicleKind:
        _write_vehicle(kind, folder / f"{kind.name.lower()}.tscn")
    _write_hologram(folder / "hologram.tscn")
    (folder / "rig.gd").write_text(_constants(), "utf-8", newline="\n")


def _write_vehicle(kind: VehicleKind, file: Path) -> None:
    stand_ins.clear()
    root = rig.Rig(bpy.context.scene.collection, "Part", 0, vehicle=kind).root
    bpy.data.objects.remove(root)
    scene = SceneFile()
    materials = ShaderMaterials(scene, file.parent, file.stem)
    scene.root(kind.name.title().replace("_", ""), "Node3D")
    scene.instance("Parts", f"{file.stem}.glb", is_editable=True)
    for part in list(bpy.data.objects):
        part.name, part.scale = part.name.removeprefix("Part "), (1, 1, 1)
        if part.name in JETS and not bodywork(kind).has_jets:
            bpy.data.objects.remove(part)
            continue
        if part.data.shape_keys:  # Godot gives blend shapes tangents, and fails to without UVs
            part.data.uv_layers.new()
        properties = {} if part.visible_shadow else {"cast_shadow": "0", "visible": "false"}
        for surface, slot in enumerate(sorted({f.material_index for f in part.data.polygons})):
            material = part.data.materials[slot]
            is_tinted = np.allclose(graph.inputs_of(material)["Color"].default_value[:3], RACERS[0])
            own = {"resource_local_to_scene": "true"} if is_tinted else {}
            made = materials.surface(material, material.name.partition(".")[0], own)
            properties[f"surface_material_override/{surface}"] = made
        scene.node(f"Parts/{part.name}", "", properties)
    exporters.glb(file.with_suffix(".glb"), with_shape_keys=True)
    scene.write(file)


def _write_hologram(file: Path) -> None:
    """Writes a scene that only holds the material of a ghost."""
    scene = SceneFile()
    materials = ShaderMaterials(scene, file.parent, file.stem)
    material = materials.surface(new_material("GHOST"), "Ghost", {})
    scene.root("Hologram", "MeshInstance3D", {"material_override": material})
    scene.write(file)


def _constants() -> str:
    names = ", ".join(text(kind.name.lower()) for kind in VehicleKind)
    colors = "".join(f"\t{color(own)},\n" for own in RACERS)
    ghost_colors = "".join(f"\t{color(own)},\n" for own in GHOSTS)
    return (
        "## How Blender shows a racer. Lengths are in meters. Each export writes this afresh.\n\n"
        f"const KINDS: Array[String] = [{names}]\n"
        f"const COLORS: Array[Color] = [\n{colors}]\n"
        f"const GHOST_COLORS: Array[Color] = [\n{ghost_colors}]\n"
        f"const IDLE_FLAME := {rig.FLAME[0]}\n"
        f"const FULL_FLAME := {rig.FLAME[1]}\n"
    )
