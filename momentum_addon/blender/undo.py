"""Undo for operators that change a track's settings from Edit Mode."""

import bpy


def include_object_data() -> None:
    """Makes the running operator's undo step restore the whole file.

    An Edit Mode step holds only the control points, unless a datablock was added or removed since
    the last step; then Blender saves everything with it.
    """
    bpy.data.texts.remove(bpy.data.texts.new("Momentum Undo"))
