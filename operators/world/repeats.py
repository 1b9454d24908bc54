"""Operators for repeats and supports."""

import bpy
from bpy.props import StringProperty

from ...momentum_addon.blender.edit.modules import Chosen, source_named
from ...momentum_addon.blender.sync.world.ground import in_scenery, terrains_of
from ...momentum_addon.blender.world import repeats, supports
from ..polls import EditsItem, EditsTrack


class TakesSource(EditsTrack):
    source: StringProperty(
        name="Source",
        description="Name an object or a collection. With no name, the selected object is used",
        options={"SKIP_SAVE"},
    )

    def chosen(self, context: bpy.types.Context, ground: list[bpy.types.Object]) -> Chosen | None:
        """Returns the named or the selected source, but not the ground, which is often still
        selected."""
        return (
            source_named(self.source) if self.source else repeats.selected_source(context, ground)
        )


class MOMENTUM_OT_add_repeat(TakesSource, bpy.types.Operator):
    """Line the track with copies of the selected object"""

    bl_idname = "momentum.add_repeat"
    bl_label = "Add Repeat"

    def edit(self, context: bpy.types.Context, curve: bpy.types.Object) -> None:
        repeats.add_repeat(curve, self.chosen(context, terrains_of(curve)))


class MOMENTUM_OT_remove_repeat(EditsItem, bpy.types.Operator):
    """Take the active repeat's copies away"""

    bl_idname = "momentum.remove_repeat"
    bl_label = "Remove Repeat"
    item = "repeat"

    def edit(self, context: bpy.types.Context, curve: bpy.types.Object) -> None:
        repeats.remove_repeat(curve, curve.momentum.active_repeat)


class MOMENTUM_OT_add_supports(TakesSource, bpy.types.Operator):
    """Hold the road up on pillars: copies of the selected object, or built-in ones if none is"""

    bl_idname = "momentum.add_supports"
    bl_label = "Add Supports"

    def edit(self, context: bpy.types.Context, curve: bpy.types.Object) -> None:
        ground = [*terrains_of(curve), *in_scenery(context.scene)]
        supports.add_supports(curve, self.chosen(context, ground))


class MOMENTUM_OT_remove_supports(EditsItem, bpy.types.Operator):
    """Take the active supports away"""

    bl_idname = "momentum.remove_supports"
    bl_label = "Remove Supports"
    item = "support"

    def edit(self, context: bpy.types.Context, curve: bpy.types.Object) -> None:
        supports.remove_supports(curve, curve.momentum.active_support)
