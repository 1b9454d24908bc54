"""How a race is set up, the keys and the gamepads."""

import bpy

from ...momentum_addon.blender.drive.input.gamepads import why_no_gamepads
from ...momentum_addon.blender.properties import preferences
from ..common import TrackPanel, paragraph, settings_column


class MOMENTUM_PT_race(TrackPanel, bpy.types.Panel):
    bl_label = "Race"
    bl_order = 40

    def draw(self, context: bpy.types.Context) -> None:
        column = settings_column(self.layout.column())
        for name in ("laps", "bots", "skill", "two_players", "show_ghost"):
            column.prop(context.scene.momentum.race, name)
        column.prop(context.scene.momentum, "scenery")
        self.layout.operator("momentum.drive", text="Walk the Track", icon="USER").mode = "WALK"
        row = self.layout.row(align=True)
        run = row.operator_menu_enum("momentum.bake_run", "source", icon="ACTION")
        film = row.operator_menu_enum(
            "momentum.bake_run", "source", text="Bake Film", icon="VIEW_CAMERA"
        )
        run.view, film.view = "CHASE", "DIRECTOR"
        film.cars = max(context.scene.momentum.race.bots, 1)
        if reason := why_no_gamepads():
            paragraph(self.layout, context, reason, "INFO")


class MOMENTUM_PT_keys(TrackPanel, bpy.types.Panel):
    bl_label = "Keys"
    bl_parent_id = "MOMENTUM_PT_race"
    bl_order = 10

    def draw(self, context: bpy.types.Context) -> None:
        preferences.draw_keys(self.layout)


class MOMENTUM_PT_gamepads(TrackPanel, bpy.types.Panel):
    bl_label = "Gamepads"
    bl_parent_id = "MOMENTUM_PT_race"
    bl_order = 11

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return super().poll(context) and preferences.stored() is not None

    def draw(self, context: bpy.types.Context) -> None:
        preferences.draw_gamepads(self.layout)
