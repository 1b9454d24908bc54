"""Widens tight corners to a minimum radius, by moving a spline's points as little as it can."""

from dataclasses import dataclass, replace
from math import ceil, pi

import numpy as np

from ...common import arrays
from ...common.arrays import Floats, Ints
from ...common.findings import MomentumError
from ...common.memo import Memo
from ...track.curve import bezier
from ...track.curve.center import sample
from ...track.curve.corners import merge_doubled_points, round_corners
from ...track.curve.spline import AFTER, BEFORE, POINT, RADIUS
from .editable import EditableSpline, subdivided

DEFAULT_RADIUS = 40.0  # m
AIM = 1.04  # times the radius asked for, since a penalty stops just short of its goal
PASSES = 6  # for each corner
STEPS = 60  # of the optimizer, in each pass
SETTLED = 2e-4  # of the cost; a step that gains less is the last
MAX_FREE = 80  # points that move in one pass
STAYING, EASING = 0.1, 0.025  # costs of moving and of bending, where being too tight costs 1
EVENNESS = 0.3  # weight of equal sides in a poly line, whose points would otherwise bunch
X_COLUMNS = np.array([1.0, 0, 0, 1, 0, 0, 1, 0, 0, 0, 0])  # of a point and of its two handles


@dataclass(frozen=True, eq=False)
class Corner:
    radius: float
    reach: float  # m each way that smoothing it may change
    places: Floats  # m ahead of the corner, of each control point


def smoothed(editable: EditableSpline, radius: float, width: float) -> tuple[EditableSpline, int]:
    """Returns the spline with its chosen corners widened to `radius`, and how many corners were too
    tight."""
    corners = _tight_corners(editable, radius, width)
    count, aim = len(corners), AIM
    for _ in range(PASSES * count):
        corner = min(corners, key=lambda corner: corner.radius)
        editable, corner = _with_more_points(editable, corner, min(radius / 3, 1.5 * width), radius)
        editable = _relaxed(editable, corner, aim * radius, width)
        left, corners = len(corners), _tight_corners(editable, radius, width)
        if not corners:
            break
        aim = AIM if len(corners) < left else min(aim * AIM, 1.3)
    if corners:
        tightest = min(corner.radius for corner in corners)
        raise MomentumError(
            f"A corner can be smoothed only to a radius of {tightest:,.0f} m; "
            "choose a smaller radius, or give the corner more room"
        )
    return editable, count


