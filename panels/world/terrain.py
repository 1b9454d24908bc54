"""The Terrain panel."""

import bpy

from ...momentum_addon.blender.properties.translation import ContextLayout
from ...momentum_addon.blender.properties.unit_fields import draw_setting
from ...momentum_addon.blender.sync import tracks
from ...momentum_addon.blender.world.terrain import render_warning
from ..common import TrackPanel, active_item, paragraph, readouts, settings_column


class MOMENTUM_PT_terrain(TrackPanel, bpy.types.Panel):
    bl_label = "Terrain"
    bl_parent_id = "MOMENTUM_PT_world"

    def draw(self, context: bpy.types.Context) -> None:
        layout, stored = self.layout, tracks.required_track(context).momentum
        buttons = layout.column(align=True)
        buttons.operator("momentum.add_terrain", icon="ADD")
        row = buttons.row(align=True)
        row.operator("momentum.fit_terrain")
        row.operator("momentum.drape")
        if not stored.terrains:
            paragraph(layout, context, "Select a mesh of your own to fit it to the road.")
            return
        row = layout.row()
        row.template_list(
            "MOMENTUM_UL_terrains", "", stored, "terrains", stored, "active_terrain", rows=2
        )
        row.operator("momentum.remove_terrain", text="", icon="REMOVE")
        if terrain := active_item(stored, "terrain"):
            _draw_settings(layout, context, terrain)


def _draw_settings(
    layout: bpy.types.UILayout, context: bpy.types.Context, item: bpy.types.PropertyGroup
) -> None:
    column = settings_column(layout)
    column.active = item.is_fitted
    for name in ("margin", "falloff", "depth", "max_fill", "max_cut", "lining", "clears_anchors"):
        draw_setting(column, item, name)
    if not (item.is_fitted and _is_present(item)):
        return
    problem = f'"{item.object.name}" {item.error}' if item.error else render_warning(item.object)
    if problem:
        paragraph(layout, context, f"{problem}.", "ERROR")
    if not item.error:
        readouts(
            layout, ("Bridges", f"{item.bridged:,.0f} m"), ("Tunnels", f"{item.tunneled:,.0f} m")
        )


def _is_present(item: bpy.types.PropertyGroup) -> bool:
    return bool(item.object and item.object.users_collection)


class MOMENTUM_UL_terrains(bpy.types.UIList):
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
        if not _is_present(item):
            layout.label(text="Mesh gone", icon="ERROR")
            return
        layout.label(text=item.object.name, icon="ERROR" if item.error else "MESH_GRID")
        row = layout.row()
        row.alignment = "RIGHT"
        row.prop(item, "is_fitted")
