"""Writes road into Blender's meshes."""

from math import cos, radians
from typing import Any

import bmesh
import bpy
import numpy as np
from numpy.typing import NDArray

from ...common.arrays import TINY, Bools, Floats, Ints, rolled
from ...track.layers.mesher.mesh import RoadMesh
from . import compat

MAX_SLANT = radians(4)  # of a triangle from the true surface, for smooth shading to serve
MAX_ERROR = radians(0.5)  # of a smooth normal, where triangles slant more than that
MANY = 50  # vertices, for fewer of which custom normals are quicker than working out that error
NEEDLE = 2e-4  # m across a triangle, below which float32 rounding turns it
WRITTEN = {"position", "material_index", "UVMap", "custom_normal"}
WRITTEN |= {".edge_verts", ".corner_vert", ".corner_edge"}
SELECTION = {".select_vert", ".select_edge", ".select_poly"}
Floats32 = NDArray[np.float32]
Attributes = dict[str, NDArray[Any]]  # flat, and of the type that Blender stores


def write_mesh(mesh: bpy.types.Mesh, road: RoadMesh) -> Attributes:
    """Replaces the geometry in place, and keeps the materials. Returns the positions, the slots
    and the UVs as they were stored."""
    if compat.HAS_FREE_NORMALS and _has_faces_of(mesh, road):  # as over half do in a drag
        mesh.vertices[0].co = (0, 0, 0)  # Blender 4 keeps its bounds if only attributes are set
    else:
        mesh.clear_geometry()
        if not len(road.triangles):
            mesh.update()
            return {}
        mesh.vertices.add(len(road.vertices))
    attributes, surfaces, uvs = mesh.attributes, road.surfaces, road.uvs.astype(np.float32)
    positions = set_attribute(attributes["position"], road.vertices)
    if compat.HAS_FREE_NORMALS:
        if not mesh.polygons:
            _add_triangles(mesh, road.triangles)
            attributes.new("custom_normal", "FLOAT_VECTOR", "CORNER")
        set_attribute(attributes["custom_normal"], road.normals)
    else:
        order = _add_with_few_custom_normals(mesh, road)
        surfaces, uvs = surfaces.take(order), uvs.reshape(-1, 6).take(order, axis=0)
    if not mesh.uv_layers:
        attributes.new("material_index", "INT", "FACE")
        mesh.uv_layers.new(name="UVMap", do_init=False)
    slots = set_attribute(attributes["material_index"], surfaces)
    uvs = set_attribute(attributes["UVMap"], uvs)
    mesh.update()
    return {"position": positions, "material_index": slots, "UVMap": uvs}


def _has_faces_of(mesh: bpy.types.Mesh, road: RoadMesh) -> bool:
    """Whether a mesh has a road's triangles, and just the attributes that it would be given."""
    attributes = mesh.attributes
    if (
        len(mesh.vertices) != len(road.vertices)
        or set(attributes.keys()) - SELECTION != WRITTEN
        or attributes["custom_normal"].data_type != "FLOAT_VECTOR"
    ):
        return False
    corners = np.empty(len(mesh.loops), dtype=np.int32)
    attributes[".corner_vert"].data.foreach_get("value", corners)
    return corners.tobytes() == road.triangles.astype(np.int32).tobytes()


def set_attribute(attribute: bpy.types.Attribute, values: NDArray[Any]) -> NDArray[Any]:
    """Fills an attribute, six times faster than through `vertices`, `loops` or `uv_layers`."""
    name, kind = ("vector", np.float32) if values.dtype.kind == "f" else ("value", np.int32)
    stored = values.astype(kind, order="C", copy=False).ravel()
    attribute.data.foreach_set(name, stored)
    return stored


def _add_triangles(mesh: bpy.types.Mesh, triangles: Ints) -> None:
    """Extends a mesh to these triangles, which begin with those that it has."""
    loops, polygons = mesh.loops, mesh.polygons
    loops.add(triangles.size - len(loops))
    polygons.add(len(triangles) - len(polygons))
    set_attribute(mesh.attributes[".corner_vert"], triangles)
    # Signed numbers would be read one by one, fifty times slower.
    polygons.foreach_set("loop_start", np.arange(0, triangles.size, 3, dtype=np.uint32))
    mesh.update(calc_edges=True)


