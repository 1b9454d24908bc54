"""The Momentum tab: the next step, and the track's own settings."""

import bpy

from ..momentum_addon.blender import tracks
from .common import SidebarPanel, TrackPanel, paragraph, settings_column

ICONS = {"error": "CANCEL", "warning": "ERROR", "info": "INFO"}
PROBLEMS_SHOWN = 5


class MOMENTUM_PT_main(SidebarPanel, bpy.types.Panel):
    bl_label = "Momentum"

    def draw(self, context: bpy.types.Context) -> None:
        layout = self.layout
        obj, curve = context.active_object, tracks.active_track(context)
        if obj and obj.type == "CURVE" and not tracks.is_track(obj):
            _large(layout).operator("momentum.make_track", icon="CURVE_PATH")
        elif not curve:
            paragraph(layout, context, "Select a curve or a track, or start from a circuit.")
            layout.operator("momentum.add_circuit", icon="CURVE_BEZCIRCLE")
            layout.operator("momentum.import_circuit", icon="IMPORT")
        if curve:
            layout.label(text=curve.name, icon="CURVE_DATA", translate=False)
            _large(layout).operator("momentum.drive", icon="PLAY")
            row = layout.row(align=True)
            row.operator("momentum.rebuild", icon="FILE_REFRESH")
            row.operator("momentum.add_anchor", icon="HOOK")
            problems = curve.momentum.problems
            for problem in problems[:PROBLEMS_SHOWN]:
                paragraph(layout, context, problem.message, ICONS[problem.severity])
            if len(problems) > PROBLEMS_SHOWN:
                layout.label(text=f"and {len(problems) - PROBLEMS_SHOWN} more")


class MOMENTUM_PT_road(TrackPanel, bpy.types.Panel):
    bl_label = "Road"

    def draw(self, context: bpy.types.Context) -> None:
        stored = tracks.required_track(context).momentum
        column = settings_column(self.layout)
        column.prop(stored, "width")
        column.prop(stored, "wall_height")
        column.prop(stored, "tolerance")
        stats = stored.stats
        column = self.layout.column(align=True)
        for label, value in (
            ("Length", f"{stats.length:,.0f} m"),
            ("Rings", f"{stats.rings:,}"),
            ("Triangles", f"{stats.triangles:,}"),
            ("Error", f"{stats.max_error * 1000:,.1f} mm"),
        ):
            split = column.split(factor=0.4)
            name = split.row()
            name.alignment = "RIGHT"
            name.label(text=label)
            split.label(text=value)


class MOMENTUM_PT_detail(TrackPanel, bpy.types.Panel):
    bl_label = "Detail"
    bl_parent_id = "MOMENTUM_PT_road"
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: bpy.types.Context) -> None:
        stored = tracks.required_track(context).momentum
        column = settings_column(self.layout)
        column.prop(stored, "max_angle")
        column.prop(stored, "max_span")


def _large(layout: bpy.types.UILayout) -> bpy.types.UILayout:
    row = layout.row()
    row.scale_y = 1.5
    return row


classes = (MOMENTUM_PT_main, MOMENTUM_PT_road, MOMENTUM_PT_detail)
