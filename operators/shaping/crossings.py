"""Marking where two roads cross."""

import bpy
from bpy.props import FloatProperty, IntProperty

from ...momentum_addon.blender.edit import sections
from ..polls import EditsTrack


class MOMENTUM_OT_mark_crossing(EditsTrack, bpy.types.Operator):
    """Open the walls where two roads cross at the same height, by adding a Crossing section"""

    bl_idname = "momentum.mark_crossing"
    bl_label = "Mark Crossing"

    path: IntProperty(name="Path", options={"HIDDEN", "SKIP_SAVE"})
    distance: FloatProperty(
        name="Distance",
        description="If not negative, mark only the roads that meet this far along the path",
        default=-1.0,
        options={"HIDDEN", "SKIP_SAVE"},
    )

    def edit(self, context: bpy.types.Context, curve: bpy.types.Object) -> None:
        place = (self.path, self.distance) if self.distance >= 0 else None
        count, refusals = sections.mark_crossings(curve, place)
        self.report({"INFO"}, f"Crossings marked: {count}")
        for refusal in refusals:
            self.report({"WARNING"}, refusal)
