"""Car presets and key bindings."""

import bpy
from bl_operators.presets import AddPresetBase
from bpy.props import StringProperty

from ..momentum_addon.blender.properties import preferences
from ..momentum_addon.blender.properties.car import PRESET_FOLDER, TUNING_FIELDS
from .polls import allowed


class MOMENTUM_OT_car_preset(AddPresetBase, bpy.types.Operator):
    """Save the car's tuning as a preset, or remove one"""

    bl_idname = "momentum.car_preset"
    bl_label = "Add Car Preset"
    preset_menu = "MOMENTUM_PT_car_presets"
    preset_subdir = PRESET_FOLDER
    # Whole paths: `preset_defines` fails in Blender 4.3 on Python 3.13.
    preset_values = [f"bpy.context.scene.momentum.car.{name}" for name in TUNING_FIELDS]


class NeedsPreferences:
    bl_options = {"INTERNAL"}

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return allowed(
            cls, preferences.stored(), "Enable Momentum in the Preferences to change keys"
        )


class MOMENTUM_OT_bind_key(NeedsPreferences, bpy.types.Operator):
    """Change this key to the next one that you press"""

    bl_idname = "momentum.bind_key"
    bl_label = "Change Key"

    slot: StringProperty(options={"HIDDEN"})

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        context.workspace.status_text_set("Press the new key    Esc: Cancel")
        context.window.cursor_modal_set("WAIT")
        context.window_manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        if event.value != "PRESS":
            return {"RUNNING_MODAL"}
        self.cancel(context)
        if event.type == "ESC" or "MOUSE" in event.type:
            return {"CANCELLED"}
        if not event.type:  # such as ö or a dead key, which would all count as one key
            self.report({"WARNING"}, "Blender has no name for that key. Choose another")
            return {"CANCELLED"}
        preferences.bind(self.slot, event.type)
        for area in context.screen.areas:
            area.tag_redraw()
        return {"FINISHED"}

    def cancel(self, context: bpy.types.Context) -> None:
        context.workspace.status_text_set(None)
        context.window.cursor_modal_restore()


class MOMENTUM_OT_reset_keys(NeedsPreferences, bpy.types.Operator):
    """Go back to the standard keys of this layout"""

    bl_idname = "momentum.reset_keys"
    bl_label = "Reset Keys"

    def execute(self, context: bpy.types.Context) -> set[str]:
        preferences.reset_keys()
        return {"FINISHED"}
