"""Registers functions with Blender's lists of handlers."""

from collections.abc import Callable
from typing import Any

import bpy


class Handlers:
    """Each keyword names a list in `bpy.app.handlers`. They stay through the loading of a file."""

    def __init__(self, **handlers: Callable[..., Any]) -> None:
        self._pairs = [
            (getattr(bpy.app.handlers, name), bpy.app.handlers.persistent(handler))
            for name, handler in handlers.items()
        ]

    def register(self, first: bool = False) -> None:
        for listed, handler in self._pairs:
            listed.insert(0 if first else len(listed), handler)

    def unregister(self) -> None:
        for listed, handler in self._pairs:
            listed.remove(handler)
