"""Gathers everything about one track that goes out, so that it no longer needs its scene."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any, NamedTuple

import bpy
import numpy as np
from mathutils import Matrix, Vector

from ...common.arrays import Floats
from ...common.findings import MomentumError
from ...course.track_course import TrackCourse
from ...course.track_json import can_be_hooked
from ...track.layers.layer import Layer
from ...track.layers.mesher.mesh import RoadMesh
from ...track.layers.mesher.meshing import Detail
from ...track.ribbon.chunks import Chunk
from ..base import units
from ..base.curves import world_matrix
from ..course import courses
from ..sync import marker_objects, stored_layers, tracks
from .surfaces import Surfaces

LOD_DISTANCES = (250.0, 700.0)  # m from a chunk's middle at which LOD1 and LOD2 take over
MAX_PROPS = 100_000  # each takes an exporter some 40 kB


class LevelChunk(NamedTuple):
    name: str
    chunk: Chunk
    mesh: bpy.types.Mesh  # LOD0, with the materials that go out


class PlacedMesh(NamedTuple):
    kind: str
    mesh: bpy.types.Mesh
    matrix: Matrix


@dataclass(frozen=True, eq=False)
class Level:
    """A track as it is exported. No name of a node comes from the user, because engines read
    hints in them."""

    name: str
    course: TrackCourse
    origin: Floats  # of track space, in the world
    pieces: list[LevelChunk]  # of the road
    layers: dict[Layer, list[LevelChunk]]  # those of meshes; instances are among the props
    props: list[PlacedMesh]
    stats: dict[str, float]

    def pieces_with(self, detail: Detail) -> list[LevelChunk]:
        """The pieces of every layer that has this level of detail."""
        found = (pieces for layer, pieces in self.layers.items() if detail in layer.details)
        return [piece for pieces in found for piece in pieces]

    def meshes(self, detail: Detail) -> Iterator[tuple[LevelChunk, RoadMesh]]:
        """Builds one level of detail of every layer that has it."""
        for layer, pieces in self.layers.items():
            if detail in layer.details:
                built = layer.build([piece.chunk for piece in pieces], detail)
                for piece, mesh in zip(pieces, built, strict=True):
                    assert isinstance(mesh, RoadMesh)
                    yield piece, mesh


def read_level(scene: bpy.types.Scene, curve: bpy.types.Object, surfaces: Surfaces) -> Level:
    """Gathers a track for export. It rebuilds the track and shows what was hidden, so the file
    must not be saved afterwards."""
    if curve.override_library:
        tracks.read(curve)  # which refuses one that was turned or scaled
        curve.make_local(clear_liboverride=True)
    track = tracks.rebuild(curve)
    chunks, levels = track.chunks(), stored_layers.read_layers(curve)
    off = {level.layer for level in levels if level.detail is Detail.LOD0 and not level.is_shown}
    of_meshes = [level for level in levels if not (level.layer.is_instanced or level.layer in off)]
    numbers: dict[str, Iterator[int]] = defaultdict(lambda: count(1))  # layers may share a name
    seen = {
        level.layer: _pieces(level, level.layer.stretches(track, chunks), numbers, surfaces)
        for level in of_meshes
        if level.detail is Detail.LOD0
    }
    road = seen[levels[0].layer]
    if not road:
        raise MomentumError("The track has no road: all of it is a gap")
    stats, course = curve.momentum.stats, courses.read_course(scene, curve)
    origin = np.array(world_matrix(curve).translation, dtype=np.float64)
    instanced = (level for level in levels if level.layer.is_instanced)
    kinds = {obj: level.layer.name for level in instanced for obj in level.objects()}
    for obj in marker_objects.markers_in(scene.objects):
        kind = marker_objects.kind_of(obj)
        if marker_objects.track_of(obj) == curve or (
            kind == "ANCHOR"
            and can_be_hooked(course, world_matrix(obj).translation - Vector(origin))
        ):
            kinds[obj] = kind.title()
    return Level(
        name=curve.name,
        course=course,
        origin=origin,
        pieces=road,
        layers={level.layer: seen.get(level.layer, road) for level in of_meshes},
        props=_props(scene, kinds, surfaces),
        stats={
            "rings": stats.rings,
            "triangles": stats.triangles,
            "max_error": round(stats.max_error, 6),
        },
    )


def _pieces(
    level: stored_layers.LayerObjects,
    chunks: Sequence[Any],
    numbers: dict[str, Iterator[int]],
    surfaces: Surfaces,
) -> list[LevelChunk]:
    name, pieces = level.layer.name, []
    for chunk, obj in zip(chunks, level.objects(), strict=True):
        if obj.data.polygons:  # a junction can empty one
            mesh = surfaces.dress(units.mesh_to_metres(obj.data.copy()), obj)
            pieces.append(LevelChunk(f"{name}_{next(numbers[name]):03}", chunk, mesh))
    return pieces


def _props(
    scene: bpy.types.Scene, kinds: dict[bpy.types.Object, str], surfaces: Surfaces
) -> list[PlacedMesh]:
    """The meshes that these objects show, with modifiers applied. Copies share a mesh."""
    for obj in kinds:  # Blender evaluates only what can be seen
        obj.hide_viewport = False
        if scene.collection not in obj.users_collection:
            scene.collection.objects.link(obj)
        obj.hide_set(False)

    found: dict[bpy.types.Object, list[PlacedMesh]] = {obj: [] for obj in kinds}
    meshes: dict[object, bpy.types.Mesh] = {}
    total = 0
    for instance in bpy.context.evaluated_depsgraph_get().object_instances:
        obj = instance.object
        owner = (instance.parent if instance.is_instance else obj).original
        if owner in kinds and obj.type == "MESH" and len(obj.data.polygons):
            if (total := total + 1) > MAX_PROPS:
                raise MomentumError(
                    f"Over {MAX_PROPS:,} objects stand along the track, the limit for an export; "
                    "raise a repeat's Spacing"
                )
            is_in_metres = marker_objects.kind_of(owner) != "NONE"  # as markers are modelled
            key = obj.data.as_pointer(), tuple(surfaces.worn_by(obj)), is_in_metres
            if key not in meshes:
                mesh = surfaces.dress(bpy.data.meshes.new_from_object(obj), obj)
                meshes[key] = mesh if is_in_metres else units.mesh_to_metres(mesh)
            matrix = units.placement_in_metres(instance.matrix_world, is_in_metres)
            found[owner].append(PlacedMesh(kinds[owner], meshes[key], matrix))
    return [prop for owner in sorted(found, key=lambda o: o.name_full) for prop in found[owner]]
