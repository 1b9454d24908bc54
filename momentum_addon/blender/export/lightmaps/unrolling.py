"""The lightmap of a chunk of road, which has one layout at every LOD.

The deck, the walls and the underside are unrolled into long bands. Those are cut at even distances,
where a mesh gets a ring if it has none, so that the pieces fill a square.
"""

from functools import lru_cache
from typing import NamedTuple

import bmesh
import bpy
import numpy as np

from ....common.arrays import Floats, Ints, norm
from ....track.layers.mesher.mesh import RoadMesh
from ....track.layers.mesher.meshing import Detail, build_meshes
from ....track.ribbon.chunks import Chunk
from ...base.curve_data import column, indices
from ...base.meshes import set_attribute
from .packing import Packing, pack

LODS = Detail.LOD0, Detail.LOD1, Detail.LOD2
MOST_PIECES = 8  # along a chunk
WORTH_A_CUT = 1.05  # more cuts must raise the scale by this factor
ON_CUT = 1e-3  # m within which a ring serves as a cut
MAX_SCULPT = 2.0  # m that a vertex may be from its place, and the layout still suit it
HELD = "momentum_unrolled", "momentum_normal"  # attributes of corners, while a mesh is cut


class _Atlas(NamedTuple):
    islands: Floats  # their numbers, in order
    cuts: Floats  # m along the chunk
    rectangles: Ints  # (islands, pieces)
    lows: Floats  # of each rectangle, in unrolled meters
    sizes: Floats
    packing: Packing


def unroll(mesh: bpy.types.Mesh, chunk: Chunk, detail: Detail) -> tuple[Floats, int] | None:
    """Cuts a chunk's mesh, and returns its corners' UVs and the lightmap's size. Returns None,
    and changes nothing, if it does not have the triangles that Momentum builds."""
    roads, layout = _layout_of(chunk)
    road = roads[detail]
    if (corners := _corners_in(road, mesh)) is None:
        return None
    x, rise, along, number = road.uvs[corners].T
    flat = np.column_stack([x, rise, layout.islands.searchsorted(number)])
    if len(layout.cuts):
        flat, along = _cut(mesh, flat, along, layout.cuts)
    pieces = layout.cuts.searchsorted(along.reshape(-1, 3).mean(axis=1)).repeat(3)
    rectangles = layout.rectangles[flat[:, 2].round().astype(np.int64), pieces]
    points = np.column_stack([flat[:, 0], flat[:, 1] + along]) - layout.lows[rectangles]
    return layout.packing.place(rectangles, points, layout.sizes), layout.packing.size


@lru_cache(maxsize=64)
def _layout_of(chunk: Chunk) -> tuple[list[RoadMesh], _Atlas]:
    roads = [next(build_meshes([chunk], detail, is_unrolled=True)) for detail in LODS]
    values = np.vstack([road.uvs for road in roads])
    values = values[values[:, 3].argsort()]
    islands, firsts = np.unique(values[:, 3], return_index=True)
    lows, highs = (extreme.reduceat(values[:, :3], firsts) for extreme in (np.minimum, np.maximum))
    best = _in_pieces(islands, lows, highs, np.empty(0))
    for count in range(2, MOST_PIECES + 1):
        other = _in_pieces(islands, lows, highs, np.arange(1, count) / count * chunk.block.length)
        if other.packing.scale > WORTH_A_CUT * best.packing.scale:
            best = other
    return roads, best


def _in_pieces(islands: Floats, lows: Floats, highs: Floats, cuts: Floats) -> _Atlas:
    """Packs the islands, cut at these distances. `lows` and `highs` bound each island: across the
    road, up an end cap, and along the road."""
    starts = np.maximum(lows[:, 2:], np.append(-np.inf, cuts) - 2 * ON_CUT)
    stops = np.minimum(highs[:, 2:], np.append(cuts, np.inf) + 2 * ON_CUT)
    used = stops >= starts
    island = used.nonzero()[0]
    low = np.column_stack([lows[island, 0], lows[island, 1] + starts[used]])
    sizes = np.column_stack([highs[island, 0], highs[island, 1] + stops[used]]) - low
    return _Atlas(islands, cuts, used.cumsum().reshape(used.shape) - 1, low, sizes, pack(sizes))


def _corners_in(road: RoadMesh, mesh: bpy.types.Mesh) -> Ints | None:
    """The road's corner for each of the mesh's, whose triangles may be in another order."""
    counts = len(mesh.vertices), len(mesh.polygons), len(mesh.loops)
    if counts != (len(road.vertices), len(road.triangles), road.triangles.size):
        return None
    triangles = indices(mesh.loops, "vertex_index").reshape(-1, 3)
    theirs, ours = np.lexsort(triangles.T), np.lexsort(road.triangles.T)
    is_near = norm(column(mesh.vertices, "co", 3) - road.vertices).max() < MAX_SCULPT
    if not (is_near and np.array_equal(triangles[theirs], road.triangles[ours])):
        return None
    return (3 * ours[theirs.argsort(), None] + np.arange(3)).ravel()


def _cut(mesh: bpy.types.Mesh, flat: Floats, along: Floats, cuts: Floats) -> tuple[Floats, Floats]:
    """Splits the triangles across each cut. Returns `flat` and `along` for the new corners."""
    normals = column(mesh.corner_normals, "vector", 3)
    if "custom_normal" in mesh.attributes:
        mesh.attributes.remove(mesh.attributes["custom_normal"])
    for name, values in zip(HELD, (flat, normals), strict=True):
        set_attribute(mesh.attributes.new(name, "FLOAT_VECTOR", "CORNER"), values)
    distances = np.zeros(len(mesh.vertices))
    distances[indices(mesh.loops, "vertex_index")] = along
    mesh.attributes.new("momentum_along", "FLOAT", "POINT").data.foreach_set("value", distances)

    edited = bmesh.new()
    edited.from_mesh(mesh)
    for cut in cuts.tolist():
        _add_ring(edited, edited.verts.layers.float["momentum_along"], cut)
    bmesh.ops.triangulate(edited, faces=[face for face in edited.faces if len(face.verts) > 3])
    edited.to_mesh(mesh)
    edited.free()

    flat, normals = (column(mesh.attributes[name].data, "vector", 3) for name in HELD)
    along = column(mesh.attributes["momentum_along"].data, "value")[
        indices(mesh.loops, "vertex_index")
    ]
    for name in (*HELD, "momentum_along"):
        mesh.attributes.remove(mesh.attributes[name])
    mesh.normals_split_custom_set((normals / np.maximum(norm(normals), 1e-30)[:, None]).tolist())
    return flat, along


def _add_ring(edited: bmesh.types.BMesh, along: bmesh.types.BMLayerItem, cut: float) -> None:
    faces = {}
    for edge in edited.edges[:]:
        first, second = (vertex[along] - cut for vertex in edge.verts)
        if first * second < 0 and min(abs(first), abs(second)) > ON_CUT / 2:
            faces.update(dict.fromkeys(edge.link_faces))
            bmesh.utils.edge_split(edge, edge.verts[0], first / (first - second))
    for face in faces:
        ends = [vertex for vertex in face.verts if abs(vertex[along] - cut) <= ON_CUT / 2]
        bmesh.utils.face_split(face, ends[0], ends[-1])
