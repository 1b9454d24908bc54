"""The kit of the mountain pass. X is across the road, Y along it, and Z = 0 is what cars ride."""

from itertools import pairwise
from math import cos, pi, sin

import bpy
from mathutils import Vector

from . import kit_materials
from .kit_textures import DECK_LENGTH, ROAD_WIDTH
from .modeling import Outline, Shape, mirrored

HALF = ROAD_WIDTH / 2
WALL = 1.5  # m; the barriers are as high as the track's walls, which are what cars hit
PORTAL_HALF, PORTAL_HEIGHT, PORTAL_LENGTH = 25.0, 13.0, 15.0
PIER_DEPTH = 46.0

TOP = [(-HALF, 0.0), (HALF, 0.0)]
_WING = [(HALF, 0.0), (HALF, -0.5), (5.5, -0.8), (4.5, -2.0)]
GIRDER = [*_WING, *mirrored(_WING)]
FOOTING = [(0.7, 0.0), (0.7, -0.7), (0.0, -0.7), (0.0, 0.0)]
PARAPET = [(0.0, 0.0), (0.0, 0.12), (0.16, 0.36), (0.22, 1.0), (0.56, 1.0), *FOOTING]
CURB = [(-1.4, -0.03), (-1.25, 0.05), (-0.6, 0.08), (0.0, 0.08), (0.0, -0.03)]


def deck(asphalt: str) -> Shape:
    """A box girder, with a rib under each wing."""
    shape = Shape()
    shape.sweep(asphalt, TOP, (0, DECK_LENGTH), fit=DECK_LENGTH)
    shape.sweep("Concrete", GIRDER, (0, DECK_LENGTH))
    rib = [(HALF, -0.45), (HALF, -0.7), (4.5, -1.9), (4.5, -0.45)]
    for outline in (rib, mirrored(rib)):
        shape.sweep("Concrete", outline[:3] if outline is rib else outline[1:], (5.7, 6.3))
        shape.cap("Concrete", outline, 5.7, faces_back=True)
        shape.cap("Concrete", outline, 6.3)
    return shape


def deck_end() -> Shape:
    shape = Shape()
    shape.sweep("Hazard", TOP, (0, 3))
    shape.sweep("Concrete", GIRDER, (0, 3))
    shape.cap("Hazard", GIRDER, 3)
    return shape


def curb(tapers: bool = False) -> Shape:
    shape = Shape()
    end = [(0.1 * x, min(z, 0.0) - 0.01) for x, z in CURB] if tapers else CURB
    shape.sweep("Curb", CURB, (0, 6), end, fit=6)
    return shape


def _rail(drop: float = 0.0, sides: int = 6) -> Outline:
    turns = [2 * pi * k / sides for k in range(sides + 1)]
    return [(0.3 + 0.1 * sin(turn), WALL - 0.1 - drop + 0.1 * cos(turn)) for turn in turns]


def barrier(is_coarse: bool = False) -> Shape:
    """A concrete parapet under a steel rail."""
    shape = Shape()
    shape.sweep("Concrete", [PARAPET[0], *PARAPET[3:]] if is_coarse else PARAPET, (0, 6))
    shape.sweep("Red Steel", _rail(sides=3 if is_coarse else 6), (0, 6))
    for y in (1.5, 4.5):
        shape.strut("Steel", (0.42, y, 0.98), (0.32, y, WALL - 0.1), 0.07)
    return shape


def barrier_end() -> Shape:
    shape = Shape()
    nose = [(x, min(z, 0.12 + 0.3 * z)) for x, z in PARAPET]
    shape.sweep("Hazard", PARAPET[:6], (0, 3), nose[:6])
    shape.sweep("Concrete", FOOTING, (0, 3))
    shape.cap("Hazard", nose[:-1], 3)
    shape.sweep("Red Steel", _rail(), (0, 1.5), _rail(drop=0.85))
    return shape


