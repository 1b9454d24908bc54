"""Makes one piece of a kit: a model that is mirrored, and cut so that it can bend."""

from bisect import bisect
from collections.abc import Sequence
from itertools import pairwise
from math import radians

import bmesh
import bpy
import numpy as np
from bmesh.utils import edge_split, face_split
from mathutils import Matrix

from ....common.arrays import unit
from ....track.layers.modules.pieces import HEM, KitPiece
from ...base.curve_data import column, indices
from ...base.meshes import set_attribute
from . import models
from .nodes import NORMAL
from .sources import SourceModel

SNAP = 5e-4  # m within which a cut goes through a vertex that is there
X, Y = 0, 1
ONE_PLANE = radians(0.1)
LONGER = 1.001  # times a slice; a face that is no longer needs no cut


def whole(
    model: SourceModel,
    materials: Sequence[bpy.types.Material | None],
    pose: Matrix,
    uv_name: str = "",
) -> bmesh.types.BMesh:
    """Joins a model's parts into one mesh, with their normals in `NORMAL` and their UVs in one
    map."""
    joined = bmesh.new()
    for obj, matrix in model.parts:
        slots = np.array([materials.index(material) for material in models.materials_of(obj)])
        with models.mesh_of(obj) as mesh:
            if mesh and mesh.polygons:
                _pose(mesh, pose @ matrix)
                own = indices(mesh.polygons, "material_index")
                mesh.polygons.foreach_set("material_index", slots.take(own, mode="clip").tolist())
                for uv_map in mesh.uv_layers if uv_name and uv_name not in mesh.uv_layers else ():
                    if uv_map.active_render:
                        uv_map.name = uv_name
                joined.from_mesh(mesh)
    joined.normal_update()
    bmesh.ops.delete(joined, geom=[e for e in joined.edges if not e.link_faces], context="EDGES")
    bmesh.ops.delete(joined, geom=[v for v in joined.verts if not v.link_faces], context="VERTS")
    return joined


def _pose(mesh: bpy.types.Mesh, matrix: Matrix) -> None:
    """Transforms a mesh, and moves its custom normals into `NORMAL`, where zero means none."""
    normals = column(mesh.corner_normals, "vector", 3) * mesh.has_custom_normals
    normals = unit(normals @ np.linalg.pinv(np.array(matrix.to_3x3(), dtype=np.float64)))
    if "custom_normal" in mesh.attributes:
        mesh.attributes.remove(mesh.attributes["custom_normal"])
    if normals.any():
        set_attribute(mesh.attributes.new(NORMAL, "FLOAT_VECTOR", "CORNER"), normals)
    mesh.transform(matrix)
    if matrix.is_negative:
        mesh.flip_normals()


def pose_of(piece: KitPiece, length: float) -> Matrix:
    pose = Matrix.Diagonal((-1 if piece.is_mirrored else 1, -1 if piece.is_turned else 1, 1, 1))
    return Matrix.Translation((0, length * piece.is_turned, 0)) @ pose


