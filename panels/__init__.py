"""Panels and menus. They only draw."""

import bpy

from ..momentum_addon.blender.properties import classes_of
from ..momentum_addon.blender.properties.translation import draws_in_our_context
from . import (
    check,
    export,
    generate,
    look,
    menus,
    modules,
    props,
    set_aside,
    steps,
    strips,
    track,
)
from .racing import car, laps, race
from .world import dress, repeats, terrain

classes = classes_of(
    *(steps, check, track, strips, dress, modules, repeats, terrain),
    *(props, generate, race, laps, car, look, export, menus),
)
_register_classes, _unregister_classes = bpy.utils.register_classes_factory(classes)
ENTRIES = [
    (menu, draws_in_our_context(draw))
    for menu, draw in (*menus.ENTRIES, (bpy.types.STATUSBAR_HT_header, set_aside.draw_status))
]


def register() -> None:
    _register_classes()
    for menu, draw in ENTRIES:
        menu.append(draw)


def unregister() -> None:
    for menu, draw in ENTRIES:
        menu.remove(draw)
    _unregister_classes()
