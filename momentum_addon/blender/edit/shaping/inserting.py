"""Inserts a piece between a track's selected points, and keeps what stands on the road in place."""

from dataclasses import replace

import bpy
import numpy as np

from ....analysis.inserting.insertion import Insertion, insert_piece
from ....analysis.inserting.kinds import KINDS, Sizes
from ....analysis.inserting.searching import PieceOrder
from ....analysis.inserting.splicing import Splice
from ....common.arrays import angle_between, norm
from ....common.findings import MomentumError
from ....course.track_course import TrackCourse
from ....track.curve.locations import Relocation
from ....track.ribbon.settings import Section
from ...base.curve_data import (
    SIDES,
    is_legacy,
    own_controls,
    settle,
    write_selection,
)
from ...base.curves import (
    from_track_space,
    handedness_of,
    read_splines,
    require_free_points,
)
from ...properties.fields import store
from ...sync import locations, marker_lists, stored_layers, track_memory, tracks
from ...sync.markers import reading
from .. import sections
from ..fixes import out_of_edit_mode
from .spline_copies import SplineCopies

_TYPES = tuple(f"{side}_type" for side in SIDES)
IN_LINE = 2e-5  # rad between handles that Blender can align without moving the road
PAST_A_GAP = 0.6  # a marker that would stand in a gap goes this share of a segment past it


def insert(
    scene: bpy.types.Scene, curve: bpy.types.Object, kind: str, sizes: Sizes, side: int
) -> Insertion:
    """Inserts a piece between the selected points, and works out any sizes that are left out.
    `side` is 1 for left, -1 for right, or 0 for either."""
    stretches = sections.selected_stretches(curve)
    if len(stretches) > 1:
        raise MomentumError("Select just two control points, or one run of them")
    order, is_bezier = PieceOrder(kind, *stretches[0], sizes, side), True
    if KINDS[kind].adds_points:
        _require_editable_points(curve)
        is_bezier = curve.data.splines[order.spline].type == "BEZIER"
    track = tracks.evaluate(curve)
    markers = reading.read_markers(scene, curve, track)
    course = TrackCourse(track, scene.momentum.car.tuning(), markers)
    memo = track_memory.of(curve).memo
    insertion = insert_piece(course, read_splines(curve), order, is_bezier, memo)
    if insertion.splice:
        with out_of_edit_mode(curve):
            _write_points(curve, order.spline, insertion.splice, insertion.is_converted)
            _move_locations(curve, order.spline, insertion.splice)
            _select(curve, order.spline, insertion.splice)
    whole = insertion.section
    if insertion.gap and (whole.twist or whole.rolls or whole.facing):
        _add_section(curve, whole, "Ramps")
    _add_section(curve, insertion.gap or whole, KINDS[kind].label)  # last, so that it is active
    return insertion


def _require_editable_points(curve: bpy.types.Object) -> None:
    if not is_legacy(curve.data):
        raise MomentumError(
            "A Curves object takes only a barrel roll; draw the track as a Bézier curve"
        )
    require_free_points(curve)
    from_track_space(curve)  # raises for a matrix that has no inverse


def _write_points(curve: bpy.types.Object, number: int, splice: Splice, is_new: bool) -> None:
    """Writes a spliced spline into the curve. The points that stay keep their flags and handle
    types, unless the whole spline `is_new`."""
    target, spline = curve.data.splines[number], splice.spline.transformed(from_track_space(curve))
    total, names = len(spline.points), ("hide", "weight_softbody", *_TYPES)
    kept = {} if is_new else dict(enumerate(splice.origins.astype(np.int64).tolist()))
    was = {
        index: {name: getattr(target.bezier_points[origin], name) for name in names}
        for index, origin in kept.items()
        if index not in splice.added
    }
    # An automatic handle beside the piece would turn to its new neighbor, and move the old road.
    beside = splice.added[0] - 1, (splice.added[-1] + 1) % total
    before, after = spline.points - spline.handles_in, spline.handles_out - spline.points
    in_line = (angle_between(before, after) < IN_LINE) & (norm(before) * norm(after) > 0)
    curve.data.dimensions = "3D"
    if is_new or total < len(target.bezier_points):
        copies = SplineCopies(curve.data)
        copies.restart(number)
        copies.put_back(curve.data)
        target = curve.data.splines[number]
    target.bezier_points.add(total - len(target.bezier_points))
    points = target.bezier_points
    for index, point in enumerate(points):
        flags = was.get(index, {"hide": False})
        if index in beside or index not in was:
            flags |= dict.fromkeys(_TYPES, "ALIGNED" if in_line[index] else "FREE")
        for name, value in flags.items():
            if getattr(point, name) != value:
                setattr(point, name, value)
    columns = spline.points, spline.handles_in, spline.handles_out, spline.tilt, spline.radius
    for name, values in zip(("co", *SIDES, "tilt", "radius"), columns, strict=True):
        points.foreach_set(name, values.astype(np.float32).ravel())
    settle(target)
    curve.data.update_tag()


def _move_locations(curve: bpy.types.Object, number: int, splice: Splice) -> None:
    """Moves each location on the replaced road to the same share of the new piece. Anchors stay
    where they are."""
    markers = marker_lists.markers_of(curve)
    marks = {obj.momentum.thing.mark: obj for obj in markers}
    edit = locations.follow_edit(curve, markers)
    found, (first, last) = dict(edit.relocations), splice.ends
    for location in (*locations.own_locations(curve), *marks):
        if location.spline != number:
            continue
        parameter = float(splice.moved(np.array([locations.parameter_of(location)]))[0])
        if marker := marks.get(location):
            if marker_lists.kind_of(marker) == "ANCHOR" and first < parameter < last:
                store(marker.momentum.thing, controls="")  # so it is seated where it stands
            elif splice.gap and splice.gap[0] - 0.2 < parameter < splice.gap[1] + PAST_A_GAP:
                parameter = splice.gap[1] + PAST_A_GAP
        found[location] = Relocation(number, locations.as_stored(parameter))
    locations.store_edit(curve, markers, replace(edit, relocations=found))
    # A chunk that the user has worked on is found again by the stretch that its link records.
    levels = (level for level in stored_layers.read_layers(curve) if not level.layer.is_instanced)
    for link in (link for level in levels for link in level.links):
        if link.stretch[0] == number:
            link.stretch[1:] = splice.moved(np.array(link.stretch[1:])).tolist()


def _select(curve: bpy.types.Object, number: int, splice: Splice) -> None:
    selection = [np.full(len(own.points), False) for own in own_controls(curve.data)]
    selection[number][splice.added] = True
    write_selection(curve.data, selection)


def _add_section(curve: bpy.types.Object, section: Section, label: str) -> None:
    name = sections.free_name(label, curve.momentum.sections)
    stored = sections.add_section(curve, section.spline, section.start, section.end)
    handedness = handedness_of(curve)
    stored.name, stored.is_gap = name, section.gap
    stored.rolls, stored.twist = handedness * section.rolls, handedness * section.twist
    if section.facing:
        stored.orientation, stored.blend = section.facing.orientation.name, section.blend
