"""Makes Blender's objects equal to a track's layers and markers.

Each generated mesh carries the key of what it was built from, and only those whose key is not the
wanted one are rewritten. The objects are read afresh each time, so undo cannot mislead it.

Blender's undo crashes on datablocks that were made or removed with no undo step after them. When
none will follow, the whole of a layer goes into the meshes that exist.
"""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from functools import lru_cache
from hashlib import blake2b
from itertools import repeat
from typing import Any, NamedTuple

import bpy
from mathutils import Vector

from ...track.build import Track
from ...track.layers.layer import Instances, Keyed
from ...track.layers.mesher.mesh import RoadMesh, join
from ...track.layers.mesher.meshing import Detail
from ..base import units
from ..base.curves import scene_matrix
from ..base.meshes import write_mesh
from ..look import shader_units
from ..properties.fields import store
from . import instancing, marker_objects, material_sets, ownership, stored_layers, track_memory
from .locations import AS_STORED, CurveEdit
from .stored_layers import CarrierLink, LayerObjects

# Properties of a generated mesh. They are on the mesh itself, because undo may restore a track and
# leave its meshes as they are, or the reverse.
KEY = "momentum_digest"
FIGURES = "momentum_figures"  # its rings, triangles and error
NO_FIGURES = (0.0, 0.0, 0.0)
NO_KEY = ""  # of a mesh that holds nothing


class Wanted(NamedTuple):
    """What one level of a layer should hold: each stretch, with its material set and its key."""

    stretches: Sequence[Keyed]
    set_numbers: list[int]
    keys: list[str]


def reconcile(
    curve: bpy.types.Object, track: Track, markers: list[bpy.types.Object], may_create: bool
) -> None:
    """Brings a track's objects up to date. If a layer refuses its settings, nothing is changed.

    Unless `may_create`, no datablock is made or removed, and in Edit Mode the levels of detail
    that are not seen wait.
    """
    levels = stored_layers.read_layers(curve)
    stretches = _stretches_of(levels, track)
    origin = scene_matrix(curve).translation
    marker_objects.settle(curve, markers, track, units.to_metres(origin))
    shader_units.follow(bpy.context.scene)
    if curve.override_library:  # its meshes belong to another file
        return
    if may_create:
        if not any(ownership.is_owned(link.object, curve) for link in levels[0].links[:1]):
            material_sets.unshare(curve)
        material_sets.complete(curve)
    material_sets.color(curve)
    for level, own in zip(levels, stretches, strict=True):
        waits = not may_create and curve.mode == "EDIT" and level.detail is not Detail.LOD0
        if (level.is_shown or level.links) and not waits:
            reconciler = _Reconciler(level, may_create)
            reconciler.update(wanted_of(level, own), origin)
            if level is levels[0]:
                reconciler.store_figures()
    store(curve.momentum.stats, unit=units.scene_unit())


def _stretches_of(levels: list[LayerObjects], track: Track) -> list[Sequence[Keyed]]:
    """What each level is to hold. A layer is laid out again only if it or the track has changed."""
    memory, chunks = track_memory.of(levels[0].curve), track.chunks()
    known = memory.stretches
    memory.stretches = {
        (track, layer): known.get((track, layer)) or layer.stretches(track, chunks)
        for layer in {level.layer for level in levels if level.is_shown}
    }
    return [memory.stretches[track, level.layer] if level.is_shown else [] for level in levels]


def is_built_in_scene_unit(curve: bpy.types.Object) -> bool:
    """Whether a track's meshes were last written for the unit that the current scene has."""
    return curve.momentum.stats.unit == units.scene_unit()


def wanted_of(level: LayerObjects, stretches: Sequence[Any], edit: CurveEdit = AS_STORED) -> Wanted:
    """The keys that a level's meshes must have to hold these stretches."""
    if level.layer.uses_material_sets:
        numbers = material_sets.numbers_of(level.curve, stretches, edit)
    else:
        numbers = [0] * len(stretches)
    shared = repeat(_stored_key(level.layer.key, level.detail.name, units.scene_unit()))
    keys = map(_stored_key, shared, [stretch.key for stretch in stretches], numbers)
    return Wanted(stretches, numbers, list(keys))


