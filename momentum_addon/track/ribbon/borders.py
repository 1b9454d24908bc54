"""Where a path is divided: at places that depend only on the road nearby."""

from collections.abc import Sequence

import numpy as np

from ...common.arrays import Ints, ragged
from ...common.memo import scrambled
from ..curve.centre import Centre

MIN_CHUNK = 64.0  # m
MAX_CHUNK = 256.0  # m
# An edit reaches a few metres past the control points on either side. A border just beyond that
# keeps the next chunk out of it.
PAST_POINT = 10  # rows
# Mixes a position into one number. Other values would move the borders of every saved track.
WEIGHTS = np.array([1 + axis**1.5 * 0.6180339887 % 1 for axis in (1, 2, 3)])


def landmarks(centre: Centre, apart: float, forced: Ints) -> Ints:
    """Rows of control points at least so many metres apart, with the ends and the forced rows.

    Of points close together, the one whose position hashes highest wins. Counting from the
    start line instead would move every later one after an edit.
    """
    rows, position = centre.joint_rows, centre.at_joints.position
    if len(forced):
        rows, first = np.unique(np.append(rows, forced), return_index=True)
        position = np.vstack([position, centre.taken(forced).position])[first]
    # Not `@`: this rounds alike on every processor, so a file keeps its chunks.
    x, y, z = (position * WEIGHTS).T
    rank = scrambled((x + y + z + 0.0).view(np.uint64))
    rank[[0, -1]] = rank[rows.searchsorted(forced)] = np.iinfo(np.uint64).max
    along, reach = centre.millimetres(rows), round(apart * 1000)
    windows = along.searchsorted(along[:, None] + (1 - reach, reach))
    best = np.maximum.reduceat(np.append(rank, rank[:1]), windows.ravel())[::2]
    return rows[rank == best]


def chunk_borders(centre: Centre, splits: Sequence[float]) -> Ints:
    """The rows at which blocks meet, with both ends. `splits` are parameters that must be one."""
    forced = np.round(centre.stations(np.array(splits, dtype=np.float64))).astype(np.int64)
    rows = landmarks(centre, MIN_CHUNK, forced)
    free = np.zeros(len(rows), dtype=bool)
    free[1:-1] = rows[2:] - rows[1:-1] > 2 * PAST_POINT
    free[rows.searchsorted(forced)] = False
    ends = centre.millimetres(rows + PAST_POINT * free)
    lengths = ends[1:] - ends[:-1]
    parts = -(-lengths // round(MAX_CHUNK * 1000))
    stretch, part = ragged(parts)
    cuts = ends[stretch] + lengths[stretch] * part // parts[stretch]
    return np.append(centre.rows_at(cuts), centre.spans)
