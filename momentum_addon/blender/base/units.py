"""Converts between meters, which all of Momentum works in, and the units of a scene.

Positions are converted as they are read from Blender, by `curves.world_matrix` and
`cursor_position`, and as they are written to it, by the `set_` functions here.
"""

from typing import TypeVar

import bpy
from mathutils import Matrix, Vector

from ...common.arrays import Floats

Measure = TypeVar("Measure", float, Floats, Vector, Matrix)


def scene_unit(scene: bpy.types.Scene | None = None) -> float:
    """The meters in one unit of a scene, by default the current one. Without a unit system,
    Blender's rulers ignore the Unit Scale."""
    settings = (scene or bpy.context.scene).unit_settings
    return 1.0 if settings.system == "NONE" else settings.scale_length


def to_meters(measure: Measure) -> Measure:
    return _scaled(measure, scene_unit())


def to_scene(measure: Measure) -> Measure:
    return _scaled(measure, 1 / scene_unit())


def _scaled(measure: Measure, factor: float) -> Measure:
    """Multiplies a measure. A matrix is scaled whole: its origin, and the size of what it
    places."""
    if isinstance(measure, Matrix):
        return Matrix.Scale(factor, 4) @ measure
    return measure * factor


def cursor_position(scene: bpy.types.Scene) -> Vector:
    return scene.cursor.location * scene_unit(scene)


def set_position(obj: bpy.types.Object, position: Vector | Floats) -> None:
    obj.location = to_scene(position)


def set_matrix(obj: bpy.types.Object, matrix: Matrix) -> None:
    """Places an object that is modeled in meters: the inverse of `curves.world_matrix`."""
    obj.matrix_world = to_scene(matrix)


def mesh_to_meters(mesh: bpy.types.Mesh) -> bpy.types.Mesh:
    """Converts a mesh in place, and returns it."""
    if scene_unit() != 1:
        mesh.transform(to_meters(Matrix()))
    return mesh


def placement_in_meters(matrix: Matrix, was_in_meters: bool) -> Matrix:
    """The world matrix of a mesh in meters, which either always was or has been converted."""
    return to_meters(matrix) if was_in_meters else to_meters(matrix) @ to_scene(Matrix())


def track_to_scene(curve: bpy.types.Object) -> Matrix:
    """The matrix from track space to the scene, for drawing and picking."""
    return Matrix.Translation(curve.matrix_world.translation) @ to_scene(Matrix())


def hold_in_meters(collection: bpy.types.Collection) -> None:
    """Makes the collection's objects children of an Empty in whose space a unit is a meter."""
    if scene_unit() == 1:
        return
    holder = bpy.data.objects.new(f"{collection.name} Scale", None)
    holder.matrix_world = to_scene(Matrix())
    for obj in collection.objects:
        if obj.parent is None:
            obj.parent = holder
    collection.objects.link(holder)
