"""A track's laps."""

from typing import ClassVar

import bpy

from ...momentum_addon.blender.drive.laps import records, table
from ...momentum_addon.blender.drive.laps.table import LapRow
from ...momentum_addon.blender.properties import preferences
from ...momentum_addon.blender.properties.translation import ContextLayout
from ...momentum_addon.blender.sync import tracks
from ..common import TrackPanel, paragraph, readouts, settings_column

SECTORS_SHOWN = 12
TIME_WIDTH, GAP_WIDTH = 2.8, 2.5  # UI units


class MOMENTUM_UL_laps(bpy.types.UIList):
    # The rows in order, by each lap's address. The panel sets this, as a list takes no arguments.
    rows: ClassVar[dict[int, LapRow]] = {}

    def draw_item(
        self,
        context: bpy.types.Context,
        layout: bpy.types.UILayout,
        data: bpy.types.PropertyGroup,
        item: bpy.types.PropertyGroup,
        icon: int,
        active_data: object,
        active_property: str,
    ) -> None:
        if row := self.rows.get(item.as_pointer()):
            _draw_row(ContextLayout(layout), row)

    def draw_filter(self, context: bpy.types.Context, layout: bpy.types.UILayout) -> None:
        layout.prop(self, "filter_name", text="", icon="VIEWZOOM")

    def filter_items(
        self, context: bpy.types.Context, data: bpy.types.PropertyGroup, name: str
    ) -> tuple[list[int], list[int]]:
        places = {address: place for place, address in enumerate(self.rows)}
        helper, keyed = bpy.types.UI_UL_list, [places.get(lap.as_pointer(), 0) for lap in data.laps]
        shown = helper.filter_items_by_name(
            self.filter_name, self.bitflag_filter_item, data.laps, "driver"
        )
        return shown, helper.sort_items_helper(list(enumerate(keyed)), key=lambda pair: pair[1])


def _draw_row(layout: bpy.types.UILayout, row: LapRow) -> None:
    line, lap = layout.row(align=True), row.lap
    ghost = "GHOST_ENABLED" if lap.is_raced else "GHOST_DISABLED"
    line.prop(lap, "is_raced", text="", icon=ghost, emboss=False)
    words = line.row(align=True)
    words.active = not row.differences
    words.prop(lap, "driver", text="", emboss=False, icon="IMPORT" if row.is_namesake else "NONE")
    time, gap = words.row(), words.row()
    time.ui_units_x, gap.ui_units_x = TIME_WIDTH, GAP_WIDTH
    time.alignment = gap.alignment = "RIGHT"
    time.label(text=row.time)
    gap.label(text=row.gap, icon="ERROR" if row.differences else "NONE")


class MOMENTUM_PT_record(TrackPanel, bpy.types.Panel):
    bl_label = "Laps"
    bl_parent_id = "MOMENTUM_PT_race"
    bl_options = set()  # starts open

    def draw(self, context: bpy.types.Context) -> None:
        layout, curve = self.layout, tracks.required_track(context)
        record = curve.momentum.record
        rows = table.rows_of(curve, records.last_differences(context.scene, curve))
        has_two = context.scene.momentum.race.two_players
        preferences.draw_names(settings_column(layout.column()), has_two)
        if record.laps:
            MOMENTUM_UL_laps.rows = {row.lap.as_pointer(): row for row in rows}
            layout.template_list(
                "MOMENTUM_UL_laps", "", record, "laps", record, "active_lap", rows=3
            )
        for row in rows:
            if row.lap == record:  # the lap of release 0.1.0 is stored outside the list
                line = layout.row(align=True)
                _draw_row(line, row)
                _draw_delete(line, row)
        if not rows:
            layout.label(text="No lap driven yet")
        buttons = layout.row(align=True)
        buttons.operator("momentum.save_lap", icon="EXPORT")
        buttons.operator("momentum.load_lap", icon="IMPORT")
        by_number = sorted(rows, key=lambda row: row.number)
        number = table.selected_number(curve)
        if number is None:
            number = records.nearest(curve, [row.differences for row in by_number])
        if number is not None:
            _draw_details(layout, context, curve, by_number[number])


def _draw_details(
    layout: bpy.types.UILayout, context: bpy.types.Context, curve: bpy.types.Object, row: LapRow
) -> None:
    line, sectors = layout.row(), row.lap.sectors
    icon = "IMPORT" if row.lap.is_loaded else "TIME"
    line.label(text=f"{row.time}  {records.name_of(row.lap)}", icon=icon, translate=False)
    _draw_delete(line, row)
    if row.differences:
        version = f"Version {records.version_numbers(curve)[row.number]}"
        words = f"{version} is out of date. {records.in_words(row.differences)}"
        paragraph(layout, context, words, "ERROR")
    start, figures = 0.0, []
    for number, sector in enumerate(sectors[:SECTORS_SHOWN], 1):
        best = "" if row.lap.is_loaded else f"  (best {sector.best:.2f})"
        figures.append((f"Sector {number}", f"{sector.split - start:.2f}{best}"))
        start = sector.split
    readouts(layout, *figures)


def _draw_delete(layout: bpy.types.UILayout, row: LapRow) -> None:
    layout.operator("momentum.clear_record", text="", icon="X", emboss=False).lap = row.number
