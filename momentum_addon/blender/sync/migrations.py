"""Brings what an earlier release stored on a track up to the current data version."""

from collections.abc import Callable

import bpy
import numpy as np

from ...track.build import Track
from ...track.layers.layer import Instances
from ...track.layers.mesher.meshing import Detail
from ...track.layers.recognition import SavedMesh, holds_instances, recognise
from ..base import units
from ..base.curves import column
from ..properties.track import DATA_VERSION
from . import material_sets, reconciler, stored_layers
from .locations import CurveEdit


def migrate(curve: bpy.types.Object, track: Track, edit: CurveEdit) -> None:
    """Takes each step from the track's version. None makes or removes a datablock."""
    stored = curve.momentum
    while 0 < stored.data_version < DATA_VERSION:
        STEPS[stored.data_version](curve, track, edit)
        stored.data_version += 1


def _renew_keys(curve: bpy.types.Object, track: Track, edit: CurveEdit) -> None:
    """Gives a new key to each mesh that was built for the track as it is, so that what the user
    did to it stays. The others keep keys that match nothing, and the next rebuild rewrites them."""
    stats, chunks = curve.momentum.stats, track.chunks()
    if not reconciler.is_built_in_scene_unit(curve):
        return
    is_edited = edit.before != edit.after or not np.isclose(stats.length, track.main.length, 1e-6)
    is_road_stale, current_keys = False, set()
    for level in stored_layers.read_layers(curve):
        meshes = [obj.data for obj in level.objects()]
        if not (meshes and level.is_shown):
            continue
        wanted = reconciler.wanted_of(level, level.layer.stretches(track, chunks), edit)
        fresh = list(level.layer.build(wanted.stretches, level.detail))
        saved = [_read(mesh) for mesh in meshes]
        if isinstance(first := next(iter(fresh), None), Instances):
            found = {0: 0} if holds_instances(saved[0], first, is_edited or is_road_stale) else {}
        else:
            found = recognise(saved, [m for m in fresh if not isinstance(m, Instances)], is_edited)
            keys = [mesh.get(reconciler.KEY) for mesh in meshes]
            if level.detail is Detail.LOD0:
                is_road_stale = len(found) < len(fresh)
                current_keys = {keys[index] for index in found}
            # All levels of a chunk had one key, unless some waited for the end of Edit Mode.
            found = {index: found[index] for index in found if keys[index] in current_keys}
        for index, number in found.items():
            meshes[index][reconciler.KEY] = wanted.keys[number]
            if is_road_stale and level.layer.uses_material_sets:
                material_sets.put_on(curve, meshes[index], wanted.set_numbers[number])


def _read(mesh: bpy.types.Mesh) -> SavedMesh:
    corners = np.empty(len(mesh.loops), dtype=np.int32)
    mesh.loops.foreach_get("vertex_index", corners)
    uv_map = mesh.uv_layers.get("UVMap")
    return SavedMesh(
        vertices=units.to_metres(column(mesh.vertices, "co", 3)),
        corners=corners.astype(np.int64),
        uvs=column(uv_map.uv, "vector", 2) if uv_map else np.empty((0, 2)),
        figures=tuple(mesh.get(reconciler.FIGURES, reconciler.NO_FIGURES)),
    )


# By the version that each step starts from.
STEPS: dict[int, Callable[[bpy.types.Object, Track, CurveEdit], None]] = {1: _renew_keys}
