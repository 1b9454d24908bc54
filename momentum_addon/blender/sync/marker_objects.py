"""Start lines, checkpoints, boost pads and anchors: ordinary objects that keep to their road."""

from collections import defaultdict

import bpy
import numpy as np
from mathutils import Matrix, Vector

from ...course.markers import PAD_SIZE, lay_out_markers, pad_at
from ...sim.road.markers import Markers
from ...track.build import Track
from ...track.placing import Location, RoadFrame, frames_at, location_near
from ..base import units
from ..base.curves import road_axes, world_matrix
from ..look.marker_meshes import GATE_WIDTH, beacon, marker_mesh
from ..properties.track_items import MARKER_KINDS
from . import locations, track_memory
from .locations import CurveEdit
from .marker_lists import kind_of, markers_in, markers_of, track_of

__all__ = ["kind_of", "markers_in", "markers_of", "track_of"]

GATES = ("START", "CHECKPOINT")
MOVED = 0.002  # m, and as much again for each 10 km out, where float32 is coarser


def add_marker(
    kind: str, position: Vector, curve: bpy.types.Object | None, collection: bpy.types.Collection
) -> bpy.types.Object:
    """Makes a marker at a position in metres. It settles on the road at the next rebuild."""
    name = next(label for identifier, label, *_ in MARKER_KINDS if identifier == kind)
    obj = bpy.data.objects.new(name, None if kind == "ANCHOR" else marker_mesh(kind))
    if kind == "ANCHOR":
        obj.empty_display_type, obj.empty_display_size = "SPHERE", 2.0
        obj.instance_type, obj.instance_collection = "COLLECTION", beacon()
    units.set_position(obj, position)
    _keep_size(obj)
    obj.momentum.thing.kind, obj.momentum.thing.track = kind, curve
    collection.objects.link(obj)
    return obj


def _keep_size(obj: bpy.types.Object) -> None:
    """A marker's mesh is in metres. Delta Scale converts that, which leaves Scale to the user."""
    stored, unit = obj.momentum.thing, units.scene_unit()
    if stored.unit != unit:
        obj.delta_scale *= stored.unit / unit
        stored.unit = unit


def settle(
    curve: bpy.types.Object, markers: list[bpy.types.Object], track: Track, origin: Vector
) -> None:
    """Puts each marker on its road. The track's stored locations must be up to date."""
    for obj in markers:
        _keep_size(obj)
    matrices = [world_matrix(obj) for obj in markers]  # before a write makes Blender re-evaluate
    edit, found, moved = locations.unedited(curve), [], []
    for obj, matrix in zip(markers, matrices, strict=True):
        stored, location = obj.momentum.thing, _kept_location(obj, matrix, curve, edit)
        if location is None:
            location = _nearest_location(obj, matrix.translation - origin, track)
            locations.set_location(stored.mark, location.spline, location.parameter)
            stored.lateral, stored.height = location.lateral, location.height
            stored.controls, stored.placed = edit.key, units.to_scene(matrix.translation)
            moved.append(stored.mark)
        found.append(location)
    locations.store_positions(curve, moved, track)
    for obj, matrix, frame in zip(markers, matrices, _frames(track, markers, found), strict=True):
        if frame:
            wanted = _matrix(obj, frame, origin, matrix)
            if np.abs(np.array(wanted - matrix)).max() > _slack(matrix) / 10:
                units.set_matrix(obj, wanted)
                obj.momentum.thing.placed = units.to_scene(wanted.translation)


def _kept_location(
    obj: bpy.types.Object, matrix: Matrix, curve: bpy.types.Object, edit: CurveEdit
) -> Location | None:
    """Where a marker follows its road to. None if it is new, or the user has moved it."""
    stored = obj.momentum.thing
    shift = matrix.translation - units.to_metres(Vector(stored.placed))
    if not edit.is_located(obj, curve) or shift.length > _slack(matrix):
        return None
    spline, parameter, is_reversed = edit.locate(stored.mark)
    return Location(spline, parameter, stored.lateral * (-1 if is_reversed else 1), stored.height)


