"""How an object shows instances: a mesh of points, and nodes that put a copy on each."""

import bpy
import numpy as np

from ...common.arrays import cross
from ...track.layers.layer import Instances
from ..base.meshes import Attributes, set_attribute
from .ownership import MODIFIER

NODE_COUNT = 8


def write_points(mesh: bpy.types.Mesh, instances: Instances) -> Attributes:
    position, forward, up = instances
    mesh.clear_geometry()
    if not len(position):
        return {}
    mesh.vertices.add(len(position))
    written = {"position": set_attribute(mesh.attributes["position"], position)}
    right = cross(forward, up)
    yaw = np.arctan2(right[:, 1], right[:, 0])
    across = np.column_stack([-np.sin(yaw), np.cos(yaw), 0 * yaw])
    euler = np.column_stack(
        [
            np.arctan2(-(up * across).sum(axis=1), (forward * across).sum(axis=1)),
            np.arctan2(-right[:, 2], np.hypot(right[:, 0], right[:, 1])),
            yaw,
        ]
    )
    rotation = mesh.attributes.new("rotation", "FLOAT_VECTOR", "POINT")
    written["rotation"] = set_attribute(rotation, euler)
    mesh.update()
    return written


def modifier_of(obj: bpy.types.Object) -> bpy.types.Modifier | None:
    return obj.modifiers.get(MODIFIER)


def is_edited(modifier: bpy.types.Modifier) -> bool:
    return not modifier.node_group or len(modifier.node_group.nodes) != NODE_COUNT


def unshare(obj: bpy.types.Object) -> None:
    modifier = modifier_of(obj)
    if modifier and modifier.node_group and modifier.node_group.users > 1:
        modifier.node_group = modifier.node_group.copy()


def show_source(
    obj: bpy.types.Object, source: bpy.types.Object | bpy.types.Collection | None, may_create: bool
) -> None:
    modifier = modifier_of(obj)
    if not (modifier and modifier.node_group):
        return
    for name, held in _inputs_for(obj, source).items():
        node = modifier.node_group.nodes.get(name)
        if node and node.inputs[name].default_value != held:
            if modifier.node_group.users > 1 and not may_create:  # shared with the user's copy
                return
            unshare(obj)
            modifier.node_group.nodes[name].inputs[name].default_value = held


def _inputs_for(
    obj: bpy.types.Object, source: bpy.types.Object | bpy.types.Collection | None
) -> dict[str, bpy.types.ID | None]:
    """What the modifier's two source nodes must hold, by name. An object cannot show itself."""
    if isinstance(source, bpy.types.Collection):
        return {"Object": None, "Collection": None if obj.name in source.all_objects else source}
    return {"Object": None if source == obj else source, "Collection": None}


def add_modifier(carrier: bpy.types.Object) -> None:
    tree = bpy.data.node_groups.new("Momentum Repeat", "GeometryNodeTree")
    for direction in ("INPUT", "OUTPUT"):
        tree.interface.new_socket("Geometry", in_out=direction, socket_type="NodeSocketGeometry")

    def add(kind: str, x: int, y: int, name: str = "") -> bpy.types.Node:
        node = tree.nodes.new(kind)
        node.location, node.name = (220 * x, -220 * y), name or node.name
        return node

    points, output = add("NodeGroupInput", 2, -1), add("NodeGroupOutput", 4, 0)
    obj = add("GeometryNodeObjectInfo", 0, 0, "Object")
    obj.inputs["As Instance"].default_value = True
    collection = add("GeometryNodeCollectionInfo", 1, 1, "Collection")
    posed, both = add("GeometryNodeTransform", 1, 0), add("GeometryNodeJoinGeometry", 2, 0)
    rotation = add("GeometryNodeInputNamedAttribute", 2, 1)
    rotation.data_type, rotation.inputs["Name"].default_value = "FLOAT_VECTOR", "rotation"
    instances = add("GeometryNodeInstanceOnPoints", 3, 0)
    for name in ("Geometry", "Rotation", "Scale"):
        tree.links.new(obj.outputs[name], posed.inputs[name])
    for source, target in (
        (posed.outputs[0], both.inputs[0]),
        (collection.outputs[0], both.inputs[0]),
        (both.outputs[0], instances.inputs["Instance"]),
        (points.outputs[0], instances.inputs["Points"]),
        (rotation.outputs["Attribute"], instances.inputs["Rotation"]),
        (instances.outputs[0], output.inputs[0]),
    ):
        tree.links.new(source, target)
    carrier.modifiers.new(MODIFIER, "NODES").node_group = tree
