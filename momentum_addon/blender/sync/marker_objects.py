"""Start lines, checkpoints, boost pads and anchors: ordinary objects that keep to their road."""

from collections import defaultdict
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby

import bpy
import numpy as np
from mathutils import Matrix, Vector

from ...common.arrays import Floats
from ...common.findings import MomentumError
from ...course.markers import lay_out_markers, pad_at
from ...sim.road.markers import Markers, Pad
from ...track.build import Track
from ...track.placing import (
    Location,
    RoadFrame,
    frame_at,
    frames_at,
    location_near,
    steady_axes,
    steady_up,
)
from ..base import units
from ..base.curves import road_axes, scene_matrix, world_matrix
from ..look.marker_meshes import GATE_WIDTH, beacon, marker_mesh
from ..properties.track_items import MARKER_KINDS
from . import locations, marker_models, ownership, track_memory
from .locations import CurveEdit
from .marker_lists import kind_of, markers_in, markers_of
from .marker_models import Flat, flat, is_at, slack, square

GATES = ("START", "CHECKPOINT")
ASTRAY = 0.5  # m from where it would act, beyond which a marker that cannot be moved is refused
ASKEW = 0.95  # the cosine of the same for its direction
TRANSFORM = ("location", "rotation", "scale", "delta_")  # how its properties' names start
UNTURNED = Matrix.Identity(3)


@dataclass(slots=True)
class _Seat:
    """Where a marker belongs now."""

    obj: bpy.types.Object
    kind: str
    matrix: Matrix  # as it stands, in metres
    location: Location
    holder: str = ""  # what keeps it from being moved, if anything does
    is_new: bool = False  # whether `location` was found afresh
    has_stayed: bool = False  # where it was last put
    shift: Matrix | None = None  # of its track since then, in the scene's units
    frame: RoadFrame | None = None  # an anchor's is on the centre line
    anchor_up: Vector | None = None
    anchor_ahead: Vector | None = None


def add_marker(
    kind: str, position: Vector, curve: bpy.types.Object | None, collection: bpy.types.Collection
) -> bpy.types.Object:
    """Makes a marker at a position in metres. It settles on the road at the next rebuild."""
    name = next(label for identifier, label, *_ in MARKER_KINDS if identifier == kind)
    mesh = None if kind == "ANCHOR" else marker_mesh(kind, marker_models.is_sound)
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
    """A marker's mesh is in metres. Delta Scale converts that, which leaves Scale to the user."""
    stored = obj.momentum.thing
    if stored.unit != unit:
        obj.delta_scale *= stored.unit / unit
        stored.unit = unit


def settle(
    curve: bpy.types.Object, markers: list[bpy.types.Object], track: Track, origin: Vector
) -> None:
    """Puts each marker on its road. The track's stored locations must be up to date."""
    unit = units.scene_unit()
    for obj in markers:
        _keep_size(obj, unit)
    edit, track_matrix = locations.unedited(curve), flat(scene_matrix(curve))
    seats = sorted(_seats(curve, markers, track, edit), key=lambda seat: len(_parents(seat.obj)))
    free = [seat for seat in seats if not seat.holder]
    for seat in free:
        _store_seat(seat, edit, track_matrix)
    locations.store_positions(curve, [s.obj.momentum.thing.mark for s in free if s.is_new], track)
    # A write makes Blender re-evaluate, and moves children. So each generation is read at once.
    for depth, group in groupby(seats, key=lambda seat: len(_parents(seat.obj))):
        standing = [(seat, world_matrix(seat.obj) if depth else seat.matrix) for seat in group]
        for seat, matrix in standing:
            if seat.frame and not seat.holder:
                _move(seat, matrix, _wanted(seat, seat.frame, origin, matrix))
            elif seat.frame and seat.obj not in _parents(curve):
                _turn(seat.obj, matrix, _wanted(seat, seat.frame, origin, matrix))


