"""Operators for modules."""

import bpy
from bpy.props import EnumProperty, StringProperty

from ...momentum_addon.blender.edit import modules, sections
from ...momentum_addon.blender.properties.layers.modules import SIDES
from ...momentum_addon.blender.sync import tracks
from ...momentum_addon.blender.sync.modules.sources import roots_of
from ..polls import EditsItem, EditsTrack


class MOMENTUM_OT_add_module(EditsTrack, bpy.types.Operator):
    """Bend the selected mesh along the track. With none selected, make a template to model from"""

    bl_idname = "momentum.add_module"
    bl_label = "Add Module"

    source: StringProperty(
        name="Source",
        description="Name an object or a collection. With no name, the selected mesh is used",
        options={"SKIP_SAVE"},
    )
    side: EnumProperty(
        name="Side", description="Choose where on the road the module goes", items=SIDES
    )
    section: StringProperty(
        name="Section", description="Limit the module to this section", options={"SKIP_SAVE"}
    )

    def edit(self, context: bpy.types.Context, curve: bpy.types.Object) -> None:
        name = self.source
        source = (
            modules.source_named(name)
            if name
            else modules.selected_source(context, curve, self.side)
        )
        module = modules.add_module(curve, source, self.side, self.section)
        hints = [] if source else [f"Edit {module.object.name}, beside the start, to shape it"]
        if curve.momentum.show_road and self.side == "DECK":
            hints.append("Switch off Show Built-in Road to see it alone")
        self.report({"INFO"}, ". ".join([f'Added the module "{module.name}"', *hints]))


class EditsModule(EditsItem):
    item = "module"


class MOMENTUM_OT_remove_module(EditsModule, bpy.types.Operator):
    """Take the active module off the track. Its source stays"""

    bl_idname = "momentum.remove_module"
    bl_label = "Remove Module"

    def edit(self, context: bpy.types.Context, curve: bpy.types.Object) -> None:
        modules.remove_module(curve)


class MOMENTUM_OT_select_source(EditsModule, bpy.types.Operator):
    """Select what the active module is made from, and look at it"""

    bl_idname = "momentum.select_source"
    bl_label = "Select Source"

    def execute(self, context: bpy.types.Context) -> set[str]:
        stored = tracks.required_track(context).momentum
        roots = [obj for obj in roots_of(stored.modules[stored.active_module]) if obj.visible_get()]
        if not roots:
            self.report({"ERROR"}, "Its source is hidden or missing; look in the Outliner")
            return {"CANCELLED"}
        sections.select_curve(context, roots[0])
        for obj in roots:
            obj.select_set(True)
        if context.area and context.area.type == "VIEW_3D":
            bpy.ops.view3d.view_selected()
        return {"FINISHED"}
