"""Writes the Godot 4 scene that instances a track's GLB, and adds its collision and markers."""

import json
import shutil
from collections import Counter
from itertools import pairwise
from pathlib import Path

import bpy
import numpy as np

from ....common.arrays import Floats
from ....common.json_values import Json, y_up
from ....course.markers import GRID_SETBACK
from ....sim.road.course import PAD_HEIGHT
from ....track.layers.mesher.meshing import Detail
from ....track.layers.strips import StripChunk
from ...base.shown import triangle_corners
from ...course.scenery import MeshScenery
from ..level import LOD_DISTANCES, Level, LevelChunk
from ..lightmaps.uv_map import SIZE
from . import godot_lights, godot_shape
from .godot_areas import AreaBox, FreeSpace, box_over
from .godot_copies import CopyGroup
from .godot_curve import curve_of
from .props.nodes import SCENERY_LAYERS
from .props.scene import add_props
from .tscn import SceneFile, basis_of, metadata, placed, text, value

GATE_DEPTH = 6.0  # m; more than a car at 300 m/s moves in one of Godot's physics ticks
GATE_LEAD = 0.25  # m of a gate's depth before the line; the car on pole must be outside it
GATE_SHARE = 0.96  # of the road's width, so that one box fits between the walls of a bend
GATE_MARGIN = 1.0  # m by which a gate is higher than the road is wide, to fill a tube
BAKE_INTERVAL = 1.1  # m; just over the spacing of rows, so that Godot bakes as evenly
LOD_MARGIN = 1.0  # m added to LOD0's bounding box, so that it holds the other LODs
UNHINTED_SIZE = 64  # texels along the lightmap of a mesh that Godot did not unwrap itself

# Godot's own LODs and its 16-bit positions would both open cracks between chunks.
IMPORT_SETTINGS = """[remap]

importer="scene"
importer_version=1

[params]

meshes/generate_lods=false
meshes/force_disable_compression=true
import_script/path={script}
"""
IMPORT_SCRIPT = Path(__file__).with_name("godot_import.gd")


def write(level: Level, groups: list[CopyGroup], document: Json, folder: Path, stem: str) -> None:
    scene = SceneFile()
    about = metadata(document, "car", "properties", "sections", "strips")
    scene.root(stem, "Node3D", {"metadata/track_name": text(level.name)} | about)
    scene.instance("Model", f"{stem}.glb", is_editable=True)
    _add_lods(scene, level)
    for name, copies, reach in groups:
        about = {"metadata/name": text(copies[0].owner.name)}
        scene.node(f"Model/{name}", "", {"visibility_range_end": str(reach)} | about)
    for entry in document["objects"]:
        scene.node(f"Model/{entry['node']}", "", metadata(entry, "name", "properties"))
    solid = _add_collision(scene, level, folder / f"{stem}.scenery.res")
    _add_paths(scene, level, document)
    space = FreeSpace(y_up(solid + level.origin), document)
    _add_markers(scene, document, space)
    godot_lights.add(scene, level.lamps)
    add_props(scene, level, document, space)
    scene.write(folder / f"{stem}.tscn")
    script = f"{stem}.import.gd"
    shutil.copyfile(IMPORT_SCRIPT, folder / script)
    settings = IMPORT_SETTINGS.format(script=text(script))
    (folder / f"{stem}.glb.import").write_text(settings, "utf-8", newline="\n")


def _add_lods(scene: SceneFile, level: Level) -> None:
    """Sets the range of each LOD. Godot measures to the middle of each mesh's box, so a chunk's
    levels are given one box. Otherwise there would be distances at which two show, or none."""
    coarser = Counter(p.name for d in (Detail.LOD1, Detail.LOD2) for p in level.pieces_with(d))
    roads = {piece.chunk.block: piece for piece in level.pieces}
    for piece in level.pieces_with(Detail.LOD0):
        # A strip clears only the road's level of the same number, so the two change together.
        chunk = piece.chunk if isinstance(piece, LevelChunk) else None
        boxed = roads.get(chunk.block, piece) if isinstance(chunk, StripChunk) else piece
        corners = y_up(triangle_corners(boxed.mesh).reshape(-1, 3))
        low, high = corners.min(axis=0) - LOD_MARGIN, corners.max(axis=0) + LOD_MARGIN
        distances = (0.0, *LOD_DISTANCES[: coarser[piece.name]], 0.0)
        for number, (begin, end) in enumerate(pairwise(distances)):
            properties = {
                "custom_aabb": value("AABB", (low, high - low)),
                "visibility_range_begin": str(begin),
                "visibility_range_end": str(end),
            }
            if level.use_lightmap:
                size = bpy.data.objects[f"{piece.name}_LOD{number}"].data[SIZE]
                properties |= {"gi_mode": "1", "gi_lightmap_texel_scale": str(size / UNHINTED_SIZE)}
            scene.node(f"Model/{piece.name}/{piece.name}_LOD{number}", "", properties)


