"""Makes start lines, checkpoints, pads and anchors, and moves them onto their seats."""

from itertools import groupby

import bpy
from mathutils import Matrix, Vector

from ....track.build import Track
from ...base import units
from ...base.curves import scene_matrix, world_matrix
from ...base.transforms import parents_of
from ...look.marker_meshes import beacon, marker_mesh
from ...properties.track_items import MARKER_KINDS
from .. import locations
from ..locations import CurveEdit
from ..marker_lists import markers_of
from . import models
from .models import Flat, flat
from .rings import fit_gate
from .seats import (
    GATES,
    Seat,
    find_seats,
    gate_scale,
    is_same,
    is_stretched,
    parent_space,
    shift_between,
    wanted_matrix,
)


def add_marker(
    kind: str, position: Vector, curve: bpy.types.Object | None, collection: bpy.types.Collection
) -> bpy.types.Object:
    """Makes a marker at a position in meters. It settles on the road at the next rebuild."""
    name = next(label for identifier, label, *_ in MARKER_KINDS if identifier == kind)
    mesh = None if kind == "ANCHOR" else marker_mesh(kind, models.is_sound)
    obj = bpy.data.objects.new(name, mesh)
    if kind == "ANCHOR":
        obj.empty_display_type, obj.empty_display_size = "SPHERE", 2.0
        obj.instance_type, obj.instance_collection = "COLLECTION", beacon()
    units.set_position(obj, position)
    _keep_size(obj, units.scene_unit())
    obj.momentum.thing.kind, obj.momentum.thing.track = kind, curve
    collection.objects.link(obj)
    return obj


def _keep_size(obj: bpy.types.Object, unit: float) -> None:
    """Converts a marker's mesh from meters with Delta Scale, which leaves Scale to the user."""
    stored = obj.momentum.thing
    if stored.unit != unit:
        obj.delta_scale *= stored.unit / unit
        stored.unit = unit


def settle(
    curve: bpy.types.Object, markers: list[bpy.types.Object], track: Track, may_create: bool
) -> list[bpy.types.Object]:
    """Puts each marker on its road. The track's stored locations must be up to date. Returns those
    to look at again: the ones that something holds, and gates that wait for another mesh."""
    if not markers:
        return []
    unit, origin = units.scene_unit(), world_matrix(curve).translation
    for obj in markers:
        _keep_size(obj, unit)
    edit, track_matrix = locations.unedited(curve), flat(scene_matrix(curve))
    seats = sorted(
        find_seats(curve, markers, track, edit), key=lambda seat: len(parents_of(seat.obj))
    )
    free = [seat for seat in seats if not seat.holder]
    for seat in free:
        _store_seat(seat, edit, track_matrix)
    locations.store_positions(curve, [s.obj.momentum.thing.mark for s in free if s.is_new], track)
    waiting = [seat.obj for seat in seats if seat.holder]
    # Moving a parent moves its children, so all at one depth are read before any is written.
    for depth, group in groupby(seats, key=lambda seat: len(parents_of(seat.obj))):
        standing = [(seat, world_matrix(seat.obj) if depth else seat.matrix) for seat in group]
        for seat, matrix in standing:
            is_gate = seat.kind in GATES
            if seat.frame and is_gate and not fit_gate(seat.obj, seat.kind, seat.frame, may_create):
                waiting.append(seat.obj)
            if seat.frame and not seat.holder:
                _move(seat, matrix, wanted_matrix(seat, seat.frame, origin, matrix))
            elif seat.frame and seat.obj not in parents_of(curve):
                _turn(seat.obj, matrix, wanted_matrix(seat, seat.frame, origin, matrix))
    return waiting


