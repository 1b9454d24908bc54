"""Measures how far an inserted piece has moved the rest of a road."""

import numpy as np

BLEND = 40.0  # m


def edges_moved(before, after, spline, first, last):
    """The furthest that any road's middle or edges have moved, more than a blend from the stretch
    between two control points. Places are matched in space, and not by any count along the road."""
    moves = []
    for old in before.paths:
        rows = np.arange(3, len(old) - 3, 11)
        if old.spline == spline:
            ends = old.distances(old.center.stations(np.array([first, last], float)))
            start, stop = ends if old.closed else np.sort(ends)
            lap = old.length if old.closed else 2 * old.length + 2 * BLEND
            past = (old.distance[rows] - start + BLEND) % lap
            rows = rows[past > (stop - start) % lap + 2 * BLEND]
        if not len(rows):
            continue
        was = old.taken(rows)
        now = after.path_of(old.spline).project(was.position)[1]
        edges = [
            each.position + side * each.width[:, None] * each.binormal + each.up
            for side in (-0.5, 0.0, 0.5)
            for each in (was, now)
        ]
        moves.append(np.linalg.norm(np.subtract(edges[::2], edges[1::2]), axis=2).max())
    return max(moves)
