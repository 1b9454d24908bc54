"""Works out where each marker belongs: on its stretch of road, unless the user has moved it."""

from dataclasses import dataclass
from functools import lru_cache

import bpy
import numpy as np
from mathutils import Matrix, Vector

from ....common.arrays import Floats
from ....track.build import Track
from ....track.placing import (
    Location,
    RoadFrame,
    frames_at,
    location_near,
    steady_axes,
    steady_up,
)
from ...base import units
from ...base.curves import road_axes, scene_matrix, world_matrix
from ...base.transforms import is_near, parents_of
from ...look.marker_meshes import GATE_WIDTH
from .. import locations, ownership
from ..locations import CurveEdit
from .models import Flat, flat, is_at, slack, square

GATES = ("START", "CHECKPOINT")
TRANSFORM = ("location", "rotation", "scale", "delta_")  # the starts of transform paths
UNTURNED = Matrix.Identity(3)


@dataclass(slots=True)
class Seat:
    """Where a marker belongs now."""

    obj: bpy.types.Object
    kind: str
    matrix: Matrix  # as it stands, in meters
    location: Location
    holder: str = ""  # what keeps it from being moved, if anything does
    is_new: bool = False  # whether `location` was found afresh
    has_stayed: bool = False  # whether it is still where it was last put
    shift: Matrix | None = None  # how its track has moved since then, in the scene's units
    frame: RoadFrame | None = None  # an anchor's is on the center line
    anchor_up: Vector | None = None
    anchor_ahead: Vector | None = None


def find_seats(
    curve: bpy.types.Object, markers: list[bpy.types.Object], track: Track, edit: CurveEdit
) -> list[Seat]:
    """Finds a seat for each marker: its stored location, or the nearest road if it was moved."""
    if not markers:
        return []
    now, parents, unit = flat(scene_matrix(curve)), parents_of(curve), units.scene_unit()
    origin, to_meters = world_matrix(curve).translation, units.to_meters(Matrix())
    cleared = _cleared_together(curve, markers, now)
    seats = []
    for obj in markers:
        stored, matrix = obj.momentum.thing, scene_matrix(obj)
        seat = Seat(obj, stored.kind, to_meters @ matrix, Location(0, 0.0))
        seat.holder = "being the track's parent" if obj in parents else _holder(obj, matrix)
        seat.shift = shift_between(stored.seat.track_matrix[:], now)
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
                seat, seat.frame, standing if seat.is_new else acting_position(seat, seat.frame)
            )
    return seats


def _find_frames(seats: list[Seat], track: Track) -> None:
    places = [Location(*s.location[:2]) if s.kind == "ANCHOR" else s.location for s in seats]
    frames = frames_at(track, places, [seat.kind == "PAD" for seat in seats])
    for seat, frame in zip(seats, frames, strict=True):
        seat.frame = frame


@lru_cache(maxsize=8)
def shift_between(then: Flat, now: Flat) -> Matrix | None:
    """The matrix by which a track has moved. None if it has not, or was scaled to zero."""
    if then == now or not (square(then).determinant() and square(now).determinant()):
        return None
    a, b = square(then), square(now)
    if a.to_3x3() == b.to_3x3():
        return Matrix.Translation(b.translation - a.translation)
    return b @ a.inverted()


def _holder(obj: bpy.types.Object, matrix: Matrix) -> str:
    """Names what would overrule a new transform of a marker. It is empty if nothing would."""
    if animation := obj.animation_data:
        if any(d.data_path.startswith(TRANSFORM) and not d.mute for d in animation.drivers):
            return "a driver"
        if animation.action and obj.parent and is_stretched(parent_space(obj, matrix)):
            return "its keys, under a parent with uneven scale"
    if acting := [each.name for each in obj.constraints if each.enabled and each.influence]:
        space = scene_matrix(obj.parent) @ obj.matrix_parent_inverse if obj.parent else Matrix()
        if not is_same(*(units.to_meters(each) for each in (space @ obj.matrix_basis, matrix))):
            return f"its {acting[-1]} constraint"
    return ""


def _cleared_together(
    curve: bpy.types.Object, markers: list[bpy.types.Object], now: Flat
) -> list[bpy.types.Object]:
    """The markers that Clear Location has sent to the origin, with their track or with each other.
    They go back to their seats, while one that was sent alone counts as moved."""
    at_origin = (obj for obj in markers if not obj.location.length_squared)
    cleared = [obj for obj in at_origin if any(obj.momentum.thing.seat.location)]
    if len(cleared) != 1:
        return cleared
    has_moved = shift_between(cleared[0].momentum.thing.seat.track_matrix[:], now)
    return cleared if has_moved and not any(curve.location) else []


def _was_carried(seat: Seat, matrix: Matrix, curve: bpy.types.Object) -> bool:
    """Whether a marker has moved together with its track."""
    obj, stored = seat.obj, seat.obj.momentum.thing
    is_on_track = obj.parent and (obj.parent == curve or ownership.is_generated(obj.parent))
    if is_on_track and obj.location[:] == stored.seat.location[:]:
        return True
    # Each step of a drag starts from where the marker first was, wherever we have put it since.
    places, unit = (stored.placed, stored.seat.carried), units.scene_unit()
    return seat.shift is not None and any(
        is_at(matrix.translation, seat.shift @ Vector(place), unit) for place in places
    )