def _tight_corners(editable: EditableSpline, radius: float, width: float) -> list[Corner]:
    """Finds the chosen corners that are tighter than `radius`, on the road as it is built."""
    center = sample(round_corners(merge_doubled_points(editable.spline()), width), Memo())
    forward, step = center.forward, center.step
    turn = arrays.angle_between(forward[:-1], forward[1:])
    turns, steps = (
        np.convolve(np.pad(values, 1, "wrap" if editable.closed else "edge"), np.ones(3), "valid")
        for values in (turn, step)
    )
    curvature, distance = turns / steps, np.append(0.0, np.cumsum(step))
    count = len(editable.values)
    points = np.interp(center.control_stations, np.arange(len(distance)), distance)
    corners = []
    for start, stop in arrays.runs(curvature > 1 / radius, editable.closed):
        spans = np.arange(start, stop) % len(step)
        parameters = center.parameters_at(spans.astype(np.float64) + 0.5)
        beside = np.round(parameters + np.array([[-0.25], [0.25]])).astype(np.int64)
        if editable.chosen[beside % count].any():
            places = points - distance[spans[len(spans) // 2]]
            if editable.closed:
                places = (places + distance[-1] / 2) % distance[-1] - distance[-1] / 2
            reach = step[spans].sum() / 2 + radius * (1.5 + 2 * min(turn[spans].sum() / pi, 1.0))
            corners.append(Corner(1 / curvature[spans].max(), float(reach), places))
    return corners


def _with_more_points(
    editable: EditableSpline, corner: Corner, poly_spacing: float, radius: float
) -> tuple[EditableSpline, Corner]:
    """Splits long segments near the corner, without changing the shape. A NURBS is left as it is,
    since new points would change it."""
    if editable.nurbs:
        return editable, corner
    lengths = bezier.ArcLengths(editable.spline().segments).lengths
    spacing = 1.25 * radius if editable.is_bezier else poly_spacing
    wanted, at, places = {}, [], []
    for number, length in enumerate(lengths.tolist()):
        start = corner.places[number]
        if start > corner.reach:  # on a circuit, it may come around to the corner from behind
            start = corner.places[(number + 1) % len(editable.values)] - length
        low, high = np.clip(np.array([-corner.reach, corner.reach]) - start, 0, length)
        cuts = np.linspace(low, high, ceil((high - low) / spacing - 0.2) + 1)
        cuts = cuts[(cuts > spacing / 3) & (cuts < length - spacing / 3)]
        if len(cuts):
            wanted[number] = cuts / length
            at += [number + 1] * len(cuts)
            places += (start + cuts).tolist()
    if not wanted:
        return editable, corner
    return subdivided(editable, wanted), replace(
        corner, places=np.insert(corner.places, at, places)
    )


def _relaxed(
    editable: EditableSpline, corner: Corner, radius: float, width: float
) -> EditableSpline:
    """Moves the points near a corner to widen it. The curve is linear in those points, so the
    effect of each way of moving is sampled only once."""
    apart = np.abs(corner.places)
    near = max(np.count_nonzero(apart < 0.95 * corner.reach), 4 if editable.nurbs else 1)
    free = apart.argsort()[: min(near, MAX_FREE)]
    if not editable.closed:
        free = free[(free > 0) & (free < len(apart) - 1)]
    if not len(free):
        return editable
    home = _samples(editable)
    values, moves = _ways_to_move(editable, free)
    if not (editable.is_bezier or editable.nurbs) and corner.radius < radius / 4:
        tip = free[: len(free) // 2]  # a sharp vee is a poor start
        for _ in range(4):
            sides = values[tip - 1] + values[(tip + 1) % len(values)]
            values[tip, POINT] = (values[tip] / 2 + sides / 4)[:, POINT]
    start = _samples(replace(editable, values=values))
    effects = np.column_stack(
        [
            (_samples(replace(editable, values=values + move * X_COLUMNS)) - start)[:, 0]
            for move in moves
        ]
    )
    moving = np.abs(effects).max(axis=1) > 1e-9
    middles = np.flatnonzero(moving | np.roll(moving, 1) | np.roll(moving, -1))
    if not editable.closed:
        middles = middles[(middles > 0) & (middles < len(start) - 1)]
    triples = (middles + np.array([[-1], [0], [1]])) % len(start)
    fillet = (
        None if editable.is_bezier or editable.nurbs else width * float(values[free, RADIUS].min())
    )
    shifts = _minimized(
        start[triples] / radius,
        effects[triples],
        home[middles] / radius,
        fillet and fillet / radius,
    )
    for move, shift in zip(moves, shifts * radius, strict=True):
        values = values + move * np.append(np.tile(shift, 3), (0, 0))
    return replace(
        editable, values=values, chosen=editable.chosen | np.isin(np.arange(len(apart)), free)
    )


def _samples(editable: EditableSpline) -> Floats:
    if not (editable.is_bezier or editable.nurbs):
        return editable.values[:, POINT]
    segments, each = editable.spline().segments, 16 if editable.is_bezier else 8
    points = bezier.point(segments[:, None], np.arange(each) / each).reshape(-1, 3)
    return points if editable.closed else np.vstack([points, segments[-1, 3]])


def _ways_to_move(editable: EditableSpline, free: Ints) -> tuple[Floats, list[Floats]]:
    """Returns the values to start from, with the free points' handles aligned, and a table for each
    degree of freedom of how far each value moves with it."""
    values, moves = editable.values.copy(), []
    points = editable.values[:, POINT]
    for index in free.tolist():
        moves.append(np.zeros_like(values))
        moves[-1][index, : AFTER.stop] = 1.0
        if editable.is_bezier:
            chords = np.diff(points[np.arange(index - 1, index + 2) % len(points)], axis=0)
            behind, ahead = arrays.norm(chords) / 3 + 1e-6
            tangent = arrays.unit(arrays.unit(chords).sum(axis=0))
            values[index, BEFORE] = points[index] - tangent * behind
            values[index, AFTER] = points[index] + tangent * ahead
            moves.append(np.zeros_like(values))
            moves[-1][index, BEFORE] = -behind / (behind + ahead)
            moves[-1][index, AFTER] = ahead / (behind + ahead)
    return values, moves


def _minimized(start: Floats, effects: Floats, home: Floats, fillet: float | None) -> Floats:
    """Returns the shift for each way of moving, by the Levenberg-Marquardt method. Lengths are in
    radii. `start` is each sample between its two neighbors, (3, samples, 3), and `effects` is (3,
    samples, moves)."""

    sides = arrays.norm(np.diff(start, axis=0))
    evenness = EVENNESS * (sides.max(axis=0) < 2.5 * sides.min(axis=0)) if fillet else EASING

    def residuals(triples: Floats) -> Floats:
        chords = np.diff(triples, axis=0)
        lengths = arrays.norm(chords) + 1e-9
        turn = chords[1] / lengths[1, :, None] - chords[0] / lengths[0, :, None]
        run = lengths.mean(axis=0)
        if fillet:  # a poly line turns only in the arcs that round its corners
            # The shorter side limits an arc, but a true minimum would stall the optimizer.
            run = np.minimum((lengths**-6).mean(axis=0) ** (-1 / 6), 2 * fillet)
        size = arrays.norm(turn)
        curvature = size / np.sqrt(np.maximum(1 - size**2 / 4, 0.01)) / run
        uneven = (lengths[1] - lengths[0]) / lengths.sum(axis=0)
        return np.column_stack(
            [
                np.maximum(curvature - 1, 0.0) * np.sqrt(run),
                EASING * turn / np.sqrt(run)[:, None],
                evenness * uneven,
                STAYING * (triples[1] - home) * np.sqrt(run)[:, None],
            ]
        )

    shifts, damping = np.zeros((effects.shape[2], 3)), 1.0
    nudges = 1e-7 * np.eye(9).reshape(9, 3, 1, 3)
    for _ in range(STEPS):
        triples = start + effects @ shifts
        now = residuals(triples)
        slopes = np.array([(residuals(triples + nudge) - now) / 1e-7 for nudge in nudges])
        slopes = slopes.reshape(3, 3, *now.shape)
        jacobian = np.einsum("tasr,tsm->srma", slopes, effects).reshape(now.size, -1)
        normal, slope = jacobian.T @ jacobian, jacobian.T @ now.ravel()
        cost = float((now**2).sum())
        for _ in range(12):
            change = np.linalg.solve(normal + damping * np.eye(len(slope)), -slope).reshape(-1, 3)
            gain = cost - float((residuals(triples + effects @ change) ** 2).sum())
            if gain > 0:
                shifts, damping = shifts + change, damping / 5
                break
            damping *= 5
        if gain <= (0.0 if fillet else SETTLED * cost):  # a poly line settles by small steps
            break
    return shifts
