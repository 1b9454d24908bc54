"""Reads Blender's curves into splines, and makes curves from splines."""

import bpy
import numpy as np
from mathutils import Matrix, Vector

from ...common.arrays import Floats, norm
from ...common.findings import MomentumError
from ...sim.base.vec import Vec
from ...track.curve.corners import SAME_PLACE
from ...track.curve.locations import ControlPoints
from ...track.curve.nurbs import Nurbs
from ...track.curve.spline import Spline, polyline
from . import units

PATIENCE, MAX_SETTLING = 15, 1000  # recalculations; nearly every handle is still after ten
NUDGE = 4e-8  # of a handle's length
_flushed: dict[int, list[bytes]] = {}  # by session_uid


def is_curve(obj: bpy.types.Object) -> bool:
    """Whether an object is of a type that can be a track."""
    return bool(obj.type == "CURVE")


def world_matrix(obj: bpy.types.Object) -> Matrix:
    """The matrix from the object's own space to the world, in metres."""
    return units.to_metres(scene_matrix(obj))


def scene_matrix(obj: bpy.types.Object) -> Matrix:
    """The matrix from the object's own space to the world, in the scene's units."""
    evaluated = obj.evaluated_get(bpy.context.evaluated_depsgraph_get())
    # Blender keeps no world matrix for an object that is disabled or in an excluded collection.
    # If a setting points to one, it still has an evaluated copy, whose matrix is stale.
    if evaluated.is_evaluated and (obj.visible_get() or _is_guided(obj)):
        return evaluated.matrix_world.copy()
    if obj.parent:
        return scene_matrix(obj.parent) @ obj.matrix_parent_inverse @ obj.matrix_basis
    return obj.matrix_basis.copy()


def _is_guided(obj: bpy.types.Object) -> bool:
    """Whether it is placed by more than its own transform and its parent's."""
    by_parent = obj.parent and (obj.parent_type != "OBJECT" or obj.parent.type == "CURVE")
    return bool(obj.constraints or by_parent)


def to_track_space(obj: bpy.types.Object) -> Floats:
    """The 3x3 matrix from the object's own space to track space."""
    return np.array(world_matrix(obj), dtype=np.float64)[:3, :3]


def from_track_space(curve: bpy.types.Object) -> Floats:
    matrix = to_track_space(curve)
    if np.linalg.matrix_rank(matrix) < 3:
        raise MomentumError("The curve is scaled to zero along an axis; apply its scale first")
    return np.linalg.inv(matrix).astype(np.float64)


def road_axes(forward: Floats | Vec, up: Floats | Vec) -> Matrix:
    """The rotation that puts X to the right, Y forward and Z up."""
    y, z = Vector(forward), Vector(up)
    return Matrix((y.cross(z), y, z)).transposed()


def read_splines(obj: bpy.types.Object) -> list[Spline]:
    """A curve's splines as they are displayed, in track space."""
    matrix = np.array(world_matrix(obj), dtype=np.float64)
    if not np.isfinite(matrix).all():
        raise MomentumError("The object's transform has a value that is not a number")
    return [spline.transformed(matrix[:3, :3]) for spline in local_splines(obj)]


def local_splines(obj: bpy.types.Object) -> list[Spline]:
    """A curve's splines as they are displayed, with hooks and shape keys, in its own space."""
    editing = obj.data.is_editmode
    if not obj.modifiers and (editing or not obj.data.shape_keys):
        return [_read(spline) for spline in obj.data.splines]
    if editing:
        # Modifiers see an edit only once it is flushed, and each flush is heard as another edit.
        points = [_read(spline).values.tobytes() for spline in obj.data.splines]
        if _flushed.get(obj.session_uid) != points:
            _flushed[obj.session_uid] = points
            obj.update_from_editmode()
    else:
        _flushed.pop(obj.session_uid, None)
    depsgraph = bpy.context.evaluated_depsgraph_get()
    evaluated = obj.evaluated_get(depsgraph)
    try:
        return [_read(s) for s in evaluated.to_curve(depsgraph, apply_modifiers=True).splines]
    finally:
        evaluated.to_curve_clear()


