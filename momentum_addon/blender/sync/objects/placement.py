"""Keeps generated objects where their road is, whatever moves them or their origins."""

import bpy
import numpy as np
from mathutils import Euler, Matrix, Vector

from ....common.arrays import norm
from ...base.curves import scene_matrix
from ...base.transforms import is_near, parents_of
from ...properties.fields import store
from .. import ownership
from . import stamps
from .inspection import is_guided

LEFT_AT = "momentum_left_at"  # on a mesh that could not go along: where its track was then
SAMPLES = 48  # vertices by which a mesh is compared with what was built
NO_DELTAS = {
    "delta_location": Vector(),
    "delta_rotation_euler": Euler(),
    "delta_scale": Vector((1, 1, 1)),
}
MAX_DEPTH = 4  # of generated objects parented to each other


def notice_origins(objects: list[bpy.types.Object], origin: Vector) -> None:
    """Set Origin and Apply Transform move an object one way and its mesh the other, which leaves
    the road in place. This records the new way from such a mesh to track space. `origin` is where
    the track was when its objects were last placed."""
    to_track = Matrix.Translation(-origin)
    for obj in objects:
        if obj.type == "MESH" and obj.mode == "OBJECT":
            old, new = stamps.offset_of(obj.data), to_track @ _matrix_of(obj)
            if not _is_same(old, new) and _misfit(obj.data, new) < _misfit(obj.data, old):
                stamps.set_offset(obj.data, new)


def _misfit(mesh: bpy.types.Mesh, offset: Matrix) -> float:
    """How far a typical vertex lands from one that was built, however many the user has moved."""
    built, placed = stamps.built_vertices(mesh), stamps.placed_vertices(mesh, offset)
    sample = placed[: len(built) : max(len(built) // SAMPLES, 1)] if len(built) else built
    return float(np.median([norm(built - point).min() for point in sample] or [0]))


def leave_behind(
    objects: list[bpy.types.Object], curve: bpy.types.Object, old: Vector, new: Vector
) -> None:
    """As a track moves, takes the key from each object that cannot go along, so that its road has
    moved. If the track comes back, so does the key."""
    carriers = parents_of(curve)
    for obj in objects:
        mesh = obj.data
        if obj.type != "MESH":
            continue
        if LEFT_AT not in mesh and old != new and _stays(obj, carriers):
            mesh[LEFT_AT], mesh[ownership.KEY] = old, stamps.NO_KEY
        elif LEFT_AT in mesh and Vector(mesh[LEFT_AT]) == new:
            del mesh[LEFT_AT]


def _stays(obj: bpy.types.Object, carriers: list[bpy.types.Object]) -> bool:
    """Whether an object must not be moved. `carriers` are the curve's parents: moving one would
    move the curve again, without end."""
    return obj in carriers or is_guided(obj)


def place(objects: list[bpy.types.Object], curve: bpy.types.Object, origin: Vector) -> set[int]:
    """Puts objects at a track's origin. Returns the `session_uid` of each one without a parent
    that was moved."""
    plain, moved, children = Matrix.Translation(origin), set(), {}
    carriers = parents_of(curve)
    for obj in objects:
        if obj.type != "MESH" or obj.mode == "EDIT" or _stays(obj, carriers):
            continue
        wanted = plain @ stamps.offset_of(obj.data) if stamps.OFFSET in obj.data else plain
        if not _is_same(obj.matrix_basis, wanted):
            store(obj, **NO_DELTAS)
            obj.matrix_basis = wanted
            moved.add(obj.session_uid)
        if obj.parent:
            children[obj] = wanted
    for _ in range(MAX_DEPTH):
        matrices = {obj: scene_matrix(obj) for obj in children}
        astray = [
            obj for obj, wanted in children.items() if not _is_same(matrices[obj], wanted, 20)
        ]
        if not astray:
            break
        for obj in astray:
            _cancel_parent(obj, matrices[obj])
    return moved - {obj.session_uid for obj in children}


def _cancel_parent(obj: bpy.types.Object, world: Matrix) -> None:
    """The object stays a child, and is where it would be without a parent."""
    own = obj.matrix_parent_inverse @ obj.matrix_basis
    parent = np.array(world, dtype=np.float64) @ np.linalg.pinv(np.array(own, dtype=np.float64))
    if np.linalg.matrix_rank(parent[:3, :3]) == 3:
        obj.matrix_parent_inverse = Matrix(np.linalg.inv(parent).tolist())


def is_in_place(obj: bpy.types.Object, origin: Vector) -> bool:
    return _is_same(_matrix_of(obj), Matrix.Translation(origin) @ stamps.offset_of(obj.data), 20)


def _matrix_of(obj: bpy.types.Object) -> Matrix:
    return scene_matrix(obj) if obj.parent or obj.constraints else obj.matrix_basis


def _is_same(first: Matrix, second: Matrix, slack: float = 1) -> bool:
    """Whether two matrices differ by less than `slack` times float32's rounding."""
    if first == second:
        return True
    grain, origin = slack * 1e-7, first.translation
    shift = (100 + max(map(abs, origin[:]))) * grain
    # Most that differ have moved, which is quick to see.
    is_far = (origin - second.translation).length > 2 * shift
    return not is_far and is_near(first, second, 2 * grain, shift)
