"""Lays one attribute of overlapping sections along a path, with a blend at each change."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Generic, TypeVar

import numpy as np

from ...common.arrays import Floats, smoothstep
from ..curve.centre import Centre
from .rows import STEP
from .settings import Section

T = TypeVar("T")


@dataclass(frozen=True)
class Zone(Generic[T]):
    """Rows `start` to `stop`. On a closed path, `stop` may be past the end."""

    start: int
    stop: int
    value: T
    rank: int = -1  # its section's place in the list; the track itself is lowest
    blend: float = 0.0  # m


@dataclass(frozen=True, eq=False)
class Transition(Generic[T]):
    start: int
    stop: int
    before: Zone[T]
    after: Zone[T]  # numbered to begin where `before` stops
    weights: Floats  # of `after`, per row


def section_rows(centre: Centre, section: Section) -> tuple[int, int]:
    start, stop = np.round(centre.stations(np.array([section.start, section.end]))).astype(int)
    if not centre.closed:
        return int(min(start, stop)), int(max(start, stop))
    length = (stop - start) % centre.spans
    whole = section.start == section.end
    return int(start % centre.spans), int(
        start % centre.spans + (centre.spans if whole else length)
    )


def lay_out(centre: Centre, base: T, layers: Sequence[tuple[Section, T | None]]) -> list[Zone[T]]:
    """Zones that cover the path once, in order."""
    count = centre.spans
    stack = [Zone(0, count, base)] + [
        Zone(*section_rows(centre, section), value, rank, section.blend)
        for rank, (section, value) in enumerate(layers)
        if value is not None
    ]
    borders = {0, count} | {row % count for zone in stack for row in (zone.start, zone.stop)}
    zones: list[Zone[T]] = []
    for start, stop in pairwise(sorted(borders)):
        top = next(z for z in reversed(stack) if (start - z.start) % count < z.stop - z.start)
        if zones and zones[-1].rank == top.rank:
            zones[-1] = replace(zones[-1], stop=stop)
        else:
            zones.append(replace(top, start=start, stop=stop))
    if centre.closed and len(zones) > 1 and zones[0].rank == zones[-1].rank:
        zones[-1] = replace(zones[-1], stop=count + zones.pop(0).stop)
    return zones


def blends(centre: Centre, zones: list[Zone[T]]) -> list[Transition[T]]:
    """Each lies outside the section that causes it, and takes under half of its neighbour."""
    pairs = list(pairwise(zones))
    if centre.closed and len(zones) > 1:
        first, lap = zones[0], centre.spans
        pairs.append((zones[-1], replace(first, start=first.start + lap, stop=first.stop + lap)))
    found = []
    for before, after in pairs:
        border = before.stop
        if after.rank > before.rank:
            wanted = int(centre.rows_from(np.array(border), -after.blend))
            start, stop = max(min(wanted, border - 1), (before.start + border) // 2 + 1), border
        else:
            wanted = int(centre.rows_from(np.array(border), before.blend))
            start, stop = border, min(max(wanted, border + 1), (border + after.stop - 1) // 2)
        if stop > start:
            along = np.append(0, np.cumsum(centre.table[centre.indices(start, stop - 1), STEP]))
            found.append(Transition(start, stop, before, after, smoothstep(along / along[-1])))
    return found
