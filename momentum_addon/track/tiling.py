"""Lays the user's textures along a path, so that they run on from one block to the next."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise

import numpy as np

from ..common.arrays import Ints
from ..common.memo import Memo
from .ribbon.blocks import Tiling
from .ribbon.borders import position_ranks, winners
from .ribbon.ribbon import Ribbon
from .ribbon.settings import TILE, Section, TrackSettings, UvMapping
from .ribbon.zones import place_sections

FEWEST_TILES = 10  # that are fitted at once, so that none is stretched by over 5%


def tiled(path: Ribbon, settings: TrackSettings, sections: Sequence[Section], memo: Memo) -> Ribbon:
    """The path with a tiling on each block that has a surface which the mapping applies to."""
    mapping, sections = settings.mapping, [section for section in sections if section.textured]
    if mapping == UvMapping() or not (settings.textured or sections):
        return path
    placed, blocks = place_sections(path.center, sections), list(path.blocks)
    middles = ((path.borders[:-1] + path.borders[1:]) // 2).tolist()
    for first, last in pairwise(_fresh_starts(path, mapping.tile_length).tolist()):
        ends = np.cumsum([0.0, *(block.length for block in blocks[first:last])]).tolist()
        tile = ends[-1] / max(round(ends[-1] / mapping.tile_length), 1)
        for number, start in zip(range(first, last), ends, strict=False):
            surfaces = set(settings.textured)
            for section, low, high in placed:
                if (middles[number] - low) % path.center.spans < high - low:
                    surfaces.update(section.textured)
            if surfaces:
                phase = round(start / tile % 1, 7)
                tiling = Tiling(tuple(sorted(map(int, surfaces))), mapping, round(tile, 9), phase)
                block = blocks[number]
                copy = partial(replace, block, tiling=tiling, derived={})
                blocks[number] = memo.one((block, tiling), copy)
    return replace(path, blocks=blocks)


def _fresh_starts(path: Ribbon, tile_length: float) -> Ints:
    """The numbers of the borders at which a tile starts, with both ends.

    Of borders close together, the one whose position hashes highest is taken, so an edit changes
    only those nearby. Tiles as long as the grid's start where the grid's do, at every border.
    """
    if tile_length == TILE:
        return np.arange(len(path.borders))
    rank = position_ranks(path.center.taken(path.borders).position)
    rank[[0, -1]] = 2**64 - 1
    along = path.center.millimeters(path.borders)
    return np.flatnonzero(winners(along, rank, FEWEST_TILES * tile_length))
