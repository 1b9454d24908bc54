"""Reads Blender's curves into splines, and makes curves from splines."""

import bpy
import numpy as np
from mathutils import Matrix, Vector

from ...common.arrays import Floats, norm
from ...common.findings import MomentumError
from ...sim.base.vec import Vec
from ...track.curve.corners import SAME_PLACE
from ...track.curve.framing import RESOLUTION, Framing
from ...track.curve.locations import ControlPoints
from ...track.curve.spline import Spline
from ...track.curve.tracing import Displayed, Point
from . import modifiers, units
from .compat import fcurves
from .curve_data import (
    fingerprint,
    is_legacy,
    own_controls,
    own_splines,
    settle,
    without_hair_radius,
)
from .transforms import parents_of

_flushed: dict[int, object] = {}  # by session_uid
_unseen: dict[int, Matrix] = {}


def is_curve(obj: bpy.types.Object) -> bool:
    """Whether an object is of a type that can be a track."""
    return bool(obj.type in ("CURVE", "CURVES"))


def world_matrix(obj: bpy.types.Object) -> Matrix:
    """The matrix from the object's own space to the world, in meters."""
    return units.to_meters(scene_matrix(obj))


def origin_of(obj: bpy.types.Object) -> Floats:
    """The object's origin in the world, in meters."""
    return np.array(world_matrix(obj).translation, dtype=np.float64)


def handedness_of(obj: bpy.types.Object) -> int:
    """-1 if the object is mirrored, so that its tilts and rolls turn the other way, or else 1."""
    return -1 if world_matrix(obj).is_negative else 1


def scene_matrix(obj: bpy.types.Object) -> Matrix:
    """The matrix from the object's own space to the world, in the scene's units."""
    if not (obj.parent or obj.constraints or obj.animation_data or obj.rigid_body):
        return obj.matrix_basis.copy()  # which spares Blender an evaluation of the whole scene
    evaluated = obj.evaluated_get(bpy.context.evaluated_depsgraph_get())
    if _unseen and obj.session_uid in _unseen and not obj.visible_get():
        return _unseen[obj.session_uid].copy()
    # Blender keeps no world matrix for an object that is disabled or in an excluded collection.
    # If a setting points to one, it still has an evaluated copy, whose matrix is stale.
    if evaluated.is_evaluated and (obj.visible_get() or _is_guided(obj)):
        return evaluated.matrix_world.copy()
    if obj.parent:
        return scene_matrix(obj.parent) @ obj.matrix_parent_inverse @ obj.matrix_basis
    return obj.matrix_basis.copy()


def evaluate_unseen(obj: bpy.types.Object) -> None:
    """Has Blender evaluate the scene, so that every change has been heard, and then this object if
    it is disabled or excluded, so that `scene_matrix` follows its constraints. It makes a datablock
    for a moment, so it is not for drawing."""
    bpy.context.evaluated_depsgraph_get()
    if not any(map(_is_guided, (obj, *parents_of(obj)))) or obj.visible_get():
        _unseen.pop(obj.session_uid, None)
    elif bpy.context.scene.is_editable and not bpy.app.is_job_running("RENDER"):
        _unseen[obj.session_uid] = modifiers.matrix_if_shown(obj)


def _is_guided(obj: bpy.types.Object) -> bool:
    """Whether an object is placed by more than its own transform and its parent's."""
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
    """A curve's splines as they are displayed, in its own space."""
    if displayed := _displayed(obj):
        splines = displayed.splines
    elif is_legacy(obj.data) and (obj.modifiers or (obj.data.shape_keys and not is_editing(obj))):
        _flush(obj)
        splines = modifiers.deformed(obj)
    else:
        splines = own_splines(obj.data)
    return splines if is_legacy(obj.data) else without_hair_radius(splines)


def read_controls(obj: bpy.types.Object) -> list[ControlPoints]:
    """The control points that locations count along: those that the user edits, unless modifiers
    add others."""
    displayed = _displayed(obj)
    return displayed.controls if displayed else own_controls(obj.data)


def control_places(obj: bpy.types.Object) -> dict[Point, Point]:
    """For each point that the user edits, which of `read_controls` it is, if it is any."""
    if displayed := _displayed(obj):
        return displayed.places
    controls = enumerate(own_controls(obj.data))
    return {(n, index): (n, index) for n, own in controls for index in range(len(own.points))}


def is_editing(obj: bpy.types.Object) -> bool:
    return bool(obj.data.is_editmode if is_legacy(obj.data) else obj.mode == "EDIT")


def _displayed(obj: bpy.types.Object) -> Displayed | None:
    """A curve after its modifiers, or None if it has none but hooks that Blender evaluates."""
    if not (obj.modifiers and (modifiers.shaping(obj) or not obj.visible_get())):
        return None
    _flush(obj)
    size = np.sqrt(np.square(to_track_space(obj)).sum() / 3)
    return modifiers.displayed(obj, 1 / size if size > 0 else 1.0)


def _flush(obj: bpy.types.Object) -> None:
    """Passes an edit in Edit Mode on to the curve's modifiers. It does so once for each edit,
    because that is heard as another."""
    if not (is_legacy(obj.data) and obj.data.is_editmode):
        _flushed.pop(obj.session_uid, None)
    elif _flushed.get(obj.session_uid) != (points := fingerprint(obj.data)):
        _flushed[obj.session_uid] = points
        obj.update_from_editmode()


def require_free_points(curve: bpy.types.Object) -> None:
    """Refuses a curve whose road would not go where its control points are moved or added."""
    has_keys = is_legacy(curve.data) and curve.data.shape_keys
    if has_keys or any(modifier.type == "HOOK" for modifier in curve.modifiers):
        raise MomentumError("The curve has Hook modifiers or shape keys, which rely on its points")
    drivers = curve.data.animation_data.drivers if curve.data.animation_data else ()
    if any(each.data_path.startswith("splines") for each in (*fcurves(curve.data), *drivers)):
        raise MomentumError("The curve's points are animated, and their keys would undo the change")
    if shaping := modifiers.shaping(curve):
        raise MomentumError(
            f'The "{shaping[0].name}" modifier moves the road away from the curve\'s points; '
            "switch it off in the viewport first"
        )


def new_curve(name: str, splines: list[Spline]) -> bpy.types.Object:
    """Makes a curve object, not yet in any scene, from splines in meters."""
    curve = bpy.data.curves.new(name, "CURVE")
    curve.dimensions = "3D"
    # By default it is Z-Up, so that Edit Mode's normals show the road's banking.
    framing = splines[0].framing if splines and splines[0].framing else Framing()
    curve.twist_mode, curve.resolution_u = framing.method.name, RESOLUTION
    for spline in splines:
        add_spline(curve, spline.transformed(units.to_scene(np.eye(3))))
    return bpy.data.objects.new(name, curve)


def add_spline(curve: bpy.types.Curve, spline: Spline) -> None:
    target = curve.splines.new("BEZIER")
    target.use_cyclic_u = spline.closed
    target.tilt_interpolation = (spline.framing or Framing()).easing.name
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
