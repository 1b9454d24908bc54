"""Shows the true values of settings in meters and kilograms, whatever the scene's unit.

Blender multiplies a field that has a unit by the Unit Scale. So each has a *twin* without one,
which reads and writes the same value, and is drawn in its place wherever that scale is not 1.
"""

from inspect import get_annotations
from typing import Any

import bpy
from bpy.props import FloatProperty

from ..base import units

SYMBOLS = {"LENGTH": "m", "VELOCITY": "m/s", "ACCELERATION": "m/s²", "MASS": "kg"}
TWIN = "_si"  # the end of a twin's name


def with_twins(cls: type) -> type:
    """Adds the twins to a property group or an operator, before it is registered."""
    twins = {
        name + TWIN: _twin(name, field.keywords)
        for base in cls.__mro__
        for name, field in get_annotations(base).items()
        if getattr(field, "keywords", {}).get("unit") in SYMBOLS
    }
    if twins:
        cls.__annotations__ = get_annotations(cls) | twins
    return cls


def _twin(name: str, keywords: dict[str, Any]) -> Any:
    own = {
        "name": f"{keywords['name']} ({SYMBOLS[keywords['unit']]})",
        "unit": "NONE",
        "options": {"HIDDEN", "SKIP_SAVE"},
        "get": lambda owner: getattr(owner, name),
        "set": lambda owner, value: setattr(owner, name, value),
    }
    return FloatProperty(**keywords | own)


def draw_setting(layout: bpy.types.UILayout, owner: Any, name: str, **options: Any) -> None:
    """Draws a setting that may have a unit, in place of `layout.prop`."""
    if units.scene_unit() != 1 and hasattr(owner, name + TWIN):
        if options.get("text"):
            options["text"] += f" ({SYMBOLS[owner.rna_type.properties[name].unit]})"
        name += TWIN
    layout.prop(owner, name, **options)


def draw_operator(operator: bpy.types.Operator, *names: str) -> None:
    """Draws these settings of an operator, each with its label beside it."""
    operator.layout.use_property_split = True
    for name in names:
        draw_setting(operator.layout, operator, name)
