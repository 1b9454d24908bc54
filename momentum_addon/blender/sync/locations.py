"""Keeps a track's stored locations on their stretch of road through edits of the curve.

A stored location counts along the control points as they were at the last rebuild. `follow_edit`
works out where each one is now, and writes nothing; `store_edit` then makes that permanent.
"""

from base64 import b64decode, b64encode
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from hashlib import blake2b
from typing import TypeAlias

import bpy
import numpy as np

from ...common.arrays import Floats
from ...track.build import Track, center_lines
from ...track.curve.locations import (
    ControlPoints,
    OldLocation,
    Relocation,
    Relocator,
    keeps_numbering,
)
from ..base.curves import read_controls, read_splines, to_track_space
from ..properties.fields import store
from . import track_memory

StoredLocation: TypeAlias = bpy.types.PropertyGroup
StoredControls = tuple[tuple[str, bool], ...]  # each spline's points, and whether it is closed
MAX_HISTORY = 20_000


@dataclass(frozen=True)
class CurveEdit:
    """What has happened to a curve's control points since its locations were stored."""

    before: StoredControls = ()
    after: StoredControls = ()
    relocations: dict[StoredLocation, Relocation] = field(default_factory=dict)

    def locate(self, location: StoredLocation) -> Relocation:
        """Where a stored location is on the edited curve."""
        return self.relocations.get(location) or Relocation(location.spline, parameter_of(location))

    def ends(self, stretch: bpy.types.PropertyGroup) -> tuple[Relocation, Relocation]:
        """A stretch's start and end, which change places if the direction was switched."""
        start, end = self.locate(stretch.start), self.locate(stretch.end)
        return (end, start) if start.reversed else (start, end)

    def walls(self, section: bpy.types.PropertyGroup) -> tuple[float, float]:
        """A section's left and right walls, which change places if the direction was switched."""
        left, right = section.wall_left, section.wall_right
        return (right, left) if self.locate(section.start).reversed else (left, right)

    def sides(self, strip: bpy.types.PropertyGroup) -> tuple[float, float]:
        """A strip's left and right side, which stay where they are if the direction is switched."""
        left, right = strip.left, strip.right
        return (0.0 - right, 0.0 - left) if self.locate(strip.start).reversed else (left, right)

    def is_located(self, marker: bpy.types.Object, curve: bpy.types.Object) -> bool:
        """Whether a marker's location counts along the same control points as its track's do.
        Undo may have restored a marker and not its track, or the reverse."""
        stored = marker.momentum.thing
        is_new = stored.track and stored.track != stored.placed_on
        return bool(not is_new and (curve.override_library or stored.controls == self.key))

    @property
    def key(self) -> str:
        """A hash of the control points that stored locations count along."""
        return _key_of(self.before)


AS_STORED = CurveEdit()  # for where the stored locations are known to be up to date


def parameter_of(location: StoredLocation) -> float:
    return location.point + location.share


def places_of(locations: list[StoredLocation]) -> Floats:
    """The spline and the parameter of each location."""
    return np.reshape([(each.spline, parameter_of(each)) for each in locations], (-1, 2))


def span_of(section: bpy.types.PropertyGroup) -> str:
    """A section's two ends as text, to tell later whether the user has moved them."""
    return "-".join(f"{end.spline}:{parameter_of(end):.5f}" for end in (section.start, section.end))


def set_location(location: StoredLocation, spline: int, parameter: float) -> None:
    location.spline, (location.point, location.share) = spline, _point_and_share(parameter)


def as_stored(parameter: float) -> float:
    """The parameter that `parameter_of` gives back after `set_location`."""
    return sum(_point_and_share(parameter))


def _point_and_share(parameter: float) -> tuple[int, float]:
    point = int(parameter + 1e-6)
    return point, float(np.float32(max(parameter - point, 0.0)))


def own_locations(curve: bpy.types.Object) -> list[StoredLocation]:
    """The locations of a track's sections, strips, splits and held chunks."""
    return [*chosen_locations(curve), *held_ends(curve)]


def chosen_locations(curve: bpy.types.Object) -> list[StoredLocation]:
    """The locations that the user has chosen: of a track's sections, strips and splits."""
    stored = curve.momentum
    ends = [end for each in (*stored.sections, *stored.strips) for end in (each.start, each.end)]
    return [*ends, *stored.splits]


def held_links(curve: bpy.types.Object) -> list[bpy.types.PropertyGroup]:
    """The links to those of a track's objects that hold on to their stretch of road."""
    every = (*curve.momentum.layers, *(strip.layer for strip in curve.momentum.strips))
    layers = (layer for layer in every if layer.has_holds)
    return [link for layer in layers for link in layer.chunks if link.is_held]


def held_ends(curve: bpy.types.Object) -> list[StoredLocation]:
    return [end for link in held_links(curve) for end in (link.start, link.end)]


def unedited(curve: bpy.types.Object) -> CurveEdit:
    """The edit that leaves every location as it is stored."""
    controls = tuple((item.points, item.closed) for item in curve.momentum.controls)
    return CurveEdit(controls, controls)


