"""Decides which objects show a scene's props, and gathers the meshes of each prop."""

from collections.abc import Iterator, Mapping

import bpy

from ...props import reading
from ...sync import marker_lists, ownership, tracks
from .. import as_seen
from ..level import LevelProp
from .placed import PlacedReader, users_properties


def shown_by_props(scene: bpy.types.Scene) -> dict[bpy.types.Object, list[bpy.types.Object]]:
    """Maps each prop to the objects that are exported for it, from itself and its descendants.

    As in a drive, a prop that moves is shown even if it is hidden. A hidden trigger or fixed prop
    acts without being seen, and the hidden child of a visible prop is left out.
    """
    props = [obj for obj in scene.objects if reading.kind_of(obj) != "NONE"]
    members = set(scene.objects) if props else set()
    families = {obj: list(_family(obj, members)) for obj in sorted(props, key=_name)}
    hidden = set(as_seen.hidden(scene, (obj for family in families.values() for obj in family)))
    return {
        prop: family if prop in hidden and _moves(prop) else [o for o in family if o not in hidden]
        for prop, family in families.items()
    }


def read_props(
    shown: Mapping[bpy.types.Object, list[bpy.types.Object]], placed: PlacedReader
) -> list[LevelProp]:
    """The level's props, from the result of `shown_by_props` and the reader that read its
    objects."""
    return [
        LevelProp(
            prop.name_full,
            reading.kind_of(prop).lower(),
            users_properties(prop),
            [mesh for obj in family for mesh in placed.placed_by[obj]],
            [lamp for obj in family for lamp in placed.lamps if lamp.name == obj.name],
        )
        for prop, family in shown.items()
    ]


def _name(obj: bpy.types.Object) -> str:
    return obj.name_full


def _moves(prop: bpy.types.Object) -> bool:
    kind = reading.kind_of(prop)
    return kind != "TRIGGER" and not (kind in reading.SOLIDS and prop.momentum.prop.is_fixed)


def _family(obj: bpy.types.Object, members: set[bpy.types.Object]) -> Iterator[bpy.types.Object]:
    """An object and its descendants, stopping at any other prop, marker, track or generated
    object."""
    yield obj
    for child in sorted(members.intersection(obj.children), key=_name):
        is_plain = reading.kind_of(child) == marker_lists.kind_of(child) == "NONE"
        if is_plain and not (tracks.is_track(child) or ownership.is_generated(child)):
            yield from _family(child, members)
