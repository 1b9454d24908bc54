"""Hides the built-in road while it is switched off. Its chunks stay, with the user's work."""

from collections.abc import Iterable

import bpy

from .inspection import SWITCHED_OFF, WAITING


def follow_switch(is_shown: bool, chunks: Iterable[bpy.types.Object]) -> None:
    """Hides or shows chunks to suit the switch. Each notes its own state, since undo may restore
    the switch and not the chunks."""
    for obj in chunks:
        if (SWITCHED_OFF in obj) == is_shown and WAITING not in obj:
            if is_shown:
                show_again(obj)
            else:
                obj[SWITCHED_OFF] = obj.hide_viewport, obj.hide_render
                obj.hide_viewport = obj.hide_render = True


def show_again(obj: bpy.types.Object) -> None:
    if SWITCHED_OFF in obj:
        obj.hide_viewport, obj.hide_render = map(bool, obj.pop(SWITCHED_OFF))
