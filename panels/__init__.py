"""Panels and menus. They only draw."""

import bpy

from . import menus, sidebar

classes = (*sidebar.classes, *menus.classes)
_register_classes, _unregister_classes = bpy.utils.register_classes_factory(classes)


def register() -> None:
    _register_classes()
    for menu, draw in menus.entries:
        menu.append(draw)


def unregister() -> None:
    for menu, draw in menus.entries:
        menu.remove(draw)
    _unregister_classes()
