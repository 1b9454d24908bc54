"""The neon look."""

import bpy
from bpy.props import EnumProperty

from ..momentum_addon.blender.base import undo
from ..momentum_addon.blender.edit import scenes, views
from ..momentum_addon.blender.properties.look import PALETTE_ITEMS
from ..momentum_addon.blender.stage import stage
from ..momentum_addon.blender.sync import tracks
from .polls import EditsSection, allowed


class MOMENTUM_OT_neon_stage(bpy.types.Operator):
    """Light the scene with a sunset sky, a grid floor and bloom. Your own world is kept"""

    bl_idname = "momentum.neon_stage"
    bl_label = "Neon Stage"
    bl_options = {"REGISTER", "UNDO"}

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return allowed(cls, context.scene.is_editable, "The scene is linked from another file")

    def execute(self, context: bpy.types.Context) -> set[str]:
        undo.include_object_data()
        stage.set_up(context.scene, scenes.road_points(tracks.scene_tracks(context.scene)))
        if views.in_viewport(context):
            stage.show_in(context.space_data)
        return {"FINISHED"}


class MOMENTUM_OT_remove_stage(bpy.types.Operator):
    """Bring back the world, compositor and view transform that the scene had before"""

    bl_idname = "momentum.remove_stage"
    bl_label = "Remove Neon Stage"
    bl_options = {"REGISTER", "UNDO"}

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        has_stage = context.scene.is_editable and context.scene.momentum.stage.is_on
        return allowed(cls, has_stage, "The scene has no Neon Stage")

    def execute(self, context: bpy.types.Context) -> set[str]:
        undo.include_object_data()
        stage.take_down(context.scene)
        if views.in_viewport(context):
            context.space_data.overlay.show_floor = True
        return {"FINISHED"}


class MOMENTUM_OT_color_section(EditsSection, bpy.types.Operator):
    """Give the active section a palette of its own"""

    bl_idname = "momentum.color_section"
    bl_label = "Color Section"

    palette: EnumProperty(
        name="Palette", description="Choose the colors", items=PALETTE_ITEMS, default="EMBER"
    )

    def edit(self, context: bpy.types.Context, curve: bpy.types.Object) -> None:
        look = curve.momentum.sections[curve.momentum.active_section].look
        look.use_colors, look.palette = True, self.palette
