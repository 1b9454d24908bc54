"""Objects that a track generates.

One belongs to a track when the track lists it and its Copy Location constraint points back. So a
user's copy of it is never touched, and a copied curve gets a road of its own. Parenting cannot
serve: Blender moves a curve's children along it when Path Animation is on.
"""

import bpy

CONSTRAINT = "Momentum Track"
MODIFIER = "Momentum Track"  # on one that shows instances
OURS = "momentum_generated"  # on a collection that may go once it is empty


def owner_of(obj: bpy.types.Object) -> bpy.types.Object | None:
    constraint = obj.constraints.get(CONSTRAINT)
    return constraint.target if constraint else None


def is_owned(obj: bpy.types.Object | None, curve: bpy.types.Object) -> bool:
    # With one user, only the list still holds it: it was deleted.
    return obj is not None and obj.users > 1 and owner_of(obj) == curve


def new_collection(name: str, parent: bpy.types.Collection) -> bpy.types.Collection:
    collection = bpy.data.collections.new(name)
    collection[OURS] = True
    parent.children.link(collection)
    return collection


def new_object(
    curve: bpy.types.Object, name: str, collection: bpy.types.Collection
) -> bpy.types.Object:
    obj = bpy.data.objects.new(name, bpy.data.meshes.new(name))
    obj.lock_location = obj.lock_rotation = obj.lock_scale = (True, True, True)
    constraint = obj.constraints.new("COPY_LOCATION")
    constraint.name, constraint.target = CONSTRAINT, curve
    collection.objects.link(obj)
    return obj


def release(obj: bpy.types.Object) -> None:
    """Makes a generated object an ordinary one."""
    obj.constraints.remove(obj.constraints[CONSTRAINT])
    obj.lock_location = obj.lock_rotation = obj.lock_scale = (False, False, False)


def remove(objects: list[bpy.types.Object]) -> None:
    """Removes objects and the meshes, node groups and generated collections that only they use."""
    if not objects:
        return
    data = {obj.data for obj in objects}
    data |= {m.node_group for obj in objects for m in obj.modifiers if m.name == MODIFIER}
    homes = [
        c for c in bpy.data.collections if c.get(OURS) and not set(c.objects).isdisjoint(objects)
    ]
    bpy.data.batch_remove(objects)
    bpy.data.batch_remove([block for block in data if block and not block.users])
    bpy.data.batch_remove([home for home in homes if not home.objects and not home.children])
