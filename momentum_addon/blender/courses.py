"""Gathers what the simulation needs from a scene."""

from dataclasses import replace

import bpy
import numpy as np
from mathutils import Vector
from mathutils.bvhtree import BVHTree

from ..sim.course import Course
from ..sim.scenery import Hit
from ..sim.tuning import Handling
from ..sim.vec import Vec
from ..track.arrays import Floats
from ..track.problems import MomentumError
from . import ownership, things, tracks, units
from .curves import world_matrix
from .props import reading

MAX_SCENERY_TRIANGLES = 2_000_000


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


def read_course(scene: bpy.types.Scene, curve: bpy.types.Object, on_foot: bool = False) -> Course:
    track = tracks.evaluate(curve)
    origin = world_matrix(curve).translation
    things.settle(curve, things.things_of(curve), track, origin)
    furniture = things.read_furniture(scene, curve, track)
    tuning = scene.momentum.car.tuning()
    if on_foot:
        tuning = replace(tuning, handling=Handling.ON_FOOT)
    props = reading.read_props(scene, origin)
    return Course(track, tuning, furniture, read_scenery(scene, origin), props)


def read_scenery(scene: bpy.types.Scene, origin: Vector) -> MeshScenery | None:
    """As displayed, with modifiers and instances. Only the user's plain meshes count."""
    collection = scene.momentum.scenery
    if collection is None:
        return None
    members = {
        obj for obj in collection.all_objects if _is_solid(obj) and obj != scene.momentum.car.body
    }
    found, total = [], 0
    for instance in bpy.context.evaluated_depsgraph_get().object_instances:
        source = instance.parent if instance.is_instance else instance.object
        if source.original in members and instance.object.type == "MESH":
            matrix = np.array(units.to_metres(instance.matrix_world), dtype=np.float64)
            corners = triangle_corners(instance.object.data)
            found.append(corners @ matrix[:3, :3].T + (matrix[:3, 3] - np.array(origin)))
            if (total := total + len(corners)) > MAX_SCENERY_TRIANGLES:
                raise MomentumError(
                    f"The scenery has over {MAX_SCENERY_TRIANGLES:,} triangles, the limit; "
                    "choose a collection of simpler stand-ins"
                )
    return MeshScenery(np.concatenate(found)) if total else None


def triangle_corners(mesh: bpy.types.Mesh) -> Floats:
    vertices = np.empty((len(mesh.vertices), 3), dtype=np.float32)
    mesh.vertices.foreach_get("co", vertices.ravel())
    triangles = np.empty((len(mesh.loop_triangles), 3), dtype=np.int32)
    mesh.loop_triangles.foreach_get("vertices", triangles.ravel())
    return vertices[triangles].astype(np.float64)


def _is_solid(obj: bpy.types.Object) -> bool:
    is_road = ownership.owner_of(obj) and ownership.CONSTRAINT not in obj.modifiers
    is_placed = things.kind_of(obj) != "NONE" or reading.kind_of(obj) != "NONE"
    return not (is_road or tracks.is_track(obj) or is_placed)
