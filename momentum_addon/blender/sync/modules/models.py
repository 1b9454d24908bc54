"""The user's objects as the meshes of a module: reading, measuring and telling when they change."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from hashlib import blake2b
from typing import Any, NamedTuple

import bpy
import numpy as np
from mathutils import Matrix, Vector
from numpy.typing import NDArray

from ....common.arrays import Floats
from ...base import modifiers, units
from ...base.curve_data import column, indices
from ...base.curves import scene_matrix

HAS_FACES = ("MESH", "CURVE", "SURFACE", "FONT")
TOPOLOGY = (".corner_vert", ".edge_verts")  # of the hidden attributes, all that is not a selection
KINDS: dict[str, type] = {"FLOAT": np.float32, "INT": np.int32, "BOOLEAN": np.bool_}


class ModelPart(NamedTuple):
    obj: bpy.types.Object
    matrix: Matrix  # to the model's space, which is in meters


class FaceBounds(NamedTuple):
    """A model's vertices, and a row for each of its faces."""

    vertices: Floats
    lows: Floats
    highs: Floats
    facing_up: Floats  # m² that it covers as seen from above; negative if it faces down
    triangles: int


def parts_of(
    root: bpy.types.Object, members: list[bpy.types.Object], is_flipped: bool = False
) -> list[ModelPart]:
    """The objects of a model, turned and scaled as they are seen, about the origin of `root`."""
    to_model = units.to_meters(Matrix.Translation(-scene_matrix(root).translation))
    if is_flipped:
        to_model = Matrix.Scale(-1, 4, (1, 0, 0)) @ to_model
    return [
        ModelPart(obj, to_model @ scene_matrix(obj)) for obj in members if obj.type in HAS_FACES
    ]


def _is_plain(obj: bpy.types.Object) -> bool:
    """Whether an object shows its own mesh, unchanged."""
    return obj.type == "MESH" and not (obj.modifiers or obj.data.shape_keys or obj.data.is_editmode)


@contextmanager
def mesh_of(obj: bpy.types.Object) -> Iterator[bpy.types.Mesh]:
    """A copy of what an object shows, or would show if it were not hidden."""
    with nullcontext(obj) if _is_plain(obj) else modifiers.evaluated(obj) as seen:
        try:
            yield seen.to_mesh()
        finally:
            seen.to_mesh_clear()


def materials_of(obj: bpy.types.Object) -> list[bpy.types.Material | None]:
    """An object's materials, with any that its nodes add."""
    if obj.visible_get() and not _is_plain(obj):
        obj = obj.evaluated_get(bpy.context.evaluated_depsgraph_get())
    return [slot.material and slot.material.original for slot in obj.material_slots] or [None]


def key_of(parts: list[ModelPart]) -> bytes:
    """A hash of all that copies of these parts would show. It evaluates no hidden object."""
    key = blake2b(digest_size=10)
    for obj, matrix in parts:
        key.update((np.array(matrix, dtype=np.float64).round(4) + 0.0).tobytes())
        if obj.visible_get() and not _is_plain(obj):
            with mesh_of(obj) as mesh:
                key.update(_content(mesh))
        else:
            key.update(_content(obj.data) if obj.type == "MESH" else obj.data.name.encode())
            key.update(repr([_settings_of(modifier) for modifier in obj.modifiers]).encode())
    return key.digest()


def _content(mesh: bpy.types.Mesh | None) -> bytes:
    if mesh is None:
        return b""
    names = [uv.name for uv in mesh.uv_layers if uv.active_render]
    found = [repr((names, mesh.color_attributes.default_color_name, len(mesh.polygons))).encode()]
    for name, attribute in sorted(mesh.attributes.items()):
        if len(data := attribute.data) and (name in TOPOLOGY or not name.startswith(".")):
            fields = data[0].bl_rna.properties
            field = next(fields[n] for n in ("value", "vector", "color") if n in fields)
            if field.type in KINDS:
                values: NDArray[Any] = np.empty(
                    len(data) * max(field.array_length, 1), KINDS[field.type]
                )
                data.foreach_get(field.identifier, values)
                found += [name.encode(), values.tobytes()]
    if mesh.has_custom_normals:
        found.append(column(mesh.corner_normals, "vector", 3).tobytes())
    return b"".join(found)


def _settings_of(modifier: bpy.types.Modifier) -> list[object]:
    fields = (f for f in modifier.bl_rna.properties if f.type in (*KINDS, "ENUM"))
    values = (getattr(modifier, f.identifier) for f in fields if not f.is_readonly)
    return [sorted(v) if isinstance(v, set) else np.ravel(v).tolist() for v in values]


def face_bounds(parts: list[ModelPart]) -> FaceBounds:
    found, triangles = [(np.empty((0, 3)),) * 3 + (np.empty(0),)], 0
    for obj, matrix in parts:
        with mesh_of(obj) as mesh:
            if mesh and mesh.polygons:
                mesh.transform(matrix)
                vertices = column(mesh.vertices, "co", 3)
                corners = vertices[indices(mesh.loops, "vertex_index")]
                starts = indices(mesh.polygons, "loop_start")
                lows, highs = (each.reduceat(corners, starts) for each in (np.minimum, np.maximum))
                up = column(mesh.polygons, "area") * column(mesh.polygons, "normal", 3)[:, 2]
                found.append((corners, lows, highs, -up if matrix.is_negative else up))
                triangles += len(mesh.loops) - 2 * len(mesh.polygons)
    corners, lows, highs, up = map(np.concatenate, zip(*found, strict=True))
    return FaceBounds(corners, lows, highs, up, triangles)


def moved(parts: list[ModelPart], by: Vector) -> list[ModelPart]:
    return [ModelPart(obj, Matrix.Translation(by) @ matrix) for obj, matrix in parts]
