"""Makes a whole track of its own out of one that was duplicated, pasted or appended.

A copy has its original's identity and materials, and lists whichever of the original's objects and
markers Blender did not copy with it.
"""

from collections import Counter
from uuid import uuid4

import bpy

from ..base import compat
from ..base.curves import is_curve
from ..look.materials import ROLE
from ..properties.fields import with_settings
from . import instancing, marker_lists, material_sets, ownership, stored_layers, track_memory
from .modules import sources
from .objects.inspection import is_named_for
from .stored_layers import LayerObjects


def shared_with_original(curve: bpy.types.Object) -> set[bpy.types.Object] | None:
    """The objects and markers of the tracks that this is a copy of, or None if it is no copy."""
    twins = marker_lists.curves_with(curve.momentum.identity)
    if curve.override_library or twins[:1] in ([], [curve]):
        return None
    return {obj for twin in twins[: twins.index(curve)] for obj in _belongings(twin)}


def not_yet_whole(curves: list[bpy.types.Object]) -> list[bpy.types.Object]:
    """Those of these tracks that must still part from their original, or bring their objects."""
    counts = Counter(obj.momentum.identity for obj in with_settings(bpy.data.objects))
    twins = (curve for curve in curves if counts[curve.momentum.identity] > 1)
    unparted = {curve for curve in twins if shared_with_original(curve) is not None}
    return [c for c in curves if c.is_editable and (c in unparted or _left_elsewhere(c))]


def _belongings(curve: bpy.types.Object) -> list[bpy.types.Object]:
    return [*stored_layers.generated_objects(curve), *marker_lists.listed_by(curve)]


def make_whole(curve: bpy.types.Object) -> None:
    """Parts a track from its copies, or from its original. It makes datablocks."""
    stored, memory = curve.momentum, track_memory.of(curve)
    for twin in reversed(marker_lists.curves_with(stored.identity)[1:]):
        if twin.is_editable and not twin.override_library and twin.users_collection:
            _part(twin, shared_with_original(twin) or set())
    stored.identity = stored.identity or uuid4().hex
    if memory.identity != stored.identity:
        for block in (curve, bpy.context.scene):
            compat.drop_stale_settings(block)
        if not memory.was_loaded:
            put_beacons_back()
            _unpack(curve)
        material_sets.unshare(curve, stored_layers.generated_objects(curve))
        memory.identity, memory.is_surveyed = stored.identity, False
    if not memory.is_surveyed:
        _bring_along(curve)


def _left_elsewhere(curve: bpy.types.Object) -> list[bpy.types.Object]:
    """A track's objects and markers that are not in the scene, if its curve has come there without
    its road."""
    road = stored_layers.chunk_objects(curve)
    if not road or road[0].visible_get():  # spares most tracks a search of the scene
        return []
    here = set(bpy.context.scene.objects)
    if curve in here and here.isdisjoint(road):
        return [obj for obj in _belongings(curve) if obj not in here and obj.users_collection]
    return []


def _bring_along(curve: bpy.types.Object) -> None:
    """Links into the scene what Link Objects to Scene left behind of a track. Its collections come
    whole, since they say what is hidden."""
    root = bpy.context.scene.collection
    for obj in _left_elsewhere(curve):
        home = obj.users_collection[0]
        if ownership.GENERATED not in home:
            root.objects.link(obj)
        elif home not in root.children_recursive:
            root.children.link(home)


