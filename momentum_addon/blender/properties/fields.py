"""Shorthand for declaring settings, and for keeping them."""

from collections.abc import Iterable
from typing import Any

import bpy
from bpy.props import (
    BoolProperty,
    EnumProperty,
    FloatProperty,
    FloatVectorProperty,
    IntProperty,
    PointerProperty,
)

# What Blender knows the extension by, which depends on where it was installed.
PACKAGE = str(__package__).removesuffix(".momentum_addon.blender.properties")
EnumItems = tuple[tuple[str, str, str, int], ...]
# Set on each property that leads to an object which a library override must swap for its own.
OVERRIDABLE = {"LIBRARY_OVERRIDABLE"}
_is_set = bpy.types.bpy_struct.is_property_set  # twice as quick as looking it up on each object


def with_settings(objects: Iterable[bpy.types.Object]) -> list[bpy.types.Object]:
    """Returns the objects that have `momentum`. Reading it from the others would add it to them."""
    return [obj for obj in objects if _is_set(obj, "momentum")]


def _changed(group: bpy.types.PropertyGroup, context: bpy.types.Context) -> None:
    group.id_data.update_tag()  # the live rebuild hears of it through the dependency graph


def _setting(name: str, description: str) -> dict[str, Any]:
    return {"name": name, "description": description, "options": set(), "update": _changed}


def number(
    name: str, description: str, default: float, low: float, high: float, **more: Any
) -> Any:
    return FloatProperty(**_setting(name, description), default=default, min=low, max=high, **more)


def length(
    name: str, description: str, default: float, low: float, high: float, **more: Any
) -> Any:
    return number(name, description, default, low, high, unit="LENGTH", **{"step": 10} | more)


def color(name: str, description: str, default: tuple[float, float, float]) -> Any:
    return FloatVectorProperty(
        **_setting(name, description), subtype="COLOR", default=default, min=0, max=1
    )


def count(name: str, description: str, default: int, low: int, high: int, **more: Any) -> Any:
    return IntProperty(**_setting(name, description), default=default, min=low, max=high, **more)


def switch(name: str, description: str, default: bool = False) -> Any:
    return BoolProperty(**_setting(name, description), default=default)


def choice(name: str, description: str, items: EnumItems, **more: Any) -> Any:
    """An enum setting, whose first item is the default."""
    return EnumProperty(**_setting(name, description) | more, items=items, default=items[0][0])


def link(name: str, description: str, kind: type, **more: Any) -> Any:
    return PointerProperty(**_setting(name, description) | more, type=kind)


def pin(group: bpy.types.PropertyGroup) -> None:
    """Sets every plain setting, so that Blender saves it and a later default cannot change it."""
    for field in group.bl_rna.properties:
        plain = field.type in ("BOOLEAN", "INT", "FLOAT", "ENUM")
        if plain and not group.is_property_set(field.identifier):
            setattr(group, field.identifier, getattr(group, field.identifier))


def store(group: bpy.types.PropertyGroup, **values: Any) -> None:
    """Sets only what differs, so that a rebuild with nothing to do changes nothing."""
    for name, value in values.items():
        if getattr(group, name) != value:
            setattr(group, name, value)


def remove_active(stored: bpy.types.PropertyGroup, item: str) -> None:
    """Removes a list's active item. `item` is "section" for `sections` and `active_section`."""
    active = getattr(stored, f"active_{item}")
    getattr(stored, f"{item}s").remove(active)
    setattr(stored, f"active_{item}", max(active - 1, 0))


def move_active(stored: bpy.types.PropertyGroup, item: str, offset: int) -> None:
    items, active = getattr(stored, f"{item}s"), getattr(stored, f"active_{item}")
    index = min(max(active + offset, 0), len(items) - 1)
    items.move(active, index)
    setattr(stored, f"active_{item}", index)
