"""A track's strips."""

import bpy

from ..momentum_addon.blender.properties.translation import ContextLayout
from ..momentum_addon.blender.properties.unit_fields import draw_setting
from ..momentum_addon.blender.sync import stored_settings, tracks
from .common import TrackPanel, paragraph, settings_column


class MOMENTUM_PT_strips(TrackPanel, bpy.types.Panel):
    bl_label = "Strips"
    bl_parent_id = "MOMENTUM_PT_things"

    def draw(self, context: bpy.types.Context) -> None:
        layout, stored = self.layout, tracks.required_track(context).momentum
        layout.operator_menu_enum("momentum.add_strip", "kind", icon="ADD")
        if not stored.strips:
            paragraph(layout, context, "In Edit Mode, select the points of a stretch of road.")
            return
        row = layout.row()
        row.template_list(
            "MOMENTUM_UL_strips", "", stored, "strips", stored, "active_strip", rows=4
        )
        buttons = row.column(align=True)
        buttons.operator("momentum.remove_strip", text="", icon="REMOVE")
        buttons.operator("momentum.select_strip", text="", icon="RESTRICT_SELECT_OFF")
        buttons.separator()
        buttons.operator("momentum.move_strip", text="", icon="TRIA_UP").offset = -1
        buttons.operator("momentum.move_strip", text="", icon="TRIA_DOWN").offset = 1
        if 0 <= stored.active_strip < len(stored.strips):
            strip, column = stored.strips[stored.active_strip], settings_column(layout)
            sides = column.column(align=True)
            sides.prop(strip, "left", slider=True)
            sides.prop(strip, "right", slider=True)
            column.prop(strip, "look")
            if strip.look == "CUSTOM":
                column.prop(strip, "material")
            for name in ("grip", "drag", "boost"):
                draw_setting(column, strip, name)


class MOMENTUM_UL_strips(bpy.types.UIList):
    def draw_item(
        self,
        context: bpy.types.Context,
        layout: bpy.types.UILayout,
        data: object,
        item: bpy.types.PropertyGroup,
        icon: int,
        active_data: object,
        active_property: str,
    ) -> None:
        layout = ContextLayout(layout)
        layout.prop(item, "name", text="", emboss=False)
        if not stored_settings.has_road(item):
            layout.label(text="Road gone", icon="ERROR")
        elif not item.layer.chunks:
            layout.label(text="Covers nothing", icon="ERROR")
