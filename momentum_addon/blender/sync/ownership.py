"""Objects that a track generates.

One belongs to the track that lists it, and does not point back: Blender copies and appends an
object with all that it points to. So it has no parent or constraint, and each rebuild places it.
"""

import bpy

GENERATED = "momentum_generated"  # on such an object, and on a collection that may go once empty
KEY = "momentum_digest"  # on its mesh: of what that was built from
SOLID = "momentum_solid"  # on one whose layer is solid
CONSTRAINT = "Momentum Track"  # up to data version 2, it pointed to the track
MODIFIER = "Momentum Track"  # on one that shows instances
BENDING = "Momentum Module"  # the modifier of one that shows a module, and of its kit


def is_generated(obj: bpy.types.Object) -> bool:
    """Whether a track made this object, or the one that it is a fresh copy of."""
    return GENERATED in obj or CONSTRAINT in obj.constraints


def is_present(obj: bpy.types.Object | None) -> bool:
    """Whether a listed object is still in use. With one user, only the list holds it."""
    return obj is not None and obj.users > 1


def deleted_among(listed: list[bpy.types.Object | None]) -> list[int]:
    """The indices of the listed objects that are in no collection, even if a node points to one."""
    unseen = {index: obj for index, obj in enumerate(listed) if not (obj and obj.visible_get())}
    here = set(bpy.context.scene.objects) if unseen else ()  # far quicker than `users_collection`
    elsewhere = {index: obj for index, obj in unseen.items() if obj not in here}
    return [index for index, obj in elsewhere.items() if not (obj and obj.users_collection)]


def is_solid(obj: bpy.types.Object) -> bool:
    """Whether cars can hit an object, as far as tracks have a say."""
    return not is_generated(obj) or SOLID in obj or MODIFIER in obj.modifiers


def name_for(curve: bpy.types.Object, label: str) -> str:
    """Short enough for Blender 4 to keep a number after it."""
    return f"{curve.name.encode()[:44].decode(errors='ignore')} {label}"


def new_collection(name: str, parent: bpy.types.Collection) -> bpy.types.Collection:
    collection = bpy.data.collections.new(name)
    collection[GENERATED] = True
    parent.children.link(collection)
    return collection


def claim(obj: bpy.types.Object, is_solid: bool) -> None:
    """Marks an object as generated, and locks its transform."""
    obj[GENERATED] = True
    set_solid(obj, is_solid)
    obj.lock_location = obj.lock_rotation = obj.lock_scale = (True, True, True)


def set_solid(obj: bpy.types.Object, is_solid: bool) -> None:
    if is_solid:
        obj[SOLID] = True
    else:
        obj.pop(SOLID, None)


def release(obj: bpy.types.Object) -> None:
    """Makes a generated object an ordinary one."""
    if constraint := obj.constraints.get(CONSTRAINT):
        obj.constraints.remove(constraint)
    for name in (GENERATED, SOLID):
        obj.pop(name, None)
    obj.lock_location = obj.lock_rotation = obj.lock_scale = (False, False, False)


def release_all(objects: list[bpy.types.Object]) -> None:
    """Leaves a road as ordinary objects, in ordinary collections."""
    for obj in objects:
        release(obj)
    for home in bpy.data.collections:
        if GENERATED in home and not set(home.objects).isdisjoint(objects):
            del home[GENERATED]


def move(obj: bpy.types.Object, homes: set[bpy.types.Collection]) -> None:
    """Puts an object in just these collections."""
    old = set(obj.users_collection)
    for home in homes - old:
        home.objects.link(obj)
    for home in old - homes:
        if home.is_editable:
            home.objects.unlink(obj)


def remove(objects: list[bpy.types.Object]) -> None:
    """Removes objects, and the meshes and node groups that only they use."""
    if not objects:
        return
    data = {obj.data for obj in objects}
    ours = (m for obj in objects for m in obj.modifiers if m.name in (MODIFIER, BENDING))
    data |= {modifier.node_group for modifier in ours}
    bpy.data.batch_remove(objects)
    bpy.data.batch_remove([block for block in data if block and not block.users])


def remove_empty_collections() -> None:
    ours = (home for home in bpy.data.collections if home.get(GENERATED) and home.is_editable)
    if emptied := [home for home in ours if not home.objects and not home.children]:
        bpy.data.batch_remove(emptied)
