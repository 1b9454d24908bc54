"""Objects that a track generates.

One belongs to a track when the track lists it and its Copy Location constraint points back. So a
user's copy of it is never touched, and a copied curve gets a road of its own. Parenting cannot
serve: Blender moves a curve's children along it when Path Animation is on.
"""

import bpy

CONSTRAINT = "Momentum Track"
OURS = "momentum_generated"  # marks a collection that may go once it is empty
# What a mesh was built from. It is on the mesh itself, because undo may restore a track and leave
# its meshes as they are, or the reverse.
DIGEST = "momentum_digest"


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


def own_mesh(obj: bpy.types.Object) -> bpy.types.Mesh:
    """Its mesh, parted from any linked duplicate, which stays as it is."""
    if obj.data.users > 1:
        obj.data = obj.data.copy()
    return obj.data


def release(obj: bpy.types.Object) -> None:
    """Makes it an ordinary object."""
    obj.constraints.remove(obj.constraints[CONSTRAINT])
    obj.lock_location = obj.lock_rotation = obj.lock_scale = (False, False, False)


def remove(objects: list[bpy.types.Object]) -> None:
    """With the meshes, node groups and generated collections that only they used."""
    if not objects:
        return
    data = {obj.data for obj in objects}
    data |= {m.node_group for obj in objects for m in obj.modifiers if m.name == CONSTRAINT}
    homes = [
        c for c in bpy.data.collections if c.get(OURS) and not set(c.objects).isdisjoint(objects)
    ]
    bpy.data.batch_remove(objects)
    bpy.data.batch_remove([block for block in data if block and not block.users])
    bpy.data.batch_remove([home for home in homes if not home.objects and not home.children])
