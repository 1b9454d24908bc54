"""Tells the adding of an unrelated object from the changes to collections that tracks must follow.

Blender reports both alike, as an update of some collections and of every object.
"""

import bpy

from ...base.undo import session_uids
from ...properties.fields import with_settings
from .. import ownership

_members: set[int] = set()  # the objects of the view layer, when a collection last changed


def are_unrelated(view_layer: bpy.types.ViewLayer, collections: list[bpy.types.Collection]) -> bool:
    """Whether these collections have only gained objects that no track can depend on. Call it
    for every update of a collection, since it compares the view layer with the last call's."""
    uids = session_uids(view_layer.objects)
    added, has_lost_none = set(uids) - _members, _members.issubset(uids)
    _members.clear()
    _members.update(uids)
    if not (added and has_lost_none and all(_has_gained(each, added) for each in collections)):
        return False
    objects = [obj for obj, uid in zip(view_layer.objects, uids, strict=True) if uid in added]
    return not (with_settings(objects) or any(map(ownership.is_generated, objects)))


def _has_gained(collection: bpy.types.Collection, added: set[int]) -> bool:
    """Whether a collection holds an added object, and only its parent uses it. Scenery has a second
    user, and so has the source of a module or a repeat."""
    family = collection, *collection.children_recursive  # `all_objects` is far slower
    return collection.users <= 1 and any(added & {*session_uids(each.objects)} for each in family)
