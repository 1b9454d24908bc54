"""The simulation's poses as Blender's matrices."""

from typing import Any

import bpy
from mathutils import Matrix, Vector

from ...sim.base.body import Pose
from .curves import road_axes

Value = tuple[bpy.types.Object, str, Any]  # an object, one of its properties, and a value for it


def pose_matrix(pose: Pose, origin: Vector) -> Matrix:
    """The matrix of a pose, with X to the right, Y forward and Z up."""
    matrix = road_axes(pose.forward, pose.up).to_4x4()
    matrix.translation = origin + Vector(pose.position)
    return matrix


def camera_matrix(pose: Pose, origin: Vector) -> Matrix:
    """The matrix of a camera at a pose. Blender's cameras look along -Z, with Y up."""
    return pose_matrix(Pose(pose.position, pose.up, tuple(-Vector(pose.forward))), origin)
