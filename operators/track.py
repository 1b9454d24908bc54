"""Making and rebuilding tracks."""

import bpy

from ..momentum_addon.blender import tracks
from ..momentum_addon.track.problems import MomentumError
from .reporting import allowed, report_problems, reports_errors


class MOMENTUM_OT_make_track(bpy.types.Operator):
    """Build a road along the active curve, which stays editable"""

    bl_idname = "momentum.make_track"
    bl_label = "Make Track"
    bl_options = {"REGISTER", "UNDO"}

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        obj = context.active_object
        return allowed(
            cls, obj and obj.type == "CURVE", "Select a curve: Bézier, NURBS or poly"
        ) and allowed(cls, obj.is_editable, "The curve is linked from another file")

    @reports_errors
    def execute(self, context: bpy.types.Context) -> set[str]:
        curve = context.active_object
        if curve.mode == "EDIT":
            tracks.evaluate(curve)  # so that a refusal leaves the mode alone
            bpy.ops.object.mode_set(mode="OBJECT")
        report_problems(self, tracks.make_track(curve).problems)
        return {"FINISHED"}


class MOMENTUM_OT_rebuild(bpy.types.Operator):
    """Bring the road of every track in the scene up to date"""

    bl_idname = "momentum.rebuild"
    bl_label = "Rebuild"
    bl_options = {"REGISTER", "UNDO"}

    def execute(self, context: bpy.types.Context) -> set[str]:
        for curve in tracks.scene_tracks(context.scene):
            try:
                if curve.is_editable:
                    tracks.rebuild(curve)
            except MomentumError as error:
                self.report({"ERROR"}, f"{curve.name}: {error}")
        return {"FINISHED"}


classes = (MOMENTUM_OT_make_track, MOMENTUM_OT_rebuild)
