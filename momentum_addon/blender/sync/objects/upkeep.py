"""One pass over all of a track's objects, in two halves: before and after its edit is stored."""

from collections.abc import Iterator, Sequence

import bpy
from mathutils import Vector

from ....common.arrays import Floats
from ....track.build import Track
from ....track.layers.layer import Keyed, Layer
from ....track.layers.road import RoadLayer
from ....track.layers.world.carried import Carried
from ....track.world.environs import Environs
from ...base import units
from ...base.curves import scene_matrix
from ...properties.fields import store
from .. import instancing, ownership, stored_layers, track_memory
from ..locations import CurveEdit
from ..modules import showing
from ..modules.sources import Source
from ..stored_layers import LayerObjects
from ..world import environs
from ..world.environs import Neighbors
from ..world.variants import variants_of
from . import hiding, joins, placement, set_aside, stamps
from .inspection import WAITING, Inspector
from .matching import NONE, Matching, ends_of, wanted_of
from .reconciler import Reconciler


class Upkeep:
    """Keeps a track's objects through one rebuild.

    Unless `may_create`, no datablock is made or removed, and the levels of detail that are not seen
    wait until a drag or Edit Mode is over. `shared` are the objects that a copied track has not yet
    parted from."""

    def __init__(
        self, curve: bpy.types.Object, may_create: bool, shared: set[bpy.types.Object]
    ) -> None:
        self._curve, self._may_create = curve, may_create
        self._old_origin = Vector(curve.momentum.stats.origin)
        self._origin = scene_matrix(curve).translation
        self._memory = memory = track_memory.of(curve)
        if not (memory.inspected and memory.is_surveyed):
            memory.inspected = track_memory.Inspected({}, {})
        self._inspector = Inspector(curve, memory.inspected)
        self._levels = [
            level
            for level in stored_layers.read_layers(curve)
            if (level.is_shown or level.links)
            and not (shared and shared & set(level.all_objects()))
        ]
        self.has_opened_holds = False
        self._objects = [self._listed(level) for level in self._levels]
        self._matchings: dict[int, Matching] = {}
        self._sources: dict[int, Source] = {}
        self._suspects = self._find_suspects()
        if not curve.override_library:
            placement.notice_origins(self._suspects, self._old_origin)
            placement.leave_behind(self._movers(), curve, self._old_origin, self._origin)

    def _listed(self, level: LayerObjects) -> list[bpy.types.Object]:
        """Takes the objects that the user has deleted off a level's list, and returns the rest."""
        objects = [link.object for link in level.links]
        if self._memory.is_surveyed:
            gone = [index for index, obj in enumerate(objects) if not ownership.is_present(obj)]
        else:  # a node that points to one is a user too
            gone = ownership.deleted_among(objects)
        deleted = {objects[index]: index for index in gone if objects[index]}
        for obj, swallowed in joins.joined([*deleted]).items() if deleted else ():
            stamps.forget_road(obj.data)
            obj.update_tag(refresh={"OBJECT"})  # so that its track hears of it
            whole = [chunk for chunk in swallowed if joins.is_part_of(obj, chunk)]
            if whole and not (ownership.is_generated(obj) or set_aside.holds(obj)):
                # A part that is joined back takes its chunk's place, to be set aside from there.
                gone.remove(index := deleted[whole[0]])
                level.links[index].object = objects[index] = obj
                ownership.claim(obj, level.layer.is_solid)
        for index in reversed(gone):
            obj = objects.pop(index)
            if not self._curve.override_library:
                level.links.remove(index)
                if obj and not obj.users and self._may_create:
                    ownership.remove([obj])
        return objects

    def _all_objects(self) -> list[bpy.types.Object]:
        return [obj for objects in self._objects for obj in objects]

    def _find_suspects(self) -> list[bpy.types.Object]:
        """The objects that something other than Momentum may have moved."""
        memory = self._memory
        if not memory.is_surveyed:
            return self._all_objects()
        moved = memory.moved
        return [obj for obj in self._all_objects() if obj.session_uid in moved] if moved else []

    def _movers(self) -> list[bpy.types.Object]:
        return self._suspects if self._origin == self._old_origin else self._all_objects()

    def match(self, track: Track, edit: CurveEdit, may_release: bool) -> bool:
        """Matches the objects with a track's chunks, whose edit has not been stored. Returns
        whether the holds have changed, in which case the track must be read and matched again."""
        chunks, is_renewed = track.chunks(), False
        self._chunks, self._ends = chunks, ends_of(chunks)
        for number, level in enumerate(self._levels):
            if not level.layer.is_instanced:
                stretches = level.layer.stretches(track, chunks) if level.is_shown else []
                is_renewed |= self._match(number, stretches, edit).renew_holds(may_release)
        return is_renewed

    def _match(self, number: int, stretches: Sequence[Keyed], edit: CurveEdit) -> Matching:
        level, objects = self._levels[number], self._objects[number]
        wanted = wanted_of(level, stretches, edit)
        matching = Matching(level, objects, wanted, self._inspector, self._may_create)
        self._matchings[number] = matching
        return matching

    def record_stretches(self) -> None:
        for matching in self._matchings.values():
            matching.record_stretches(self._ends_of(matching))

    def _ends_of(self, matching: Matching) -> Floats:
        """The ends of a level's stretches. A layer of meshes may lie on only some of the chunks."""
        stretches = matching.wanted.stretches
        is_everywhere = stretches is self._chunks or matching.level.layer.is_instanced
        return self._ends if is_everywhere else ends_of(stretches)

    def lay_out(self, track: Track, neighbors: Neighbors, is_hurried: bool) -> None:
        """Matches the instanced layers. If one refuses its settings, nothing has been changed."""
        listed = {n: own for n, own in enumerate(self._levels) if own.settings and own.is_shown}
        modules = {n: own for n, own in listed.items() if own.is_module}
        carried = {n: own for n, own in listed.items() if not own.is_module}
        layers: dict[int, Layer] = {}
        for number, measured in zip(modules, showing.measured([*modules.values()]), strict=True):
            layers[number], self._sources[number] = measured
        situated = environs.situated([*carried.values()], track, neighbors, is_hurried)
        layers |= zip(carried, situated, strict=True)

        known, self._memory.stretches = self._memory.stretches, {}
        inputs = track, self._memory.around.environs
        for number, level in enumerate(self._levels):
            if layer := layers.get(number):
                self._levels[number] = level._replace(layer=layer)
                waits = is_hurried and layer.can_wait and layer in known and self._objects[number]
                patched = None
                if not waits and (layer not in known or known[layer][0] != inputs):
                    if is_hurried and layer in known:
                        patched = self._patched(layer, *known[layer], track)
                    if not patched:
                        known[layer] = inputs, layer.stretches(track, self._chunks)
                self._memory.stretches[layer] = known[layer]
                if not waits:
                    self._match(number, patched or known[layer][1], CurveEdit())
            elif level.layer.is_instanced:
                self._match(number, [], CurveEdit())

    def _patched(
        self, layer: Layer, inputs: tuple[Track, Environs], old: Sequence[Keyed], track: Track
    ) -> Sequence[Keyed] | None:
        """Lays out a layer only near the edit, if it can. `old` was laid out from `inputs`."""
        before, surroundings = inputs
        if layer.can_wait or surroundings is not self._memory.around.environs:
            return None
        patched = layer.patched(old, before, track) if isinstance(layer, Carried) else None
        self._memory.is_behind |= bool(patched)
        return patched

    def reconcile(self, is_hurried: bool) -> None:
        """Rewrites, makes and removes objects until they show what was matched."""
        curve, memory = self._curve, self._memory
        # Only now can it be told whether a changed object's road went along with a new origin.
        is_dragged = is_hurried and self._origin == self._old_origin
        do_unseen_wait = not self._may_create and (is_dragged or curve.mode == "EDIT")
        may_be_waiting = memory.has_waiting or not memory.is_surveyed
        memory.is_stuck = memory.has_waiting = False
        for number, matching in sorted(self._matchings.items()):
            level = self._levels[number]
            if level.is_unseen and do_unseen_wait:
                memory.is_behind |= bool(matching.stale or matching.free) and curve.mode != "EDIT"
            else:
                reconciler = Reconciler(matching, self._ends_of(matching), self._may_create)
                reconciler.update(self._old_origin, self._origin)
                self._suspects += reconciler.touched
                memory.written |= reconciler.written
                if reconciler.has_regrouped:
                    memory.inspected = None
                self.has_opened_holds |= reconciler.has_opened_holds
                memory.is_stuck |= reconciler.is_stuck
                if level.is_road:
                    self._store_figures(matching)
                if source := self._sources.get(number):
                    wanted = matching.wanted.stretches
                    showing.supply(level, source, wanted, matching.objects, self._may_create)
            if may_be_waiting or (matching.stale and not self._may_create):
                memory.has_waiting |= self._wake(matching)
        self._show_sources()
        hiding.follow_switch(curve.momentum.show_road, self._built_in_road())
        store(curve.momentum.stats, unit=units.scene_unit())

    def _show_sources(self) -> None:
        for level, objects in zip(self._levels, self._objects, strict=True):
            if objects and isinstance(level.layer, Carried):
                picks = level.layer.use_variants
                variants = variants_of(level.settings, picks) if level.settings.use_children else []
                self._memory.around.watched.update(
                    block.session_uid for root, children in variants for block in (root, *children)
                )
                instancing.show_source(objects[0], level.source, variants, picks, self._may_create)

    def _built_in_road(self) -> Iterator[bpy.types.Object]:
        for level, objects in zip(self._levels, self._objects, strict=True):
            yield from objects if isinstance(level.layer, RoadLayer) else ()

    @staticmethod
    def _wake(matching: Matching) -> bool:
        """Shows again each object that was waiting to be set aside, and whose road is back.
        Returns whether any is still waiting."""
        waiting = {
            obj: n
            for obj, n in zip(matching.objects, matching.numbers, strict=True)
            if WAITING in obj
        }
        for obj, number in waiting.items():
            if number != NONE:
                set_aside.stop_waiting(obj)
        return NONE in waiting.values()

    def _store_figures(self, matching: Matching) -> None:
        """Notes on the track the rings, triangles and largest error of these meshes."""
        known, keys = self._memory.figures, matching.keys
        figures = [
            known.get(key) or tuple(obj.data.get(stamps.FIGURES, stamps.NO_FIGURES))
            for key, obj in zip(keys, matching.objects, strict=True)
            if key
        ]
        self._memory.figures = dict(zip(filter(None, keys), figures, strict=True))
        rings, triangles, errors = zip(stamps.NO_FIGURES, *figures, strict=True)
        stats = self._curve.momentum.stats
        store(stats, rings=int(sum(rings)), triangles=int(sum(triangles)), max_error=max(errors))

    def place(self) -> None:
        """Puts the objects at the curve's origin, even if they show only the last good road."""
        memory, objects = self._memory, self._all_objects()
        if self._origin != self._old_origin:
            memory.placed = placement.place(objects, self._curve, self._origin)
            self._curve.momentum.stats.origin = self._origin
        elif self._suspects:
            suspects = set(self._suspects)
            moved = [obj for obj in objects if obj in suspects]
            memory.placed = placement.place(moved, self._curve, self._origin)
        if self._suspects or not memory.is_surveyed:
            memory.generated |= {obj.session_uid for obj in objects}
        memory.is_surveyed = True
        memory.moved.clear()
