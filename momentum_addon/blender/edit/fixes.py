"""Edits a track's curve to bank it and to open its corners."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import bpy
import numpy as np

from ...analysis.fixes import banking, smoothing
from ...analysis.fixes.editable import EditableSpline
from ...common.arrays import Bools, Floats
from ...common.findings import MomentumError
from ...track.curve.nurbs import Nurbs
from ...track.curve.spline import AFTER, BEFORE, POINT, RADIUS, TILT, Spline
from ..base.curve_data import (
    column,
    is_legacy,
    points_of,
    read_tilts,
    settle,
    write_tilts,
)
from ..base.curves import (
    control_places,
    from_track_space,
    handedness_of,
    is_editing,
    read_splines,
    require_free_points,
    to_track_space,
)
from ..base.modifiers import shaping
from ..course.courses import read_course
from ..sync import tracks

Points = Sequence[tuple[int, int]]  # each a spline and an index

_BEZIER_FLAGS = ("select_control_point", "select_left_handle", "select_right_handle", "hide")


def auto_bank(
    scene: bpy.types.Scene, curve: bpy.types.Object, only: Points, speed: float | None, limit: float
) -> tuple[int, int]:
    """Banks the points in `only` or, if that is empty, all but the `kept_points`. Returns how many
    points it banked, and how many it left alone."""
    if is_legacy(curve.data) and curve.data.shape_keys and not is_editing(curve):
        raise MomentumError("Shape keys hold this curve's tilt; bank the one you want in Edit Mode")
    if curve.momentum.orientation == "CURVE" and getattr(curve.data, "dimensions", "") == "2D":
        raise MomentumError("A 2D curve shows no tilt; make it 3D, or choose another orientation")
    course = read_course(scene, curve)
    paths = course.track.paths
    speeds = (
        [np.full(len(p.step), speed) for p in paths] if speed else banking.racing_speeds(course)
    )
    mirror = handedness_of(curve)
    splines, ideals, kept = read_splines(curve), {}, {}
    for path, path_speeds in zip(paths, speeds, strict=True):
        kept[path.spline] = banking.kept_points(course, path, bool(splines[path.spline].source))
        wanted = banking.ideal_tilts(path, path_speeds, limit)
        if not only:
            wanted = banking.eased(path, path_speeds, wanted, kept[path.spline])
        ideals[path.spline] = mirror * wanted
    places = {own: to for own, to in control_places(curve).items() if to[0] in ideals}
    before, shown = read_tilts(curve.data), _shown_tilts(curve)
    after, done = [], 0
    for number, tilts in enumerate(before):
        own = [places.get((number, index)) for index in range(len(tilts))]
        ideal = np.array([ideals[to[0]][to[1]] if to else 0.0 for to in own])
        chosen = np.array([bool(to and (only or not kept[to[0]][to[1]])) for to in own], dtype=bool)
        if only:
            chosen &= _mask(only, number, len(tilts))
        after.append(np.where(chosen, banking.banked(tilts, ideal), tilts))
        done += int(chosen.sum())
    write_tilts(curve.data, after)
    is_changed = not np.allclose(np.concatenate(before), np.concatenate(after), atol=1e-3)
    if not places or (is_changed and shaping(curve) and _shown_tilts(curve) == shown):
        write_tilts(curve.data, before)
        raise MomentumError(
            f'The "{shaping(curve)[-1].name}" modifier decides the tilt, not the curve\'s points'
        )
    return done, len(places) - done


def _shown_tilts(curve: bpy.types.Object) -> list[bytes]:
    return [spline.tilt.tobytes() for spline in read_splines(curve)]


def points_near(curve: bpy.types.Object, path: int, distance: float) -> Points:
    """Finds the control point nearest to a place on the track."""
    paths = tracks.read(curve).paths
    if not 0 <= path < len(paths):
        raise MomentumError(f"The track has no path {path}")
    ribbon = paths[path]
    parameter = ribbon.center.parameters_at(ribbon.stations(np.array([distance])))[0]
    return [(ribbon.spline, round(parameter) % ribbon.center.control_count)]


def smooth_corners(curve: bpy.types.Object, only: Points, radius: float) -> int:
    """Opens the tight corners beside the points given, or everywhere, and returns how many."""
    require_free_points(curve)
    matrix, to_local = to_track_space(curve), from_track_space(curve)
    changes, total = {}, 0
    for path in tracks.evaluate(curve).paths:
        spline = curve.data.splines[path.spline]
        count = len(points_of(spline))
        chosen = _mask(only, path.spline, count) if only else np.full(count, True)
        before = read_editable(spline, matrix, chosen)
        after, corners = smoothing.smoothed(before, radius, curve.momentum.width)
        if corners:
            changes[path.spline], total = (before, after), total + corners
    if changes:
        with out_of_edit_mode(curve):
            for number, (before, after) in changes.items():
                write_editable(curve.data.splines[number], before, after, to_local)
            curve.data.update_tag()
    return total


def _mask(points: Points, spline: int, count: int) -> Bools:
    return np.isin(np.arange(count), [index for number, index in points if number == spline])


@contextmanager
def out_of_edit_mode(curve: bpy.types.Object) -> Iterator[None]:
    """Leaves Edit Mode during the `with` block. Edit Mode knows points by their addresses in
    memory, which adding points changes."""
    editing = is_editing(curve)
    if editing:
        bpy.ops.object.mode_set(mode="OBJECT")
    try:
        yield
    finally:
        if editing:
            bpy.ops.object.mode_set(mode="EDIT")


def read_editable(spline: bpy.types.Spline, matrix: Floats, chosen: Bools) -> EditableSpline:
    """Reads a spline's control points, transformed by a 3x3 matrix."""
    points, closed, nurbs = points_of(spline), spline.use_cyclic_u, None
    tilt, radius = column(points, "tilt"), column(points, "radius")
    if spline.type == "BEZIER":
        places = [column(points, name, 3) for name in ("co", "handle_left", "handle_right")]
    else:
        co = column(points, "co", 4)
        places = [co[:, :3]] * 3
        if spline.type == "NURBS":
            knots = (spline.order_u, spline.use_endpoint_u, spline.use_bezier_u)
            nurbs = Nurbs(co[:, :3], co[:, 3], tilt, radius, closed, *knots)
    values = np.column_stack([*(place @ matrix.T for place in places), tilt, radius])
    return EditableSpline(
        values, closed, spline.type == "BEZIER", nurbs, chosen, np.arange(len(values))
    )


