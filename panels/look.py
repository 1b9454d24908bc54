"""The neon look, and the user's materials."""

import bpy

from ..momentum_addon.blender.look import graph
from ..momentum_addon.blender.look.palettes import Palette
from ..momentum_addon.blender.properties.unit_fields import draw_setting
from ..momentum_addon.blender.sync import stored_settings, tracks
from .common import SidebarPanel, TrackPanel, active_item, settings_column


def stage_button(layout: bpy.types.UILayout, context: bpy.types.Context) -> None:
    row = layout.row(align=True)
    row.operator("momentum.neon_stage", icon="LIGHT_SUN")
    if context.scene.momentum.stage.is_on:
        row.operator("momentum.remove_stage", text="", icon="X")


def _draw_look(layout: bpy.types.UILayout, look: bpy.types.PropertyGroup) -> None:
    column = settings_column(layout)
    column.prop(look, "palette")
    if look.palette == "CUSTOM":
        colors = column.column(align=True)
        for name in Palette._fields:
            colors.prop(look, name)
    column.prop(look, "glow")


class MOMENTUM_PT_look(TrackPanel, bpy.types.Panel):
    bl_label = "Look"
    bl_order = 50

    def draw(self, context: bpy.types.Context) -> None:
        layout, stored = self.layout, tracks.required_track(context).momentum
        _draw_look(layout, stored.look)
        if section := active_item(stored, "section"):
            box = layout.box()
            row = box.row()
            row.label(text=section.name, translate=False)
            if section.look.use_colors:
                row.prop(section.look, "use_colors", text="")
                _draw_look(box, section.look)
            else:
                row.operator_menu_enum("momentum.color_section", "palette", text="Color")


def _draw_materials(layout: bpy.types.UILayout, style: bpy.types.PropertyGroup) -> None:
    column = settings_column(layout)
    for name in Palette._fields:
        column.prop(style.look.materials, name)


class MOMENTUM_PT_materials(TrackPanel, bpy.types.Panel):
    bl_label = "Materials"
    bl_parent_id = "MOMENTUM_PT_look"

    def draw(self, context: bpy.types.Context) -> None:
        layout, stored = self.layout, tracks.required_track(context).momentum
        _draw_materials(layout, stored)
        column, styles = settings_column(layout), (stored, *stored.sections)
        column.active = any(any(stored_settings.materials_in(style)) for style in styles)
        column.row().prop(stored.look, "mapping", expand=True)
        draw_setting(column, stored.look, "tile_length")
        if section := active_item(stored, "section"):
            box = layout.box()
            box.label(text=section.name, translate=False)
            _draw_materials(box, section)


class MOMENTUM_PT_sky(SidebarPanel, bpy.types.Panel):
    bl_label = "Sky and Floor"
    bl_parent_id = "MOMENTUM_PT_look"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return context.scene.momentum.stage.is_on

    def draw(self, context: bpy.types.Context) -> None:
        stage = context.scene.momentum.stage
        floor = stage.floor.active_material if stage.floor else None
        for prefix, owner in (("", stage.sky), ("Floor ", floor)):
            column = settings_column(self.layout)
            for name, socket in graph.inputs_of(owner).items() if owner else ():
                column.prop(socket, "default_value", text=prefix + name)
