"""Puts generated road in the scene: a whole track, or more on the end of one."""

from dataclasses import replace
from math import pi
from random import Random

import bpy
import numpy as np
from mathutils import Vector

from ...common.findings import MomentumError
from ...course.anchoring.sites import likely_anchors
from ...layouts.generator import extending, ready
from ...layouts.generator.generating import Design, GeneratorSettings, generate, headroom_for
from ...layouts.generator.templates import SizeChooser
from ...sim.base.vec import Vec
from ...track.curve.spline import SHARP, Spline
from ..base.curve_data import settle
from ..base.curves import from_track_space, read_splines, require_free_points, world_matrix
from ..sync import tracks
from ..sync.markers import settling
from . import sections

ENCLOSED = ("TUBE", "CAGE")


def add_circuit(context: bpy.types.Context) -> bpy.types.Object:
    """Adds the ready circuit around the 3D cursor, so that the default cube is not on its road."""
    design = _centered(Design(ready.circuit(), [], ready.PADS, ready.ANCHORS))
    curve = tracks.add_track(context, "Circuit", [design.spline])
    curve.location = context.scene.cursor.location
    _add_gaps_and_markers(curve, design, 0, 0, context.collection)
    tracks.rebuild(curve)
    return curve


def add_generated(context: bpy.types.Context, settings: GeneratorSettings) -> bpy.types.Object:
    """Adds a random track around the 3D cursor, so that what stands there is not on its road."""
    design = _centered(generate(settings))
    curve = tracks.add_track(context, f"Track {settings.seed}", [design.spline], settings.width)
    curve.location = context.scene.cursor.location
    if settings.cage:  # level, so that a flat side is the floor
        curve.momentum.profile, curve.momentum.orientation = "CAGE", "LEVEL"
    _add_gaps_and_markers(curve, design, 0, 0, context.collection)
    _add_markers(curve, "ANCHOR", likely_anchors(tracks.evaluate(curve)), context.collection)
    tracks.rebuild(curve)
    return curve


def _centered(design: Design) -> Design:
    shift = -design.spline.points.mean(axis=0) * (1, 1, 0)
    return replace(
        design,
        spline=design.spline.moved(shift),
        pads=[tuple(place + shift) for place in design.pads],
        anchors=[tuple(place + shift) for place in design.anchors],
    )


def append_piece(
    curve: bpy.types.Object, template: str, seed: int, difficulty: float, side: int, way: int
) -> bool:
    """Adds a piece to the track's end, and returns whether it keeps clear of the old road."""
    number, spline = _main_spline(curve)
    chooser = replace(_chooser(curve, spline, seed), difficulty=difficulty, side=side, way=way)
    design, clear = extending.append_piece(spline, template, chooser)
    _add_points(curve, number, design.spline, closes=False)
    collection = next((c for c in curve.users_collection if c.is_editable), bpy.context.collection)
    _add_gaps_and_markers(curve, design, number, len(spline.points) - 1, collection)
    return clear


def close_track(curve: bpy.types.Object) -> bool:
    """Joins the track's ends, and returns whether the new road keeps clear of the old."""
    number, spline = _main_spline(curve)
    chooser = _chooser(curve, spline, 0)
    shortened = extending.with_room_to_close(spline, chooser.width)
    design, clear = extending.close_track(shortened or spline, chooser)
    if shortened:
        local = shortened.transformed(from_track_space(curve))
        points = curve.data.splines[number].bezier_points
        _set_handle(points[1], "left", local.handles_in[1])
        _set_handle(points[-2], "right", local.handles_out[-2])
        for index in (0, -1):
            _set_point(points[index], local.values[index].tolist())
    _add_points(curve, number, design.spline, closes=True)
    return clear


def _main_spline(curve: bpy.types.Object) -> tuple[int, Spline]:
    """Returns the number of the main line's spline, and the spline in track space."""
    require_free_points(curve)
    number = tracks.evaluate(curve).main.spline
    if curve.data.splines[number].type != "BEZIER":
        raise MomentumError("Road is added only to a Bezier spline; use Set Spline Type first")
    if not curve.data.is_editable:
        raise MomentumError("The curve's data is linked from another file")
    return number, read_splines(curve)[number]


def _chooser(curve: bpy.types.Object, spline: Spline, seed: int) -> SizeChooser:
    width = max(curve.momentum.width * float(spline.radius[-1]), 1.0)
    return SizeChooser(Random(seed), width, headroom_for(width, curve.momentum.profile in ENCLOSED))


def _add_points(curve: bpy.types.Object, number: int, added: Spline, closes: bool) -> None:
    """Extends a spline by `added`, which starts at its last point and may end at its first."""
    added = added.transformed(from_track_space(curve))
    if curve.data.dimensions == "2D":  # which would flatten the new points
        curve.data.dimensions = "3D"
    target = curve.data.splines[number]
    points, count = target.bezier_points, len(target.bezier_points)
    _set_handle(points[-1], "right", added.handles_out[0])
    if closes:
        _set_handle(points[0], "left", added.handles_in[-1])
    new = added.values[1 : -1 if closes else None]
    points.add(len(new))
    for point, values in zip(points[count:], new.tolist(), strict=True):
        _set_point(point, values)
    target.use_cyclic_u = closes
    settle(target)


def _set_point(point: bpy.types.BezierSplinePoint, values: list[float]) -> None:
    point.handle_left_type = point.handle_right_type = "FREE"
    point.co, point.handle_left, point.handle_right = values[:3], values[3:6], values[6:9]
    point.tilt, point.radius = values[9:]
    point.handle_left_type = point.handle_right_type = "ALIGNED"


def _set_handle(point: bpy.types.BezierSplinePoint, side: str, place: np.ndarray) -> None:
    """Moves a handle. Neither of the point's handles stays automatic, or a new neighbor would move
    the old road."""
    point.handle_left_type = point.handle_right_type = "FREE"
    setattr(point, f"handle_{side}", place.tolist())
    if (point.co - point.handle_left).angle(point.handle_right - point.co, pi) < SHARP:
        point.handle_left_type = point.handle_right_type = "ALIGNED"


def _add_gaps_and_markers(
    curve: bpy.types.Object, design: Design, number: int, first: int, into: bpy.types.Collection
) -> None:
    """Adds the gaps, pads and anchors of a design that starts at the control point `first`."""
    for gap in design.gaps:
        section = sections.add_section(curve, number, first + gap, first + gap + 1)
        section.is_gap = True
    _add_markers(curve, "PAD", design.pads, into)
    _add_markers(curve, "ANCHOR", design.anchors, into)


def _add_markers(
    curve: bpy.types.Object, kind: str, places: list[Vec], into: bpy.types.Collection
) -> None:
    origin = world_matrix(curve).translation
    for place in places:
        settling.add_marker(kind, origin + Vector(place), curve, into)
