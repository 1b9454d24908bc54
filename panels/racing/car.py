"""The car and its presets."""

import bpy
from bl_ui.utils import PresetPanel

from ...momentum_addon.blender.properties.car import PRESET_FOLDER, preset_files
from ...momentum_addon.blender.properties.unit_fields import draw_setting
from ..common import TrackPanel, settings_column


class MOMENTUM_PT_car_presets(PresetPanel, bpy.types.Panel):
    bl_label = "Car Presets"
    preset_subdir = PRESET_FOLDER
    preset_operator = "script.execute_preset"

    def draw(self, context: bpy.types.Context) -> None:
        """Lists the presets untranslated. Blender's own list takes Feather for a mask's edge."""
        layout, manager = self.layout, context.window_manager
        layout.emboss, layout.operator_context = "PULLDOWN_MENU", "EXEC_DEFAULT"
        column = layout.column(align=True)
        for name, path in preset_files():
            row = column.row(align=True)
            load = row.operator(self.preset_operator, text=name)
            load.filepath, load.menu_idname = path, "MOMENTUM_PT_car_presets"
            remove = row.operator("momentum.car_preset", text="", icon="REMOVE")
            remove.name, remove.remove_name = name, True
        layout.separator()
        row = layout.row()
        field = row.row()
        field.emboss = "NORMAL"
        field.prop(manager, "preset_name", text="")
        row.operator("momentum.car_preset", text="", icon="ADD").name = manager.preset_name


class CarSettings(TrackPanel):
    layout: bpy.types.UILayout
    settings: tuple[str, ...]
    extras: dict[str, tuple[str, ...]] = {}  # for each vehicle

    def draw(self, context: bpy.types.Context) -> None:
        column, car = settings_column(self.layout), context.scene.momentum.car
        for name in (*self.settings, *self.extras.get(car.handling, ())):
            draw_setting(column, car, name)


class HoverSettings(CarSettings):
    bl_parent_id = "MOMENTUM_PT_car"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return context.scene.momentum.car.handling == "HOVER"


class MOMENTUM_PT_car(CarSettings, bpy.types.Panel):
    bl_label = "Car"
    bl_order = 42
    settings = (
        "handling",
        "body",
        "mass",
        "thrust",
        "top_speed",
        "brake",
        "reverse_speed",
        "grip",
        "turn_rate",
    )
    extras = {
        "HOVER": ("slide", "air_brake"),
        "ARCADE": ("coast",),
        "FLYER": ("coast",),
        "MONOWHEEL": ("coast", "mass_drop", "lean_torque", "jump_speed"),
    }

    def draw_header_preset(self, context: bpy.types.Context) -> None:
        MOMENTUM_PT_car_presets.draw_panel_header(self.layout)


class MOMENTUM_PT_hover(HoverSettings, bpy.types.Panel):
    bl_label = "Hover"
    settings = ("ride_height", "spring_frequency", "spring_damping", "mass_drop", "adhesion")


class MOMENTUM_PT_hook(HoverSettings, bpy.types.Panel):
    bl_label = "Hook"
    settings = ("hook_range", "reel_speed", "rope_frequency", "rope_damping")
