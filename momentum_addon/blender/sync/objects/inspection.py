"""Finds out what the user has done to a track's objects.

An object's *appearance* is what stays with its stretch of road through any edit. Anything else
that the user has done to it, or any data of theirs that points to it, makes it *changed*.
"""

import re
from collections.abc import Iterable
from functools import cache, cached_property
from operator import attrgetter
from typing import Any, NamedTuple

import bpy

from ...properties.fields import store
from .. import instancing, material_sets, stored_settings
from ..marker_lists import curves_with
from ..ownership import BENDING
from ..track_memory import Inspected
from . import stamps

WAITING = "momentum_waiting"  # on one hidden until it can be set aside: how it was hidden before
SWITCHED_OFF = "momentum_switched_off"  # on a chunk while Show Road is off: how it was hidden
OURS = "momentum"  # the start of the names of our own custom properties
SWITCHES = ("hide_", "show_", "visible_", "is_holdout", "is_shadow_catcher", "use_dynamic_")
SETTINGS = ("display_type", "display_bounds_type", "pass_index", "lightgroup")
HOLDERS = (  # they hold or show objects, and depend on none
    bpy.types.Collection,
    bpy.types.Scene,
    bpy.types.Screen,
    bpy.types.WindowManager,
    bpy.types.WorkSpace,
)


class Appearance(NamedTuple):
    """What an object passes on to any other that comes to show its stretch of road."""

    materials: tuple[tuple[str, bpy.types.Material | None], ...]  # None for the track's own
    settings: tuple[Any, ...]
    color: tuple[float, ...]
    hidden_in: tuple[bpy.types.ViewLayer, ...]
    homes: frozenset[bpy.types.Collection]
    parent: tuple[bpy.types.Object | None, str, str]
    name: str  # if the user gave it one


@cache
def _setting_names() -> tuple[str, ...]:
    fields = bpy.types.Object.bl_rna.properties
    flags = (f.identifier for f in fields if f.type == "BOOLEAN" and not f.is_readonly)
    names = {name for name in flags if name.startswith(SWITCHES)} - {"hide_viewport", "hide_render"}
    return ("hide_viewport", "hide_render", *sorted(names), *SETTINGS)


@cache
def _settings_reader() -> "attrgetter[tuple[Any, ...]]":
    return attrgetter(*_setting_names())


class Inspector:
    """Tells whether a track's objects are changed, and what they look like. The curve is None if it
    was deleted.

    It remembers its answers, so it serves for one rebuild. Users and appearances take a search of
    the whole file, so those are handed on to the next if nothing but the curve has changed."""

    def __init__(self, curve: bpy.types.Object | None, known: Inspected | None = None) -> None:
        self._curve = curve
        self._users, self._appearances = known or Inspected({}, {})
        self._changed: dict[bpy.types.Object, bool] = {}

    def prepare(self, objects: Iterable[bpy.types.Object]) -> None:
        """Finds the users of many objects at once, since each search covers the whole file."""
        if unknown := [obj for obj in objects if obj not in self._users]:
            self._users |= bpy.data.user_map(subset=unknown)

    def is_changed(self, obj: bpy.types.Object) -> bool:
        if obj not in self._changed:
            self._changed[obj] = is_worked_on(obj) or self._is_pointed_to(obj)
        return self._changed[obj]

    def _is_pointed_to(self, obj: bpy.types.Object) -> bool:
        self.prepare([obj])
        users = (user for user in self._users[obj] if not isinstance(user, HOLDERS))
        return obj in self._guides or any(map(self._is_other, users))

    def _is_other(self, user: bpy.types.ID) -> bool:
        """Whether a user is neither the curve nor a copy of it, which lists the same objects until
        it has its own."""
        curve = self._curve
        return user != curve and not (curve and user in curves_with(curve.momentum.identity))

    @cached_property
    def _guides(self) -> set[bpy.types.Object]:
        """The objects that the curve points to, other than by its lists."""
        if self._curve is None:
            return set()
        targets = (getattr(each, "target", None) for each in self._curve.constraints)
        return {self._curve.parent, *targets, *stored_settings.dependencies(self._curve)}

    def appearance(self, obj: bpy.types.Object, label: str) -> Appearance:
        if obj not in self._appearances:
            self._appearances[obj] = self._read(obj, label)
        found: Appearance = self._appearances[obj]
        return found

    def _read(self, obj: bpy.types.Object, label: str) -> Appearance:
        self.prepare([obj])
        homes = {user for user in self._users[obj] if isinstance(user, bpy.types.Collection)}
        scenes = [user for user in self._users[obj] if isinstance(user, bpy.types.Scene)]
        name, settings = obj.name, _settings_reader()(obj)
        homes.update(scene.collection for scene in scenes if name in scene.collection.objects)
        layers = (layer for scene in scenes for layer in scene.view_layers)
        if before := obj.get(SWITCHED_OFF) or obj.get(WAITING):
            settings = (*map(bool, before), *settings[2:])
        owned = material_sets.with_given(self._own_materials, obj.data)
        return Appearance(
            materials=tuple(
                (slot.link, None if (material := slot.material) in own else material)
                for slot, own in zip(obj.material_slots, owned, strict=False)
            ),
            settings=settings,
            color=obj.color[:],
            hidden_in=tuple(layer for layer in layers if obj.hide_get(view_layer=layer)),
            homes=frozenset(homes),
            parent=(obj.parent, obj.parent_type, obj.parent_bone),
            name="" if is_named_for(name, label) else name,
        )

    @cached_property
    def _own_materials(self) -> list[set[bpy.types.Material | None]]:
        return material_sets.by_slot(self._curve)


