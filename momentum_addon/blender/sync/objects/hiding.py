"""Hides the built-in road while Show Road is off. Its chunks stay, with the user's work."""

from collections.abc import Iterable

import bpy

from ...properties.fields import store

WAS_HIDDEN = "momentum_was_hidden"  # on a chunk that the user had hidden: in viewports, in renders


def follow_switch(stored: bpy.types.PropertyGroup, chunks: Iterable[bpy.types.Object]) -> bool:
    """Returns whether it was thrown. A new chunk looks like its neighbour, so it needs nothing."""
    if stored.show_road == stored.stats.shows_road:
        return False
    for obj in chunks:
        if not stored.show_road and (obj.hide_viewport or obj.hide_render):
            obj[WAS_HIDDEN] = obj.hide_viewport, obj.hide_render
        viewport, render = obj.pop(WAS_HIDDEN, (False, False)) if stored.show_road else (True, True)
        store(obj, hide_viewport=bool(viewport), hide_render=bool(render))
    stored.stats.shows_road = stored.show_road
    return True
