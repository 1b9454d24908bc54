"""Moves the user's objects, and reflects them in an upright plane, whatever their parents."""

from collections.abc import Collection, Mapping

import bpy
import numpy as np
from mathutils import Matrix, Vector

from ...base import units
from ...base.curves import scene_matrix
from ...base.transforms import parents_of
from ...props.reading import kind_of
from ...sync.markers.seats import parent_space
from ...sync.ownership import is_generated

ACROSS = np.array([-1.0, 1.0, 1.0])
FLIP = Matrix.Scale(-1, 4, (1, 0, 0)).freeze()
# The parts of each kind of rotation that change sign when X does.
ROTATIONS = {
    "QUATERNION": (("rotation_quaternion", "delta_rotation_quaternion"), (2, 3)),
    "AXIS_ANGLE": (("rotation_axis_angle",), (2, 3)),
}
EULER = ("rotation_euler", "delta_rotation_euler"), (1, 2)


def place(wanted: Mapping[bpy.types.Object, Matrix]) -> None:
    """Gives objects these world matrices, in meters. If only an object's position changes, its
    rotation and scale are not written."""
    depths = {obj: len(parents_of(obj)) for obj in wanted}
    # A write makes Blender re-evaluate, and moves children. So each generation is read at once.
    for depth in sorted(set(depths.values())):
        standing = {obj: scene_matrix(obj) for obj in wanted if depths[obj] == depth}
        for obj, now in standing.items():
            basis = parent_space(obj, now).inverted_safe() @ units.to_scene(wanted[obj])
            if wanted[obj].to_3x3() == units.to_meters(now).to_3x3():
                obj.location += basis.translation - obj.matrix_basis.translation
            else:
                obj.matrix_basis = basis


def own_middle(obj: bpy.types.Object) -> float:
    """The X in its own space about which a text or a prop is flipped, so that it fills the same
    box. For any other object it is zero."""
    if obj.type != "FONT" and kind_of(obj) == "NONE":
        return 0.0
    return float(round((obj.bound_box[0][0] + obj.bound_box[6][0]) / 2, 5))


def reflection(x: float) -> Matrix:
    return Matrix.Translation((2 * x, 0, 0)) @ FLIP


def reflect(
    x: float,
    images: Collection[bpy.types.Object],
    turned: Mapping[bpy.types.Object, float],
    following: Collection[bpy.types.Object] = (),
) -> None:
    """Reflects objects in the plane at this X of the scene. Only signs change, and X by a sum, so
    doing it again gives the same values back.

    The `images` become mirror images. Each of the `turned` is also reflected in its own space,
    about the X given, so that it is not inside out. The caller reflects the `following` itself.
    Any other child stays where it is."""
    own = dict.fromkeys((*images, *following), Matrix())
    own |= {obj: reflection(middle) for obj, middle in turned.items()}
    children = (obj for obj in bpy.data.objects if obj.parent in own and obj not in own)
    left = [obj for obj in children if obj.is_editable and not is_generated(obj)]
    parents = {obj.parent: scene_matrix(obj.parent) for obj in (*own, *left) if obj.parent}
    within = {
        obj: matrix.inverted_safe() @ reflection(x) @ matrix for obj, matrix in parents.items()
    }
    for obj in left:
        obj.matrix_parent_inverse = own[obj.parent] @ within[obj.parent] @ obj.matrix_parent_inverse
    for obj in (*images, *turned):
        if obj.parent:
            inverse = own.get(obj.parent, within[obj.parent]) @ obj.matrix_parent_inverse
            obj.matrix_parent_inverse = inverse @ FLIP if obj in turned else inverse
        if obj in turned or not obj.parent:
            _flip_transform(obj, 0.0 if obj.parent else x)
        if turned.get(obj):
            obj.location -= obj.matrix_basis.to_3x3() @ Vector((2 * turned[obj], 0, 0))
        elif not (obj in turned or obj.parent):
            obj.scale.x *= -1


def _flip_transform(obj: bpy.types.Object, x: float) -> None:
    obj.location.x, obj.delta_location.x = 2 * x - obj.location.x, 0.0 - obj.delta_location.x
    names, parts = ROTATIONS.get(obj.rotation_mode, EULER)
    for rotation in (getattr(obj, name) for name in names):
        for part in parts:
            rotation[part] = 0.0 - rotation[part]