def _nearest_location(obj: bpy.types.Object, position: Vector, track: Track) -> Location:
    """The location that a marker takes at a position in track space, as exact as it is stored."""
    is_gate = kind_of(obj) in GATES
    found = location_near(track, np.array(position, dtype=np.float64), main_only=is_gate)
    offsets = np.array((0, 0) if is_gate else (found.lateral, found.height), dtype=np.float32)
    return Location(found.spline, locations.as_stored(found.parameter), *offsets.tolist())


def _slack(matrix: Matrix) -> float:
    return MOVED * (1 + matrix.translation.length / 10_000)


def _frames(
    track: Track, markers: list[bpy.types.Object], found: list[Location]
) -> list[RoadFrame | None]:
    return frames_at(track, found, [kind_of(obj) == "PAD" for obj in markers])


def _matrix(obj: bpy.types.Object, frame: RoadFrame, origin: Vector, current: Matrix) -> Matrix:
    kind = obj.momentum.thing.kind
    _, rotation, scale = current.decompose()
    if kind != "ANCHOR":
        rotation = road_axes(frame.forward, frame.up)
    if kind in GATES:
        scale = units.to_metres(obj.delta_scale) * (frame.width / GATE_WIDTH)
    return Matrix.LocRotScale(origin + Vector(frame.position), rotation, scale)


def read_markers(scene: bpy.types.Scene, curve: bpy.types.Object, track: Track) -> Markers:
    """The track's markers, each where the next rebuild would put it. Nothing is written.

    Every anchor in the scene serves every track. Of several start lines, the first counts.
    """
    return _read_markers(scene, curve, track, locations.follow_edit(curve, markers_of(curve)))


def _read_markers(
    scene: bpy.types.Scene, curve: bpy.types.Object, track: Track, edit: CurveEdit
) -> Markers:
    origin = world_matrix(curve).translation
    markers = sorted(markers_in(scene.objects), key=lambda obj: obj.name_full)
    following = set(markers_of(curve))
    own = {obj: world_matrix(obj) for obj in markers if obj in following}
    own_locations = [
        _kept_location(obj, matrix, curve, edit)
        or _nearest_location(obj, matrix.translation - origin, track)
        for obj, matrix in own.items()
    ]
    frames = dict(zip(own, _frames(track, list(own), own_locations), strict=True))
    found: dict[str, list[tuple[bpy.types.Object, RoadFrame]]] = defaultdict(list)
    anchors = []
    for obj in markers:
        kind, frame = kind_of(obj), frames.get(obj)
        if kind == "ANCHOR":
            position = Vector(frame.position) if frame else world_matrix(obj).translation - origin
            anchors.append(position.to_tuple())
        elif frame and (kind == "PAD" or frame.path is track.main):
            found[kind].append((obj, frame))
    return lay_out_markers(
        track,
        start=next((frame.distance for _, frame in found["START"]), None),
        checkpoints=[frame.distance for _, frame in found["CHECKPOINT"]],
        pads=[
            pad_at(frame, (PAD_SIZE[0] * abs(obj.scale.x), PAD_SIZE[1] * abs(obj.scale.y)))
            for obj, frame in found["PAD"]
        ],
        anchors=anchors,
        checkpoint_spacing=curve.momentum.checkpoint_spacing,
        hook_range=scene.momentum.car.hook_range,
    )


def last_built(scene: bpy.types.Scene, curve: bpy.types.Object) -> tuple[Track, Markers] | None:
    """The last track that could be built, and its markers. It is quick enough for drawing."""
    memory = track_memory.by_track.get(curve.session_uid)
    if not (memory and memory.track):
        return None
    if memory.markers is None:
        memory.markers = _read_markers(scene, curve, memory.track, locations.unedited(curve))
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
