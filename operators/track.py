"""Making, selecting, rebuilding and removing tracks."""

import bpy
from bpy.props import FloatProperty, FloatVectorProperty, StringProperty
from mathutils import Vector

from ..momentum_addon.blender.base.curve_data import spline_count
from ..momentum_addon.blender.base.curves import is_curve, world_matrix
from ..momentum_addon.blender.edit import join_curves, scenes, sections, views
from ..momentum_addon.blender.properties.unit_fields import draw_setting
from ..momentum_addon.blender.sync import track_memory, tracks
from ..momentum_addon.blender.sync.objects import set_aside
from ..momentum_addon.common.findings import MomentumError
from .polls import EditsTrack, NeedsTrack, allowed, can_enter_edit_mode
from .reporting import report_findings, reports_errors


class MOMENTUM_OT_make_track(bpy.types.Operator):
    """Build a road along the active curve, which stays editable"""

    bl_idname = "momentum.make_track"
    bl_label = "Make Track"
    bl_options = {"REGISTER", "UNDO"}

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        obj = context.active_object
        return allowed(
            cls, obj and is_curve(obj), "Select a curve: Bézier, NURBS or poly"
        ) and allowed(cls, not tracks.is_linked(obj), "The curve is linked from another file")

    @reports_errors
    def execute(self, context: bpy.types.Context) -> set[str]:
        curve = context.active_object
        if curve.mode != "OBJECT":
            tracks.read(curve)  # so that a refusal leaves the mode alone
            bpy.ops.object.mode_set(mode="OBJECT")
        tracks.make_track(curve)
        report_findings(self, curve.momentum.problems)
        if views.in_viewport(context):
            views.unclip(context.space_data, scenes.road_points([curve]))
        return {"FINISHED"}


class MOMENTUM_OT_rebuild(bpy.types.Operator):
    """Bring the road of every track in the scene up to date"""

    bl_idname = "momentum.rebuild"
    bl_label = "Rebuild"
    bl_options = {"REGISTER", "UNDO"}

    def execute(self, context: bpy.types.Context) -> set[str]:
        old_news = len(set_aside.news())
        may_create = not context.mode.startswith(("EDIT", "SCULPT_CURVES"))
        for curve in tracks.scene_tracks(context.scene):
            try:
                if curve.is_editable:
                    tracks.rebuild(curve, may_create)
                if track_memory.of(curve).is_stuck:
                    tracks.rebuild(curve)
            except MomentumError as error:
                self.report({"ERROR"}, f"{curve.name}: {error}")
        if len(news := set_aside.news()) > old_news:
            self.report({"WARNING"}, set_aside.message(news))
        return {"FINISHED"}


class UnmakesTrack(EditsTrack):
    keeps_road: bool

    @reports_errors
    def execute(self, context: bpy.types.Context) -> set[str]:
        curve = tracks.required_track(context)
        if self.keeps_road:
            tracks.rebuild(curve)
        if context.mode != "OBJECT":
            bpy.ops.object.mode_set(mode="OBJECT")
        tracks.unmake_track(curve, self.keeps_road)
        return {"FINISHED"}


class MOMENTUM_OT_remove_track(UnmakesTrack, bpy.types.Operator):
    """Delete the road. The curve stays, with its settings and whatever was placed on it"""

    bl_idname = "momentum.remove_track"
    bl_label = "Remove Track"
    keeps_road = False


class MOMENTUM_OT_convert_to_mesh(UnmakesTrack, bpy.types.Operator):
    """Leave the road as ordinary meshes that no longer follow the curve"""

    bl_idname = "momentum.convert_to_mesh"
    bl_label = "Convert to Mesh"
    keeps_road = True


class MOMENTUM_OT_join_pieces(bpy.types.Operator):
    """Make one track from the selected curves, laid end to end. The curves stay as they are"""

    bl_idname = "momentum.join_pieces"
    bl_label = "Join Pieces"
    bl_options = {"REGISTER", "UNDO"}

    reach: FloatProperty(
        name="Reach",
        description="Join ends that are at most this far apart",
        default=8.0,
        min=0.001,
        unit="LENGTH",
    )

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        pieces = sum(spline_count(obj.data) for obj in context.selected_objects if is_curve(obj))
        return allowed(
            cls, context.mode == "OBJECT" and pieces > 1, "Select two or more curves in Object Mode"
        )

    def draw(self, context: bpy.types.Context) -> None:
        self.layout.use_property_split = True
        draw_setting(self.layout, self, "reach")

    @reports_errors
    def execute(self, context: bpy.types.Context) -> set[str]:
        curves = [obj for obj in context.selected_objects if is_curve(obj)]
        curves.sort(key=lambda obj: obj != context.active_object)
        joined = join_curves.add_joined(context, curves, self.reach)
        tracks.rebuild(joined)
        report_findings(self, joined.momentum.problems)
        return {"FINISHED"}


class MOMENTUM_OT_show_place(NeedsTrack, bpy.types.Operator):
    """Look at this place on the track"""

    bl_idname = "momentum.show_place"
    bl_label = "Show"
    bl_options = {"INTERNAL"}

    position: FloatVectorProperty(options={"HIDDEN"})  # in track space

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return super().poll(context) and allowed(
            cls, views.in_viewport(context), "Use a 3D Viewport"
        )

    def execute(self, context: bpy.types.Context) -> set[str]:
        origin = world_matrix(tracks.required_track(context)).translation
        views.look_at(context.space_data, origin + Vector(self.position))
        return {"FINISHED"}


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
        sections.select_curve(context, visible[self.track])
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
            sections.enter_edit_mode(context, curve)
        return {"FINISHED"}
