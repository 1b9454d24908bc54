"""Reads and writes the points that a user edits, in both of Blender's kinds of curve data."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise
from typing import Any, TypeAlias

import bpy
import numpy as np
from numpy.typing import NDArray

from ...common.arrays import Bools, Floats, Ints, rolled
from ...common.findings import MomentumError
from ...track.curve.framing import Easing, Framing, TwistMethod
from ...track.curve.locations import ControlPoints
from ...track.curve.nurbs import Nurbs
from ...track.curve.spline import Spline, catmull_rom, polyline

CurveData: TypeAlias = bpy.types.Curve | bpy.types.Curves
CATMULL_ROM, POLY, BEZIER, NURBS = range(4)  # the values of `curve_type`
ENDPOINT, BEZIER_KNOTS, CUSTOM_KNOTS = 1, 2, 4  # the bits of `knots_mode`
NORMAL_MODES = (TwistMethod.MINIMUM, TwistMethod.Z_UP, TwistMethod.FREE)  # by `normal_mode`
VECTOR = 2  # the handle type, in both kinds of data
HAIR_RADIUS = 0.01  # Blender's default for a Curves object; one that was converted has 1
PATIENCE, MAX_SETTLING = 15, 1000  # recalculations; nearly every handle is still after ten
NUDGE = 4e-8  # of a handle's length
SIDES = ("handle_left", "handle_right")
SELECTIONS = (".selection", ".selection_handle_left", ".selection_handle_right")


def is_legacy(data: CurveData) -> bool:
    """Whether this is the data of a Curve object, and not of the newer Curves object."""
    return isinstance(data, bpy.types.Curve)


def points_of(spline: bpy.types.Spline) -> bpy.types.bpy_prop_collection:
    return spline.bezier_points if spline.type == "BEZIER" else spline.points


def read_values(
    items: bpy.types.bpy_prop_collection, name: str, size: int, kind: type
) -> NDArray[Any]:
    """A property of every item of a collection, as an array of the numpy type `kind`."""
    values: NDArray[Any] = np.empty(len(items) * size, kind)
    items.foreach_get(name, values)
    return values.reshape(-1, size) if size > 1 else values


def column(points: bpy.types.bpy_prop_collection, name: str, size: int = 1) -> Floats:
    """A property of every item of a collection, as floats."""
    return read_values(points, name, size, np.float32).astype(np.float64)


def indices(items: bpy.types.bpy_prop_collection, name: str, size: int = 1) -> Ints:
    """A property of every item of a collection, as integers."""
    return read_values(items, name, size, np.int32).astype(np.int64)


def attribute(data: bpy.types.Curves | bpy.types.Mesh, name: str, default: Floats) -> Floats:
    """An attribute's values, or the default, since Blender leaves out one that was never set."""
    found = data.attributes.get(name)
    if found is None or len(found.data) != len(default):
        return default
    return column(found.data, *(("vector", 3) if default.ndim > 1 else ("value", 1)))


def _set_attribute(data: bpy.types.Curves, name: str, kind: str, values: Floats | Bools) -> None:
    found = data.attributes.get(name) or data.attributes.new(name, kind, "POINT")
    found.data.foreach_set("vector" if values.ndim > 1 else "value", values.ravel().tolist())


def positions(data: bpy.types.Curves) -> Floats:
    return attribute(data, "position", np.zeros((len(data.points), 3)))


def slices(data: bpy.types.Curves) -> list[slice]:
    """The slice of the points that each spline has."""
    starts = [curve.first_point_index for curve in data.curves]
    return [slice(*ends) for ends in pairwise([*starts, len(data.points)])]


def per_spline(data: bpy.types.Curves, name: str, default: int = 0) -> list[int]:
    return [int(value) for value in attribute(data, name, np.full(len(data.curves), default))]


def spline_count(data: CurveData) -> int:
    return len(data.splines if is_legacy(data) else data.curves)


def own_controls(data: CurveData) -> list[ControlPoints]:
    if not is_legacy(data):
        points, closed = positions(data), map(bool, per_spline(data, "cyclic"))
        return [ControlPoints(points[own], c) for own, c in zip(slices(data), closed, strict=True)]
    return [
        ControlPoints(
            column(s.bezier_points, "co", 3)
            if s.type == "BEZIER"
            else column(s.points, "co", 4)[:, :3],
            s.use_cyclic_u,
        )
        for s in data.splines
    ]


def own_splines(data: CurveData) -> list[Spline]:
    if is_legacy(data):
        return [_read(spline, data) for spline in data.splines]
    return _read_curves(data)


