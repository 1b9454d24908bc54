"""The Export panel, and File > Export."""

import bpy

from .common import MenuEntries, TrackPanel, large, settings_column


class MOMENTUM_PT_export(TrackPanel, bpy.types.Panel):
    bl_label = "Export"
    bl_order = 70
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: bpy.types.Context) -> None:
        settings = context.scene.momentum.export
        column = settings_column(self.layout)
        column.prop(settings, "target")
        column.prop(settings, "folder")
        label = "Export" if settings.folder else "Export..."
        large(self.layout).operator("momentum.export", text=label, icon="EXPORT").browse = False


def _file_export(self: bpy.types.Menu, context: bpy.types.Context) -> None:
    self.layout.operator("momentum.export", text="Momentum Tracks (.glb/.tscn/.fbx/.obj)")


classes = (MOMENTUM_PT_export,)
entries: MenuEntries = ((bpy.types.TOPBAR_MT_file_export, _file_export),)
