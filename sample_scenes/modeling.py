"""Just enough to model a kit in code: faces, sweeps along Y, boxes and struts, all with UVs."""

from collections.abc import Sequence
from itertools import pairwise
from math import dist, radians

import bmesh
import bpy
from mathutils import Vector

Point = Sequence[float]
Outline = Sequence[tuple[float, float]]  # X and Z, clockwise around the solid as a driver sees it
Span = tuple[float, float]

TILES = {"Masonry": 6.0, "Hazard": 1.5, "Checkers": 2.0}  # m that a texture covers
TILE = 3.0  # m, for the others
SMOOTH = radians(25)


def mirrored(outline: Outline) -> Outline:
    return [(-x, z) for x, z in reversed(outline)]


class Shape:
    def __init__(self) -> None:
        self.mesh = bmesh.new()
        self.uvs = self.mesh.loops.layers.uv.new("UVMap")
        self.materials: list[str] = []

    def face(self, material: str, points: Sequence[Point], uvs: Sequence[Point] = ()) -> None:
        """Adds a face. Without `uvs`, it is projected along its main axis, with U running up a
        wall."""
        if material not in self.materials:
            self.materials.append(material)
        face = self.mesh.faces.new([self.mesh.verts.new(point) for point in points])
        face.material_index, face.smooth = self.materials.index(material), True
        face.normal_update()
        u, v = ((2, 1), (2, 0), (0, 1))[max(range(3), key=lambda axis: abs(face.normal[axis]))]
        tile = TILES.get(material, TILE)
        uvs = uvs or [(point[u] / tile, point[v] / tile) for point in points]
        for loop, uv in zip(face.loops, uvs, strict=True):
            loop[self.uvs].uv = uv

    def sweep(
        self, material: str, outline: Outline, along: Span, end: Outline = (), fit: float = 0.0
    ) -> None:
        """Extrudes an outline along Y, tapering to `end` if that is given. With `fit`, U spans the
        outline once and V repeats every `fit` meters."""
        tile, us = TILES.get(material, TILE), [0.0]
        for a, b in pairwise(outline):
            us.append(us[-1] + dist(a, b))
        us = [u / (us[-1] if fit else tile) for u in us]
        rings = (outline, end or outline)
        for k in range(len(outline) - 1):
            corners = ((k, 0), (k + 1, 0), (k + 1, 1), (k, 1))
            points = [(rings[j][i][0], along[j], rings[j][i][1]) for i, j in corners]
            self.face(material, points, [(us[i], along[j] / (fit or tile)) for i, j in corners])

    def cap(self, material: str, outline: Outline, y: float, faces_back: bool = False) -> None:
        self.face(material, [(x, y, z) for x, z in outline[:: -1 if faces_back else 1]])

    def box(self, material: str, x: Span, y: Span, z: Span) -> None:
        outline = [(x[0], z[0]), (x[0], z[1]), (x[1], z[1]), (x[1], z[0])]
        for (a, b), (c, d) in pairwise([*outline, outline[0]]):
            self.face(material, [(a, y[0], b), (c, y[0], d), (c, y[1], d), (a, y[1], b)])
        self.cap(material, outline, y[0], faces_back=True)
        self.cap(material, outline, y[1])

    def strut(self, material: str, start: Point, stop: Point, radius: float) -> None:
        """Adds a square bar with open ends."""
        a, b = Vector(start), Vector(stop)
        turn = (b - a).to_track_quat("Z", "Y")
        ring = [turn @ Vector((x, y, 0)) * radius for x, y in ((1, 0), (0, 1), (-1, 0), (0, -1))]
        for p, q in pairwise([*ring, ring[0]]):
            self.face(material, [a + p, a + q, b + q, b + p])

    def to_mesh(self, name: str) -> bpy.types.Mesh:
        bmesh.ops.remove_doubles(self.mesh, verts=self.mesh.verts, dist=1e-4)
        self.mesh.normal_update()
        for edge in self.mesh.edges:
            edge.smooth = edge.is_boundary or edge.calc_face_angle(SMOOTH) < SMOOTH
        mesh = bpy.data.meshes.new(name)
        self.mesh.to_mesh(mesh)
        for material in self.materials:
            mesh.materials.append(bpy.data.materials[material])
        return mesh
