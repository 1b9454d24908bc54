"""Putting things on the track."""

import bpy
from bpy.props import EnumProperty, FloatVectorProperty
from mathutils import Vector

from ..momentum_addon.blender.base import units
from ..momentum_addon.blender.edit import picking, views
from ..momentum_addon.blender.properties.track_items import MARKER_KINDS
from ..momentum_addon.blender.sync import marker_objects, tracks
from ..momentum_addon.common.findings import MomentumError
from .polls import (
    EditsTrack,
    allowed,
    in_object_mode,
)
from .reporting import reports_errors

ANCHOR_HEIGHT = 10.0  # m above the click
NAVIGATION = {"MIDDLEMOUSE", "WHEELUPMOUSE", "WHEELDOWNMOUSE", "TRACKPADPAN", "TRACKPADZOOM"}


class PlacesThings(EditsTrack):
    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return super().poll(context) and in_object_mode(cls, context)


class MOMENTUM_OT_place(PlacesThings, bpy.types.Operator):
    """Click on the road to put this there. Afterward, move, copy or delete it like any object"""

    bl_idname = "momentum.place"
    bl_label = "Place on Track"

    kind: EnumProperty(
        name="Kind", description="Choose what to place", items=MARKER_KINDS, default="PAD"
    )
    location: FloatVectorProperty(
        name="Location",
        description="Put it on the road nearest to here",
        subtype="TRANSLATION",
        options={"SKIP_SAVE"},
    )

    @reports_errors
    def execute(self, context: bpy.types.Context) -> set[str]:
        curve = tracks.required_track(context)
        tracks.evaluate(curve)
        starts = (
            obj
            for obj in marker_objects.markers_of(curve)
            if marker_objects.kind_of(obj) == "START"
        )
        obj = next(starts, None) if self.kind == "START" else None
        if obj:
            obj.matrix_world.translation = self.location
        else:
            location = units.to_metres(self.location)
            obj = marker_objects.add_marker(self.kind, location, curve, context.collection)
        tracks.select_only(context, obj)
        return self.finish(curve)

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        if not views.in_viewport(context):
            self.report({"ERROR"}, "Placing needs a 3D Viewport")
            return {"CANCELLED"}
        where = "beside the road" if self.kind == "ANCHOR" else "on the road"
        context.workspace.status_text_set(f"Click {where}: Place    Esc, Right-Click: Cancel")
        context.window.cursor_modal_set("CROSSHAIR")
        context.window_manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        if event.type in NAVIGATION:
            return {"PASS_THROUGH"}
        if event.type in ("ESC", "RIGHTMOUSE"):
            self.cancel(context)
            return {"CANCELLED"}
        if event.type == "LEFTMOUSE" and event.value == "PRESS":
            try:
                point = self._clicked(context, event)
            except MomentumError as error:
                self.cancel(context)
                self.report({"ERROR"}, str(error))
                return {"CANCELLED"}
            if point is not None:
                self.location = point
                self.cancel(context)
                return self.execute(context)
            self.report({"INFO"}, "There is no road there")
        return {"RUNNING_MODAL"}

    def cancel(self, context: bpy.types.Context) -> None:
        context.workspace.status_text_set(None)
        context.window.cursor_modal_restore()

    def _clicked(self, context: bpy.types.Context, event: bpy.types.Event) -> Vector | None:
        curve, ray = tracks.required_track(context), picking.mouse_ray(context.area, event)
        if ray is None:
            return None
        point = picking.on_road(curve, ray)
        if self.kind != "ANCHOR":
            return point
        if point is None:
            point = picking.beside_road(curve, tracks.evaluate(curve), ray)
        return point + units.to_scene(Vector((0, 0, ANCHOR_HEIGHT)))


class MOMENTUM_OT_edit_checkpoints(PlacesThings, bpy.types.Operator):
    """Turn the automatic checkpoints into gates that can be moved and deleted"""

    bl_idname = "momentum.edit_checkpoints"
    bl_label = "Make Gates"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return super().poll(context) and allowed(
            cls,
            tracks.required_track(context).momentum.checkpoint_spacing,
            "The spacing is zero, so there are no automatic checkpoints",
        )

    @reports_errors
    def execute(self, context: bpy.types.Context) -> set[str]:
        curve = tracks.required_track(context)
        marker_objects.make_gates(context.scene, curve, tracks.rebuild(curve), context.collection)
        return self.finish(curve)


classes = (MOMENTUM_OT_place, MOMENTUM_OT_edit_checkpoints)
