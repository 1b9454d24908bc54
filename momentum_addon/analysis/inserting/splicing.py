"""Puts a rod in place of part of a spline, as a few control points."""

from dataclasses import dataclass
from itertools import pairwise
from math import ceil, floor, radians

import numpy as np

from ...common.arrays import Floats, Ints, norm, wrap_angle
from ...track.curve import bezier, monotone
from ...track.curve.corners import merge_doubled_points, parts_of, round_corners
from ...track.curve.spline import AFTER, BEFORE, Spline, from_segments
from .kinds import GUARD, Fitted
from .rods import FORWARD, PITCH, TWIST, YAW

MAX_TURN, MAX_ROLL = radians(55), radians(80)  # between two points
MAX_SEGMENT = 120.0  # m
AT_A_POINT = 0.6  # m; an end of the piece that is nearer to a control point is moved to it


@dataclass(frozen=True, eq=False)
class Splice:
    """A spline with a piece in it."""

    spline: Spline
    origins: Floats  # for each point, the parameter of the old spline whose place it takes
    old_count: int  # of control points
    added: Ints  # the new points
    ends: tuple[int, int]  # the piece's first and last point; at a seam, the last is the count
    gap: tuple[int, int] | None

    def moved(self, parameters: Floats) -> Floats:
        """Returns the new spline's parameters for places given by the old spline's."""
        count = len(self.origins)
        if not self.spline.closed:
            return np.interp(parameters, self.origins, np.arange(count))
        past = (np.append(self.origins, parameters) - self.origins[0]) % self.old_count
        known = np.append(past[:count], self.old_count)
        return np.interp(past[count:], known, np.arange(count + 1)) % count


def as_built(spline: Spline, width: float) -> Spline:
    """Returns the smooth Bezier spline that the road follows, with its corners rounded."""
    return round_corners(merge_doubled_points(spline), width)


def is_as_built(spline: Spline, first: int, last: int) -> bool:
    """Whether the road between two of a Bezier spline's points is the curve as it was drawn."""
    count = len(spline.points)
    points = np.arange(first, last + 1 + count * (last <= first)) % count
    if not spline.closed:
        points = points[(points > 0) & (points < count - 1)]
    reach = np.minimum(*(norm(h - spline.points) for h in (spline.handles_in, spline.handles_out)))
    is_single = merge_doubled_points(spline) is spline
    return bool(is_single and (spline.is_smooth & (reach > 0))[points].all())


def splice(
    spline: Spline, ends: Floats, fitted: Fitted, is_backward: bool, density: float
) -> Splice:
    """Replaces the spline between the parameters `ends`, given in the spline's order, with the rod.
    The new points have the tilt and the radius of the road that they replace."""
    count, arcs = len(spline.points), bezier.ArcLengths(spline.segments)
    known = np.append(spline.segment_parameters[:, 0], spline.segment_parameters[-1, 1])
    start, stop = (_place(spline, known, arcs.lengths, end) for end in ends.tolist())
    if spline.closed:
        start %= count
        stop = start + ((stop - start) % count or count)
    before, after = floor(start), ceil(stop)
    lengths = arcs.lengths.take(range(before, after), mode="wrap")
    guards = np.minimum(lengths[[0, -1]], GUARD)

    head = _cuts(start - before, guards[0] / lengths[0])
    tail = 1 - _cuts(after - stop, guards[1] / lengths[-1])[::-1]
    guards *= (len(head) == 1, len(tail) == 1)
    shares, gap = _shares(fitted, guards[:: -1 if is_backward else 1], density)
    points, axes = fitted.rod.at(shares * fitted.rod.length)
    ways = axes[:, FORWARD]
    if is_backward:
        shares, points, ways = 1 - shares[::-1], points[::-1], -ways[::-1]
        gap = gap and (len(shares) - 1 - gap[1], len(shares) - 1 - gap[0])
    old = [(before % count, head), ((after - 1) % count, tail)]
    kept = []
    for end, (segment, cuts) in zip((0, -1), old, strict=True):
        t = arcs.parameter(np.full(len(cuts), segment), cuts * arcs.lengths[segment])
        t[cuts == 1] = 1.0
        control = spline.segments[segment]
        points[end] = bezier.point(control, t[-1 - end])
        ways[end] = bezier.tangent(control, t[-1 - end])
        kept.append(parts_of(control[None], t[:-1], t[1:]))
    segments = np.vstack(
        [kept[0], bezier.arcs(points[:-1], ways[:-1], ways[1:], points[1:]), kept[1]]
    )

    along = np.append(0.0, lengths.cumsum())
    first, last = np.interp([start, stop], np.arange(before, after + 1), along)
    within = np.interp(first + shares * (last - first), along, np.arange(before, after + 1))
    places = np.concatenate([before + head[:-1], within, after - 1 + tail[1:]])
    tilt, radius = (
        _carried(keys, arcs.lengths, places, bezier.ArcLengths(segments).lengths, is_angle)
        for keys, is_angle in ((spline.tilt, True), (spline.radius, False))
    )
    middle, values = from_segments(segments, tilt, radius, closed=False).values, spline.values
    values[before, AFTER], values[after % count, BEFORE] = middle[0, AFTER], middle[-1, BEFORE]

    # If the spline's first point goes, the point after the piece becomes the first.
    leading, trailing = np.arange(max(after - count, 0), before + 1), np.arange(after, count)
    laps, inner = np.divmod(places[1:-1], count)
    inner = np.interp(inner, np.arange(len(known)), known) + laps * spline.control_count
    offset = len(leading) + len(head) - 2
    return Splice(
        Spline.from_values(
            np.vstack([values[leading], middle[1:-1], values[trailing]]), spline.closed
        ),
        np.concatenate([known[leading], inner, known[trailing]]),
        spline.control_count,
        len(leading) + np.arange(len(inner)),
        (offset, offset + len(shares) - 1),
        gap and (offset + gap[0], offset + gap[1]),
    )


