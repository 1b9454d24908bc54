"""Getting at a track's curve, which its road covers."""

import bpy
from bpy.props import StringProperty

from ..momentum_addon.blender.sync import tracks
from ..momentum_addon.common.findings import MomentumError
from .polls import (
    EditsTrack,
    allowed,
    has_own_points,
)
from .reporting import reports_errors


def _select(context: bpy.types.Context, curve: bpy.types.Object) -> None:
    if context.mode != "OBJECT":
        bpy.ops.object.mode_set(mode="OBJECT")
    tracks.select_only(context, curve)


def can_enter_edit_mode(operator: type[bpy.types.Operator], context: bpy.types.Context) -> bool:
    visible = tracks.required_track(context).visible_get()
    return has_own_points(operator, context) and allowed(
        operator, visible, "The curve is hidden; show it in the Outliner"
    )


def enter_edit_mode(context: bpy.types.Context, curve: bpy.types.Object) -> None:
    _select(context, curve)
    bpy.ops.object.mode_set(mode="EDIT")


class MOMENTUM_OT_select_track(bpy.types.Operator):
    """Work on this track"""

    bl_idname = "momentum.select_track"
    bl_label = "Select Track"
    bl_options = {"INTERNAL", "UNDO"}

    track: StringProperty(options={"HIDDEN"})  # the curve's full name

    @reports_errors
    def execute(self, context: bpy.types.Context) -> set[str]:
        visible = {obj.name_full: obj for obj in context.visible_objects}
        if self.track not in visible:
            raise MomentumError(f"{self.track} is hidden; show it in the Outliner")
        _select(context, visible[self.track])
        return {"FINISHED"}


class MOMENTUM_OT_edit_points(EditsTrack, bpy.types.Operator):
    """Enter or leave Edit Mode on the track's curve, to move, bank and widen the road"""

    bl_idname = "momentum.edit_points"
    bl_label = "Edit Points"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return super().poll(context) and can_enter_edit_mode(cls, context)

    def execute(self, context: bpy.types.Context) -> set[str]:
        curve = tracks.required_track(context)
        if curve.mode == "EDIT":
            bpy.ops.object.mode_set(mode="OBJECT")
        else:
            enter_edit_mode(context, curve)
        return {"FINISHED"}


classes = (MOMENTUM_OT_select_track, MOMENTUM_OT_edit_points)
