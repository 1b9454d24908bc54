"""Works out which objects of a level already hold what is wanted, before anything is rewritten.

An object that is changed, or that looks unlike its neighbor, *holds* its stretch: its ends become
locations, which follow every edit, and chunks end exactly there.
"""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from functools import lru_cache
from hashlib import blake2b
from itertools import groupby, repeat
from operator import attrgetter, eq
from typing import Any, NamedTuple

import bpy
import numpy as np

from ....common.arrays import Floats
from ....track.curve.locations import LOST
from ....track.layers.footprints import Footprint
from ....track.ribbon.borders import Hold
from ....track.ribbon.chunks import Chunk
from ...base import units
from ...base.curves import to_track_space
from ...properties.fields import store
from .. import material_sets
from ..locations import AS_STORED, CurveEdit, held_links, set_location
from ..stored_layers import LayerObjects
from . import stamps
from .inspection import Appearance, Inspector

NONE = -1  # in place of a stretch's number
PACKED = " "  # between the keys of a mesh that holds more than a stretch of its own


class Wanted(NamedTuple):
    """What one level of a layer should hold: each stretch, with its material set and its key."""

    stretches: Sequence[Any]
    outfits: list[material_sets.Outfit]
    keys: list[str]
    label: str  # the key of all that is the same for every stretch

    def footprint(self, level: LayerObjects, number: int) -> Footprint:
        label, points, sections = level.layer.footprint(self.stretches[number])
        return Footprint(self.label + label, points, sections)


def wanted_of(level: LayerObjects, stretches: Sequence[Any], edit: CurveEdit = AS_STORED) -> Wanted:
    if level.layer.uses_material_sets:
        outfits = material_sets.outfits_of(level.curve, stretches, edit)
    else:
        outfits = [material_sets.Outfit()] * len(stretches)
    label = _stored_key(level.layer.key, level.detail.name, units.scene_unit())
    keys = map(_stored_key, repeat(label), [stretch.key for stretch in stretches], outfits)
    return Wanted(stretches, outfits, list(keys), label)


@lru_cache(maxsize=2**14)  # every level of the longest track
def _stored_key(*parts: Hashable) -> str:
    """A structured key as a text that Blender can save. It is only ever compared."""
    return blake2b(repr(parts).encode(), digest_size=10).hexdigest()


def read_holds(curve: bpy.types.Object, edit: CurveEdit = AS_STORED) -> tuple[Hold, ...]:
    return tuple(sorted({hold for link in held_links(curve) if (hold := hold_of(link, edit))}))


def hold_of(link: bpy.types.PropertyGroup, edit: CurveEdit = AS_STORED) -> Hold | None:
    """The stretch that a link holds, if any of it is left."""
    start, end = edit.ends(link)
    has_road = start.spline == end.spline != LOST and start.parameter != end.parameter
    return Hold(start.spline, start.parameter, end.parameter, link.is_whole) if has_road else None


def ends_of(chunks: Sequence[Chunk]) -> Floats:
    """A row for each chunk, with its spline and the parameters of its ends, and a last for NONE."""
    found = []
    for path, own in groupby(chunks, key=attrgetter("path")):
        numbers = path.borders.searchsorted([chunk.start for chunk in own])
        parameters = path.center.parameters_at(path.borders.astype(np.float64))
        splines = np.full(len(numbers), path.spline)
        found.append(np.array([splines, parameters[numbers], parameters[numbers + 1]]).T)
    return np.concatenate([*found, [(LOST, 0, 0)]])


def hold(level: LayerObjects, link: bpy.types.PropertyGroup, places: Floats) -> None:
    """Makes a link hold the stretch that it records, whose ends are at these places."""
    spline, *parameters = link.stretch
    local = places @ np.linalg.pinv(to_track_space(level.curve)).T
    for location, parameter, position in zip(
        (link.start, link.end), parameters, local, strict=True
    ):
        set_location(location, int(spline), parameter)
        location.position = position
    link.is_held = True
    store(level.owner, has_holds=True)


def _common_start(first: list[str], second: list[str]) -> int:
    """How many keys two lists begin with in common."""
    return [*map(eq, first, second), False].index(False)


