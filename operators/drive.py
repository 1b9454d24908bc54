"""Driving in the viewport."""

import bpy

from ..momentum_addon.blender import tracks
from ..momentum_addon.blender.drive.session import Session
from ..momentum_addon.track.problems import MomentumError
from .reporting import allowed


class MOMENTUM_OT_drive(bpy.types.Operator):
    """Take a hover car round the track, in this viewport. Esc leaves"""

    bl_idname = "momentum.drive"
    bl_label = "Drive"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return allowed(cls, tracks.active_track(context), "Select a track") and allowed(
            cls, not Session.current, "Already driving"
        )

    def execute(self, context: bpy.types.Context) -> set[str]:
        self.report({"ERROR"}, "Driving needs a window; call this with 'INVOKE_DEFAULT'")
        return {"CANCELLED"}

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        areas = [area for area in context.screen.areas if area.type == "VIEW_3D"]
        if not areas:
            self.report({"ERROR"}, "Driving needs a 3D Viewport in this window")
            return {"CANCELLED"}
        largest = max(areas, key=lambda area: area.width * area.height)
        try:
            with context.temp_override(area=context.area if context.area in areas else largest):
                self._session = Session(context, tracks.active_track(context))
        except MomentumError as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        context.window_manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        if event.type == "ESC" or Session.current is not self._session:
            self._session.close()
            return {"CANCELLED"}
        try:
            self._session.handle(event)
        except Exception:
            self._session.close()
            raise
        # Nothing passes through: Ctrl+Z or Ctrl+S would act on a borrowed view.
        return {"RUNNING_MODAL"}

    def cancel(self, context: bpy.types.Context) -> None:
        self._session.close()


def stop() -> None:
    if Session.current:
        Session.current.close()


classes = (MOMENTUM_OT_drive,)
