"""The Export panel."""

import bpy

from ..momentum_addon.blender.export.game import playing
from ..momentum_addon.blender.properties import preferences
from .common import TrackPanel, large, paragraph, settings_column


class MOMENTUM_PT_export(TrackPanel, bpy.types.Panel):
    bl_label = "Export"
    bl_order = 70

    def draw(self, context: bpy.types.Context) -> None:
        settings = context.scene.momentum.export
        column = settings_column(self.layout)
        column.prop(settings, "target")
        column.prop(settings, "folder")
        column.prop(settings, "use_lightmap")
        column.row(align=True).prop(settings, "variants")
        export_buttons(large(self.layout), context)
        play_button(self.layout, context)
        if own := preferences.stored():
            settings_column(self.layout).prop(own, "godot")


def export_buttons(layout: bpy.types.UILayout, context: bpy.types.Context) -> None:
    row, has_folder = layout.row(align=True), bool(context.scene.momentum.export.folder)
    label = "Export" if has_folder else "Export..."
    row.operator("momentum.export", text=label, icon="EXPORT").browse = False
    if has_folder:
        row.operator("momentum.show_export", text="", icon="FOLDER_REDIRECT")


def play_button(layout: bpy.types.UILayout, context: bpy.types.Context) -> None:
    """Draws Play in Godot, with the progress or the error of the last launch."""
    row, launch, error = layout.row(align=True), playing.state.launch, playing.state.error
    if launch and launch.is_importing:
        row.label(text="Godot is importing...", icon="SORTTIME")
    else:
        row.operator("momentum.play_in_godot", icon="PLAY")
    if launch or error:
        row.operator("momentum.stop_godot", text="", icon="X")
    if error:
        box = layout.box()
        box.alert = True
        paragraph(box, context, error, "CANCEL", indent=10)
        box.operator("wm.path_open", text="Open Godot's Log").filepath = str(playing.state.log)
