"""Getting at a track's curve, which its road covers."""

import bpy
from bpy.props import StringProperty

from ..momentum_addon.blender import tracks
from ..momentum_addon.track.problems import MomentumError
from .reporting import EditsTrack, allowed, reports_errors


def _select(context: bpy.types.Context, curve: bpy.types.Object) -> None:
    if context.mode != "OBJECT":
        bpy.ops.object.mode_set(mode="OBJECT")
    tracks.select_only(context, curve)


class MOMENTUM_OT_select_track(bpy.types.Operator):
    """Work on this track"""

    bl_idname = "momentum.select_track"
    bl_label = "Select Track"
    bl_options = {"INTERNAL", "UNDO"}

    track: StringProperty()  # the curve's full name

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
        if not super().poll(context):
            return False
        curve = tracks.required_track(context)
        return allowed(
            cls, curve.data.is_editable, "The curve's data is linked from another file"
        ) and allowed(cls, curve.visible_get(), "The curve is hidden; show it in the Outliner")

    def execute(self, context: bpy.types.Context) -> set[str]:
        curve = tracks.required_track(context)
        was_editing = curve.mode == "EDIT"
        _select(context, curve)
        if not was_editing:
            bpy.ops.object.mode_set(mode="EDIT")
        return {"FINISHED"}


classes = (MOMENTUM_OT_select_track, MOMENTUM_OT_edit_points)
