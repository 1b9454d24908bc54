"""The meshes of gates, pads and anchors: X across the road, Y along it and Z up."""

from collections.abc import Callable

import bpy

from ...course.markers import PAD_SIZE
from .graph import find_own
from .materials import ROLE, shared_material
from .solids import Face, both_sides, loft, new_mesh, ring

GATE_WIDTH = 16.0  # m of road that a gate spans at a scale of 1
ABOVE_DECK = 0.06  # m; clear of the triangles at the default tolerance


def marker_mesh(kind: str, will_do: Callable[[bpy.types.Mesh], bool] = bool) -> bpy.types.Mesh:
    """Finds or makes the mesh that a file's markers of this kind share."""
    own = (mesh for mesh in bpy.data.meshes if mesh.get(ROLE) == kind and will_do(mesh))
    mesh = find_own(own, ROLE, kind)
    if mesh is None:
        by_material = {shared_material(role): faces for role, faces in _faces_by_role(kind).items()}
        mesh = new_mesh(f"Momentum {kind.title()}", by_material)
        mesh[ROLE] = kind
    return mesh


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
    if kind == "CHECKPOINT":
        return {kind: _arch(0.0, 0.25, 0.0, 0.5), "FRAME": _arch(0.25, 0.75, 0.0, 0.8)}
    tubes = [face for y in (-3.0, 0.0, 3.0) for face in _arch(0.0, 0.22, y, 0.4)]
    frames = [face for y in (-3.0, 0.0, 3.0) for face in _arch(0.22, 1.0, y, 0.9)]
    banner: list[Face] = [
        [(x, -3.0 - 0.02 * side, y + 10.0) for x, y, _ in square[::side]]
        for square in _chequers(5, 2)
        for side in (-1, 1)
    ]
    return {kind: tubes + _chequers(8, 2) + banner, "FRAME": frames}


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


def _chequers(half_width: int, rows: int) -> list[Face]:
    squares = [(x, y) for x in range(-half_width, half_width) for y in range(rows) if (x + y) % 2]
    return [
        [(x + a, y + b - 1, ABOVE_DECK) for a, b in ((0, 0), (1, 0), (1, 1), (0, 1))]
        for x, y in squares
    ]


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
