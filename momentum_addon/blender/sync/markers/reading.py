"""Reads a track's markers for its course, and refuses one that cannot act where it is drawn."""

from collections import defaultdict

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
from ..marker_lists import kind_of, markers_in, markers_of
from . import models
from .seats import (
    Seat,
    acting_position,
    find_seats,
    pad_scale,
    wanted_matrix,
)
from .settling import add_marker

ASTRAY = 0.5  # m from where it would act, beyond which a marker that cannot be moved is refused
ASKEW = 0.95  # the cosine of the same for its direction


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
    """Every anchor, where the next rebuild would put it. No marker is refused."""
    edit = locations.follow_edit(curve, markers_of(curve))
    return _read_markers(scene, curve, track, edit)[0].anchors


def read_places(
    scene: bpy.types.Scene, curve: bpy.types.Object, track: Track
) -> dict[bpy.types.Object, float]:
    """Of each marker that acts: a gate's distance, or a pad's or anchor's index among its kind."""
    return _read_markers(scene, curve, track, locations.follow_edit(curve, markers_of(curve)))[2]


def _read_markers(
    scene: bpy.types.Scene, curve: bpy.types.Object, track: Track, edit: CurveEdit
) -> tuple[Markers, list[str], dict[bpy.types.Object, float]]:
    origin = world_matrix(curve).translation
    markers = sorted(markers_in(scene.objects), key=lambda obj: obj.name_full)
    following = set(markers_of(curve))
    own = [obj for obj in markers if obj in following]
    seats = {seat.obj: seat for seat in find_seats(curve, own, track, edit) if seat.frame}
    gates: dict[str, list[float]] = defaultdict(list)
    drawn = models.models_of(seats)
    anchors: list[Vec] = []
    pads: list[Pad] = []
    faults: list[str] = []
    places: dict[bpy.types.Object, float] = {}
    for obj in markers:
        seat = seats.get(obj)
        if seat is None or seat.frame is None:
            if kind_of(obj) == "ANCHOR":
                places[obj] = len(anchors)
                anchors.append((world_matrix(obj).translation - origin).to_tuple())
        elif seat.kind == "ANCHOR":
            places[obj] = len(anchors)
            anchors.append(Vector(acting_position(seat, seat.frame)).to_tuple())
        else:
            frame, model = seat.frame, drawn[obj]
            fault = _astray(seat.matrix, frame, origin) if seat.holder else ""
            fault = fault and f"is held {fault} by {seat.holder}; free it, or put it on the road"
            if seat.kind == "PAD":
                pad, own_fault = _pad(seat, frame, model, track, origin)
                places[obj], stored = len(pads), obj.momentum.thing
                kind = stored.pad_kind.strip() or BOOST_PAD
                pads.append(pad._replace(kind=kind, boosts=stored.boosts))
            else:
                own_fault = models.fault_of(model, seat.kind)
                if frame.path is track.main:
                    gates[seat.kind].append(frame.distance)
                    places[obj] = frame.distance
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
    return laid_out, faults, places


def start_of(
    curve: bpy.types.Object, markers: list[bpy.types.Object], track: Track
) -> float | None:
    """Meters along the main line to the start line, if the user has placed one. The track's
    stored locations must be up to date."""
    lines = sorted((obj for obj in markers if kind_of(obj) == "START"), key=lambda o: o.name_full)
    frames = (seat.frame for seat in find_seats(curve, lines, track, locations.unedited(curve)))
    return next((frame.distance for frame in frames if frame and frame.path is track.main), None)


def _pad(
    seat: Seat, frame: RoadFrame, model: models.Model, track: Track, origin: Vector
) -> tuple[Pad, str]:
    """A pad acts on the rectangle that its mesh covers. Also gives its fault, if it has one."""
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
        memory.markers, _, _ = _read_markers(scene, curve, memory.track, locations.unedited(curve))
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
