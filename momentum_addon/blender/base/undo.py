"""What Blender's undo needs to be told."""

import bpy
import numpy as np

KINDS = ("objects", "meshes", "curves", "materials", "node_groups", "collections", "images")


def datablocks() -> dict[int, bpy.types.ID]:
    """Every datablock of the kinds that Momentum makes, by `session_uid`."""
    return {block.session_uid: block for kind in KINDS for block in getattr(bpy.data, kind)}


def session_uids(blocks: bpy.types.bpy_prop_collection) -> list[int]:
    """The `session_uid` of each of these datablocks, read with no loop in Python."""
    uids = np.empty(len(blocks), dtype=np.int32)
    blocks.foreach_get("session_uid", uids)
    return list(uids.tolist())


def include_object_data() -> None:
    """Makes the running operator's undo step restore the whole file.

    An Edit Mode step holds only the control points, unless a datablock was added or removed since
    the last step; then Blender saves everything with it.
    """
    bpy.data.texts.remove(bpy.data.texts.new("Momentum Undo"))