def _seats(
    curve: bpy.types.Object, markers: list[bpy.types.Object], track: Track, edit: CurveEdit
) -> list[_Seat]:
    """Where each marker belongs: on its stretch of road, unless the user has moved it."""
    if not markers:
        return []
    now, parents, unit = flat(scene_matrix(curve)), _parents(curve), units.scene_unit()
    origin, to_metres = world_matrix(curve).translation, units.to_metres(Matrix())
    cleared = _cleared_together(curve, markers, now)
    seats = []
    for obj in markers:
        stored, matrix = obj.momentum.thing, scene_matrix(obj)
        seat = _Seat(obj, stored.kind, to_metres @ matrix, Location(0, 0.0))
        seat.holder = "being the track's parent" if obj in parents else _holder(obj, matrix)
        seat.shift = _shift(stored.seat.track_matrix[:], now)
        seat.has_stayed = is_at(matrix.translation, stored.placed, unit)
        if (
            not seat.holder
            and edit.is_located(obj, curve)
            and (seat.has_stayed or obj in cleared or _was_carried(seat, matrix, curve))
        ):
            _keep_location(seat, edit)
        else:
            _find_location(seat, seat.matrix.translation - origin, track)
        seats.append(seat)
    _find_frames(seats, track)
    kept = [seat for seat in seats if not seat.is_new]
    turned = [seat for seat in kept if seat.shift and seat.shift.to_3x3() != UNTURNED]
    before = [seat.location for seat in turned]
    for seat in turned:
        if seat.frame and seat.shift:
            _follow_turn(seat, seat.shift.to_3x3(), seat.frame)
    _find_frames([s for s, was in zip(turned, before, strict=True) if s.location != was], track)
    for seat in seats:
        if seat.kind == "ANCHOR" and seat.frame and (seat.is_new or not _is_steady(seat)):
            standing = np.array(seat.matrix.translation - origin, dtype=np.float64)
            _measure_anchor(
                seat, seat.frame, standing if seat.is_new else _position(seat, seat.frame)
            )
    return seats


def _find_frames(seats: list[_Seat], track: Track) -> None:
    places = [Location(*s.location[:2]) if s.kind == "ANCHOR" else s.location for s in seats]
    frames = frames_at(track, places, [seat.kind == "PAD" for seat in seats])
    for seat, frame in zip(seats, frames, strict=True):
        seat.frame = frame


@lru_cache(maxsize=8)
def _shift(then: Flat, now: Flat) -> Matrix | None:
    """How a track's object has moved, if it has and that can be told."""
    if then == now or not (square(then).determinant() and square(now).determinant()):
        return None
    a, b = square(then), square(now)
    if a.to_3x3() == b.to_3x3():
        return Matrix.Translation(b.translation - a.translation)
    return b @ a.inverted()


def _parents(obj: bpy.types.Object) -> list[bpy.types.Object]:
    return [obj.parent, *_parents(obj.parent)] if obj.parent else []


def _holder(obj: bpy.types.Object, matrix: Matrix) -> str:
    """What would overrule a new transform, if anything."""
    if animation := obj.animation_data:
        if any(d.data_path.startswith(TRANSFORM) and not d.mute for d in animation.drivers):
            return "a driver"
        if animation.action and obj.parent and _is_stretched(_parent_space(obj, matrix)):
            return "its keys, under a parent with uneven scale"
    if acting := [each.name for each in obj.constraints if each.enabled and each.influence]:
        space = scene_matrix(obj.parent) @ obj.matrix_parent_inverse if obj.parent else Matrix()
        if not _is_same(*(units.to_metres(each) for each in (space @ obj.matrix_basis, matrix))):
            return f"its {acting[-1]} constraint"
    return ""


def _cleared_together(
    curve: bpy.types.Object, markers: list[bpy.types.Object], now: Flat
) -> list[bpy.types.Object]:
    """Those that Clear Location has sent to the origin along with their track, or in a heap."""
    at_origin = (obj for obj in markers if not obj.location.length_squared)
    cleared = [obj for obj in at_origin if any(obj.momentum.thing.seat.location)]
    if len(cleared) != 1:
        return cleared
    has_moved = _shift(cleared[0].momentum.thing.seat.track_matrix[:], now)
    return cleared if has_moved and not any(curve.location) else []


def _was_carried(seat: _Seat, matrix: Matrix, curve: bpy.types.Object) -> bool:
    """Whether it has moved together with its track."""
    obj, stored = seat.obj, seat.obj.momentum.thing
    is_on_track = obj.parent and (obj.parent == curve or ownership.is_generated(obj.parent))
    if is_on_track and obj.location[:] == stored.seat.location[:]:
        return True
    # Each step of a drag starts from where the marker first was, wherever we have put it since.
    places, unit = (stored.placed, stored.seat.carried), units.scene_unit()
    return seat.shift is not None and any(
        is_at(matrix.translation, seat.shift @ Vector(place), unit) for place in places
    )


