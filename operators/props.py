"""Adding props."""

from contextlib import suppress

import bpy
from bpy.props import EnumProperty
from mathutils import Vector

from ..momentum_addon.blender.base import units
from ..momentum_addon.blender.base.curves import world_matrix
from ..momentum_addon.blender.props import adding, reading
from ..momentum_addon.blender.sync import tracks
from ..momentum_addon.common.findings import MomentumError
from .polls import InObjectMode, allowed


class MOMENTUM_OT_add_prop(InObjectMode, bpy.types.Operator):
    """Add something for cars to hit, set off or fall into, at the 3D cursor"""

    bl_idname = "momentum.add_prop"
    bl_label = "Add Prop"

    kind: EnumProperty(
        name="Prop",
        description="Choose what to add",
        items=[(name, ready.label, "") for name, ready in adding.READY.items()],
    )

    def execute(self, context: bpy.types.Context) -> set[str]:
        track, origin = None, Vector()
        if curve := tracks.active_track(context):
            with suppress(MomentumError):  # the panel shows it
                track, origin = tracks.evaluate(curve), world_matrix(curve).translation
        where = adding.placing(units.to_metres(context.scene.cursor.location), track, origin)
        tracks.select_only(context, adding.add_prop(self.kind, where, context.collection))
        return {"FINISHED"}


class MOMENTUM_OT_add_spring(InObjectMode, bpy.types.Operator):
    """Join the two selected props with a spring"""

    bl_idname = "momentum.add_spring"
    bl_label = "Add Spring"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        ends = [obj for obj in context.selected_objects if reading.is_body(obj)]
        return super().poll(context) and allowed(
            cls, len(ends) == 2, "Select two balls, boxes, planes, banners or dummies"
        )

    def execute(self, context: bpy.types.Context) -> set[str]:
        first, second = (obj for obj in context.selected_objects if reading.is_body(obj))
        tracks.select_only(context, adding.add_spring(first, second, context.collection))
        return {"FINISHED"}


class MOMENTUM_OT_make_prop(InObjectMode, bpy.types.Operator):
    """Let cars knock the active mesh about, as a box that fits its bounds"""

    bl_idname = "momentum.make_prop"
    bl_label = "Make Prop"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        obj = context.active_object
        free = obj and obj.type == "MESH" and obj.is_editable and not tracks.track_behind(obj)
        return super().poll(context) and allowed(
            cls, free and reading.kind_of(obj) == "NONE", "Select a mesh of your own"
        )

    def execute(self, context: bpy.types.Context) -> set[str]:
        adding.make_box(context.active_object)
        return {"FINISHED"}


classes = (MOMENTUM_OT_add_prop, MOMENTUM_OT_add_spring, MOMENTUM_OT_make_prop)
