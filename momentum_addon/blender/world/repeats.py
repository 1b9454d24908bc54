"""Adds and removes a track's repeats."""

from collections.abc import Container

import bpy

from ..edit.modules import Chosen, first_root
from ..properties.fields import pin, remove_active
from ..sync import copies, tracks
from ..sync.objects import set_aside


def selected_source(
    context: bpy.types.Context, but: Container[bpy.types.Object]
) -> bpy.types.Object | None:
    """The active object, or else a selected one, that is neither part of a track nor in `but`."""
    selected = [o for o in context.selected_objects if not (o in but or tracks.track_behind(o))]
    return first_root(context, selected)


def add_repeat(curve: bpy.types.Object, source: Chosen | None) -> bpy.types.PropertyGroup:
    repeat = add_carried(curve.momentum, "repeat", source)
    repeat.seed = max(other.seed for other in curve.momentum.repeats) + 1  # or two scatter alike
    return repeat


def remove_repeat(curve: bpy.types.Object, index: int) -> None:
    remove_carried(curve, "repeat", index)


def add_carried(
    stored: bpy.types.PropertyGroup, kind: str, source: Chosen | None
) -> bpy.types.PropertyGroup:
    """Adds an item to a track's repeats or supports. `kind` is "repeat" or "support"."""
    items = getattr(stored, f"{kind}s")
    item = items.add()
    pin(item)
    item.name, item.use_children = item.kind, True
    if isinstance(source, bpy.types.Collection):
        item.source, item.collection = "COLLECTION", source
    else:
        item.object = source
    setattr(stored, f"active_{kind}", len(items) - 1)
    return item


def remove_carried(curve: bpy.types.Object, kind: str, index: int) -> None:
    """Removes a repeat or a set of supports, with its carrier. The source object stays."""
    stored = curve.momentum
    copies.make_whole(curve)
    carrier = getattr(stored, f"{kind}s")[index].carrier
    carriers = [carrier] if carrier and carrier.users_collection else []
    setattr(stored, f"active_{kind}", index)
    remove_active(stored, kind)
    set_aside.discard_from(curve, carriers)
