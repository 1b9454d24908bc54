"""Operators for sections and splits."""

import bpy
from bpy.props import BoolProperty, EnumProperty, IntProperty

from ..momentum_addon.blender.edit import sections
from ..momentum_addon.blender.properties.fields import move_active, remove_active
from ..momentum_addon.blender.properties.track_items import PROFILES
from ..momentum_addon.blender.sync import tracks
from .polls import EditsItem, EditsSection, EditsTrack, allowed, can_enter_edit_mode


class NeedsPoints(EditsTrack):
    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        editing = context.mode.startswith("EDIT_CURVE") and tracks.is_track(context.active_object)
        reason = "Select control points of a track in Edit Mode"
        return allowed(cls, editing, reason) and super().poll(context)


class MovesItem(EditsItem):
    offset: IntProperty(name="Offset", description="Move it this far down the list", default=1)

    def edit(self, context: bpy.types.Context, curve: bpy.types.Object) -> None:
        move_active(curve.momentum, self.item, self.offset)


class SelectsPoints(EditsItem):
    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return super().poll(context) and can_enter_edit_mode(cls, context)

    def execute(self, context: bpy.types.Context) -> set[str]:
        curve = tracks.required_track(context)
        active = getattr(curve.momentum, f"active_{self.item}")
        sections.enter_edit_mode(context, curve)
        sections.select_section(curve, getattr(curve.momentum, f"{self.item}s")[active])
        return {"FINISHED"}


class MOMENTUM_OT_add_section(NeedsPoints, bpy.types.Operator):
    """Give the road at the selected points its own profile, walls, orientation, gap or crossing"""

    bl_idname = "momentum.add_section"
    bl_label = "Make Section"

    kind: EnumProperty(
        name="Kind",
        description="Choose what the section starts as",
        items=(
            ("INHERIT", "Plain", "Change nothing until its settings are chosen", 0),
            *PROFILES,
            ("GAP", "Gap", "No road, for a jump", 100),
            (
                "CROSSING",
                "Crossing",
                "Open the walls where another road meets it on its level",
                101,
            ),
        ),
    )

    def edit(self, context: bpy.types.Context, curve: bpy.types.Object) -> None:
        sections.add_selected(curve, self.kind)


class MOMENTUM_OT_remove_section(EditsSection, bpy.types.Operator):
    """Return the active section's road to the track's own settings"""

    bl_idname = "momentum.remove_section"
    bl_label = "Remove Section"

    def edit(self, context: bpy.types.Context, curve: bpy.types.Object) -> None:
        remove_active(curve.momentum, self.item)


class MOMENTUM_OT_move_section(MovesItem, EditsSection, bpy.types.Operator):
    """Reorder the active section. Where two overlap, the lower in the list wins"""

    bl_idname = "momentum.move_section"
    bl_label = "Move Section"


class MOMENTUM_OT_select_section(SelectsPoints, EditsSection, bpy.types.Operator):
    """Select the control points of the active section, in Edit Mode"""

    bl_idname = "momentum.select_section"
    bl_label = "Select Points"


class MOMENTUM_OT_split(NeedsPoints, bpy.types.Operator):
    """Split the road into separate objects at each selected point"""

    bl_idname = "momentum.split"
    bl_label = "Split Here"

    clear: BoolProperty(
        name="Clear",
        description="Take away the splits at the selected points",
        options={"SKIP_SAVE"},
    )

    @classmethod
    def description(
        cls, context: bpy.types.Context, properties: bpy.types.OperatorProperties
    ) -> str:
        if properties.clear:
            return "Remove the splits at the selected points, so that chunks end automatically"
        return ""

    def edit(self, context: bpy.types.Context, curve: bpy.types.Object) -> None:
        sections.set_splits(curve, sections.selected_points(curve), not self.clear)