def fingerprint(data: CurveData) -> object:
    """A value that differs whenever the splines do."""
    return [(spline.values.tobytes(), spline.closed) for spline in own_splines(data)]


def _read(spline: bpy.types.Spline, data: bpy.types.Curve) -> Spline:
    points = points_of(spline)
    tilt, radius, closed = column(points, "tilt"), column(points, "radius"), spline.use_cyclic_u
    is_3d, method = data.dimensions == "3D", TwistMethod[data.twist_mode]
    if not is_3d or (method is TwistMethod.TANGENT and spline.type != "BEZIER"):
        method = TwistMethod.Z_UP  # Blender has tangent frames only for Beziers
    smooth = data.twist_smooth * is_3d
    framed = partial(
        Framing, method, resolution=spline.resolution_u, smooth=smooth, is_tilted=is_3d
    )
    if spline.type == "BEZIER":
        co, left, right = (column(points, name, 3) for name in ("co", *SIDES))
        straight = _straights(*(indices(points, f"{side}_type") for side in SIDES))
        framing = framed(easing=Easing[spline.tilt_interpolation], straight=straight)
        return Spline(co, left, right, tilt, radius, closed, framing=framing)
    co = column(points, "co", 4)
    if spline.type == "POLY":
        return _from_poly(polyline(co[:, :3], tilt, radius, closed), framed())
    knots = (spline.order_u, spline.use_endpoint_u, spline.use_bezier_u)
    return _from_nurbs(Nurbs(co[:, :3], co[:, 3], tilt, radius, closed, *knots), framed())


def _straights(left_types: Floats | Ints, right_types: Floats | Ints) -> Bools:
    """For each point, whether vector handles lead from it to the next."""
    return (right_types == VECTOR) & (rolled(left_types, -1) == VECTOR)


def _from_poly(spline: Spline, framing: Framing) -> Spline:
    straight = np.full(len(spline.points), True)
    return replace(spline, framing=replace(framing, is_poly=True, straight=straight))


def _from_nurbs(nurbs: Nurbs, framing: Framing) -> Spline:
    spline = nurbs.to_spline()
    return replace(spline, framing=replace(framing, nurbs=nurbs if spline.source else None))


def _read_curves(data: bpy.types.Curves) -> list[Spline]:
    points = positions(data)
    left, right = (attribute(data, side, points) for side in SIDES)
    tilts, radii, weights = (
        attribute(data, name, np.full(len(points), default))
        for name, default in (("tilt", 0.0), ("radius", 1.0), ("nurbs_weight", 1.0))
    )
    settings = (per_spline(data, name) for name in ("curve_type", "cyclic", "knots_mode"))
    splines = []
    for own, framing, order, kind, cyclic, knots in zip(
        slices(data), _framings(data), per_spline(data, "nurbs_order", 4), *settings, strict=True
    ):
        rest = tilts[own], radii[own], bool(cyclic)
        if kind == BEZIER:
            splines.append(Spline(points[own], left[own], right[own], *rest, framing=framing))
        elif kind == POLY:
            splines.append(_from_poly(polyline(points[own], *rest), framing))
        elif kind == CATMULL_ROM:
            framing = replace(framing, easing=Easing.CATMULL_ROM, straight=None)
            splines.append(replace(catmull_rom(points[own], *rest), framing=framing))
        elif knots == CUSTOM_KNOTS:
            raise MomentumError("A NURBS spline has custom knots; use Set Spline Type > Bézier")
        else:
            options = order, bool(knots & ENDPOINT), bool(knots & BEZIER_KNOTS)
            nurbs = Nurbs(points[own], weights[own], *rest, *options)
            splines.append(_from_nurbs(nurbs, replace(framing, straight=None)))
    return splines


def _framings(data: bpy.types.Curves) -> Iterator[Framing]:
    zeros = np.zeros((len(data.points), 3))
    normals = attribute(data, "custom_normal", zeros)
    left, right = (attribute(data, f"handle_type_{way}", zeros[:, 0]) for way in ("left", "right"))
    modes, resolutions = per_spline(data, "normal_mode"), per_spline(data, "resolution", 12)
    for own, mode, resolution in zip(slices(data), modes, resolutions, strict=True):
        method = NORMAL_MODES[mode] if 0 <= mode < len(NORMAL_MODES) else TwistMethod.Z_UP
        is_free = method is TwistMethod.FREE and normals[own].any()
        yield Framing(
            TwistMethod.Z_UP if method is TwistMethod.FREE and not is_free else method,
            resolution=max(resolution, 1),
            is_legacy=False,
            straight=_straights(left[own], right[own]),
            normals=normals[own] if is_free else None,
        )


