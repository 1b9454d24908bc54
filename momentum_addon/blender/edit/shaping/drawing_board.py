"""Collects the stroke that the user draws in a viewport, and shows it."""

import bpy
import numpy as np
from mathutils import Quaternion, Vector
from mathutils.geometry import intersect_line_plane

from ....common.arrays import Floats
from ....layouts.strokes.tidying import is_lap
from ...base import units
from ...base.drawing import CYAN, GREEN, WHITE, free_rectangle, lines, paired, text
from ..picking import mouse_ray

LEAST_STEP, LEAST_EXTENT = 3.0, 40.0  # px; less is a tremor, or a slip of the hand
MAX_SLANT = np.radians(50)  # the most that the restored view tilts from straight down
HINTS = {
    "empty": "Drag to draw a lap, or click its corners",
    "open": "Come back to the start, or press Enter for a sprint",
    "lap": "Let go to close the lap",
}


class DrawingBoard:
    """Holds the stroke being drawn, and turns the view straight down until it is closed. The stroke
    lies at the height of the 3D cursor."""

    def __init__(self, context: bpy.types.Context) -> None:
        self._area, self._view = context.area, context.space_data.region_3d
        self._level = context.scene.cursor.location.copy()
        self._points: list[tuple[float, float, float, float]] = []  # scene X and Y, then pixels
        self._starts: list[int] = []  # the index of each drag's or click's first point
        self._pointer: Vector | None = None
        self._view_before = self._view.view_rotation.copy(), self._view.view_perspective
        self._view.view_rotation, self._view.view_perspective = Quaternion(), "ORTHO"
        self._handlers = [
            bpy.types.SpaceView3D.draw_handler_add(draw, (), "WINDOW", stage)
            for draw, stage in ((self._draw_stroke, "POST_VIEW"), (self._draw_hint, "POST_PIXEL"))
        ]
        self._area.tag_redraw()

    def close(self, is_finished: bool) -> None:
        """Restores the view. After a finished stroke, +Y stays up so that the track looks as
        drawn."""
        for handler in self._handlers:
            bpy.types.SpaceView3D.draw_handler_remove(handler, "WINDOW")
        self._view.view_rotation, self._view.view_perspective = self._view_before
        if is_finished:
            slant = min(abs(self._view.view_rotation.to_euler().x), MAX_SLANT)
            self._view.view_rotation = Quaternion((1, 0, 0), slant)
        self._area.tag_redraw()

    @property
    def stroke(self) -> Floats:
        """The X and Y of the stroke's points, in meters."""
        return units.to_meters(self._in_scene()[:, :2])

    @property
    def is_drawn(self) -> bool:
        pixels = np.reshape(self._points, (-1, 4))[:, 2:]
        return len(pixels) > 1 and bool(np.ptp(pixels, axis=0).max() > LEAST_EXTENT)

    @property
    def is_lap(self) -> bool:
        return self.is_drawn and is_lap(self._in_scene())

    def press(self, event: bpy.types.Event) -> None:
        self._starts.append(len(self._points))
        self.move(event, is_pressed=True)

    def move(self, event: bpy.types.Event, is_pressed: bool) -> None:
        ray, up = mouse_ray(self._area, event), Vector((0, 0, 1))
        self._pointer = ray and intersect_line_plane(ray[0], ray[0] + ray[1], self._level, up)
        pixel = Vector((event.mouse_x, event.mouse_y))
        is_new = not self._points or (pixel - Vector(self._points[-1][2:])).length >= LEAST_STEP
        if is_pressed and is_new and self._pointer is not None:
            self._points.append((*self._pointer.xy, *pixel))
        self._area.tag_redraw()

    def take_back(self) -> None:
        """Removes the last drag or click."""
        del self._points[self._starts.pop() if self._starts else 0 :]
        self._area.tag_redraw()

    def _in_scene(self) -> Floats:
        on_map = np.reshape(self._points, (-1, 4))[:, :2]
        return np.pad(on_map, ((0, 0), (0, 1)), constant_values=self._level.z)

    def _draw_stroke(self) -> None:
        if bpy.context.area != self._area or not self._points:
            return
        points = self._in_scene()
        lines(paired(points), GREEN if self.is_lap else CYAN, 5.0)
        if self._pointer is not None:
            lines(np.array([points[-1], self._pointer]), WHITE, 1.0)

    def _draw_hint(self) -> None:
        context = bpy.context
        if context.area != self._area:
            return
        left, bottom, right, _ = free_rectangle(self._area, context.region)
        hint = HINTS["lap" if self.is_lap else "open" if self._points else "empty"]
        scale = context.preferences.system.ui_scale
        text(hint, (left + right) / 2, bottom + 24 * scale, 16 * scale, WHITE, align=0.5)
