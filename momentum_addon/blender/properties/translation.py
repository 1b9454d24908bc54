"""Keeps our labels out of Blender's translations, where "Track" means motion tracking.

Blender looks a label up in its own context alone, so one in ours stays in English. A class or a
property declares its context. A `text` takes none from either, so the layout must add it.
"""

from collections.abc import Callable
from functools import partial, wraps
from inspect import get_annotations
from typing import Any

import bpy

from .fields import PACKAGE

CONTEXT = "Momentum"
Draw = Callable[[Any, bpy.types.Context], None]

_FUNCTIONS = bpy.types.UILayout.bl_rna.functions
# The parameter, if any, by which each function of a layout takes a context.
_CONTEXT_PARAMETERS = {
    name: {"text_ctxt", "heading_ctxt"}.intersection(function.parameters.keys())
    for name, function in _FUNCTIONS.items()
}
_LAYOUT_MAKERS = {
    name
    for name, function in _FUNCTIONS.items()
    for each in function.parameters
    if each.is_output and each.type == "POINTER" and each.fixed_type.identifier == "UILayout"
}


def in_our_context(cls: Any) -> Any:
    """Gives a class, its properties and what it draws our context, before it is registered."""
    if issubclass(cls, (bpy.types.Operator, bpy.types.Panel, bpy.types.Menu)):
        cls.bl_translation_context = CONTEXT
    ours = [base for base in cls.__mro__ if base.__module__.startswith(f"{PACKAGE}.")]
    for field in (field for base in ours for field in get_annotations(base).values()):
        if isinstance(field, bpy.props._PropertyDeferred):
            field.keywords["translation_context"] = CONTEXT
    if any("draw" in vars(base) for base in ours):
        cls.draw = draws_in_our_context(cls.draw)
    return cls


def draws_in_our_context(draw: Draw) -> Draw:
    @wraps(draw)
    def wrapped(self: Any, context: bpy.types.Context) -> None:
        draw(_LayoutOwner(self), context)

    return wrapped


class _Proxy:
    _real: Any

    def __init__(self, real: Any) -> None:
        vars(self)["_real"] = real

    def __setattr__(self, name: str, value: Any) -> None:
        setattr(self._real, name, value)


class _LayoutOwner(_Proxy):
    """Stands in for `self` in a draw function, since Blender lets no class replace its `layout`."""

    def __getattr__(self, name: str) -> Any:
        member = getattr(self._real, name)
        return ContextLayout(member) if name == "layout" else member


class ContextLayout(_Proxy):
    """A layout that draws every text in our context, as do the layouts that it makes."""

    def __getattr__(self, name: str) -> Any:
        if name in _CONTEXT_PARAMETERS:
            return partial(self._call, name)
        return getattr(self._real, name)

    def _call(self, function: str, /, *arguments: Any, **options: Any) -> Any:
        real = (each._real if isinstance(each, _Proxy) else each for each in arguments)
        contexts = dict.fromkeys(_CONTEXT_PARAMETERS[function], CONTEXT)
        made = getattr(self._real, function)(*real, **contexts | options)
        if function not in _LAYOUT_MAKERS:
            return made
        if isinstance(made, tuple):  # a panel's header, and its body unless it is closed
            return tuple(part and ContextLayout(part) for part in made)
        return made and ContextLayout(made)
