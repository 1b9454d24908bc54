"""The frame that Blender shows on a curve, measured on geometry that Blender sweeps along it."""

import bpy
import numpy as np

from support import scene
from support.reference import degrees_between

HALF_WIDTH = 0.5  # of the swept strip, in the curve's own units


def _strip():
    """A line from left to right, for a bevel or a sweep."""
    profile = bpy.data.objects.new("Strip", bpy.data.curves.new("Strip", "CURVE"))
    line = profile.data.splines.new("POLY")
    line.points.add(1)
    line.points.foreach_set("co", [-HALF_WIDTH, 0, 0, 1, HALF_WIDTH, 0, 0, 1])
    bpy.context.collection.objects.link(profile)
    return profile


def _sweep(obj, profile):
    tree = bpy.data.node_groups.new("Sweep", "GeometryNodeTree")
    for way in ("INPUT", "OUTPUT"):
        tree.interface.new_socket("Geometry", in_out=way, socket_type="NodeSocketGeometry")
    kinds = ("GeometryNodeObjectInfo",) * 2 + ("GeometryNodeCurveToMesh", "NodeGroupOutput")
    path, across, sweep, end = map(tree.nodes.new, kinds)
    for node, source, socket in ((path, obj, 0), (across, profile, 1)):
        node.inputs[0].default_value = source
        tree.links.new(node.outputs["Geometry"], sweep.inputs[socket])
    tree.links.new(sweep.outputs[0], end.inputs[0])
    swept = bpy.data.objects.new("Swept", bpy.data.meshes.new("Swept"))
    swept.modifiers.new("Sweep", "NODES").node_group = tree
    return swept


def cross_sections(obj):
    """The middle of each ring of a swept strip, and the way to its right end, in the world."""
    bpy.context.view_layer.update()
    profile = _strip()
    if obj.type == "CURVES" or any(modifier.type == "NODES" for modifier in obj.modifiers):
        swept = _sweep(obj, profile)
    else:
        swept = bpy.data.objects.new("Swept", obj.data.copy())
        swept.data.bevel_mode, swept.data.bevel_object = "OBJECT", profile
        for modifier in obj.modifiers:
            copy = swept.modifiers.new(modifier.name, modifier.type)
            for field in modifier.bl_rna.properties:
                if not field.is_readonly:
                    setattr(copy, field.identifier, getattr(modifier, field.identifier))
    bpy.context.collection.objects.link(swept)
    mesh = swept.evaluated_get(bpy.context.evaluated_depsgraph_get()).to_mesh()
    matrix = np.array(obj.matrix_world)
    ends = scene.array(mesh.vertices, "co", 3).astype(float) @ matrix[:3, :3].T + matrix[:3, 3]
    bpy.data.batch_remove([swept, profile])
    hand = -1 if obj.matrix_world.is_negative else 1
    return (ends[::2] + ends[1::2]) / 2, hand * (ends[1::2] - ends[::2])


def differences(track, sections, either_way=False):
    """Degrees of roll between a track's main line and each of those cross-sections."""
    middles, across = sections
    road = scene.addon("blender.sync.tracks").read(track).main
    unit = bpy.context.scene.unit_settings.scale_length
    _, rows, _ = road.project((middles - np.array(track.matrix_world.translation)) * unit)
    across = across - rows.forward * (across * rows.forward).sum(axis=1, keepdims=True)
    degrees = degrees_between(across, rows.binormal)
    return np.minimum(degrees, 180 - degrees) if either_way else degrees
