"""Start lines, checkpoints, boost pads and anchors: ordinary objects that keep to their road."""

from collections.abc import Iterable

import bpy
import numpy as np
from mathutils import Matrix, Vector

from ...course.markers import PAD_SIZE, Markers, Pad, lay_out_markers
from ...track.build import Track
from ...track.placing import Location, RoadFrame, frames_at, location_near
from ..base import units
from ..base.curves import road_axes, world_matrix
from ..look.marker_meshes import GATE_WIDTH, beacon, marker_mesh
from ..properties.track_items import MARKER_KINDS
from . import track_memory
from .locations import StoredLocation, parameter_of, set_location

GATES = ("START", "CHECKPOINT")
MOVED = 0.002  # m, and as much again for each 10 km out, where float32 is coarser


def kind_of(obj: bpy.types.Object) -> str:
    # Reading `momentum` would add it to every object in the file.
    return obj.momentum.thing.kind if obj.is_property_set("momentum") else "NONE"


def markers_in(objects: Iterable[bpy.types.Object]) -> list[bpy.types.Object]:
    return [obj for obj in objects if kind_of(obj) != "NONE"]


def markers_of(curve: bpy.types.Object) -> list[bpy.types.Object]:
    found = (obj for obj in markers_in(bpy.data.objects) if obj.momentum.thing.track == curve)
    return [obj for obj in found if obj.users_collection]


def add_marker(
    kind: str, location: Vector, curve: bpy.types.Object | None, collection: bpy.types.Collection
) -> bpy.types.Object:
    """It settles on the road at the next rebuild."""
    name = next(label for identifier, label, *_ in MARKER_KINDS if identifier == kind)
    obj = bpy.data.objects.new(name, None if kind == "ANCHOR" else marker_mesh(kind))
    if kind == "ANCHOR":
        obj.empty_display_type, obj.empty_display_size = "SPHERE", 2.0
        obj.instance_type, obj.instance_collection = "COLLECTION", beacon()
    obj.location = units.to_scene(location)
    _keep_size(obj)
    obj.momentum.thing.kind, obj.momentum.thing.track = kind, curve
    collection.objects.link(obj)
    return obj


def _keep_size(obj: bpy.types.Object) -> None:
    """Its mesh is in metres. Delta Scale converts that, which leaves Scale to the user."""
    thing, unit = obj.momentum.thing, units.scene_unit()
    if thing.unit != unit:
        obj.delta_scale *= thing.unit / unit
        thing.unit = unit


def settle(
    curve: bpy.types.Object, things: list[bpy.types.Object], track: Track, origin: Vector
) -> list[StoredLocation]:
    """One that the user moved takes the road nearest to it; the others follow their road.
    Returns the marks of the first kind."""
    for obj in things:
        _keep_size(obj)
    matrices = [world_matrix(obj) for obj in things]  # before any write makes Blender re-evaluate
    moved = []
    for obj, matrix in zip(things, matrices, strict=True):
        thing, location = obj.momentum.thing, matrix.translation
        placed = units.to_metres(Vector(thing.placed))
        if thing.placed_on != curve or (location - placed).length > _slack(matrix):
            point = np.array(location - origin, dtype=np.float64)
            spot = location_near(track, point, main_only=thing.kind in GATES)
            set_location(thing.mark, spot.spline, spot.parameter)
            thing.lateral, thing.height = (0, 0) if thing.kind in GATES else spot[2:]
            thing.placed_on, thing.placed = curve, units.to_scene(location)
            moved.append(thing.mark)
    for obj, matrix, frame in zip(things, matrices, _frames(track, things), strict=True):
        if frame:
            wanted = _matrix(obj, frame, origin, matrix)
            if np.abs(np.array(wanted - matrix)).max() > _slack(matrix) / 10:
                obj.matrix_world = units.to_scene(wanted)
                obj.momentum.thing.placed = units.to_scene(wanted.translation)
    return moved


def _slack(matrix: Matrix) -> float:
    return MOVED * (1 + matrix.translation.length / 10_000)


def _frames(track: Track, objects: list[bpy.types.Object]) -> list[RoadFrame | None]:
    things = [obj.momentum.thing for obj in objects]
    spots = [Location(t.mark.spline, parameter_of(t.mark), t.lateral, t.height) for t in things]
    return frames_at(track, spots, [thing.kind == "PAD" for thing in things])


def _matrix(obj: bpy.types.Object, frame: RoadFrame, origin: Vector, current: Matrix) -> Matrix:
    kind = obj.momentum.thing.kind
    _, rotation, scale = current.decompose()
    if kind != "ANCHOR":
        rotation = road_axes(frame.forward, frame.up)
    if kind in GATES:
        scale = units.to_metres(obj.delta_scale) * (frame.width / GATE_WIDTH)
    return Matrix.LocRotScale(origin + Vector(frame.position), rotation, scale)


def read_markers(scene: bpy.types.Scene, curve: bpy.types.Object, track: Track) -> Markers:
    """Every anchor in the scene serves every track. Of several start lines, the first counts."""
    origin = world_matrix(curve).translation
    found: dict[str, list[tuple[bpy.types.Object, RoadFrame]]] = {
        "START": [],
        "CHECKPOINT": [],
        "PAD": [],
    }
    anchors = []
    objects = sorted(markers_in(scene.objects), key=lambda obj: obj.name_full)
    for obj, on_road in zip(objects, _frames(track, objects), strict=True):
        thing = obj.momentum.thing
        frame = on_road if thing.track == thing.placed_on == curve else None
        if thing.kind == "ANCHOR":
            place = Vector(frame.position) if frame else world_matrix(obj).translation - origin
            anchors.append(place.to_tuple())
        elif frame and (thing.kind == "PAD" or frame.path is track.main):
            found[thing.kind].append((obj, frame))
    return lay_out_markers(
        track,
        start=next((frame.distance for _, frame in found["START"]), None),
        checkpoints=[frame.distance for _, frame in found["CHECKPOINT"]],
        pads=[
            Pad(frame, (PAD_SIZE[0] * abs(obj.scale.x), PAD_SIZE[1] * abs(obj.scale.y)))
            for obj, frame in found["PAD"]
        ],
        anchors=anchors,
        checkpoint_spacing=curve.momentum.checkpoint_spacing,
        hook_range=scene.momentum.car.hook_range,
    )


def last_built(scene: bpy.types.Scene, curve: bpy.types.Object) -> tuple[Track, Markers] | None:
    """For drawing, which may not write and so cannot rebuild."""
    working = track_memory.by_track.get(curve.session_uid)
    if not (working and working.track):
        return None
    if working.markers is None:
        working.markers = read_markers(scene, curve, working.track)
    return working.track, working.markers


def make_gates(
    scene: bpy.types.Scene, curve: bpy.types.Object, track: Track, collection: bpy.types.Collection
) -> None:
    """In place of the automatic checkpoints."""
    every = read_markers(scene, curve, track).checkpoints
    curve.momentum.checkpoint_spacing = 0
    placed = read_markers(scene, curve, track).checkpoints
    automatic = np.array([distance for distance in every if distance not in placed])
    origin, main = world_matrix(curve).translation, track.main
    for position in main.at(main.stations(automatic)).position:
        add_marker("CHECKPOINT", origin + Vector(position), curve, collection)
