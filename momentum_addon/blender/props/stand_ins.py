"""Copies that move in place of the props, so that the user's own objects never do."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import partial
from itertools import groupby
from typing import NamedTuple

import bpy
import numpy as np
from mathutils import Matrix, Vector

from ...common.arrays import Floats
from ...props.assemblies import JOINTS
from ...props.model import Props, PropShape
from ...props.world import SHOT_RADIUS, SHOTS, World
from ...sim.base.body import Pose
from ...sim.base.tuning import STEP
from ...sim.base.vec import WORLD_UP, ZERO
from ...sim.race.actors import between
from ..base.curves import world_matrix
from ..base.poses import Value, pose_matrix
from . import prop_meshes
from .liquid_objects import LiquidObjects, PoolState
from .originals import HIDDEN, hiding_of_copy
from .reading import bounds, kind_of

UNTHROWN = Pose(ZERO, (0.0, 1.0, 0.0), WORLD_UP)

Hidden = list[tuple[bpy.types.Object, bool]]  # each with whether it was selected before


class Snapshot(NamedTuple):
    poses: list[Pose]  # of the bodies, and then of the thrown balls
    pools: list[PoolState]
    thrown: int = 0  # balls so far


def snapshot(world: World | None, share: float) -> Snapshot:
    if world is None:
        return Snapshot([], [])
    poses = [between(i.before, i.pose, share) if i.inverse_mass else i.before for i in world.items]
    time = world.time - (1 - share) * STEP
    pools = [PoolState(water.heights, water.spray.drops, time) for water in world.waters]
    return Snapshot(poses, pools, world.thrown)


class StandIns:
    def __init__(
        self, collection: bpy.types.Collection, props: Props, origin: Vector, shots: int
    ) -> None:
        """Makes the stand-ins. A prop whose object has gone since the race gets none."""
        self._collection, self._origin = collection, origin
        self._objects = {obj.name_full: obj for obj in bpy.data.objects} if any(props) else {}
        self.originals: list[bpy.types.Object] = []
        self._solids: list[tuple[bpy.types.Object, int, Matrix]] = []
        self._rods: list[tuple[bpy.types.Object, int, int]] = []
        # Each object that changes shape, and what gives its vertices.
        self.skins: list[tuple[bpy.types.Object, Callable[[Snapshot], Floats]]] = []
        self._liquids: dict[int, LiquidObjects] = {}  # by pool
        for name, numbered in groupby(enumerate(props.bodies), lambda entry: entry[1].name):
            if name in self._objects:
                self._add_body(self._objects[name], props, [number for number, _ in numbered])
        for spring in props.springs:
            if (obj := self._objects.get(spring.name)) and kind_of(obj) == "SPRING":
                self._rods.append((self._copy(obj, obj), spring.first, spring.second))
        for number, pool in enumerate(props.pools):
            if obj := self._objects.get(pool.name):
                self._add_pool(obj, number, LiquidObjects(collection, obj, pool, origin))
        ball = prop_meshes.ball("Amber") if shots else None
        self._shots = [
            (self._new("Thrown Ball", ball), len(props.bodies) + n) for n in range(shots)
        ]

    def _add_body(self, obj: bpy.types.Object, props: Props, numbers: list[int]) -> None:
        prop = props.bodies[numbers[0]]
        if prop.shape is PropShape.CLOTH:
            self._add_skin(obj, prop_meshes.banner(), partial(_points, numbers))
        elif prop.shape is PropShape.JOINT:
            size = prop.half[0] / JOINTS[0][3]
            self._add_skin(
                obj,
                prop_meshes.dummy(),
                lambda now: prop_meshes.dummy_points(_points(numbers, now), size),
            )
        elif prop.mass:
            copy, matrix = self._copy(obj, obj), world_matrix(obj)
            copy.scale = matrix.to_scale()
            offset = pose_matrix(bounds(obj, Vector())[0], Vector()).inverted() @ matrix
            self._solids.append((copy, numbers[0], offset))

    def _add_pool(self, obj: bpy.types.Object, number: int, liquid: LiquidObjects) -> None:
        self._liquids[number] = liquid
        liquid.surface.hide_render = liquid.spray.hide_render = hiding_of_copy(obj, obj).in_renders
        self.originals.append(obj)
        self.skins.append((liquid.surface, lambda now: liquid.surface_points(now.pools[number])))
        self.skins.append((liquid.spray, lambda now: liquid.spray_points(now.pools[number])))

    def bake_spray(self, moments: Sequence[Snapshot], first: int, fps: float) -> None:
        """Takes the spray out of `skins`, and has it play by itself from the frame `first`."""
        for number, liquid in self._liquids.items():
            self.skins = [skin for skin in self.skins if skin[0] != liquid.spray]
            liquid.bake_spray([now.pools[number] for now in moments], first, fps)

    def throws(self, moments: Sequence[Snapshot]) -> dict[bpy.types.Object, list[int]]:
        """Returns how often each ball has been thrown, at each moment."""
        return {
            obj: [len(range(turn, now.thrown, SHOTS)) for now in moments]
            for turn, (obj, _) in enumerate(self._shots)
        }

    def _new(self, name: str, mesh: bpy.types.Mesh | None) -> bpy.types.Object:
        obj = bpy.data.objects.new(name, mesh)
        obj.rotation_mode = "QUATERNION"
        self._collection.objects.link(obj)
        return obj

    def _copy(
        self, obj: bpy.types.Object, prop: bpy.types.Object, parent: bpy.types.Object | None = None
    ) -> bpy.types.Object:
        """Copies an object with its children, except those that are props themselves."""
        copy = obj.copy()
        self.originals.append(obj)
        self._collection.objects.link(copy)
        copy.property_unset("momentum")
        copy.pop(HIDDEN, None)
        hiding = hiding_of_copy(obj, prop)
        copy.hide_render, copy.hide_viewport = hiding.in_renders, False
        copy.parent = parent
        if parent:
            copy.matrix_parent_inverse = obj.matrix_parent_inverse
            copy.hide_viewport = obj.hide_viewport or hiding.in_viewport
        else:
            copy.animation_data_clear()
            copy.constraints.clear()
            copy.rotation_mode = "QUATERNION"
            for name in ("delta_location", "delta_rotation_quaternion", "delta_scale"):
                setattr(copy, name, copy.bl_rna.properties[name].default_array)
        for child in obj.children:
            if kind_of(child) == "NONE":
                self._copy(child, prop, copy)
        return copy

    def _add_skin(
        self, obj: bpy.types.Object, mesh: bpy.types.Mesh, points: Callable[[Snapshot], Floats]
    ) -> None:
        if worn := [slot.material for slot in obj.material_slots]:
            for index in range(len(mesh.materials)):
                mesh.materials[index] = worn[index % len(worn)]
        skin = self._new(obj.name, mesh)
        skin.location, skin.hide_render = self._origin, hiding_of_copy(obj, obj).in_renders
        self.originals.append(obj)
        self.skins.append((skin, points))

    def values(self, now: Snapshot) -> list[Value]:
        """Returns the values that show a moment, always for the same properties in the same
        order."""
        found: list[Value] = []

        def put(obj: bpy.types.Object, matrix: Matrix) -> None:
            location, rotation, _ = matrix.decompose()
            found.extend([(obj, "location", location), (obj, "rotation_quaternion", rotation)])

        for obj, number, offset in self._solids:
            put(obj, pose_matrix(now.poses[number], self._origin) @ offset)
        for obj, first, second in self._rods:
            start, end = (Vector(now.poses[number].position) for number in (first, second))
            turn = (end - start).to_track_quat("Y", "Z")
            put(obj, Matrix.LocRotScale(self._origin + start, turn, None))
            found.append((obj, "scale", (1.0, (end - start).length, 1.0)))
        for obj, number in self._shots:
            thrown = number < len(now.poses)
            put(obj, pose_matrix(now.poses[number] if thrown else UNTHROWN, self._origin))
            found.append((obj, "scale", (SHOT_RADIUS * thrown,) * 3))
        return found


def conceal(objects: Iterable[bpy.types.Object]) -> Hidden:
    hidden = [(obj, obj.select_get()) for obj in objects if obj.visible_get()]
    for obj, _ in hidden:
        obj.hide_set(True)
    return hidden


def reveal(hidden: Hidden, layer: bpy.types.ViewLayer) -> None:
    for obj, selected in hidden:
        with suppress(ReferenceError, RuntimeError):  # a script took it away meanwhile
            obj.hide_set(False, view_layer=layer)
            obj.select_set(selected, view_layer=layer)


def set_points(obj: bpy.types.Object, points: Floats) -> None:
    obj.data.vertices.foreach_set("co", points.astype(np.float32).ravel())
    obj.data.update()


def _points(numbers: list[int], now: Snapshot) -> Floats:
    return np.array([now.poses[number].position for number in numbers])
