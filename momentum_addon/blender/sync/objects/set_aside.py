"""Keeps the objects that the user has changed, once their road has moved or gone.

Each track's go to a hidden collection of their own. Until that can be done with an undo step, they
wait where they are, hidden.
"""

import bpy

from ...properties.fields import store
from .. import ownership
from . import hiding
from .inspection import WAITING, Inspector

TRACK = "momentum_set_aside"  # on the collection: the identity of its track
NEW = "momentum_new"  # on an object there that the user has not yet been shown
LABEL = "Set Aside"


def wait(obj: bpy.types.Object) -> None:
    """Hides an object where it is, until it can be set aside."""
    if WAITING not in obj and obj.mode == "OBJECT":
        obj[WAITING] = obj.hide_viewport, obj.hide_render
        obj.hide_viewport = obj.hide_render = True


def stop_waiting(obj: bpy.types.Object) -> None:
    if WAITING in obj:
        obj.hide_viewport, obj.hide_render = map(bool, obj.pop(WAITING))


def collections() -> list[bpy.types.Collection]:
    return [home for home in bpy.data.collections if TRACK in home and home.is_editable]


def collection_of(identity: str) -> bpy.types.Collection | None:
    """A track's collection of what is set aside, in the current scene. A Full Copy of a scene has
    one with the same identity."""
    own = [home for home in collections() if home[TRACK] == identity]
    in_scene = bpy.context.scene.collection.children_recursive if own else []
    return next((home for home in own if home in in_scene), None)


def holds(obj: bpy.types.Object) -> bool:
    """Whether an object is set aside."""
    return any(TRACK in home for home in obj.users_collection)


def put_aside(objects: list[bpy.types.Object], identity: str, name: str) -> None:
    """Moves objects to their track's hidden collection, which gets `name` if it must be made."""
    if not objects:
        return
    home = collection_of(identity)
    if home is None:
        home = ownership.new_collection(name, bpy.context.scene.collection)
        home[TRACK], home.color_tag = identity, "COLOR_02"
    for scene in {scene for obj in objects for scene in obj.users_scene if scene.is_editable}:
        if home not in scene.collection.children_recursive:
            scene.collection.children.link(home)
    store(home, hide_viewport=True, hide_render=True)
    for obj in objects:
        stop_waiting(obj)
        hiding.show_again(obj)
        ownership.release(obj)
        ownership.move(obj, {home})
        obj[NEW] = True


def take_back(obj: bpy.types.Object, homes: set[bpy.types.Collection], is_solid: bool) -> None:
    obj.pop(NEW, None)
    ownership.move(obj, homes)
    ownership.claim(obj, is_solid)


def discard(
    objects: list[bpy.types.Object], inspector: Inspector, identity: str, name: str
) -> None:
    """Removes objects whose road is gone, except those that the user has changed."""
    inspector.prepare(objects)
    changed = [obj for obj in objects if inspector.is_changed(obj)]
    put_aside(changed, identity, name)
    ownership.remove([obj for obj in objects if not inspector.is_changed(obj)])
    ownership.remove_empty_collections()


def discard_from(curve: bpy.types.Object, objects: list[bpy.types.Object]) -> None:
    discard(objects, Inspector(curve), curve.momentum.identity, ownership.name_for(curve, LABEL))


def news() -> list[bpy.types.Object]:
    """The objects that have been set aside, and that the user has not yet been shown."""
    found = [obj for home in collections() for obj in home.objects if NEW in obj]
    here = set(bpy.context.scene.objects) if found else ()
    return [obj for obj in found if obj in here]


def message(pieces: list[bpy.types.Object]) -> str:
    return (
        f"The track no longer fits {counted(pieces)} that you had worked on. Your work is safe in "
        f'the hidden collection "{pieces[0].users_collection[0].name}".'
    )


def counted(pieces: list[bpy.types.Object]) -> str:
    return "1 piece of road" if len(pieces) == 1 else f"{len(pieces)} pieces of road"


def mark_seen() -> None:
    for obj in news():
        del obj[NEW]


def reveal(view_layer: bpy.types.ViewLayer) -> list[bpy.types.Object]:
    """Unhides the objects that were newly set aside, and returns those that a view layer has."""
    pieces = news()
    mark_seen()
    for layer in view_layer.layer_collection.children:
        if TRACK in layer.collection and not set(layer.collection.objects).isdisjoint(pieces):
            layer.exclude = layer.hide_viewport = layer.collection.hide_viewport = False
    view_layer.update()
    pieces = [obj for obj in pieces if obj in view_layer.objects.values()]
    for obj in pieces:
        obj.hide_viewport = False
        obj.hide_set(False, view_layer=view_layer)
    view_layer.update()
    return pieces
