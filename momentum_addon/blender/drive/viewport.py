"""Borrows a 3D viewport as the drivers' cameras, and gives it back as it was."""

from collections.abc import Mapping
from operator import attrgetter
from typing import Any, NamedTuple

import bpy
import gpu
from gpu_extras.presets import draw_texture_2d
from mathutils import Color, Matrix, Quaternion, Vector

from ...sim.race.camera import Shot
from ..base import compat, units
from ..base.drawing import free_rectangle
from ..base.poses import camera_matrix

HALF_SENSOR = 36.0  # mm, of a viewport
NEAR, FAR = 0.25, 20_000.0  # m


class Pane(NamedTuple):
    """One driver's part of the region, in pixels."""

    left: float
    bottom: float
    right: float
    top: float
    to_pixels: Matrix  # from the world, in meters; divide by w

    def project(self, point: Vector) -> Vector | None:
        clip = self.to_pixels @ point.to_4d()
        return clip.xy / clip.w if clip.w > NEAR else None


def _to_pixels(x: float, y: float, width: float, height: float) -> Matrix:
    shift = Matrix.Translation((x + width / 2, y + height / 2, 0))
    return shift @ Matrix.Diagonal((width / 2, height / 2, 1, 1))


class Viewport:
    def __init__(self, area: bpy.types.Area, extent: float) -> None:
        """Takes over the viewport of an area. `extent` is the size of the track, in meters."""
        self.area = area
        self._space = space = area.spaces.active
        self.view = space.region_3d
        self._meter = units.to_scene(1.0)
        self._near, self._far = NEAR * self._meter, max(FAR, 2 * extent) * self._meter
        self._buffers: list[gpu.types.GPUOffScreen] = []
        self._saved: dict[str, object] = {}  # by path from the space
        view = self.view
        self._borrow(
            "region_3d", view_location=view.view_location, view_rotation=view.view_rotation
        )
        self._borrow("region_3d", view_perspective="PERSP", view_distance=self._meter)
        self._borrow("", lens=space.lens, clip_start=self._near, clip_end=self._far)
        self._borrow("", lock_object=None, lock_cursor=False, show_gizmo=False)
        for region in ("show_region_ui", "show_region_toolbar"):
            if getattr(space, region):  # one that is closed again would flash open
                self._borrow("", **{region: False})
        self._borrow("overlay", show_overlays=False)
        if space.shading.type == "SOLID":
            self._borrow("shading", color_type="TEXTURE", light="FLAT", show_xray=False)
            self._borrow("shading", background_type="VIEWPORT", background_color=(0.004, 0, 0.012))

    def _borrow(self, part: str, **values: object) -> None:
        for name, value in values.items():
            path = f"{part}.{name}".lstrip(".")
            old = attrgetter(path)(self._space)
            self._saved[path] = old[:] if isinstance(old, Vector | Quaternion | Color) else old
            _set(self._space, path, value)

    def note(self) -> dict[str, object]:
        """Returns what `restore_noted` needs, in a form that a custom property can hold."""
        screen = self.area.id_data
        number = screen.areas.values().index(self.area)
        return {"screen": screen.name, "area": number, "saved": self._saved}

    @property
    def is_gone(self) -> bool:
        return (
            not self._is_open
            or self.area.type != "VIEW_3D"
            or self.area.spaces.active != self._space
        )

    @property
    def _is_open(self) -> bool:
        """Whether the area still exists.

        A closed one is freed memory, so only its address is used.
        """
        return any(area == self.area for screen in bpy.data.screens for area in screen.areas)

    def adopt(self, objects: list[bpy.types.Object]) -> None:
        if self._space.local_view:
            bpy.context.view_layer.update()
            for obj in objects:
                obj.local_view_set(self._space, True)

    def mouse(self, event: bpy.types.Event) -> Vector:
        """Where the pointer is, in the pixels of the borrowed region."""
        region = next(r for r in self.area.regions if r.type == "WINDOW" and r.data == self.view)
        return Vector((event.mouse_x - region.x, event.mouse_y - region.y))

    def look(self, shots: list[Shot], origin: Vector) -> None:
        matrix = camera_matrix(shots[0].pose, origin)
        self.view.view_rotation = matrix.to_quaternion()
        self.view.view_location = matrix @ Vector((0, 0, -1)) * self._meter
        self._space.lens = HALF_SENSOR * shots[0].zoom(self.area.width / self.area.height)
        if len(shots) > 1:  # the panes cover this view, so it need show nothing
            self._space.clip_end = 2 * self._near
        self.area.tag_redraw()

    def panes(self, context: bpy.types.Context, shots: list[Shot], origin: Vector) -> list[Pane]:
        """Returns each driver's pane.

        Call it while drawing: it also draws a split screen's views.
        """
        region = context.region
        left, bottom, right, top = free_rectangle(self.area, region)
        if len(shots) == 1:
            pixels = _to_pixels(0, 0, region.width, region.height) @ self.view.perspective_matrix
            return [Pane(left, bottom, right, top, self._from_meters(pixels))]
        width, height = max(right, 2), max(top // 2 - 1, 2)
        if [(buffer.width, buffer.height) for buffer in self._buffers[:1]] != [(width, height)]:
            self._free_buffers()
            self._buffers = [gpu.types.GPUOffScreen(width, height, format="RGBA16F") for _ in shots]
        panes = []
        for shot, buffer, y in zip(shots, self._buffers, (top - height, 0), strict=True):
            view = camera_matrix(shot.pose, origin).inverted()
            view.translation *= self._meter
            projection = self._projection(shot.zoom(width / height), width / height)
            subject = (context.scene, context.view_layer, self._space, region)
            buffer.draw_view3d(
                *subject, view, projection, do_color_management=compat.OFFSCREEN_IS_MANAGED
            )
            _show(buffer, y)
            pixels = _to_pixels(0, y, width, height) @ projection @ view
            panes.append(Pane(left, max(y, bottom), right, y + height, self._from_meters(pixels)))
        return panes

    def _from_meters(self, to_pixels: Matrix) -> Matrix:
        """Converts a projection to take meters, and to give its depth, w, in meters too."""
        return to_pixels @ Matrix.Diagonal((1, 1, 1, 1 / self._meter))

    def _projection(self, zoom: float, aspect: float) -> Matrix:
        near, far = self._near, self._far
        matrix = Matrix.Diagonal((zoom, zoom * aspect, (far + near) / (near - far), 0))
        matrix[2][3], matrix[3][2] = 2 * far * near / (near - far), -1
        return matrix

    def _free_buffers(self) -> None:
        while self._buffers:
            self._buffers.pop().free()

    def restore(self) -> None:
        self._free_buffers()
        if not self._is_open:
            return
        _put_back(self._space, self._saved)
        self.area.tag_redraw()


def restore_noted(note: Mapping[str, Any]) -> None:
    """Restores a viewport from its note, unless the file was opened without its interface."""
    screen = bpy.data.screens.get(note["screen"])
    for area in screen.areas[note["area"] :][:1] if screen else ():
        if area.type == "VIEW_3D" and not area.spaces.active.overlay.show_overlays:
            _put_back(area.spaces.active, note["saved"])


def _put_back(space: bpy.types.SpaceView3D, saved: Mapping[str, object]) -> None:
    for path, value in reversed(list(saved.items())):
        _set(space, path, value)


def _set(space: bpy.types.SpaceView3D, path: str, value: object) -> None:
    part, _, name = path.rpartition(".")
    setattr(getattr(space, part) if part else space, name, value)


def _show(buffer: gpu.types.GPUOffScreen, y: int) -> None:
    gpu.state.depth_test_set("NONE")
    draw_texture_2d(buffer.texture_color, (0, y), buffer.width, buffer.height)
