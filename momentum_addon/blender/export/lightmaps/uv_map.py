"""Gives an exported mesh a lightmap, as its second UV map."""

import bpy
import numpy as np

from ....common.arrays import Floats
from ....common.findings import MomentumError
from ....track.layers.mesher.meshing import Detail
from ....track.ribbon.chunks import Chunk
from ...base.curve_data import column
from .packing import SMALLEST
from .unrolling import unroll
from .unwrapping import unwrap

NAME = "Lightmap"
SIZE = "momentum_lightmap_size"  # on a mesh: the texels along the map that its margins suit
MOST_UV_MAPS = 8  # that Blender allows


def add_lightmap(
    mesh: bpy.types.Mesh, road: Chunk | None = None, detail: Detail = Detail.LOD0
) -> None:
    """Adds a lightmap to a mesh that is in meters. A chunk of `road` gets the same layout at every
    LOD, which may add a few triangles."""
    mesh[SIZE] = SMALLEST
    if not mesh.polygons:
        return
    if len(mesh.uv_layers) >= MOST_UV_MAPS:
        raise MomentumError(
            f"{mesh.name} has {MOST_UV_MAPS} UV maps, which leaves no room for a lightmap"
        )
    uvs, mesh[SIZE] = (road and unroll(mesh, road, detail)) or unwrap(mesh)
    _insert_second(mesh, uvs)


def _insert_second(mesh: bpy.types.Mesh, uvs: Floats) -> None:
    """Inserts the lightmap as the second UV map. Later maps keep their names, and a mesh with no UV
    map gets the lightmap as its first too."""
    maps = mesh.uv_layers
    if not maps:
        _add(mesh, "UVMap", uvs)
    shown = next((each.name for each in maps if each.active_render), maps[0].name)
    later = {each.name: column(each.uv, "vector", 2) for each in maps[1:]}
    for name in later:
        maps.remove(maps[name])
    _add(mesh, f"Momentum {NAME}" if NAME in later else NAME, uvs)
    for name, values in later.items():
        _add(mesh, name, values)
    maps.active, maps[shown].active_render = maps[shown], True


def _add(mesh: bpy.types.Mesh, name: str, uvs: Floats) -> None:
    added = mesh.uv_layers.new(name=name, do_init=False)
    added.uv.foreach_set("vector", uvs.astype(np.float32).ravel())
