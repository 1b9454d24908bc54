"""Makes Blender's objects equal to one level of a layer.

Each generated mesh carries the key of what it was built from, and only those whose key is not the
wanted one are rewritten. One that the user has changed is never rewritten or removed: it stays
while its road does, and is then set aside.

Blender's undo crashes on datablocks that were made or removed with no undo step after them. When
none will follow, the whole of a layer goes into the pristine meshes that exist.
"""

from dataclasses import replace
from itertools import islice
from typing import Any

import bpy
import numpy as np
from mathutils import Vector

from ....common.arrays import Floats
from ....track.layers.mesher.mesh import RoadMesh, join
from ....track.layers.mesher.meshing import Detail
from ...base import units
from ...base.meshes import Attributes, write_mesh
from .. import material_sets, ownership, stored_layers
from . import allotting, inspection, matching, placement, set_aside, stamps
from .allotting import Allotment
from .displays import DISPLAYS
from .matching import NONE, PACKED, Matching


class Reconciler:
    """Rewrites, makes and removes the objects of one level, as a `Matching` calls for."""

    def __init__(self, matched: Matching, ends: Floats, may_create: bool) -> None:
        """`ends` are those of the track's chunks, as `matching.ends_of` gives them."""
        self._matched, self._ends, self._may_create = matched, ends, may_create
        self._level, self._wanted, self._objects = matched.level, matched.wanted, matched.objects
        self._unit = units.scene_unit()
        self.touched: list[bpy.types.Object] = []  # those that may now be out of place
        self.written: set[int] = set()  # the `session_uid` of each rewritten object and mesh
        self.has_regrouped = False  # whether any object has come or gone
        self.has_opened_holds = False  # whether a hold that no split could divide has gone
        self._returned: set[int] = set()  # the stretches of what was taken back
        self.is_stuck = False  # whether some road cannot be shown until objects can be made

    def update(self, old_origin: Vector, origin: Vector) -> None:
        """Brings the objects up to date. `old_origin` is where the curve was when they were last
        placed, and `origin` where it is now."""
        matched = self._matched
        if matched.stale or matched.free:
            matched.inspector.prepare(self._objects[index] for index in matched.stale)
            self._keep_unmoved(np.array(old_origin - origin, dtype=np.float64) * self._unit)
            if self._may_create:
                self._take_back_unmoved(origin)
                self._replace(allotting.allot(matched, True, self._returned))
            else:
                self._make_do(allotting.allot(matched, may_create=False), origin)
        self._sort()

    def _keep_unmoved(self, shift: Floats) -> None:
        """Gives the wanted key to each changed object whose road is where it was."""
        matched, objects = self._matched, self._objects
        changed = {objects[index]: index for index in matched.stale if matched.is_changed(index)}
        for obj, (number, in_world) in allotting.find_unmoved(matched, [*changed], shift).items():
            if in_world:
                allotting.follow_shift(obj, shift)
            matched.stale.remove(changed[obj])
            matched.free.remove(number)
            self._keep(changed[obj], number)

    def _keep(self, index: int, number: int) -> None:
        obj = self._objects[index]
        set_aside.stop_waiting(obj)
        self._assign(index, number, self._wanted.keys[number])

    def _returning(self, origin: Vector) -> dict[int, bpy.types.Object]:
        """The objects that were set aside and now lie on a free stretch, by that stretch's
        number."""
        home = set_aside.collection_of(self._level.curve.momentum.identity)
        if not (home and self._objects) or self._level.layer.is_instanced:
            return {}
        meshes = [obj for obj in home.objects if obj.type == "MESH" and stamps.key_of(obj)]
        unmoved = allotting.find_unmoved(self._matched, meshes, np.zeros(3))
        return {n: obj for obj, (n, _) in unmoved.items() if placement.is_in_place(obj, origin)}

    def _take_back_unmoved(self, origin: Vector) -> None:
        """Takes back what was set aside and whose road has returned, as when a drag of Width is
        canceled."""
        matched, returning = self._matched, self._returning(origin)
        models = allotting.allot(matched, may_create=True).models if returning else {}
        for number, obj in returning.items():
            homes = set(matched.appearance(models[number]).homes)
            set_aside.take_back(obj, homes, self._level.layer.is_solid)
            matched.free.remove(number)
            self._keep(self._add_link(obj), number)
            self._returned.add(number)

    def _replace(self, allotment: Allotment) -> None:
        """Gives each free stretch an object of its own, and does away with those left over."""
        matched, level = self._matched, self._level
        if allotment.homeless:  # what is given to a new object must not be from an earlier rebuild
            matched.inspector = inspection.Inspector(level.curve)
        looks = {n: allotting.look_for(matched, allotment.models[n]) for n in allotment.homeless}
        asleep = allotment.asleep
        allotment.spare = [index for index in allotment.spare if index not in asleep]
        if falling_asleep := [index for index in asleep if matched.keys[index]]:
            self._write({index: [NONE] for index in falling_asleep})
        gone = set(matched.stale) - {*allotment.own, *asleep}
        surplus = {index: self._objects[index] for index in gone}
        sole_wearers = self._sole_wearers(allotment)
        if level.has_holds():
            self.has_opened_holds = any(level.links[index].is_whole for index in surplus)
        for index in sorted(surplus, reverse=True):
            self._remove_link(index)
        own = {
            index - sum(other < index for other in gone): n for index, n in allotment.own.items()
        }
        for number, look in looks.items():
            own[self._add_link(self._new_object(number, look))] = number
        self._write({index: [number] for index, number in own.items()})
        for index, number in own.items() if allotment.held or level.has_holds() else ():
            link = level.links[index]
            link.is_held = link.is_whole = False
            if number in allotment.held:
                rows = self._wanted.stretches[number].block.rows
                matching.hold(level, link, rows.position[[0, -1]])
        if surplus:
            curve = level.curve
            name = ownership.name_for(curve, set_aside.LABEL)
            set_aside.put_aside(sole_wearers, curve.momentum.identity, name)
            others = [obj for obj in surplus.values() if obj not in sole_wearers]
            set_aside.discard_from(curve, others)

    def _sole_wearers(self, allotment: Allotment) -> list[bpy.types.Object]:
        """Spare objects that alone wear a material of the user's, which would not be saved."""
        matched, found = self._matched, {}
        looks = {index: matched.appearance(index) for index in allotment.spare}
        worn = [(m, index) for index, look in looks.items() for _, m in look.materials if m]
        for material, index in worn:
            if material.users == sum(other == material for other, _ in worn):
                found[material] = self._objects[index]
        needed = {allotment.models[number] for number in allotment.homeless} - {NONE}
        passed_on = {m for model in needed for _, m in matched.appearance(model).materials}
        return list({obj for material, obj in found.items() if material not in passed_on})

    def _make_do(self, allotment: Allotment, origin: Vector) -> None:
        """Shows the free stretches in the objects that exist, and hides those that are outdated."""
        matched = self._matched
        extras = allotting.pack(matched, allotment)
        if extras is None:
            self.is_stuck = True
            return
        parts = {
            index: [NONE] for index in allotment.spare if matched.keys[index] or index in extras
        }
        # A stretch that is shown as an extra is free again once its old object can be taken back.
        awaited = self._returning(origin)
        parts |= {index: [NONE] * (n in awaited) + [n] for index, n in allotment.own.items()}
        self._write({index: own + extras.get(index, []) for index, own in parts.items()})
        for index in set(matched.stale) - {*parts, *allotment.spare}:
            set_aside.wait(self._objects[index])

    def _write(self, parts: dict[int, list[int]]) -> None:
        """Rewrites objects. Each gets its own stretch, which may be NONE, and then any extras."""
        level, wanted = self._level, self._wanted
        shown = [wanted.stretches[n] for numbers in parts.values() for n in numbers if n != NONE]
        built = level.layer.build(shown, level.detail)
        for index, (own, *extras) in parts.items():
            obj = self._objects[index]
            set_aside.stop_waiting(obj)
            if obj.data.users > 1 or not obj.data.is_editable:  # the other's stays as it is
                obj.data = obj.data.copy()
            self.written.update((obj.session_uid, obj.data.session_uid))
            if stamps.OFFSET in obj.data:
                self.touched.append(obj)
            written = self._fill(obj.data, list(islice(built, (own != NONE) + len(extras))))
            footprint = None if own == NONE else wanted.footprint(level, own)
            if footprint and extras:  # it cannot stand for its own stretch alone
                footprint = footprint._replace(label=PACKED)
            is_new = stamps.STAMP not in obj.data
            stamps.stamp(obj.data, written, footprint)
            if is_new:
                stamps.stamp_normals(obj.data)
            keys = [stamps.NO_KEY if n == NONE else wanted.keys[n] for n in (own, *extras)]
            self._assign(index, own, PACKED.join(keys))

    def _fill(self, mesh: bpy.types.Mesh, parts: list[Any]) -> Attributes:
        """Replaces a mesh's geometry with these parts, which are in meters."""
        if self._level.layer.is_instanced:
            return DISPLAYS[self._level.layer.name].write(mesh, parts)
        road: RoadMesh = join(parts)
        mesh[stamps.FIGURES] = (float(road.rings), float(len(road.triangles)), road.error)
        if self._unit != 1:
            road = replace(road, vertices=units.to_scene(road.vertices))
        return write_mesh(mesh, road)

    def _assign(self, index: int, number: int, key: str) -> None:
        matched, level, mesh = self._matched, self._level, self._objects[index].data
        mesh[ownership.KEY], matched.keys[index], matched.numbers[index] = key, key, number
        if not level.layer.is_instanced:
            level.links[index].stretch = self._ends[number].tolist()
        if level.layer.uses_material_sets and number != NONE:
            material_sets.put_on(level.curve, mesh, self._wanted.outfits[number])

    def _add_link(self, obj: bpy.types.Object) -> int:
        self._level.links.add().object = obj
        self._objects.append(obj)
        self._matched.keys.append(stamps.NO_KEY)
        self._matched.numbers.append(NONE)
        self.touched.append(obj)
        self.has_regrouped = True
        return len(self._objects) - 1

    def _remove_link(self, index: int) -> None:
        self._level.links.remove(index)
        self.has_regrouped = True
        del self._objects[index], self._matched.keys[index], self._matched.numbers[index]

    def _sort(self) -> None:
        """Puts the links in order along the track. One with no stretch stays by its neighbor."""
        matched = self._matched
        if matched.numbers == sorted(matched.numbers):
            return
        ranks: list[int] = []
        for number in matched.numbers:
            ranks.append(ranks[-1] if number == NONE and ranks else number)
        columns: list[list[Any]] = [ranks, self._objects, matched.keys, matched.numbers]
        for index, rank in enumerate(sorted(ranks)):
            if (source := ranks.index(rank, index)) != index:
                self._level.links.move(source, index)
                for values in columns:
                    values.insert(index, values.pop(source))

    def _new_object(self, number: int, look: inspection.Appearance | None) -> bpy.types.Object:
        level = self._level
        name = level.name_of(len(self._objects) + 1)
        obj = bpy.data.objects.new(name, bpy.data.meshes.new(name))
        ownership.claim(obj, level.layer.is_solid)
        if level.layer.is_instanced:
            DISPLAYS[level.layer.name].add_modifier(obj)
        if look and look.homes:
            inspection.give_appearance(obj, look)
            return obj
        home = self._objects[0].users_collection[0] if self._objects else level.new_home()
        home.objects.link(obj)
        if level.detail is Detail.COLLISION:
            obj.display_type = "WIRE"
        elif level.detail is not Detail.LOD0:
            seen = next(o for o in stored_layers.read_layers(level.curve) if o.layer == level.layer)
            model = seen.links[min(number, len(seen.links) - 1)].object
            inspection.give_materials(obj, self._matched.inspector.appearance(model, seen.label))
        elif level.layer.uses_material_sets:
            for _ in material_sets.SLOTS:
                obj.data.materials.append(None)
        return obj
