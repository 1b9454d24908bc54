"""A track's modules in a rebuild: their layers once measured, and then their kits."""

from collections.abc import Sequence
from dataclasses import replace

import bpy

from ....track.layers.modules.layer import BentStretch, Module
from ....track.layers.modules.pieces import Side
from ....track.ribbon.settings import Section
from .. import ownership, stored_settings, track_memory
from ..stored_layers import LayerObjects
from . import kits, nodes
from .sources import Source, read_source


def measured(levels: Sequence[LayerObjects]) -> list[tuple[Module, Source]]:
    """The layer and the source of each of a track's shown modules. It refuses an unusable
    source."""
    settings = [level.settings for level in levels]
    sources = [read_source(stored) for stored in settings]
    ranges = [stored_settings.range_of(stored) for stored in settings]
    found = []
    for level, source, within in zip(levels, sources, ranges, strict=True):
        assert isinstance(level.layer, Module)
        without: list[tuple[Side, Section]] = []
        for other, theirs, section in zip(levels, sources, ranges, strict=True):
            assert isinstance(other.layer, Module)
            if (
                section
                and not within
                and (other.settings.is_alone or (theirs.is_deck and source.is_deck))
            ):
                without += [(side, section) for side in other.layer.sides]
        layer = replace(
            level.layer,
            sizes=tuple(model.size for model in source.models),
            has_end_piece=source.has_end_piece,
            within=within,
            without=tuple(without),
            memo=track_memory.of(level.curve).memo,
        )
        found.append((layer, source))
    return found


def supply(
    level: LayerObjects,
    source: Source,
    stretches: Sequence[BentStretch],
    objects: list[bpy.types.Object],
    may_create: bool,
) -> None:
    """Gives a module's objects the pieces that they need."""
    stored = level.settings
    if may_create:
        kits.own_kit(stored, objects)
    if stored.kit and stored.kit.is_editable:
        kits.stock(stored.kit, source, stretches)
    for obj in objects:
        if may_create:
            nodes.show_kit(obj, stored.kit)
        if (ownership.SOLID in obj) != level.layer.is_solid:
            ownership.set_solid(obj, level.layer.is_solid)