def guardrail(tapers: bool = False) -> Shape:
    """Three steel beams on posts. At an end they dive into the footing."""
    shape = Shape()
    shape.sweep("Concrete", [FOOTING[-1], *FOOTING], (0, 6))
    for low in (0.2, 0.65, WALL - 0.4):
        folds = (0.1, 0.0, 0.08, 0.0, 0.1)
        beam = [*((x, low + 0.1 * k) for k, x in enumerate(folds)), (0.1, low)]
        end = [(x + 0.1, z - low - 0.42) for x, z in beam] if tapers else beam
        shape.sweep("Steel", beam, (0, 6), end)
    for y, height in [(0.4, WALL - 0.2)] if tapers else [(1.5, WALL), (4.5, WALL)]:
        shape.box("Steel", (0.1, 0.28), (y - 0.07, y + 0.07), (0, height))
    if tapers:
        shape.cap("Concrete", FOOTING, 6)
    return shape


def _vault(out: float = 0.0) -> Outline:
    """Returns the tunnel's outline from the right foot, over the top, to the left, so that its
    faces look at the road."""
    half, turns = HALF + 0.7 + out, [pi * k / 12 for k in range(13)]
    arch = [(half * cos(turn), 3.2 + (5.8 + out) * sin(turn)) for turn in turns]
    return [(half, -0.7), *arch, (-half, -0.7)]


def tunnel() -> Shape:
    shape = Shape()
    shape.sweep("Lining", _vault(), (0, 8), fit=8)
    shape.sweep("Concrete", _vault(0.6)[::-1], (0, 8))
    for x in (-5.0, 5.0):
        shape.box("Steel", (x - 0.3, x + 0.3), (2.6, 5.4), (7.6, 8.3))
        shape.box("Lamp", (x - 0.22, x + 0.22), (2.7, 5.3), (7.48, 7.6))
    return shape


def portal() -> Shape:
    """A stone headwall with a concrete arch. Its block reaches back into the hill."""
    shape, face = Shape(), PORTAL_LENGTH - 0.8
    inner, outer = _vault(), _vault(1.3)
    shape.sweep("Lining", inner, (0, PORTAL_LENGTH), fit=PORTAL_LENGTH / 2)
    shape.sweep("Concrete", outer[::-1], (face, PORTAL_LENGTH))
    for (a, b), (c, d) in zip(pairwise(inner), pairwise(outer), strict=True):
        shape.cap("Concrete", [a, b, d, c], PORTAL_LENGTH)
    for a, b in pairwise(outer[1:-1]):
        shape.cap("Masonry", [a, b, (b[0], PORTAL_HEIGHT), (a[0], PORTAL_HEIGHT)], face)
    foot = outer[0][0]
    for x in ((foot, PORTAL_HALF), (-PORTAL_HALF, -foot)):
        shape.box("Masonry", x, (0, face), (-5, PORTAL_HEIGHT))
    shape.cap("Masonry", [(-foot, -5), (-foot, -0.7), (foot, -0.7), (foot, -5)], face)
    reach = PORTAL_HALF + 0.5
    shape.box("Concrete", (-reach, reach), (0, PORTAL_LENGTH), (PORTAL_HEIGHT, PORTAL_HEIGHT + 0.8))
    return shape


def truss() -> Shape:
    """A steel truss that hangs under the deck and carries the loop."""
    shape, depth = Shape(), -6.5
    for x in (-4.0, 4.0):
        chord = [(x - 0.5, depth), (x, depth + 0.5), (x + 0.5, depth), (x, depth - 0.5)]
        shape.sweep("Red Steel", [*chord, chord[0]], (0, 8))
        for y in (0.3, 7.7):
            shape.strut("Red Steel", (x, y, -1.8), (x, 4, depth), 0.3)
    shape.strut("Red Steel", (-4, 4, depth), (4, 4, depth), 0.3)
    return shape