def _keep_location(seat: Seat, edit: CurveEdit) -> None:
    stored = seat.obj.momentum.thing
    spline, parameter, is_reversed = edit.locate(stored.mark)
    lateral = stored.lateral * (-1 if is_reversed else 1)
    seat.location = Location(spline, parameter, lateral, stored.height)
    if seat.kind == "ANCHOR":  # an earlier release measured anchors by the road's own up
        up = stored.seat.anchor_up if _is_steady(seat) else stored.seat.road_up
        seat.anchor_up, seat.anchor_ahead = Vector(up), Vector(stored.seat.anchor_ahead)


def _is_steady(seat: Seat) -> bool:
    """Whether an anchor is measured by an up that does not bank with the road."""
    return any(seat.obj.momentum.thing.seat.anchor_up)


def _follow_turn(seat: Seat, turn: Matrix, frame: RoadFrame) -> None:
    """Keeps a marker on its side of the road when the track is turned. A mirror swaps left and
    right, and so does a road that stays upright when it is turned over."""
    for_normals = turn.inverted().transposed()
    up = for_normals @ Vector(seat.obj.momentum.thing.seat.road_up)
    upright = -1 if up.dot(frame.road_up.tolist()) < 0 else 1
    if turn.is_negative != (upright < 0):
        seat.location = seat.location._replace(lateral=-seat.location.lateral)
    if seat.anchor_up is not None:
        seat.anchor_up = (for_normals @ seat.anchor_up).normalized() * upright
        seat.anchor_ahead = turn @ seat.anchor_ahead


def _find_location(seat: Seat, position: Vector, track: Track) -> None:
    """Seats a marker at the road nearest to a position in track space, rounded as it is stored."""
    is_gate, point = seat.kind in GATES, np.array(position, dtype=np.float64)
    found = location_near(track, point, main_only=is_gate)
    offsets = np.array((0, 0) if is_gate else (found.lateral, found.height), dtype=np.float32)
    place = found.spline, locations.as_stored(found.parameter)
    seat.location, seat.is_new = Location(*place, *offsets.tolist()), True


def _measure_anchor(seat: Seat, frame: RoadFrame, point: Floats) -> None:
    """Gives a seat the offsets from the road that put its anchor at a point."""
    seat.anchor_up = Vector(steady_up(frame))
    axes = steady_axes(frame, np.array(seat.anchor_up, dtype=np.float64))
    lateral, height, ahead = Vector((axes @ (point - frame.position)).round(6))
    seat.location = seat.location._replace(lateral=lateral, height=height)
    seat.anchor_ahead = Vector(axes[2] * ahead)


def acting_position(seat: Seat, frame: RoadFrame) -> Floats:
    """Where a marker acts, in track space."""
    if seat.anchor_up is None:
        return frame.position
    up = np.array(seat.anchor_up, dtype=np.float64) if any(seat.anchor_up) else frame.road_up
    offset = np.array(seat.location[2:]) @ steady_axes(frame, up)[:2]
    return frame.position + offset + np.array(seat.anchor_ahead, dtype=np.float64)


def wanted_matrix(seat: Seat, frame: RoadFrame, origin: Vector, current: Matrix) -> Matrix:
    """The world matrix, in meters, that puts a marker on its seat."""
    if seat.kind == "ANCHOR":
        wanted = current.copy()
        wanted.translation = origin + Vector(acting_position(seat, frame))
        return wanted
    scale = pad_scale(seat) if seat.kind == "PAD" else gate_scale(seat.obj)
    if seat.kind in GATES:
        scale *= frame.width / GATE_WIDTH
    rotation = road_axes(frame.forward.tolist(), frame.up.tolist())
    return Matrix.LocRotScale(origin + Vector(frame.position.tolist()), rotation, scale)


def gate_scale(obj: bpy.types.Object) -> Vector:
    """A gate's own scale, apart from the road's width: its Delta Scale when it was first settled.
    A later one may include its Scale, which some of Blender's commands fold in."""
    stored = obj.momentum.thing
    known = stored.seat.gate_scale
    return Vector(known) if any(known) else obj.delta_scale * stored.unit


def pad_scale(seat: Seat) -> Vector:
    """A pad's scale as it is drawn, or its own scale if a parent has just skewed it."""
    obj, matrix = seat.obj, seat.matrix
    is_by_parent = obj.parent and not (seat.has_stayed or seat.holder)
    if is_by_parent and is_stretched(parent_space(obj, matrix)):
        matrix = units.to_meters(obj.matrix_basis)
    scale = matrix.to_scale()
    return -scale if matrix.is_negative else scale


def parent_space(obj: bpy.types.Object, matrix: Matrix) -> Matrix:
    """The part of an object's world matrix that is not its own transform."""
    return matrix @ obj.matrix_basis.inverted_safe()


def is_stretched(matrix: Matrix) -> bool:
    """Whether a matrix scales some directions more than others."""
    sizes = np.linalg.svd(np.array(matrix)[:3, :3], compute_uv=False)
    return bool(sizes[0] > sizes[2] * 1.0001)


def is_same(a: Matrix, b: Matrix) -> bool:
    """Whether two matrices in meters differ by no more than rounding."""
    limit = slack(a.col[-1]) / 5
    return is_near(a, b, limit, limit)
