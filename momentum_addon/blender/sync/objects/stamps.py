"""What a generated mesh records of how it was built, and whether it is still like that.

It is all on the mesh itself, because undo may restore a track and leave its meshes as they are, or
the reverse.
"""

from collections.abc import Iterable
from functools import cache
from zlib import crc32

import bpy
import numpy as np
from mathutils import Matrix, Vector
from numpy.typing import ArrayLike, NDArray

from ....common.arrays import Floats
from ....track.layers.footprints import Footprint
from ...base.curve_data import column
from ...base.meshes import WRITTEN, Attributes
from ..instancing import ATTRIBUTES
from ..modules.nodes import TABLE
from ..ownership import KEY

FIGURES = "momentum_figures"  # its rings, triangles and error
STAMP = "momentum_stamp"
OFFSET = "momentum_offset"  # the matrix to track space, after Set Origin or Apply Transform
NO_FIGURES = (0.0, 0.0, 0.0)
NOTHING = np.empty(0)
NO_KEY = ""  # of a mesh that holds nothing

# The attributes that are compared, each with its field, its type and its size. A change to the
# faces changes the order of the UVs.
COMPARED = {
    "position": ("vector", np.float32, 3),
    "material_index": ("value", np.int32, 1),
    "UVMap": ("vector", np.float32, 2),
    "rotation": ("vector", np.float32, 3),
}
OURS = {*WRITTEN, *COMPARED, *TABLE.values(), *ATTRIBUTES, "sharp_edge"}
NOT_WORK = (".select_", ".uv_select_", ".vs.", ".es.", ".hide_", ".sculpt_")  # starts of names
NORMALS = "normals in {}.{}".format(*bpy.app.version)  # each version works them out a little anew
SAME_NORMALS = 0.05  # about one corner turned by 3°
_get = bpy.types.bpy_struct.get  # quicker than looking it up on each mesh


def key_of(obj: bpy.types.Object) -> str:
    return _get(mesh, KEY, NO_KEY) if (mesh := obj.data) else NO_KEY


def stamp(mesh: bpy.types.Mesh, built: Attributes, footprint: Footprint | None) -> None:
    """Records what a mesh was built with."""
    values: dict[str, object] = {"sum": _checksum(mesh, built)}
    values["vertices"], values["slots"] = built.get("position", []), _slots_sum(built)
    mesh[STAMP] = values
    if footprint:
        set_footprint(mesh, footprint)
    if OFFSET in mesh:
        del mesh[OFFSET]


def set_footprint(mesh: bpy.types.Mesh, footprint: Footprint) -> None:
    stored = mesh[STAMP]
    stored["label"] = footprint.label
    stored["points"], stored["sections"] = map(_packed, footprint[1:])


def stamp_normals(mesh: bpy.types.Mesh) -> None:
    """Records a mesh's normals, if that has not been done. Reading them can take as long as writing
    the mesh, so after a rewrite it waits until the user pauses or saves."""
    if STAMP in mesh and NORMALS not in mesh[STAMP] and mesh.is_editable and not mesh.is_editmode:
        mesh[STAMP][NORMALS] = _weighed_normals(mesh)


def mark_changed(mesh: bpy.types.Mesh) -> None:
    mesh[STAMP]["sum"] = -lineage(mesh) or -1.0  # no checksum is negative


def mark_old_blend(mesh: bpy.types.Mesh) -> None:
    mesh[STAMP]["has_old_blend"] = True


def has_old_blend(mesh: bpy.types.Mesh) -> bool:
    """Whether a mesh holds a blend as an earlier release shaped it."""
    return "has_old_blend" in mesh.get(STAMP, ())


def lineage(mesh: bpy.types.Mesh) -> float:
    """A number that a mesh shares with its copies and parts. Unlike its key, only a rewrite changes
    it."""
    return abs(mesh[STAMP]["sum"]) if STAMP in mesh else 0.0


def forget_road(mesh: bpy.types.Mesh) -> None:
    """Makes a mesh match no stretch of road."""
    mesh[KEY] = NO_KEY
    if STAMP in mesh:
        mesh[STAMP].pop("label", None)


def footprint_of(obj: bpy.types.Object) -> Footprint | None:
    stored = obj.data.get(STAMP) if obj.type == "MESH" else None
    if not stored or "label" not in stored:
        return None
    points = _floats(stored["points"]).reshape(-1, 3)
    sections = _floats(stored["sections"])
    return Footprint(
        stored["label"], points, sections.reshape(len(points), -1 if len(points) else 0)
    )


def built_vertices(mesh: bpy.types.Mesh) -> Floats:
    """The vertices that a mesh was built with, in track space and in the scene's units."""
    return _floats(mesh[STAMP]["vertices"] if STAMP in mesh else []).reshape(-1, 3)


def offset_of(mesh: bpy.types.Mesh) -> Matrix:
    return Matrix(np.reshape(mesh[OFFSET], (4, 4))) if OFFSET in mesh else Matrix()


def set_offset(mesh: bpy.types.Mesh, offset: Matrix) -> None:
    mesh[OFFSET] = np.ravel(offset).tolist()


def shift(mesh: bpy.types.Mesh, in_meters: Floats, in_scene: Floats) -> None:
    """Moves a mesh's stamp and offset for a move of track space that its road did not share."""
    stored = mesh[STAMP]
    for name, by in (("points", in_meters), ("vertices", in_scene)):
        stored[name] = _packed(_floats(stored[name]).reshape(-1, 3) + by)
    set_offset(mesh, Matrix.Translation(Vector(in_scene)) @ offset_of(mesh))


