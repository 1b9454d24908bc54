"""Keeps a track's stored marks on their stretch of road through edits of the curve."""

from base64 import b64decode, b64encode
from collections.abc import Callable
from functools import cache
from hashlib import blake2b
from typing import TypeAlias

import bpy
import numpy as np

from ...common.arrays import Floats
from ...track.build import Track
from ...track.curve.centre import Centre
from ...track.curve.locations import (
    LOST,
    ControlPoints,
    OldLocation,
    Relocation,
    Relocator,
    keeps_numbering,
)
from ..base.curves import read_controls

StoredLocation: TypeAlias = bpy.types.PropertyGroup
# For an edit that renumbered points, the way back: undo then restores marks exactly, even those
# whose points were deleted. Keyed by the two curves and the mark.
History = dict[tuple[int, int, int, float], Relocation]
MAX_HISTORY = 20_000


def parameter_of(mark: StoredLocation) -> float:
    return mark.point + mark.share


def set_location(mark: StoredLocation, spline: int, parameter: float) -> None:
    point = int(parameter + 1e-6)
    mark.spline, mark.point, mark.share = spline, point, max(parameter - point, 0.0)


def all_locations(curve: bpy.types.Object, things: list[bpy.types.Object]) -> list[StoredLocation]:
    stored = curve.momentum
    ends = [mark for section in stored.sections for mark in (section.start, section.end)]
    placed = [obj.momentum.thing for obj in things]
    return [*ends, *stored.splits, *(t.mark for t in placed if t.placed_on == curve)]


def follow_edit(
    curve: bpy.types.Object,
    things: list[bpy.types.Object],
    matrix: Floats,
    centres: Callable[[], dict[int, Centre]],
    history: History,
) -> None:
    """`matrix` takes the curve's own space to track space. If the curve cannot be built, this
    raises before it changes anything."""
    stored = curve.momentum
    new = read_controls(curve)
    before = [(item.points, item.closed) for item in stored.controls]
    after = [(b64encode(c.points.astype("<f4").tobytes()).decode(), c.closed) for c in new]
    stamp = _stamp(before) if things else ""
    for obj in things:  # undo may have restored a thing and not its track, or the reverse
        thing = obj.momentum.thing
        if thing.controls != stamp:
            thing.placed_on, thing.controls = None, stamp
    if before == after:
        return
    old = [
        ControlPoints(np.frombuffer(b64decode(p), "<f4").reshape(-1, 3).astype(float), c)
        for p, c in before
    ]
    marks = all_locations(curve, things)
    if old and marks and not keeps_numbering(old, new):
        centres = cache(centres)
        centres()
        matcher, edit = Relocator(old, new, centres), (hash(tuple(before)), hash(tuple(after)))
        if len(history) > MAX_HISTORY:
            history.clear()
        turned = {mark for mark in marks if _move(mark, matcher, matrix, edit, history)}
        _turn_round(curve, things, turned)
    stored.controls.clear()
    for points, closed in after:
        item = stored.controls.add()
        item.points, item.closed = points, closed
    stamp = _stamp(after) if things else ""
    for obj in things:
        obj.momentum.thing.controls = stamp


def _stamp(controls: list[tuple[str, bool]]) -> str:
    return blake2b(repr(controls).encode(), digest_size=6).hexdigest()


def _move(
    mark: StoredLocation,
    matcher: Relocator,
    matrix: Floats,
    edit: tuple[int, int],
    history: History,
) -> bool:
    """Returns whether its spline's direction was switched."""
    was = (mark.spline, parameter_of(mark))
    position = tuple(matrix @ np.array(mark.position, dtype=np.float64))
    match = history.get((*edit, *was)) or matcher.match(OldLocation(*was, position))
    set_location(mark, match.spline, match.parameter)
    way_back, key = Relocation(*was, match.reversed), (*edit[::-1], mark.spline, parameter_of(mark))
    # Two marks that an edit brought together cannot be told apart, and are matched afresh.
    if history.setdefault(key, way_back) != way_back:
        del history[key]
    return match.reversed


def _turn_round(
    curve: bpy.types.Object, things: list[bpy.types.Object], turned: set[StoredLocation]
) -> None:
    """What was on the left is now on the right, and a section's end comes first."""
    for section in curve.momentum.sections:
        if section.start in turned:
            ends = [(mark.spline, parameter_of(mark)) for mark in (section.start, section.end)]
            set_location(section.start, *ends[1])
            set_location(section.end, *ends[0])
            section.wall_left, section.wall_right = section.wall_right, section.wall_left
    for obj in things:
        if obj.momentum.thing.mark in turned:
            obj.momentum.thing.lateral *= -1


def remember_positions(marks: list[StoredLocation], track: Track, matrix: Floats) -> None:
    if not marks:
        return
    to_local = np.linalg.pinv(matrix)
    for path in track.paths:
        own = [mark for mark in marks if mark.spline == path.spline != LOST]
        stations = path.centre.stations(np.array([parameter_of(mark) for mark in own]))
        for mark, position in zip(own, path.at(stations).position @ to_local.T, strict=True):
            mark.position = position
