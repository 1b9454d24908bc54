"""Drawing a track in the viewport."""

import bpy
import numpy as np
from bpy.props import BoolProperty, CollectionProperty, FloatProperty, FloatVectorProperty

from ...momentum_addon.blender.base import units
from ...momentum_addon.blender.edit import views
from ...momentum_addon.blender.edit.shaping.drawing_board import DrawingBoard
from ...momentum_addon.blender.properties.unit_fields import draw_operator
from ...momentum_addon.blender.sync import tracks
from ...momentum_addon.layouts.strokes import drawn
from ...momentum_addon.track.ribbon.settings import MAX_LENGTH
from ..place import NAVIGATION
from ..polls import InObjectMode
from ..reporting import report_findings, reports_errors

KEYS = "Drag or Click: Draw    Backspace: Take Back    Enter: Finish    Esc, Right-Click: Cancel"


class MomentumStrokePoint(bpy.types.PropertyGroup):
    position: FloatVectorProperty(size=2)  # m, along the world's X and Y


class MOMENTUM_OT_draw_track(InObjectMode, bpy.types.Operator):
    """Sketch a lap with the mouse, and get a smooth, full-size track"""

    bl_idname = "momentum.draw_track"
    bl_label = "Draw Track"

    stroke: CollectionProperty(type=MomentumStrokePoint, options={"HIDDEN", "SKIP_SAVE"})
    length: FloatProperty(
        name="Length",
        description="Set the length of a lap",
        default=2000.0,
        min=drawn.MIN_LENGTH,
        max=MAX_LENGTH,
        soft_max=20_000,
        step=10_000,
        precision=0,
        unit="LENGTH",
        options={"SKIP_SAVE"},
    )
    smoothing: FloatProperty(
        name="Smoothing",
        description="Follow the stroke more loosely, with fewer points",
        default=drawn.StrokeOptions.smoothing,
        min=0,
        max=1,
        subtype="FACTOR",
    )
    closed: BoolProperty(
        name="Closed Circuit", description="End where the track starts", options={"SKIP_SAVE"}
    )
    use_bridges: BoolProperty(
        name="Bridges", description="Lift the road where it meets itself", default=True
    )
    # While the length is still this one, it is not the user's, and the road stays under the stroke.
    drawn_length: FloatProperty(options={"HIDDEN", "SKIP_SAVE"})

    def draw(self, context: bpy.types.Context) -> None:
        draw_operator(self, "length", "smoothing", "closed", "use_bridges")

    @reports_errors
    def execute(self, context: bpy.types.Context) -> set[str]:
        length, closed = (
            getattr(self, name) if self.properties.is_property_set(name) else None
            for name in ("length", "closed")
        )
        length = None if length == self.drawn_length else length
        options = drawn.StrokeOptions(length, closed, self.smoothing, self.use_bridges)
        stroke = np.array([point.position[:] for point in self.stroke], dtype=np.float64)
        spline, middle = drawn.spline_of_stroke(stroke, options)
        curve = tracks.add_track(context, "Track", [spline])
        units.set_position(curve, np.append(middle, units.cursor_position(context.scene).z))
        tracks.rebuild(curve)
        self.length, self.closed = length or curve.momentum.stats.length, spline.closed
        self.drawn_length = 0.0 if length else self.length
        report_findings(self, curve.momentum.problems)
        views.frame_tracks(context, [curve])
        return {"FINISHED"}

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        if not views.in_viewport(context):
            self.report({"ERROR"}, "Drawing needs a 3D Viewport")
            return {"CANCELLED"}
        self._board, self._is_pressed = DrawingBoard(context), False
        context.workspace.status_text_set(KEYS)
        context.window.cursor_modal_set("PAINT_BRUSH")
        context.window_manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        if event.type in NAVIGATION:
            return {"PASS_THROUGH"}
        is_press = event.value == "PRESS"
        if event.type in ("MOUSEMOVE", "INBETWEEN_MOUSEMOVE"):
            self._board.move(event, self._is_pressed)
        elif event.type == "LEFTMOUSE":
            was_pressed, self._is_pressed = self._is_pressed, is_press
            if is_press:
                self._board.press(event)
            elif was_pressed and self._board.is_lap:
                return self._finish(context)
        elif is_press and event.type in ("RET", "NUMPAD_ENTER") and self._board.is_drawn:
            return self._finish(context)
        elif is_press and event.type in ("BACK_SPACE", "Z"):
            self._board.take_back()  # Z is for Ctrl+Z and Cmd+Z
        elif is_press and event.type in ("ESC", "RIGHTMOUSE"):
            self.cancel(context)
            return {"CANCELLED"}
        return {"RUNNING_MODAL"}

    def _finish(self, context: bpy.types.Context) -> set[str]:
        for position in self._board.stroke.tolist():
            self.stroke.add().position = position
        self._leave(context, is_finished=True)
        return self.execute(context)

    def cancel(self, context: bpy.types.Context) -> None:
        self._leave(context, is_finished=False)

    def _leave(self, context: bpy.types.Context, is_finished: bool) -> None:
        self._board.close(is_finished)
        context.workspace.status_text_set(None)
        context.window.cursor_modal_restore()
