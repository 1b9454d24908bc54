"""Cuts away the ground that would hide an anchor from the road."""

from dataclasses import replace
from functools import partial

import numpy as np

from ...common.arrays import TINY, Floats, norm, segment_share, smoothstep
from ...common.plan_index import PlanIndex
from .beds import STEP, Beds
from .land import Land
from .settings import MAX_FACE
from .solid_land import reshaped

EVERY = 3  # stations between lines of sight
UNDER_ANCHOR = 2.0  # m below an anchor that the lines of sight end, to leave a margin


def with_sight(land: Land, beds: Beds, anchors: Floats) -> Land:
    """Lowers the ground that hides anchors from the road. Each row of `anchors` is a position and
    the hook's range. Call it before cutting and filling, which then restore any ground that it
    takes from under the road."""
    if not len(anchors):
        return land
    vertices = land.vertices.copy(order="F")
    vertices[:, 2] = reshaped(land, partial(_cleared, land, beds, anchors))
    return replace(land, vertices=vertices)


def _cleared(land: Land, beds: Beds, anchors: Floats, heights: Floats) -> Floats:
    vertices = land.vertices.copy(order="F")
    vertices[:, 2] = heights
    eyes = np.column_stack([beds.position[:, :2], beds.samples[..., 2].min(axis=1)])[::EVERY]
    reach = anchors[:, 3:] + beds.falloff.max() + MAX_FACE / 2
    index = PlanIndex(anchors[:, :3] - reach, anchors[:, :3] + reach)
    vertex, whose = index.pairs(vertices, vertices)
    for number, (*place, hook_range) in enumerate(anchors.tolist()):
        seen = np.flatnonzero(norm(eyes - place) < hook_range + EVERY * STEP)
        near = vertex[whose == number]
        near = near[np.hypot(*(vertices[near, :2] - place[:2]).T) < reach[number]]
        if not (len(seen) and len(near)):
            continue
        # A face that a line crosses has its corners within `level` meters of the line.
        level = max(EVERY * STEP / 2, 1.4 * reach[number, 0] * (np.pi / len(near)) ** 0.5)
        foot = np.subtract(place, (0, 0, UNDER_ANCHOR))
        lines = eyes[seen] - foot
        near = near[vertices[near, 2] > foot[2] + min(lines[:, 2].min(), 0)]
        offsets = vertices[near, None] - foot
        share = segment_share(offsets[..., :2], lines[:, :2])
        x, y, above = (offsets - share[..., None] * lines).T
        falloff = beds.falloff[::EVERY][seen, None] + TINY
        cut = above * (1 - smoothstep((np.hypot(x, y) - level) / falloff))
        vertices[near, 2] -= cut.max(axis=0, initial=0)
    return vertices[:, 2]