def write_editable(
    spline: bpy.types.Spline, before: EditableSpline, after: EditableSpline, to_local: Floats
) -> None:
    """Writes the change from `before` to `after` into a spline, adding points as needed."""
    points, values, source = points_of(spline), after.values, after.source
    names = (*(_BEZIER_FLAGS if after.is_bezier else ("select", "hide")), "weight_softbody")
    names += ("handle_left_type", "handle_right_type") if after.is_bezier else ("weight",)
    kept = [{name: getattr(point, name) for name in names} for point in points]
    # Only the change goes through the matrix, so that a point which stays is not rounded.
    local = read_editable(spline, np.eye(3), before.chosen).values[source]
    shift = values - before.values[source]
    points.add(len(values) - len(points))
    # Automatic handles would follow a moved neighbor, and undo the fit.
    change = np.abs(shift)[:, : AFTER.stop if after.is_bezier else 3]
    moved = change.max(axis=1) > 1e-6
    moved |= np.roll(moved, 1) | np.roll(moved, -1)
    in_line = Spline.from_values(values, after.closed).is_smooth
    for point, was, is_moved, is_smooth in zip(points, source, moved, in_line, strict=True):
        for name, value in kept[was].items():
            if is_moved and name.startswith("handle"):
                value = "ALIGNED" if is_smooth else "FREE"
            if getattr(point, name) != value:
                setattr(point, name, value)
    columns = {
        "co": local[:, POINT] + shift[:, POINT] @ to_local.T,
        "tilt": values[:, TILT],
        "radius": values[:, RADIUS],
    }
    if after.is_bezier:
        columns["handle_left"] = local[:, BEFORE] + shift[:, BEFORE] @ to_local.T
        columns["handle_right"] = local[:, AFTER] + shift[:, AFTER] @ to_local.T
    else:
        columns["co"] = np.column_stack([columns["co"], [kept[was]["weight"] for was in source]])
    for name, found in columns.items():
        points.foreach_set(name, found.astype(np.float32).ravel())
    settle(spline)
