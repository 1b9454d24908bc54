"""The results of a check, and its limits."""

import bpy

from ..momentum_addon.analysis.checks.check import Report
from ..momentum_addon.analysis.checks.clearance import may_be_crossing
from ..momentum_addon.analysis.report import formats
from ..momentum_addon.blender.check import checks
from ..momentum_addon.blender.properties.unit_fields import draw_setting
from ..momentum_addon.blender.sync import tracks
from ..momentum_addon.common.findings import Finding
from .common import SEVERITY_ICONS, TrackPanel, paragraph, readouts, settings_column

FINDINGS_SHOWN = 30
RUN_UP = 150.0  # m before a finding at which a drive starts
SMOOTHED = ("fold", "kink")


class MOMENTUM_PT_check(TrackPanel, bpy.types.Panel):
    bl_label = "Check"
    bl_order = 5
    bl_options = set()  # starts open

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        curve = tracks.active_track(context)
        state = checks.state_of(curve) if curve else checks.State()
        return bool(state.work or state.result or state.error)

    def draw(self, context: bpy.types.Context) -> None:
        layout, state = self.layout, checks.state_of(tracks.required_track(context))
        row, result = layout.row(align=True), state.result
        if state.work:
            row.progress(factor=state.progress, text=f"Checking {state.progress:.0%}")
            row.operator("momentum.cancel_check", text="", icon="CANCEL")
        else:
            if not result:
                row.label(text="Not checked", icon="CANCEL")
            elif result.stale:
                row.label(text="Changed since this check", icon="TIME")
            else:
                report = result.checked.report
                row.label(
                    text=formats.verdict(report), icon="ERROR" if report.findings else "CHECKMARK"
                )
            row.operator("momentum.save_report", text="", icon="FILE_TEXT")
            row.operator("momentum.clear_check", text="", icon="X")
        if state.error:
            paragraph(layout, context, state.error, "CANCEL")
        if result:
            column = layout.column()
            column.active = not result.stale
            _draw_result(column, context, result)
        row = layout.row(align=True)
        row.operator("momentum.auto_bank")
        row.operator("momentum.smooth_corner")


def _draw_result(
    layout: bpy.types.UILayout, context: bpy.types.Context, result: checks.Result
) -> None:
    lap = result.checked.report.lap
    readouts(
        layout,
        ("Bot's Lap", _time(lap.time, result.before.lap.time if result.before else None)),
        ("Top Speed", f"{lap.top_speed:.0f} m/s"),
        ("Wall Hits", str(lap.wall_hits)),
    )
    _draw_drivers(layout, result.checked.report)
    found = result.listed
    for finding in found[:FINDINGS_SHOWN]:
        _draw_finding(layout.box(), context, finding)
    if len(found) > FINDINGS_SHOWN:
        layout.label(text=f"and {len(found) - FINDINGS_SHOWN} more in the report")


def _draw_drivers(layout: bpy.types.UILayout, report: Report) -> None:
    if not report.drivers:
        return
    rows = [("", "Lap", "Hits", "Falls")] + [
        (
            driver.name.title(),
            "None" if driver.time is None else f"{driver.time:.1f} s",
            formats.mean(driver.wall_hits),
            formats.mean(driver.respawns),
        )
        for driver in report.drivers
    ]
    grid = layout.box().grid_flow(row_major=True, columns=4, align=True)
    for row in rows:
        for words in row:
            grid.label(text=words)


def _draw_finding(box: bpy.types.UILayout, context: bpy.types.Context, finding: Finding) -> None:
    row = box.row(align=True)
    title = f"{finding.code.title()}, {finding.place}"
    show = row.operator("momentum.show_place", text=title, icon=SEVERITY_ICONS[finding.severity])
    show.position = finding.position
    if finding.code in SMOOTHED:
        fix = row.operator("momentum.smooth_corner", text="", icon="MOD_SMOOTH")
        fix.path, fix.distance = finding.path, finding.distance
    if finding.code == "clearance" and may_be_crossing(finding.value or 0.0):
        fix = row.operator("momentum.mark_crossing", text="", icon="ADD")
        fix.path, fix.distance = finding.path, finding.distance
    drive = row.operator("momentum.drive", text="", icon="PLAY")
    drive.path, drive.distance = finding.path, finding.distance - RUN_UP
    paragraph(box, context, finding.message, indent=10)


def _time(now: float | None, before: float | None) -> str:
    if now is None:
        return "Not finished"
    return f"{now:.2f} s" if before is None else f"{now:.2f} s ({round(now - before, 2) + 0:+.2f})"


def _sectors(report: Report, before: Report | None) -> list[tuple[str, str]]:
    """Each sector's name and time, with its change if there are as many sectors as before."""
    earlier = before.sectors if before and len(before.sectors) == len(report.sectors) else None
    return [
        (f"Sector {number + 1}", _time(time, earlier[number] if earlier else None))
        for number, time in enumerate(report.sectors)
    ]


class ResultPanel(TrackPanel):
    bl_parent_id = "MOMENTUM_PT_check"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        curve = tracks.active_track(context)
        return bool(curve and checks.state_of(curve).result)


class MOMENTUM_PT_check_overlays(ResultPanel, bpy.types.Panel):
    bl_label = "On the Road"

    def draw(self, context: bpy.types.Context) -> None:
        curve = tracks.required_track(context)
        settings, result = curve.momentum.check, checks.state_of(curve).result
        column = settings_column(self.layout)
        column.active = context.scene.momentum.show_overlay
        column.prop(settings, "reading")
        column.prop(settings, "lap")
        if settings.lap == "OWN" and result and not checks.own_recording(curve, result):
            paragraph(column, context, "Drive this road to see your own lap", "INFO")
        for name in ("show_line", "show_hits", "show_arcs"):
            column.prop(settings, name)


class MOMENTUM_PT_check_sectors(ResultPanel, bpy.types.Panel):
    bl_label = "Sectors"

    def draw(self, context: bpy.types.Context) -> None:
        if result := checks.state_of(tracks.required_track(context)).result:
            readouts(self.layout, *_sectors(result.checked.report, result.before))


class MOMENTUM_PT_check_limits(TrackPanel, bpy.types.Panel):
    bl_label = "Check Limits"
    bl_order = 6

    def draw(self, context: bpy.types.Context) -> None:
        column = settings_column(self.layout)
        for name in ("headroom", "roll_rate", "vertical_g", "sideways_g", "use_recheck"):
            draw_setting(column, tracks.required_track(context).momentum.check, name)
