"""The ground that repeats and supports stand on: terrains, and the Scenery collection."""

from collections.abc import Iterator
from zlib import crc32

import bpy
import numpy as np
from mathutils import Vector

from ....common.arrays import Floats
from ....common.findings import MomentumError
from ....track.world.ground import Ground
from ...base import modifiers
from ...base.curve_data import column
from ...base.curves import world_matrix
from ...base.shown import shown_meshes, triangle_corners
from .. import ownership
from ..track_memory import Around

MAX_TRIANGLES = 5_000_000


def terrains_of(curve: bpy.types.Object) -> list[bpy.types.Object]:
    listed = (terrain.object for terrain in curve.momentum.terrains)
    return [obj for obj in listed if obj and obj.type == "MESH" and obj.users_collection]


def in_scenery(scene: bpy.types.Scene) -> set[bpy.types.Object]:
    """The Scenery collection's objects, without markers, props, the car, or what a track makes,
    which would stand on itself."""
    settings = scene.momentum
    objects = settings.scenery.all_objects if settings.scenery else ()
    return {obj for obj in objects if _is_plain(obj) and obj != settings.car.body}


def _is_plain(obj: bpy.types.Object) -> bool:
    stored = obj.momentum if obj.is_property_set("momentum") else None
    is_ours = stored and (stored.data_version or {stored.thing.kind, stored.prop.kind} != {"NONE"})
    return not (is_ours or ownership.is_generated(obj))


def read_ground(curve: bpy.types.Object, known: Around) -> Ground | None:
    """Reads the ground, in world space. That costs little while it has not changed."""
    terrains = terrains_of(curve)
    scenery = in_scenery(bpy.context.scene) - set(terrains)
    known.watched.update(obj.session_uid for obj in (*terrains, *scenery))
    key, total, sums = [], 0, {}
    for address, mesh, matrix in _meshes(terrains, scenery):
        if address not in sums:
            sums[address] = crc32(column(mesh.vertices, "co", 3).data), len(mesh.loops)
        key.append((sums[address], matrix.tobytes()))
        if (total := total + len(mesh.loops) - 2 * len(mesh.polygons)) > MAX_TRIANGLES:
            raise MomentumError(
                f"The terrain and the scenery have over {MAX_TRIANGLES:,} triangles, the limit for "
                "standing things on them; use simpler ones"
            )
    if key != known.ground_key:
        known.ground_key, known.ground = key, ground_of(terrains, scenery)
    return known.ground


def ground_of(terrains: list[bpy.types.Object], scenery: set[bpy.types.Object]) -> Ground | None:
    placed = [_placed(mesh, matrix) for _, mesh, matrix in _meshes(terrains, scenery)]
    corners = np.concatenate([np.empty((0, 3, 3)), *placed])
    corners = corners[np.isfinite(corners).all(axis=(1, 2))]
    return Ground(corners) if len(corners) else None


def _meshes(
    terrains: list[bpy.types.Object], scenery: set[bpy.types.Object]
) -> Iterator[tuple[int, bpy.types.Mesh, Floats]]:
    """Each mesh of the ground, with a number that its copies share, and its matrix. A terrain
    counts even if it is hidden."""
    for obj in terrains:
        matrix = np.array(world_matrix(obj), dtype=np.float64)
        with modifiers.evaluated(obj) as seen:
            yield obj.session_uid, seen.data if seen.data.polygons else seen.to_mesh(), matrix
            seen.to_mesh_clear()
    for obj, mesh, matrix in shown_meshes(scenery, Vector()):
        yield obj.data.as_pointer(), mesh, matrix


def _placed(mesh: bpy.types.Mesh, matrix: Floats) -> Floats:
    corners = triangle_corners(mesh).reshape(-1, 3) @ matrix[:3, :3].T + matrix[:3, 3]
    return corners.reshape(-1, 3, 3)
