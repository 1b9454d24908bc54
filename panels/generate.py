"""Ways to start a track: files and the generator."""

import bpy

from ..momentum_addon.blender import tracks
from .common import MenuEntries, SidebarPanel
from .menus import MOMENTUM_MT_add


class MOMENTUM_PT_generate(SidebarPanel, bpy.types.Panel):
    bl_label = "Generate"
    bl_order = 35
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: bpy.types.Context) -> None:
        column = self.layout.column(align=True)
        column.operator("momentum.generate", text="Random Track", icon="RNDCURVE")
        column.operator("momentum.import_circuit", icon="IMPORT")
        if tracks.active_track(context):
            _extend(self.layout.column(align=True))


def _extend(layout: bpy.types.UILayout) -> None:
    layout.operator_menu_enum("momentum.append_piece", "piece", icon="ADD")
    layout.operator("momentum.close_track", icon="CURVE_BEZCIRCLE")


def _import(self: bpy.types.Menu, context: bpy.types.Context) -> None:
    self.layout.operator(
        "momentum.import_circuit", text="Momentum Circuit (.csv/.geojson/.gpx/.svg)"
    )


def _add(self: bpy.types.Menu, context: bpy.types.Context) -> None:
    if context.mode == "OBJECT":
        self.layout.separator()
        self.layout.operator("momentum.generate", text="Random Track", icon="RNDCURVE")
        _extend(self.layout)


classes = (MOMENTUM_PT_generate,)
entries: MenuEntries = ((bpy.types.TOPBAR_MT_file_import, _import), (MOMENTUM_MT_add, _add))
