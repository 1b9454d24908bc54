"""Selects control points, and edits a track's lists of sections, splits and repeats."""

import bpy
import numpy as np

from ...common.arrays import Bools, runs
from ...common.findings import MomentumError
from ..base.curves import points_of
from ..properties.fields import pin
from ..sync import ownership, tracks
from ..sync.locations import parameter_of, set_location


def select_curve(context: bpy.types.Context, curve: bpy.types.Object) -> None:
    if context.mode != "OBJECT":
        bpy.ops.object.mode_set(mode="OBJECT")
    tracks.select_only(context, curve)


def enter_edit_mode(context: bpy.types.Context, curve: bpy.types.Object) -> None:
    select_curve(context, curve)
    bpy.ops.object.mode_set(mode="EDIT")


def _selection(spline: bpy.types.Spline) -> Bools:
    if spline.type == "BEZIER":
        return np.array([point.select_control_point for point in spline.bezier_points], dtype=bool)
    return np.array([point.select for point in spline.points], dtype=bool)


def selected_points(curve: bpy.types.Object) -> list[tuple[int, int]]:
    """Returns the spline and the index of each selected control point."""
    return [
        (number, index)
        for number, spline in enumerate(curve.data.splines)
        for index in np.flatnonzero(_selection(spline)).tolist()
    ]


def selected_stretches(curve: bpy.types.Object) -> list[tuple[int, int, int]]:
    """The spline, first point and last point of each run of selected points. Two points by
    themselves mean the shorter stretch between them."""
    stretches = []
    for number, spline in enumerate(curve.data.splines):
        selection, closed = _selection(spline), spline.use_cyclic_u
        count, chosen = len(selection), np.flatnonzero(selection).tolist()
        if len(chosen) == 2 and count > 2:
            first, last = chosen
            if closed and last - first > count / 2:
                first, last = last, first
            stretches.append((number, first, last))
        elif closed and selection.all():
            stretches.append((number, 0, 0))
        else:
            found = runs(selection, closed)
            stretches += [
                (number, start, (stop - 1) % count) for start, stop in found if stop - start > 1
            ]
    if not stretches:
        raise MomentumError("Select two or more control points in a row, or the two at its ends")
    return stretches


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
    """Makes a section of each selected stretch. `kind` is a profile, "INHERIT" or "GAP"."""
    for stretch in selected_stretches(curve):
        section = add_section(curve, *stretch)
        if kind == "GAP":
            section.is_gap = True
        else:
            section.profile = kind


def remove_section(stored: bpy.types.PropertyGroup) -> None:
    stored.sections.remove(stored.active_section)
    stored.active_section = max(stored.active_section - 1, 0)


def move_section(stored: bpy.types.PropertyGroup, offset: int) -> None:
    index = min(max(stored.active_section + offset, 0), len(stored.sections) - 1)
    stored.sections.move(stored.active_section, index)
    stored.active_section = index


def select_section(curve: bpy.types.Object, section: bpy.types.PropertyGroup) -> None:
    start, end = round(parameter_of(section.start)), round(parameter_of(section.end))
    for number, spline in enumerate(curve.data.splines):
        points = points_of(spline)
        count = len(points)
        for index, point in enumerate(points):
            inside = (index - start) % count <= ((end - start) % count or count)
            chosen = number == section.start.spline and inside
            if spline.type == "BEZIER":
                point.select_control_point = point.select_left_handle = chosen
                point.select_right_handle = chosen
            else:
                point.select = chosen


def set_splits(curve: bpy.types.Object, points: list[tuple[int, int]], wanted: bool) -> None:
    if not points:
        raise MomentumError("Select one or more control points")
    tracks.evaluate(curve)
    splits = curve.momentum.splits
    for index in reversed(range(len(splits))):
        if (splits[index].spline, round(parameter_of(splits[index]))) in points:
            splits.remove(index)
    for spline, point in points if wanted else ():
        set_location(splits.add(), spline, point)


def add_repeat(stored: bpy.types.PropertyGroup, candidates: list[bpy.types.Object]) -> None:
    """Adds a repeat of the first candidate that is no part of a track, or else an empty one."""
    repeat = stored.repeats.add()
    pin(repeat)
    repeat.object = next((obj for obj in candidates if not tracks.track_behind(obj)), None)
    repeat.name = f"{repeat.object.name} Repeat" if repeat.object else "Repeat"
    stored.active_repeat = len(stored.repeats) - 1


def remove_repeat(curve: bpy.types.Object) -> None:
    stored = curve.momentum
    carrier = stored.repeats[stored.active_repeat].carrier
    owned = ownership.is_owned(carrier, curve)
    stored.repeats.remove(stored.active_repeat)
    stored.active_repeat = max(stored.active_repeat - 1, 0)
    ownership.remove([carrier] if owned else [])