def _keep_location(seat: _Seat, edit: CurveEdit) -> None:
    stored = seat.obj.momentum.thing
    spline, parameter, is_reversed = edit.locate(stored.mark)
    lateral = stored.lateral * (-1 if is_reversed else 1)
    seat.location = Location(spline, parameter, lateral, stored.height)
    if seat.kind == "ANCHOR":  # one that an earlier release placed goes by the road's own up
        up = stored.seat.anchor_up if _is_steady(seat) else stored.seat.road_up
        seat.anchor_up, seat.anchor_ahead = Vector(up), Vector(stored.seat.anchor_ahead)


def _is_steady(seat: _Seat) -> bool:
    return any(seat.obj.momentum.thing.seat.anchor_up)


def _follow_turn(seat: _Seat, turn: Matrix, frame: RoadFrame) -> None:
    """A mirror swaps left and right. So does a road that stays upright when it is turned over."""
    for_normals = turn.inverted().transposed()
    up = for_normals @ Vector(seat.obj.momentum.thing.seat.road_up)
    upright = -1 if up.dot(frame.road_up.tolist()) < 0 else 1
    if turn.is_negative != (upright < 0):
        seat.location = seat.location._replace(lateral=-seat.location.lateral)
    if seat.anchor_up is not None:
        seat.anchor_up = (for_normals @ seat.anchor_up).normalized() * upright
        seat.anchor_ahead = turn @ seat.anchor_ahead


def _find_location(seat: _Seat, position: Vector, track: Track) -> None:
    """Takes the location nearest to a position in track space, as exact as it is stored."""
    is_gate, point = seat.kind in GATES, np.array(position, dtype=np.float64)
    found = location_near(track, point, main_only=is_gate)
    offsets = np.array((0, 0) if is_gate else (found.lateral, found.height), dtype=np.float32)
    place = found.spline, locations.as_stored(found.parameter)
    seat.location, seat.is_new = Location(*place, *offsets.tolist()), True


def _measure_anchor(seat: _Seat, frame: RoadFrame, point: Floats) -> None:
    seat.anchor_up = Vector(steady_up(frame))
    axes = steady_axes(frame, np.array(seat.anchor_up, dtype=np.float64))
    lateral, height, ahead = Vector((axes @ (point - frame.position)).round(6))
    seat.location = seat.location._replace(lateral=lateral, height=height)
    seat.anchor_ahead = Vector(axes[2] * ahead)


def _position(seat: _Seat, frame: RoadFrame) -> Floats:
    """Where a marker acts, in track space."""
    if seat.anchor_up is None:
        return frame.position
    up = np.array(seat.anchor_up, dtype=np.float64) if any(seat.anchor_up) else frame.road_up
    offset = np.array(seat.location[2:]) @ steady_axes(frame, up)[:2]
    return frame.position + offset + np.array(seat.anchor_ahead, dtype=np.float64)


def _store_seat(seat: _Seat, edit: CurveEdit, track_matrix: Flat) -> None:
    stored, location = seat.obj.momentum.thing, seat.location
    if seat.is_new:
        locations.set_location(stored.mark, location.spline, location.parameter)
        stored.controls = edit.key
    if location[2:] != (stored.lateral, stored.height):
        stored.lateral, stored.height = location[2:]
    if seat.anchor_up is not None:
        _store(stored.seat, anchor_up=seat.anchor_up, anchor_ahead=seat.anchor_ahead)
    _store_surroundings(seat, track_matrix)


def _store_surroundings(seat: _Seat, track_matrix: Flat) -> None:
    stored = seat.obj.momentum.thing.seat
    if seat.shift or (stored.track_matrix[:] != track_matrix and not any(stored.track_matrix)):
        stored.track_matrix = track_matrix
    if seat.frame:
        _store(stored, road_up=Vector(seat.frame.road_up))
    if seat.kind in GATES:
        _store(stored, gate_scale=_gate_scale(seat.obj))


def _store(group: bpy.types.PropertyGroup, **vectors: Vector) -> None:
    for name, vector in vectors.items():
        if getattr(group, name)[:] != vector[:]:
            setattr(group, name, vector)


def _gate_scale(obj: bpy.types.Object) -> Vector:
    """Its first Delta Scale, in metres. Blender's commands can fold its Scale into a later one."""
    stored = obj.momentum.thing
    known = stored.seat.gate_scale
    return Vector(known) if any(known) else obj.delta_scale * stored.unit


def note_seats(curve: bpy.types.Object, track: Track, edit: CurveEdit) -> None:
    """Notes how the markers of an earlier release stand, before anything can change that."""
    track_matrix = flat(scene_matrix(curve))
    for seat in _seats(curve, unseated(curve), track, edit):
        _store_surroundings(seat, track_matrix)
        stored = seat.obj.momentum.thing
        _store(stored.seat, location=seat.obj.location, carried=Vector(stored.placed))


