"""Outlines strips for the overlay. From far off, their meshes are lost in the road's."""

from functools import lru_cache, partial

import numpy as np

from ...common.arrays import Floats
from ...common.memo import Memo
from ...sim.road.strips import Strip
from ...track.build import Track
from ...track.profile.blends import controls_at
from ...track.profile.surface import profile_points
from ...track.ribbon.ribbon import Ribbon
from ..base.drawing import GREEN, WHITE, Rgba

STRIDE = 5  # rows between corners
LIFT = 0.3  # m
COLORS: dict[str, Rgba] = {"ice": (0.65, 0.85, 1, 1), "dirt": (0.8, 0.55, 0.3, 1), "speed": GREEN}

_outlines = Memo()


@lru_cache(maxsize=1)
def strip_outlines(track: Track) -> list[tuple[str, Floats, Rgba]]:
    """Each strip's name, the pairs of points of its outline, and its color."""
    _outlines.forget_unused()
    found = []
    for strip in (each for each in track.strips if not each.is_empty):
        path = track.paths[strip.path]
        key = path.source(strip.start, strip.stop), strip.left, strip.right
        if len(points := _outlines.one(key, partial(_outline, path, strip))):
            found.append((strip.name, points, color_of(strip)))
    return found


def color_of(strip: Strip) -> Rgba:
    return COLORS.get(strip.look, WHITE)


def _outline(path: Ribbon, strip: Strip) -> Floats:
    sides = np.array([strip.left, strip.right])
    spans = np.append(np.arange(strip.start, strip.stop - 1, STRIDE), strip.stop - 1)
    spans %= path.center.spans
    rows, blends = path.taken(spans), path.profiles_at(spans)
    section = np.full((len(spans), 2, 2), np.nan)  # which stays so in a gap
    for blend in filter(None, set(blends)):
        own = np.flatnonzero([each == blend for each in blends])
        section[own] = profile_points(controls_at(blend, sides), rows.taken(own))
    return outline_of(rows.place(section + np.array([0, LIFT])))


def outline_of(edges: Floats) -> Floats:
    """The pairs of points around a stretch, given its left and right point in each row. Lines to
    a point that is NaN are left out."""
    along = np.stack([edges[:-1], edges[1:]], axis=2).reshape(-1, 2, 3)
    pairs = np.concatenate([edges[:1], along, edges[-1:]])
    return pairs[np.isfinite(pairs).all(axis=(1, 2))].reshape(-1, 3)