def is_named_for(name: str, label: str) -> bool:
    """Whether a name is one that a track gave, with any numbers that Blender added."""
    return re.sub(r"(\.\d+)+$", "", name).endswith(label)


def is_worked_on(obj: bpy.types.Object) -> bool:
    """Whether the object or its mesh is changed, whatever points to it."""
    if obj.type != "MESH" or obj.mode != "OBJECT":
        return True
    mesh, ours = obj.data, instancing.modifier_of(obj)
    return bool(
        len(obj.modifiers) > bool(ours or BENDING in obj.modifiers)
        or (ours and instancing.is_edited(ours))
        or len(mesh.materials) > len(material_sets.SLOTS)
        or is_guided(obj)
        or obj.vertex_groups
        or obj.rigid_body
        or obj.asset_data
        or obj.instance_type != "NONE"
        or mesh.animation_data
        or _has_custom_properties(obj)
        or _has_custom_properties(mesh)
        or stamps.is_changed(mesh)
    )


def is_guided(obj: bpy.types.Object) -> bool:
    """Whether the user has taken over where an object is: by keys, a constraint or unlocking it."""
    keyed = obj.animation_data
    return bool(
        obj.constraints
        or (keyed and (keyed.action or keyed.drivers or keyed.nla_tracks))
        or not all(obj.lock_location)
    )


def _has_custom_properties(block: bpy.types.ID) -> bool:
    """Whether the user has added a custom property. Before Blender 5, add-ons' settings are listed
    among those."""
    names = block.keys()
    return any(not name.startswith(OURS) and name not in block.bl_rna.properties for name in names)


def give_appearance(obj: bpy.types.Object, appearance: Appearance) -> None:
    """Gives an appearance, all but the name, to a new object that is in no collection yet."""
    for home in appearance.homes:
        home.objects.link(obj)
    store(obj, **dict(zip(_setting_names(), appearance.settings, strict=True)))
    obj.color = appearance.color
    obj.parent, obj.parent_type, obj.parent_bone = appearance.parent
    give_materials(obj, appearance)
    for layer in appearance.hidden_in:
        obj.hide_set(True, view_layer=layer)


def give_materials(obj: bpy.types.Object, appearance: Appearance) -> None:
    for number, (link, material) in enumerate(appearance.materials):
        obj.data.materials.append(None)
        slot = obj.material_slots[number]
        slot.link = link if material else "DATA"
        slot.material = material
