"""A track's strips."""

import bpy

from ..momentum_addon.blender.properties.unit_fields import draw_setting
from ..momentum_addon.blender.sync import stored_settings, tracks
from .common import NamedItems, TrackPanel, active_item, ordered_list, paragraph, settings_column


class MOMENTUM_PT_strips(TrackPanel, bpy.types.Panel):
    bl_label = "Strips"
    bl_parent_id = "MOMENTUM_PT_things"

    def draw(self, context: bpy.types.Context) -> None:
        layout, stored = self.layout, tracks.required_track(context).momentum
        layout.operator_menu_enum("momentum.add_strip", "kind", icon="ADD")
        if not stored.strips:
            paragraph(layout, context, "In Edit Mode, select the points of a stretch of road.")
            return
        ordered_list(layout, stored, "strip")
        if strip := active_item(stored, "strip"):
            column = settings_column(layout)
            sides = column.column(align=True)
            sides.prop(strip, "left", slider=True)
            sides.prop(strip, "right", slider=True)
            column.prop(strip, "look")
            if strip.look == "CUSTOM":
                column.prop(strip, "material")
            for name in ("grip", "drag", "boost"):
                draw_setting(column, strip, name)


class MOMENTUM_UL_strips(NamedItems, bpy.types.UIList):
    def draw_rest(self, layout: bpy.types.UILayout, item: bpy.types.PropertyGroup) -> None:
        if not stored_settings.has_road(item):
            layout.label(text="Road gone", icon="ERROR")
        elif not item.layer.chunks:
            layout.label(text="Covers nothing", icon="ERROR")
