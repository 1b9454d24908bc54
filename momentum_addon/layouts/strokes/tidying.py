"""Tidies a stroke on the map: joins its ends, blurs the hand's tremor and opens its corners."""

from math import ceil

import numpy as np

from ...common.arrays import Floats, Ints, angle_between, dot, norm, rolled, unit
from ...track.curve import bezier
from ..sampling import directions, distances, length_of, rows_at

SAMPLES_ACROSS = 250  # samples in a length equal to the stroke's extent
MAX_SAMPLES = 3000
LAP_GAP = 0.2  # of the extent, at most, between the ends of a lap
LAP_LENGTH = 1.8  # extents; a shorter stroke has not come back
OVERLAP = 0.25  # of a stroke, at each end, that may run past the other end
TRIMMING_COST = 0.05  # of dropping a meter of stroke, against bridging one
HAIRPIN, HAIRPIN_WIDTH = 5.0, 2.8  # radii along a line, and how far away it must then be
WIDENING_PASSES = 60


def extent_of(points: Floats) -> float:
    """Returns the diagonal of the box around the points."""
    return float(norm(np.ptp(points, axis=0)))


def evened(points: Floats, closed: bool) -> Floats:
    """Returns evenly spaced points. A closed line does not repeat its first."""
    line = np.vstack([points, points[:1]]) if closed else points
    along = distances(line)
    count = min(ceil(SAMPLES_ACROSS * along[-1] / extent_of(points)), MAX_SAMPLES)
    return rows_at(line, along, np.linspace(0, along[-1], count, endpoint=not closed))


def distances_from(points: Floats, rows: Ints, closed: bool) -> Floats:
    """Returns how far along the line each point is from each of some rows, the shorter way."""
    along = distances(points)
    apart = np.abs(along[:, None] - along[rows])
    return np.minimum(apart, length_of(points, True) - apart) if closed else apart


def is_lap(points: Floats) -> bool:
    """Tells whether a stroke ends near its start, or has run on past it."""
    extent = extent_of(points)
    if length_of(points) <= LAP_LENGTH * extent:
        return False
    even = evened(points, False)
    return bool(norm(even[: ceil(OVERLAP * len(even))] - even[-1]).min() < LAP_GAP * extent)


def joined(points: Floats) -> Floats:
    """Closes an evenly spaced, open line. Ends that overlap are trimmed, and an arc bridges the
    gap."""
    step, count = step_of(points, False), ceil(OVERLAP * len(points))
    ways = directions(points, 4 * step, False)
    heads, tails = np.arange(count)[:, None], np.arange(len(points) - count, len(points))
    chords = points[heads] - points[tails]
    gaps = norm(chords)
    # An end that points away from the other, or across it, makes a poor join.
    detours = 2 * gaps - dot(chords, ways[heads] + ways[tails])
    turns = angle_between(ways[heads], ways[tails])
    dropped = step * (heads + len(points) - 1 - tails)
    costs = gaps / 4 + detours + 10 * step * turns + TRIMMING_COST * dropped
    first, last = np.unravel_index(costs.argmin(), costs.shape)
    start, end = heads[first], tails[[last]]
    arc = bezier.arcs(points[end], ways[end], ways[start], points[start])
    bridge = bezier.point(arc, np.linspace(0, 1, 33)[1:-1])
    return evened(np.vstack([points[start[0] : end[0] + 1], bridge]), True)


def blurred(values: Floats, spread: float, closed: bool) -> Floats:
    """Blurs each column by a bell curve whose standard deviation is `spread` rows."""
    count = min(ceil(3 * spread), len(values) - 1)
    bell = np.exp(-0.5 * (np.arange(-count, count + 1) / spread) ** 2)
    padding = ((count, count), (0, 0))
    if closed:
        padded = np.pad(values, padding, "wrap")
    else:  # which leaves the ends as they are
        padded = np.pad(values, padding, "reflect", reflect_type="odd")
    return np.column_stack([np.convolve(axis, bell / bell.sum(), "valid") for axis in padded.T])


def step_of(points: Floats, closed: bool) -> float:
    return length_of(points, closed) / (len(points) - (not closed))


def widened(points: Floats, radius: float, closed: bool) -> Floats:
    """Widens the corners of an evenly spaced line that are tighter than `radius`, and leaves the
    rest."""
    for _ in range(WIDENING_PASSES):
        step = step_of(points, closed)
        steps = np.diff(np.pad(points, ((1, 1), (0, 0)), "wrap" if closed else "edge"), axis=0)
        is_tight = angle_between(steps[:-1], steps[1:]) > step / radius
        if not is_tight.any():
            break
        spread = radius / step / 2
        share = blurred(is_tight[:, None].astype(float), spread, closed)
        cutting = share * (blurred(points, spread, closed) - points)
        parting = blurred(_parting(points, radius, closed), spread, closed)
        points = evened(points + cutting + parting, closed)
    return points


def _parting(points: Floats, radius: float, closed: bool) -> Floats:
    """Returns moves that push the two sides of a hairpin apart. Cutting its corner would only
    shorten it, again and again."""
    rows = ceil(HAIRPIN * radius / step_of(points, closed))
    chords = rolled(points, -rows) - points
    lack = np.maximum(HAIRPIN_WIDTH * radius - norm(chords), 0)
    lack *= closed | (np.arange(len(points)) + rows < len(points))
    push = unit(chords) * lack[:, None] / 2
    return rolled(push, rows) - push