@lru_cache(maxsize=2**14)  # every level of the longest track
def _stored_key(*parts: Hashable) -> str:
    """A structured key as a text that Blender can save. It is only ever compared."""
    return blake2b(repr(parts).encode(), digest_size=10).hexdigest()


class _Reconciler:
    """Reconciles one level of one layer. Its objects and keys are in the order of the links."""

    def __init__(self, level: LayerObjects, may_create: bool) -> None:
        self._level, self._may_create = level, may_create
        curve, is_owned = level.curve, ownership.is_owned
        self._objects = objects = [link.object for link in level.links]
        strays = [index for index, obj in enumerate(objects) if not is_owned(obj, curve)]
        for index in reversed(strays):
            level.links.remove(index)
        lost = [objects.pop(index) for index in reversed(strays)]
        if may_create:
            ownership.remove([obj for obj in lost if obj and not obj.users])
        self._keys: list[str] = [obj.data.get(KEY, NO_KEY) for obj in objects]

    def update(self, wanted: Wanted, origin: Vector) -> None:
        """Makes the objects hold what is wanted. `origin` is the curve's, in the scene's units."""
        count, keys = len(self._objects), wanted.keys
        groups: Sequence[range] | None = None  # the stretches of each object, if it has several
        if len(keys) > count and not self._may_create:
            groups = self._packed(keys)
            keys = [
                keys[g[0]] if len(g) == 1 else _stored_key(*keys[g[0] : g.stop]) for g in groups
            ]
        if keys != self._keys:
            stale = {n: groups[n] if groups else range(n, n + 1) for n in self._assign(keys)}
            self._discard_beyond(len(keys))
            chosen = [wanted.stretches[number] for group in stale.values() for number in group]
            built = self._level.layer.build(chosen, self._level.detail)
            for index, group in stale.items():
                parts = [next(built) for _ in group]
                self._write(index, parts, keys[index], wanted.set_numbers[group[0]])
        # The constraint places them too, but it goes when the curve does.
        if self._objects and (len(self._objects) > count or self._objects[0].location != origin):
            for obj in self._objects:
                store(obj, location=origin)
        for obj in self._objects if self._level.layer.is_instanced else ():
            self._show_source(obj)

    def store_figures(self) -> None:
        """Notes on the track the rings, triangles and largest error of these meshes."""
        curve = self._level.curve
        memory, stats = track_memory.of(curve), curve.momentum.stats
        known = memory.figures
        memory.figures = {
            key: known.get(key) or tuple(obj.data.get(FIGURES, NO_FIGURES))
            for key, obj in zip(self._keys, self._objects, strict=True)
        }
        figures = [memory.figures[key] for key in self._keys]  # a doubled spline repeats its keys
        rings, triangles, errors = zip(NO_FIGURES, *figures, strict=True)
        store(stats, rings=int(sum(rings)), triangles=int(sum(triangles)), max_error=max(errors))

    def _packed(self, keys: list[str]) -> list[range]:
        """Groups the stretches to fit the objects that exist, sparing those that are built."""
        built = set(self._keys)
        groups = [range(number, number + 1) for number in range(len(keys))] if built else []
        while len(groups) > len(self._keys):
            settled = [len(group) == 1 and keys[group[0]] in built for group in groups]
            index = min(
                range(len(groups) - 1),
                key=lambda k: (settled[k] + settled[k + 1], len(groups[k]) + len(groups[k + 1])),
            )
            groups[index : index + 2] = [range(groups[index].start, groups[index + 1].stop)]
        return groups

    def _assign(self, keys: list[str]) -> list[int]:
        """Gives each key an object, in order. Returns the indices of those to be rewritten."""
        needed, held, stale = set(keys), self._keys, []
        for index, key in enumerate(keys):
            if index == len(held) or held[index] != key:
                source = self._object_for(index, key, needed, len(keys))
                if source != index:
                    self._level.links.move(source, index)
                    self._objects.insert(index, self._objects.pop(source))
                    held.insert(index, held.pop(source))
                if held[index] != key:
                    stale.append(index)
        return stale

    def _object_for(self, index: int, key: str, needed: set[str], count: int) -> int:
        """The index of the object that has this geometry, or of a spare one, or of a new one."""
        held = self._keys
        if key in held[index:]:
            return held.index(key, index)
        spare = next((k for k in range(index, len(held)) if held[k] not in needed), None)
        # A spare from far along is left for its own stretch, which may have the user's material.
        if spare == index or len(held) >= count:
            return index if spare is None else spare
        obj = self._new_object(index)
        self._level.links.add().object = obj
        self._objects.append(obj)
        held.append(NO_KEY)
        return len(held) - 1

    def _discard_beyond(self, count: int) -> None:
        """Removes the objects that no stretch needs, or empties them until they can be removed."""
        surplus = range(count, len(self._objects))
        if not self._may_create:
            for index in surplus:
                if self._keys[index] != NO_KEY:
                    self._write(index, [], NO_KEY, None)
            return
        for index in reversed(surplus):
            self._level.links.remove(index)
        ownership.remove(self._objects[count:])
        del self._objects[count:], self._keys[count:]

    def _write(self, index: int, parts: list[Any], key: str, set_number: int | None) -> None:
        """Replaces an object's geometry with these parts, which are in metres."""
        obj, layer = self._objects[index], self._level.layer
        if obj.mode == "EDIT" or (obj.data.users > 1 and not self._may_create):
            return
        if obj.data.users > 1:  # the user's linked duplicate stays as it is
            obj.data = obj.data.copy()
        mesh = obj.data
        if layer.is_instanced:
            instances = Instances.joined(parts)
            instancing.write_points(
                mesh, instances._replace(position=units.to_scene(instances.position))
            )
        else:
            road: RoadMesh = join(parts)
            write_mesh(mesh, replace(road, vertices=units.to_scene(road.vertices)))
            mesh[FIGURES] = (float(road.rings), float(len(road.triangles)), road.error)
        if layer.uses_material_sets and set_number is not None:
            material_sets.put_on(self._level.curve, mesh, set_number)
        mesh[KEY] = self._keys[index] = key

    def _show_source(self, obj: bpy.types.Object) -> None:
        modifier = instancing.modifier_of(obj)
        if not (modifier and modifier.node_group):
            return
        for name, source in instancing.inputs_for(obj, self._level.source).items():
            if modifier.node_group.nodes[name].inputs[name].default_value != source:
                if modifier.node_group.users > 1:  # shared with the user's copy
                    if not self._may_create:
                        return
                    modifier.node_group = modifier.node_group.copy()
                modifier.node_group.nodes[name].inputs[name].default_value = source

    def _new_object(self, index: int) -> bpy.types.Object:
        """Makes an empty object, in the collection and with the materials of the one before it."""
        level, curve = self._level, self._level.curve
        name = f"{curve.name.encode()[:44].decode(errors='ignore')} {level.label}"
        numbered = f"{name}.{len(self._objects) + 1:03}"
        like = self._objects[max(index - 1, 0)] if self._objects else None
        if isinstance(level.links, CarrierLink):
            obj = ownership.new_object(curve, level.label, curve.users_collection[0])
        elif like:
            obj = ownership.new_object(curve, numbered, like.users_collection[0])
        else:
            collection = ownership.new_collection(name, curve.users_collection[0])
            collection.hide_viewport = collection.hide_render = level.detail is not Detail.LOD0
            obj = ownership.new_object(curve, numbered, collection)
            seen = next(o for o in stored_layers.read_layers(curve) if o.layer == level.layer)
            like = next(iter(seen.objects()), None)
        if level.layer.is_instanced:
            instancing.add_modifier(obj)
        elif level.detail is Detail.COLLISION:
            obj.display_type = "WIRE"
        elif like:
            for material in like.data.materials:
                obj.data.materials.append(material)
        elif level.layer.uses_material_sets:
            for material in material_sets.materials_of(curve.momentum.look.coats[0]):
                obj.data.materials.append(material)
        return obj
