"""Adds points to a spline without changing its shape."""

from collections.abc import Mapping

import numpy as np

from ...common.arrays import Floats
from . import bezier, monotone
from .spline import Spline


def with_points(spline: Spline, cuts: Mapping[int, Floats]) -> Spline:
    """The spline with more points. `cuts` maps a segment to rising shares of its length."""
    segments, arcs = spline.segments, bezier.ArcLengths(spline.segments)
    cubics = (
        monotone.cubics(spline.tilt, arcs.lengths, True),
        monotone.cubics(spline.radius, arcs.lengths),
    )
    kept, at, added = Spline.from_values(spline.values, spline.closed), [], []
    for number, own in sorted(cuts.items()):
        inner = arcs.parameter(np.full(len(own), number), own * arcs.lengths[number])
        t = np.concatenate([[0.0], inner, [1.0]])
        point, velocity = bezier.point(segments[number], t), bezier.velocity(segments[number], t)
        shares = np.diff(t)[:, None] / 3
        before, after = point[1:] - velocity[1:] * shares, point[:-1] + velocity[:-1] * shares
        kept.handles_out[number] = after[0]
        kept.handles_in[(number + 1) % len(kept.points)] = before[-1]
        carried = (monotone.evaluate(cubic[[number]], own) for cubic in cubics)
        at += [number + 1] * len(own)
        added.append(np.column_stack([point[1:-1], before[:-1], after[1:], *carried]))
    return Spline.from_values(np.insert(kept.values, at, np.vstack(added), axis=0), spline.closed)
