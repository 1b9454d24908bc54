"""Writes road into Blender's meshes."""

import bpy
import numpy as np

from ..track.arrays import Bools, Floats, Ints, cross, dot, norm
from ..track.mesh import RoadMesh
from . import compat

MAX_SLANT = np.radians(4)  # of a triangle from the true surface, for smooth shading to serve
_NEXT, _PREVIOUS = [1, 2, 0], [2, 0, 1]  # corners of a triangle
_ANY_DIRECTION = np.array([0.58, 0.71, 0.41])  # normals that differ also differ along this


def write_mesh(mesh: bpy.types.Mesh, road: RoadMesh) -> None:
    """Replaces the geometry in place, and keeps the materials."""
    mesh.clear_geometry()
    if not len(road.triangles):
        mesh.update()
        return
    mesh.vertices.add(len(road.vertices))
    _set(mesh.attributes["position"], road.vertices)
    if compat.HAS_FREE_NORMALS:
        _add_triangles(mesh, road.triangles)
        _set(mesh.attributes.new("custom_normal", "FLOAT_VECTOR", "CORNER"), road.normals)
    else:
        road = _add_with_few_custom_normals(mesh, road)
    _set(mesh.attributes.new("material_index", "INT", "FACE"), road.surfaces)
    mesh.uv_layers.new(name="UVMap", do_init=False)
    _set(mesh.attributes["UVMap"], road.uvs)


def _set(attribute: bpy.types.Attribute, values: Floats | Ints) -> None:
    """Attributes take a buffer whole, six times faster than `vertices`, `loops` and `uv_layers`."""
    name, kind = ("vector", np.float32) if values.dtype.kind == "f" else ("value", np.int32)
    attribute.data.foreach_set(name, values.astype(kind).ravel())


def _add_triangles(mesh: bpy.types.Mesh, triangles: Ints) -> None:
    """They begin with those that the mesh has."""
    mesh.loops.add(triangles.size - len(mesh.loops))
    mesh.polygons.add(len(triangles) - len(mesh.polygons))
    _set(mesh.attributes[".corner_vert"], triangles)
    mesh.polygons.foreach_set("loop_start", np.arange(0, triangles.size, 3, dtype=np.int32))
    mesh.update(calc_edges=True)


def _add_with_few_custom_normals(mesh: bpy.types.Mesh, road: RoadMesh) -> RoadMesh:
    """Returns the road with its triangles in the order that they were added.

    Blender's call for custom normals works on the whole mesh, and takes longer than all the rest
    of a rebuild. So it is made while the mesh has only the triangles that need it. Corners that
    are added later start at zero, which means smooth shading.
    """
    custom = _needs_custom_normals(road)
    a, b, c = custom.take(road.triangles.T)
    later = ~(a | b | c)
    road = road.with_triangles(later.argsort(kind="stable"))
    if count := len(later) - np.count_nonzero(later):
        triangles, normals = road.triangles[:count], road.normals[: 3 * count]
        _add_triangles(mesh, triangles)
        _mark_creases(mesh, normals)
        mesh.normals_split_custom_set((normals * custom[triangles].reshape(-1, 1)).tolist())
    _add_triangles(mesh, road.triangles)
    _mark_creases(mesh, road.normals)
    return road


def _needs_custom_normals(road: RoadMesh) -> Bools:
    """Per vertex: it is on the open rim, where another mesh must match, or it has a triangle that
    would mislead smooth shading."""
    corners = np.ascontiguousarray(road.triangles.T)
    # Round a vertex off the rim, each neighbour comes once before it and once after.
    needed = np.bincount(corners.ravel(), (corners[_NEXT] - corners[_PREVIOUS]).ravel()) != 0
    a, b, c = road.vertices.T.take(corners, axis=1).transpose(1, 2, 0)
    face = cross(b - a, c - a)
    agreement = dot(road.normals.reshape(-1, 3, 3).swapaxes(0, 1), face)
    needed[corners[agreement <= np.cos(MAX_SLANT) * norm(face)]] = True
    return needed


def _mark_creases(mesh: bpy.types.Mesh, normals: Floats) -> None:
    """An edge is sharp where the normals on its two sides differ."""
    edges = np.empty(len(normals), dtype=np.int32)
    mesh.attributes[".corner_edge"].data.foreach_get("value", edges)
    heading = (normals @ _ANY_DIRECTION).reshape(-1, 3)
    sides = (heading + heading[:, _NEXT]).ravel()
    one_side = np.empty(len(mesh.edges))
    one_side[edges] = sides
    sharp = np.zeros(len(one_side), dtype=bool)
    sharp[edges[np.abs(one_side.take(edges) - sides) > 1e-6]] = True
    attribute = mesh.attributes.get("sharp_edge") or mesh.attributes.new(
        "sharp_edge", "BOOLEAN", "EDGE"
    )
    attribute.data.foreach_set("value", sharp)
