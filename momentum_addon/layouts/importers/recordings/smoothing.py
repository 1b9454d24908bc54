"""Smooths a recording in proportion to its noise, so that a clean line stays as it is."""

from math import dist

import numpy as np

from ....common.arrays import Floats, Ints, cross, dot, norm, unit
from ...sampling import PLACE, PLAN, distances, rows_at
from .bad_fixes import LEAST_FIXES, running_median

SPREAD = 1.4826  # standard deviations of normal noise for each median deviation
QUIET = 0.15  # m; less noise in plan is left to the fit
LOUD, SPARSE = 2.0, 50.0  # m of noise and between fixes; beyond both, the "noise" is the bends
PERIODS = np.geomspace(3, 200, 13)  # in fixes; ripples that are shorter are smoothed away
NOISE_PEAK = 2.9  # standard deviations, at the 99th percentile, that smoothing may move a fix
STANDING = 2.0  # m; fixes no further apart than this, or than their noise, are one place
STEADY = 1.6  # times the step before it, at most, for nine steps in ten
SEAM = 10.0  # m over which the direction of each end is taken
HEIGHT_SPACING = 5.0  # m
RIPPLE = 100.0  # m; a real road hardly rises and falls in so short a way
MAX_RIPPLE = 600.0  # m; longer hills are always kept
FALSE_BEND = 1 / 6000  # 1/m, as a root mean square: the vertical bend that noise may leave


def smoothed_in_plan(table: Floats) -> Floats:
    """Smooths a recording's x and y, and drops the fixes of a car that stands still."""
    plan = table[:, PLACE] * PLAN
    if len(plan) < LEAST_FIXES:
        return table
    aside = unit(cross(plan[4:] - plan[:-4], 1 - PLAN))
    # A fourth difference cancels the road's own bends, and multiplies noise by √70.
    noise = SPREAD * np.median(np.abs((np.diff(plan, 4, axis=0) * aside).sum(axis=1))) / 70**0.5
    steps = norm(np.diff(plan, axis=0))
    if noise > QUIET and not (noise > LOUD and np.median(steps) > SPARSE):
        table = table.copy()
        moving = _moving(plan[2:-3], 5 * noise) + 1  # those picked are the noisiest
        # Fixes come at even times, so a step of several times the usual has lost some.
        lost = np.round(steps / np.maximum(running_median(steps), 5 * noise)).clip(1, 100)
        times = np.append(0, lost.cumsum()).astype(np.int64)
        even = rows_at(plan[:, :2], times.astype(float), np.arange(times[-1] + 1.0))
        for period in PERIODS:
            tried = _low_pass(even, period, closed=False)[times]
            moved = ((tried - plan[:, :2])[2:-2][moving] * aside[moving, :2]).sum(axis=1)
            if np.percentile(np.abs(moved), 99) > NOISE_PEAK * noise:
                break
            table[:, :2] = tried
    return table[_moving(table[:, PLACE] * PLAN, STANDING)]


def is_steady(table: Floats) -> bool:
    """Tells whether points come at even times, unlike those of a line that someone drew."""
    if len(table) < LEAST_FIXES:
        return False
    steps = norm(np.diff(table[:, PLACE] * PLAN, axis=0)) + STANDING
    return bool(np.percentile(np.abs(np.diff(np.log(steps))), 90) < np.log(STEADY))


def without_sidestep(table: Floats) -> Floats:
    """Removes the sideways offset between a closed lap's end and its start, by spreading it over
    the lap."""
    plan = table[:, PLACE] * PLAN
    along = distances(plan)
    ends = np.array([0, SEAM, along[-1] - SEAM, along[-1]])
    first, early, late, last = rows_at(plan, along, ends)
    aside = unit(cross(unit(early - first) + unit(last - late), 1 - PLAN))
    table = table.copy()
    if norm(last - first) < min(np.diff(along).max(), SPARSE) + 2 * SEAM:
        table[:, PLACE] -= np.outer(along / along[-1], aside * dot(last - first, aside))
    return table


def smoothed_in_height(table: Floats, closed: bool) -> Floats:
    """Smooths a recording's heights, and removes the drift between a closed lap's start and its
    end."""
    plan = table[:, PLACE] * PLAN
    along = distances(np.vstack([plan, plan[:1]]) if closed else plan)
    if len(table) < LEAST_FIXES or along[-1] < 2 * RIPPLE or not np.ptp(table[:, 2]):
        return table
    count = min(int(along[-1] / HEIGHT_SPACING), 200_000)
    even, spacing = np.linspace(0, along[-1], count, endpoint=not closed, retstep=True)
    own = along[: len(table)]
    ramp = own / along[-1]
    height, climb = (
        np.interp(even, own, values, period=along[-1] if closed else None)
        for values in (table[:, 2], ramp)
    )
    ripple = max(RIPPLE, 4 * float(np.median(np.diff(along))))
    drift = 0.0
    if closed and along[-1] - own[-1] < ripple / 2:
        # The drift is the multiple of an even climb that, taken away, leaves the least ripple.
        both = np.column_stack([height, climb])
        rough = both - _low_pass(both, ripple / spacing, closed)
        drift = float(rough[:, 0] @ rough[:, 1] / (rough[:, 1] @ rough[:, 1]))
    height = (height - drift * climb)[:, None]
    noise = SPREAD * np.median(np.abs(height - _low_pass(height, ripple / spacing, closed)))
    # A receiver's height wanders like a random walk, whose bend this gives from its ripple.
    kept = 2 * np.pi * (noise**2 * 2 * np.pi / ripple / (3 * FALSE_BEND**2)) ** (1 / 3)
    table = table.copy()
    table[:, 2] -= drift * ramp
    if kept > RIPPLE / 2:
        level = _low_pass(height, min(kept, MAX_RIPPLE) / spacing, closed)[:, 0]
        table[:, 2] = np.interp(own, even, level, period=along[-1] if closed else None)
    return table


def _low_pass(values: Floats, period: float, closed: bool) -> Floats:
    """Removes the waves that are shorter than `period` rows."""
    count, padded, margin = len(values), values, 0
    if not closed:  # the line goes on as its mirror image, about where it seems to end
        margin, near = min(int(3 * period), count - 1), min(max(int(period / 3), 2), count)
        first, last = (
            np.polyfit(np.arange(near), end[:near], 1)[1] for end in (values, values[::-1])
        )
        before, after = 2 * first - values[margin:0:-1], 2 * last - values[-2::-1][:margin]
        padded = np.vstack([before, values, after])
    trend = 0.0 if closed else np.linspace(padded[0], padded[-1], len(padded))
    size = count if closed else 1 << len(padded).bit_length()
    gain = 1 / (1 + (np.fft.rfftfreq(size) * period) ** 6)
    waves = np.fft.rfft(padded - trend, size, axis=0) * gain[:, None]
    return (np.fft.irfft(waves, size, axis=0)[: len(padded)] + trend)[margin : margin + count]


def _moving(points: Floats, least: float) -> Ints:
    """Returns the first and last rows, and each that is `least` from the one kept before it."""
    kept, last = [0], points[0].tolist()
    for row, point in enumerate(zip(*points.T.tolist(), strict=True)):
        if dist(point, last) >= least:
            kept.append(row)
            last = point
    return np.array([*kept[: max(len(kept) - 1, 1)], len(points) - 1])
