"""Registers functions with Blender's lists of handlers."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any, NamedTuple

import bpy
from bpy.types import Object

# A datablock that Blender has evaluated, whether it has moved, and whether its geometry changed.
Update = tuple[bpy.types.ID, bool, bool]


class Updates(NamedTuple):
    """What one evaluation of a dependency graph has updated."""

    objects: list[Update]
    others: list[Update]

    def session_uids(self) -> set[int]:
        return {block.session_uid for block, _, _ in (*self.objects, *self.others)}


Listener = Callable[[bpy.types.Depsgraph, Updates], None]
_listeners: list[Listener] = []


def read_updates(depsgraph: bpy.types.Depsgraph) -> Updates:
    objects: list[Update] = []
    others: list[Update] = []
    for update in depsgraph.updates:
        block = update.id.original
        found = objects if type(block) is Object else others
        found.append((block, update.is_updated_transform, update.is_updated_geometry))
    return Updates(objects, others)


def _tell_listeners(scene: bpy.types.Scene, depsgraph: bpy.types.Depsgraph) -> None:
    """Reads the updates once for all listeners, since Blender searches the scene to list them."""
    updates = read_updates(depsgraph)
    for listener in _listeners:
        listener(depsgraph, updates)


@contextmanager
def unheard() -> Iterator[None]:
    """Has Blender evaluate what is changed meanwhile, without telling any handler."""
    bpy.context.evaluated_depsgraph_get()  # so that earlier changes are heard
    with ExitStack() as afterward:
        hooks = bpy.app.handlers
        for handlers in (hooks.depsgraph_update_pre, hooks.depsgraph_update_post):
            afterward.callback(handlers.extend, handlers[:])
            handlers.clear()
        afterward.callback(bpy.context.evaluated_depsgraph_get)
        yield


class Handlers:
    """Handlers that are registered together, and stay through the loading of a file. Each keyword
    names a list in `bpy.app.handlers`. A `listener` is told what was updated after each evaluation
    of the dependency graph."""

    def __init__(self, listener: Listener | None = None, **handlers: Callable[..., Any]) -> None:
        self._pairs = [
            (getattr(bpy.app.handlers, name), bpy.app.handlers.persistent(handler))
            for name, handler in handlers.items()
        ]
        if listener:
            self._pairs.append((_listeners, listener))

    def register(self, first: bool = False) -> None:
        for listed, handler in self._pairs:
            listed.insert(0 if first else len(listed), handler)

    def unregister(self) -> None:
        for listed, handler in self._pairs:
            listed.remove(handler)


_HANDLERS = Handlers(depsgraph_update_post=_tell_listeners)
register, unregister = _HANDLERS.register, _HANDLERS.unregister