def _store_seat(seat: Seat, edit: CurveEdit, track_matrix: Flat) -> None:
    stored, location = seat.obj.momentum.thing, seat.location
    if seat.is_new:
        locations.set_location(stored.mark, location.spline, location.parameter)
        stored.controls = edit.key
    if location[2:] != (stored.lateral, stored.height):
        stored.lateral, stored.height = location[2:]
    if seat.anchor_up is not None:
        _store(stored.seat, anchor_up=seat.anchor_up, anchor_ahead=seat.anchor_ahead)
    _store_surroundings(seat, track_matrix)


def _store_surroundings(seat: Seat, track_matrix: Flat) -> None:
    stored = seat.obj.momentum.thing.seat
    if seat.shift or (stored.track_matrix[:] != track_matrix and not any(stored.track_matrix)):
        stored.track_matrix = track_matrix
    if seat.frame:
        _store(stored, road_up=Vector(seat.frame.road_up))
    if seat.kind in GATES:
        _store(stored, gate_scale=gate_scale(seat.obj))


def _store(group: bpy.types.PropertyGroup, **vectors: Vector) -> None:
    for name, vector in vectors.items():
        if getattr(group, name)[:] != vector[:]:
            setattr(group, name, vector)


def note_seats(curve: bpy.types.Object, track: Track, edit: CurveEdit) -> None:
    """Notes how the markers of an earlier release stand, before anything can change that."""
    track_matrix = flat(scene_matrix(curve))
    for seat in find_seats(curve, unseated(curve), track, edit):
        _store_surroundings(seat, track_matrix)
        stored = seat.obj.momentum.thing
        _store(stored.seat, location=seat.obj.location, carried=Vector(stored.placed))


def unseated(curve: bpy.types.Object) -> list[bpy.types.Object]:
    """A track's markers that have no stored seat, as in a file from an earlier release."""
    editable = (obj for obj in markers_of(curve) if obj.is_editable)
    return [obj for obj in editable if not any(obj.momentum.thing.seat.track_matrix)]


def rebase(markers: list[bpy.types.Object], before: Matrix, after: Matrix) -> None:
    """Tells markers that their track's matrix has changed while its road has not moved."""
    for stored in (obj.momentum.thing.seat for obj in markers):
        behind = shift_between(flat(before), stored.track_matrix[:]) or Matrix()
        stored.track_matrix = flat(behind @ after)


def _move(seat: Seat, current: Matrix, wanted: Matrix) -> None:
    obj, stored = seat.obj, seat.obj.momentum.thing
    if is_same(wanted, current):
        if seat.has_stayed and not (seat.is_new or seat.shift):
            _store(stored.seat, location=obj.location)
            return
    elif obj.parent:
        space = parent_space(obj, units.to_scene(current))
        if seat.kind == "ANCHOR":
            obj.location += space.to_3x3().inverted_safe() @ units.to_scene(
                wanted.translation - current.translation
            )
        elif is_stretched(space):  # no transform of its own could undo the skew
            obj.matrix_parent_inverse @= space.inverted_safe()
            obj.matrix_basis = units.to_scene(wanted)
        else:
            obj.matrix_basis = space.inverted_safe() @ units.to_scene(wanted)
    else:
        units.set_matrix(obj, wanted)
    models.note(obj)  # no handler hears of a move that is made during a change of frame
    placed = units.to_scene(wanted.translation)
    was_carried = seat.shift and not (seat.is_new or seat.has_stayed)
    stored.placed, stored.seat.location = placed, obj.location
    stored.seat.carried = units.to_scene(seat.matrix.translation) if was_carried else placed


def _turn(obj: bpy.types.Object, current: Matrix, wanted: Matrix) -> None:
    """Turns a marker to face along the road, if only its position is held."""
    is_free = is_same(current.to_3x3(), units.to_meters(obj.matrix_basis).to_3x3())
    if is_free and not obj.animation_data and not is_same(wanted.to_3x3(), current.to_3x3()):
        turned = units.to_scene(wanted)
        turned.translation = obj.matrix_basis.translation
        obj.matrix_basis = turned
