"""Splits a ribbon into chunks, at places that depend only on the road nearby."""

from dataclasses import dataclass
from functools import cached_property
from hashlib import blake2b
from itertools import pairwise

import numpy as np

from .arrays import Ints
from .ribbon import STEP, Ribbon, Rows
from .settings import TrackSettings

MIN_CHUNK = 64_000  # mm; whole numbers add up the same wherever the count starts
MAX_CHUNK = 256_000  # mm


@dataclass(frozen=True, eq=False)
class Chunk:
    """All that decides one chunk's mesh."""

    rows: Rows  # with a row of each neighbour, so that normals agree at the borders
    first: int  # the chunk's own first and last of those rows; an open end has no neighbour
    last: int
    settings: TrackSettings

    @cached_property
    def digest(self) -> str:
        """Chunks with one digest have one mesh."""
        digest = blake2b(self.rows.table.tobytes(), digest_size=12)
        digest.update(repr((self.first, self.last, self.settings)).encode())
        return digest.hexdigest()


def split(ribbon: Ribbon, settings: TrackSettings) -> list[Chunk]:
    end = len(ribbon) - 1
    chunks = []
    for start, stop in pairwise(borders(ribbon).tolist()):
        before = int(ribbon.closed or start > 0)
        after = int(ribbon.closed or stop < end)
        index = np.arange(start - before, stop + after + 1)
        table = ribbon.table[index % end if ribbon.closed else index]
        table[-1, STEP] = 0.0  # it describes road beyond this chunk
        chunks.append(Chunk(Rows(table), before, before + stop - start, settings))
    return chunks


def borders(ribbon: Ribbon) -> Ints:
    """Rows where chunks meet: control points, thinned where dense and filled in where sparse.

    Of points close together, the one whose position hashes highest wins. Counting from the
    start line instead would move every later border after an edit.
    """
    along = np.concatenate([[0], np.cumsum(np.round(ribbon.step * 1000).astype(np.int64))])
    joints = ribbon.joints
    bits = np.ascontiguousarray(ribbon.position[joints]).view(np.uint64)
    rank = np.zeros(len(joints), dtype=np.uint64)
    for axis in range(3):
        rank = (rank ^ bits[:, axis]) * np.uint64(0x9E3779B97F4A7C15)
        rank ^= rank >> np.uint64(31)
    rank[[0, -1]] = np.iinfo(np.uint64).max
    windows = np.searchsorted(along[joints], along[joints, None] + (1 - MIN_CHUNK, MIN_CHUNK))
    best = np.maximum.reduceat(np.append(rank, rank[:1]), windows.ravel())[::2]
    rows = [0]
    for start, stop in pairwise(joints[rank == best].tolist()):
        length = along[stop] - along[start]
        parts = max(-(-length // MAX_CHUNK), 1)
        cuts = along[start] + length * np.arange(1, parts) // parts
        rows += [*np.searchsorted(along, cuts).tolist(), stop]
    return np.array(rows)
