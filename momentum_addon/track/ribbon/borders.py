"""Where a path is divided: at places that depend only on the road nearby."""

from collections.abc import Sequence

import numpy as np

from ...common.arrays import Ints, ragged
from ...common.memo import WEIGHTS, scrambled
from ..curve.centre import Centre
from .rows import POSITION

MIN_CHUNK = 64.0  # m
MAX_CHUNK = 256.0  # m
# An edit reaches a few metres past the control points on either side. A border just beyond that
# keeps the next chunk out of it.
PAST_POINT = 10  # rows


def landmarks(centre: Centre, apart: float, forced: Ints) -> Ints:
    """Rows of control points at least so many metres apart, with the ends and the forced rows.

    Of points close together, the one whose position hashes highest wins. Counting from the
    start line instead would move every later one after an edit.
    """
    rows = np.union1d(centre.joint_rows, forced) if len(forced) else centre.joint_rows
    # Unlike `row_hashes`, this rounds alike on every processor, so a file keeps its chunks.
    x, y, z = (centre.table[rows, POSITION] * WEIGHTS[:3]).T
    rank = scrambled((x + y + z + 0.0).view(np.uint64), rounds=2)
    rank[[0, -1]] = rank[rows.searchsorted(forced)] = np.iinfo(np.uint64).max
    along, reach = centre.millimetres[rows], round(apart * 1000)
    windows = along.searchsorted(along[:, None] + (1 - reach, reach))
    best = np.maximum.reduceat(np.append(rank, rank[:1]), windows.ravel())[::2]
    return rows[rank == best]


def chunk_borders(centre: Centre, splits: Sequence[float]) -> Ints:
    forced = np.round(centre.stations(np.array(splits, dtype=np.float64))).astype(np.int64)
    along = centre.millimetres
    rows = landmarks(centre, MIN_CHUNK, forced)
    free = np.zeros(len(rows), dtype=bool)
    free[1:-1] = rows[2:] - rows[1:-1] > 2 * PAST_POINT
    free[rows.searchsorted(forced)] = False
    marks = along[rows + PAST_POINT * free]
    lengths = marks[1:] - marks[:-1]
    parts = -(-lengths // round(MAX_CHUNK * 1000))
    stretch, part = ragged(parts)
    cuts = marks[stretch] + lengths[stretch] * part // parts[stretch]
    return np.append(along.searchsorted(cuts), centre.spans)
