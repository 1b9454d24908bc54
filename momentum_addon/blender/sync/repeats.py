"""Objects that repeat along a track: a mesh of points, and nodes that put an instance on each."""

from hashlib import blake2b

import bpy
import numpy as np
from mathutils import Vector

from ...common.arrays import Floats, cross
from ...track.build import Track
from ...track.layers.repeats import Repeat, repeat_frames
from ..base import units
from . import ownership

SIDES = {"BOTH": (-1, 1), "LEFT": (-1,), "RIGHT": (1,), "CENTER": (0,)}
Frames = tuple[Floats, Floats, Floats]


def carriers(curve: bpy.types.Object) -> list[bpy.types.Object]:
    repeats = curve.momentum.repeats
    return [repeat.carrier for repeat in repeats if ownership.is_owned(repeat.carrier, curve)]


def lay_out(curve: bpy.types.Object, track: Track) -> list[Frames]:
    return [
        repeat_frames(track, Repeat(r.spacing, SIDES[r.side], r.offset, r.height))
        for r in curve.momentum.repeats
    ]


def update_repeats(
    curve: bpy.types.Object, laid_out: list[Frames], origin: Vector, may_create: bool
) -> None:
    """`origin` is in the scene's units, as the points are, so that copies keep their size."""
    for repeat, (position, forward, up) in zip(curve.momentum.repeats, laid_out, strict=True):
        frames = units.to_scene(position), forward, up
        if not ownership.is_owned(repeat.carrier, curve):
            if not may_create:
                continue
            repeat.carrier = _new_carrier(curve, repeat.name)
        carrier = repeat.carrier
        if carrier.location != origin:
            carrier.location = origin
        _set_source(carrier, repeat, may_create)
        digest = blake2b(np.hstack(frames).tobytes(), digest_size=8).hexdigest()
        if carrier.data.get(ownership.DIGEST) != digest and (may_create or carrier.data.users == 1):
            _write_points(ownership.own_mesh(carrier), *frames)
            carrier.data[ownership.DIGEST] = digest


def _write_points(mesh: bpy.types.Mesh, position: Floats, forward: Floats, up: Floats) -> None:
    mesh.clear_geometry()
    if not len(position):
        return
    mesh.vertices.add(len(position))
    mesh.attributes["position"].data.foreach_set("vector", position.astype(np.float32).ravel())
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
    rotation.data.foreach_set("vector", euler.astype(np.float32).ravel())
    mesh.update()


def _set_source(
    carrier: bpy.types.Object, repeat: bpy.types.PropertyGroup, may_create: bool
) -> None:
    modifier = carrier.modifiers.get(ownership.CONSTRAINT)
    if not (modifier and modifier.node_group):
        return
    collection = repeat.collection if repeat.source == "COLLECTION" else None
    if collection and carrier.name in collection.all_objects:
        collection = None  # it would hold itself
    obj = repeat.object if repeat.source == "OBJECT" and repeat.object != carrier else None
    for name, source in (("Object", obj), ("Collection", collection)):
        if modifier.node_group.nodes[name].inputs[name].default_value != source:
            if modifier.node_group.users > 1:
                if not may_create:
                    return
                modifier.node_group = modifier.node_group.copy()
            modifier.node_group.nodes[name].inputs[name].default_value = source


def _new_carrier(curve: bpy.types.Object, name: str) -> bpy.types.Object:
    carrier = ownership.new_object(curve, name or "Repeat", curve.users_collection[0])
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
    carrier.modifiers.new(ownership.CONSTRAINT, "NODES").node_group = tree
    return carrier
