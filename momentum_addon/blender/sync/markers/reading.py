"""Reads a track's markers for its course, and refuses one that cannot act where it is drawn."""

from collections.abc import Iterable

import bpy
import numpy as np
from mathutils import Matrix, Vector

from ....common.findings import MomentumError
from ....course.markers import lay_out_markers, pad_at
from ....sim.base.vec import Vec
from ....sim.road.markers import BOOST_PAD, Markers, Pad
from ....track.build import Track
from ....track.placing import (
    RoadFrame,
    frame_at,
    location_near,
)
from ...base.curves import world_matrix
from .. import locations, track_memory
from ..locations import CurveEdit
from ..marker_lists import following, kind_of, markers_in, markers_of
from . import models
from .followers import still_settled
from .seats import (
    GATES,
    Seat,
    acting_position,
    find_seats,
    pad_scale,
    wanted_matrix,
)
from .settling import add_marker

ASTRAY = 0.5  # m from where it would act, beyond which a marker that cannot be moved is refused
ASKEW = 0.95  # the cosine of the angle to the road beyond which it is refused too

Seats = dict[bpy.types.Object, Seat]


def read_markers(scene: bpy.types.Scene, curve: bpy.types.Object, track: Track) -> Markers:
    """The track's markers, each where the next rebuild would put it. Nothing is written. One that
    cannot act where it is drawn is refused.

    Every anchor in the scene serves every track. Of several start lines, the first counts.
    """
    edit = locations.follow_edit(curve, markers_of(curve))
    markers, faults, _ = _read_markers(scene, curve, track, edit)
    if faults:
        raise MomentumError(faults[0])
    return markers


def anchors_of(scene: bpy.types.Scene, curve: bpy.types.Object, track: Track) -> tuple[Vec, ...]:
    """Where the next rebuild would put every anchor of the scene. None is refused."""
    anchors = _anchors_in(scene)
    edit = locations.follow_edit(curve, following(curve, anchors))
    return tuple(_positions(curve, anchors, _seats(curve, anchors, track, edit)))


def read_places(
    scene: bpy.types.Scene, curve: bpy.types.Object, track: Track
) -> dict[bpy.types.Object, float]:
    """For each marker that acts: a gate's distance, or a pad's or anchor's index among its kind."""
    return _read_markers(scene, curve, track, locations.follow_edit(curve, markers_of(curve)))[2]


def _read_markers(
    scene: bpy.types.Scene, curve: bpy.types.Object, track: Track, edit: CurveEdit
) -> tuple[Markers, list[str], dict[bpy.types.Object, float]]:
    """Returns the markers, a message for each that cannot act, and what `read_places` gives."""
    origin, markers = world_matrix(curve).translation, _by_name(markers_in(scene.objects))
    seats = _seats(curve, markers, track, edit)
    anchors = [obj for obj in markers if kind_of(obj) == "ANCHOR"]
    drawn = models.models_of(seats)
    pads: list[Pad] = []
    faults: list[str] = []
    places: dict[bpy.types.Object, float] = {obj: number for number, obj in enumerate(anchors)}
    for obj, seat in seats.items():
        if seat.kind == "ANCHOR" or not (frame := seat.frame):
            continue
        fault = _astray(seat.matrix, frame, origin) if seat.holder else ""
        fault = fault and f"is held {fault} by {seat.holder}; free it, or put it on the road"
        if seat.kind == "PAD":
            pad, own_fault = _pad(seat, frame, drawn[obj], track, origin)
            places[obj], stored = len(pads), obj.momentum.thing
            kind = stored.pad_kind.strip() or BOOST_PAD
            pads.append(pad._replace(kind=kind, boosts=stored.boosts))
        else:
            own_fault = models.fault_of(drawn[obj], seat.kind)
            if frame.path is track.main:
                places[obj] = frame.distance
        if fault or own_fault:
            faults.append(f"{obj.name} {fault or own_fault}")
    positions, spacing = _positions(curve, anchors, seats), curve.momentum.checkpoint_spacing
    return _laid_out(scene, track, seats, pads, positions, spacing), faults, places


def _by_name(markers: Iterable[bpy.types.Object]) -> list[bpy.types.Object]:
    return sorted(markers, key=lambda obj: obj.name_full)


def _anchors_in(scene: bpy.types.Scene) -> list[bpy.types.Object]:
    return _by_name(obj for obj in markers_in(scene.objects) if kind_of(obj) == "ANCHOR")


def _seats(
    curve: bpy.types.Object, markers: list[bpy.types.Object], track: Track, edit: CurveEdit
) -> Seats:
    """The seats of the markers among these that follow a track, and whose road is not gone."""
    seats = find_seats(curve, following(curve, markers), track, edit)
    return {seat.obj: seat for seat in seats if seat.frame}


