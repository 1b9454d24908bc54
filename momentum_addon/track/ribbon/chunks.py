"""Chunks: the pieces of a path that each become one mesh."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from hashlib import blake2b
from itertools import pairwise

import numpy as np

from ...common.memo import range_hashes, row_hashes
from ..profile.outline import ProfileBlend
from .junctions import Junction
from .ribbon import GAP, Ribbon
from .rows import Rows
from .settings import TrackSettings


@dataclass(eq=False)  # a frozen one takes four times as long to make
class Chunk:
    path: Ribbon
    cuts: Sequence[int]  # rows where it starts, changes outline and stops
    settings: TrackSettings
    junctions: Sequence[tuple[Junction, Ribbon]]  # of its path, each with the parent
    digest: str  # chunks with one digest have one mesh

    @property
    def key(self) -> Hashable:
        """Chunks with one key have one mesh. Its `repr` is the same in every run."""
        return self.digest

    @property
    def start(self) -> int:
        """Its first row on its path."""
        return self.cuts[0]

    @property
    def stop(self) -> int:
        """Its last row, which is the next chunk's first."""
        return self.cuts[-1]

    @property
    def length(self) -> float:
        return float(self.path.step[self.cuts[0] : self.cuts[-1]].sum())

    def parts(self) -> Iterator["Part"]:
        path = self.path
        for start, stop in pairwise(self.cuts):
            if look := _look(path, start):
                parents = (
                    (parent.excerpt(*junction.parent_rows), junction.side)
                    for junction, parent in self.junctions
                    if junction.rows[0] <= start < junction.rows[1]
                )
                neighbours = _look(path, start - 1), _look(path, stop)
                yield Part(self, start, stop, look, *neighbours, next(parents, None))


@dataclass(frozen=True, eq=False)
class Part:
    """A stretch of a chunk with one outline."""

    chunk: Chunk
    start: int  # rows of the path, inclusive
    stop: int
    look: ProfileBlend
    before: ProfileBlend | None  # None where the road ends
    after: ProfileBlend | None
    parent: tuple[Rows, int] | None  # in a junction: the road to cut against, and on which side

    @property
    def offset(self) -> float:
        """Metres from the start of its chunk."""
        return float(self.chunk.path.step[self.chunk.cuts[0] : self.start].sum())


def split(
    path: Ribbon, settings: TrackSettings, junctions: Sequence[tuple[Junction, Ribbon]]
) -> list[Chunk]:
    spans, borders = len(path) - 1, path.borders
    changes = np.flatnonzero(path.profile_index[1:] != path.profile_index[:-1]) + 1
    junction_ends = (row for junction, _ in junctions for row in junction.rows)
    cuts = sorted({*borders.tolist(), *changes.tolist(), *junction_ends})

    looks = np.array([_hash(look) / 2**64 for look in (*path.profiles, None)])
    hashes = row_hashes(path.table, np.append(looks[path.profile_index], 0.0))
    for junction, parent in junctions:
        beside = row_hashes(parent.excerpt(*junction.parent_rows).table).sum()
        hashes[junction.rows[0] : junction.rows[1] + 1] *= beside | np.uint64(1)
    starts, stops = borders[:-1] - 1, borders[1:] + 2
    if not path.closed:
        starts, stops = starts.clip(0), stops.clip(0, spans + 1)
    sums = range_hashes(hashes[:-1] if path.closed else hashes, starts, stops)
    # The rest of the settings are in the rows.
    salt = _hash(
        replace(settings, profile=TrackSettings.profile, facing=None, tolerance=0, walls=(0, 0))
    )

    solid = np.add.reduceat(path.profile_index != GAP, borders[:-1], dtype=np.int64).tolist()
    places = np.searchsorted(cuts, borders).tolist()
    return [
        Chunk(path, cuts[first : last + 1], settings, junctions, f"{total ^ salt:016x}{count:x}")
        for (first, last), total, count in zip(pairwise(places), sums, solid, strict=True)
        if count
    ]


def _look(path: Ribbon, span: int) -> ProfileBlend | None:
    count = len(path) - 1
    if not (path.closed or 0 <= span < count):
        return None
    index = path.profile_index[span % count]
    return None if index == GAP else path.profiles[index]


@lru_cache(maxsize=64)
def _hash(value: object) -> int:
    return int.from_bytes(blake2b(repr(value).encode(), digest_size=8).digest())
