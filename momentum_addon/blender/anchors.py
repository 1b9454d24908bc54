"""Hook anchors: empties that any track in the scene can use."""

import bpy
from mathutils import Vector

from ..sim.vec import Vec
from .curves import world_matrix


def add_anchor(collection: bpy.types.Collection, location: Vector) -> bpy.types.Object:
    anchor = bpy.data.objects.new("Anchor", None)
    anchor.empty_display_type = "SPHERE"
    anchor.empty_display_size = 2.0
    anchor.location = location
    anchor.momentum.is_anchor = True
    collection.objects.link(anchor)
    return anchor


def anchor_positions(scene: bpy.types.Scene, curve: bpy.types.Object) -> list[Vec]:
    """In the curve's track space."""
    origin = world_matrix(curve).translation
    anchors = (obj for obj in scene.objects if obj.momentum.is_anchor)
    return sorted((world_matrix(anchor).translation - origin).to_tuple() for anchor in anchors)
