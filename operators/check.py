"""Checking and fixing a track."""

from math import radians
from pathlib import Path

import bpy
from bpy.props import BoolProperty, FloatProperty, IntProperty, StringProperty
from bpy_extras.io_utils import ExportHelper

from ..momentum_addon.analysis import banking, documents, smoothing
from ..momentum_addon.analysis.page import html_page
from ..momentum_addon.blender import checks, fixes, sections, tracks
from ..momentum_addon.blender.blend_files import describe
from ..momentum_addon.blender.export.files import staged
from ..momentum_addon.track.problems import MomentumError
from .reporting import EditsTrack, allowed, reports_errors


class NeedsTrack:
    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return allowed(cls, tracks.active_track(context), "Select a track")


class MOMENTUM_OT_check_track(NeedsTrack, bpy.types.Operator):
    """Look for faults in the track, and have the bot lap it"""

    bl_idname = "momentum.check_track"
    bl_label = "Check Track"

    @reports_errors
    def execute(self, context: bpy.types.Context) -> set[str]:
        return self._finish(checks.check_now(context.scene, tracks.required_track(context)))

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        curve = tracks.required_track(context)
        try:
            self._state = checks.start(context.scene, curve)
        except MomentumError as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        self._last = self._state.result
        self._timer = context.window_manager.event_timer_add(0.1, window=context.window)
        context.window_manager.modal_handler_add(self)
        context.workspace.status_text_set("Checking the track. Esc: Cancel")
        return {"RUNNING_MODAL"}

    def modal(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        state = self._state
        if state.work and event.type != "ESC":
            return {"PASS_THROUGH"}
        self.cancel(context)
        if state.result and state.result is not self._last:
            return self._finish(state.result) | {"PASS_THROUGH"}
        return {"CANCELLED"}

    def cancel(self, context: bpy.types.Context) -> None:
        checks.cancel(self._state)
        context.window_manager.event_timer_remove(self._timer)
        if context.workspace:
            context.workspace.status_text_set(None)

    def _finish(self, result: checks.Result) -> set[str]:
        report = result.checked.report
        words = f"Findings {len(report.findings)}, {documents.summary(report)}"
        self.report({"INFO" if report.passed else "WARNING"}, words)
        return {"FINISHED"}


class MOMENTUM_OT_cancel_check(NeedsTrack, bpy.types.Operator):
    """Stop the check that is running"""

    bl_idname = "momentum.cancel_check"
    bl_label = "Cancel Check"
    bl_options = {"INTERNAL"}

    def execute(self, context: bpy.types.Context) -> set[str]:
        checks.cancel(checks.state_of(tracks.required_track(context)))
        return {"FINISHED"}


class MOMENTUM_OT_clear_check(NeedsTrack, bpy.types.Operator):
    """Put away the findings and the overlays"""

    bl_idname = "momentum.clear_check"
    bl_label = "Clear Check"

    def execute(self, context: bpy.types.Context) -> set[str]:
        checks.forget(tracks.required_track(context))
        return {"FINISHED"}


class MOMENTUM_OT_save_report(NeedsTrack, bpy.types.Operator, ExportHelper):
    """Write a web page with the findings, a map and graphs"""

    bl_idname = "momentum.save_report"
    bl_label = "Save Report"

    filename_ext = ".html"
    filter_glob: StringProperty(default="*.html", options={"HIDDEN"})

    @reports_errors
    def execute(self, context: bpy.types.Context) -> set[str]:
        path = Path(bpy.path.abspath(self.filepath))
        if path.suffix.lower() != ".html":
            raise MomentumError("The report's name must end in .html")
        result = checks.check_now(context.scene, tracks.required_track(context))
        try:
            with staged(path.parent) as stage:
                (stage / path.name).write_text(html_page([result.checked]), "utf-8", "replace")
        except OSError as error:
            raise MomentumError(describe(error)) from error
        self.report({"INFO"}, f"Saved {path.name}")
        return {"FINISHED"}


class FixesCurve(EditsTrack):
    def selection(self, curve: bpy.types.Object) -> fixes.Points:
        """Nothing, which means everywhere, outside Edit Mode."""
        if not curve.data.is_editable:
            raise MomentumError("The curve's data is linked from another file")
        return sections.selected_points(curve) if curve.data.is_editmode else []


class MOMENTUM_OT_auto_bank(FixesCurve, bpy.types.Operator):
    """Lean the road into its bends, at the points selected in Edit Mode or else everywhere"""

    bl_idname = "momentum.auto_bank"
    bl_label = "Auto Bank"

    use_racing_speed: BoolProperty(
        name="Racing Speed",
        description="Bank for the speed that the bot has in each bend",
        default=True,
    )
    speed: FloatProperty(
        name="Speed",
        description="Bank for this speed",
        default=60.0,
        min=1.0,
        max=1000.0,
        unit="VELOCITY",
    )
    limit: FloatProperty(
        name="Limit",
        description="Tilt no point further than this",
        default=banking.DEFAULT_LIMIT,
        min=0.0,
        max=radians(80),
        subtype="ANGLE",
    )

    def draw(self, context: bpy.types.Context) -> None:
        layout = self.layout
        layout.use_property_split = True
        layout.prop(self, "use_racing_speed")
        row = layout.row()
        row.active = not self.use_racing_speed
        row.prop(self, "speed")
        layout.prop(self, "limit")

    @reports_errors
    def execute(self, context: bpy.types.Context) -> set[str]:
        curve, given = tracks.required_track(context), self.properties.is_property_set
        if given("speed", ghost=False) and not given("use_racing_speed", ghost=False):
            self.use_racing_speed = False  # a script that names a speed means it
        only, speed = self.selection(curve), None if self.use_racing_speed else self.speed
        banked, left = fixes.auto_bank(context.scene, curve, only, speed, self.limit)
        stunts = f"; left {left} in wall rides and rolls" if left and not only else ""
        self.report({"INFO"}, f"Points banked: {banked}{stunts}")
        return self.finish(curve)


class MOMENTUM_OT_smooth_corner(FixesCurve, bpy.types.Operator):
    """Open tight corners, beside the points selected in Edit Mode or else everywhere"""

    bl_idname = "momentum.smooth_corner"
    bl_label = "Smooth Corner"

    radius: FloatProperty(
        name="Radius",
        description="Open corners to at least this radius",
        default=smoothing.DEFAULT_RADIUS,
        min=2.0,
        max=2000.0,
        soft_max=300.0,
        step=100,
        unit="LENGTH",
    )
    path: IntProperty(name="Path", options={"HIDDEN", "SKIP_SAVE"})
    distance: FloatProperty(
        name="Distance",
        description="If not negative, smooth the corner this far along the path",
        default=-1.0,
        options={"HIDDEN", "SKIP_SAVE"},
    )

    @reports_errors
    def execute(self, context: bpy.types.Context) -> set[str]:
        curve = tracks.required_track(context)
        only = self.selection(curve)
        if self.distance >= 0:
            only = fixes.points_near(curve, self.path, self.distance)
        count = fixes.smooth_corners(curve, only, self.radius)
        # It finishes even with nothing to do, so that the redo panel offers a larger radius.
        words = (
            f"Corners opened: {count}" if count else f"No corner is tighter than {self.radius:g} m"
        )
        self.report({"INFO"}, words)
        return self.finish(curve)


classes = (
    MOMENTUM_OT_check_track,
    MOMENTUM_OT_cancel_check,
    MOMENTUM_OT_clear_check,
    MOMENTUM_OT_save_report,
    MOMENTUM_OT_auto_bank,
    MOMENTUM_OT_smooth_corner,
)
