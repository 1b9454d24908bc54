"""Measures the source of a repeat or of supports, placed as their nodes place it."""

from collections.abc import Iterator

import bpy
import numpy as np
from mathutils import Matrix

from ....common.arrays import Floats
from ....track.layers.world.bulk import Bulk
from ...base import modifiers, units
from ...base.curves import scene_matrix
from ...properties.layers.listed import source_of
from ..modules import models
from ..modules.models import ModelPart
from ..track_memory import Around
from .variants import Variant, variants_of

Placed = Iterator[tuple[bpy.types.Object, Matrix]]


def read_bulk(
    stored: bpy.types.PropertyGroup,
    use_variants: bool,
    straddled: float | None,
    known: Around,
    is_hurried: bool,
    rim: float = 0.0,
) -> Bulk:
    if (source := source_of(stored)) is None:
        return Bulk()
    name = source.session_uid, use_variants, stored.use_children, straddled, rim
    key, bulk = known.bulks.get(name, (None, None))
    if bulk and is_hurried:
        return bulk
    placed = (each for variant in variants_of(stored, use_variants) for each in _placed(variant))
    parts = [ModelPart(obj, units.to_meters(matrix)) for obj, matrix in placed]
    known.watched.update(part.obj.session_uid for part in parts)
    boxes = np.concatenate([np.empty((0, 8, 3)), *map(_instanced_by, parts)])
    parts = [part for part in parts if part.obj.type in models.HAS_FACES]
    if (now := models.key_of(parts) + boxes.tobytes()) != key or not bulk:
        faces = models.face_bounds(parts)
        bulk = Bulk.of(
            np.vstack([faces.vertices, *boxes]),
            np.vstack([faces.lows, boxes.min(axis=1)]),
            np.vstack([faces.highs, boxes.max(axis=1)]),
            faces.triangles,
            straddled,
            rim,
        )
        known.bulks[name] = now, bulk
    return bulk


def _placed(variant: Variant) -> Placed:
    root, children = variant
    if isinstance(root, bpy.types.Object):
        origin, objects = scene_matrix(root).translation, [root, *children]
    else:
        origin, objects = root.instance_offset, root.all_objects[:]
    for obj in objects:
        yield obj, (matrix := Matrix.Translation(-origin) @ scene_matrix(obj))
        if obj.instance_type == "COLLECTION" and obj.instance_collection:
            inner = _placed(Variant(obj.instance_collection))
            yield from ((each, matrix @ own) for each, own in inner)


def _instanced_by(part: ModelPart) -> Floats:
    """The corners of a box round each mesh that an object's nodes, particles or elements show."""
    obj, found = part.obj, []
    has_nodes = any(each.type in ("NODES", "PARTICLE_SYSTEM") for each in obj.modifiers)
    if has_nodes or obj.instance_type in ("VERTS", "FACES"):
        with modifiers.evaluated(obj) as seen:
            to_model = part.matrix @ seen.matrix_world.inverted_safe()
            for each in bpy.context.evaluated_depsgraph_get().object_instances:
                if each.is_instance and each.parent == seen and each.object.type == "MESH":
                    matrix = np.array(to_model @ each.matrix_world, dtype=np.float64)
                    found.append(np.array(each.object.bound_box) @ matrix[:3, :3].T + matrix[:3, 3])
    return np.reshape(found, (-1, 8, 3))
