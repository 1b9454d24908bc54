"""The top of the Momentum tab: what to do next. The panels below it start closed."""

import bpy

from ..momentum_addon.blender.base.curve_data import read_selection, spline_count
from ..momentum_addon.blender.base.curves import is_curve
from ..momentum_addon.blender.check import checks
from ..momentum_addon.blender.properties.track import DATA_VERSION
from ..momentum_addon.blender.sync import stored_layers, tracks
from .common import SEVERITY_ICONS, SidebarPanel, large, paragraph
from .export import export_buttons, play_button
from .look import stage_button
from .set_aside import draw_notice
from .shortcuts import point_hint

TRACKS_SHOWN = 8
FINDINGS_SHOWN = 3


class MOMENTUM_PT_main(SidebarPanel, bpy.types.Panel):
    bl_label = "Momentum"
    bl_order = 0
    bl_options = set()  # starts open

    def draw(self, context: bpy.types.Context) -> None:
        layout, obj, curve = self.layout, context.active_object, tracks.active_track(context)
        draw_notice(layout, context)
        is_plain = obj and is_curve(obj) and obj.select_get() and not tracks.is_track(obj)
        if is_plain:
            _draw_plain_curve(layout, context, obj)
        elif not curve:
            _draw_start(layout, context)
        if curve:
            _draw_track(layout, context, curve, is_crowded=bool(is_plain))


def _draw_start(layout: bpy.types.UILayout, context: bpy.types.Context) -> None:
    if found := tracks.scene_tracks(context.scene):
        layout.label(text="Select a track:")
        column = layout.column(align=True)
        for curve in found[:TRACKS_SHOWN]:
            column.operator(
                "momentum.select_track", text=curve.name, icon="CURVE_DATA", translate=False
            ).track = curve.name_full
        if len(found) > TRACKS_SHOWN:
            column.label(text=f"and {len(found) - TRACKS_SHOWN} more in the Outliner")
        layout.label(text="Or start another:")
    else:
        paragraph(layout, context, "Draw a lap, add a ready one, or select a curve of your own.")
    row = large(layout)
    row.operator("momentum.add_circuit", icon="CURVE_BEZCIRCLE")
    row.operator("momentum.draw_track", icon="GREASEPENCIL")
    column = layout.column(align=True)
    column.operator("momentum.generate", text="Random Track", icon="RNDCURVE")
    column.operator("momentum.import_circuit", text="Import Circuit...", icon="IMPORT")
    column.operator_menu_enum(
        "momentum.add_sample", "sample", text="Sample Scene", icon="SCENE_DATA"
    )
    if context.mode != "OBJECT":
        layout.label(text="Switch to Object Mode first", icon="INFO")


def _draw_plain_curve(
    layout: bpy.types.UILayout, context: bpy.types.Context, curve: bpy.types.Object
) -> None:
    layout.label(text=curve.name, icon="OUTLINER_OB_CURVE", translate=False)
    column = layout.column(align=True)
    large(column).operator("momentum.make_track", icon="CURVE_PATH")
    if len(context.selected_objects) > 1 or spline_count(curve.data) > 1:
        column.operator("momentum.join_pieces", icon="AUTOMERGE_OFF")


def _draw_track(
    layout: bpy.types.UILayout,
    context: bpy.types.Context,
    curve: bpy.types.Object,
    is_crowded: bool,
) -> None:
    row = layout.row(align=True)
    row.label(text=curve.name, icon="CURVE_DATA", translate=False)
    row.prop(context.scene.momentum, "show_overlay", text="", icon="OVERLAY")
    row.menu("MOMENTUM_MT_track", text="", icon="DOWNARROW_HLT")
    if curve.momentum.data_version > DATA_VERSION:
        words = "A newer Momentum saved this track. Update the extension to work on it."
        paragraph(layout, context, words, "ERROR")
        return

    editing = curve.mode == "EDIT"
    column = layout.column(align=True)
    large(column).operator("momentum.drive", icon="PLAY")
    row = column.row(align=True)
    row.operator("momentum.drive", text="Race").mode = "RACE"
    row.operator("momentum.drive", text="Watch").mode = "WATCH"
    row.menu("MOMENTUM_MT_watch", text="", icon="DOWNARROW_HLT")

    column = layout.column(align=True)
    grid = column.grid_flow(row_major=True, columns=2, even_columns=True, align=True)
    grid.operator("momentum.edit_points", icon="EDITMODE_HLT", depress=editing)
    stage_button(grid, context)
    grid.operator("momentum.check_track", icon="CHECKMARK")
    export_buttons(grid, context)
    if not (editing or is_crowded):  # the sidebar must fit, and the Export panel has it too
        play_button(column, context)

    if editing:
        _draw_point_tools(layout, context, curve)
    elif context.mode == "EDIT_MESH" and tracks.owner_of(context.active_object):
        words = "This changes only how the road looks. Press Edit Points to shape it."
        paragraph(layout, context, words, "INFO")
    _draw_findings(layout, context, curve)


def _draw_point_tools(
    layout: bpy.types.UILayout, context: bpy.types.Context, curve: bpy.types.Object
) -> None:
    paragraph(layout, context, point_hint(context))
    column = layout.column(align=True)
    grid = column.grid_flow(row_major=True, columns=2, even_columns=True, align=True)
    grid.operator("momentum.drive", text="Drive from Point").from_selection = True
    grid.operator("momentum.auto_anchor")
    grid.operator("momentum.auto_bank")
    grid.operator("momentum.smooth_corner")
    if sum(chosen.sum() for chosen in read_selection(curve.data)) > 1:
        grid.operator_menu_enum("momentum.insert_piece", "kind")
        grid.operator_menu_enum("momentum.add_section", "kind")
    else:
        paragraph(column, context, "Select two points for a stunt or section")


def _draw_findings(
    layout: bpy.types.UILayout, context: bpy.types.Context, curve: bpy.types.Object
) -> None:
    stored, checked = curve.momentum, checks.state_of(curve).result
    if stored.error:
        box = layout.box()
        box.alert = True
        paragraph(box, context, stored.error, "CANCEL", indent=10)
    elif tracks.is_linked(curve) and not stored_layers.chunk_objects(curve):
        words = "Only the curve is linked. For the road, link the collection that holds both."
        paragraph(layout, context, words, "ERROR")
    elif small := next((f for f in stored.problems if f.code == "small"), None):
        # Any other findings are only because it is too small.
        paragraph(layout, context, small.message, "ERROR")
        row = large(layout)
        row.operator_context = "EXEC_DEFAULT"
        row.operator("momentum.set_length", text="Scale to Full Size", icon="FULLSCREEN_ENTER")
    elif not checked or checked.stale:  # or the Check panel lists them
        for finding in stored.problems[:FINDINGS_SHOWN]:
            row = layout.row()
            paragraph(row, context, finding.message, SEVERITY_ICONS[finding.severity], indent=25)
            show = row.operator("momentum.show_place", text="", icon="ZOOM_SELECTED")
            show.position = finding.position
        if len(stored.problems) > FINDINGS_SHOWN:
            layout.label(text=f"and {len(stored.problems) - FINDINGS_SHOWN} more: see Check Track")
