"""Swaps left and right in a track's settings, so that Undress still recognizes its dressing."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

import bpy
import numpy as np

from ....common.findings import MomentumError
from ...sync.modules import sources
from ..themes import fingerprints
from ..themes.undress import dressed_items

OTHER_SIDE = {"LEFT": "RIGHT", "RIGHT": "LEFT"}
OUTLINE_SAMPLES = 64  # across a deck module
ALIKE = 0.05  # m within which two sides count as symmetric


def swap_walls(style: bpy.types.PropertyGroup) -> None:
    style.wall_left, style.wall_right = style.wall_right, style.wall_left


def swap_sides(curve: bpy.types.Object) -> None:
    """Swaps left and right in a track's own walls, custom profiles, modules and repeats. It leaves
    the sections' walls, the strips and the markers alone."""
    stored = curve.momentum
    swap_walls(stored)
    for style in (stored, *stored.sections):
        if style.profile == "CUSTOM":
            style.is_profile_flipped = not style.is_profile_flipped
    for item in (*stored.modules, *stored.repeats):
        item.side = OTHER_SIDE.get(item.side, item.side)
        if item.side == "DECK" and _is_lopsided(item):
            item.is_flipped = not item.is_flipped
        if item.side in ("DECK", "CENTER"):
            item.offset = 0.0 - item.offset


def _is_lopsided(module: bpy.types.PropertyGroup) -> bool:
    """Whether a module's outline differs between left and right. A symmetric module is not flipped,
    so that any lettering on it still reads forward."""
    try:
        models = sources.read_source(module).models
    except MomentumError:  # a hidden module may have no usable source
        return False
    for model in models:
        faces = sources.measured(model.root, model.parts)[1]
        lows, highs = faces.lows[:, 0] - module.offset, faces.highs[:, 0] - module.offset
        across = np.linspace(-1, 1, OUTLINE_SAMPLES)[:, None] * max(-lows.min(), highs.max())
        is_there = (lows - ALIKE < across) & (across < highs + ALIKE)
        tops = np.where(is_there, faces.highs[:, 2], -np.inf).max(axis=1)
        if not np.allclose(tops, tops[::-1], rtol=0, atol=ALIKE):
            return True
    return False


@contextmanager
def still_dressed(
    curve: bpy.types.Object, objects: Iterable[bpy.types.Object] = ()
) -> Iterator[None]:
    """Renews the fingerprints of a track's dressing and of these objects after the `with` block, so
    that its changes do not count as the user's work."""
    made = [obj for obj in objects if fingerprints.MADE_AS in obj and fingerprints.is_as_made(obj)]
    sections = list(filter(fingerprints.is_section_as_made, curve.momentum.sections))
    items = list(filter(fingerprints.is_item_as_made, dressed_items(curve)))
    yield
    for obj in made:
        fingerprints.mark(obj)
    for section in sections:
        fingerprints.mark_section(section)
    for item in items:
        fingerprints.mark_item(item, fingerprints.role_of(item))
