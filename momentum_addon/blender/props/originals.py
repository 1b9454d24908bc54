"""Hides the props that a bake has copied, and remembers what the user had hidden before."""

from collections.abc import Iterable
from typing import NamedTuple

import bpy

HIDDEN = "momentum_hidden"  # on an object that a bake hid: its `Hiding` before that


class Hiding(NamedTuple):
    in_viewport: bool
    in_renders: bool


def hide(objects: Iterable[bpy.types.Object]) -> None:
    for obj in objects:
        obj[HIDDEN], obj.hide_render = tuple(hidden_by_user(obj)), True
        if obj.visible_get():
            obj.hide_set(True)


def show_again(scene: bpy.types.Scene) -> None:
    hidden = [obj for obj in bpy.data.objects if HIDDEN in obj]
    for obj in [obj for obj in hidden if scene in obj.users_scene or not obj.users_scene]:
        in_viewport, obj.hide_render = hidden_by_user(obj)
        if obj.hide_get() and not in_viewport:
            obj.hide_set(False)
        del obj[HIDDEN]


def hidden_by_user(obj: bpy.types.Object) -> Hiding:
    in_viewport, in_renders = map(bool, obj.get(HIDDEN, (True, True)))
    return Hiding(in_viewport and obj.hide_get(), in_renders and obj.hide_render)


def hiding_of_copy(obj: bpy.types.Object, prop: bpy.types.Object) -> Hiding:
    """Returns how to hide the copy of `obj`, which is `prop` or a descendant of it.

    A prop that is hidden in both ways is shown whole, since the bakes of release 0.1.0 hid it so
    and left no note.
    """
    return Hiding(False, False) if all(hidden_by_user(prop)) else hidden_by_user(obj)
