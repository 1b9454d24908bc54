"""Strips in the overlay. From far off, a viewport cannot tell their meshes from the road's."""

from functools import lru_cache

import numpy as np

from ...common.arrays import Floats
from ...sim.road.strips import Strip
from ...track.build import Track
from ...track.profile.blends import controls_at
from ...track.profile.surface import profile_points
from ..base.drawing import GREEN, WHITE, Rgba

STRIDE = 5  # rows between corners
LIFT = 0.3  # m
COLORS: dict[str, Rgba] = {"ice": (0.65, 0.85, 1, 1), "dirt": (0.8, 0.55, 0.3, 1), "speed": GREEN}


@lru_cache(maxsize=1)
def strip_outlines(track: Track) -> list[tuple[str, Floats, Rgba]]:
    """Each one's name, the pairs of points of its outline, and its color."""
    found = ((strip, _outline(track, strip)) for strip in track.strips if not strip.is_empty)
    return [(s.name, points, color_of(s)) for s, points in found if len(points)]


def color_of(strip: Strip) -> Rgba:
    return COLORS.get(strip.look, WHITE)


def _outline(track: Track, strip: Strip) -> Floats:
    path, sides = track.paths[strip.path], np.array([strip.left, strip.right])
    spans = np.append(np.arange(strip.start, strip.stop - 1, STRIDE), strip.stop - 1)
    spans %= path.center.spans
    rows, blends = path.taken(spans), path.profiles_at(spans)
    section = np.full((len(spans), 2, 2), np.nan)  # which stays so in a gap
    for blend in filter(None, set(blends)):
        own = np.flatnonzero([each == blend for each in blends])
        section[own] = profile_points(controls_at(blend, sides), rows.taken(own))
    edges = rows.place(section + np.array([0, LIFT]))
    along = np.stack([edges[:-1], edges[1:]], axis=2).reshape(-1, 2, 3)
    pairs = np.concatenate([edges[:1], along, edges[-1:]])
    return pairs[np.isfinite(pairs).all(axis=(1, 2))].reshape(-1, 3)
