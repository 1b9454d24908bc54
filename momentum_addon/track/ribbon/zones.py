"""Lays one attribute of overlapping sections along a path, with a blend at each change."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Generic, NamedTuple, Protocol, TypeVar

import numpy as np

from ...common.arrays import Floats, Ints, smoothstep
from ...common.memo import Memo
from ..curve.center import Center
from .settings import Section
from .stretches import Stretch, overlaps

T = TypeVar("T")
ROLLED = "rolled"  # stretches with this name hold the rad that sections' rolls add to the tilt


class RowRange(Protocol):
    """Anything that lies from one row to another, inclusive."""

    @property
    def start(self) -> int: ...

    @property
    def stop(self) -> int: ...


class PlacedSection(NamedTuple):
    section: Section
    start: int  # rows, inclusive
    stop: int


class Zone(NamedTuple, Generic[T]):
    """Rows that take a value from one section, or from the track. On a closed path, `stop` may be
    past the end."""

    start: int
    stop: int
    value: T
    rank: int = -1  # its section's place in the list; the track itself is lowest
    blend: float = 0.0  # m


class Transition(NamedTuple, Generic[T]):
    """The rows over which one zone's value fades into the next one's."""

    start: int
    stop: int
    before: Zone[T]
    after: Zone[T]  # numbered to begin where `before` stops


def section_rows(center: Center, section: Section) -> tuple[int, int]:
    """A section's first and last row. On a closed path, the last may be past the end."""
    return place_sections(center, [section])[0][1:]


def place_sections(center: Center, sections: Sequence[Section]) -> list[PlacedSection]:
    if not sections:
        return []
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
    ends = (row % count for zone in stack for row in (zone.start, zone.stop))
    borders = sorted({0, count, *ends})
    places = {row: place for place, row in enumerate(borders)}
    tops = stack[:1] * (len(borders) - 1)  # the zone that wins between each two borders
    for zone in stack[1:]:
        first, last = places[zone.start], places[min(zone.stop, count)]
        tops[first:last] = [zone] * (last - first)
        if zone.stop > count:
            last = places[zone.stop - count]
            tops[:last] = [zone] * last
    zones: list[Zone[T]] = []
    for (start, stop), top in zip(pairwise(borders), tops, strict=True):
        first = zones.pop().start if zones and zones[-1].rank == top.rank else start
        zones.append(Zone(first, stop, top.value, top.rank, top.blend))
    if center.closed and len(zones) > 1 and zones[0].rank == zones[-1].rank:
        zones[-1] = zones[-1]._replace(stop=count + zones[0].stop)
        del zones[0]
    return zones


def transitions(center: Center, zones: list[Zone[T]]) -> list[Transition[T]]:
    """The transitions between zones. Each lies outside the section that causes it, and takes under
    half of its neighbor."""
    if len(zones) == 1:
        return []
    pairs = list(pairwise(zones))
    if center.closed:
        first, lap = zones[0], center.spans
        pairs.append((zones[-1], first._replace(start=first.start + lap, stop=first.stop + lap)))
    meters = [-after.blend if after.rank > before.rank else before.blend for before, after in pairs]
    far_ends = center.rows_from(np.array([before.stop for before, _ in pairs]), np.array(meters))
    found = []
    for (before, after), wanted in zip(pairs, far_ends.tolist(), strict=True):
        border = before.stop
        if after.rank > before.rank:
            start, stop = max(min(wanted, border - 1), (before.start + border) // 2 + 1), border
        else:
            start, stop = border, min(max(wanted, border + 1), (border + after.stop - 1) // 2)
        if stop > start:
            found.append(Transition(start, stop, before, after))
    return found


def rolled_stretches(
    center: Center, sections: Sequence[PlacedSection], memo: Memo
) -> list[Stretch]:
    """The whole turns of sections, each eased from end to end. Where two overlap, they add up."""
    rolling = [each for each in sections if each.section.rolls and each.stop > each.start]
    if not rolling:
        return []
    turns = [
        Stretch(ROLLED, start, stop, 2 * np.pi * section.rolls * weights)
        for (section, start, stop), weights in zip(
            rolling, eased(center, rolling, memo), strict=True
        )
    ]
    sums = [turn._replace(value=np.zeros(len(turn.value))) for turn in turns]
    for number, parts in overlaps(turns, center, *ends_of(turns)).items():
        for part in parts:
            sums[number].value[part.rows] += part.value
    return sums


def ends_of(ranges: Sequence[RowRange]) -> tuple[Ints, Ints]:
    """The first row of each range, and the last."""
    return np.array([each.start for each in ranges]), np.array([each.stop for each in ranges])


def eased(center: Center, ranges: Sequence[RowRange], memo: Memo) -> list[Floats]:
    """For each range, a weight for each of its rows that rises smoothly from 0 to 1."""
    if not ranges:
        return []

    def weigh(missing: Ints) -> list[Floats]:
        return [smoothstep(shares_along(center, ranges[n].start, ranges[n].stop)) for n in missing]

    return memo.many([("eased", key) for key in center.keys(*ends_of(ranges)).tolist()], weigh)


def shares_along(center: Center, start: int, stop: int) -> Floats:
    """How far each of these rows is from the first to the last, from 0 to 1."""
    along = np.concatenate([[0.0], center.excerpt(start, stop).step.cumsum()])
    return along / along[-1]
