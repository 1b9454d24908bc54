"""Where a path is divided: at places that depend only on the road nearby."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...common.arrays import Bools, Floats, Ints, ragged
from ...common.memo import Hashes, scrambled
from ..curve.center import Center

MIN_CHUNK = 64.0  # m
MAX_CHUNK = 256.0  # m
# An edit reaches a few meters past the control points on either side. A border just beyond that
# keeps the next chunk out of it.
PAST_POINT = 10  # rows
# Mixes a position into one number. Other values would move the borders of every saved track.
WEIGHTS = np.array([1 + axis**1.5 * 0.6180339887 % 1 for axis in (1, 2, 3)])
SLIVER = 24  # rows; a border gives way to a hold's end that is nearer than this


class Hold(NamedTuple):
    """A stretch that is to stay one chunk, or to become several if it has grown too long."""

    spline: int
    start: float  # parameters
    end: float
    is_whole: bool = False  # not even a split may divide it


def landmarks(center: Center, apart: float, forced: Ints) -> Ints:
    """Rows of control points at least so many meters apart, with the ends and the forced rows.

    Of points close together, the one whose position hashes highest wins. Counting from the
    start line instead would move every later one after an edit.
    """
    rows, position = center.joint_rows, center.at_joints.position
    if len(forced):
        rows, first = np.unique(np.append(rows, forced), return_index=True)
        position = np.vstack([position, center.taken(forced).position])[first]
    rank = position_ranks(position)
    rank[[0, -1]] = rank[rows.searchsorted(forced)] = 2**64 - 1
    return rows[winners(center.millimeters(rows), rank, apart)]


def position_ranks(position: Floats) -> Hashes:
    """A hash of each position, to choose among places in a way that no distant edit changes."""
    # Not `@`: this rounds alike on every processor, so a file keeps its chunks.
    x, y, z = (position * WEIGHTS).T
    return scrambled((x + y + z + 0.0).view(np.uint64))


def winners(along: Ints, rank: Hashes, apart: float) -> Bools:
    """Which places, given in millimeters, have no higher rank within so many meters."""
    reach = round(apart * 1000)
    windows = along.searchsorted(along[:, None] + (1 - reach, reach))
    best = np.maximum.reduceat(np.concatenate([rank, rank[:1]]), windows.ravel())[::2]
    return rank == best


def chunk_borders(center: Center, splits: Sequence[float], holds: Sequence[Hold] = ()) -> Ints:
    """The rows at which blocks meet, with both ends. `splits` are parameters that must be one."""
    forced = np.rint(center.stations(np.array(splits, dtype=np.float64))).astype(np.int64)
    rows = landmarks(center, MIN_CHUNK, forced)
    free = np.zeros(len(rows), dtype=bool)
    free[1:-1] = rows[2:] - rows[1:-1] > 2 * PAST_POINT
    free[rows.searchsorted(forced)] = False
    ends = center.millimeters(rows + PAST_POINT * free)
    lengths = ends[1:] - ends[:-1]
    parts = -(-lengths // round(MAX_CHUNK * 1000))
    stretch, part = ragged(parts)
    cuts = ends[stretch] + lengths[stretch] * part // parts[stretch]
    borders = np.concatenate([center.rows_at(cuts), [center.spans]])
    return _with_holds(center, borders, forced, holds) if holds else borders


def held_rows(center: Center, holds: Sequence[Hold]) -> Ints:
    """Each hold's first and last row. On a closed path, the last may be past the end."""
    parameters = np.array([hold[1:3] for hold in holds], dtype=np.float64).ravel()
    rows = np.round(center.stations(parameters)).astype(np.int64).reshape(-1, 2)
    if not center.closed:
        return np.sort(rows, axis=1)
    start, length = rows[:, 0] % center.spans, (rows[:, 1] - rows[:, 0]) % center.spans
    return np.column_stack([start, start + length])


def _with_holds(center: Center, borders: Ints, forced: Ints, holds: Sequence[Hold]) -> Ints:
    """The borders, with one at each end of every hold, and no free one inside a short hold.
    Holding a chunk as it is changes no border, so its neighbors keep their keys."""
    held = held_rows(center, holds)
    lengths = np.diff(center.millimeters(held.ravel()).reshape(-1, 2))[:, 0]
    is_short, ends = lengths <= (MAX_CHUNK + 2) * 1000, np.unique(held % center.spans)

    def outside(rows: Ints, chosen: Bools) -> Ints:
        start, stop = held[chosen].T
        return rows[((rows[:, None] - start) % center.spans >= stop - start).all(axis=1)]

    free = outside(borders[(np.abs(borders[:, None] - ends) >= SLIVER).all(axis=1)], is_short)
    splits = outside(forced, is_short & np.array([hold.is_whole for hold in holds]))
    return np.unique(np.concatenate([free, splits, ends, [0, center.spans]]))
