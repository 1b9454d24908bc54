"""Removes a dressing, except for what the user has changed."""

import bpy

from ...edit import modules
from ...properties.fields import remove_active
from ...properties.layers.listed import find_section
from ...sync import copies, tracks
from .. import repeats, supports, terrain
from . import fingerprints, staging
from .datablocks import HOME, abandoned_homes, remove_spare_models, remove_spare_paints


def dressed_items(curve: bpy.types.Object) -> list[bpy.types.PropertyGroup]:
    stored = curve.momentum
    items = (*stored.terrains, *stored.modules, *stored.supports, *stored.repeats)
    return [item for item in items if item.dressed_as]


def has_leftovers(scene: bpy.types.Scene) -> bool:
    """Whether a theme's sky or models remain in a scene that has no dressed track."""
    curves = tracks.scene_tracks(scene)
    if any(map(dressed_items, curves)):
        return False
    return staging.BEFORE in scene or bool(abandoned_homes(scene, curves))


def undress(scene: bpy.types.Scene, curve: bpy.types.Object | None) -> list[str]:
    """Removes a track's dressing, and returns the names of the changed parts that stay. The sky
    stays while another track is dressed."""
    kept = _clear_leftovers(scene) if has_leftovers(scene) else []
    kept += take_off(curve) if curve else []
    if not any(dressed_items(other) for other in tracks.scene_tracks(scene) if other != curve):
        staging.restore(scene)
    remove_spare_paints()
    return kept


def _clear_leftovers(scene: bpy.types.Scene) -> list[str]:
    """Removes the dressings of deleted tracks, and of curves that still list one after Remove
    Track. Returns the names of the changed parts that stay."""
    curves = [obj for obj in scene.objects if obj.is_editable and obj.is_property_set("momentum")]
    kept = [name for curve in curves if dressed_items(curve) for name in take_off(curve)]
    remove_spare_models()
    for home in abandoned_homes(scene, tracks.scene_tracks(scene)):  # what is left is the user's
        left = (own for own in (*home.objects, *home.children) if HOME not in own)
        kept += [own.name for own in left if not fingerprints.is_as_made(own)]
        del home[HOME]
    return list(dict.fromkeys(kept))


def take_off(curve: bpy.types.Object) -> list[str]:
    """Removes the items that are still as Dress made them, with their models. Returns the names of
    the dressed items that stay."""
    copies.make_whole(curve)
    stored = curve.momentum
    for items, remove in (
        (stored.repeats, repeats.remove_repeat),
        (stored.supports, supports.remove_supports),
        (stored.modules, _remove_module),
        (stored.terrains, terrain.remove_terrain),
    ):
        for index in reversed(range(len(items))):
            if _is_spare(items[index]):
                remove(curve, index)
    in_use = [find_section(item) for item in (*stored.modules, *stored.supports, *stored.repeats)]
    spare = [
        index
        for index, section in enumerate(stored.sections)
        if section not in in_use and fingerprints.is_section_as_made(section)
    ]
    for index in reversed(spare):
        stored.active_section = index
        remove_active(stored, "section")
    remove_spare_models()
    return [item.name for item in dressed_items(curve)]


def _is_spare(item: bpy.types.PropertyGroup) -> bool:
    """Whether Dress made an item, and it is either unchanged or has lost its model."""
    has_model = item.object or getattr(item, "collection", None)
    return fingerprints.is_item_as_made(item) if has_model else bool(item.dressed_as)


def _remove_module(curve: bpy.types.Object, index: int) -> None:
    curve.momentum.active_module = index
    modules.remove_module(curve)
