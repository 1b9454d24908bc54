"""Panels and menus. They only draw."""

import bpy

from . import check, driving, export, generate, look, menus, props, steps, track

_modules = (steps, check, track, props, generate, driving, look, export, menus)
classes = tuple(cls for module in _modules for cls in module.classes)
_register_classes, _unregister_classes = bpy.utils.register_classes_factory(classes)


def register() -> None:
    _register_classes()
    for menu, draw in menus.ENTRIES:
        menu.append(draw)


def unregister() -> None:
    for menu, draw in menus.ENTRIES:
        menu.remove(draw)
    _unregister_classes()
