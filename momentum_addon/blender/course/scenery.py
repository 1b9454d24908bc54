"""The meshes that cars can hit: reading them, and telling when they have changed."""

from collections import defaultdict
from dataclasses import dataclass
from hashlib import blake2b
from typing import NamedTuple

import bpy
import numpy as np
from mathutils import Vector
from mathutils.bvhtree import BVHTree

from ...common.arrays import TINY, Floats, Ints, norm
from ...common.findings import MomentumError
from ...course.obstacles import Copies
from ...sim.base.scenery import Hit
from ...sim.base.vec import Vec
from ...track.layers.world.repeats import Repeat
from ..base import units
from ..base.curve_data import column
from ..base.handlers import Handlers, Updates
from ..base.shown import shown_meshes, triangle_corners
from ..props import reading
from ..sync import marker_lists, ownership, stored_layers, tracks
from ..sync.objects import stamps

MAX_TRIANGLES = 2_000_000
# For the steps from vertex to vertex, in one sum of a `Digest`. Their signs alternate, so a sum
# moves by a quarter to a half of what any one vertex does; and they are few, so that the rounding
# of a large terrain adds up to millimeters.
STEP_WEIGHTS = (-1) ** np.arange(512) * (3 + np.cos(np.arange(512) ** 2)) / 16


class Digest(NamedTuple):
    """A mesh summed up in a few figures. Unlike a hash, they survive a modifier's rounding, which
    differs between Blenders and processors."""

    counts: str  # of its vertices and faces
    sums: Floats  # in diagonals of its bounds


@dataclass(frozen=True, eq=False)
class Survey:
    """The shapes of the scenery's meshes, and where their copies stand."""

    key: str  # release 0.1.0 stored it with a lap, so it never changes
    diagonals: list[tuple[str, Floats]]  # each one's shape, and two far corners of its bounds
    digests: dict[str, Digest]  # by shape


class KnownSurvey(NamedTuple):
    """A remembered survey. It is valid until its inputs change or a watched object is updated."""

    survey: Survey
    inputs: object
    watched: set[int]


NO_SCENERY = Survey("none", [], {})

_known: dict[Vec, KnownSurvey] = {}  # by the origin that it was seen from


class MeshScenery:
    def __init__(self, corners: Floats) -> None:
        """`corners` is (triangles, 3, 3), in track space."""
        self.corners = corners
        faces = np.arange(3 * len(corners)).reshape(-1, 3).tolist()
        self._tree = BVHTree.FromPolygons(
            corners.reshape(-1, 3).tolist(), faces, all_triangles=True
        )

    def ray(self, origin: Vec, direction: Vec, reach: float) -> Hit | None:
        return _hit(*self._tree.ray_cast(origin, direction, reach))

    def nearest(self, point: Vec, reach: float) -> Hit | None:
        return _hit(*self._tree.find_nearest(point, reach))


def _hit(point: Vector | None, normal: Vector, index: int, distance: float) -> Hit | None:
    return None if point is None else Hit(point.to_tuple(), normal.to_tuple(), distance)


def read_scenery(scene: bpy.types.Scene, origin: Vector) -> MeshScenery | None:
    """Reads the meshes as they are displayed, with modifiers and instances."""
    corners = solid_triangles(solid_objects(scene), origin)
    return MeshScenery(corners) if len(corners) else None


def solid_triangles(members: set[bpy.types.Object], origin: Vector) -> Floats:
    found, total = [np.empty((0, 3, 3))], 0
    for _, mesh, matrix in shown_meshes(members, origin):
        corners = triangle_corners(mesh)
        found.append(corners @ matrix[:3, :3].T + matrix[:3, 3])
        if (total := total + len(corners)) > MAX_TRIANGLES:
            raise MomentumError(
                f"The scenery has over {MAX_TRIANGLES:,} triangles, the limit; "
                "choose a collection of simpler stand-ins, and simpler solid modules"
            )
    return np.concatenate(found)


def read_repeats(scene: bpy.types.Scene, curve: bpy.types.Object, origin: Vector) -> list[Copies]:
    """Reads the meshes of a track's repeats as they are displayed, except those that are
    scenery."""
    found, members = [], solid_objects(scene)
    for level in _repeats(curve):
        shapes: dict[object, tuple[Floats, list[Floats]]] = {}
        for obj, mesh, matrix in shown_meshes(set(level.objects()) - members, origin):
            # Copies that differ only by a turn and a size share a shape, which has any stretch.
            linear = matrix[:3, :3] / (np.linalg.norm(matrix[:3, :3]) + TINY)
            squared = linear.T @ linear
            key = obj.data.as_pointer(), centimeters(10 * squared).tobytes()
            if key not in shapes:
                _, scales, directions = np.linalg.svd(linear)
                shapes[key] = triangle_corners(mesh) @ (directions.T * scales) @ directions, []
            shapes[key][1].append(matrix[:3])
        for corners, matrices in shapes.values():
            bounds = np.array([corners.min(axis=(0, 1)), corners.max(axis=(0, 1))])
            left, scales, right = np.linalg.svd(np.array(matrices)[..., :3])
            placed = left @ right, norm(scales) + TINY, np.array(matrices)[..., 3]
            found.append(Copies(level.label, MeshScenery(corners), bounds, *placed))
    return found


