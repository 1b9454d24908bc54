"""Making, selecting, rebuilding and removing tracks."""

from math import ceil, degrees

import bpy
from bpy.props import BoolProperty, EnumProperty, FloatProperty, FloatVectorProperty, StringProperty
from mathutils import Vector

from ..momentum_addon.blender.base.curve_data import spline_count
from ..momentum_addon.blender.base.curves import is_curve, read_splines, world_matrix
from ..momentum_addon.blender.edit import join_curves, scenes, sections, views
from ..momentum_addon.blender.properties.unit_fields import draw_operator
from ..momentum_addon.blender.sync import marker_lists, track_memory, tracks
from ..momentum_addon.blender.sync.objects import set_aside
from ..momentum_addon.common.findings import MomentumError
from ..momentum_addon.layouts.joining.banking import CLOSE_ENOUGH
from ..momentum_addon.track.shown.differences import banking_lost
from .polls import EditsTrack, NeedsTrack, allowed, can_enter_edit_mode
from .reporting import report_findings, reports_errors

NO_PIECES = "Select two or more curves in Object Mode"


class MOMENTUM_OT_make_track(bpy.types.Operator):
    """Build a road along the active curve, which stays editable"""

    bl_idname = "momentum.make_track"
    bl_label = "Make Track"
    bl_options = {"REGISTER", "UNDO"}

    as_the_curve: BoolProperty(
        name="As the Curve",
        description="Bank the road as the curve's normals show, instead of starting from level",
        options={"SKIP_SAVE"},
    )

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
        if self.as_the_curve:
            tracks.read(curve)  # so that a refusal leaves the orientation alone
            curve.momentum.orientation = "CURVE"
        main = tracks.make_track(curve).main
        is_automatic = curve.momentum.orientation == "AUTO"
        if is_automatic and (lost := banking_lost(read_splines(curve)[main.spline], main)):
            self.report(
                {"INFO"},
                f"The banking differs by up to {degrees(lost):.0f}° from the curve's normals; "
                "to follow them, set Orientation to As the Curve",
            )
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
        with marker_lists.shared_search():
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


def _has_pieces(context: bpy.types.Context) -> bool:
    return sum(spline_count(obj.data) for obj in context.selected_objects if is_curve(obj)) > 1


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
    banking: EnumProperty(
        name="Banking",
        description="Choose how the joined road is banked",
        items=(
            (
                "AUTO",
                "Automatic",
                "Use As Shown if a piece is set to As the Curve or was banked by its normals",
            ),
            (
                "SHOWN",
                "As Shown",
                "Keep the banking of each track's road, and of each plain curve's normals",
            ),
            ("LEVEL", "From Level", "Keep each point's tilt, measured from level"),
        ),
    )

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        # The redo panel polls before it undoes, while only the joined track is selected.
        last = context.active_operator
        is_redo = last is not None and last.bl_rna.identifier == cls.bl_rna.identifier
        return allowed(
            cls, context.mode == "OBJECT" and (is_redo or _has_pieces(context)), NO_PIECES
        )

    def draw(self, context: bpy.types.Context) -> None:
        draw_operator(self, "reach", "banking")

    @reports_errors
    def execute(self, context: bpy.types.Context) -> set[str]:
        if not _has_pieces(context):
            raise MomentumError(NO_PIECES)
        curves = [obj for obj in context.selected_objects if is_curve(obj)]
        curves.sort(key=lambda obj: obj != context.active_object)
        as_shown = None if self.banking == "AUTO" else self.banking == "SHOWN"
        joined, banked = join_curves.add_joined(context, curves, self.reach, as_shown)
        tracks.rebuild(joined)
        if banked:
            within = ceil(degrees(max(banked.miss, CLOSE_ENOUGH)))
            self.report({"INFO"}, f"Kept the pieces' banking, to within {within}°")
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
