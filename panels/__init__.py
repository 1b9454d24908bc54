"""Panels and menus. They only draw."""

import bpy

from ..momentum_addon.blender.properties import classes_of
from . import check, driving, export, generate, look, menus, props, steps, track

classes = classes_of(steps, check, track, props, generate, driving, look, export, menus)
_register_classes, _unregister_classes = bpy.utils.register_classes_factory(classes)


def register() -> None:
    _register_classes()
    for menu, draw in menus.ENTRIES:
        menu.append(draw)


def unregister() -> None:
    for menu, draw in menus.ENTRIES:
        menu.remove(draw)
    _unregister_classes()
