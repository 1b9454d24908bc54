"""The artist's own meshes, bent along the track."""

import bpy

from ..momentum_addon.blender.properties.unit_fields import draw_setting
from ..momentum_addon.blender.sync import tracks
from .common import LayerItems, TrackPanel, active_item, paragraph, settings_column


class MOMENTUM_PT_modules(TrackPanel, bpy.types.Panel):
    bl_label = "Modules"
    bl_parent_id = "MOMENTUM_PT_world"

    def draw(self, context: bpy.types.Context) -> None:
        layout, stored = self.layout, tracks.required_track(context).momentum
        layout.operator_menu_enum("momentum.add_module", "side", icon="ADD")
        if stored.modules or not stored.show_road:
            layout.prop(stored, "show_road")
        if not stored.modules:
            paragraph(
                layout, context, "Select a mesh to bend along the road, or none for a template."
            )
            return
        row = layout.row()
        row.template_list(
            "MOMENTUM_UL_modules", "", stored, "modules", stored, "active_module", rows=3
        )
        buttons = row.column(align=True)
        buttons.operator("momentum.remove_module", text="", icon="REMOVE")
        buttons.operator("momentum.select_source", text="", icon="RESTRICT_SELECT_OFF")
        if module := active_item(stored, "module"):
            _draw_module(settings_column(layout.column()), module)


def _draw_module(column: bpy.types.UILayout, module: bpy.types.PropertyGroup) -> None:
    names = ["source", module.source.lower(), *["seed"] * (module.source == "COLLECTION")]
    names += ["end_piece", "side", *["is_flipped", "source_width"] * (module.side == "DECK")]
    names += ["offset", "height", "section", *["is_alone"] * bool(module.section), "is_solid"]
    for name in names:
        draw_setting(column, module, name)


class MOMENTUM_UL_modules(LayerItems, bpy.types.UIList):
    summary = "side"