def without_hair_radius(splines: list[Spline]) -> list[Spline]:
    """A Curves object's splines, with a radius of 1 where the road has its usual width. Blender
    gives every point a hair's radius as soon as the user widens one."""
    radii = np.concatenate([np.empty(0), *(spline.radius for spline in splines)])
    if not len(radii) or np.median(radii) >= np.sqrt(HAIR_RADIUS):
        return splines
    return [replace(s, radius=s.radius / float(np.float32(HAIR_RADIUS))) for s in splines]


def read_tilts(data: CurveData) -> list[Floats]:
    return read_scalars(data, "tilt")


def write_tilts(data: CurveData, tilts: Sequence[Floats]) -> None:
    write_scalars(data, "tilt", tilts)


def read_scalars(data: CurveData, name: str) -> list[Floats]:
    """The "tilt" or the "radius" of each spline's points."""
    if is_legacy(data):
        return [column(points_of(spline), name) for spline in data.splines]
    unset = np.full(len(data.points), HAIR_RADIUS if name == "radius" else 0.0)
    values = attribute(data, name, unset)
    return [values[own] for own in slices(data)]


def write_scalars(data: CurveData, name: str, values: Sequence[Floats]) -> None:
    if is_legacy(data):
        for spline, own in zip(data.splines, values, strict=True):
            points_of(spline).foreach_set(name, own.astype(np.float32))
    else:
        _set_attribute(data, name, "FLOAT", np.concatenate(values))
    data.update_tag()


def scale_points(data: CurveData, middle: Floats, factor: Floats | float) -> None:
    if is_legacy(data):
        for spline in data.splines:
            is_bezier, points = spline.type == "BEZIER", points_of(spline)
            for name in ("co", *SIDES) if is_bezier else ("co",):
                places = column(points, name, 3 if is_bezier else 4)
                places[:, :3] = middle + (places[:, :3] - middle) * factor
                points.foreach_set(name, places.astype(np.float32).ravel())
            settle(spline)
    else:
        for name in filter(data.attributes.get, ("position", *SIDES)):
            places = attribute(data, name, positions(data))
            _set_attribute(data, name, "FLOAT_VECTOR", middle + (places - middle) * factor)
    data.update_tag()


def set_resolution(data: CurveData, facets: int) -> None:
    if is_legacy(data):
        data.resolution_u = facets
    else:
        attributes = data.attributes
        found = attributes.get("resolution") or attributes.new("resolution", "INT", "CURVE")
        found.data.foreach_set("value", [facets] * len(data.curves))
        data.update_tag()


def read_selection(data: CurveData) -> list[Bools]:
    if is_legacy(data):
        return [
            column(points_of(s), "select_control_point" if s.type == "BEZIER" else "select") > 0
            for s in data.splines
        ]
    chosen = attribute(data, SELECTIONS[0], np.ones(len(data.points))) > 0
    whole = attribute(data, SELECTIONS[0], np.ones(len(data.curves))) > 0
    by_spline = data.selection_domain == "CURVE"
    return [chosen[own] & (whole[n] or not by_spline) for n, own in enumerate(slices(data))]


def write_selection(data: CurveData, selection: Sequence[Bools]) -> None:
    if is_legacy(data):
        for spline, chosen in zip(data.splines, selection, strict=True):
            handles = ("select_control_point", "select_left_handle", "select_right_handle")
            for name in handles if spline.type == "BEZIER" else ("select",):
                points_of(spline).foreach_set(name, chosen.tolist())
    else:
        data.selection_domain = "POINT"
        for name in SELECTIONS if SIDES[0] in data.attributes else SELECTIONS[:1]:
            if name in data.attributes:  # which may be of another type, or for whole splines
                data.attributes.remove(data.attributes[name])
            _set_attribute(data, name, "BOOLEAN", np.concatenate(selection))
    data.update_tag()


def settle(spline: bpy.types.Spline) -> None:
    """Has Blender recalculate a spline's handles until they stop moving.

    It does so on every edit, even a canceled one, and its rounding would move the whole road.
    """
    points = spline.bezier_points
    for turn in range(1, MAX_SETTLING if points else 0):
        before = np.hstack([column(points, side, 3) for side in SIDES])
        points[0].handle_left_type = points[0].handle_left_type
        after = np.hstack([column(points, side, 3) for side in SIDES])
        restless = (after != before).any(axis=1)
        if not restless.any():
            break
        if turn % PATIENCE == 0:  # some swing between two roundings for ever, unless nudged
            right = after[:, 3:]
            right[restless] += NUDGE * turn * (right - column(points, "co", 3))[restless]
            points.foreach_set("handle_right", right.astype(np.float32).ravel())
