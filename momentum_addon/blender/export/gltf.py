"""Writes a track's GLB and JSON."""

import json
from contextlib import redirect_stdout
from io import StringIO
from pathlib import Path

import bpy
import numpy as np

from .. import tracks
from ..curves import world_matrix
from ..road_objects import chunk_objects
from ..things import read_furniture
from .files import staged
from .track_json import track_document


def export_track(
    scene: bpy.types.Scene, curve: bpy.types.Object, folder: Path, stem: str
) -> list[Path]:
    track = tracks.rebuild(curve)
    origin = np.array(world_matrix(curve).translation, dtype=np.float64)
    anchors = list(read_furniture(scene, curve, track).anchors)
    document = track_document(
        curve.name, track, origin, anchors, scene.momentum.car.hook_range, curve.momentum.stats
    )
    names = f"{stem}.glb", f"{stem}.track.json"
    with staged(folder) as stage:
        _write_glb(curve, stage / names[0])
        (stage / names[1]).write_text(json.dumps(document, separators=(",", ":")), "utf-8")
    return [folder / name for name in names]


def _write_glb(curve: bpy.types.Object, path: Path) -> None:
    """From stand-in objects, so that what the user has hidden or selected does not matter."""
    collection = bpy.data.collections.new("Track")
    bpy.context.scene.collection.children.link(collection)
    try:
        for number, chunk in enumerate(chunk_objects(curve)):
            stand_in = bpy.data.objects.new(f"Road{number:03}", chunk.data)
            stand_in.location = chunk.location
            collection.objects.link(stand_in)
        with redirect_stdout(StringIO()):  # the exporter logs two lines for each mesh
            bpy.ops.export_scene.gltf(
                filepath=str(path), collection=collection.name, export_animations=False
            )
    finally:
        bpy.data.batch_remove([*collection.objects, collection])
