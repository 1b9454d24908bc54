"""Every difference between the supported Blender versions."""

import bpy
import numpy as np

from ..track.arrays import Floats


def node_tree(owner: bpy.types.Material | bpy.types.World) -> bpy.types.NodeTree:
    if bpy.app.version < (5, 0):
        owner.use_nodes = True
    return owner.node_tree


def set_corner_normals(mesh: bpy.types.Mesh, normals: Floats) -> None:
    if bpy.app.version >= (4, 5):
        attribute = mesh.attributes.new("custom_normal", "FLOAT_VECTOR", "CORNER")
        attribute.data.foreach_set("vector", normals.astype(np.float32).ravel())
    else:
        mesh.normals_split_custom_set(normals.tolist())