def viaduct() -> Shape:
    """One stone arch, between two half piers."""
    shape, half, top = Shape(), 6.5, -0.7
    arch = [(12 - 10 * cos(pi * k / 10), -13.5 + 10 * sin(pi * k / 10)) for k in range(11)]
    under = [(0.0, -PIER_DEPTH), (2.0, -PIER_DEPTH), *arch, (22.0, -PIER_DEPTH), (24, -PIER_DEPTH)]
    for (a, b), (c, d) in pairwise(under):
        shape.face("Masonry", [(-half, a, b), (-half, c, d), (half, c, d), (half, a, b)])
        for side in (-1, 1) if a != c else ():
            corners = ((a, b), (c, d), (c, top), (a, top))[::side]
            shape.face("Masonry", [(side * half, y, z) for y, z in corners])
    return shape


def abutment() -> Shape:
    shape, face = Shape(), 4.0
    outline = [(-7.5, -PIER_DEPTH), (-7.5, -0.6), (7.5, -0.6), (7.5, -PIER_DEPTH)]
    for x, order in ((-7.5, 1), (7.5, -1)):
        corners = ((0, -PIER_DEPTH), (0, -0.6), (face, -0.6), (face, -PIER_DEPTH))[::order]
        shape.face("Masonry", [(x, y, z) for y, z in corners])
    shape.cap("Masonry", outline, 0, faces_back=True)
    shape.sweep("Masonry", [(-7.5, -0.6), (7.5, -0.6)], (0, face))
    below = [(-4.5, -2.0), (4.5, -2.0), (5.5, -0.8), (7.5, -0.63)]  # the deck closes the rest
    shape.cap("Masonry", [*outline[::3][::-1], *mirrored(below[1:]), *below[1:]], face)
    return shape


def gantry() -> bpy.types.Mesh:
    """The start line. A gate is modeled for a road 16 m wide."""
    shape = Shape()
    shape.sweep("Checkers", [(-8, 0.04), (8, 0.04)], (-1, 1))
    shape.box("Checkers", (-9, 9), (-0.3, 0.3), (7, 9))
    shape.box("Red Steel", (-9, 9), (-0.45, 0.45), (9, 9.3))
    shape.box("Red Steel", (-9, 9), (-0.45, 0.45), (6.7, 7))
    for x in (-9.4, 9.4):
        shape.box("Red Steel", (x - 0.4, x + 0.4), (-0.5, 0.5), (-4, 9.3))
    return shape.to_mesh("Gantry")


def lay_out(corner: Vector) -> None:
    """Makes the kit in rows that run north from a corner, each piece with its end piece ahead."""
    kit_materials.make_all()
    kit, decks = bpy.data.collections.new("Kit"), bpy.data.collections.new("Decks")
    bpy.context.scene.collection.children.link(kit)
    kit.children.link(decks)
    kit.hide_render = True
    for name, shape, x, y, z in (
        ("Deck", deck("Asphalt"), 10, 0, 2),
        ("Deck Patched", deck("Asphalt Patched"), 10, 16, 2),
        ("Deck Cracked", deck("Asphalt Cracked"), 10, 32, 2),
        ("Deck End", deck_end(), 10, 48, 2),
        ("Curb", curb(), 26, 0, 0.1),
        ("Curb End", curb(tapers=True), 26, 8, 0.1),
        ("Barrier", barrier(), 30, 0, 0.7),
        ("Barrier End", barrier_end(), 30, 8, 0.7),
        ("Barrier_LOD1", barrier(is_coarse=True), 30, 16, 0.7),
        ("Guardrail", guardrail(), 35, 0, 0.7),
        ("Guardrail End", guardrail(tapers=True), 35, 8, 0.7),
        ("Truss", truss(), 31, 32, 7),
        ("Tunnel", tunnel(), 66, 0, 0.7),
        ("Portal", portal(), 66, 24, 5),
        ("Viaduct", viaduct(), 66, 52, PIER_DEPTH / 2),
        ("Abutment", abutment(), 66, 80, PIER_DEPTH / 2),
    ):
        obj = bpy.data.objects.new(name, shape.to_mesh(name))
        obj.location = corner + Vector((x, y, z))
        is_variant = name.startswith("Deck") and name != "Deck End"
        (decks if is_variant else kit).objects.link(obj)
