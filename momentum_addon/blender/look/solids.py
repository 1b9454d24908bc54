"""Faceted meshes, described as faces of points."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from math import cos, sin, tau

import bmesh
import bpy

from ...sim.base.vec import Vec

Face = Sequence[Vec]


def loft(*rings: Face) -> list[Face]:
    """Makes a closed skin over rings with the same number of points."""
    sides: list[Face] = [
        [near[k - 1], far[k - 1], far[k], near[k]]
        for near, far in pairwise(rings)
        for k in range(len(near))
    ]
    return [*sides, rings[0], rings[-1][::-1]]


def ring(y: float, radius: float, x: float = 0.0, z: float = 0.0, sides: int = 6) -> Face:
    """Makes a ring of points about a line along Y."""
    angles = (tau * k / sides for k in range(sides))
    return [(x + radius * cos(angle), y, z + radius * sin(angle)) for angle in angles]


def box(low: Vec, high: Vec) -> list[Face]:
    (left, rear, foot), (right, front, top) = low, high
    corners = ((left, foot), (right, foot), (right, top), (left, top))
    return loft(*([(x, y, z) for x, z in corners] for y in (rear, front)))


def both_sides(faces: list[Face]) -> list[Face]:
    return faces + [[(-x, y, z) for x, y, z in face[::-1]] for face in faces]


def new_mesh(name: str, parts: Mapping[bpy.types.Material, list[Face]]) -> bpy.types.Mesh:
    """Makes a mesh. Closed solids are turned to face outward; loose faces stay as given."""
    mesh, draft = bpy.data.meshes.new(name), bmesh.new()
    for slot, (material, faces) in enumerate(parts.items()):
        mesh.materials.append(material)
        points = dict.fromkeys(point for face in faces for point in face)
        vertices = {point: draft.verts.new(point) for point in points}
        for face in faces:
            draft.faces.new([vertices[point] for point in face]).material_index = slot
    closed = [face for face in draft.faces if all(edge.is_manifold for edge in face.edges)]
    bmesh.ops.recalc_face_normals(draft, faces=closed)
    draft.to_mesh(mesh)
    draft.free()
    return mesh
