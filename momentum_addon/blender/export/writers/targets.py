"""What each target gets, by its engine's conventions."""

import json
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

import bpy

from ....common.findings import MomentumError
from ....common.json_values import Json
from ....track.layers.mesher.meshing import Detail
from ....track.ribbon.settings import MAX_TRIANGLES
from .. import exporters
from ..lamps import in_candela
from ..level import Level
from ..reading.selection import CAR, STAGE
from ..surfaces import unpack_textures
from ..track_json import track_document
from . import fbx_paths, godot_copies, godot_scene, stand_ins
from .materials import losses, unity_glow
from .materials.simplifying import MaterialSupport, simplify
from .props.pieces import cut_assemblies
from .props.report import PropSupport, lacking

MAX_OBJ_COPIES = 20_000  # each takes the OBJ exporter about 100 kB

Exporter = Callable[[Path], None]


class Target(NamedTuple):
    suffix: str  # of its main file
    # Takes the level, its track JSON and the main file's path. It may return warnings.
    write: Callable[[Level, Json, Path], list[str] | None]
    has_texture_files: bool  # its models refer to their textures, and do not hold them
    has_one_uv_map: bool = False
    ignores_texture_strength: bool = False
    has_lamps: bool = True
    has_stage: bool = False  # it draws the sky, the floor and the user's car
    props: PropSupport = PropSupport.MESHES
    materials: MaterialSupport = MaterialSupport.IMAGES


def left_behind(level: Level, target: Target) -> dict[str, list[str]]:
    """The names of what was not exported, by the reason."""
    found = {
        why: names
        for why, names in level.left_behind.items()
        if why not in (STAGE, CAR) or not target.has_stage
    }
    if level.lamps and not target.has_lamps:
        found["lights, which this format cannot hold"] = sorted({lamp.name for lamp in level.lamps})
    materials = level.materials() | (level.look.car_materials() if target.has_stage else set())
    return found | losses.of(materials) | lacking(level, target.props)


def write_level(level: Level, target: Target, folder: Path, stem: str) -> list[str]:
    """Writes the track JSON and a target's own files. Returns warnings."""
    document = track_document(level)
    text = json.dumps(document, separators=(",", ":"), allow_nan=False)
    (folder / f"{stem}.track.json").write_text(text, "utf-8")
    materials = level.materials()
    simplify(materials, target.materials)
    if target.ignores_texture_strength:
        unity_glow.bake_strengths(materials)
    if target.has_texture_files:
        unpack_textures(materials, folder / "textures" / stem)
    warnings = target.write(level, document, folder / f"{stem}{target.suffix}") or []
    if target.has_one_uv_map:
        lost = {uv.name for mesh in level.finest_meshes() for uv in mesh.uv_layers if not uv.active}
        warnings += [f"This format holds one UV map, so {uv} is left out" for uv in sorted(lost)]
    return warnings


def _gltf(level: Level, document: Json, path: Path) -> None:
    lamps = [in_candela(lamp) for lamp in level.lamps]
    _file_per_detail(replace(level, lamps=lamps), Detail, exporters.glb, path)


def _godot(level: Level, document: Json, path: Path) -> None:
    """Writes a GLB and a scene. The lamps go in the scene, since a GLB cannot say which cast
    shadows."""
    level = cut_assemblies(level)
    _stage_lod_groups(level)
    groups = godot_copies.groups_of(level.placed)
    godot_copies.gather(groups, stand_ins.add_placed(level))
    exporters.glb(path)
    godot_scene.write(level, groups, document, path.parent, path.stem)


def _unity(level: Level, document: Json, path: Path) -> None:
    export = partial(_fbx, exporters.fbx_for_unity)
    _stage_lod_groups(level)
    stand_ins.add_placed(level)
    stand_ins.add_lamps(level)
    export(path)
    _file_per_detail(level, [Detail.COLLISION], export, path)


def _unreal(level: Level, document: Json, path: Path) -> None:
    """Writes FBX files for Unreal, which knows an LOD group by its type, and its LODs by their
    order."""
    export = partial(_fbx, exporters.fbx_for_unreal)
    for group in _stage_lod_groups(level, "SM_", "_LODs", finest=""):
        group["fbx_type"] = "LodGroup"
    stand_ins.add_placed(level, "SM_")
    stand_ins.add_lamps(level)
    export(path)
    _file_per_detail(level, [Detail.LOD1, Detail.LOD2, Detail.COLLISION], export, path, "SM_")


def _fbx(export: Exporter, path: Path) -> None:
    export(path)
    fbx_paths.make_relative(path)


def _obj(level: Level, document: Json, path: Path) -> None:
    _require_room_in_obj(level)
    _file_per_detail(level, Detail, exporters.obj, path)


# By the identifiers of `properties.export.TARGETS`, in lower case.
TARGETS = {
    "gltf": Target(".glb", _gltf, has_texture_files=False, materials=MaterialSupport.GLTF),
    "godot": Target(
        ".glb",
        _godot,
        has_texture_files=False,
        props=PropSupport.BODIES,
        materials=MaterialSupport.GODOT,
    ),
    "unity": Target(".fbx", _unity, has_texture_files=True, ignores_texture_strength=True),
    "unreal": Target(".fbx", _unreal, has_texture_files=True),
    "obj": Target(".obj", _obj, has_texture_files=True, has_one_uv_map=True, has_lamps=False),
}


def _require_room_in_obj(level: Level) -> None:
    triangles = sum(len(own.mesh.loop_triangles) for own in level.placed if own.mesh)
    if len(level.placed) > MAX_OBJ_COPIES or triangles > MAX_TRIANGLES:
        raise MomentumError(
            f"OBJ would repeat the mesh of each of {len(level.placed):,} copies, {triangles:,} "
            f"triangles in all; the limit is {MAX_OBJ_COPIES:,} copies and {MAX_TRIANGLES:,} "
            "triangles. Choose another target, raise a repeat's Spacing, or hide some scenery"
        )


def _file_per_detail(
    level: Level, details: Iterable[Detail], export: Exporter, path: Path, prefix: str = ""
) -> None:
    """Writes LOD0 and the placed meshes as the main file, and each other level in a subfolder."""
    for detail in details:
        stand_ins.clear()
        folder = path.parent / ("" if detail is Detail.LOD0 else detail.name.lower())
        suffix = {Detail.LOD0: "", Detail.COLLISION: "_Collision"}.get(detail, f"_{detail.name}")
        stand_ins.add_layers(level, detail, prefix, suffix)
        if detail is Detail.LOD0:
            stand_ins.add_placed(level, prefix)
            stand_ins.add_lamps(level)
        elif detail is Detail.COLLISION:
            stand_ins.add_scenery_collision(level, prefix)
        folder.mkdir(exist_ok=True)
        export(folder / path.name)


def _stage_lod_groups(
    level: Level, prefix: str = "", group_suffix: str = "", finest: str = "_LOD0"
) -> Iterable[bpy.types.Object]:
    """Adds each chunk's LODs under a parent. Returns the parents."""
    stand_ins.clear()
    names = (piece.name for piece in level.pieces_with(Detail.LOD0))
    groups = {name: stand_ins.add(f"{prefix}{name}{group_suffix}") for name in names}
    for detail, suffix in ((Detail.LOD0, finest), (Detail.LOD1, "_LOD1"), (Detail.LOD2, "_LOD2")):
        for name, obj in stand_ins.add_layers(level, detail, prefix, suffix).items():
            obj.parent = groups[name]
    return groups.values()
