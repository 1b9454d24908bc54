"""Borrows a 3D viewport as the driver's camera, and gives it back as it was."""

import bpy
from mathutils import Matrix, Vector

from ...sim.body import Pose

LENS = 32.0  # mm; the viewport's sensor is 72 mm, so about 97° across
CLIP = (0.25, 20_000.0)  # m


def pose_matrix(pose: Pose, origin: Vector) -> Matrix:
    """X right, Y forward, Z up."""
    forward, up = Vector(pose.forward), Vector(pose.up)
    matrix = Matrix((forward.cross(up), forward, up)).transposed().to_4x4()
    matrix.translation = origin + Vector(pose.position)
    return matrix


class Viewport:
    def __init__(self, area: bpy.types.Area) -> None:
        self.area = area
        space = area.spaces.active
        self.view = space.region_3d
        self._saved: list[tuple[bpy.types.bpy_struct, str, object]] = []
        for name in ("view_location", "view_rotation"):
            self._saved.append((self.view, name, getattr(self.view, name).copy()))
        self._borrow(self.view, view_perspective="PERSP", view_distance=1.0)
        self._borrow(space, lens=LENS, clip_start=CLIP[0], clip_end=CLIP[1], show_gizmo=False)
        self._borrow(space, lock_object=None, lock_cursor=False)
        self._borrow(space.overlay, show_overlays=False)
        if space.shading.type == "SOLID":
            self._borrow(space.shading, color_type="TEXTURE", light="FLAT")
            self._borrow(
                space.shading, background_type="VIEWPORT", background_color=(0.01, 0, 0.02)
            )

    def _borrow(self, owner: bpy.types.bpy_struct, **values: object) -> None:
        for name, value in values.items():
            old = getattr(owner, name)
            self._saved.append((owner, name, old.copy() if name.endswith("_color") else old))
            setattr(owner, name, value)

    def look_from(self, pose: Pose, origin: Vector) -> None:
        forward, up = Vector(pose.forward), Vector(pose.up)
        axes = Matrix((forward.cross(up), up, -forward)).transposed()
        self.view.view_rotation = axes.to_quaternion()
        self.view.view_location = origin + Vector(pose.position) + forward
        self.area.tag_redraw()

    def restore(self) -> None:
        for owner, name, value in reversed(self._saved):
            setattr(owner, name, value)
        self.area.tag_redraw()