def _place(spline: Spline, known: Floats, lengths: Floats, parameter: float) -> float:
    """Converts a parameter of the spline's source to one of the spline itself, and snaps it to a
    nearby point."""
    if spline.closed:
        parameter = known[0] + (parameter - known[0]) % spline.control_count
    place = float(np.interp(parameter, known, np.arange(len(known))))
    from_a_point = abs(place - round(place)) * lengths[min(int(place), len(lengths) - 1)]
    return round(place) if from_a_point < AT_A_POINT else place


def _cuts(kept: float, guard: float) -> Floats:
    """Returns the shares of a segment at which the part that is kept gets points."""
    return np.array([0.0, min(guard, kept / 2), kept] if kept else [0.0])


def _shares(
    fitted: Fitted, guards: Floats, density: float
) -> tuple[Floats, tuple[int, int] | None]:
    """Returns the shares of a rod's length at which it gets points, and which two of those end its
    gap."""
    rod, gap = fitted.rod, fitted.gap or ()
    turn, roll = norm(rod.rates * (1, 0, 1)) / MAX_TURN, np.abs(rod.rates[:, TWIST]) / MAX_ROLL
    change = np.abs(np.gradient(rod.rates[:, [PITCH, YAW]], axis=0)).sum(axis=1) / rod.steps
    need = np.sqrt(turn**2 + roll**2 + change / 2 + MAX_SEGMENT**-2) * density
    needed = np.append(0.0, (need * rod.steps).cumsum())
    guards = np.minimum(guards, rod.length / 8)
    fixed = np.unique(
        [0.0, guards[0], *(gap or [rod.length / 2]), rod.length - guards[1], rod.length]
    )
    found = [0.0]
    for start, stop in pairwise(fixed.tolist()):
        low, high = np.interp([start, stop], rod.distance, needed)
        count = 1 if (start, stop) == gap else max(round(high - low + 0.2), 1)
        found += [*np.interp(np.linspace(low, high, count + 1)[1:-1], needed, rod.distance), stop]
    return np.array(found) / rod.length, (found.index(gap[0]), found.index(gap[1])) if gap else None


def _carried(
    keys: Floats, lengths: Floats, places: Floats, new_lengths: Floats, is_angle: bool
) -> Floats:
    """Returns the old tilt or radius at some places, of which the first and last are old points.

    The slope at an old point depends on its neighbors, and shapes the segment on its far side.
    So the points beside those two *guard* it: they keep the slopes that the old neighbors gave.
    """
    cubics = monotone.cubics(keys, lengths, is_angle)
    segments = np.append(places[:-1], places[-1] - 1).astype(np.int64)
    values = monotone.evaluate(cubics[segments % len(cubics)], places - segments)
    if is_angle and len(cubics) == len(keys):  # the closing segment takes the short way
        closing = keys[:1] - keys[-1:]
        values += (segments >= len(keys)) * (wrap_angle(closing) - closing)
    outer = segments[[0, -1]] % len(cubics)
    secants = cubics[outer, 1] / monotone.stepped(lengths[outer])
    values[[1, -2]] = values[[0, -1]] + secants * monotone.stepped(new_lengths[[0, -1]]) * (1, -1)
    return values