def _add_collision(scene: SceneFile, level: Level, scenery_file: Path) -> Floats:
    """Adds a body for the road and one for the scenery, and returns the triangles of both. Each has
    a single shape, because a sliding body hops at a border between two."""
    at_origin = {"position": value("Vector3", y_up(level.origin))}
    road = np.concatenate(
        [own.vertices[own.triangles] for _, own in level.meshes(Detail.COLLISION)]
    )
    data = {"data": value("PackedVector3Array", _faces(road)), "backface_collision": "true"}
    scene.node("Collision", "StaticBody3D", at_origin)
    scene.node(
        "Collision/Shape", "CollisionShape3D", {"shape": scene.resource(godot_shape.KIND, data)}
    )
    if not isinstance(scenery := level.course.scenery, MeshScenery):
        return road
    scene.node("Scenery", "StaticBody3D", at_origin | {"collision_layer": str(SCENERY_LAYERS)})
    godot_shape.write(_faces(scenery.corners), scenery_file)
    shape = scene.external(godot_shape.KIND, scenery_file.name)
    scene.node("Scenery/Shape", "CollisionShape3D", {"shape": shape})
    return np.concatenate([road, scenery.corners])


def _faces(corners: Floats) -> Floats:
    return y_up(corners[:, ::-1].reshape(-1, 3))  # Godot's fronts run clockwise


def _add_paths(scene: SceneFile, level: Level, document: Json) -> None:
    scene.node("Paths", "Node3D")
    for path, entry in zip(level.course.track.paths, document["paths"], strict=True):
        curve = curve_of(path)
        points = np.stack([curve.handle_in, curve.handle_out, curve.position + level.origin], 1)
        data = (
            f'{{\n"points": {value("PackedVector3Array", y_up(points))},\n'
            f'"tilts": {value("PackedFloat32Array", curve.tilt)}\n}}'
        )
        properties = {
            "closed": json.dumps(path.closed),
            "bake_interval": str(BAKE_INTERVAL),
            "_data": data,
            "point_count": str(len(points)),
        }
        resource = scene.resource("Curve3D", properties)
        scene.node(f"Paths/{entry['name']}", "Path3D", {"curve": resource})


def _add_markers(scene: SceneFile, document: Json, space: FreeSpace) -> None:
    def gate(path: str, place: Json) -> None:
        width, height = GATE_SHARE * place["width"], place["width"] + GATE_MARGIN
        box = box_over(width, height, GATE_LEAD, GATE_DEPTH - GATE_LEAD)
        shaped = space.round_pipe if space.is_on_outer_pipe(place) else space.boxes
        _add_area(scene, path, place, shaped(place, box))

    def members(key: str, name: str) -> list[tuple[str, Json]]:
        scene.node(key.title(), "Node3D")
        return [(f"{key.title()}/{name}{n}", place) for n, place in enumerate(document[key], 1)]

    gate("Start", _ahead_of_grid(document))
    gate("Finish", document["finish"])
    for path, place in members("checkpoints", "Checkpoint"):
        gate(path, place)
    for path, place in members("pads", "Pad"):
        box = box_over(place["width"], PAD_HEIGHT, place["length"] / 2, place["length"] / 2)
        _add_area(scene, path, place, space.boxes(place, box))
    for path, place in members("grid", "Slot"):
        scene.node(path, "Marker3D", placed(place))
    for path, place in members("anchors", "Anchor"):
        position = {"position": value("Vector3", place["position"])}
        scene.node(path, "Marker3D", position | metadata(place, "name", "properties"))


def _ahead_of_grid(document: Json) -> Json:
    """The place of the Start area. That is the start line, unless an open track is so short behind
    it that the grid stands over it; the area is then just ahead of the grid."""
    start, pole = document["start"], document["grid"][0]
    if document["paths"][0]["closed"] or pole["distance"] < start["distance"] - GRID_SETBACK + 0.01:
        return start
    position = pole["position"] + basis_of(pole) @ (-pole["lateral"], 0, -GRID_SETBACK)
    return start | pole | {"position": position, "distance": pole["distance"] + GRID_SETBACK}


def _add_area(scene: SceneFile, path: str, place: Json, boxes: list[AreaBox]) -> None:
    about = metadata(place, "path", "name", "kind", "boosts", "properties")
    scene.node(path, "Area3D", placed(place) | about)
    for number, (low, high) in enumerate(boxes, 1):
        shape = scene.resource("BoxShape3D", {"size": value("Vector3", high - low)})
        properties = {"position": value("Vector3", (low + high) / 2), "shape": shape}
        scene.node(f"{path}/Shape{number if number > 1 else ''}", "CollisionShape3D", properties)
