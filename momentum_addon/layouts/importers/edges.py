"""Measures a fitted road against the edges that its file gives."""

import numpy as np

from ...common.arrays import Floats, Ints, norm, segment_share
from ...common.memo import Memo
from ...track.curve.center import sample
from ...track.curve.spline import Spline
from ...track.ribbon.frames import level_frame
from ..sampling import distances

STRIDES = (64, 32, 16, 8, 8, 4, 4, 2, 2, 1, 1)  # rows per step of the search for the nearest row


def worst_edge_error(spline: Spline, width: float, middle: Floats, across: Floats) -> float:
    """Returns the largest distance in meters from the file's edge points, `middle ± across`, to the
    fitted road's untrimmed edges."""
    line = sample(spline, Memo())
    center, tilt = line.position, line.tilt[:, None]
    up, level = level_frame(line.forward)
    ours = (level * np.cos(tilt) - up * np.sin(tilt)) * line.radius[:, None] * width / 2
    spans = line.spans

    def inside(rows: Ints) -> Ints:
        return rows % spans if spline.closed else np.clip(rows, 0, spans - 1)

    theirs = distances(np.vstack([middle, middle[:1]]) if spline.closed else middle)
    along = distances(center)
    rows = inside(np.searchsorted(along, theirs[: len(middle)] / theirs[-1] * along[-1]))
    for stride in STRIDES:
        tried = inside(rows + np.array([[0], [-stride], [stride]]))
        rows = tried[norm(center[tried] - middle).argmin(axis=0), np.arange(len(rows))]

    worst = 0.0
    for side in (-1, 1):
        edge, points = center + side * ours, middle + side * across
        nearest = np.full(len(points), np.inf)
        for shift in range(-8, 8):
            near = inside(rows + shift)
            chord, offset = edge[near + 1] - edge[near], points - edge[near]
            share = segment_share(offset, chord)
            nearest = np.minimum(nearest, norm(offset - share[:, None] * chord))
        worst = max(worst, float(nearest.max()))
    return worst
