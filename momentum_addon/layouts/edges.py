"""Measures a fitted road against the edges that its file gives."""

import numpy as np

from ..track.arrays import Floats, Ints, dot, norm
from ..track.centre import RADIUS, TILT, sample
from ..track.frames import level_frame
from ..track.memo import Memo
from ..track.spline import Spline
from ..track.table import FORWARD, POSITION
from .sampling import distances

STRIDES = (64, 32, 16, 8, 8, 4, 4, 2, 2, 1, 1)  # rows by which a search downhill moves


def worst_edge_error(spline: Spline, width: float, middle: Floats, across: Floats) -> float:
    """Metres from the worst of the points `middle ± across` to our edge, before any trimming."""
    table = sample(spline, Memo()).table
    centre, tilt = table[:, POSITION], table[:, TILT, None]
    up, level = level_frame(table[:, FORWARD])
    ours = (level * np.cos(tilt) - up * np.sin(tilt)) * table[:, RADIUS, None] * width / 2
    spans = len(table) - 1

    def inside(rows: Ints) -> Ints:
        return rows % spans if spline.closed else np.clip(rows, 0, spans - 1)

    theirs = distances(np.vstack([middle, middle[:1]]) if spline.closed else middle)
    along = distances(centre)
    rows = inside(np.searchsorted(along, theirs[: len(middle)] / theirs[-1] * along[-1]))
    for stride in STRIDES:
        tried = inside(rows + np.array([[0], [-stride], [stride]]))
        rows = tried[norm(centre[tried] - middle).argmin(axis=0), np.arange(len(rows))]

    worst = 0.0
    for side in (-1, 1):
        edge, points = centre + side * ours, middle + side * across
        nearest = np.full(len(points), np.inf)
        for shift in range(-8, 8):
            near = inside(rows + shift)
            chord, offset = edge[near + 1] - edge[near], points - edge[near]
            share = np.clip(dot(offset, chord) / (dot(chord, chord) + 1e-12), 0, 1)
            nearest = np.minimum(nearest, norm(offset - share[:, None] * chord))
        worst = max(worst, float(nearest.max()))
    return worst
