"""Meshes as they are displayed, with their modifiers and instances."""

from collections.abc import Iterator

import bpy
import numpy as np
from mathutils import Vector

from ...common.arrays import Floats
from . import units
from .curve_data import column, indices


def shown_meshes(
    members: set[bpy.types.Object], origin: Vector
) -> Iterator[tuple[bpy.types.Object, bpy.types.Mesh, Floats]]:
    """Each displayed object of these, with its mesh and its matrix into track space. A mesh is
    valid only until the next is given."""
    for instance in bpy.context.evaluated_depsgraph_get().object_instances if members else ():
        obj = instance.object
        source = instance.parent if instance.is_instance else obj
        if source.original in members and obj.type == "MESH":
            matrix = np.array(units.to_meters(instance.matrix_world), dtype=np.float64)
            matrix[:3, 3] -= origin
            mesh = obj.data if obj.data.polygons else obj.to_mesh()  # it is empty in Edit Mode
            if mesh.polygons:
                yield obj, mesh, matrix
            obj.to_mesh_clear()


def triangle_corners(mesh: bpy.types.Mesh) -> Floats:
    triangles = indices(mesh.loop_triangles, "vertices", 3)
    return column(mesh.vertices, "co", 3)[triangles]
