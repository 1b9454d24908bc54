"""The meshes of gates, pads and anchors: X across the road, Y along it and Z up."""

from collections.abc import Callable
from math import cos, pi, sin, tau

import bpy
import numpy as np

from ...course.markers import PAD_SIZE
from ..base.curve_data import column
from .graph import find_own
from .materials import ROLE, shared_material
from .solids import Face, both_sides, loft, new_mesh, ring

GATE_WIDTH = 16.0  # m of road that a gate spans at a scale of 1
ABOVE_DECK = 0.06  # m; clear of the triangles at the default tolerance
# A gate's kind, and that of the ring which takes its place on the outside of a pipe.
RINGS = {"START": "START RING", "CHECKPOINT": "CHECKPOINT RING"}
RING_ROOM = 6.0  # m between a pipe and a ring, at a scale of 1


def marker_mesh(kind: str, will_do: Callable[[bpy.types.Mesh], bool] = bool) -> bpy.types.Mesh:
    """Finds or makes the mesh that a file's markers of this kind share."""
    own = (mesh for mesh in bpy.data.meshes if mesh.get(ROLE) == kind and will_do(mesh))
    mesh = find_own(own, ROLE, kind)
    if mesh is None:
        by_material = {shared_material(role): faces for role, faces in _faces_by_role(kind).items()}
        mesh = new_mesh(f"Momentum {kind.title()}", by_material)
        mesh[ROLE] = kind
    return mesh


def is_as_made(mesh: bpy.types.Mesh) -> bool:
    """Whether a marker's mesh still has the shape and the materials that it was made with."""
    parts = _faces_by_role(mesh[ROLE])
    points = [
        point
        for faces in parts.values()
        for point in dict.fromkeys(point for face in faces for point in face)
    ]
    return (
        [material and material.get(ROLE) for material in mesh.materials] == list(parts)
        and len(points) == len(mesh.vertices)
        and np.allclose(column(mesh.vertices, "co", 3), points, atol=1e-4)
    )


def beacon() -> bpy.types.Collection:
    """Finds or makes the collection that an anchor, which is an empty, shows."""
    found = find_own(bpy.data.collections, ROLE, "ANCHOR")
    if found is None:
        found = bpy.data.collections.new("Momentum Anchor")
        found[ROLE] = "ANCHOR"
    if not found.objects:
        found.objects.link(bpy.data.objects.new("Momentum Beacon", marker_mesh("ANCHOR")))
    return found


def _faces_by_role(kind: str) -> dict[str, list[Face]]:
    if kind == "PAD":
        return _pad()
    if kind == "ANCHOR":
        return {kind: _diamond_in_ring()}
    is_ring = kind in RINGS.values()
    band = _ring if is_ring else _arch
    if kind.startswith("CHECKPOINT"):
        return {"CHECKPOINT": band(0.0, 0.25, 0.0, 0.5), "FRAME": band(0.25, 0.75, 0.0, 0.8)}
    tubes = [face for y in (-3.0, 0.0, 3.0) for face in band(0.0, 0.22, y, 0.4)]
    frames = [face for y in (-3.0, 0.0, 3.0) for face in band(0.22, 1.0, y, 0.9)]
    banner: list[Face] = [
        [(x, -3.0 - 0.02 * side, y + (8.0 if is_ring else 10.0)) for x, y, _ in square[::side]]
        for square in _checkers(5, 2)
        for side in (-1, 1)
    ]
    line = _checkers_around_pipe() if is_ring else _checkers(8, 2)
    return {"START": tubes + line + banner, "FRAME": frames}


def _pad() -> dict[str, list[Face]]:
    """Makes an arrow-shaped plate with a bright border."""

    def outline(inset: float) -> Face:
        x, y = PAD_SIZE[0] / 2 - inset, PAD_SIZE[1] / 2 - 1.6 * inset
        corners = ((0, 1.6 - y), (x, 1.6 - y - 0.8 * x), (x, y - 0.8 * x), (0, y))
        return [(a, b, ABOVE_DECK) for a, b in corners]

    outer, inner = outline(0.0), outline(0.22)
    border: list[Face] = [[outer[k], outer[k + 1], inner[k + 1], inner[k]] for k in range(3)]
    return {"PAD": both_sides(border), "PLATE": both_sides([inner])}


def _diamond_in_ring() -> list[Face]:
    diamond = loft(ring(-2.2, 0.02, sides=4), ring(0.0, 1.3, sides=4), ring(2.2, 0.02, sides=4))
    halo = [
        ring(y, radius, sides=12) for y, radius in ((0.0, 2.4), (0.2, 2.6), (0.0, 2.8), (-0.2, 2.6))
    ]
    return [[(x, z, y) for x, y, z in face] for face in diamond + loft(*halo, halo[0])[:-2]]


def _checkers(half_width: int, rows: int) -> list[Face]:
    squares = [(x, y) for x in range(-half_width, half_width) for y in range(rows) if (x + y) % 2]
    return [
        [(x + a, y + b - 1, ABOVE_DECK) for a, b in ((0, 0), (1, 0), (1, 1), (0, 1))]
        for x, y in squares
    ]


def _checkers_around_pipe() -> list[Face]:
    radius, half = GATE_WIDTH / 2, round(pi * GATE_WIDTH / 2)
    return [
        [
            ((radius + z) * sin(pi * x / half), y, (radius + z) * cos(pi * x / half) - radius)
            for x, y, z in square
        ]
        for square in _checkers(half, 2)
    ]


def _ring(inner: float, outer: float, y: float, depth: float) -> list[Face]:
    """Makes a ring around a pipe whose top is at the origin. It fills the band between two
    distances outside the ring's opening."""
    radius, sides = GATE_WIDTH / 2 + RING_ROOM, 16
    section = ((inner, -0.5), (outer, -0.5), (outer, 0.5), (inner, 0.5))
    turns = [tau * (side + 0.5) / sides for side in range(sides)]
    joints = [
        [
            ((radius + out) * sin(a), y + depth * along, (radius + out) * cos(a) - GATE_WIDTH / 2)
            for out, along in section
        ]
        for a in turns
    ]
    return loft(*joints, joints[0])[:-2]


def _arch(inner: float, outer: float, y: float, depth: float) -> list[Face]:
    """Makes an arch that fills the band between two distances outside a gate's opening."""
    x = GATE_WIDTH / 2 + 0.5
    corners = ((-x, -0.5, -1, 0), (-x, 5, -1, 0.4), (3 - x, 8, -0.4, 1))
    section = ((inner, -0.5), (outer, -0.5), (outer, 0.5), (inner, 0.5))
    return loft(
        *(
            [(a + da * out, y + depth * along, b + db * out) for out, along in section]
            for a, b, da, db in (*corners, *((-a, b, -da, db) for a, b, da, db in corners[::-1]))
        )
    )