class Matching:
    """Pairs the objects of one level with the stretches that they hold. Its lists are in the order
    of the level's links."""

    def __init__(
        self,
        level: LayerObjects,
        objects: list[bpy.types.Object],
        wanted: Wanted,
        inspector: Inspector,
        may_create: bool,
    ) -> None:
        self.level, self.objects, self.wanted, self.inspector = level, objects, wanted, inspector
        self.keys = list(map(stamps.key_of, objects))
        self.numbers = list(range(len(objects)))  # of each object's own stretch
        self.extras: dict[int, list[int]] = {}  # those that an object shows for lack of others
        self.stale: list[int] = []  # the objects that hold nothing wanted
        self.free: list[int] = []  # the stretches that no object holds
        if self.keys != wanted.keys:
            self._match(may_create)

    def _match(self, may_create: bool) -> None:
        wanted, self.numbers = self.wanted.keys, [NONE] * len(self.keys)
        # An edit changes one run of keys, and what lies before and after it needs no search.
        head = _common_start(wanted, self.keys)
        tail = _common_start(wanted[head:][::-1], self.keys[head:][::-1])
        self.numbers[:head] = range(head)
        self.numbers[len(self.keys) - tail :] = range(len(wanted) - tail, len(wanted))
        between = range(head, len(self.keys) - tail)
        free = defaultdict(list)  # a doubled spline repeats its keys
        for number in reversed(range(head, len(wanted) - tail)):
            free[wanted[number]].append(number)
        for index in between:
            if numbers := free.get(self.keys[index]):
                self.numbers[index] = numbers.pop()
        for index in [index for index in between if self.numbers[index] == NONE]:
            own, *extras = self.keys[index].split(PACKED)
            parts = [own, *extras] if own else extras
            if extras and not may_create and all(len(free[k]) >= parts.count(k) for k in parts):
                self.numbers[index] = free[own].pop() if own else NONE
                self.extras[index] = [free[key].pop() for key in extras]
            else:
                self.stale.append(index)
        self.free = sorted(number for numbers in free.values() for number in numbers)

    def appearance(self, index: int) -> Appearance:
        return self.inspector.appearance(self.objects[index], self.level.label)

    def is_changed(self, index: int) -> bool:
        return self.inspector.is_changed(self.objects[index])

    def renew_holds(self, may_release: bool) -> bool:
        """Decides for each stale object whether it holds its stretch, which is still recorded as it
        was before the edit. Returns whether that changed anything."""
        if self.level.layer.is_instanced:
            return False
        links, last = self.level.links, len(self.objects) - 1
        stale = [i for i in self.stale if links[i].is_held or links[i].stretch[0] != LOST]
        near = {each for index in stale for each in (index - 1, index, index + 1)} - {-1, last + 1}
        self.inspector.prepare(self.objects[index] for index in near)
        looks = {index: self.appearance(index) for index in near}
        is_mixed, is_renewed = len(set(looks.values())) > 1, False
        for index in stale:
            link = links[index]
            is_special = self.is_changed(index) or (
                is_mixed and any(self._differs(index, n, looks) for n in (index - 1, index + 1))
            )
            if is_special and not link.is_held:
                footprint = stamps.footprint_of(self.objects[index])
                hold(self.level, link, footprint.points[[0, -1]] if footprint else np.zeros((2, 3)))
                is_renewed = True
            elif may_release and link.is_held and not is_special:
                link.is_held, is_renewed = False, True
            if link.is_held and link.is_whole != self.is_changed(index):
                link.is_whole, is_renewed = self.is_changed(index), True
        return is_renewed

    def _differs(self, index: int, side: int, looks: dict[int, Appearance]) -> bool:
        """Whether a border must stay between two links: they look unlike, or are on different
        paths."""
        links = self.level.links
        return looks.get(side) != looks[index] or links[side].stretch[0] != links[index].stretch[0]

    def record_stretches(self, ends: Floats) -> None:
        """Notes on each link where its stretch ends. The track's locations must be up to date."""
        if self.objects and not self.level.layer.is_instanced:
            links, wanted = self.level.links, ends[self.numbers].astype(np.float32)
            recorded = np.empty_like(wanted)
            links.foreach_get("stretch", recorded.ravel())
            # Not `foreach_set`, which would be heard as another edit of the curve.
            for index in set((recorded != wanted).nonzero()[0].tolist()):
                links[index].stretch = wanted[index].tolist()
