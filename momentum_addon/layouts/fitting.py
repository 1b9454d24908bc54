"""Fits a Bezier spline of few points to a line of many."""

import numpy as np

from ..track import bezier, keys
from ..track.arrays import Floats, Ints, angle_between, cross, norm, unit
from ..track.spline import Spline, from_segments

TOLERANCE = 0.25  # m that an edge of the road may be from the file's
TANGENT_REACH = 4.0  # m each way over which a direction is taken, to ride over noise


def fit_spline(points: Floats, tilt: Floats, radius: Floats, width: float, closed: bool) -> Spline:
    """Starts from the ends, and adds the worst point of every segment that is too far off."""
    if closed:
        points, tilt, radius = (np.concatenate([a, a[:1]]) for a in (points, tilt, radius))
    along = np.concatenate([[0.0], np.cumsum(norm(np.diff(points, axis=0)) + 1e-9)])
    tangents = _tangents(points, along, closed)
    last = len(points) - 1
    knots = np.unique(np.linspace(0, last, 4 if closed else 2).round().astype(np.int64))
    while True:
        own = knots[:-1] if closed else knots
        spline = from_segments(
            _segments(points, tangents, along, knots), tilt[own], radius[own], closed
        )
        segment = np.searchsorted(knots, np.arange(last), side="right") - 1
        fraction = (along[:-1] - along[knots][segment]) / np.diff(along[knots])[segment]

        segments = spline.segments
        arcs = bezier.ArcLengths(segments)
        t = arcs.parameter(segment, fraction * arcs.lengths[segment])
        miss = bezier.point(segments[segment], t) - points[:-1]
        error = np.maximum(norm(cross(miss, tangents[:-1])), norm(miss) / 4)
        for fitted, given in ((spline.radius, radius), (spline.tilt, tilt)):
            between = keys.evaluate(keys.cubics(fitted, arcs.lengths + 1e-9)[segment], fraction)
            error += np.abs(between - given[:-1]) * width / 2
        error[knots[:-1]] = 0.0

        failing = np.flatnonzero(np.maximum.reduceat(error, knots[:-1]) > TOLERANCE)
        if not len(failing):
            return spline
        # Favouring the middle keeps points from crowding against each other.
        claim = error * np.sqrt(fraction * (1 - fraction))
        added = [knots[k] + claim[knots[k] : knots[k + 1]].argmax() for k in failing]
        knots = np.union1d(knots, added)


def _tangents(points: Floats, along: Floats, closed: bool) -> Floats:
    def at(distance: Floats) -> Floats:
        distance = distance % along[-1] if closed else distance
        return np.column_stack([np.interp(distance, along, axis) for axis in points.T])

    # As on the circle through each point and its neighbours: the nearer one counts for more.
    steps = np.pad(np.diff(along), 1, mode="wrap" if closed else "edge")
    steps = np.maximum(steps, TANGENT_REACH) if along[-1] > 8 * TANGENT_REACH else steps
    before, after = steps[:-1], steps[1:]
    arriving, leaving = unit(points - at(along - before)), unit(at(along + after) - points)
    return unit(arriving * after[:, None] + leaving * before[:, None])


def _segments(points: Floats, tangents: Floats, along: Floats, knots: Ints) -> Floats:
    start, end = knots[:-1], knots[1:]
    turn = angle_between(tangents[start], tangents[end])
    speed = (np.diff(along[knots]) * (1 + turn**2 / 48))[:, None]  # a circle's handles
    return bezier.hermite(
        points[start], tangents[start] * speed, tangents[end] * speed, points[end]
    )
