"""Lays a smooth spline through the vertices of a line of facets."""

import numpy as np

from ...common.arrays import Bools, Floats, angle_between, dot, norm, unit
from . import bezier

CORNER = np.radians(30)  # a greater turn at one vertex is meant, and no facet
UNEVEN, BULGE = 4.0, 0.25  # a facet this many times its neighbor may not bow by more m than this
SPACING, TURN = 2.0, 0.1  # m and rad between vertices; any closer, and float32 makes bumps


def _legs(points: Floats) -> tuple[Floats, Floats]:
    """The facet that arrives at each vertex and the one that leaves, as if the line were closed."""
    after = np.roll(points, -1, axis=0) - points
    return np.roll(after, 1, axis=0), after


def corners_of(points: Floats, closed: bool, meter: float) -> Bools:
    """The vertices that a smooth line must stop at, including an open one's ends."""
    before, after = _legs(points)
    turn, (short, long) = angle_between(before, after), np.sort([norm(before), norm(after)], axis=0)
    found = (turn > CORNER) | ((long > UNEVEN * short) & (long * turn / 4 > BULGE * meter))
    found[[0, -1]] |= not closed
    return found


def needed(points: Floats, fixed: Bools, meter: float) -> Bools:
    """Which vertices to keep: the fixed ones, and enough of the rest. Those are counted from the
    last fixed one, so that an edit does not change the choice far away."""
    before, after = _legs(points)
    spent = np.cumsum(norm(before) / (SPACING * meter) + angle_between(before, after) / TURN)
    last_fixed = np.maximum.accumulate(np.where(fixed, np.arange(len(points)), 0))
    return fixed | (np.diff(np.floor(spent - spent[last_fixed]), prepend=-1) != 0)


def segments_through(points: Floats, corners: Bools, closed: bool) -> Floats:
    """A Bezier segment for each facet. Vertices on a circle give that circle."""
    before, after = _legs(points)
    chord = unit(after)
    tangent = unit(unit(before) * norm(after)[:, None] + chord * norm(before)[:, None])
    starts_sharp, ends_sharp = corners[:, None], np.roll(corners, -1)[:, None]

    def as_arc(other: Floats) -> Floats:
        return 2 * dot(other, chord)[:, None] * chord - other

    following = np.roll(tangent, -1, axis=0)
    leaving = np.where(starts_sharp, np.where(ends_sharp, chord, as_arc(following)), tangent)
    arriving = np.where(ends_sharp, as_arc(leaving), following)
    segments = bezier.arcs(points, leaving, arriving, np.roll(points, -1, axis=0))
    return segments if closed else segments[:-1]
