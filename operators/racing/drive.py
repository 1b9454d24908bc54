"""Driving in the viewport."""

import traceback

import bpy
from bpy.props import BoolProperty, EnumProperty, FloatProperty, IntProperty

from ...momentum_addon.blender.base import undo
from ...momentum_addon.blender.drive.session import Session, start
from ...momentum_addon.blender.properties import preferences
from ...momentum_addon.blender.sync import tracks
from ..polls import NeedsTrack, allowed
from ..reporting import invoke_reports_errors

MODES = (
    ("DRIVE", "Drive", "Take a car around the track, in this viewport. Esc leaves", 0),
    ("RACE", "Race", "Start on the grid against the bots", 1),
    ("WATCH", "Watch", "Follow the bot around the track", 2),
    ("WALK", "Walk", "Go on foot, to judge the scale of the track and its scenery", 3),
    ("WATCH_NOVICE", "Watch Novice", "Follow a modeled driver who holds thrust and steers", 4),
    ("WATCH_SKILLED", "Watch Skilled", "Follow a modeled driver who also brakes and swings", 5),
    ("WATCH_RACE", "Watch Race", "Follow a race between bots, as set in the Race panel", 6),
)


class MOMENTUM_OT_drive(NeedsTrack, bpy.types.Operator):
    """Take a car around the track, in this viewport. Esc leaves"""

    bl_idname = "momentum.drive"
    bl_label = "Drive"
    bl_options = {"UNDO"}

    mode: EnumProperty(
        name="Mode", description="Choose who drives", items=MODES, options={"SKIP_SAVE"}
    )
    from_selection: BoolProperty(
        name="From Selection",
        description="Start at the selected point, at speed",
        options={"SKIP_SAVE"},
    )
    path: IntProperty(
        name="Path", description="Measure the distance along this path", options={"SKIP_SAVE"}
    )
    distance: FloatProperty(
        name="Distance",
        description="Start this far along, at speed",
        options={"SKIP_SAVE"},
    )

    @classmethod
    def description(
        cls, context: bpy.types.Context, properties: bpy.types.OperatorProperties
    ) -> str:
        if properties.from_selection:
            return "Start at the selected control point, already at speed"
        if properties.is_property_set("distance"):
            return "Start a little before this place, already at speed"
        return next(purpose for mode, _, purpose, _ in MODES if mode == properties.mode)

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return super().poll(context) and allowed(cls, not Session.current, "Already driving")

    def execute(self, context: bpy.types.Context) -> set[str]:
        self.report({"ERROR"}, "Driving needs a window; call this with 'INVOKE_DEFAULT'")
        return {"CANCELLED"}

    @invoke_reports_errors
    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        curve = tracks.required_track(context)
        place = (self.path, self.distance) if self.properties.is_property_set("distance") else None
        self._session = start(context, curve, self.mode, self.from_selection, place)
        if clashes := preferences.clashes():
            self.report({"WARNING"}, f"{'. '.join(clashes.values())}. See Race > Keys")
        context.window_manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        session = self._session
        if Session.current is not session:
            return {"CANCELLED"}
        if session.is_orphaned:
            self.report({"WARNING"}, "The drive ended, because its track or viewport is gone")
        elif event.type == "TIMER" and session.has_lost_its_road:
            self.report({"WARNING"}, "The drive ended, because its road has moved or changed")
        elif event.type != "ESC":
            try:
                session.handle(event)
            except Exception as error:  # noqa: BLE001  whatever it is, the view must come back
                traceback.print_exc()
                self.report({"ERROR"}, f"The drive stopped on an error: {error}")
            else:
                return {"RUNNING_MODAL"}  # nothing passes: Ctrl+Z or Ctrl+S would meet the cars
        session.close()
        if not (session.stored_a_record or context.mode.startswith("EDIT")):
            return {"CANCELLED"}
        undo.include_object_data()  # Edit Mode needs a step after the cars have come and gone
        return {"FINISHED"}

    def cancel(self, context: bpy.types.Context) -> None:
        self._session.close()
