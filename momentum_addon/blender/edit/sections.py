"""Selects control points, and edits a track's lists of sections and splits."""

import itertools
from collections.abc import Container

import bpy
import numpy as np

from ...common.arrays import Bools, runs
from ...common.findings import MomentumError
from ...course.markers import ruler_of
from ...track.curve.locations import stretches_through
from ...track.curve.tracing import Point
from ...track.meetings.marking import marks_for
from ..base.curve_data import own_controls, read_selection, write_selection
from ..base.curves import control_places, read_controls
from ..properties.fields import pin
from ..sync import tracks
from ..sync.locations import parameter_of, set_location
from ..sync.marker_lists import markers_of
from ..sync.markers.reading import start_of


def select_curve(context: bpy.types.Context, curve: bpy.types.Object) -> None:
    if context.mode != "OBJECT":
        bpy.ops.object.mode_set(mode="OBJECT")
    tracks.select_only(context, curve)


def enter_edit_mode(context: bpy.types.Context, curve: bpy.types.Object) -> None:
    select_curve(context, curve)
    bpy.ops.object.mode_set(mode="EDIT")


def chosen_points(curve: bpy.types.Object) -> list[Point]:
    """The selected points, numbered as on the curve before its modifiers."""
    return [
        (number, index)
        for number, selection in enumerate(read_selection(curve.data))
        for index in np.flatnonzero(selection).tolist()
    ]


def selected_points(curve: bpy.types.Object) -> list[Point]:
    """The selected points that have road, numbered as on the curve after its modifiers."""
    places = control_places(curve)
    return [places[point] for point in chosen_points(curve) if point in places]


def selected_stretches(curve: bpy.types.Object) -> list[tuple[int, int, int]]:
    """The spline, first point and last point of each run of selected points, numbered as on the
    curve after its modifiers."""
    chosen = [
        [(number, index % len(selection)) for index in range(start, stop)]
        for number, (selection, own) in enumerate(
            zip(read_selection(curve.data), own_controls(curve.data), strict=True)
        )
        for start, stop in _runs(selection, own.closed)
    ]
    if not chosen:
        raise MomentumError("Select two or more control points in a row, or the two at its ends")
    places, controls = control_places(curve), read_controls(curve)
    stretches = [
        stretch
        for run in chosen
        for stretch in stretches_through([places[p] for p in run if p in places], controls)
    ]
    if not stretches:
        raise MomentumError("The curve's modifiers leave no road between the selected points")
    return stretches


def _runs(selection: Bools, closed: bool) -> list[tuple[int, int]]:
    """The start and stop of each run of selected points. If only two are selected, the run is the
    shorter stretch between them."""
    count, chosen = len(selection), np.flatnonzero(selection).tolist()
    if len(chosen) == 2 and count > 2:
        first, last = chosen
        is_across = closed and last - first > count / 2
        return [(last, first + count + 1) if is_across else (first, last + 1)]
    if closed and selection.all():
        return [(0, count + 1)]
    return [(start, stop) for start, stop in runs(selection, closed) if stop - start > 1]


def free_name(label: str, taken: Container[str]) -> str:
    """The first of "Label", "Label 2", "Label 3" and so on that is not taken."""
    names = (f"{label} {number}" if number > 1 else label for number in itertools.count(1))
    return next(name for name in names if name not in taken)


def add_section(
    curve: bpy.types.Object, spline: int, start: float, end: float
) -> bpy.types.PropertyGroup:
    """Adds a section between two control point numbers, which may have a fraction."""
    track = tracks.evaluate(curve)
    if track.path_of(spline) is None:
        raise MomentumError(f"Spline {spline + 1} has no road")
    stored = curve.momentum
    names = set(stored.sections.keys())
    section = stored.sections.add()
    section.name = next(n for k in range(1, len(names) + 2) if (n := f"Section {k}") not in names)
    set_location(section.start, spline, start)
    set_location(section.end, spline, end)
    section.wall_left, section.wall_right = stored.wall_left, stored.wall_right
    section.tolerance = stored.tolerance
    pin(section)
    stored.active_section = len(stored.sections) - 1
    tracks.evaluate(curve)
    return section


def add_selected(curve: bpy.types.Object, kind: str) -> None:
    """Makes a section of each selected stretch. `kind` is a profile, "INHERIT", "GAP" or
    "CROSSING"."""
    for stretch in selected_stretches(curve):
        section = add_section(curve, *stretch)
        if kind == "GAP":
            section.is_gap = True
        elif kind == "CROSSING":
            section.is_crossing = True
        else:
            section.profile = kind


def mark_crossings(
    curve: bpy.types.Object, place: tuple[int, float] | None
) -> tuple[int, list[str]]:
    """Marks the meetings that `marks_for` finds as crossings. Returns how many it marked, and the
    reasons why it could not mark others."""
    track = tracks.evaluate(curve)
    marks = marks_for(track.paths, place)
    ruler = ruler_of(track, start_of(curve, markers_of(curve), track))
    refusals = [finding.message for finding in ruler.tell(marks.refusals)]
    if not marks.sections:
        where = "here" if place else "that are not yet a crossing"
        raise MomentumError(next(iter(refusals), f"No two roads cross on one level {where}"))
    for mark in marks.sections:
        add_section(curve, mark.spline, mark.start, mark.end).is_crossing = True
    return len(marks.sections), refusals


def select_section(curve: bpy.types.Object, section: bpy.types.PropertyGroup) -> None:
    start, end = round(parameter_of(section.start)), round(parameter_of(section.end))
    controls = read_controls(curve)
    selection = [np.full(len(own.points), False) for own in own_controls(curve.data)]
    for (number, index), (spline, point) in control_places(curve).items():
        count = len(controls[spline].points)
        inside = (point - start) % count <= ((end - start) % count or count)
        selection[number][index] = spline == section.start.spline and inside
    write_selection(curve.data, selection)


def set_splits(curve: bpy.types.Object, points: list[tuple[int, int]], wanted: bool) -> None:
    if not points:
        raise MomentumError("Select one or more control points that have road")
    tracks.evaluate(curve)
    splits = curve.momentum.splits
    for index in reversed(range(len(splits))):
        if (splits[index].spline, round(parameter_of(splits[index]))) in points:
            splits.remove(index)
    for spline, point in points if wanted else ():
        set_location(splits.add(), spline, point)
