"""Dresses a track in a theme."""

from dataclasses import replace
from random import Random

import bpy
from mathutils import Vector

from ...base.curves import world_matrix
from ...edit import modules, sections
from ...look.themes.meshing import Relief
from ...properties.fields import pin
from ...sync import stored_settings, tracks
from .. import repeats, supports
from . import fingerprints, staging, undress
from .catalog import COUNTERPARTS, THEMES
from .datablocks import ModelMaker, mark_shaders, remove_spare_paints
from .plot import Plot, ThemePart, survey
from .tunnels import tunnel_stretches

SHARED_WITHIN = 4000.0  # m; two tracks share a backdrop if they would put it this close together


def dress(scene: bpy.types.Scene, curve: bpy.types.Object, name: str, seed: int) -> list[str]:
    """Dresses a track, in place of any earlier dressing. Returns the names of the earlier parts
    that stay because the user changed them."""
    theme, stored = THEMES[name], curve.momentum
    plot = survey(scene, curve, seed)
    kept = undress.take_off(curve)
    covered = {part for item in undress.dressed_items(curve) for part in _stands_for(item, name)}
    has_ground = any(_is_other_ground(item, name) for item in stored.terrains)
    has_ground |= theme.needs_ground and plot.scenery_level is not None
    parts = theme.parts(replace(plot, has_ground=has_ground), Random(seed))
    taken = list(filter(None, map(stored_settings.range_of, stored.modules)))
    stretches = tunnel_stretches(plot, sum(part.listed_in == "modules" for part in parts), taken)

    staging.show_sky(scene, name, theme, has_ground and theme.needs_ground, plot.scenery_level)
    maker = ModelMaker(scene, curve, name)
    for number, part in enumerate(parts):
        if part.name in covered:
            continue
        role = f"{name} {part.name}"
        label = _free_name(part.name, getattr(stored, part.listed_in).keys())
        if part.listed_in == "repeats":
            item = repeats.add_repeat(curve, maker.source(part))
            item.seed = (seed * len(parts) + number) % 2**20
        elif part.listed_in == "supports":
            item = supports.add_supports(curve, maker.source(part))
        elif part.listed_in == "modules" and stretches:
            section = sections.add_section(curve, plot.track.main.spline, *stretches.pop(0))
            section.name = _free_name(part.name, stored.sections.keys())
            fingerprints.mark_section(section)
            item = modules.add_module(curve, maker.source(part), "DECK", section.name)
        elif part.listed_in == "terrains" and not has_ground:
            shared = _backdrop_near(scene, plot, part, role)
            pin(item := stored.terrains.add())
            item.object = shared or maker.terrain(part, plot.origin)
        else:
            continue
        if part.listed_in in ("repeats", "supports"):
            item.use_children = False  # looking for them takes time in every step of a drag
        for setting, value in {"name": label, **part.settings}.items():
            setattr(item, setting, value)
        fingerprints.mark_item(item, role)
    mark_shaders(scene)
    remove_spare_paints()
    return kept


def _stands_for(item: bpy.types.PropertyGroup, theme: str) -> tuple[str, ...]:
    """The names of the theme's parts that a kept item replaces. An item that shows nothing replaces
    none, unless this theme made it."""
    maker, _, part = fingerprints.role_of(item).partition(" ")
    is_unseen = hasattr(item, "is_shown") and (
        not item.is_shown or stored_settings.range_of(item) is stored_settings.NOWHERE
    )
    if is_unseen and maker != theme:
        return ()
    return next((parts for parts in COUNTERPARTS if part in parts), (part,))


def _is_other_ground(terrain: bpy.types.PropertyGroup, theme: str) -> bool:
    """Whether a terrain is the user's, or ground kept from another theme. A planet is not
    ground."""
    maker = terrain.dressed_as.partition(" ")[0]
    is_there = bool(terrain.object and terrain.object.users_collection)
    return is_there and maker != theme and (maker not in THEMES or THEMES[maker].needs_ground)


def _free_name(name: str, taken: list[str]) -> str:
    names = (name, *(f"{name}.{k:03}" for k in range(1, len(taken) + 1)))
    return next(own for own in names if own not in taken)


def _backdrop_near(
    scene: bpy.types.Scene, plot: Plot, part: ThemePart, role: str
) -> bpy.types.Object | None:
    """The same backdrop of another track nearby, if there is one. Tracks share it, since two seas
    at one level would flicker."""
    listed = (own for curve in tracks.scene_tracks(scene) for own in curve.momentum.terrains)
    for item in listed:
        if item.object and not item.is_fitted and fingerprints.role_of(item) == role:
            apart = world_matrix(item.object).translation - Vector(plot.origin + part.position)
            is_level = abs(apart.z) < 0.5 or not isinstance(part.models[0], Relief)
            if is_level and apart.length < SHARED_WITHIN:
                return item.object
    return None
