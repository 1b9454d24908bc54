"""Lays a track on the ground, as closely as a road that is smooth enough to drive can follow it.

Loops, wall rides, jumps, junctions and crossings keep their shape, and only rise or sink.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from math import ceil, radians, tan

import numpy as np

from ...common.arrays import TINY, Bools, Floats, Ints, norm, ragged
from ...common.plan_index import PlanIndex
from ..build import Track
from ..curve import bezier
from ..curve.center import Center
from ..curve.spline import AFTER, BEFORE, Spline, from_segments
from ..ribbon.ribbon import GAP, Ribbon
from .beds import LANDING

SPACING = 15.0  # m between the heights that are solved for
MOST_HEIGHTS = 2000  # a longer track spaces its heights more widely
SEGMENT = 60.0  # m or so between a Bezier's points, for it to follow the ground
SMOOTHING = 20.0  # m; smaller bumps are passed over everywhere
ROUNDS, STIFFENING = 30, 2.0  # the most times, and the factor by which, tight bends are stiffened
STUNT = 0.5  # a road is a stunt if its slope's sine is more, or its bank's cosine less
RUN_UP = 75.0  # m on each side of a stunt that are part of it
SPARE = 0.85  # the share of the slope limit that is aimed for, since smoothing overshoots
ADRIFT = 1e-4  # the pull of the ground on a stunt, and of its old height on a road without ground


@dataclass(frozen=True)
class Drape:
    radius: float = 600.0  # m, of the tightest crest or dip
    slope: float = radians(14)  # of the steepest climb
    height: float = 0.5  # m from the ground up to the deck


@dataclass(frozen=True, eq=False)
class Heights:
    """A path's old and new heights, at evenly spaced places. A closed path does not repeat its
    first place at the end."""

    path: Ribbon
    ruler: Floats  # m to each row, measured level except in stunts, so draping does not change it
    distance: Floats  # m to each place, measured as in `ruler`
    segment: Ints  # the control point that each place comes after
    position: Floats
    width: Floats
    is_kept: Bools  # the road keeps its shape here
    new: Floats  # the height of each place after draping
    departure: float = 0.0  # m at most from the ground, not counting stunts

    def following(self, count: int) -> Ints:
        """Each run of `count` + 1 places in a row, as indices."""
        places = np.arange(len(self.distance) - count * (not self.path.closed))
        return (places[:, None] + np.arange(count + 1)) % len(self.distance)

    def runs(self, pairs: Ints) -> Floats:
        """The level meters from each place to the next, in runs that `following` gave."""
        level = np.linalg.norm(np.diff(self.position[pairs, :2], axis=1), axis=2)
        return level.clip(self.distance[1] / 2)

    def moved(self, spline: Spline) -> Spline:
        """The path's control points and their handles, at the new heights."""
        path, pairs = self.path, self.following(1)
        stations = path.center.stations(np.arange(float(len(spline.points))))
        distance = np.interp(stations, np.arange(len(path)), self.ruler)
        span = (distance / self.distance[1]).astype(np.int64).clip(0, len(pairs) - 1)
        share, (a, b) = distance / self.distance[1] - span, pairs[span].T
        run = self.runs(pairs)[:, 0]
        grades = np.diff(self.new[pairs])[:, 0] / run
        slopes = np.bincount(pairs.ravel(), grades.repeat(2)) / np.bincount(pairs.ravel())
        ends = self.new[a], slopes[a] * run[span], slopes[b] * run[span], self.new[b]
        height = bezier.point(bezier.hermite(*(each[:, None] for each in ends)), share)[:, 0]
        slope = slopes[a] + share * (slopes[b] - slopes[a])

        is_kept = self.is_kept[a] | self.is_kept[b]
        lift = (self.new - self.position[:, 2])[np.where(self.is_kept[a], a, b)]
        places = []
        for old, way in ((spline.points, 0), (spline.handles_in, -1), (spline.handles_out, 1)):
            reach = np.hypot(*(old - spline.points).T[:2])
            reach *= -way if path.center.backward else way
            new = np.where(is_kept, old[:, 2] + lift, height + slope * reach)
            places.append(np.column_stack([old[:, :2], new]))
        return replace(spline, points=places[0], handles_in=places[1], handles_out=places[2])


