"""Which track each marker follows.

Blender copies and appends an object with all that it points to. So a track lists its markers, and
they come along, while a marker holds only its track's `identity`, and is copied alone.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

import bpy
import numpy as np

from ...common.arrays import norm
from ...track.build import Track
from ..base.curves import is_curve, world_matrix
from ..base.undo import session_uids
from ..properties.fields import store, with_settings
from . import track_memory

_taken: dict[int, list[int]] = {}  # each track's markers during an undo, all by `session_uid`
# One for each open `shared_search`: what it found, by the `session_uid`s of the file's objects.
_searches: list[dict[tuple[int, ...], list[bpy.types.Object]]] = []


@contextmanager
def shared_search() -> Iterator[None]:
    """Has `objects_with_settings` search the file again only if objects have come or gone. No
    existing object may become a track or a marker meanwhile."""
    _searches.append({})
    try:
        yield
    finally:
        _searches.pop()


def objects_with_settings() -> list[bpy.types.Object]:
    """The file's objects that have `momentum`: its tracks and markers, past and present."""
    known, key = _searches[0] if _searches else {}, tuple(session_uids(bpy.data.objects))
    if key not in known:
        known[key] = with_settings(bpy.data.objects)
    return known[key]


def kind_of(obj: bpy.types.Object) -> str:
    # Reading `momentum` would add it to every object in the file.
    return obj.momentum.thing.kind if obj.is_property_set("momentum") else "NONE"


def markers_in(objects: Iterable[bpy.types.Object]) -> list[bpy.types.Object]:
    return [obj for obj in with_settings(objects) if obj.momentum.thing.kind != "NONE"]


def curves_with(identity: str) -> list[bpy.types.Object]:
    """The curves that have an identity: the original, then its copies until they get their own."""
    curves = filter(is_curve, objects_with_settings()) if identity else ()
    found = (curve for curve in curves if curve.momentum.identity == identity)
    return sorted(found, key=lambda curve: (not curve.library, curve.session_uid))


def listed_by(curve: bpy.types.Object) -> list[bpy.types.Object]:
    return [link.object for link in curve.momentum.markers if link.object]


def track_of(marker: bpy.types.Object) -> bpy.types.Object | None:
    stored = marker.momentum.thing
    return stored.track or _settled_on(marker) or _chosen(marker, curves_with(stored.follows))


def _settled_on(marker: bpy.types.Object) -> bpy.types.Object | None:
    """The track whose last rebuild settled a marker, if the marker still follows it. This searches
    no objects, since every button's poll asks at each redraw."""
    for memory in track_memory.by_track.values():
        if memory.is_surveyed and memory.settled and marker.session_uid in memory.settled.markers:
            curve = memory.settled.curve.find()
            if curve and curve.momentum.identity == marker.momentum.thing.follows:
                return curve
    return None


def _chosen(marker: bpy.types.Object, curves: list[bpy.types.Object]) -> bpy.types.Object | None:
    """Which of the curves that share an identity a marker follows."""
    if len(curves) < 2:
        return next(iter(curves), None)
    return min(curves, key=lambda curve: (marker not in listed_by(curve), not curve.users_scene))


def markers_of(curve: bpy.types.Object) -> list[bpy.types.Object]:
    """The markers that follow a track and have not been deleted."""
    found = following(curve, markers_in(objects_with_settings()))
    homes = (*bpy.data.collections, *(scene.collection for scene in bpy.data.scenes))
    placed = {obj for home in homes for obj in home.objects} if found else ()
    return [obj for obj in found if obj in placed]


def following(curve: bpy.types.Object, markers: list[bpy.types.Object]) -> list[bpy.types.Object]:
    """The markers among these that follow a track."""
    identity, found = curve.momentum.identity, []
    curves = curves_with(identity) if markers else []
    for obj in markers:
        stored = obj.momentum.thing
        track = stored.track or (stored.follows == identity and _chosen(obj, curves))
        if track == curve:
            found.append(obj)
    return found


def set_track(marker: bpy.types.Object, curve: bpy.types.Object | None) -> None:
    """Makes a marker follow another track, or none, from where it is now."""
    store(marker.momentum.thing, track=curve, follows="", controls="")
    marker.update_tag()


def free_followers(identity: str) -> None:
    """Frees a deleted track's markers, so that no other track takes them for pasted ones."""
    for obj in markers_in(bpy.data.objects) if identity else ():
        if obj.momentum.thing.follows == identity and obj.is_editable:
            set_track(obj, None)


def store_list(curve: bpy.types.Object, markers: list[bpy.types.Object]) -> None:
    """Lists a track's markers on it, and takes away their pointers to it."""
    stored = curve.momentum
    for obj in markers:
        if obj.is_editable and stored.identity:
            store(obj.momentum.thing, follows=stored.identity, track=None, placed_on=None)
    if not curve.override_library and [link.object for link in stored.markers] != markers:
        stored.markers.clear()
        for obj in markers:
            stored.markers.add().object = obj


def take_lists() -> None:
    """Empties every track's list of markers before an undo. A list may have gained a marker since
    the last undo step; Blender would keep the list, free the marker, and crash."""
    _taken.clear()
    for curve in objects_with_settings():
        if curve.momentum.markers and curve.is_editable and not curve.override_library:
            _taken[curve.session_uid] = [obj.session_uid for obj in listed_by(curve)]
            curve.momentum.markers.clear()


def give_lists_back() -> None:
    """Refills the lists after an undo, unless the undo has restored them itself."""
    objects = {obj.session_uid: obj for obj in bpy.data.objects} if _taken else {}
    for uid, listed in _taken.items():
        if (curve := objects.get(uid)) and not curve.momentum.markers:
            for marker in filter(None, map(objects.get, listed)):
                curve.momentum.markers.add().object = marker
    _taken.clear()


def adopt_strays(curve: bpy.types.Object, track: Track) -> list[bpy.types.Object]:
    """Takes in the markers that stand on a track's road and whose own track is not in the file,
    such as one pasted from another. Returns them."""
    ours = objects_with_settings()
    known = {obj.momentum.identity for obj in ours}
    known |= {memory.identity for memory in track_memory.by_track.values()}  # one just deleted
    found = []
    for obj in markers_in(ours):
        is_stray = obj.momentum.thing.follows not in known and obj.is_editable
        if is_stray and bpy.context.scene in obj.users_scene:
            offset = world_matrix(obj).translation - world_matrix(curve).translation
            point = np.array([offset], dtype=np.float64)
            if any(norm(path.project(point)[2])[0] < track.settings.width for path in track.paths):
                store(obj.momentum.thing, follows=curve.momentum.identity, controls="")
                found.append(obj)
    return found
