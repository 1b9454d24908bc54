"""The simulation's poses as Blender's matrices."""

from mathutils import Matrix, Vector

from ...sim.body import Pose


def pose_matrix(pose: Pose, origin: Vector) -> Matrix:
    """X right, Y forward, Z up."""
    forward, up = Vector(pose.forward), Vector(pose.up)
    matrix = Matrix((forward.cross(up), forward, up)).transposed().to_4x4()
    matrix.translation = origin + Vector(pose.position)
    return matrix


def camera_matrix(pose: Pose, origin: Vector) -> Matrix:
    """Blender's cameras look along -Z, with Y up."""
    return pose_matrix(Pose(pose.position, pose.up, tuple(-Vector(pose.forward))), origin)
