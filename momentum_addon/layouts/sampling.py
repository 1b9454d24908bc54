"""Measures lines of points, and samples them evenly however densely a file gives them."""

import numpy as np

from ..common.arrays import TINY, Bools, Floats, angle_between, cross, dot, norm, ragged, unit
from ..track.curve import bezier

SPACING = 2.0  # m
LONG_STEP = 40.0  # m; a longer step is a straight, unless it is one of an even bend
EVEN_STEPS = 1.8  # ratio of neighboring steps in a bend
EVEN_TURNS = 1.3  # ratio of the turns at the two ends of a very long step in a bend
BEND_TURN = np.radians(50)  # at each point of a bend, at most
CORNER_WIDTHS = 2.0  # radius of the corner between two straights, in road widths

# The columns of a table of samples.
PLACE, HALF_WIDTH, TILT = slice(0, 3), 3, 4
PLAN = np.array([1.0, 1.0, 0.0])  # multiplying by it drops a position's height


def distances(points: Floats) -> Floats:
    """Returns how far along the line each of its points is."""
    return np.concatenate([[0.0], np.cumsum(norm(np.diff(points, axis=0)))])


def length_of(table: Floats, closed: bool = False) -> float:
    points = table[:, PLACE]
    return float(distances(points)[-1] + closed * norm(points[-1] - points[0]))


def rows_at(table: Floats, along: Floats, wanted: Floats) -> Floats:
    """Interpolates between the rows of a table, which lie at `along`."""
    return np.column_stack([np.interp(wanted, along, column) for column in table.T])


def directions(points: Floats, reach: float, closed: bool) -> Floats:
    """Returns the line's direction at each point, measured over `reach` each way, or as far as its
    nearer neighbor if that is further."""
    line = np.vstack([points, points[:1]]) if closed else points
    along = distances(line)
    steps = np.pad(np.diff(along), 1, mode="wrap" if closed else "edge")
    span = np.maximum(np.minimum(steps[:-1], steps[1:]), min(reach, along[-1] / 16))

    def at(distance: Floats) -> Floats:
        return rows_at(line, along, distance % along[-1] if closed else distance)

    return unit(at(along + span) - at(along - span))[: len(points)]


def thinned(table: Floats, closed: bool) -> Floats:
    """Averages the rows that are closer together than a sample's spacing, which also reduces their
    noise."""
    along = distances(table[:, PLACE])
    cell = np.floor(along / min(SPACING, along[-1] / 64))
    starts = np.flatnonzero(np.diff(cell, prepend=-1))
    merged = np.add.reduceat(table, starts) / np.diff(starts, append=len(table))[:, None]
    if not closed:
        merged[[0, -1]] = table[[0, -1]]
    return merged


def even_samples(table: Floats, closed: bool, has_straights: bool = True) -> tuple[Floats, Bools]:
    """Returns evenly spaced samples of a line, and which of them are on a straight. Bends pass
    through their points, and straights stay straight. A closed line's last sample repeats its
    first."""
    table, straight = _with_corners_cut(table, _straights(table[:, PLACE], closed) & has_straights)
    following = np.roll(table, -1, axis=0)
    chord = (following - table)[:, PLACE]
    steps, leaving = norm(chord), unit(chord)
    arriving, before = np.roll(leaving, 1, axis=0), np.roll(steps, 1)
    # As on the circle through each point and its neighbors: the nearer one counts for more.
    tangent = unit(arriving * steps[:, None] + leaving * before[:, None])
    if not closed:
        tangent[0] = _mirrored(tangent[1], leaving[0]) if len(table) > 2 else leaving[0]
        tangent[-1] = _mirrored(tangent[-2], arriving[-1])
    tangent[straight] = leaving[straight]
    tangent[np.roll(straight, 1)] = arriving[np.roll(straight, 1)]

    next_tangent = np.roll(tangent, -1, axis=0)
    cubics = bezier.arcs(table[:, PLACE], tangent, next_tangent, following[:, PLACE])
    steps = steps if closed else steps[:-1]
    counts = np.maximum(np.round(steps / min(SPACING, steps.sum() / 64)), 1).astype(np.int64)
    step, index = ragged(counts)
    step, t = np.append(step, step[-1]), np.append(index / counts[step], 1.0)
    samples = table[step] + (following - table)[step] * t[:, None]
    samples[:, PLACE] = bezier.point(cubics[step], t)
    return samples, straight[step]


def _mirrored(tangent: Floats, chord: Floats) -> Floats:
    return 2 * dot(tangent, chord) * chord - tangent


def _straights(points: Floats, closed: bool) -> Bools:
    """Tells whether the step that leaves each point is a straight."""
    chords = np.diff(points, axis=0, append=points[:1]) if closed else np.diff(points, axis=0)
    padded = np.pad(chords, ((1, 1), (0, 0)), mode="wrap" if closed else "edge")
    steps, turns = norm(padded), angle_between(padded[:-1], padded[1:])
    if not closed and len(chords) > 2:  # an end step is as even as the one beside it
        turns[[0, -1]] = turns[[2, -3]]
    axes = cross(padded[:-1], padded[1:])
    own = steps[1:-1]
    bend = (own < EVEN_STEPS * np.minimum(steps[:-2], steps[2:])) & (dot(axes[:-1], axes[1:]) >= 0)
    most, least = np.maximum(turns[:-1], turns[1:]), np.minimum(turns[:-1], turns[1:])
    bend &= (most < BEND_TURN) & ((own < 2.5 * LONG_STEP) | (most < EVEN_TURNS * least))
    straight = (own > LONG_STEP) & ~bend
    return straight if closed else np.append(straight, False)


def _with_corners_cut(table: Floats, straight: Bools) -> tuple[Floats, Bools]:
    """Replaces each point between two straights with the two ends of an arc that rounds the
    corner."""
    back, ahead = np.roll(table, 1, axis=0) - table, np.roll(table, -1, axis=0) - table
    before, after = norm(back[:, PLACE]), norm(ahead[:, PLACE])
    corner = straight & np.roll(straight, 1)
    turn = angle_between(-back[:, PLACE], ahead[:, PLACE])
    wanted = CORNER_WIDTHS * 2 * table[:, HALF_WIDTH] * np.maximum(np.tan(turn / 2), 1.0)
    cut = corner * np.minimum(wanted, 0.45 * np.minimum(before, after))
    pairs = [
        table + way * (cut / (n + TINY))[:, None] for way, n in ((back, before), (ahead, after))
    ]
    keep = np.column_stack([corner, np.ones_like(corner)])
    return np.stack(pairs, axis=1)[keep], np.column_stack([~corner, straight])[keep]
