"""Reads the meshes and lamps that objects show, with their modifiers and instances."""

from collections import Counter, defaultdict
from collections.abc import Collection
from math import log
from typing import NamedTuple

import bpy
import numpy as np
from mathutils import Matrix

from ....common.arrays import TINY
from ....common.findings import MomentumError
from ....track.layers.world.repeats import Repeat
from ...base import units
from ...course.notes import custom_properties
from ...sync import marker_lists, ownership
from ...sync.objects import set_aside
from ...world.themes.fingerprints import MADE_AS
from .. import as_seen
from ..lamps import Lamp, read_lamp
from ..level import MIRRORED, Owner, PlacedMesh
from ..surfaces import Surfaces
from .selection import ANIMATION, NO_FACES, is_animated

# Kinds of owner, besides those of markers and layers.
SEPARATED = "Separated"  # a mesh that the user has split off a chunk
ON_CHUNK = "Instance"  # a chunk, for the meshes that its modifiers place
TERRAIN, SCENERY, PROP = "Terrain", "Scenery", "Prop"

MAX_COPIES = 100_000  # each takes an exporter some 40 kB
MANY = 8  # instances in one object; fewer are not worth drawing together
TOO_MANY = f"over {MAX_COPIES:,} objects, the limit for an export"
OURS = {MADE_AS, ownership.GENERATED, ownership.SOLID, set_aside.NEW}  # Momentum's own properties


class Shown(NamedTuple):
    mesh: bpy.types.Mesh
    matrix: Matrix


