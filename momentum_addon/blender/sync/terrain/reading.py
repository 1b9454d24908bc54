"""Reads a terrain's mesh as it is without its fit."""

from dataclasses import dataclass
from typing import Any
from zlib import crc32

import bpy
import numpy as np
from numpy.typing import NDArray

from ....common.arrays import Floats
from ....common.findings import MomentumError
from ....track.terrain.land import Land
from ...base import modifiers
from ...base.curves import evaluate_unseen, world_matrix
from . import modifier


@dataclass(frozen=True, eq=False)
class Shape:
    """A mesh in its own space, as Blender stores it."""

    vertices: NDArray[np.float32]
    corners: NDArray[np.int32]
    starts: NDArray[np.uint32]
    key: str

    @classmethod
    def of(cls, mesh: bpy.types.Mesh) -> "Shape":
        vertices = np.empty(3 * len(mesh.vertices), dtype=np.float32)
        corners = np.empty(len(mesh.loops), dtype=np.int32)
        starts = np.empty(len(mesh.polygons), dtype=np.uint32)  # signed, it is read one by one
        if len(starts):
            mesh.attributes["position"].data.foreach_get("vector", vertices)
            mesh.attributes[".corner_vert"].data.foreach_get("value", corners)
            mesh.polygons.foreach_get("loop_start", starts)
        arrays: tuple[Any, ...] = vertices[: len(vertices) * bool(len(starts))], corners, starts
        key = "".join(f"{crc32(each):08x}" for each in arrays)
        return cls(arrays[0].reshape(-1, 3), corners, starts, key)

    def placed(self, matrix: Floats) -> Land:
        vertices = (matrix[:3, :3] @ self.vertices.T + matrix[:3, 3:]).T
        return Land(vertices, self.corners.astype(np.int64), self.starts.astype(np.int64))


# By session_uid, for a terrain with other modifiers: the key of what it showed, and its shape then.
_known: dict[int, tuple[str, Shape]] = {}


def matrix_of(obj: bpy.types.Object) -> Floats:
    """The matrix from a terrain's own space to the world, in meters."""
    evaluate_unseen(obj)
    matrix = np.array(world_matrix(obj), dtype=np.float64)
    if not np.isfinite(matrix).all() or np.linalg.matrix_rank(matrix[:3, :3]) < 3:
        raise MomentumError("is scaled to zero along an axis; apply its scale first")
    return matrix


def unfitted(obj: bpy.types.Object) -> Shape:
    """The mesh that reaches our modifier, or would if it had one."""
    own, stack = modifier.find(obj), obj.modifiers[:]
    count = stack.index(own) if own else len(stack)
    if not (obj.data.shape_keys or any(each.show_viewport for each in stack[:count])):
        _known.pop(obj.session_uid, None)
        return Shape.of(obj.data)
    shown = _shown(obj)
    key, shape = _known.get(obj.session_uid, ("", None))
    if shown and not own:
        shape = shown
    elif not (shape and shown and shown.key == key):
        with modifiers.evaluated(obj, before=count) as bare:
            shape = Shape.of(bare.data)
    _known[obj.session_uid] = (shown.key if shown else "", shape)
    return shape


def note_refit(obj: bpy.types.Object) -> None:
    """Notes that only the fit has changed since `unfitted` was called, so it need not read
    again."""
    if (known := _known.get(obj.session_uid)) and (shown := _shown(obj)):
        _known[obj.session_uid] = shown.key, known[1]


def keep_only(uids: set[int]) -> None:
    for uid in _known.keys() - uids:
        del _known[uid]


def _shown(obj: bpy.types.Object) -> Shape | None:
    depsgraph = bpy.context.evaluated_depsgraph_get()
    return Shape.of(obj.evaluated_get(depsgraph).data) if obj.visible_get() else None