def _part(curve: bpy.types.Object, shared: set[bpy.types.Object]) -> None:
    """Gives a copied track an identity of its own, and copies of the objects that it shares."""
    stored = curve.momentum
    counterparts = dict.fromkeys(marker_lists.curves_with(stored.identity), curve)
    stored.identity, before = uuid4().hex, _belongings(curve)
    for link in stored.markers:
        if link.object in shared and link.object.users_collection:
            link.object = _copy(link.object, set(link.object.users_collection), curve)
        if link.object and link.object not in shared:
            link.object.momentum.thing.follows = stored.identity
    their_homes = {home for obj in shared for home in obj.users_collection}
    their_homes = {home for home in their_homes if ownership.GENERATED in home}
    for level in stored_layers.read_layers(curve):
        _part_level(level, shared, their_homes)
    counterparts |= zip(before, _belongings(curve), strict=True)
    for obj in set(_belongings(curve)) - shared:
        if obj.parent in counterparts:
            inverse = obj.matrix_parent_inverse.copy()  # which a new parent resets
            obj.parent, obj.matrix_parent_inverse = counterparts[obj.parent], inverse
    material_sets.unshare(curve, stored_layers.generated_objects(curve))


def _part_level(
    level: LayerObjects, shared: set[bpy.types.Object], their_homes: set[bpy.types.Collection]
) -> None:
    own_home = None
    for number, link in enumerate(level.links, 1):
        obj = link.object
        homes = set(obj.users_collection) if obj else set()
        if not homes:
            continue
        if homes & their_homes:
            own_home = own_home or level.new_home(like=next(iter(homes & their_homes)))
            homes = homes - their_homes | {own_home}
        if obj in shared:
            link.object = obj = _copy(obj, homes, level.curve)
        else:
            ownership.move(obj, homes)
        if obj.data.users > 1 or not obj.data.is_editable:
            obj.data = obj.data.copy()
        instancing.unshare(obj)
        if is_named_for(obj.name, level.label):
            obj.name = obj.data.name = level.name_of(number)


def _copy(
    obj: bpy.types.Object, homes: set[bpy.types.Collection], curve: bpy.types.Object
) -> bpy.types.Object:
    """Copies an object for a track, into those of these collections that are in the track's scene,
    or else into the track's own."""
    copy, scenes = obj.copy(), curve.users_scene
    near = {h for scene in scenes for h in (scene.collection, *scene.collection.children_recursive)}
    ownership.move(copy, {h for h in homes & near if h.is_editable} or {curve.users_collection[0]})
    for layer in (layer for scene in scenes for layer in scene.view_layers):
        if obj.hide_get(view_layer=layer):
            copy.hide_set(True, view_layer=layer)
    return copy


def _unpack(curve: bpy.types.Object) -> None:
    """Gives an appended or pasted track its collections. Its objects come without them, so the
    levels that were hidden lie in plain view or, from a script, are in no scene at all."""
    levels = stored_layers.read_layers(curve)
    listed = [[link.object for link in level.links if link.object] for level in levels]
    road_homes = {home for obj in listed[0][:1] for home in obj.users_collection}
    is_loose = bool(listed[0]) and not any(obj.users_collection for obj in listed[0])
    for level, objects in zip(levels, listed, strict=True):
        if objects and (
            is_loose or (level.is_unseen and road_homes & set(objects[0].users_collection))
        ):
            home = level.new_home()
            for obj in objects:
                ownership.move(obj, {home})
    for obj in (*marker_lists.listed_by(curve), *sources.watched_by(curve)) if is_loose else ():
        ownership.move(obj, set(obj.users_collection) or {curve.users_collection[0]})


def put_beacons_back() -> None:
    """Takes the anchors' shared model out of the scene, where Blender 5 puts it when an anchor is
    pasted."""
    scene = bpy.context.scene
    for shown in bpy.data.collections:
        for obj in shown.objects[:] if shown.get(ROLE) == "ANCHOR" and shown.is_editable else ():
            if obj.name in scene.objects and shown not in scene.collection.children_recursive:
                ownership.move(obj, {shown})


def release_unlisted() -> None:
    """Makes ordinary objects of the user's copies of generated ones."""
    curves = filter(is_curve, with_settings(bpy.data.objects))
    listed = {obj for curve in curves for obj in stored_layers.generated_objects(curve)}
    for obj in bpy.data.objects:
        is_local = obj.is_editable and not obj.override_library
        if ownership.GENERATED in obj and obj not in listed and is_local:
            ownership.release(obj)
