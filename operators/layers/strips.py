"""Operators for strips."""

import bpy
from bpy.props import EnumProperty, StringProperty

from ...momentum_addon.blender.edit import strips
from ...momentum_addon.blender.properties.layers.strips import KINDS
from ...momentum_addon.blender.sync import tracks
from ..polls import EditsItem, EditsTrack, allowed
from ..sections import MovesItem, SelectsPoints


class MOMENTUM_OT_add_strip(EditsTrack, bpy.types.Operator):
    """Lay ice, dirt or a speed strip between the selected points, or on the active section"""

    bl_idname = "momentum.add_strip"
    bl_label = "Add Strip"

    kind: EnumProperty(name="Kind", description="Choose what the strip starts as", items=KINDS)
    section: StringProperty(
        name="Section",
        description="Lay it on the section of this name, whatever is selected",
        options={"HIDDEN", "SKIP_SAVE"},
    )

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        if not super().poll(context):
            return False
        curve = tracks.required_track(context)
        has_place = curve.mode == "EDIT" or (context.mode == "OBJECT" and curve.momentum.sections)
        return allowed(cls, has_place, "Select control points of a track in Edit Mode")

    def edit(self, context: bpy.types.Context, curve: bpy.types.Object) -> None:
        if curve.mode == "EDIT" and not self.section:
            strips.add_on_points(curve, self.kind)
        else:
            strips.add_on_section(curve, self.kind, self.section)


class EditsStrip(EditsItem):
    item = "strip"


class MOMENTUM_OT_remove_strip(EditsStrip, bpy.types.Operator):
    """Take the active strip off the road"""

    bl_idname = "momentum.remove_strip"
    bl_label = "Remove Strip"

    def edit(self, context: bpy.types.Context, curve: bpy.types.Object) -> None:
        strips.remove_strip(curve)


class MOMENTUM_OT_move_strip(MovesItem, EditsStrip, bpy.types.Operator):
    """Reorder the active strip. Where two overlap, the lower in the list lies on top"""

    bl_idname = "momentum.move_strip"
    bl_label = "Move Strip"


class MOMENTUM_OT_select_strip(SelectsPoints, EditsStrip, bpy.types.Operator):
    """Select the control points of the active strip, in Edit Mode"""

    bl_idname = "momentum.select_strip"
    bl_label = "Select Points"
