"""Writes road into Blender's meshes."""

import bpy
import numpy as np

from ..track.mesh import RoadMesh
from . import compat


def write_mesh(mesh: bpy.types.Mesh, road: RoadMesh) -> None:
    """Replaces the geometry in place, and keeps the materials."""
    mesh.clear_geometry()
    if not len(road.triangles):
        mesh.update()
        return
    mesh.vertices.add(len(road.vertices))
    mesh.loops.add(road.triangles.size)
    mesh.polygons.add(len(road.triangles))
    # Attributes take a buffer whole, six times faster than `vertices`, `loops` and `uv_layers`.
    attributes = mesh.attributes
    attributes["position"].data.foreach_set("vector", road.vertices.astype(np.float32).ravel())
    attributes[".corner_vert"].data.foreach_set("value", road.triangles.astype(np.int32).ravel())
    mesh.polygons.foreach_set("loop_start", np.arange(0, road.triangles.size, 3, dtype=np.int32))
    slots = attributes.new("material_index", "INT", "FACE")
    slots.data.foreach_set("value", road.surfaces.astype(np.int32))
    mesh.uv_layers.new(name="UVMap", do_init=False)
    attributes["UVMap"].data.foreach_set("vector", road.uvs.astype(np.float32).ravel())
    mesh.update(calc_edges=True)
    compat.set_corner_normals(mesh, road.normals)
