"""The race, the car and the keys."""

import bpy
from bl_ui.utils import PresetPanel

from ..momentum_addon.blender.drive import records
from ..momentum_addon.blender.properties import preferences
from ..momentum_addon.blender.properties.car import PRESET_FOLDER, preset_files
from ..momentum_addon.blender.properties.unit_fields import draw_setting
from ..momentum_addon.blender.sync import tracks
from .common import TrackPanel, paragraph, readouts, settings_column

SECTORS_SHOWN = 12


class MOMENTUM_PT_race(TrackPanel, bpy.types.Panel):
    bl_label = "Race"
    bl_order = 40

    def draw(self, context: bpy.types.Context) -> None:
        column = settings_column(self.layout.column())
        for name in ("laps", "bots", "skill", "two_players", "show_ghost"):
            column.prop(context.scene.momentum.race, name)
        column.prop(context.scene.momentum, "scenery")
        self.layout.operator("momentum.drive", text="Walk the Track", icon="USER").mode = "WALK"
        self.layout.operator_menu_enum("momentum.bake_run", "source", icon="ACTION")


class MOMENTUM_PT_record(TrackPanel, bpy.types.Panel):
    bl_label = "Best Lap"
    bl_parent_id = "MOMENTUM_PT_race"
    bl_options = set()  # starts open

    def draw(self, context: bpy.types.Context) -> None:
        layout, curve = self.layout, tracks.required_track(context)
        laps = records.laps_of(curve)
        if not laps:
            layout.label(text="No lap driven yet")
            return
        # Until they have been compared, or while they cannot be, nothing is said of any.
        differences = records.last_differences(context.scene, curve) or [()] * len(laps)
        best = records.nearest(differences)
        sectors = laps[best].sectors
        title = records.title_of(curve, best) if len(laps) > 1 else records.clock(sectors[-1].split)
        _lap_row(layout, best, title, "TIME")
        if changed := differences[best]:
            paragraph(layout, context, f"Out of date. {records.in_words(changed)}", "ERROR")
        splits = [0.0, *(sector.split for sector in sectors)]
        readouts(
            layout,
            *(
                (f"Sector {n}", f"{sector.split - splits[n - 1]:.2f}  (best {sector.best:.2f})")
                for n, sector in enumerate(sectors[:SECTORS_SHOWN], 1)
            ),
        )
        if len(laps) > 1:
            header, body = layout.panel("momentum_other_laps")
            header.label(text=f"Other Versions ({len(laps) - 1})")
            for number in reversed(range(len(laps))) if body else ():
                if number != best:
                    column = body.column(align=True)
                    _lap_row(column, number, records.title_of(curve, number))
                    note = column.column()
                    note.active = False
                    paragraph(note, context, records.in_words(differences[number]))


def _lap_row(layout: bpy.types.UILayout, number: int, words: str, icon: str = "NONE") -> None:
    row = layout.row()
    row.label(text=words, icon=icon)
    row.operator("momentum.clear_record", text="", icon="X", emboss=False).lap = number


class MOMENTUM_PT_keys(TrackPanel, bpy.types.Panel):
    bl_label = "Keys"
    bl_parent_id = "MOMENTUM_PT_race"

    def draw(self, context: bpy.types.Context) -> None:
        preferences.draw_keys(self.layout)


class MOMENTUM_PT_car_presets(PresetPanel, bpy.types.Panel):
    bl_label = "Car Presets"
    preset_subdir = PRESET_FOLDER
    preset_operator = "script.execute_preset"

    def draw(self, context: bpy.types.Context) -> None:
        """Blender's own list would translate the names, and takes Feather for a mask's edge."""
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
