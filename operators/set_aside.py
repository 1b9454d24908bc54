"""The pieces of road that the user has changed."""

import bpy
import numpy as np
from mathutils import Vector

from ..momentum_addon.blender.base import units
from ..momentum_addon.blender.edit import views
from ..momentum_addon.blender.sync import tracks
from ..momentum_addon.blender.sync.objects import set_aside
from ..momentum_addon.common.findings import MomentumError
from .polls import EditsInObjectMode, allowed
from .reporting import reports_errors


class AnswersNews:
    bl_options = {"INTERNAL", "UNDO"}

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return allowed(cls, set_aside.news(), "Nothing new has been set aside")


class MOMENTUM_OT_show_set_aside(AnswersNews, bpy.types.Operator):
    """Show and select the pieces that were set aside. They are ordinary objects now"""

    bl_idname = "momentum.show_set_aside"
    bl_label = "Show"

    def execute(self, context: bpy.types.Context) -> set[str]:
        if context.mode != "OBJECT":
            bpy.ops.object.mode_set(mode="OBJECT")
        pieces = set_aside.reveal(context.view_layer)
        if pieces:
            tracks.select_only(context, pieces[0])
            for obj in pieces:
                obj.select_set(True)
            corners = [obj.matrix_world @ Vector(p) for obj in pieces for p in obj.bound_box]
            points = units.to_meters(np.array(corners, dtype=np.float64))
            for area in context.screen.areas if context.screen else ():
                if area.type == "VIEW_3D":
                    views.frame(area.spaces.active, points)
        return {"FINISHED"}


class MOMENTUM_OT_dismiss_set_aside(AnswersNews, bpy.types.Operator):
    """Close this message. The pieces stay in their hidden collection"""

    bl_idname = "momentum.dismiss_set_aside"
    bl_label = "Dismiss"

    def execute(self, context: bpy.types.Context) -> set[str]:
        set_aside.mark_seen()
        return {"FINISHED"}


class MOMENTUM_OT_renew_road(EditsInObjectMode, bpy.types.Operator):
    """Set aside the changed pieces of road that are selected or out of place, and build new ones"""

    bl_idname = "momentum.renew_road"
    bl_label = "Renew Road"

    @reports_errors
    def execute(self, context: bpy.types.Context) -> set[str]:
        if not tracks.renew_road(tracks.required_track(context), context.selected_objects):
            raise MomentumError("Select a piece of road that you have changed")
        return {"FINISHED"}
