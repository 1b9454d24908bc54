"""The vertices that Blender draws a spline with, in the curve's own space."""

from typing import NamedTuple

import numpy as np

from ...common.arrays import Floats, Ints, cross, norm, ragged, rolled, unit
from ..curve import bezier
from ..curve.framing import Easing, Framing
from ..curve.spline import Spline

DOUBLED = 1e-6  # Blender takes two vertices this close for one
VERTICAL = 1e-6  # of a direction, sideways; less is float32's noise
# For each easing, the weights of four points in a row, as the coefficients of 1, t, t² and t³.
WEIGHTS = {
    Easing.LINEAR: np.array([[0, 1, 0, 0], [0, -1, 1, 0], [0, 0, 0, 0], [0, 0, 0, 0]]),
    Easing.EASE: np.array([[0, 1, 0, 0], [0, 0, 0, 0], [0, -3, 3, 0], [0, 2, -2, 0]]),
    Easing.BSPLINE: np.array([[1, 4, 1, 0], [-3, 0, 3, 0], [3, -6, 3, 0], [-1, 3, -3, 1]]) / 6,
    **{
        easing: np.array(
            [[0, 1, 0, 0], [-c, 0, c, 0], [2 * c, c - 3, 3 - 2 * c, -c], [-c, 2 - c, c - 2, c]]
        )
        for easing, c in ((Easing.CARDINAL, 0.71), (Easing.CATMULL_ROM, 0.5))
    },
}


class Vertices(NamedTuple):
    """A spline's vertices, in order. A closed one does not repeat its first."""

    segment: Ints
    t: Floats  # of that segment's Bezier
    forward: Floats
    tilt: Floats
    guide: Floats  # the curve's own normal if it has any, or else its second derivative

    def taken(self, index: Ints) -> "Vertices":
        return Vertices._make(column[index] for column in self)


def cofactors(matrix: Floats) -> Floats:
    """For each row of a 3x3 matrix, the cross product of the other two."""
    return cross(rolled(matrix, -1), rolled(matrix, -2))


def own_space(framing: Framing) -> Floats:
    """The matrix from the curve's own space, with any axis that was scaled to zero put back."""
    matrix = framing.matrix
    if np.linalg.matrix_rank(matrix) == 2:
        across = cofactors(matrix)
        matrix = matrix + across / np.sqrt(np.abs(across).max())
    return matrix if np.linalg.matrix_rank(matrix) == 3 else np.eye(3)


def vertices_of(spline: Spline, framing: Framing) -> Vertices:
    """The vertices of a spline that is in the curve's own space, and has a length."""
    segment, t = _places(spline, framing)
    control = spline.segments[segment]
    points = bezier.point(control, t)
    is_kept = norm(rolled(points, -1) - points) > DOUBLED
    is_kept[-1] |= not spline.closed
    if is_kept.sum() > 1:
        segment, t = segment[is_kept], t[is_kept]
        control, points = control[is_kept], points[is_kept]

    def between(values: Floats) -> Floats:
        if framing.nurbs:
            return framing.nurbs.blended(values, (segment + t) / len(spline.segments))
        return _eased(values, spline.closed, framing, segment, t)

    if framing.rolls is not None:
        tilt = np.append(framing.rolls, framing.rolls[0])[np.rint(segment + t).astype(np.int64)]
    else:
        keys = framing.nurbs.tilt if framing.nurbs else spline.tilt
        tilt = between(keys[:, None])[:, 0] * framing.is_tilted
    if framing.normals is not None:
        guide = between(framing.normals)
    else:
        bends = np.diff(control, 2, axis=1)
        guide = bends[:, 0] + t[:, None] * (bends[:, 1] - bends[:, 0])
        guide[norm(guide) < DOUBLED * norm(control[:, 3] - control[:, 0])] = 0
    return Vertices(segment, t, _directions(spline, framing, points), tilt, guide)


def _places(spline: Spline, framing: Framing) -> tuple[Ints, Floats]:
    count, is_open = len(spline.segments), not spline.closed
    if framing.nurbs:
        total = max(framing.resolution * (len(framing.nurbs.points) - is_open), 2)
        along = np.linspace(0, count, total, endpoint=is_open)
        segment = np.minimum(along.astype(np.int64), count - 1)
        return segment, along - segment
    facets = np.full(count, framing.resolution)
    if framing.straight is not None:
        facets[framing.straight[:count]] = 1
    segment, index = ragged(facets)
    t = index / facets[segment]
    return (np.append(segment, count - 1), np.append(t, 1.0)) if is_open else (segment, t)


def _eased(values: Floats, closed: bool, framing: Framing, segment: Ints, t: Floats) -> Floats:
    """Interpolates each point's row of values."""
    padded = np.pad(values, ((1, 2), (0, 0)), "wrap" if closed else "edge")
    weights = np.vander(t, 4, increasing=True) @ WEIGHTS[framing.easing]
    is_own = t == 1  # an open spline's end, and the start of a straight, have the point's own
    if framing.straight is not None:
        is_own |= framing.straight[segment]
    weights[is_own] = np.vander(t[is_own], 4, increasing=True) @ WEIGHTS[Easing.LINEAR]
    return (weights[:, :, None] * padded[segment[:, None] + np.arange(4)]).sum(axis=1)


def _directions(spline: Spline, framing: Framing, points: Floats) -> Floats:
    """The direction at each vertex, which is halfway between those of its two facets."""
    facets = unit(rolled(points, -1) - points)
    forward = unit(facets + rolled(facets, 1))
    if not spline.closed:
        ends = facets[[0, -2]]
        legs = np.diff(spline.segments[[0, -1]], axis=1)[[0, 1], [0, 2]]
        if framing.nurbs:
            legs = np.diff(framing.nurbs.points, axis=0)[[0, -1]] if framing.is_legacy else ends
        forward[[0, -1]] = np.where(norm(legs)[:, None] > DOUBLED, unit(legs), ends)
    forward = np.where(norm(forward)[:, None] > 0.5, forward, facets)  # where it doubles back
    forward[np.hypot(forward[:, 0], forward[:, 1]) < VERTICAL, :2] = 0
    return forward
