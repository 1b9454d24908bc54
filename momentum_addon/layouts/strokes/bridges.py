"""Lifts a line over itself wherever its road would cross or touch itself on the map."""

from math import sqrt

import numpy as np

from ...common.arrays import Floats, Ints, norm
from ..generator.pieces import CREST_RADIUS
from .tidying import distances_from, step_of

STIFFNESS = 0.02  # keeps two meetings that disagree from asking for mountains
TOUCHING = 22.0  # m between the middles of two roads
ONE_PLACE = 3.0  # times TOUCHING; rows that are nearer along the line are the same stretch


def _meetings(points: Floats, closed: bool) -> tuple[Ints, Ints]:
    """Returns the earlier and the later row of each place where an evenly spaced, level line meets
    itself. Stretches that run side by side give a pair every so often."""
    step, rows = step_of(points, closed), np.arange(len(points))
    reach = max(TOUCHING, step)
    apart = norm(points[:, None] - points)
    is_same_place = distances_from(points, rows, closed) < ONE_PLACE * reach
    meets = (apart < reach) & ~is_same_place
    if closed:  # a meeting at the seam must have the same road on top at both sides of it
        order = (rows - rows[~meets.any(axis=1)].max(initial=0)) % len(rows)
    else:  # its ends may face each other
        order, is_inner = rows, np.minimum(rows, rows[::-1]) * step > reach / 2
        meets &= is_inner[:, None] & is_inner
    pairs, found = np.argwhere(meets & (order[:, None] < order)), []
    while len(pairs):
        found.append(closest := pairs[apart[*pairs.T].argmin()])
        pairs = pairs[~is_same_place[pairs, closest].all(axis=1)]
    under, over = np.array(found, dtype=np.int64).reshape(-1, 2).T
    return under, over


def bridged(points: Floats, headroom: float, closed: bool) -> Floats:
    """Raises a hill under the later of each two stretches that meet. Its crest is gentle enough for
    a car to stay on the road."""
    under, over = _meetings(points, closed)
    if not len(over):
        return points
    apart = distances_from(points, over, closed)
    hills = np.exp(-0.5 * (apart / sqrt(headroom * CREST_RADIUS)) ** 2)
    gains = hills[over] - hills[under]
    normal = gains.T @ gains + STIFFNESS**2 * np.eye(len(over))
    heights = np.linalg.solve(normal, gains.T @ np.full(len(over), headroom))
    return np.column_stack([points[:, :2], hills @ heights])
