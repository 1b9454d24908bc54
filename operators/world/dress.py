"""Dressing a track in a theme."""

import bpy
from bpy.props import EnumProperty, IntProperty

from ...momentum_addon.blender.base.clipping import see_as_far_as
from ...momentum_addon.blender.edit import views
from ...momentum_addon.blender.stage import stage
from ...momentum_addon.blender.sync import tracks
from ...momentum_addon.blender.world.themes import dress, undress
from ...momentum_addon.blender.world.themes.catalog import THEME_ITEMS, VIEW_DISTANCE
from ...momentum_addon.common.findings import some_of
from ..polls import EditsInObjectMode, allowed, in_object_mode

LINKED = "The scene is linked from another file"


class ChangesDressing(EditsInObjectMode):
    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return super().poll(context) and allowed(cls, context.scene.is_editable, LINKED)

    def execute(self, context: bpy.types.Context) -> set[str]:
        curve, had_active = tracks.required_track(context), bool(context.active_object)
        result: set[str] = super().execute(context)
        if had_active and not context.view_layer.objects.active and curve.visible_get():
            tracks.select_only(context, curve)  # the active object was part of the old dressing
        return result

    def tell(self, done: str, kept: list[str]) -> None:
        changed = f". Kept what you have changed: {some_of(kept)}" if kept else ""
        self.report({"INFO"}, done + changed)


class MOMENTUM_OT_dress(ChangesDressing, bpy.types.Operator):
    """Build a world around the track, out of parts that you can change or remove"""

    bl_idname = "momentum.dress"
    bl_label = "Dress"

    theme: EnumProperty(name="Theme", description="Choose the world", items=THEME_ITEMS)
    seed: IntProperty(name="Seed", description="Pick another world of this theme", min=0)

    def edit(self, context: bpy.types.Context, curve: bpy.types.Object) -> None:
        had_stage = context.scene.momentum.stage.is_on
        kept = dress.dress(context.scene, curve, self.theme, self.seed)
        if views.in_viewport(context) and had_stage:  # its shading is the user's choice
            see_as_far_as(context.space_data, VIEW_DISTANCE)
        elif views.in_viewport(context):
            stage.show_in(context.space_data, VIEW_DISTANCE)
        self.tell(f"Dressed {curve.name}", kept)


class MOMENTUM_OT_undress(ChangesDressing, bpy.types.Operator):
    """Take away what Dress built, except for the parts that you have changed"""

    bl_idname = "momentum.undress"
    bl_label = "Undress"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        scene, curve = context.scene, tracks.active_track(context)
        if not curve and undress.has_leftovers(scene):
            return in_object_mode(cls, context) and allowed(cls, scene.is_editable, LINKED)
        is_dressed = (curve and undress.dressed_items(curve)) or undress.has_leftovers(scene)
        return super().poll(context) and allowed(cls, is_dressed, "The track is not dressed")

    def execute(self, context: bpy.types.Context) -> set[str]:
        if tracks.active_track(context):
            return super().execute(context)
        self.edit(context, None)
        return {"FINISHED"}

    def edit(self, context: bpy.types.Context, curve: bpy.types.Object | None) -> None:
        name = (curve or context.scene).name
        self.tell(f"Undressed {name}", undress.undress(context.scene, curve))
        if views.in_viewport(context) and not context.scene.momentum.stage.is_on:
            context.space_data.overlay.show_floor = True