class PlacedReader:
    """Reads the objects in `kinds`. If an `optional` one cannot be exported, it is left behind with
    a warning; any other fails the track."""

    def __init__(
        self,
        kinds: dict[bpy.types.Object, str],
        optional: Collection[bpy.types.Object],
        surfaces: Surfaces,
    ) -> None:
        self._kinds, self._optional, self._surfaces = dict(kinds), optional, surfaces
        self._meshes: dict[object, bpy.types.Mesh] = {}
        self.placed: list[PlacedMesh] = []
        self.placed_by: dict[bpy.types.Object, list[PlacedMesh]] = {}
        self.objects: dict[str, Owner] = {}
        self.lamps: list[Lamp] = []
        self.left_behind: dict[str, list[str]] = defaultdict(list)
        self.warnings: list[str] = []

    def read(self) -> None:
        self._keep_to_limit()
        shown, lamps = self._read_instances()
        counts: Counter[str] = Counter()
        for obj in sorted(self._kinds, key=lambda obj: obj.name_full):
            kind, parts = self._kinds[obj], shown[obj]
            matrix = units.placement_in_meters(obj.matrix_world, _is_in_meters(obj))
            if matrix.is_negative:  # its meshes are mirrored, and its forward and up are as seen
                matrix = matrix @ Matrix.Scale(-1, 4, (1, 0, 0))
            owner = Owner(kind, obj.name, users_properties(obj), matrix)
            for lamp in lamps[obj]:
                node = f"Light_{len(self.lamps) + 1:03}"
                self.lamps.append(lamp._replace(node=node, properties=owner.properties))
            if (parts or lamps[obj]) and is_animated(obj):
                self.left_behind[ANIMATION].append(obj.name)
            is_copy = (len(parts) >= MANY and kind != PROP) or kind == Repeat.name
            if kind not in (TERRAIN, SCENERY):
                names = [f"{kind}_{counts[kind] + n + 1:03}" for n in range(len(parts))]
                counts[kind] += len(parts)
            elif parts or (obj.type == "EMPTY" and owner.properties):
                counts[kind] += 1
                self.objects[node := f"{kind}_{counts[kind]:03}"] = owner
                names = [f"{node}_{n + 1:03}" for n in range(len(parts))]
                if len(parts) == 1:
                    names = [node]
                else:
                    self.placed.append(PlacedMesh(node, None, owner.matrix, owner, False))
            else:
                names = []
                if not lamps[obj] and obj.type != "EMPTY":
                    why = "giving no light" if obj.type == "LIGHT" else NO_FACES
                    self.left_behind[why].append(obj.name)
            self.placed_by[obj] = [
                PlacedMesh(name, *part, owner, is_copy)
                for name, part in zip(names, parts, strict=True)
            ]
            self.placed += self.placed_by[obj]

    def _keep_to_limit(self) -> None:
        """Leaves out the optional objects with the most instances, until the rest are within the
        limit."""
        counts = Counter(
            owner
            for instance in bpy.context.evaluated_depsgraph_get().object_instances
            if (owner := self._owner_of(instance))
        )
        total = counts.total()
        for obj in sorted(self._optional, key=lambda obj: (-counts[obj], obj.name_full)):
            if total > MAX_COPIES and counts[obj]:
                total -= counts[obj]
                self._give_up(obj, f"The level would have {TOO_MANY}")
        if total > MAX_COPIES:
            raise MomentumError(
                f"Over {MAX_COPIES:,} objects stand along the track, the limit for an export; "
                "raise a repeat's Spacing"
            )

    def _read_instances(
        self,
    ) -> tuple[dict[bpy.types.Object, list[Shown]], dict[bpy.types.Object, list[Lamp]]]:
        shown: dict[bpy.types.Object, list[Shown]] = defaultdict(list)
        lamps: dict[bpy.types.Object, list[Lamp]] = defaultdict(list)
        for instance in bpy.context.evaluated_depsgraph_get().object_instances:
            if not (owner := self._owner_of(instance)):
                continue
            if instance.object.type == "LIGHT":
                lamp = read_lamp(instance.object.data, instance.matrix_world, owner.name)
                lamps[owner] += [lamp] if lamp else []
                continue
            try:
                shown[owner].append(self._shown(instance, _is_in_meters(owner)))
            except MomentumError as error:
                if owner not in self._optional:
                    raise
                self._give_up(owner, str(error))
        return shown, lamps

    def _owner_of(self, instance: bpy.types.DepsgraphObjectInstance) -> bpy.types.Object | None:
        """The scene object that an instance belongs to, or None unless it is a mesh or a lamp to
        export."""
        obj = instance.object
        owner = (instance.parent if instance.is_instance else obj).original
        kind = self._kinds.get(owner)
        if kind is None or (kind == ON_CHUNK and not instance.is_instance):
            return None
        return owner if obj.type == "LIGHT" or (obj.type == "MESH" and obj.data.polygons) else None

    def _shown(self, instance: bpy.types.DepsgraphObjectInstance, is_in_meters: bool) -> Shown:
        """An instance's mesh and matrix, in meters. Instances of one mesh share the result's
        mesh."""
        obj = instance.object
        matrix = units.placement_in_meters(instance.matrix_world, is_in_meters)
        baked = to_bake(matrix)
        worn = tuple(self._surfaces.worn_by(obj))
        key = obj.data.as_pointer(), worn, is_in_meters, baked
        if key not in self._meshes:
            mesh = self._surfaces.dress(bpy.data.meshes.new_from_object(obj), obj)
            self._meshes[key] = mesh if is_in_meters else units.mesh_to_meters(mesh)
            if baked:
                as_seen.transform(mesh, baked)
                mesh[MIRRORED] = baked.is_negative
        return Shown(self._meshes[key], matrix @ baked.inverted() if baked else matrix)

    def _give_up(self, obj: bpy.types.Object, cause: str) -> None:
        del self._kinds[obj]
        self.left_behind["for a cause that a warning gives"].append(obj.name)
        self.warnings.append(f"{cause}, so {obj.name} is left behind")


def to_bake(matrix: Matrix) -> Matrix | None:
    """The part of a matrix that must be applied to the mesh, if any. A node cannot hold a shear,
    and Godot lights a two-sided material from behind if its node is mirrored."""
    shear = _shear_of(matrix)
    if matrix.is_negative:
        return (Matrix.Scale(-1, 4, (1, 0, 0)) @ (shear or Matrix())).freeze()
    return shear


def _shear_of(matrix: Matrix) -> Matrix | None:
    linear = matrix.to_3x3()
    if linear.normalized().is_orthogonal_axis_vectors or not linear.determinant():
        return None
    upper = np.linalg.qr(np.array(linear), mode="r")
    shear = (upper / np.diag(upper)[:, None]).round(5)
    return Matrix(shear.tolist()).to_4x4().freeze()


def _is_in_meters(obj: bpy.types.Object) -> bool:
    """Whether an object was modeled in meters and scaled to suit the scene's unit, as markers and
    ready-made props are. Its mesh is then exported as it is, and its node has a scale near 1."""
    scale = max(abs(obj.matrix_world.determinant()) ** (1 / 3), TINY)
    is_scaled = abs(log(units.to_meters(scale))) < abs(log(scale))
    return is_scaled or marker_lists.kind_of(obj) != "NONE"


def users_properties(obj: bpy.types.Object) -> dict[str, object]:
    if ownership.is_generated(obj):
        return {}
    return {name: own for name, own in custom_properties(obj).items() if name not in OURS}
