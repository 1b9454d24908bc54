"""Gathers everything about one track that goes out, so that it no longer needs its scene."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import bpy
import numpy as np
from mathutils import Matrix, Vector

from ...common.arrays import Floats, norm
from ...common.findings import MomentumError
from ...sim.road.course import Course
from ...track.ribbon.chunks import Chunk
from ..base import units
from ..base.curves import world_matrix
from ..course import courses
from ..sync import marker_objects, repeats, tracks
from ..sync.road_objects import chunk_objects
from .surfaces import Surfaces

LOD_DISTANCES = (250.0, 700.0)  # m from a chunk's middle at which LOD1 and LOD2 take over
MAX_PROPS = 100_000  # each takes an exporter some 40 kB


class LevelChunk(NamedTuple):
    name: str
    chunk: Chunk
    mesh: bpy.types.Mesh  # LOD0, wearing the materials that go out


class PlacedMesh(NamedTuple):
    kind: str
    mesh: bpy.types.Mesh
    matrix: Matrix


@dataclass(frozen=True, eq=False)
class Level:
    """No name of a node comes from the user, because engines read hints in them."""

    name: str
    course: Course
    origin: Floats  # of track space, in the world
    pieces: list[LevelChunk]
    props: list[PlacedMesh]
    stats: dict[str, float]


def read_level(scene: bpy.types.Scene, curve: bpy.types.Object, surfaces: Surfaces) -> Level:
    """Rebuilds the track and shows what was hidden: the file must not be saved afterwards."""
    if curve.override_library:
        tracks.evaluate(curve)
        curve.make_local(clear_liboverride=True)
    track = tracks.rebuild(curve)
    built = zip(track.chunks(), chunk_objects(curve), strict=True)
    pairs = [(chunk, obj) for chunk, obj in built if obj.data.polygons]  # a junction can empty one
    if not pairs:
        raise MomentumError("The track has no road: all of it is a gap")
    stats, course = curve.momentum.stats, courses.read_course(scene, curve)
    origin = np.array(world_matrix(curve).translation, dtype=np.float64)
    kinds = dict.fromkeys(repeats.carriers(curve), "Repeat")
    for obj in marker_objects.markers_in(scene.objects):
        kind = marker_objects.kind_of(obj)
        if obj.momentum.thing.track == curve or (
            kind == "ANCHOR"
            and can_be_hooked(course, world_matrix(obj).translation - Vector(origin))
        ):
            kinds[obj] = kind.title()
    return Level(
        name=curve.name,
        course=course,
        origin=origin,
        pieces=[
            LevelChunk(f"Road_{number:03}", chunk, surfaces.dress(_in_metres(obj.data.copy()), obj))
            for number, (chunk, obj) in enumerate(pairs, 1)
        ],
        props=_props(scene, kinds, surfaces),
        stats={
            "rings": stats.rings,
            "triangles": stats.triangles,
            "max_error": round(stats.max_error, 6),
        },
    )


def can_be_hooked(course: Course, anchor: Sequence[float]) -> bool:
    """Every anchor of a scene serves every track, but only those in range go out with it."""
    nearest = min(norm(path.position - np.array(anchor)).min() for path in course.track.paths)
    return bool(nearest <= course.tuning.hook_range)


def _in_metres(mesh: bpy.types.Mesh) -> bpy.types.Mesh:
    if units.scene_unit() != 1:
        mesh.transform(units.to_metres(Matrix()))
    return mesh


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
    count = 0
    for instance in bpy.context.evaluated_depsgraph_get().object_instances:
        obj = instance.object
        owner = (instance.parent if instance.is_instance else obj).original
        if owner in kinds and obj.type == "MESH" and len(obj.data.polygons):
            if (count := count + 1) > MAX_PROPS:
                raise MomentumError(
                    f"Over {MAX_PROPS:,} objects stand along the track, the limit for an export; "
                    "raise a repeat's Spacing"
                )
            # A repeat's mesh is in the scene's units, and a thing's is already in metres.
            convert, matrix = kinds[owner] == "Repeat", units.to_metres(instance.matrix_world)
            key = obj.data.as_pointer(), tuple(surfaces.worn_by(obj)), convert
            if key not in meshes:
                mesh = surfaces.dress(bpy.data.meshes.new_from_object(obj), obj)
                meshes[key] = _in_metres(mesh) if convert else mesh
            if convert:
                matrix @= units.to_scene(Matrix())
            found[owner].append(PlacedMesh(kinds[owner], meshes[key], matrix))
    return [prop for owner in sorted(found, key=lambda o: o.name_full) for prop in found[owner]]