def read_controls(obj: bpy.types.Object) -> list[ControlPoints]:
    """The points that the user edits, without hooks or shape keys."""
    return [
        ControlPoints(
            column(s.bezier_points, "co", 3)
            if s.type == "BEZIER"
            else column(s.points, "co", 4)[:, :3],
            s.use_cyclic_u,
        )
        for s in obj.data.splines
    ]


def points_of(spline: bpy.types.Spline) -> bpy.types.bpy_prop_collection:
    return spline.bezier_points if spline.type == "BEZIER" else spline.points


def require_free_points(curve: bpy.types.Object) -> None:
    """Refuses a curve whose control points cannot be moved or added to."""
    if curve.data.shape_keys or any(modifier.type == "HOOK" for modifier in curve.modifiers):
        raise MomentumError("The curve has hooks or shape keys, which hold on to its points")


def column(points: bpy.types.bpy_prop_collection, name: str, size: int = 1) -> Floats:
    values = np.empty(len(points) * size, dtype=np.float32)
    points.foreach_get(name, values)
    return values.astype(np.float64).reshape((-1, size) if size > 1 else -1)


def _read(spline: bpy.types.Spline) -> Spline:
    points = points_of(spline)
    tilt, radius, closed = column(points, "tilt"), column(points, "radius"), spline.use_cyclic_u
    if spline.type == "BEZIER":
        co, left, right = (
            column(points, name, 3) for name in ("co", "handle_left", "handle_right")
        )
        return Spline(co, left, right, tilt, radius, closed)
    co = column(points, "co", 4)
    if spline.type == "POLY":
        return polyline(co[:, :3], tilt, radius, closed)
    knots = (spline.order_u, spline.use_endpoint_u, spline.use_bezier_u)
    return Nurbs(co[:, :3], co[:, 3], tilt, radius, closed, *knots).to_spline()


def new_curve(name: str, splines: list[Spline]) -> bpy.types.Object:
    """Makes a curve object, not yet in any scene, from splines in metres."""
    curve = bpy.data.curves.new(name, "CURVE")
    curve.dimensions = "3D"
    curve.twist_mode = "Z_UP"  # so that Edit Mode's normals show the road's banking
    curve.resolution_u = 32
    for spline in splines:
        add_spline(curve, spline.transformed(units.to_scene(np.eye(3))))
    return bpy.data.objects.new(name, curve)


def add_spline(curve: bpy.types.Curve, spline: Spline) -> None:
    target = curve.splines.new("BEZIER")
    target.use_cyclic_u = spline.closed
    points = target.bezier_points
    points.add(len(spline.points) - 1)
    for name, values in (
        ("co", spline.points),
        ("handle_left", spline.handles_in),
        ("handle_right", spline.handles_out),
        ("tilt", spline.tilt),
        ("radius", spline.radius),
    ):
        points.foreach_set(name, values.astype(np.float32).ravel())
    # Assigning a handle type to one point recalculates them all; foreach_set does not.
    aligned = bpy.types.BezierSplinePoint.bl_rna.properties["handle_left_type"].enum_items[
        "ALIGNED"
    ]
    # Aligning to a handle of no length would collapse the other.
    reach = np.minimum(*(norm(h - spline.points) for h in (spline.handles_in, spline.handles_out)))
    types = np.where(spline.is_smooth & (reach > SAME_PLACE), aligned.value, 0).astype(np.int32)
    for side in ("handle_left_type", "handle_right_type"):
        points.foreach_set(side, types)
    settle(target)


def settle(spline: bpy.types.Spline) -> None:
    """Has Blender recalculate a spline's handles until they stop moving.

    It does so on every edit, even a cancelled one, and its rounding would move the whole road.
    """
    points, sides = spline.bezier_points, ("handle_left", "handle_right")
    for turn in range(1, MAX_SETTLING if points else 0):
        before = np.hstack([column(points, side, 3) for side in sides])
        points[0].handle_left_type = points[0].handle_left_type
        after = np.hstack([column(points, side, 3) for side in sides])
        restless = (after != before).any(axis=1)
        if not restless.any():
            break
        if turn % PATIENCE == 0:  # some swing between two roundings for ever, unless nudged
            right = after[:, 3:]
            right[restless] += NUDGE * turn * (right - column(points, "co", 3))[restless]
            points.foreach_set("handle_right", right.astype(np.float32).ravel())
