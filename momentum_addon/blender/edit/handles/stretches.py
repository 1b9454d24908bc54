"""Where a track's sections and strips lie, worked out once for each build of it."""

from functools import lru_cache
from typing import NamedTuple

import bpy
import numpy as np

from ....common.arrays import Floats, Ints, ragged
from ....track.build import Track
from ....track.ribbon.ribbon import Ribbon
from ....track.ribbon.rows import Rows
from ....track.ribbon.zones import place_sections
from ...base.drawing import ORANGE, YELLOW, Rgba
from ...sync import stored_settings
from ..strip_outlines import color_of


class Extent(NamedTuple):
    """The rows of a section or a strip. On a closed path, the last may be past the end."""

    item: str  # "section" or "strip"
    number: int  # in the track's list of those
    path: Ribbon
    first: int
    last: int

    def stored(self, curve: bpy.types.Object) -> bpy.types.PropertyGroup:
        return getattr(curve.momentum, f"{self.item}s")[self.number]


class Extents(NamedTuple):
    """The extents of a whole track, path by path."""

    each: list[Extent]
    ends: Rows  # the first and the last row of each in turn
    middles: Floats


def extents_of(curve: bpy.types.Object, track: Track) -> Extents:
    """The extents of the sections and strips that have road. There are none between adding or
    removing one and the next rebuild."""
    sections = curve.momentum.sections
    numbers = tuple(range(len(sections)))
    if len(sections) != len(track.sections):
        numbers = tuple(n for n in numbers if stored_settings.has_road(sections[n]))
    is_built = (len(numbers), len(curve.momentum.strips)) == (
        len(track.sections),
        len(track.strips),
    )
    return _extents(track, numbers) if is_built else Extents([], Rows.zeros(0), np.empty((0, 3)))


@lru_cache(maxsize=1)
def _extents(track: Track, numbers: tuple[int, ...]) -> Extents:
    each, parts = [], [Rows.zeros(0)]
    for path in track.paths:
        own = {
            n: s for n, s in zip(numbers, track.sections, strict=True) if s.spline == path.spline
        }
        placed = zip(own, place_sections(path.center, list(own.values())), strict=True)
        found = [Extent("section", n, path, first, last) for n, (_, first, last) in placed]
        found += [
            Extent("strip", number, path, strip.start, strip.stop)
            for number, strip in enumerate(track.strips)
            if strip.path == path.number and strip.start != strip.stop
        ]
        if found:
            each += found
            parts.append(rows_along(found, np.full(len(found), 3)))
    rows = Rows.joined(parts)
    return Extents(
        each, rows.taken(np.flatnonzero(np.arange(len(rows)) % 3 != 1)), rows.position[1::3]
    )


def rows_along(extents: list[Extent], counts: Ints) -> Rows:
    """Takes `counts` evenly spaced rows of each extent, ends included. All are on one path."""
    path = extents[0].path
    first, last = np.array([(extent.first, extent.last) for extent in extents]).T
    own, step = ragged(counts)
    rows = first[own] + (last - first)[own] * step // (counts[own] - 1)
    return path.taken(rows % path.center.spans if path.closed else rows)


def actives_of(curve: bpy.types.Object) -> set[tuple[str, int]]:
    """The item and number of the active section, and of the active strip."""
    return {("section", curve.momentum.active_section), ("strip", curve.momentum.active_strip)}


def extent_color(extent: Extent, track: Track, is_active: bool) -> Rgba:
    if extent.item == "strip":
        return color_of(track.strips[extent.number])
    return YELLOW if is_active else ORANGE