def reflect(mesh: bpy.types.Mesh) -> None:
    """Mirrors a mesh's stamp and offset along the X of track space, and leaves its vertices
    alone."""
    stored = mesh[STAMP]
    for name in ("points", "vertices"):
        stored[name] = _packed(_floats(stored[name]).reshape(-1, 3) * (-1, 1, 1))
    set_offset(mesh, Matrix.Scale(-1, 4, (1, 0, 0)) @ offset_of(mesh))


def placed_vertices(mesh: bpy.types.Mesh, matrix: Matrix) -> Floats:
    affine = np.array(matrix, dtype=np.float64)
    return column(mesh.vertices, "co", 3) @ affine[:3, :3].T + affine[:3, 3]


def is_changed(mesh: bpy.types.Mesh) -> bool:
    """Whether the user has worked on a mesh. Selecting, and moving its origin, are not work."""
    stored = mesh.get(STAMP)
    if not stored or mesh.shape_keys or _has_more_attributes(mesh):
        return True
    found = read(mesh)
    if stored["sum"] != _checksum(mesh, found):
        return True
    # If the user has left one slot, Blender has put every face in it.
    if stored["slots"] != _slots_sum(found) and len(mesh.materials) > 1:
        return True
    return has_moved_vertices(mesh, found) or _has_other_normals(mesh)


def has_moved_vertices(mesh: bpy.types.Mesh, found: Attributes) -> bool:
    """Whether a mesh's vertices are not those that it was built with. `found` is from `read`."""
    if STAMP not in mesh or 3 * len(mesh.vertices) != len(mesh[STAMP]["vertices"]):
        return True
    if OFFSET not in mesh:
        built = mesh[STAMP]["vertices"]
        return bool(found) and memoryview(built).tobytes() != found["position"].tobytes()
    built, offset = built_vertices(mesh), offset_of(mesh)
    slack = 2e-6 * (np.abs(built).max(initial=1) + offset.translation.length)  # of float32
    return bool(np.abs(placed_vertices(mesh, offset) - built).max(initial=0) > slack)


def has_built_uvs(mesh: bpy.types.Mesh) -> bool:
    return STAMP in mesh and mesh[STAMP]["sum"] == _checksum(mesh, read(mesh, ["UVMap"]))


def _has_other_normals(mesh: bpy.types.Mesh) -> bool:
    stored = mesh[STAMP].get(NORMALS)
    return stored is not None and abs(stored - _weighed_normals(mesh)) > SAME_NORMALS


def note_other_normals(mesh: bpy.types.Mesh) -> None:
    """Marks a mesh as changed if the user has changed its normals. Call it before saving, since
    another version of Blender could not tell."""
    if STAMP in mesh and mesh.is_editable and not mesh.is_editmode and _has_other_normals(mesh):
        mark_changed(mesh)


def _has_more_attributes(mesh: bpy.types.Mesh) -> bool:
    """Whether a mesh has attributes of the user's. Those that are all False do not count, since
    Edit Mode leaves some behind."""
    attributes = mesh.attributes
    more = [attributes[n] for n in set(attributes.keys()) - OURS if not n.startswith(NOT_WORK)]
    return any(each.data_type != "BOOLEAN" or any(x.value for x in each.data) for each in more)


def read(mesh: bpy.types.Mesh, names: Iterable[str] = COMPARED) -> Attributes:
    """The values of a mesh's attributes with these names, of those that it has."""
    found, attributes = {}, mesh.attributes
    for name in names:
        field, kind, size = COMPARED[name]
        if (attribute := attributes.get(name)) and (count := len(data := attribute.data)):
            found[name] = np.empty(count * size, dtype=kind)
            data.foreach_get(field, found[name])
    return found


def _checksum(mesh: bpy.types.Mesh, attributes: Attributes) -> float:
    """A checksum of a mesh's UVs or rotations, and of its size. It is a float, because a property's
    integers have too few bits."""
    values = attributes.get("UVMap", attributes.get("rotation", NOTHING))
    return float(crc32(values.data, len(mesh.vertices) + (len(mesh.edges) << 12)))


def _slots_sum(attributes: Attributes) -> float:
    """A checksum of the faces' material slots. It is zero if all are the first, since Blender then
    drops the attribute."""
    slots = attributes.get("material_index", NOTHING)
    return float(crc32(slots.data) if np.count_nonzero(slots) else 0)


def _weighed_normals(mesh: bpy.types.Mesh) -> float:
    """One number that a change of the normals moves, and their rounding does not."""
    normals = np.empty(3 * len(mesh.loops), dtype=np.float32)
    mesh.corner_normals.foreach_get("vector", normals)
    if OFFSET in mesh:
        turn = np.array(offset_of(mesh).to_quaternion().to_matrix(), dtype=np.float32)
        normals = (normals.reshape(-1, 3) @ turn.T).ravel()
    return float(normals @ _weights(len(normals).bit_length())[: len(normals)])


@cache
def _weights(bits: int) -> NDArray[np.float32]:
    return np.sin(np.arange(2.0**bits) ** 2).astype(np.float32)


def _packed(values: Floats) -> NDArray[np.float32]:
    return values.astype(np.float32, order="C").ravel()


def _floats(stored: ArrayLike) -> Floats:
    return np.array(stored, dtype=np.float64)
