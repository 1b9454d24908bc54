"""The props' meshes. Each has two tones, so that it reads in flat light, and reaches to ±1."""

from collections.abc import Sequence
from itertools import product
from math import cos, pi, sin

import bpy
import numpy as np

from ...common.arrays import Floats, Ints
from ...props.assemblies import BONES, COLUMNS, JOINTS, ROWS
from ..look.graph import find_own
from ..look.materials import ROLE, new_material
from ..look.palettes import Color
from ..look.solids import Face, box, loft, new_mesh, ring

TAG = "momentum_prop"
POOL_HALF = (4.0, 8.0, 0.75)  # m, half the sides of a new pool
POOL_TILES = (16, 8)  # rows and columns of its pattern
BONE_BALLS = 5  # along a bone, with its two joints
PAINTS: dict[str, tuple[str, Color]] = {
    "Shell": ("PAINT", (0.25, 0.05, 0.7)),
    "Pink": ("LIGHT", (1.0, 0.08, 0.5)),
    "Cyan": ("LIGHT", (0.05, 0.8, 1.0)),
    "Amber": ("LIGHT", (1.0, 0.55, 0.04)),
    "Field": ("GHOST", (0.1, 1.0, 0.4)),
    "Liquid": ("GHOST", (0.0, 0.45, 1.0)),
    "Crest": ("GHOST", (0.2, 1.0, 0.9)),
    "Spray": ("SIGN", (0.7, 0.92, 1.0)),
}


def paint(name: str) -> bpy.types.Material:
    if not (material := find_own(bpy.data.materials, TAG, name)):
        material = new_material(*PAINTS[name])
        del material[ROLE]  # or a car would take it for its own
        material[TAG], material.name = name, f"Momentum Prop {name}"
        material.use_backface_culling = False
        if name in ("Liquid", "Crest"):
            material.diffuse_color[3] = 0.6
    return material