def cut(mesh: bmesh.types.BMesh, piece: KitPiece, model: SourceModel) -> None:
    if piece.slices == 1 and not (piece.is_hemmed or piece.cuts):
        return
    length = model.size.length
    _keep_only_true_creases(mesh)
    uncut = {face: tuple(face.verts) for face in mesh.faces}
    long = [face for face in mesh.faces if _span(face) > LONGER * length / piece.slices]
    _slice(mesh, long, Y, np.linspace(0, length, piece.slices + 1)[1:-1].tolist())

    def at_end(end: float) -> dict[bmesh.types.BMFace, None]:
        ring = (vertex for vertex in mesh.verts if abs(vertex.co.y - end) < SNAP)
        return dict.fromkeys(face for vertex in ring for face in vertex.link_faces)

    hem = min(HEM, length / piece.slices / 4)
    for end, place in ((0.0, hem), (length, length - hem)) if piece.is_hemmed else ():
        _slice(mesh, list(at_end(end)), Y, [place])
    # A cut that the next copy lacks stops at the hem, so that both have the same vertices.
    groups: dict[tuple[float, ...], list[float]] = {}
    for place in piece.cuts:
        lacking = (0.0,) * (place not in piece.at_start) + (length,) * (place not in piece.at_end)
        groups.setdefault(lacking, []).append(place * model.half_width)
    for lacking, places in groups.items():
        hems = {face for end in lacking for face in at_end(end)}
        _slice(mesh, [face for face in mesh.faces if face not in hems], X, places)
    for place in (crease * model.half_width for crease in piece.creases):
        for edge in mesh.edges:
            edge.smooth &= not all(abs(vertex.co.x - place) <= SNAP for vertex in edge.verts)
    # On a twisted road a thin triangle has the true normal, where a wide quad has the mean.
    mesh.normal_update()
    changed = [face for face in mesh.faces if uncut.get(face) != tuple(face.verts)]
    bmesh.ops.triangulate(mesh, faces=changed)


def _keep_only_true_creases(mesh: bmesh.types.BMesh) -> None:
    """Shades a flat face smooth within sharp edges, which looks the same until it is bent."""
    flat = [face for face in mesh.faces if not face.smooth]
    for edge in {edge for face in flat for edge in face.edges if not edge.is_boundary}:
        is_level = edge.calc_face_angle(1.0) < ONE_PLANE
        edge.smooth &= is_level and not any(face.smooth for face in edge.link_faces)
    for face in flat:
        face.smooth = True


def _span(face: bmesh.types.BMFace) -> float:
    places = [vertex.co.y for vertex in face.verts]
    return float(max(places) - min(places))


def _slice(
    mesh: bmesh.types.BMesh, faces: list[bmesh.types.BMFace], axis: int, places: list[float]
) -> None:
    """Cuts faces at places along an axis. Blender's Bisect would visit the whole mesh for each."""
    winding = [face for face in faces if _winds(face, axis)] if places else []
    if winding:
        mesh.normal_update()
        faces = [*dict.fromkeys(faces + bmesh.ops.triangulate(mesh, faces=winding)["faces"])]
        faces = [face for face in faces if face.is_valid]
    for edge in dict.fromkeys(edge for face in faces for edge in face.edges) if places else ():
        low, high = sorted(edge.verts, key=lambda vertex: vertex.co[axis])
        start, stop = low.co[axis], high.co[axis]
        for place in places[bisect(places, start + SNAP) : bisect(places, stop - SNAP)]:
            low = edge_split(edge, low, (place - start) / (stop - start))[1]
            start = place
    for face in faces if places else ():
        _split(face, axis, places)


def _winds(face: bmesh.types.BMFace, axis: int) -> bool:
    """Whether one cut could cross a face twice."""
    if len(face.verts) == 3:
        return False
    places = [vertex.co[axis] for vertex in face.verts]
    rises = [b > a for a, b in pairwise([places[-1], *places]) if abs(b - a) > SNAP]
    return sum(a != b for a, b in pairwise(rises[-1:] + rises)) > 2


def _split(face: bmesh.types.BMFace, axis: int, places: list[float]) -> None:
    """Joins the vertices that a face has at each place."""
    found = [(vertex.co[axis], vertex) for vertex in face.verts]
    low, high = min(at for at, _ in found) + SNAP, max(at for at, _ in found) - SNAP
    on_cuts: dict[int, list[bmesh.types.BMVert]] = {}
    for at, vertex in found:
        number = bisect(places, at + SNAP) - 1
        if low < at < high and number >= 0 and at - places[number] <= SNAP:
            on_cuts.setdefault(number, []).append(vertex)
    for _, (first, *others) in sorted(on_cuts.items()):
        beside = {edge.other_vert(first) for edge in first.link_edges}
        if second := next((vertex for vertex in others if vertex not in beside), None):
            halves = face, face_split(face, first, second)[0]
            face = max(halves, key=lambda half: half.calc_center_bounds()[axis])
