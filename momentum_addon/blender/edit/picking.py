"""Finds the road under the mouse. Points are in scene units."""

import bmesh
import bpy
import numpy as np
from bpy_extras.view3d_utils import region_2d_to_origin_3d, region_2d_to_vector_3d
from mathutils import Vector
from mathutils.bvhtree import BVHTree
from mathutils.geometry import intersect_line_plane

from ...common.arrays import cross, norm
from ...track.build import Track
from ..base import units
from ..base.curves import scene_matrix
from ..sync import tracks
from ..sync.stored_layers import chunk_objects

MAX_EYE_DISTANCE = 20_000.0  # m; an orthographic view's ray would start at its far clip
ANCHOR_HEIGHT = 10.0  # m above the click

Ray = tuple[Vector, Vector]


def clicked_point(
    area: bpy.types.Area, event: bpy.types.Event, curve: bpy.types.Object, kind: str
) -> Vector | None:
    """Finds where a click puts a marker of this kind. Only an anchor may miss the road."""
    ray = mouse_ray(area, event)
    point = on_road(curve, ray) if ray else None
    if ray is None or kind != "ANCHOR":
        return point
    ground = beside_road(curve, tracks.read(curve), ray) if point is None else point
    return ground + units.to_scene(Vector((0, 0, ANCHOR_HEIGHT)))


def mouse_ray(area: bpy.types.Area, event: bpy.types.Event) -> Ray | None:
    for region in area.regions:
        x, y = event.mouse_x - region.x, event.mouse_y - region.y
        if region.type == "WINDOW" and 0 <= x < region.width and 0 <= y < region.height:
            view = (region, region.data, (x, y))
            origin = region_2d_to_origin_3d(*view, clamp=units.to_scene(MAX_EYE_DISTANCE))
            return origin, region_2d_to_vector_3d(*view)
    return None


def on_road(curve: bpy.types.Object, ray: Ray) -> Vector | None:
    origin, direction = ray
    hits = []
    for chunk in chunk_objects(curve):
        if chunk.data.polygons and (chunk.visible_get() or not curve.momentum.show_road):
            matrix = scene_matrix(chunk)
            to_local = matrix.inverted_safe()
            point = _hit(chunk, (to_local @ origin, to_local.to_3x3() @ direction))
            hits += [] if point is None else [matrix @ point]
    return min(hits, key=lambda point: (point - origin).length, default=None)


def _hit(chunk: bpy.types.Object, ray: Ray) -> Vector | None:
    if chunk.visible_get():
        found, point, *_ = chunk.ray_cast(*ray)
        return point if found else None
    mesh = bmesh.new()  # Blender has no tree for a hidden object
    mesh.from_mesh(chunk.data)
    return BVHTree.FromBMesh(mesh).ray_cast(*ray)[0]


def beside_road(curve: bpy.types.Object, track: Track, ray: Ray) -> Vector:
    """Finds the point on a ray that is level with the road that the ray passes closest to."""
    origin, direction = ray
    position = units.to_scene(track.main.position) + np.array(curve.matrix_world.translation)
    nearest = Vector(
        position[norm(cross(position - np.array(origin), np.array(direction))).argmin()]
    )
    normal = Vector((0, 0, 1)) if abs(direction.z) > 0.15 else direction
    return intersect_line_plane(origin, origin + direction, nearest, normal)