def _add_with_few_custom_normals(mesh: bpy.types.Mesh, road: RoadMesh) -> Ints:
    """Adds the triangles with their normals, and returns the order in which they were added.

    Blender's call for custom normals works on the whole mesh, and takes longer than all the rest
    of a rebuild. So it is made while the mesh has only the triangles that need it. Corners that
    are added later start at zero, which means smooth shading.
    """
    corners = np.ascontiguousarray(road.triangles.T)
    normals = road.normals.reshape(-1, 3, 3).T.astype(np.float32, order="C")
    custom = _is_on_rim(corners) | _would_be_misshaded(road.vertices, corners, normals)
    a, b, c = custom.take(corners)
    early = a | b | c
    (first,), (later,) = early.nonzero(), (~early).nonzero()
    order = np.concatenate([first, later])
    triangles = road.triangles.take(order, axis=0)
    heading = normals[0] * 0.58 + normals[1] * 0.71 + normals[2] * 0.41  # any slanting direction
    sides = (heading + rolled(heading, -1)).T.take(order, axis=0)
    if count := len(first):
        _add_triangles(mesh, triangles[:count])
        _mark_creases(mesh, sides[:count].ravel())
        wanted = road.normals.reshape(-1, 3, 3).take(first, axis=0)
        wanted *= custom.take(triangles[:count, :, None])
        mesh.normals_split_custom_set(wanted.reshape(-1, 3).tolist())
    _add_triangles(mesh, triangles)
    _mark_creases(mesh, sides.ravel())
    return order


def _is_on_rim(corners: Ints) -> Bools:
    """Which vertices are on the mesh's open border, where another mesh must match. Round any other
    vertex, each neighbor comes once before it and once after."""
    a, b, c = corners.astype(np.float64)
    return np.bincount(corners.ravel(), np.concatenate([b - c, c - a, a - b])) != 0


def _would_be_misshaded(vertices: Floats, corners: Ints, normals: Floats32) -> Bools:
    """Which vertices have a triangle that is too thin to have a normal, or that slants from the
    true surface with no other to make up for it. `normals` is (xyz, corner, triangle)."""
    points = vertices.T.astype(np.float32, order="C").take(corners, axis=1)
    ax, bx, ay, by, az, bz = (points[:, 1:] - points[:, :1]).reshape(6, -1)
    x, y, z = ay * bz - az * by, az * bx - ax * bz, ax * by - ay * bx
    agreement = normals[0] * x + normals[1] * y + normals[2] * z
    size = np.sqrt(x * x + y * y + z * z)
    is_needle = size <= NEEDLE * np.sqrt(ax * ax + ay * ay + az * az + bx * bx + by * by + bz * bz)
    found = np.zeros(len(vertices), dtype=bool)
    found[corners[agreement <= cos(MAX_SLANT) * size]] = True
    if np.count_nonzero(found) > MANY:
        near = np.flatnonzero(found.take(corners).any(axis=0))
        own = points.take(near, axis=2), normals.take(near, axis=2), np.array([x, y, z])[:, near]
        found &= ~_averages_out(corners[:, near], *own, len(vertices))
    found[corners.compress(is_needle, axis=1)] = True
    return found


def _averages_out(
    corners: Ints, points: Floats32, normals: Floats32, facing: Floats32, count: int
) -> Bools:
    """Which vertices have one true normal, and get it from smooth shading, as those round a tunnel
    do. Blender averages the way that their triangles are `facing`, weighted by their angles."""
    ahead, behind = (points.take(order, axis=1) - points for order in ((1, 2, 0), (2, 0, 1)))
    size = np.sqrt(np.square(facing).sum(axis=0))
    angles = np.arctan2(size, (ahead * behind).sum(axis=0))
    index, faces = corners.ravel(), (facing / (size + TINY))[:, None]

    def mean(vectors: Floats32) -> Floats:
        totals = [np.bincount(index, axis.ravel(), count) for axis in vectors * angles]
        return np.array(totals) / (np.bincount(index, angles.ravel(), count) + TINY)

    smooth, true = mean(faces), mean(normals)
    is_uncreased = np.square(true).sum(axis=0) > 1 - 1e-6
    agreement = (smooth * true).sum(axis=0)
    return is_uncreased & (agreement > cos(MAX_ERROR) * np.sqrt(np.square(smooth).sum(axis=0)))


def _mark_creases(mesh: bpy.types.Mesh, sides: Floats32) -> None:
    """Makes an edge sharp where its two `sides`, which stand for the normals along it, differ."""
    attributes, edges = mesh.attributes, np.empty(len(sides), dtype=np.int32)
    attributes[".corner_edge"].data.foreach_get("value", edges)
    index = edges.astype(np.intp)
    one_side = np.empty(len(mesh.edges), dtype=np.float32)
    one_side[index] = sides
    sharp = np.zeros(len(one_side), dtype=bool)
    sharp[index.compress(np.abs(one_side.take(index) - sides) > 1e-5)] = True
    stored = attributes.get("sharp_edge") or attributes.new("sharp_edge", "BOOLEAN", "EDGE")
    stored.data.foreach_set("value", sharp)


def loose_parts(mesh: bmesh.types.BMesh) -> list[list[bmesh.types.BMVert]]:
    """The vertices of each connected part of a mesh."""
    parts, seen = [], set()
    for first in mesh.verts:
        if first not in seen:
            seen.add(first)
            part = [first]
            for vertex in part:
                others = {edge.other_vert(vertex) for edge in vertex.link_edges} - seen
                seen |= others
                part += others
            parts.append(part)
    return parts