def _positions(curve: bpy.types.Object, anchors: list[bpy.types.Object], seats: Seats) -> list[Vec]:
    """Where each anchor acts, in track space. One that has no seat acts where it stands."""
    origin, found = world_matrix(curve).translation, []
    for obj in anchors:
        if (seat := seats.get(obj)) and seat.frame:
            found.append(Vector(acting_position(seat, seat.frame)).to_tuple())
        else:
            found.append((world_matrix(obj).translation - origin).to_tuple())
    return found


def _laid_out(
    scene: bpy.types.Scene,
    track: Track,
    seats: Seats,
    pads: list[Pad],
    anchors: list[Vec],
    spacing: float,
) -> Markers:
    return lay_out_markers(
        track,
        start=next(iter(_distances(seats.values(), "START", track)), None),
        checkpoints=_distances(seats.values(), "CHECKPOINT", track),
        pads=pads,
        anchors=anchors,
        checkpoint_spacing=spacing,
        hook_range=scene.momentum.car.hook_range,
    )


def _distances(seats: Iterable[Seat], kind: str, track: Track) -> list[float]:
    """Meters along the main line to each gate of one kind that is on it."""
    frames = (seat.frame for seat in seats if seat.kind == kind)
    return [frame.distance for frame in frames if frame and frame.path is track.main]


def start_of(
    curve: bpy.types.Object, markers: list[bpy.types.Object], track: Track
) -> float | None:
    """Meters along the main line to the start line, if the user has placed one. The track's
    stored locations must be up to date."""
    lines = _by_name(obj for obj in markers if kind_of(obj) == "START")
    seats = find_seats(curve, lines, track, locations.unedited(curve))
    return next(iter(_distances(seats, "START", track)), None)


def _pad(
    seat: Seat, frame: RoadFrame, model: models.Model, track: Track, origin: Vector
) -> tuple[Pad, str]:
    """Returns a pad that acts on the rectangle that its mesh covers, and any fault of it."""
    scale = pad_scale(seat)
    fault = models.fault_of(model, "PAD", min(scale.x, scale.y, 1))
    if any(model.seat) and not fault:
        drawn = seat.matrix if seat.holder else wanted_matrix(seat, frame, origin, seat.matrix)
        drawn = drawn @ Matrix.Translation(model.seat)
        middle = np.array(drawn.translation - origin, dtype=np.float64)
        frame = frame_at(track, location_near(track, middle), on_surface=True) or frame
        if astray := _astray(drawn, frame, origin):
            fault = f"has its mesh {astray}; {models.RECENTER}"
        _, forward, up = np.array(drawn.to_3x3().normalized(), dtype=np.float64).T
        frame = frame._replace(forward=forward, up=up)
    return pad_at(frame, (model.size.x * scale.x, model.size.y * scale.y)), fault


def _astray(drawn: Matrix, frame: RoadFrame, origin: Vector) -> str:
    """Says how a marker that is drawn with this matrix misses its place, if it does."""
    if (distance := (drawn.translation - origin - Vector(frame.position)).length) > ASTRAY:
        return f"{distance:,.1f} m from its place on the road"
    axes = drawn.to_3x3().normalized().col
    is_askew = min(axes[1].dot(frame.forward), axes[2].dot(frame.up)) < ASKEW
    return "at an angle to the road" if is_askew else ""


def last_built(scene: bpy.types.Scene, curve: bpy.types.Object) -> tuple[Track, Markers] | None:
    """The last track that could be built, and its markers, which are read once for each build."""
    memory = track_memory.by_track.get(curve.session_uid)
    if not (memory and memory.track):
        return None
    if memory.markers is None:
        memory.markers, _, _ = _read_markers(scene, curve, memory.track, locations.unedited(curve))
    return memory.track, memory.markers


def gates_as_built(
    scene: bpy.types.Scene, curve: bpy.types.Object, track: Track, spacing: float
) -> Markers:
    """The start, the grid and the checkpoints of the track as it was last built, for drawing. No
    pad is read. With a `spacing` of 0, nothing of the rest of the road or the scene is either."""
    known = track_memory.of(curve).gates
    if spacing not in known:
        edit, settled = locations.unedited(curve), still_settled(curve)
        own = settled.gates.values() if settled else markers_of(curve)
        here = (obj for obj in own if obj.visible_get() or scene in obj.users_scene)
        gates = _by_name(obj for obj in here if kind_of(obj) in GATES)
        seats = {seat.obj: seat for seat in find_seats(curve, gates, track, edit)}
        anchors = _anchors_in(scene) if spacing else []
        positions = _positions(curve, anchors, _seats(curve, anchors, track, edit))
        known[spacing] = _laid_out(scene, track, seats, [], positions, spacing)
    return known[spacing]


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
