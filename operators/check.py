"""Checking a track."""

from dataclasses import replace
from pathlib import Path

import bpy
from bpy.props import StringProperty
from bpy_extras.io_utils import ExportHelper

from ..momentum_addon.analysis.report import formats
from ..momentum_addon.analysis.report.page import html_page
from ..momentum_addon.blender.check import checks
from ..momentum_addon.blender.edit.blend_files import describe
from ..momentum_addon.blender.export.disk.outputs import write_text
from ..momentum_addon.blender.sync import tracks
from ..momentum_addon.common.findings import MomentumError
from .polls import NeedsTrack
from .reporting import invoke_reports_errors, reports_errors


class MOMENTUM_OT_check_track(NeedsTrack, bpy.types.Operator):
    """Look for faults in the track, and have the bot and two modeled drivers lap it"""

    bl_idname = "momentum.check_track"
    bl_label = "Check Track"

    @reports_errors
    def execute(self, context: bpy.types.Context) -> set[str]:
        return self._finish(checks.check_now(context.scene, tracks.required_track(context)))

    @invoke_reports_errors
    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        curve = tracks.required_track(context)
        self._state = checks.start(context.scene, curve)
        self._last = self._state.result
        self._timer = context.window_manager.event_timer_add(0.1, window=context.window)
        context.window_manager.modal_handler_add(self)
        context.workspace.status_text_set("Checking the track    Esc: Cancel")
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
        words = f"{formats.verdict(report)}: {formats.summary(report)}"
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
    """Remove the findings and the overlays of the last check"""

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
        checked = checks.check_now(context.scene, tracks.required_track(context)).checked
        page = html_page([replace(checked, file=Path(checked.file).name)])  # it is for sharing
        try:
            warnings = write_text(path, page)
        except OSError as error:
            raise MomentumError(describe(error)) from error
        self.report(
            {"WARNING" if warnings else "INFO"}, ". ".join([f"Saved {path.name}", *warnings])
        )
        return {"FINISHED"}
