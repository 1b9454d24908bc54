"""Tells what a bake made from what the user has put beside it."""

import bpy

BAKED = "momentum_baked"  # on a run's collection, on each object made for it, and on its sound


def mark(collection: bpy.types.Collection) -> None:
    for block in (collection, *collection.objects):
        block[BAKED] = True


def baked_collections(scene: bpy.types.Scene) -> list[bpy.types.Collection]:
    return [each for each in scene.collection.children_recursive if BAKED in each]


def baked_objects(scene: bpy.types.Scene) -> set[bpy.types.Object]:
    """Returns the objects of every bake, with what the user has parented to them.

    In a bake's collection where no object is marked, all count.
    """
    found = set()
    for collection in baked_collections(scene):
        marked = {obj for obj in collection.objects if _is_part_of_run(obj)}
        found |= marked or set(collection.objects)
    return found


def _is_part_of_run(obj: bpy.types.Object | None) -> bool:
    return obj is not None and (BAKED in obj or _is_part_of_run(obj.parent))