def draped(track: Track, ground: Callable[[Floats], Floats], drape: Drape) -> list[Heights]:
    """Works out the new heights of each path. `ground` gives the ground's height at places in track
    space, or minus infinity where there is none."""
    spacing = max(SPACING, sum(path.length for path in track.paths) // MOST_HEIGHTS)
    paths = [_places(path, spacing) for path in track.paths]
    starts = np.cumsum([0, *(len(each.distance) for each in paths)])
    position = np.concatenate([each.position for each in paths])
    under = ground(position)
    has_ground = np.isfinite(under)

    def joined(count: int) -> tuple[Ints, Floats]:
        own = [each.following(count) for each in paths]
        places = [each + start for each, start in zip(own, starts, strict=False)]
        return np.concatenate(places), np.concatenate(list(map(Heights.runs, paths, own)))

    (pairs, _), (triples, runs) = joined(1), joined(2)
    ties = _overlaps(paths, spacing)
    is_kept = np.concatenate([each.is_kept for each in paths])
    is_kept[ties] = True
    # Half of a segment cannot keep its shape.
    segment = np.concatenate([each.segment * len(paths) + n for n, each in enumerate(paths)])
    is_kept = np.isin(segment, segment[is_kept])
    group = _groups(len(position), np.concatenate([ties, pairs[is_kept[pairs].all(axis=1)]]))
    before, after = (2 / (runs * runs.sum(axis=1, keepdims=True))).T
    bending = np.column_stack([before, -before - after, after])

    old = position[:, 2]
    pull = np.where(has_ground & ~is_kept, 1.0, ADRIFT)
    graded = [
        _graded(each, under[start:stop], tan(drape.slope))
        for each, start, stop in zip(paths, starts, starts[1:], strict=False)
    ]
    wanted = np.where(has_ground, np.concatenate(graded) + drape.height, old)
    is_free, stiffness = ~is_kept[triples].all(axis=1), np.full(len(old), SMOOTHING**4)
    for turn in range(ROUNDS):
        new = _solved(old, group, wanted, pull, (triples, bending, stiffness[triples[:, 1]]))
        is_tight = np.zeros(len(old))
        is_tight[triples[:, 1]] = is_free & (
            np.abs((bending * new[triples]).sum(axis=1)) > 1 / drape.radius
        )
        if not is_tight.any():
            break
        # Each round stiffens a longer stretch, or the bend would only move to its end.
        stiffness *= STIFFENING ** _spread(is_tight, pairs, 3 + turn**2 // 8)
    off = np.where(has_ground & ~is_kept, np.abs(new - under - drape.height), 0.0)
    return [
        replace(each, is_kept=is_kept[own], new=new[own], departure=float(off[own].max()))
        for each, own in zip(paths, map(slice, starts, starts[1:]), strict=True)
    ]


def _places(path: Ribbon, spacing: float) -> Heights:
    """Samples a path at about `spacing`, and marks the stunts and jumps that keep their shape."""
    is_closed = np.array([blend.first.closed or blend.second.closed for blend in path.profiles])
    is_gap = path.profile_index == GAP
    is_rolled = (path.up[:-1, 2] < STUNT) & ~np.append(is_closed, True)[path.profile_index]
    is_stunt = is_gap | is_rolled | (np.abs(path.forward[:-1, 2]) > STUNT)
    steps = np.where(is_stunt, path.step, np.hypot(*np.diff(path.position, axis=0).T[:2]))
    ruler = np.append(0, steps.cumsum())
    length, count = ruler[-1], max(ceil(ruler[-1] / spacing), 3)
    distance = np.linspace(0, length, count + 1)[: count + (not path.closed)]
    is_kept = np.full(len(distance), False)
    for mask, after in ((is_stunt, RUN_UP), (is_gap, LANDING)):
        places = ruler[:-1][mask]
        if path.closed:
            places = np.concatenate([places - length, places, places + length])
        is_kept |= places.searchsorted(distance + RUN_UP) > places.searchsorted(distance - after)
    stations = np.interp(distance, ruler, np.arange(len(path)))
    rows, segment = path.at(stations), path.center.parameters_at(stations).astype(np.int64)
    position = rows.position
    return Heights(path, ruler, distance, segment, position, rows.width, is_kept, position[:, 2])


def _overlaps(paths: list[Heights], spacing: float) -> Ints:
    """Pairs of places at which one stretch of road lies on, over or under another."""
    counts = [len(each.distance) for each in paths]
    plan = np.concatenate([each.position[:, :2] for each in paths])
    reach = (np.concatenate([each.width for each in paths]) + spacing) / 2
    distance = np.concatenate([each.distance for each in paths])
    path = np.arange(len(paths)).repeat(counts)
    lap = np.repeat([each.ruler[-1] * each.path.closed for each in paths], counts)
    low, high = plan - reach[:, None], plan + reach[:, None]
    a, b = PlanIndex(low, high).pairs(low, high)
    along, within = np.abs(distance[a] - distance[b]), reach[a] + reach[b]
    is_other = (path[a] != path[b]) | (np.minimum(along, np.abs(lap[a] - along)) > 3 * within)
    return np.column_stack([a, b])[is_other & (np.hypot(*(plan[a] - plan[b]).T) < within)]


def _groups(count: int, ties: Ints) -> Ints:
    """Numbers places from zero, so that those which are tied together share a number."""
    group = np.arange(count)
    while (group[ties[:, 0]] != group[ties[:, 1]]).any():
        np.minimum.at(group, ties.ravel(), group[ties].min(axis=1).repeat(2))
        group = group[group]
    return np.unique(group, return_inverse=True)[1]


def _spread(values: Floats, pairs: Ints, times: int) -> Floats:
    """Spreads the ones in an array of zeros to their neighbors, fading out over `times` places."""
    for _ in range(times):
        for to, source in (pairs.T, pairs.T[::-1]):
            values = values.copy()
            values[to] = np.maximum(values[to], values[source] - 1 / (times + 1))
    return values


def _graded(heights: Heights, ground: Floats, slope: float) -> Floats:
    """The ground's heights with steep slopes evened out, half by cutting and half by filling."""
    known = np.flatnonzero(np.isfinite(ground))
    apart = np.abs(heights.distance[known, None] - heights.distance[known])
    if heights.path.closed:
        apart = np.minimum(apart, heights.ruler[-1] - apart)
    graded, rise = ground.copy(), SPARE * slope * apart
    cut = (ground[known] + rise).min(axis=1, initial=np.inf)
    graded[known] = (cut + (ground[known] - rise).max(axis=1, initial=-np.inf)) / 2
    return graded


def _solved(
    old: Floats, group: Ints, wanted: Floats, pull: Floats, bends: tuple[Ints, Floats, Floats]
) -> Floats:
    """Solves for the new heights by least squares, with one lift for each group. Each bend is three
    places, the factors of their heights in its curvature, and its stiffness."""
    matrix, right = np.diag(np.bincount(group, pull)), np.bincount(group, pull * (wanted - old))
    places, factors, stiffness = bends
    own, weighted = group[places], factors * stiffness[:, None]
    np.add.at(matrix, (own[:, :, None], own[:, None]), weighted[..., None] * factors[:, None])
    np.add.at(right, own, -weighted * (factors * old[places]).sum(axis=1, keepdims=True))
    return old + np.linalg.solve(matrix, right)[group]


def with_enough_points(own: Spline, matrix: Floats, center: Center) -> tuple[Spline, Ints]:
    """Subdivides a Bezier spline, without changing its shape, until it can follow the ground. Also
    returns the old point that each new one is or comes after. `matrix` takes the spline to track
    space, where `center` is its center line."""
    t = np.linspace(0, 1, 33)
    steps = np.diff(bezier.point(own.segments[:, None] @ matrix.T, t), axis=1)
    # Rounded so that no piece is split again the next time.
    counts = np.rint(np.hypot(*steps.T[:2]).sum(axis=0) / SEGMENT + 0.1).astype(np.int64).clip(1)
    segment, index = ragged(counts)
    shares = np.pad(norm(steps).cumsum(axis=1), ((0, 0), (1, 0)))
    shares = shares / (shares[:, -1:] + TINY) + 2 * np.arange(len(counts))[:, None]
    start, stop = (
        np.interp(2 * segment + k / counts[segment], shares.ravel(), np.tile(t, len(counts)))
        for k in (index, index + 1)
    )
    whole, size = own.segments[segment], (stop - start)[:, None]
    pieces = bezier.hermite(
        bezier.point(whole, start),
        bezier.velocity(whole, start) * size,
        bezier.velocity(whole, stop) * size,
        bezier.point(whole, stop),
    )
    parameters = segment + index / counts[segment]
    if not own.closed:
        parameters = np.append(parameters, len(counts))
    rows = center.taken(np.rint(center.stations(parameters)).astype(np.int64))
    tilt = rows.tilt * np.sign(np.linalg.det(matrix))
    values = from_segments(pieces, tilt, rows.radius, own.closed).values
    is_old = parameters % 1 == 0
    for columns in (slice(0, 3), slice(9, 11)):
        values[is_old, columns] = own.values[:, columns]
    if not own.closed:
        values[0, BEFORE], values[-1, AFTER] = own.handles_in[0], own.handles_out[-1]
    return Spline.from_values(values, own.closed), parameters.astype(np.int64)
