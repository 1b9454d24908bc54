"""What each target gets, by its engine's conventions."""

import json
from collections.abc import Callable, Iterable
from pathlib import Path

from ...common.findings import MomentumError
from ...track.layers.mesher.meshing import Detail
from ...track.ribbon.settings import MAX_TRIANGLES
from . import exporters, godot_scene, stand_ins
from .level import Level
from .surfaces import unpack_textures
from .track_json import track_document

LODS = (Detail.LOD0, Detail.LOD1, Detail.LOD2)
MAX_OBJ_PROPS = 20_000  # each takes that exporter some 100 kB

Exporter = Callable[[Path], None]


def write_level(level: Level, target: str, folder: Path, stem: str) -> list[str]:
    """Returns warnings."""
    document = track_document(level)
    text = json.dumps(document, separators=(",", ":"), allow_nan=False)
    (folder / f"{stem}.track.json").write_text(text, "utf-8")
    warnings = []
    if target in ("obj", "unity", "unreal"):
        meshes = [piece.mesh for piece in level.pieces] + [prop.mesh for prop in level.props]
        warnings = unpack_textures(meshes, folder / "textures" / stem)
    match target:
        case "gltf":
            _file_per_detail(level, Detail, exporters.glb, folder / f"{stem}.glb")
        case "obj":
            _require_room_in_obj(level)
            _file_per_detail(level, Detail, exporters.obj, folder / f"{stem}.obj")
        case "unreal":
            _file_per_detail(level, Detail, exporters.fbx_for_unreal, folder / f"{stem}.fbx", "SM_")
        case "unity":
            path = folder / f"{stem}.fbx"
            _lod_groups(level, exporters.fbx_for_unity, path)
            _file_per_detail(level, [Detail.COLLISION], exporters.fbx_for_unity, path)
        case "godot":
            _lod_groups(level, exporters.glb, folder / f"{stem}.glb")
            godot_scene.write(level, document, folder, stem)
    return warnings


def _require_room_in_obj(level: Level) -> None:
    triangles = sum(len(prop.mesh.loop_triangles) for prop in level.props)
    if len(level.props) > MAX_OBJ_PROPS or triangles > MAX_TRIANGLES:
        raise MomentumError(
            f"OBJ would repeat the mesh of each of {len(level.props):,} copies, {triangles:,} "
            f"triangles in all; the limit is {MAX_OBJ_PROPS:,} copies and {MAX_TRIANGLES:,} "
            "triangles. Choose another target, or raise a repeat's Spacing"
        )


def _file_per_detail(
    level: Level, details: Iterable[Detail], export: Exporter, path: Path, prefix: str = ""
) -> None:
    """The main file shows the road once, with its props. The others lie in subfolders."""
    for detail in details:
        stand_ins.clear()
        folder = path.parent / ("" if detail is Detail.LOD0 else detail.name.lower())
        suffix = {Detail.LOD0: "", Detail.COLLISION: "_Collision"}.get(detail, f"_{detail.name}")
        stand_ins.add_roads(level, detail, prefix, suffix)
        if detail is Detail.LOD0:
            stand_ins.add_props(level, prefix)
        folder.mkdir(exist_ok=True)
        export(folder / path.name)


def _lod_groups(level: Level, export: Exporter, path: Path) -> None:
    stand_ins.clear()
    groups = [stand_ins.add(piece.name) for piece in level.pieces]
    for detail in LODS:
        roads = stand_ins.add_roads(level, detail, "", f"_{detail.name}")
        for road, group in zip(roads, groups, strict=True):
            road.parent = group
    stand_ins.add_props(level)
    export(path)
