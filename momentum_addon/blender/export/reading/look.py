"""Reads what a game needs, beyond a level's meshes, to look as Blender does."""

import bpy
import numpy as np
from mathutils import Matrix

from ....common.arrays import Floats
from ....track.build import Track
from ...drive.rig import show_body
from ...stage.backdrop import read_backdrop
from .. import as_seen
from ..level import MIRRORED, LevelLook
from ..surfaces import Surfaces
from .placed import to_bake


def read_look(
    scene: bpy.types.Scene, track: Track, origin: Floats, surfaces: Surfaces
) -> LevelLook:
    road = np.vstack([path.position for path in track.paths]) + origin
    body = scene.momentum.car.body
    parts = _parts_of(scene, body) if body else []
    return LevelLook(read_backdrop(scene, road), surfaces.originals, parts)


def _parts_of(
    scene: bpy.types.Scene, body: bpy.types.Object
) -> list[tuple[bpy.types.Mesh, Matrix]]:
    """The meshes of the user's car body, with their matrices. Their materials are not checked yet,
    since a fault in one matters only to the `game` target."""
    empty = bpy.data.objects.new("Body", None)
    scene.collection.objects.link(empty)
    show_body(empty, body)
    parts = []
    for instance in bpy.context.evaluated_depsgraph_get().object_instances:
        obj = instance.object
        if instance.is_instance and instance.parent.original == empty and obj.type == "MESH":
            mesh = bpy.data.meshes.new_from_object(obj)
            for slot, own in enumerate(obj.material_slots[: len(mesh.materials)]):
                mesh.materials[slot] = own.material and own.material.original
            baked = to_bake(instance.matrix_world) or Matrix()
            as_seen.transform(mesh, baked)
            mesh[MIRRORED] = baked.is_negative
            parts.append((mesh, instance.matrix_world @ baked.inverted()))
    bpy.data.batch_remove([empty.instance_collection, empty])
    return [part for part in parts if part[0].polygons]