def _sphere(sides: int) -> list[Face]:
    bands = (pi * (k + 0.25) / (sides // 2 + 0.5) for k in range(sides // 2 + 1))
    rings = [ring(-cos(angle), sin(angle), sides=sides) for angle in bands]
    return loft(*([(x, y / -rings[0][0][1], z) for x, y, z in each] for each in rings))


def ball(tone: str = "Pink") -> bpy.types.Mesh:
    faces = _sphere(16)
    bright = [face for k, face in enumerate(faces) if k % 16 // 4 % 2]
    dark = [face for face in faces if face not in bright]
    return new_mesh("Ball", {paint("Shell"): dark, paint(tone): bright})


def framed(name: str, panel: str, frame: str, bar: Sequence[float]) -> bpy.types.Mesh:
    """Makes a box with a bar along each edge. `bar` is the bars' thickness along each axis."""
    bars = []
    for axis, a, b in product(range(3), (-1, 1), (-1, 1)):
        signs = [a, b]
        signs.insert(axis, 0)
        ends = [
            sorted((s, s * (1 - t))) if s else (t / 8 - 1, 1 - t / 8)
            for s, t in zip(signs, bar, strict=True)
        ]
        bars += box(*zip(*ends, strict=True))
    x, y, z = (1 - t / 2 for t in bar)
    return new_mesh(name, {paint(panel): box((-x, -y, -z), (x, y, z)), paint(frame): bars})


def rod() -> bpy.types.Mesh:
    """Makes a spring's mesh, a meter long along Y."""
    return new_mesh("Spring", {paint("Amber"): loft(ring(0.0, 0.07), ring(1.0, 0.07))})


def barrel() -> bpy.types.Mesh:
    """Makes a launcher's mesh, with its mouth at the origin and facing along Z."""

    def tube(*rings: tuple[float, float]) -> list[Face]:
        return loft(*([(x, z, y) for x, y, z in ring(*each, sides=10)] for each in rings))

    parts = {
        paint("Shell"): tube((-3, 1.0), (-0.3, 0.7)),
        paint("Amber"): tube((-0.3, 0.9), (0, 0.9)),
    }
    return new_mesh("Launcher", parts)


def _skin(
    name: str, points: Floats, faces: list[list[int]], tones: Sequence[int], paints: Sequence[str]
) -> bpy.types.Mesh:
    mesh = bpy.data.meshes.new(name)
    mesh.from_pydata(points.tolist(), [], faces)
    for each in paints:
        mesh.materials.append(paint(each))
    mesh.polygons.foreach_set("material_index", tones)
    return mesh


def _grid(rows: int, columns: int) -> tuple[list[list[int]], list[int]]:
    """Returns the faces of a grid of vertices, and a checker pattern for them."""
    cells = list(product(range(rows - 1), range(columns - 1)))
    faces = [[r * columns + c + k for k in (0, 1, columns + 1, columns)] for r, c in cells]
    return faces, [(r + c) % 2 for r, c in cells]


def banner() -> bpy.types.Mesh:
    """Makes a banner's mesh, with a vertex for each ball of its assembly."""
    places = product(np.linspace(1, -1, ROWS), np.linspace(-1, 1, COLUMNS))
    points = np.array([(x, 0, z) for z, x in places])
    return _skin("Banner", points, *_grid(ROWS, COLUMNS), ("Shell", "Pink"))


def pool_cells(shape: tuple[int, int]) -> Ints:
    """Returns the cell under each upper vertex: first those of the surface, then of the rim."""
    cells = np.arange(shape[0] * shape[1]).reshape(shape)
    return np.concatenate([cells.ravel(), cells[0], cells[:, -1], cells[-1, ::-1], cells[::-1, 0]])


def pool_points(shape: tuple[int, int]) -> Floats:
    """Returns a vertex over the middle of each cell, with the outer ones moved out to the sides."""
    y, x = ((np.arange(count) * 2 + 1) / count - 1 for count in shape)
    x[[0, -1]] = y[[0, -1]] = (-1, 1)
    return _basin_points(y, x)


def _basin_points(y: Floats, x: Floats) -> Floats:
    """Returns a pool's upper vertices, and then one on the bottom for each of the rim's."""
    surface = np.array([(across, along, 1.0) for along, across in product(y, x)])
    upper = surface[pool_cells((len(y), len(x)))]
    return np.vstack([upper, upper[len(surface) :] * (1, 1, -1)])


def pool_faces(shape: tuple[int, int]) -> list[list[int]]:
    """Returns the faces of a pool's surface, and then those of its sides."""
    (faces, _), (rows, columns) = _grid(*shape), shape
    first, rim = rows * columns, 2 * (rows + columns)
    for count in (columns, rows, columns, rows):
        faces += [[k + 1, k, k + rim, k + rim + 1] for k in range(first, first + count - 1)]
        first += count
    return faces


def pool() -> bpy.types.Mesh:
    """Makes the mesh of a pool at rest. A drive makes a finer one for its waves."""
    y, x = (np.linspace(-1, 1, tiles + 1) for tiles in POOL_TILES)
    faces, (_, tones) = pool_faces((len(y), len(x))), _grid(len(y), len(x))
    tones += [0] * (len(faces) - len(tones))
    return _skin("Pool", _basin_points(y, x), faces, tones, ("Liquid", "Crest"))


_BALL_FACES = _sphere(8)
_BALL_POINTS = list(dict.fromkeys(point for face in _BALL_FACES for point in face))
_JOINTS = np.eye(len(JOINTS))
# Each ball as a blend of the joints: the joints themselves, and then those along the bones.
_BLENDS = np.vstack(
    [_JOINTS, *(np.linspace(_JOINTS[a], _JOINTS[b], BONE_BALLS)[1:-1] for a, b in BONES)]
)


def dummy_points(joints: Floats, size: float) -> Floats:
    radii = _BLENDS @ np.array(JOINTS)[:, 3] * size
    radii[len(JOINTS) :] *= 0.8
    radii[len(JOINTS) : len(JOINTS) + BONE_BALLS - 2] /= 2  # the neck
    return ((_BLENDS @ joints)[:, None] + radii[:, None, None] * _BALL_POINTS).reshape(-1, 3)


def dummy() -> bpy.types.Mesh:
    corners = [[_BALL_POINTS.index(point) for point in face] for face in _BALL_FACES]
    faces, tones = [], []
    for number in range(len(_BLENDS)):
        faces += [[k + number * len(_BALL_POINTS) for k in face] for face in corners]
        tones += [int(0 < number < len(JOINTS))] * len(_BALL_FACES)
    points = dummy_points(np.array(JOINTS)[:, :3], 1.0)
    return _skin("Crash Dummy", points, faces, tones, ("Amber", "Pink"))
