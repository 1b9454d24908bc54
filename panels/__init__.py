"""Panels and menus. They only draw."""

import bpy

from . import check, driving, export, generate, look, menus, props, sidebar

_with_entries = (menus, generate, check, look, export)
classes = tuple(
    cls for module in (sidebar, driving, props, *_with_entries) for cls in module.classes
)
_register_classes, _unregister_classes = bpy.utils.register_classes_factory(classes)


def register() -> None:
    _register_classes()
    for module in _with_entries:
        for menu, draw in module.entries:
            menu.append(draw)


def unregister() -> None:
    for module in _with_entries:
        for menu, draw in module.entries:
            menu.remove(draw)
    _unregister_classes()