def unseated(curve: bpy.types.Object) -> list[bpy.types.Object]:
    editable = (obj for obj in markers_of(curve) if obj.is_editable)
    return [obj for obj in editable if not any(obj.momentum.thing.seat.track_matrix)]


def rebase(markers: list[bpy.types.Object], before: Matrix, after: Matrix) -> None:
    """Tells markers that their track's matrix has changed while its road has not moved."""
    for stored in (obj.momentum.thing.seat for obj in markers):
        behind = _shift(flat(before), stored.track_matrix[:]) or Matrix()
        stored.track_matrix = flat(behind @ after)


def _wanted(seat: _Seat, frame: RoadFrame, origin: Vector, current: Matrix) -> Matrix:
    if seat.kind == "ANCHOR":
        wanted = current.copy()
        wanted.translation = origin + Vector(_position(seat, frame))
        return wanted
    scale = _pad_scale(seat) if seat.kind == "PAD" else _gate_scale(seat.obj)
    if seat.kind in GATES:
        scale *= frame.width / GATE_WIDTH
    rotation = road_axes(frame.forward.tolist(), frame.up.tolist())
    return Matrix.LocRotScale(origin + Vector(frame.position.tolist()), rotation, scale)


def _pad_scale(seat: _Seat) -> Vector:
    """As it is drawn, unless a parent has just skewed it."""
    obj, matrix = seat.obj, seat.matrix
    is_by_parent = obj.parent and not (seat.has_stayed or seat.holder)
    if is_by_parent and _is_stretched(_parent_space(obj, matrix)):
        matrix = units.to_metres(obj.matrix_basis)
    scale = matrix.to_scale()
    return -scale if matrix.is_negative else scale


def _parent_space(obj: bpy.types.Object, matrix: Matrix) -> Matrix:
    """All that acts on an object's own transform to give this matrix."""
    return matrix @ obj.matrix_basis.inverted_safe()


def _is_stretched(matrix: Matrix) -> bool:
    sizes = np.linalg.svd(np.array(matrix)[:3, :3], compute_uv=False)
    return bool(sizes[0] > sizes[2] * 1.0001)


def _is_same(a: Matrix, b: Matrix) -> bool:
    """Of matrices in metres."""
    return bool(max(row.length for row in a - b) < slack(a.col[-1]) / 5)


def _move(seat: _Seat, current: Matrix, wanted: Matrix) -> None:
    obj, stored = seat.obj, seat.obj.momentum.thing
    if _is_same(wanted, current):
        if seat.has_stayed and not (seat.is_new or seat.shift):
            _store(stored.seat, location=obj.location)
            return
    elif obj.parent:
        space = _parent_space(obj, units.to_scene(current))
        if seat.kind == "ANCHOR":
            obj.location += space.to_3x3().inverted_safe() @ units.to_scene(
                wanted.translation - current.translation
            )
        elif _is_stretched(space):  # no transform of its own could undo the skew
            obj.matrix_parent_inverse @= space.inverted_safe()
            obj.matrix_basis = units.to_scene(wanted)
        else:
            obj.matrix_basis = space.inverted_safe() @ units.to_scene(wanted)
    else:
        units.set_matrix(obj, wanted)
    marker_models.note(obj)  # no handler hears of a move that is made during a change of frame
    placed = units.to_scene(wanted.translation)
    was_carried = seat.shift and not (seat.is_new or seat.has_stayed)
    stored.placed, stored.seat.location = placed, obj.location
    stored.seat.carried = units.to_scene(seat.matrix.translation) if was_carried else placed


def _turn(obj: bpy.types.Object, current: Matrix, wanted: Matrix) -> None:
    """Lines up with the road a marker of which only the position is held."""
    is_free = _is_same(current.to_3x3(), units.to_metres(obj.matrix_basis).to_3x3())
    if is_free and not obj.animation_data and not _is_same(wanted.to_3x3(), current.to_3x3()):
        turned = units.to_scene(wanted)
        turned.translation = obj.matrix_basis.translation
        obj.matrix_basis = turned


def read_markers(scene: bpy.types.Scene, curve: bpy.types.Object, track: Track) -> Markers:
    """The track's markers, each where the next rebuild would put it. Nothing is written. One that
    cannot act where it is drawn is refused.

    Every anchor in the scene serves every track. Of several start lines, the first counts.
    """
    edit = locations.follow_edit(curve, markers_of(curve))
    markers, faults = _read_markers(scene, curve, track, edit)
    if faults:
        raise MomentumError(faults[0])
    return markers


