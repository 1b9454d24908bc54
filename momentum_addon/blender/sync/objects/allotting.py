"""Decides which object is to show each stretch that has none.

An object never changes its appearance, so it serves only a stretch that is to look the same.
"""

from bisect import bisect
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

import bpy
import numpy as np

from ....common.arrays import Floats
from ....track.ribbon.borders import held_rows
from ...base import units
from . import stamps
from .inspection import Appearance
from .matching import NONE, Matching, hold_of
from .placement import LEFT_AT


@dataclass
class Allotment:
    """Which object is to show each free stretch. Objects are given by their links' indices, and
    stretches by their numbers."""

    models: dict[int, int]  # for each free stretch, the object that it is to look like
    held: set[int]  # the stretches that lie in a hold
    own: dict[int, int] = field(default_factory=dict)  # the stretch for each object to rewrite
    homeless: list[int] = field(default_factory=list)  # the stretches that need another object
    spare: list[int] = field(default_factory=list)  # stale objects that no stretch needs
    asleep: set[int] = field(default_factory=set)  # spare ones that hold a gap, and stay, empty


def find_unmoved(
    matching: Matching, objects: list[bpy.types.Object], shift: Floats
) -> dict[bpy.types.Object, tuple[int, bool]]:
    """Finds the free stretch on which each object still lies: in track space, or else in the world,
    where `shift` is how far in meters a fixed place has moved in track space. Gives its number, and
    whether it was found in the world."""
    if not (objects and matching.free):
        return {}
    layer, wanted, free = matching.level.layer, matching.wanted, list(matching.free)
    middles = np.array([layer.between_ends(wanted.stretches[number]) for number in free])
    found = {}
    for obj in objects:
        footprint = stamps.footprint_of(obj)
        if not (footprint and footprint.label.startswith(wanted.label) and len(footprint.points)):
            continue
        label = footprint.label.removeprefix(wanted.label)
        for in_world in [False] * (LEFT_AT not in obj.data) + [True] * bool(shift.any()):
            moved = footprint._replace(label=label, points=footprint.points + shift * in_world)
            nearest = int(np.abs(middles - moved.points[[0, -1]].mean(axis=0)).sum(axis=1).argmin())
            if np.isfinite(middles[nearest, 0]) and layer.lies_on(
                moved, wanted.stretches[free[nearest]]
            ):
                found[obj], middles[nearest] = (free[nearest], in_world), np.inf
                break
    return found


def follow_shift(obj: bpy.types.Object, shift: Floats) -> None:
    """Notes on an object that it has stayed in the world while track space moved."""
    stamps.shift(obj.data, shift, units.to_scene(shift))
    obj.data.pop(LEFT_AT, None)


