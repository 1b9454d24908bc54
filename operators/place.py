"""Putting markers and props on the track."""

from math import inf

import bpy
from bpy.props import EnumProperty, FloatVectorProperty, StringProperty

from ..momentum_addon.blender.base.curves import is_editing
from ..momentum_addon.blender.edit import anchoring, picking, place_objects, sections, views
from ..momentum_addon.blender.properties.track_items import MARKER_KINDS
from ..momentum_addon.blender.props import adding, reading
from ..momentum_addon.blender.sync import marker_lists, tracks
from ..momentum_addon.blender.sync.markers import reading as marker_reading
from ..momentum_addon.common.findings import MomentumError
from .polls import EditsInObjectMode, EditsTrack, InObjectMode, allowed

NAVIGATION = {"MIDDLEMOUSE", "WHEELUPMOUSE", "WHEELDOWNMOUSE", "TRACKPADPAN", "TRACKPADZOOM"}


class MOMENTUM_OT_place(EditsInObjectMode, bpy.types.Operator):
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

    def edit(self, context: bpy.types.Context, curve: bpy.types.Object) -> None:
        obj = place_objects.place_marker(self.kind, self.location, curve, context.collection)
        tracks.select_only(context, obj)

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
                point = picking.clicked_point(
                    context.area, event, tracks.required_track(context), self.kind
                )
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


class MOMENTUM_OT_follow(InObjectMode, bpy.types.Operator):
    """Make the active marker move with this track's road"""

    bl_idname = "momentum.follow"
    bl_label = "Follow Track"
    bl_options = {"INTERNAL", "UNDO"}

    track: StringProperty(options={"HIDDEN"})  # the curve's full name, or nothing

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        obj = context.active_object
        is_marker = obj and obj.is_editable and marker_lists.kind_of(obj) != "NONE"
        return super().poll(context) and allowed(cls, is_marker, "Select a marker")

    def execute(self, context: bpy.types.Context) -> set[str]:
        curves = {curve.name_full: curve for curve in tracks.scene_tracks(context.scene)}
        marker_lists.set_track(context.active_object, curves.get(self.track))
        return {"FINISHED"}


class MOMENTUM_OT_edit_checkpoints(EditsInObjectMode, bpy.types.Operator):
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

    def edit(self, context: bpy.types.Context, curve: bpy.types.Object) -> None:
        marker_reading.make_gates(context.scene, curve, tracks.rebuild(curve), context.collection)


class MOMENTUM_OT_add_anchor(InObjectMode, bpy.types.Operator):
    """Add a point for the car's hook to catch, at the 3D cursor"""

    bl_idname = "momentum.add_anchor"
    bl_label = "Add Anchor"

    def execute(self, context: bpy.types.Context) -> set[str]:
        tracks.select_only(context, place_objects.add_anchor(context))
        return {"FINISHED"}


class MOMENTUM_OT_auto_anchor(EditsTrack, bpy.types.Operator):
    """Put anchors where a swing gains time: at the points selected in Edit Mode, or anywhere"""

    bl_idname = "momentum.auto_anchor"
    bl_label = "Auto Anchor"

    def edit(self, context: bpy.types.Context, curve: bpy.types.Object) -> None:
        only = sections.selected_points(curve) if is_editing(curve) else []
        manager = context.window_manager
        manager.progress_begin(0, 1)
        try:
            placed = anchoring.auto_anchor(
                context.scene, curve, only, context.collection, manager.progress_update
            )
        finally:
            manager.progress_end()
        gains = [
            f"{obj.name} gains {gain:.1f} s"
            if gain < inf
            else f"{obj.name} saves the bot a respawn"
            for obj, gain in placed
        ]
        for gain in gains:  # the Info editor lists them all, and the status bar shows the last
            self.report({"INFO"}, gain)
        if not placed:
            where = "at the selected points" if only else "on this track"
            self.report({"WARNING"}, f"No bend {where} would be faster with another anchor")
        elif len(placed) > 1:
            self.report({"INFO"}, anchoring.summary([gain for _, gain in placed]))


class MOMENTUM_OT_add_prop(InObjectMode, bpy.types.Operator):
    """Add something for cars to hit, set off or fall into, at the 3D cursor"""

    bl_idname = "momentum.add_prop"
    bl_label = "Add Prop"

    kind: EnumProperty(
        name="Prop",
        description="Choose what to add",
        items=[(name, ready.label, "") for name, ready in adding.READY.items()],
    )

    def execute(self, context: bpy.types.Context) -> set[str]:
        tracks.select_only(context, place_objects.add_prop(context, self.kind))
        return {"FINISHED"}


class MOMENTUM_OT_add_spring(InObjectMode, bpy.types.Operator):
    """Join the two selected props with a spring"""

    bl_idname = "momentum.add_spring"
    bl_label = "Add Spring"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        ends = [obj for obj in context.selected_objects if reading.is_body(obj)]
        return super().poll(context) and allowed(
            cls, len(ends) == 2, "Select two balls, boxes, planes, banners or dummies"
        )

    def execute(self, context: bpy.types.Context) -> set[str]:
        first, second = (obj for obj in context.selected_objects if reading.is_body(obj))
        tracks.select_only(context, adding.add_spring(first, second, context.collection))
        return {"FINISHED"}


class MOMENTUM_OT_make_prop(InObjectMode, bpy.types.Operator):
    """Let cars knock the active mesh around, as a box that fits its bounds"""

    bl_idname = "momentum.make_prop"
    bl_label = "Make Prop"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        obj = context.active_object
        free = obj and obj.type == "MESH" and obj.is_editable and not tracks.track_behind(obj)
        return super().poll(context) and allowed(
            cls, free and reading.kind_of(obj) == "NONE", "Select a mesh of your own"
        )

    def execute(self, context: bpy.types.Context) -> set[str]:
        adding.make_prop(context.active_object, kind="BOX")
        return {"FINISHED"}
