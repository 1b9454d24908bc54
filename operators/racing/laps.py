"""A track's laps."""

import bpy
from bpy.props import IntProperty

from ...momentum_addon.blender.base import undo
from ...momentum_addon.blender.drive.laps import records
from ...momentum_addon.blender.sync import tracks
from ..polls import EditsTrack
from ..reporting import reports_errors


class MOMENTUM_OT_clear_record(EditsTrack, bpy.types.Operator):
    """Delete this lap, with its sector times and its ghost. The track's other laps stay"""

    bl_idname = "momentum.clear_record"
    bl_label = "Delete Lap"
    bl_options = {"UNDO"}

    lap: IntProperty(
        name="Lap",
        description="Delete this lap, counted from 0 for the oldest; -1 is the one shown as best",
        default=-1,
        min=-1,
        options={"SKIP_SAVE"},
    )

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        curve = tracks.required_track(context)
        count = len(records.laps_of(curve))
        if max(self.lap, 0) >= count:
            return self.execute(context)
        differences = records.differences_of(context.scene, curve) or [()] * count
        if self.lap < 0:
            self.lap = records.nearest(differences)
        words = records.title_of(curve, self.lap), records.in_words(differences[self.lap])
        return context.window_manager.invoke_confirm(
            self, event, message=". ".join(filter(None, words)), confirm_text="Delete"
        )

    @reports_errors
    def execute(self, context: bpy.types.Context) -> set[str]:
        scene, curve = context.scene, tracks.required_track(context)
        if self.lap >= 0:
            records.delete(curve, self.lap)
        elif records.laps_of(curve):
            records.delete(curve, records.best_number(scene, curve))
        undo.include_object_data()
        return {"FINISHED"}
