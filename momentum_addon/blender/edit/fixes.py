"""Edits a track's curve to bank it, to open its corners and to scale it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import bpy
import numpy as np

from ...analysis.fixes import banking, smoothing
from ...analysis.fixes.smoothing import AFTER, BEFORE, POINT, RADIUS, TILT, Draft
from ...common.arrays import Bools, Floats
from ...common.findings import MomentumError
from ...common.memo import Memo
from ...track.build import centre_lines
from ...track.curve.nurbs import Nurbs
from ...track.curve.spline import Spline
from ..base.curves import (
    column,
    from_track_space,
    points_of,
    read_controls,
    read_splines,
    require_free_points,
    settle,
    to_track_space,
    world_matrix,
)
from ..course.courses import read_course
from ..sync import tracks

Points = Sequence[tuple[int, int]]  # each a spline and an index

SCALINGS = 3  # more than one, because the rounding of sharp corners does not scale
_BEZIER_FLAGS = ("select_control_point", "select_left_handle", "select_right_handle", "hide")


def auto_bank(
    scene: bpy.types.Scene, curve: bpy.types.Object, only: Points, speed: float | None, limit: float
) -> tuple[int, int]:
    """Banks the points given, or all but the stunts. Returns how many it banked and left."""
    if curve.data.shape_keys and not curve.data.is_editmode:
        raise MomentumError("Shape keys hold this curve's tilt; bank the one you want in Edit Mode")
    course = read_course(scene, curve)
    paths = course.track.paths
    speeds = (
        [np.full(len(p.step), speed) for p in paths] if speed else banking.racing_speeds(course)
    )
    mirror = -1.0 if world_matrix(curve).is_negative else 1.0
    done = left = 0
    for path, path_speeds in zip(paths, speeds, strict=True):
        points = points_of(curve.data.splines[path.spline])
        tilts = column(points, "tilt")
        ideal = mirror * banking.ideal_tilts(path, path_speeds, limit)
        chosen = _mask(only, path.spline, len(tilts)) if only else ~banking.is_stunt(tilts)
        points.foreach_set(
            "tilt", np.where(chosen, banking.banked(tilts, ideal), tilts).astype(np.float32)
        )
        done, left = done + int(chosen.sum()), left + int((~chosen).sum())
    curve.data.update_tag()
    return done, left


def points_near(curve: bpy.types.Object, path: int, distance: float) -> Points:
    """Finds the control point nearest to a place on the track."""
    paths = tracks.read(curve).paths
    if not 0 <= path < len(paths):
        raise MomentumError(f"The track has no path {path}")
    ribbon = paths[path]
    parameter = ribbon.centre.parameters_at(ribbon.stations(np.array([distance])))[0]
    return [(ribbon.spline, round(parameter) % ribbon.centre.control_count)]


def smooth_corners(curve: bpy.types.Object, only: Points, radius: float) -> int:
    """Opens the tight corners beside the points given, or everywhere, and returns how many."""
    require_free_points(curve)
    matrix, to_local = to_track_space(curve), from_track_space(curve)
    changes, total = {}, 0
    for path in tracks.evaluate(curve).paths:
        spline = curve.data.splines[path.spline]
        count = len(points_of(spline))
        chosen = _mask(only, path.spline, count) if only else np.full(count, True)
        before = _read(spline, matrix, chosen)
        after, corners = smoothing.smoothed(before, radius, curve.momentum.width)
        if corners:
            changes[path.spline], total = (before, after), total + corners
    if changes:
        with _in_object_mode(curve):
            for number, (before, after) in changes.items():
                _write(curve.data.splines[number], before, after, to_local)
            curve.data.update_tag()
    return total


def set_length(curve: bpy.types.Object, length: float) -> None:
    """Scales every spline about the middle of the main line. Radii, and so widths, stay."""
    require_free_points(curve)
    main, splines, factor = tracks.evaluate(curve).main, read_splines(curve), 1.0
    reached = main.length
    for _ in range(SCALINGS):  # on copies, so that a refusal changes nothing
        factor *= length / reached
        scaled = [spline.transformed(factor * np.eye(3)) for spline in splines]
        reached = centre_lines(scaled, curve.momentum.width, Memo())[main.spline].length
    middle = read_controls(curve)[main.spline].points.mean(axis=0)
    for spline in curve.data.splines:
        is_bezier, points = spline.type == "BEZIER", points_of(spline)
        for name in ("co", "handle_left", "handle_right") if is_bezier else ("co",):
            places = column(points, name, 3 if is_bezier else 4)
            places[:, :3] = middle + (places[:, :3] - middle) * factor
            points.foreach_set(name, places.astype(np.float32).ravel())
        settle(spline)
    curve.data.update_tag()


def _mask(points: Points, spline: int, count: int) -> Bools:
    return np.isin(np.arange(count), [index for number, index in points if number == spline])


@contextmanager
def _in_object_mode(curve: bpy.types.Object) -> Iterator[None]:
    """Leaves Edit Mode for a while, as it knows points by an address that adding more changes."""
    editing = curve.data.is_editmode
    if editing:
        bpy.ops.object.mode_set(mode="OBJECT")
    yield
    if editing:
        bpy.ops.object.mode_set(mode="EDIT")


def _read(spline: bpy.types.Spline, matrix: Floats, chosen: Bools) -> Draft:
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
    return Draft(values, closed, spline.type == "BEZIER", nurbs, chosen, np.arange(len(values)))


def _write(spline: bpy.types.Spline, before: Draft, after: Draft, to_local: Floats) -> None:
    points, values, source = points_of(spline), after.values, after.source
    names = (*(_BEZIER_FLAGS if after.is_bezier else ("select", "hide")), "weight_softbody")
    names += ("handle_left_type", "handle_right_type") if after.is_bezier else ("weight",)
    kept = [{name: getattr(point, name) for name in names} for point in points]
    points.add(len(values) - len(points))
    # Automatic handles would follow a moved neighbour, and undo the fit.
    change = np.abs(values - before.values[source])[:, : AFTER.stop if after.is_bezier else 3]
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
        "co": values[:, POINT] @ to_local.T,
        "tilt": values[:, TILT],
        "radius": values[:, RADIUS],
    }
    if after.is_bezier:
        columns["handle_left"] = values[:, BEFORE] @ to_local.T
        columns["handle_right"] = values[:, AFTER] @ to_local.T
    else:
        columns["co"] = np.column_stack([columns["co"], [kept[was]["weight"] for was in source]])
    for name, found in columns.items():
        points.foreach_set(name, found.astype(np.float32).ravel())
    settle(spline)