def _read_markers(
    scene: bpy.types.Scene, curve: bpy.types.Object, track: Track, edit: CurveEdit
) -> tuple[Markers, list[str]]:
    origin = world_matrix(curve).translation
    markers = sorted(markers_in(scene.objects), key=lambda obj: obj.name_full)
    following = set(markers_of(curve))
    own = [obj for obj in markers if obj in following]
    seats = {seat.obj: seat for seat in _seats(curve, own, track, edit) if seat.frame}
    gates: dict[str, list[float]] = defaultdict(list)
    models = marker_models.models_of(seats)
    anchors, pads, faults = [], [], []
    for obj in markers:
        seat = seats.get(obj)
        if seat is None or seat.frame is None:
            if kind_of(obj) == "ANCHOR":
                anchors.append((world_matrix(obj).translation - origin).to_tuple())
        elif seat.kind == "ANCHOR":
            anchors.append(Vector(_position(seat, seat.frame)).to_tuple())
        else:
            frame, model = seat.frame, models[obj]
            fault = _astray(seat.matrix, frame, origin) if seat.holder else ""
            fault = fault and f"is held {fault} by {seat.holder}; free it, or put it on the road"
            if seat.kind == "PAD":
                pad, own_fault = _pad(seat, frame, model, track, origin)
                pads.append(pad)
            else:
                own_fault = marker_models.fault_of(model, seat.kind)
                gates[seat.kind] += [frame.distance] * (frame.path is track.main)
            if fault or own_fault:
                faults.append(f"{obj.name} {fault or own_fault}")
    laid_out = lay_out_markers(
        track,
        start=next(iter(gates["START"]), None),
        checkpoints=gates["CHECKPOINT"],
        pads=pads,
        anchors=anchors,
        checkpoint_spacing=curve.momentum.checkpoint_spacing,
        hook_range=scene.momentum.car.hook_range,
    )
    return laid_out, faults


def _pad(
    seat: _Seat, frame: RoadFrame, model: marker_models.Model, track: Track, origin: Vector
) -> tuple[Pad, str]:
    """A pad acts on the rectangle that its mesh covers. Also gives its fault, if it has one."""
    scale = _pad_scale(seat)
    fault = marker_models.fault_of(model, "PAD", min(scale.x, scale.y, 1))
    if any(model.seat) and not fault:
        drawn = seat.matrix if seat.holder else _wanted(seat, frame, origin, seat.matrix)
        drawn = drawn @ Matrix.Translation(model.seat)
        middle = np.array(drawn.translation - origin, dtype=np.float64)
        frame = frame_at(track, location_near(track, middle), on_surface=True) or frame
        if astray := _astray(drawn, frame, origin):
            fault = f"has its mesh {astray}; {marker_models.RECENTRE}"
        _, forward, up = np.array(drawn.to_3x3().normalized(), dtype=np.float64).T
        frame = frame._replace(forward=forward, up=up)
    return pad_at(frame, (model.size.x * scale.x, model.size.y * scale.y)), fault


def _astray(drawn: Matrix, frame: RoadFrame, origin: Vector) -> str:
    """How what is drawn with a matrix differs from a place on the road, if it does."""
    if (distance := (drawn.translation - origin - Vector(frame.position)).length) > ASTRAY:
        return f"{distance:,.1f} m from its place on the road"
    axes = drawn.to_3x3().normalized().col
    is_askew = min(axes[1].dot(frame.forward), axes[2].dot(frame.up)) < ASKEW
    return "at an angle to the road" if is_askew else ""


def last_built(scene: bpy.types.Scene, curve: bpy.types.Object) -> tuple[Track, Markers] | None:
    """The last track that could be built, and its markers. It is quick enough for drawing."""
    memory = track_memory.by_track.get(curve.session_uid)
    if not (memory and memory.track):
        return None
    if memory.markers is None:
        memory.markers, _ = _read_markers(scene, curve, memory.track, locations.unedited(curve))
    return memory.track, memory.markers


def make_gates(
    scene: bpy.types.Scene, curve: bpy.types.Object, track: Track, collection: bpy.types.Collection
) -> None:
    """Replaces the automatic checkpoints with markers."""
    every = read_markers(scene, curve, track).checkpoints
    curve.momentum.checkpoint_spacing = 0
    placed = read_markers(scene, curve, track).checkpoints
    automatic = np.array([distance for distance in every if distance not in placed])
    origin, main = world_matrix(curve).translation, track.main
    for position in main.at(main.stations(automatic)).position:
        add_marker("CHECKPOINT", origin + Vector(position), curve, collection)
