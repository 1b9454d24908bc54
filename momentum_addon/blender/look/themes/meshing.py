"""Turns solids and grids of heights into meshes, in the scene's units."""

from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple

import bpy
import numpy as np
from mathutils import Matrix

from ....common.arrays import Bools, Floats
from ...base import units
from ...base.curve_data import read_values
from ...base.meshes import set_attribute
from ..solids import Face, new_mesh
from .paints import PAINTS
from .shapes import Solids
from .textures import WINDOWS


class Relief(NamedTuple):
    """A square grid of heights about the origin."""

    paint: str
    heights: Floats  # m, by X and then Y
    cell: float  # m
    tiles: float = 1.0  # how often its paint's image repeats along a cell
    has_face: Bools | None = None  # for each cell


def model_mesh(
    name: str, model: Solids | Relief, material_of: Callable[[str], bpy.types.Material]
) -> bpy.types.Mesh:
    if isinstance(model, Relief):
        mesh = _relief_mesh(name, model)
        mesh.materials.append(material_of(model.paint))
    else:
        by_paint: dict[str, dict[frozenset[object], Face]] = defaultdict(dict)
        for paint, face in model.faces:  # where two solids share a face, one is enough
            by_paint[paint][frozenset(face)] = face
        mesh = new_mesh(name, {material_of(p): [*own.values()] for p, own in by_paint.items()})
        if any(PAINTS[paint].tile for paint in by_paint):
            _project_tiles(mesh, list(by_paint))
    mesh.transform(units.to_scene(Matrix()))
    return mesh


def _project_tiles(mesh: bpy.types.Mesh, paints: list[str]) -> None:
    """Gives a mesh UVs that keep floors level all around a tower, and start each wall at a
    different window."""
    faces = mesh.polygons
    face = np.arange(len(faces)).repeat(read_values(faces, "loop_total", 1, np.int32))
    points = read_values(mesh.vertices, "co", 3, np.float32)[
        read_values(mesh.loops, "vertex_index", 1, np.int32)
    ]
    x, y, z = read_values(faces, "normal", 3, np.float32)[face].T
    right, ahead, _ = (points - read_values(faces, "center", 3, np.float32)[face]).T
    wall = (ahead * x - right * y) / np.maximum(np.hypot(x, y), 1e-6), points[:, 2]
    slots = read_values(faces, "material_index", 1, np.int32)[face]
    uvs = np.where(abs(z) > 0.999, (right, ahead), wall).T
    uvs = uvs / np.array([PAINTS[paint].tile_size for paint in paints])[slots, None]
    uvs[:, 0] += face * 7 % WINDOWS / WINDOWS
    mesh.uv_layers.new(name="UVMap", do_init=False)
    set_attribute(mesh.attributes["UVMap"], uvs)


def _relief_mesh(name: str, relief: Relief) -> bpy.types.Mesh:
    heights = relief.heights
    index = np.arange(heights.size).reshape(heights.shape)
    quads = np.stack([index[:-1, :-1], index[1:, :-1], index[1:, 1:], index[:-1, 1:]], axis=-1)
    quads = quads.reshape(-1, 4) if relief.has_face is None else quads[relief.has_face]
    used, corners = np.unique(quads.ravel(), return_inverse=True)
    steps = np.column_stack(np.unravel_index(used, heights.shape))
    plan = (steps - (np.array(heights.shape) - 1) / 2) * relief.cell
    mesh = bpy.data.meshes.new(name)
    points = np.column_stack([plan, heights.ravel()[used]])
    mesh.from_pydata(points.tolist(), [], corners.reshape(-1, 4).tolist())
    mesh.uv_layers.new(name="UVMap", do_init=False)
    set_attribute(mesh.attributes["UVMap"], steps[corners] * float(relief.tiles))
    return mesh
