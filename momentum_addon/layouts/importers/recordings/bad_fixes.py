"""Finds the fixes (GPS positions) at which a receiver jumps away from the road and back."""

from collections.abc import Iterator

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ....common.arrays import Bools, Floats, angle_between, norm
from ...sampling import PLACE, PLAN, distances

WINDOW = 7  # steps, whose median is the step to expect
LEAST_FIXES = 20
MAX_JUMP_SHARE = 0.1  # of the steps; a line with more is drawn, not recorded
MAX_BURST = 50  # bad fixes in a row
MAX_BRIDGE = 10.0  # times the jump: the longest stretch that is taken for a burst
SPREADS = 10.0  # a jump differs from the expected step by this many times the usual difference
# For the plan and the height: the least jump in meters, and as a share of the step.
PLAN_JUMP, HEIGHT_JUMP = (15.0, 0.5), (6.0, 0.2)
RETURNED = 0.4  # share of the jump that may remain once the line is back
OFF_COURSE, STRAIGHT_ON = np.radians(25), np.radians(70)


def running_median(values: Floats) -> Floats:
    padded = np.pad(values, WINDOW // 2, mode="reflect")
    return np.partition(sliding_window_view(padded, WINDOW), WINDOW // 2)[:, WINDOW // 2]


def without_bad_fixes(table: Floats) -> tuple[Floats, int]:
    """Returns the table without its bad fixes, and their count. A fix whose height alone is wrong
    is kept, with a height between its neighbors'."""
    # A logger that is faster than its receiver repeats each fix.
    table = table[np.diff(table[:, :2], axis=0, prepend=np.nan).any(axis=1)]
    if len(table) < LEAST_FIXES:
        return table, 0
    astray = _astray(table[:, PLACE] * PLAN)
    table = table[~astray]
    along, wrong = distances(table[:, PLACE] * PLAN), np.zeros(len(table), dtype=bool)
    rises = np.diff(table[:, 2:3], axis=0)
    for out, back in _bursts(rises, _expected(rises), np.diff(along), *HEIGHT_JUMP):
        wrong[out + 1 : back + 1] = True
    if not wrong.all():
        table[wrong, 2] = np.interp(along[wrong], along[~wrong], table[~wrong, 2])
    return table, int(astray.sum() + wrong.sum())


def _expected(steps: Floats) -> Floats:
    return np.column_stack([running_median(axis) for axis in steps.T])


def _astray(points: Floats) -> Bools:
    """Flags the points that have jumped sideways off the line."""
    steps = np.diff(points, axis=0)
    expected = _expected(steps)
    pace, astray = norm(expected), np.zeros(len(points), dtype=bool)
    for out, back in _bursts(steps, expected, pace, *PLAN_JUMP):
        jumps = [step for step in (out, back) if 0 <= step < len(steps)]
        size, course = norm(steps[jumps[0]]), expected[jumps]
        if len(jumps) == 1:  # the first or last fixes, unless the line just turns a corner there
            is_detour = size > WINDOW * pace[jumps[0]]
        else:  # and not a hairpin between two straights
            chord = points[back + 1] - points[out]
            is_detour = norm(chord) < np.minimum(PLAN_JUMP[0], size / 2) or (
                angle_between(chord, course).max() < STRAIGHT_ON and norm(chord) < MAX_BRIDGE * size
            )
        # A line that has only lost the signal stays on its course.
        if is_detour and angle_between(steps[jumps], course).max() > OFF_COURSE:
            astray[out + 1 : back + 1] = True
    return astray if astray.mean() < 0.5 else np.zeros_like(astray)


def _bursts(
    steps: Floats, expected: Floats, pace: Floats, least: float, share: float
) -> Iterator[tuple[int, int]]:
    """Yields the step at which the line jumps out, and that at which it jumps back. Bad fixes at an
    end of the line have only one, and the end stands for the other."""
    surprise = steps - expected
    size = np.linalg.norm(surprise, axis=1)
    # A car swerves over several steps, but a jump is unlike the steps on both sides of it.
    change = np.pad(np.linalg.norm(np.diff(steps, axis=0), axis=1), 1, mode="edge")
    limit = np.maximum(max(least, SPREADS * np.median(size)), share * pace)
    jumps = np.flatnonzero(np.minimum.reduce([size, change[:-1], change[1:]]) > limit)
    if len(jumps) > MAX_JUMP_SHARE * len(size):
        return
    done, at_an_end = -1, min(MAX_BURST, len(size) // 4)
    for index, out in enumerate(jumps.tolist()):
        if out <= done:
            continue
        near = jumps[index : jumps.searchsorted(out + MAX_BURST, "right")]
        remaining = np.linalg.norm(np.cumsum(surprise[near], axis=0), axis=1)
        back = near[remaining < RETURNED * np.maximum.accumulate(remaining)]
        if len(back):
            yield out, (done := int(back[0]))
        elif out < at_an_end:
            yield -1, out
        elif len(size) - out <= at_an_end:
            yield out, len(size)