def follow_edit(curve: bpy.types.Object, markers: list[bpy.types.Object]) -> CurveEdit:
    """Finds the locations of a track and of its markers again on the curve as it is now."""
    unchanged = unedited(curve)
    if curve.override_library or not curve.momentum.data_version:
        return unchanged
    before, new = unchanged.before, read_controls(curve)
    after = _packed(new)
    edit = CurveEdit(before, after)
    if not before or before == after:
        return edit
    old = [
        ControlPoints(np.frombuffer(b64decode(points), "<f4").reshape(-1, 3).astype(float), closed)
        for points, closed in before
    ]
    if keeps_numbering(old, new):
        return edit
    located = [obj.momentum.thing.mark for obj in markers if edit.is_located(obj, curve)]
    if not (locations := own_locations(curve) + located):
        return edit
    memory, matrix = track_memory.of(curve), to_track_space(curve)
    step = hash(before), hash(after)
    centers = center_lines(read_splines(curve), curve.momentum.width, memory.memo)
    relocator = Relocator(old, new, centers)
    for location in locations:
        was = location.spline, parameter_of(location)
        position = tuple(matrix @ np.array(location.position, dtype=np.float64))
        found = (
            memory.history.get((*step, *was))
            or memory.history.get((_held_on(location, step[0]), step[1], *was))
            or relocator.match(OldLocation(*was, position))
        )
        edit.relocations[location] = found._replace(parameter=as_stored(found.parameter))
    return edit


def store_edit(curve: bpy.types.Object, markers: list[bpy.types.Object], edit: CurveEdit) -> None:
    """Makes the locations of a track and of its markers count along the edited curve."""
    _remember_way_back(track_memory.of(curve).history, edit)
    for section in curve.momentum.sections if edit.relocations else ():
        (start, end), walls = edit.ends(section), edit.walls(section)
        made, _, span = section.dressed_as.partition(" ")
        is_as_dressed = span == span_of(section)
        set_location(section.start, start.spline, start.parameter)
        set_location(section.end, end.spline, end.parameter)
        if is_as_dressed:  # following the curve is no change of the user's
            section.dressed_as = f"{made} {span_of(section)}"
        if start.reversed or end.reversed:
            section.wall_left, section.wall_right = walls
    for strip in curve.momentum.strips if edit.relocations else ():
        (start, end), (left, right) = edit.ends(strip), edit.sides(strip)
        set_location(strip.start, start.spline, start.parameter)
        set_location(strip.end, end.spline, end.parameter)
        store(strip, left=left, right=right)
    for link in held_links(curve) if edit.relocations else ():
        for location, moved in zip((link.start, link.end), edit.ends(link), strict=True):
            set_location(location, moved.spline, moved.parameter)
    for split in curve.momentum.splits if edit.relocations else ():
        set_location(split, *edit.locate(split)[:2])
    for obj in () if curve.override_library else markers:
        stored = obj.momentum.thing
        if not edit.is_located(obj, curve):
            store(stored, controls="")
            continue
        if found := edit.relocations.get(stored.mark):
            set_location(stored.mark, found.spline, found.parameter)
            stored.lateral *= -1 if found.reversed else 1
        store(stored, controls=_key_of(edit.after))
    if edit.before != edit.after:
        curve.momentum.controls.clear()
        for points, closed in edit.after:
            item = curve.momentum.controls.add()
            item.points, item.closed = points, closed


def keep_located(markers: Iterable[bpy.types.Object], edit: CurveEdit) -> None:
    """Makes located markers count along the edited curve, after an edit that renumbered nothing."""
    key = _key_of(edit.after)
    for obj in markers:
        obj.momentum.thing.controls = key


def renumber(
    curve: bpy.types.Object,
    markers: list[bpy.types.Object],
    relocations: dict[StoredLocation, Relocation],
) -> None:
    """Stores an edit whose effect is known. The locations that are not given keep their numbers,
    even where the edit has moved points onto each other's old places."""
    store_edit(
        curve,
        markers,
        CurveEdit(unedited(curve).before, _packed(read_controls(curve)), relocations),
    )


def _packed(controls: list[ControlPoints]) -> StoredControls:
    return tuple((b64encode(c.points.astype("<f4").tobytes()).decode(), c.closed) for c in controls)


@lru_cache(maxsize=4)
def _key_of(controls: StoredControls) -> str:
    return blake2b(repr(list(controls)).encode(), digest_size=6).hexdigest()


def _remember_way_back(history: track_memory.History, edit: CurveEdit) -> None:
    """Notes where an edit took each location from, so that an undo restores it exactly."""
    if len(history) > MAX_HISTORY:
        history.clear()
    together: dict[tuple[int, float], dict[StoredLocation, Relocation]] = defaultdict(dict)
    for location, found in edit.relocations.items():
        way_back = Relocation(location.spline, parameter_of(location), found.reversed)
        together[found.spline, found.parameter][location] = way_back
    after, before = hash(edit.after), hash(edit.before)
    for place, ways in together.items():
        if len(set(ways.values())) == 1:
            history[(after, before, *place)] = next(iter(ways.values()))
            continue
        # Locations that an edit brought together are told apart by what holds them. A section's
        # ends change places if the direction was switched, so those are found afresh.
        history.pop((after, before, *place), None)
        for location, way_back in ways.items():
            if not way_back.reversed:
                history[(_held_on(location, after), before, *place)] = way_back


def _held_on(location: StoredLocation, controls: int) -> int:
    return hash((controls, location.id_data.session_uid, location.path_from_id()))


def store_positions(curve: bpy.types.Object, locations: list[StoredLocation], track: Track) -> None:
    """Notes where each location is in space, to find it by if its control points go."""
    if not locations:
        return
    to_local, places = np.linalg.pinv(to_track_space(curve)), places_of(locations)
    for path in track.paths:
        if own := np.flatnonzero(places[:, 0] == path.spline).tolist():
            positions = path.at(path.center.stations(places[own, 1])).position @ to_local.T
            for number, position in zip(own, positions.tolist(), strict=True):
                locations[number].position = position
