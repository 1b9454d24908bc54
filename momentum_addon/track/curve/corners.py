"""Makes a spline fit for a road: no doubled points and no sharp corners."""

from dataclasses import replace

import numpy as np

from ...common.arrays import Bools, Floats, angle_between, cross, norm, rolled
from . import bezier, monotone
from .spline import SHARP, Spline, from_segments

SAME_PLACE = 0.01  # m
TEARDROP_AREA = 400.0  # m² between two handles, above which a segment is a loop and no slip


def merge_doubled_points(spline: Spline) -> Spline:
    """Merges neighbors that are in one place into one point, which keeps the two outer handles."""
    p0, p1, p2, p3 = spline.segments.swapaxes(0, 1)
    empty = norm(p3 - p0) < SAME_PLACE
    if empty.any():
        empty &= norm(cross(p1 - p0, p2 - p3)) < TEARDROP_AREA
    if not empty.any():
        return spline
    leaving = np.flatnonzero(~empty)
    source = (spline.segment_parameters[leaving], spline.control_count)
    if spline.closed:
        arriving = (np.roll(leaving, 1) + 1) % len(spline.points)
    else:
        arriving = np.concatenate([[0], leaving + 1])
        leaving = np.append(leaving, arriving[-1])
    return Spline(
        points=spline.points[leaving],
        handles_in=spline.handles_in[arriving],
        handles_out=spline.handles_out[leaving],
        tilt=spline.tilt[leaving],
        radius=spline.radius[leaving],
        closed=spline.closed,
        source=source,
    )


def round_corners(spline: Spline, width: float) -> Spline:
    """Replaces each sharp corner by an arc, of the road's width in radius where there is room."""
    segments = spline.segments
    count = len(segments)
    # Corner k is at the end of segment k.
    leaving, arriving = bezier.tangent(segments, np.array([[0.0], [1.0]]))
    corner = angle_between(arriving, rolled(leaving, -1))
    sharp = corner > SHARP
    sharp[-1] &= spline.closed
    if not sharp.any():
        return spline

    arcs = bezier.ArcLengths(segments)
    lengths, index = arcs.lengths, np.arange(count)
    road = width * np.roll(spline.radius, -1)[:count]
    # A slight corner is eased over a road's width too, or a fast car would feel it as a step.
    wanted = np.maximum(road, SAME_PLACE) * np.maximum(np.tan(corner / 2), 1.0)
    cut = sharp * np.minimum(wanted, np.minimum(lengths, np.roll(lengths, -1)) / 2)
    head, tail = np.roll(cut, 1), lengths - cut
    has_body = tail - head > 0.2 * np.minimum(lengths, width)
    has_body |= (head == 0) | (cut == 0)
    head, tail = (np.where(has_body, end, (head + tail) / 2) for end in (head, tail))

    t_head, t_tail = arcs.parameter(index, head), arcs.parameter(index, tail)
    bodies = parts_of(segments, t_head, t_tail)
    untouched = (head == 0) & (cut == 0)
    bodies[untouched] = segments[untouched]
    fillets = bezier.arcs(
        bodies[:, 3],
        bezier.tangent(segments, t_tail),
        np.roll(bezier.tangent(segments, t_head), -1, axis=0),
        np.roll(bodies[:, 0], -1, axis=0),
    )

    keep: Bools = np.column_stack([has_body, sharp]).ravel()
    starts = np.column_stack([head / lengths, tail / lengths]).ravel()

    def carried(values: Floats, angular: bool) -> Floats:
        found = monotone.evaluate(
            monotone.cubics(values, lengths, angular).repeat(2, axis=0), starts
        )[keep]
        return found if spline.closed else np.append(found, values[-1])

    chain = np.stack([bodies, fillets], axis=1).reshape(-1, 4, 3)[keep]
    tilt, radius = carried(spline.tilt, True), carried(spline.radius, False)
    first, last = spline.segment_parameters.repeat(2, axis=0).T
    begins = first + starts * (last - first)
    end = begins[0] + spline.control_count if spline.closed else last[-1]
    ends = np.append(begins[1:], end)
    source = (np.column_stack([begins, ends])[keep], spline.control_count)
    return replace(from_segments(chain, tilt, radius, spline.closed), source=source)


def parts_of(segments: Floats, start: Floats, end: Floats) -> Floats:
    """The Bezier for the part of each segment between two parameters."""
    share = (end - start)[:, None]
    return bezier.hermite(
        bezier.point(segments, start),
        bezier.velocity(segments, start) * share,
        bezier.velocity(segments, end) * share,
        bezier.point(segments, end),
    )
