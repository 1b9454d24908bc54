"""Makes one piece of a kit: a model that is mirrored, and cut so that it can bend."""

from collections.abc import Callable, Sequence
from math import radians

import bmesh
import bpy
import numpy as np
from mathutils import Matrix, Vector

from ....common.arrays import unit
from ....track.layers.modules.pieces import HEM, Piece
from ...base.curve_data import column
from ...base.meshes import set_attribute
from . import models
from .nodes import NORMAL
from .sources import Model

SNAP = 5e-4  # m within which a cut goes through a vertex that is there
ONE_PLANE = radians(0.1)
LONGER = 1.001  # times a slice; a face that is no longer needs no cut


def whole(
    model: Model, materials: Sequence[bpy.types.Material | None], pose: Matrix, uv_name: str = ""
) -> bmesh.types.BMesh:
    """All the parts in one mesh, with their normals in `NORMAL` and their UVs in one map."""
    joined = bmesh.new()
    for obj, matrix in model.parts:
        slots = np.array([materials.index(material) for material in models.materials_of(obj)])
        with models.mesh_of(obj) as mesh:
            if mesh and mesh.polygons:
                _pose(mesh, pose @ matrix)
                own = column(mesh.polygons, "material_index").astype(np.int64)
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
    """Zero stands for a normal that is not a custom one."""
    normals = column(mesh.corner_normals, "vector", 3) * mesh.has_custom_normals
    normals = unit(normals @ np.linalg.pinv(np.array(matrix.to_3x3(), dtype=np.float64)))
    if "custom_normal" in mesh.attributes:
        mesh.attributes.remove(mesh.attributes["custom_normal"])
    if normals.any():
        set_attribute(mesh.attributes.new(NORMAL, "FLOAT_VECTOR", "CORNER"), normals)
    mesh.transform(matrix)
    if matrix.is_negative:
        mesh.flip_normals()


def pose_of(piece: Piece, length: float) -> Matrix:
    pose = Matrix.Diagonal((-1 if piece.is_mirrored else 1, -1 if piece.is_turned else 1, 1, 1))
    return Matrix.Translation((0, length * piece.is_turned, 0)) @ pose


def cut(mesh: bmesh.types.BMesh, piece: Piece, model: Model) -> None:
    if piece.slices == 1 and not (piece.is_hemmed or piece.cuts):
        return
    length, ahead, right = model.size.length, Vector((0, 1, 0)), Vector((1, 0, 0))
    _keep_only_true_creases(mesh)
    uncut = {face: tuple(face.verts) for face in mesh.faces}
    long = [face for face in mesh.faces if _span(face, 1) > LONGER * length / piece.slices]
    _bisect(mesh, long, ahead, np.linspace(0, length, piece.slices + 1)[1:-1].tolist())
    hem = min(HEM, length / piece.slices / 4)

    def reaches(end: float) -> Callable[[bmesh.types.BMFace], bool]:
        return lambda face: any(abs(vertex.co.y - end) < SNAP for vertex in face.verts)

    ends = [(reaches(0.0), piece.at_start, hem), (reaches(length), piece.at_end, length - hem)]
    for is_at_end, _, place in ends if piece.is_hemmed else ():
        _bisect(mesh, list(filter(is_at_end, mesh.faces)), ahead, [place])
    # A cut that the next copy lacks stops at the hem, so that both have the same vertices.
    groups: dict[tuple[bool, ...], list[float]] = {}
    for place in piece.cuts:
        groups.setdefault(tuple(place in own for _, own, _ in ends), []).append(place)
    for through, places in groups.items():
        hems = [test for (test, _, _), is_cut in zip(ends, through, strict=True) if not is_cut]
        faces = [face for face in mesh.faces if not any(test(face) for test in hems)]
        _bisect(mesh, faces, right, [place * model.half_width for place in places])
    for place in (crease * model.half_width for crease in piece.creases):
        for edge in mesh.edges:
            edge.smooth &= not all(abs(vertex.co.x - place) <= SNAP for vertex in edge.verts)
    # On a twisted road a thin triangle has the true normal, where a wide quad has the mean.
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


def _span(face: bmesh.types.BMFace, axis: int) -> float:
    places = [vertex.co[axis] for vertex in face.verts]
    return float(max(places) - min(places))


def _bisect(
    mesh: bmesh.types.BMesh, faces: list[bmesh.types.BMFace], normal: Vector, places: list[float]
) -> None:
    """Cuts at the middle place, and then each half at its own, so that few faces are tried."""
    if not (faces and places):
        return
    middle = len(places) // 2
    place, halves, crossing = places[middle], ([], []), []  # type: ignore[var-annotated]
    for face in faces:
        offsets = [vertex.co @ normal - place for vertex in face.verts]
        is_before, is_after = min(offsets) < -SNAP, max(offsets) > SNAP
        (crossing if is_before and is_after else halves[is_after]).append(face)
    if crossing:
        edges = list(dict.fromkeys(edge for face in crossing for edge in face.edges))
        vertices = list(dict.fromkeys(vertex for face in crossing for vertex in face.verts))
        result = bmesh.ops.bisect_plane(
            mesh,
            geom=[*vertices, *edges, *crossing],
            dist=SNAP,
            plane_co=normal * place,
            plane_no=normal,
        )
        for face in (each for each in result["geom"] if isinstance(each, bmesh.types.BMFace)):
            halves[face.calc_center_bounds() @ normal > place].append(face)
    _bisect(mesh, halves[0], normal, places[:middle])
    _bisect(mesh, halves[1], normal, places[middle + 1 :])
