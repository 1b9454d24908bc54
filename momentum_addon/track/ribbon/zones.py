"""Lays one attribute of overlapping sections along a path, with a blend at each change."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from ...common.arrays import Floats, smoothstep
from ..curve.center import Center
from .settings import Section
from .stretches import Stretch, filled, within

T = TypeVar("T")
ROLLED = "rolled"  # stretches with this name hold the rad that sections' rolls add to the tilt


class PlacedSection(NamedTuple):
    section: Section
    start: int  # rows, inclusive
    stop: int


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


def section_rows(center: Center, section: Section) -> tuple[int, int]:
    """A section's first and last row. On a closed path, the last may be past the end."""
    return place_sections(center, [section])[0][1:]


def place_sections(center: Center, sections: Sequence[Section]) -> list[PlacedSection]:
    parameters = np.array([end for section in sections for end in (section.start, section.end)])
    ends = np.round(center.stations(parameters)).astype(np.int64).reshape(-1, 2).tolist()
    placed = []
    for section, (start, stop) in zip(sections, ends, strict=True):
        if center.closed:
            length = center.spans if section.start == section.end else (stop - start) % center.spans
            start, stop = start % center.spans, start % center.spans + length
        placed.append(PlacedSection(section, min(start, stop), max(start, stop)))
    return placed


def lay_out(
    center: Center, base: T, sections: Sequence[PlacedSection], read: Callable[[Section], T | None]
) -> list[Zone[T]]:
    """Zones that cover the path once, in order. `read` gives a section's value, if it has one."""
    count = center.spans
    stack = [Zone(0, count, base)] + [
        Zone(start, stop, value, rank, section.blend)
        for rank, (section, start, stop) in enumerate(sections)
        if (value := read(section)) is not None
    ]
    if len(stack) == 1:
        return stack
    borders = {0, count} | {row % count for zone in stack for row in (zone.start, zone.stop)}
    zones: list[Zone[T]] = []
    for start, stop in pairwise(sorted(borders)):
        top = next(z for z in reversed(stack) if (start - z.start) % count < z.stop - z.start)
        if zones and zones[-1].rank == top.rank:
            zones[-1] = replace(zones[-1], stop=stop)
        else:
            zones.append(replace(top, start=start, stop=stop))
    if center.closed and len(zones) > 1 and zones[0].rank == zones[-1].rank:
        zones[-1] = replace(zones[-1], stop=count + zones.pop(0).stop)
    return zones


def transitions(center: Center, zones: list[Zone[T]]) -> list[Transition[T]]:
    """The transitions between zones. Each lies outside the section that causes it, and takes under
    half of its neighbor."""
    pairs = list(pairwise(zones))
    if center.closed and len(zones) > 1:
        first, lap = zones[0], center.spans
        pairs.append((zones[-1], replace(first, start=first.start + lap, stop=first.stop + lap)))
    found = []
    for before, after in pairs:
        border = before.stop
        if after.rank > before.rank:
            wanted = center.row_from(border, -after.blend)
            start, stop = max(min(wanted, border - 1), (before.start + border) // 2 + 1), border
        else:
            wanted = center.row_from(border, before.blend)
            start, stop = border, min(max(wanted, border + 1), (border + after.stop - 1) // 2)
        if stop > start:
            found.append(Transition(start, stop, before, after, _eased(center, start, stop)))
    return found


def rolled_stretches(center: Center, sections: Sequence[PlacedSection]) -> list[Stretch]:
    """The whole turns of sections, each eased from end to end. Where two overlap, they add up."""
    turns = [
        Stretch(ROLLED, start, stop, 2 * np.pi * section.rolls * _eased(center, start, stop))
        for section, start, stop in sections
        if section.rolls and stop > start
    ]
    return [
        own._replace(
            value=sum(
                filled(len(own.value), within([other], center, own.start, own.stop))
                for other in turns
            )
        )
        for own in turns
    ]


def _eased(center: Center, start: int, stop: int) -> Floats:
    """A value for each of these rows, which rises smoothly with distance from 0 to 1."""
    return smoothstep(shares_along(center, start, stop))


def shares_along(center: Center, start: int, stop: int) -> Floats:
    """How far each of these rows is from the first to the last, from 0 to 1."""
    along = np.append(0, np.cumsum(center.excerpt(start, stop).step))
    return along / along[-1]
