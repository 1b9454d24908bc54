"""Fits a Bezier spline of few points to a line of many."""

from dataclasses import dataclass
from itertools import product

import numpy as np

from ...common.arrays import Floats, Ints, cross, norm, smoothstep, unit
from ...track.curve import bezier, monotone
from ...track.curve.spline import Spline, from_segments
from ..sampling import HALF_WIDTH, PLACE, TILT, distances, even_samples, thinned
from .least_squares import nearest_spline

AIM = 0.96  # of the tolerance; the file's own edges differ a little from the samples'
STRAIGHT_TOLERANCE = 0.25  # m, at most, where the file draws a straight
MIN_SPAN = 3  # samples in a segment; with fewer the fit would follow noise
FULL_WIDTH, MAX_ZOOMED = (
    7.0,
    20_000.0,
)  # m; a narrower road is zoomed to this width, up to this length
FIRST_SPAN = 256  # samples
KEY_STEPS, KEY_RATE = 3, 0.7  # corrections to the width and tilt at each point, and their share
# Shares of the way that a dropped point's two neighbors move toward where it was.
CLOSING_UP = ((0.0, 0.0), (0.34, 0.34), (0.0, 0.5), (0.5, 0.0), (0.2, 0.2))
STRIDE = 5  # points between two that are dropped together
ATTEMPTS = 8


@dataclass(frozen=True)
class Closeness:
    """How closely a fit must follow its line."""

    tolerance: float  # m that an edge may be off
    has_straights: bool = True  # a long step between two points is a straight
    height_weight: float = 1.0  # how many times a miss in height counts


@dataclass(frozen=True, eq=False)
class _Fit:
    knots: Ints  # the samples at which segments meet, with the first and the last
    segments: Floats
    half_width: Floats  # at each control point
    tilt: Floats
    excess: Floats  # for each segment, its edges' largest error over what is allowed


class _Fitter:
    def __init__(
        self, samples: Floats, allowed: Floats, closed: bool, height_weight: float
    ) -> None:
        self.samples, self.allowed, self.closed = samples, allowed, closed
        self.height_weight = height_weight
        self.along = distances(samples[:, PLACE]) + 1e-9 * np.arange(len(samples))
        self.forward = unit(np.gradient(samples[:, PLACE], axis=0))

    def refined(self) -> _Fit:
        """Halves the segments that are too far from the line until none is. Of neighboring
        segments, the worst go first."""
        last = len(self.samples) - 1
        count = max(last // FIRST_SPAN, 4 if self.closed else 1)
        knots = np.linspace(0, last, count + 1).astype(np.int64)
        while True:
            fit = self.fit(knots)
            excess = fit.excess * (np.diff(knots) >= 2 * MIN_SPAN)
            failing = excess > np.maximum(_with_neighbors(excess) / 2, 1)
            if not failing.any():
                return fit
            knots = np.union1d(knots, (knots[:-1] + knots[1:])[failing] // 2)

    def pruned(self, fit: _Fit) -> _Fit:
        """Drops each point that the fit can do without. Many are tried at once, far enough apart
        not to affect each other."""
        limit = np.repeat(np.maximum(fit.excess, 1.0), np.diff(fit.knots))
        for (before, after), first in product(CLOSING_UP, range(2, 2 + STRIDE)):
            knots = fit.knots
            dropped = np.arange(first, len(knots) - 2, STRIDE)
            for _ in range(ATTEMPTS):
                if not len(dropped) or len(knots) - len(dropped) < 5:
                    break
                moved, at = knots.copy(), knots[dropped]
                for side, share in ((dropped - 1, before), (dropped + 1, after)):
                    moved[side] += ((at - knots[side]) * share).astype(np.int64)
                tried = self.fit(np.delete(moved, dropped))
                failing = tried.excess > np.maximum.reduceat(limit, tried.knots[:-1])
                if not failing.any():
                    fit = tried
                    break
                middles = (tried.knots[:-1] + tried.knots[1:])[failing] / 2
                dropped = np.delete(dropped, np.searchsorted((at[:-1] + at[1:]) / 2, middles))
        return fit

    def fit(self, knots: Ints) -> _Fit:
        samples, along = self.samples, self.along
        spans = np.diff(along[knots])
        segment = np.append(np.repeat(np.arange(len(spans)), np.diff(knots)), len(spans) - 1)
        t = (along - along[knots][segment]) / spans[segment]
        weights = self.allowed**-2.0
        if not self.closed:
            weights[[0, -1]] *= 100  # an open road ends where the file does
        cubics = nearest_spline(spans, segment, t, samples[:, PLACE], weights, self.closed)

        def fitted_keys(values: Floats) -> tuple[Floats, Floats]:
            """Returns the value at each control point, and the misfit at each sample."""
            count = len(spans) + (not self.closed)
            ease = smoothstep(t)
            index, share = np.append(segment, (segment + 1) % count), np.append(1 - ease, ease)
            found = values[knots[:count]]
            for step in range(KEY_STEPS + 1):
                misfit = monotone.evaluate(monotone.cubics(found, spans)[segment], t) - values
                if step == KEY_STEPS or np.abs(misfit).max() < 1e-9:
                    break
                pull = share * np.tile(misfit * misfit + 1e-12, 2)  # the worst counts most
                found = found - KEY_RATE * np.bincount(
                    index, pull * np.tile(misfit, 2)
                ) / np.bincount(index, pull)
            return found, misfit

        half_width, wider = fitted_keys(samples[:, HALF_WIDTH])
        tilt, steeper = fitted_keys(samples[:, TILT])
        miss = bezier.point(cubics[segment], t) - samples[:, PLACE]
        miss[:, 2] *= self.height_weight
        aside = np.maximum(norm(cross(miss, self.forward)), norm(miss) / 4)
        error = aside + np.hypot(wider, steeper * samples[:, HALF_WIDTH])
        excess = np.maximum.reduceat(error / self.allowed, knots[:-1])
        return _Fit(knots, cubics, half_width, tilt, excess)


def _with_neighbors(values: Floats) -> Floats:
    return np.maximum.reduce([np.roll(values, shift) for shift in (-1, 0, 1)])


def fit_spline(table: Floats, width: float, closed: bool, closeness: Closeness) -> Spline:
    """Fits a spline to a table whose columns are position, half width and tilt."""
    # A scale model is fitted at full size, where the spacing of samples suits its corners.
    zoom = max(min(FULL_WIDTH / width, MAX_ZOOMED / distances(table[:, PLACE])[-1]), 1.0)
    table = table * np.where(np.arange(table.shape[1]) == TILT, 1.0, zoom)
    samples, straight = even_samples(thinned(table, closed), closed, closeness.has_straights)
    tolerance = closeness.tolerance
    allowed = AIM * np.where(straight, min(tolerance, STRAIGHT_TOLERANCE), tolerance)
    fitter = _Fitter(samples, allowed, closed, closeness.height_weight)
    fit = fitter.pruned(fitter.refined())
    # Rounding leaves a level road of one width with plain numbers to edit.
    tilt, radius = np.round(fit.tilt, 7), np.round(2 * fit.half_width / zoom / width, 7)
    return from_segments(fit.segments / zoom, tilt, radius, closed)
