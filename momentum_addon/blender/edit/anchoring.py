"""Places anchors where they gain time."""

from collections.abc import Callable, Sequence
from math import inf

import bpy
import numpy as np
from mathutils import Vector

from ...common.arrays import Bools
from ...common.findings import MomentumError
from ...course.anchoring.auto_anchor import find_anchors
from ...course.route import Spans
from ...sim.base.tuning import VehicleKind
from ...track.build import Track
from ..base.curves import world_matrix
from ..course.courses import read_course
from ..sync.markers import settling

NEAR_POINT = 25.0  # m of road each way that a selected point stands for
GAINS_SHOWN = 12


def auto_anchor(
    scene: bpy.types.Scene,
    curve: bpy.types.Object,
    only: Sequence[tuple[int, int]],
    collection: bpy.types.Collection,
    progress: Callable[[float], None],
) -> list[tuple[bpy.types.Object, float]]:
    """Adds anchors at the bends near the points in `only`, each a spline and an index, or at every
    bend if that is empty. Returns each new anchor with the seconds that it gains."""
    course = read_course(scene, curve)
    if course.tuning.handling is not VehicleKind.HOVER:
        raise MomentumError("Only the Hover car has a hook; choose it under Car > Handling")
    work = find_anchors(course, _spans_near(course.track, only) if only else None)
    origin, placed = world_matrix(curve).translation, []
    for share, found in work:
        progress(share)
        if found:
            position = origin + Vector(found.position)
            placed.append((settling.add_marker("ANCHOR", position, curve, collection), found.gain))
    return placed


def summary(gains: Sequence[float]) -> str:
    """Says in words what several anchors gain. An infinite gain saves a respawn."""
    timed = [gain for gain in gains if gain < inf]
    parts = []
    if saving := len(gains) - len(timed):
        parts.append(f"{_anchors(saving, 'save')} the bot a respawn")
    if timed:
        each = ", ".join(f"{gain:.1f}" for gain in timed[:GAINS_SHOWN])
        each += ", ..." * (len(timed) > GAINS_SHOWN)
        parts.append(
            f"{_anchors(len(timed), 'gain')} {sum(timed):.1f} s" + f": {each}" * (len(timed) > 1)
        )
    return ", and ".join(parts)


def _anchors(count: int, verb: str) -> str:
    return f"1 anchor {verb}s" if count == 1 else f"{count} anchors {verb}"


def _spans_near(track: Track, points: Sequence[tuple[int, int]]) -> Callable[[Spans], Bools]:
    def chosen(spans: Spans) -> Bools:
        found = np.full(len(spans.row), False)
        for path in track.paths:
            own = np.array([index for spline, index in points if spline == path.spline])
            along = path.center.parameters_at(np.arange(len(path), dtype=np.float64))
            for at in path.distance[along.searchsorted(own).clip(max=len(path) - 1)]:
                apart = np.abs(path.distance[spans.row.clip(max=len(path) - 1)] - at)
                apart = np.minimum(apart, path.length - apart) if path.closed else apart
                found |= (spans.path == path.number) & (apart < NEAR_POINT)
        return found

    return chosen
