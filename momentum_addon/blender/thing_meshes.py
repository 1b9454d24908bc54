"""The meshes of gates and pads: X across the road, Y along it and Z up."""

import bpy

from ..track.furniture import PAD_SIZE
from .materials import ROLE, thing_material

GATE_WIDTH = 16.0  # m of road that a gate spans at a scale of 1
ABOVE_DECK = 0.06  # m; clear of the triangles at the default tolerance

Point = tuple[float, float, float]


def thing_mesh(kind: str) -> bpy.types.Mesh:
    """One for each kind, shared within a file."""
    mesh = next((m for m in bpy.data.meshes if m.get(ROLE) == kind and not m.library), None)
    if mesh:
        return mesh
    faces = _chevrons() if kind == "PAD" else _arch(0.8 if kind == "START" else 0.35)
    if kind == "START":
        faces += _chequers()
    mesh = bpy.data.meshes.new(f"Momentum {kind.title()}")
    mesh[ROLE] = kind
    vertices = sorted({point for face in faces for point in face})
    mesh.from_pydata(vertices, [], [[vertices.index(point) for point in face] for face in faces])
    mesh.materials.append(thing_material(kind))
    return mesh


def _chevrons() -> list[list[Point]]:
    x, z, pitch = PAD_SIZE[0] / 2, ABOVE_DECK, PAD_SIZE[1] / 4
    rear = [pitch * k - PAD_SIZE[1] / 2 for k in range(3)]
    return [
        [(0, y + 2.8, z), (0, y + 4, z), (side * x, y + 1.2, z), (side * x, y, z)][::-side]
        for y in rear
        for side in (-1, 1)
    ]


def _chequers() -> list[list[Point]]:
    squares = [(x, y) for x in range(-8, 8) for y in (-1, 0) if (x + y) % 2]
    return [
        [(x + a, y + b, ABOVE_DECK) for a, b in ((0, 0), (1, 0), (1, 1), (0, 1))]
        for x, y in squares
    ]


def _arch(size: float) -> list[list[Point]]:
    x, y = GATE_WIDTH / 2 + 0.5, size / 2
    corners = ((-x, -0.5, -1, 0), (-x, 5, -1, 0.4), (3 - x, 8, -0.4, 1))
    rings = [
        [
            (a, -y, b),
            (a + da * size, -y, b + db * size),
            (a + da * size, y, b + db * size),
            (a, y, b),
        ]
        for a, b, da, db in (*corners, *((-a, b, -da, db) for a, b, da, db in corners[::-1]))
    ]
    sides = [
        [near[k], far[k], far[(k + 1) % 4], near[(k + 1) % 4]]
        for near, far in zip(rings, rings[1:], strict=False)  # noqa: RUF007
        for k in range(4)
    ]
    return [*sides, rings[0], rings[-1][::-1]]
