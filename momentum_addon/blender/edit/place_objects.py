"""Puts markers and props where the user asks."""

from contextlib import suppress

import bpy
from mathutils import Vector

from ...common.findings import MomentumError
from ..base import units
from ..base.curves import world_matrix
from ..props import adding
from ..sync import marker_lists, tracks
from ..sync.markers import settling


def place_marker(
    kind: str, position: Vector, curve: bpy.types.Object, collection: bpy.types.Collection
) -> bpy.types.Object:
    """Adds a marker at a position in the scene's units, or moves the track's one start line."""
    tracks.evaluate(curve)
    for obj in marker_lists.markers_of(curve) if kind == "START" else ():
        if marker_lists.kind_of(obj) == "START":
            obj.matrix_world.translation = position
            return obj
    return settling.add_marker(kind, units.to_meters(position), curve, collection)


def add_anchor(context: bpy.types.Context) -> bpy.types.Object:
    curve, cursor = tracks.active_track(context), units.cursor_position(context.scene)
    anchor = settling.add_marker("ANCHOR", cursor, curve, context.collection)
    if curve and curve.is_editable:
        with suppress(MomentumError):  # the panel shows it
            tracks.rebuild(curve)
    return anchor


def add_prop(context: bpy.types.Context, name: str) -> bpy.types.Object:
    track, origin = None, Vector()
    if curve := tracks.active_track(context):
        with suppress(MomentumError):  # the panel shows it
            track, origin = tracks.read(curve), world_matrix(curve).translation
    where = adding.placing(units.cursor_position(context.scene), track, origin)
    return adding.add_prop(name, where, context.collection)