def repeats_key(curve: bpy.types.Object) -> list[object]:
    """Returns a value that changes when a repeat's copies move, or its source moves or changes
    size."""
    key: list[object] = []
    for level in _repeats(curve):
        key += [level.label, *(stamps.key_of(obj) for obj in level.objects())]
        source: bpy.types.ID = level.source
        for obj in source.all_objects if isinstance(source, bpy.types.Collection) else [source]:
            key += [obj.matrix_world.copy(), [corner[:] for corner in obj.bound_box]]
    return key


def _repeats(curve: bpy.types.Object) -> list[stored_layers.LayerObjects]:
    """Lists a track's repeats. Supports are left out, since they keep clear of the road by
    themselves."""
    levels = stored_layers.read_layers(curve)
    return [level for level in levels if level.source and level.layer.name == Repeat.name]


def scenery_key(scene: bpy.types.Scene, origin: Vector) -> str:
    return survey(scene, origin).key


def survey(scene: bpy.types.Scene, origin: Vector) -> Survey:
    """Surveys the scenery, or returns the last survey if nothing has changed."""
    members = solid_objects(scene)
    if not members:
        return NO_SCENERY
    shown = bpy.context.evaluated_depsgraph_get().objects  # any waiting update is reported here
    inputs = units.scene_unit(), {obj.session_uid for obj in members & {o.original for o in shown}}
    known = _known.get(origin[:])
    if known and known.inputs == inputs:
        return known.survey
    watched, shapes, matrices = set(inputs[1]), {}, defaultdict(list)
    for obj, mesh, matrix in shown_meshes(members, origin):
        watched.add(obj.original.session_uid)
        if (address := obj.data.as_pointer()) not in shapes:
            shapes[address] = _shape(mesh)
        matrices[address].append(matrix)
    parts, diagonals, digests = [], [], {}
    for address, (shape, box, digest) in shapes.items():
        digests[shape.hex()] = digest
        places = np.array(matrices[address]) @ box.T
        parts += [shape + place.tobytes() for place in centimeters(places[..., :4])]
        diagonals += [(shape.hex(), place.T) for place in places[:, :3, ::4]]
    found = Survey(blake2b(b"".join(sorted(parts)), digest_size=8).hexdigest(), diagonals, digests)
    if len(_known) > len(tracks.scene_tracks(scene)):  # a track that moves leaves its old origins
        _known.clear()
    _known[origin[:]] = KnownSurvey(found, inputs, watched)
    return found


def forget_keys() -> None:
    _known.clear()


def centimeters(meters: Floats) -> Ints:
    """Rounds for a key. The odd offset keeps round numbers away from a rounding boundary."""
    return np.floor(meters * 100 + 0.371).astype("<i8")


def _shape(mesh: bpy.types.Mesh) -> tuple[bytes, Floats, Digest]:
    """Returns a mesh's key, five corners of its bounds (the lowest, its three neighbors and the
    highest) and its digest."""
    vertices = column(mesh.vertices, "co", 3)
    low, high = vertices.min(axis=0), vertices.max(axis=0)
    box = np.vstack([low, low + np.diag(high - low), high])
    data = vertices.tobytes() + b"%d" % len(mesh.polygons)
    steps = np.diff(vertices, axis=0) * np.resize(STEP_WEIGHTS, len(vertices) - 1)[:, None]
    sums = np.add.reduceat(steps, np.arange(0, len(steps), len(STEP_WEIGHTS))).ravel()
    digest = Digest(f"{len(vertices)} {len(mesh.polygons)}", sums / (norm(high - low) + TINY))
    return blake2b(data, digest_size=8).digest(), np.column_stack([box, np.ones(5)]), digest


def solid_objects(scene: bpy.types.Scene) -> set[bpy.types.Object]:
    """The user's plain objects in the Scenery collection, and solid modules wherever they are."""
    settings = scene.momentum
    objects = list(settings.scenery.all_objects) if settings.scenery else []
    for curve in tracks.scene_tracks(scene):
        solid = (module for module in curve.momentum.modules if module.is_solid)
        objects += [link.object for module in solid for link in module.objects if link.object]
    return {o for o in objects if _is_solid(o) and o != settings.car.body}


def _is_solid(obj: bpy.types.Object) -> bool:
    is_placed = marker_lists.kind_of(obj) != "NONE" or reading.kind_of(obj) != "NONE"
    return ownership.is_solid(obj) and not (tracks.is_track(obj) or is_placed)


def _on_update(depsgraph: bpy.types.Depsgraph, updates: Updates) -> None:
    if _known:
        updated = updates.session_uids()
        if any(not known.watched.isdisjoint(updated) for known in _known.values()):
            _known.clear()


_HANDLERS = Handlers(_on_update)
register = _HANDLERS.register


def unregister() -> None:
    _HANDLERS.unregister()
    _known.clear()
