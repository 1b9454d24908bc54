"""Has a track's markers and stored locations follow one rebuild, and spares a drag most of them.

A marker is *at rest* while only its road can move it, and Blender has reported no change to it. A
rebuild in a hurry passes over one that is at rest on a block that the edit has left alone. Every
other rebuild settles them all.
"""

from itertools import compress

import bpy
import numpy as np

from ....common.arrays import Bools, Floats
from ....track.build import Track
from ...base.curves import world_matrix
from ...base.handlers import Handlers, Updates
from ...base.undo import session_uids
from ...properties.fields import with_settings
from .. import locations, marker_lists, track_memory
from ..locations import CurveEdit
from ..track_memory import Bookmark, Settled
from . import settling
from .models import flat
from .seats import GATES

SAME_STATION = 1e-6  # rows


class Followers:
    """The markers of a track, during one rebuild."""

    def __init__(self, curve: bpy.types.Object, is_hurried: bool) -> None:
        self._curve, memory = curve, track_memory.of(curve)
        last = still_settled(curve) if is_hurried else None
        self._last = last if last and _are_still_listed(curve, last) else None
        memory.settled = None  # until this rebuild has come to its end
        self._markers = (
            self._last.markers if self._last else _by_uid(marker_lists.markers_of(curve))
        )
        self.all = list(self._markers.values())
        self.due = self.all  # those to settle, once `store` has ruled out the rest
        self._own_places = np.empty((0, 2))

    def session_uids(self) -> set[int]:
        return set(self._markers)

    def store(self, track: Track, edit: CurveEdit, is_track: bool) -> None:
        """Makes the stored locations count along the edited curve, and notes their positions."""
        curve, own = self._curve, locations.chosen_locations(self._curve)
        if self._last and (edit.relocations or self._last.key != _key_of(curve, edit)):
            self._last = None
        if last := self._last:
            is_due = _has_changed(last.track, last.places, track, last.places)
            is_due[[last.numbers[uid] for uid in last.restless]] = True
            self.due = list(compress(self.all, is_due.tolist()))
        if is_track:
            locations.store_edit(curve, self.due, edit)
        if not last:
            marker_lists.store_list(curve, self.all)
        elif edit.before != edit.after:
            locations.keep_located(compress(self.all, (~is_due).tolist()), edit)
        self._own_places = locations.places_of(own)
        if last and len(last.own_places) == len(own):
            changed = _has_changed(last.track, last.own_places, track, self._own_places)
            own = list(compress(own, changed.tolist()))
        marks = [obj.momentum.thing.mark for obj in self.due if obj.momentum.thing.controls]
        locations.store_positions(curve, [*own, *locations.held_ends(curve), *marks], track)

    def adopt_strays(self, track: Track) -> None:
        self._markers |= _by_uid(marker_lists.adopt_strays(self._curve, track))
        self.all = self.due = list(self._markers.values())
        self._last = None

    def settle(self, track: Track, may_create: bool) -> None:
        """Puts those that are due on their road, and remembers how all stand for the next time."""
        curve, last = self._curve, self._last
        memory = track_memory.of(curve)
        numbers = last.numbers if last else {uid: n for n, uid in enumerate(self._markers)}
        places = last.places if last else np.empty((len(numbers), 2))
        gates = last.gates if last else {}
        waiting = settling.settle(curve, self.due, track, may_create)
        restless = {obj.session_uid for obj in waiting}
        for obj in self.due:
            uid, kind = obj.session_uid, obj.momentum.thing.kind
            gates.pop(uid, None)
            if kind in GATES:
                gates[uid] = obj
            if kind == "START" or not _can_rest(obj, curve):  # each rebuild asks where the start is
                restless.add(uid)
        marks = [obj.momentum.thing.mark for obj in self.due]
        places[[numbers[obj.session_uid] for obj in self.due]] = locations.places_of(marks)
        memory.settled = Settled(
            Bookmark.of(curve),
            _objects_key(),
            _key_of(curve, locations.unedited(curve)),
            track,
            *(self._markers, numbers, gates, restless),
            *(places, self._own_places),
        )


def still_settled(curve: bpy.types.Object) -> Settled | None:
    """How the last rebuild left a track's markers, unless any may have come or gone since."""
    memory = track_memory.of(curve)
    is_current = memory.settled and memory.is_surveyed and memory.settled.objects == _objects_key()
    return memory.settled if is_current else None


def _objects_key() -> int:
    return hash(tuple(session_uids(bpy.data.objects)))


def _key_of(curve: bpy.types.Object, edit: CurveEdit) -> object:
    """What the place of every marker depends on, apart from the road."""
    return edit.key, flat(world_matrix(curve))


def _by_uid(markers: list[bpy.types.Object]) -> dict[int, bpy.types.Object]:
    return {obj.session_uid: obj for obj in markers}


def _are_still_listed(curve: bpy.types.Object, settled: Settled) -> bool:
    """Whether no marker has been given to another track, or made an ordinary object."""
    identity = curve.momentum.identity
    stored = (settled.markers[uid].momentum.thing for uid in settled.restless)
    return all(s.follows == identity and s.kind != "NONE" and not s.track for s in stored)


def _can_rest(obj: bpy.types.Object, curve: bpy.types.Object) -> bool:
    """Whether Blender reports all that moves a marker. It does not for a hidden or keyed one."""
    is_free = obj.parent in (None, curve) and not (obj.constraints or obj.animation_data)
    return bool(is_free and obj.visible_get())


def _has_changed(old: Track, old_places: Floats, new: Track, new_places: Floats) -> Bools:
    """For each place, whether it lies on other road than it did, or on none."""
    if not len(old_places):
        return np.zeros(0, dtype=bool)
    apart = np.abs(_in_blocks(old, old_places) - _in_blocks(new, new_places))
    return ~(apart.max(axis=1) < SAME_STATION)


def _in_blocks(track: Track, places: Floats) -> Floats:
    """For each spline and parameter, the `id` of the block there, and the station within that."""
    found = np.full((len(places), 2), np.nan)
    for path in track.paths:
        if len(own := np.flatnonzero(places[:, 0] == path.spline)):
            stations = path.center.stations(places[own, 1])
            numbers = path.borders[1:-1].searchsorted(stations, "right")
            found[own, 0] = np.array(list(map(id, path.blocks)))[numbers]
            found[own, 1] = stations - path.borders[numbers]
    return found


def _on_update(depsgraph: bpy.types.Depsgraph, updates: Updates) -> None:
    """Wakes the markers that have changed. One that a track does not know may have joined it."""
    changed = (obj for obj, has_moved, is_reshaped in updates.objects if has_moved or is_reshaped)
    touched = _by_uid(with_settings(changed))
    for memory in track_memory.by_track.values() if touched else ():
        if settled := memory.settled:
            settled.restless |= touched.keys() & settled.markers.keys()
            strangers = (obj for uid, obj in touched.items() if uid not in settled.markers)
            if any(marker_lists.kind_of(obj) != "NONE" for obj in strangers):
                memory.settled = None


_HANDLERS = Handlers(_on_update)
register, unregister = _HANDLERS.register, _HANDLERS.unregister
