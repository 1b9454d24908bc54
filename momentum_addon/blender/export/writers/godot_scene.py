"""Writes a Godot 4 scene round a track's GLB."""

import json
from collections import Counter
from itertools import pairwise
from pathlib import Path

import bpy
import numpy as np
from numpy.typing import ArrayLike

from ....common.arrays import Floats
from ....common.json_values import Json, y_up
from ....sim.road.course import PAD_HEIGHT
from ....track.layers.mesher.meshing import Detail
from ....track.layers.strips import StripChunk
from ...base.shown import triangle_corners
from ...course.scenery import MeshScenery
from ..level import LOD_DISTANCES, Level, LevelChunk
from ..lightmaps.uv_map import SIZE
from .godot_curve import curve_of
from .tscn import SceneFile, placed, text, value

GATE_DEPTH = 6.0  # m; more than a car at 300 m/s moves in one of Godot's physics ticks
GATE_MARGIN = 1.0  # m beyond the road on each side, and below it
BAKE_INTERVAL = 1.1  # m; just over the spacing of rows, so that Godot bakes as evenly
LOD_MARGIN = 1.0  # m round LOD0 that holds the other levels
SCENERY_LAYERS = 0b11  # the road is on the first alone, so a query of the second passes it by
UNHINTED_SIZE = 64  # texels along the lightmap of a mesh that Godot did not unwrap itself

# Godot's own LODs and its 16-bit positions would both open cracks between chunks.
IMPORT_SETTINGS = """[remap]

importer="scene"
importer_version=1

[params]

meshes/generate_lods=false
meshes/force_disable_compression=true
"""


def write(level: Level, document: Json, folder: Path, stem: str) -> None:
    scene = SceneFile()
    about = {"metadata/track_name": text(level.name), "metadata/car": json.dumps(document["car"])}
    scene.root(stem, "Node3D", about)
    scene.instance("Model", f"{stem}.glb", is_editable=True)
    _add_lods(scene, level)
    _add_collision(scene, level)
    _add_paths(scene, level, document)
    _add_markers(scene, document)
    scene.write(folder / f"{stem}.tscn")
    (folder / f"{stem}.glb.import").write_text(IMPORT_SETTINGS, "utf-8", newline="\n")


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


def _add_collision(scene: SceneFile, level: Level) -> None:
    """Each body has one shape, because a sliding body hops at a border between two."""
    at_origin = {"position": value("Vector3", y_up(level.origin))}
    road = [mesh.vertices[mesh.triangles] for _, mesh in level.meshes(Detail.COLLISION)]
    scene.node("Collision", "StaticBody3D", at_origin)
    _add_triangles(scene, "Collision/Shape", np.concatenate(road))
    scene.node("Scenery", "StaticBody3D", at_origin | {"collision_layer": str(SCENERY_LAYERS)})
    if isinstance(scenery := level.course.scenery, MeshScenery):
        _add_triangles(scene, "Scenery/Shape", scenery.corners)


def _add_triangles(scene: SceneFile, path: str, corners: Floats) -> None:
    faces = y_up(corners[:, ::-1].reshape(-1, 3))  # Godot's fronts run clockwise
    data = {"data": value("PackedVector3Array", faces), "backface_collision": "true"}
    scene.node(path, "CollisionShape3D", {"shape": scene.resource("ConcavePolygonShape3D", data)})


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


def _add_markers(scene: SceneFile, document: Json) -> None:
    def gate(path: str, place: Json) -> None:
        side = place["width"] + 2 * GATE_MARGIN  # as high as it is wide, to fill a tube
        _add_area(scene, path, place, (side, side, GATE_DEPTH), side / 2 - GATE_MARGIN)

    def members(key: str, name: str) -> list[tuple[str, Json]]:
        scene.node(key.title(), "Node3D")
        return [(f"{key.title()}/{name}{n}", place) for n, place in enumerate(document[key], 1)]

    gate("Start", document["start"])
    gate("Finish", document["finish"])
    for path, place in members("checkpoints", "Checkpoint"):
        gate(path, place)
    for path, place in members("pads", "Pad"):
        _add_area(scene, path, place, (place["width"], PAD_HEIGHT, place["length"]), PAD_HEIGHT / 2)
    for path, place in members("grid", "Slot"):
        scene.node(path, "Marker3D", placed(place))
    for path, place in members("anchors", "Anchor"):
        scene.node(path, "Marker3D", {"position": value("Vector3", place["position"])})


def _add_area(scene: SceneFile, path: str, place: Json, size: ArrayLike, lift: float) -> None:
    scene.node(path, "Area3D", placed(place))
    shape = scene.resource("BoxShape3D", {"size": value("Vector3", size)})
    position = value("Vector3", (0, lift, 0))
    scene.node(f"{path}/Shape", "CollisionShape3D", {"position": position, "shape": shape})