def allot(matching: Matching, may_create: bool, newcomers: Iterable[int] = ()) -> Allotment:
    """Shares the free stretches among the stale objects that may be rewritten. `newcomers` are
    stretches whose objects were just taken back, and are no model for others."""
    holders = _holders(matching)
    allotment = Allotment(_models(matching, holders, newcomers), set(holders))
    pool = [index for index in matching.stale if can_rewrite(matching, index, may_create)]
    unused, waiting = set(pool), defaultdict(list)
    for number, model in allotment.models.items():
        if model in unused:
            unused.remove(model)
            allotment.own[model] = number
        else:
            waiting[look_for(matching, model)].append(number)
    allotment.asleep = _in_gaps(matching, unused)
    alike: dict[Appearance | None, list[int]] = defaultdict(list)
    for index in sorted(unused - allotment.asleep):
        # Until the edit is over, the stretch that it holds may come back.
        if may_create or not getattr(matching.level.links[index], "is_held", False):
            alike[matching.appearance(index)].append(index)
    for look, numbers in waiting.items():
        indices = alike[look][: len(numbers)]
        chosen = [numbers[k * len(numbers) // len(indices)] for k in range(len(indices))]
        allotment.own |= zip(indices, chosen, strict=True)
        allotment.homeless += set(numbers) - set(chosen)
    allotment.homeless.sort()
    allotment.spare = [index for index in pool if index not in allotment.own]
    return allotment


def _in_gaps(matching: Matching, indices: set[int]) -> set[int]:
    """Those of these objects that hold a stretch which is now a gap."""
    level, found = matching.level, set()
    chunks = matching.wanted.stretches if indices and level.has_holds() else ()
    paths = {chunk.path.spline: chunk.path for chunk in chunks}
    for index in indices if paths else ():
        own = level.links[index].is_held and hold_of(level.links[index])
        if own and (path := paths.get(own.spline)):
            middle = held_rows(path.center, [own]).sum(axis=1) // 2 % path.center.spans
            if path.profiles_at(middle) == [None]:
                found.add(index)
    return found


def look_for(matching: Matching, model: int) -> Appearance | None:
    """The appearance that a stretch takes from its model: all but the name."""
    return None if model == NONE else matching.appearance(model)._replace(name="")


def can_rewrite(matching: Matching, index: int, may_create: bool) -> bool:
    """Whether an object is pristine, and its mesh is its own or can be copied first, as one that
    the user's linked duplicate shares must be."""
    return not matching.is_changed(index) and (
        may_create or matching.objects[index].data.users == 1
    )


def _holders(matching: Matching) -> dict[int, int]:
    """The link that holds the middle of each free stretch, if any does."""
    level, found = matching.level, {}
    if not (matching.free and level.has_holds()):
        return {}
    holds = {
        i: own for i, link in enumerate(level.links) if link.is_held and (own := hold_of(link))
    }
    chunks = matching.wanted.stretches
    for path in {chunks[number].path for number in matching.free}:
        indices = [index for index, own in holds.items() if own.spline == path.spline]
        starts, stops = held_rows(path.center, [holds[index] for index in indices]).T
        for number in matching.free:
            chunk = chunks[number]
            along = ((chunk.start + chunk.stop) / 2 - starts) % path.center.spans
            inside = np.flatnonzero(along < stops - starts)
            if chunk.path is path and len(inside):
                found[number] = indices[inside[(stops - starts)[inside].argmin()]]
    return found


def _models(
    matching: Matching, holders: dict[int, int], newcomers: Iterable[int]
) -> dict[int, int]:
    """For each free stretch, the object that it is to look like: its holder, or else the object of
    the nearest stretch that has one."""
    known = dict(zip(matching.numbers, range(len(matching.numbers)), strict=True))
    for number in (NONE, *newcomers):
        known.pop(number, None)
    known |= holders
    numbers, stretches, models = sorted(known), matching.wanted.stretches, {}
    for number in matching.free:
        after, path = bisect(numbers, number), getattr(stretches[number], "path", None)
        if near := numbers[max(after - 1, 0) : after + 1]:
            ranks = [(stretches[other].path is not path, abs(other - number)) for other in near]
            models[number] = known[near[ranks.index(min(ranks))]]
        else:  # all looked alike, so any will do
            count = len(matching.objects)
            models[number] = number * count // len(stretches) if count else NONE
    return models


def pack(matching: Matching, allotment: Allotment) -> dict[int, list[int]] | None:
    """Shares the homeless stretches among the objects that exist, which is how they are shown while
    none can be made. Returns each host's extra stretches, or None if every object is changed."""
    extras: dict[int, list[int]] = {}
    for number in allotment.homeless:
        look = look_for(matching, allotment.models[number])
        near = sorted(allotment.own, key=lambda index: abs(allotment.own[index] - number))
        alike = (index for index in near if look_for(matching, index) == look)
        host = next(alike, next(iter([*allotment.spare, *near]), None))
        if host is None and (host := _borrow_host(matching, allotment, number, extras)) is None:
            return None
        extras.setdefault(host, []).append(number)
    return extras


def _borrow_host(
    matching: Matching, allotment: Allotment, number: int, extras: dict[int, list[int]]
) -> int | None:
    """Takes the nearest pristine object as a host for a stretch, though its own is up to date."""
    matching.inspector.prepare(matching.objects)
    numbers = matching.numbers
    for index in sorted(range(len(numbers)), key=lambda index: abs(numbers[index] - number)):
        if can_rewrite(matching, index, may_create=False):
            allotment.own[index], extras[index] = numbers[index], matching.extras.get(index, [])
            return index
    return None
