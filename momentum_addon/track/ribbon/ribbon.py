"""The ribbon: one path of a track, as a row of blocks that can be read like one table."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache, partial
from typing import NamedTuple, TypeVar, cast

import numpy as np

from ...common.arrays import Array, Bools, Floats, Ints, runs
from ...common.findings import clusters
from ...common.memo import Memo
from ..curve.center import Center
from ..curve.channels import SplitTable
from ..profile.outline import FLAT_ROAD, ProfileBlend
from .blocks import Block
from .roll_table import RollTable
from .rows import Rows
from .stretches import Stretch, overlaps, within

T = TypeVar("T")
GAP = -1
MANY_ROWS = 2000  # to read at once, from which it is quicker to join the blocks first
BLOCKS_AT_ONCE = 32  # to join into one table; more would not fit the processor's cache


class NewBlocks(NamedTuple):
    """Blocks of one path with their rows in one table, so that each numpy call serves them all."""

    blocks: tuple[Block, ...]
    rows: Rows

    def split(self, per_span: Array) -> Iterator[Array]:
        """Divides values, one for each span of the table, among the blocks. The false span that
        joins one block to the next is left out."""
        start = 0
        for block in self.blocks:
            stop = start + len(block.rows)
            yield cast(Array, per_span[start : stop - 1])
            start = stop


@dataclass(frozen=True, eq=False)
class Ribbon(Rows):
    """A whole path. If it is closed, its last row repeats its first.

    Reading a channel, `distance`, `profile_index` or `gaps` joins the blocks, once. That is for
    driving, checking and export: an edit must use the methods, which read only what they need.
    """

    center: Center
    number: int  # among the track's paths
    spline: int  # which of the curve's splines it follows
    blocks: Sequence[Block]
    borders: Ints  # the row at which each block starts, and the last row
    profiles: tuple[ProfileBlend, ...]
    profile_stretches: Sequence[Stretch]  # the spans that are not plain flat road
    roll_table: RollTable | None = None  # unless each block can work out its own roll

    def __len__(self) -> int:
        return len(self.center)

    @property
    def closed(self) -> bool:
        return self.center.closed

    @property
    def length(self) -> float:
        return self.center.length

    @cached_property
    def table(self) -> Floats:  # type: ignore[override]
        return self._split.excerpt(0, self.center.spans)

    @cached_property
    def distance(self) -> Floats:
        return self.center.distances(np.arange(len(self)))

    @cached_property
    def profile_index(self) -> Ints:
        """For each span, its place in `profiles`, or GAP."""
        numbers = {None: GAP} | {profile: number for number, profile in enumerate(self.profiles)}
        index = np.full(self.center.spans, numbers.get(FLAT_ROAD, 0))
        for stretch in within(self.profile_stretches, self.center, 0, len(index) - 1):
            index[stretch.rows] = numbers[stretch.value]
        return index

    @property
    def gaps(self) -> list[tuple[int, int]]:
        """The rows where the road stops and starts again."""
        return runs(self.profile_index == GAP, self.closed)

    @cached_property
    def _split(self) -> SplitTable:
        blocks = self.blocks
        return SplitTable(lambda number: blocks[number].rows.table, self.borders, self.closed)

    def stations(self, distances: Floats) -> Floats:
        return self.center.stations_at(distances)

    def distances(self, stations: Floats) -> Floats:
        return self.center.distances(stations)

    def nearest_rows(self, points: Floats) -> Ints:
        return self.center.nearest_rows(points)

    def taken(self, rows: Ints) -> Rows:
        if "table" in vars(self) or len(rows) > MANY_ROWS:
            return super().taken(rows)
        return Rows(self._split.taken(rows))

    def excerpt(self, start: int, stop: int) -> Rows:
        """A copy of these rows, inclusive; round the seam if need be."""
        return Rows(self._split.excerpt(start, stop))

    def source(self, start: int, stop: int) -> Hashable:
        """A memo's key for anything that is worked out from these rows, inclusive."""
        return tuple(self.cover(start, stop))

    def cover(self, start: int, stop: int) -> list[tuple[Block, int, int]]:
        """The blocks that hold these rows, inclusive, each with the slice of its rows."""
        return [(self.blocks[number], a, b) for number, a, b in self._split.cover(start, stop)]

    def profiles_at(self, spans: Ints) -> list[ProfileBlend | None]:
        """The profile blend of each span, or None in a gap."""
        places = np.transpose(self._split.locate(spans)).tolist()
        return [self.blocks[number].profile_at(span) for number, span in places]

    def is_flat(self, start: int, stop: int) -> bool:
        """Whether all between these rows is flat road, without a gap."""
        return not any(
            stretch.start < end and stretch.stop >= first
            for block, first, end in self.cover(start, stop - 1)
            for stretch in block.profiles
        )

    def boxes(self) -> Floats:
        """The lowest and highest corner of a box round each block's center line: (blocks, 2, 3)."""
        return np.frombuffer(b"".join(self.per_block(_boxes))).reshape(-1, 2, 3)

    def per_block(self, derive: Callable[[NewBlocks], Sequence[T]]) -> list[T]:
        """What a module-level function makes of each block. A block keeps the result for good."""
        unknown = [block for block in self.blocks if derive not in block.derived]
        for first in range(0, len(unknown), BLOCKS_AT_ONCE):
            new = tuple(unknown[first : first + BLOCKS_AT_ONCE])
            for block, result in zip(new, derive(_together(new)), strict=True):
                block.derived[derive] = result
        return [block.derived[derive] for block in self.blocks]

    def flagged(self, test: Callable[[Rows], Bools]) -> Ints:
        """The spans that pass a module-level test, which is run on each block only once."""
        found = self.per_block(_spans_passing(test))
        spans = [own + self.borders[number] for number, own in enumerate(found) if own is not None]
        return np.concatenate(spans) if spans else np.empty(0, dtype=np.int64)

    def runs(self, test: Callable[[Rows], Bools]) -> list[tuple[int, int]]:
        """The first and last row of each run of flagged spans, which may cross a closed seam."""
        spans = self.flagged(test)
        groups = clusters(spans, 1, self.center.spans if self.closed else None)
        return [(int(spans[group[0]]), int(spans[group[0]]) + len(group)) for group in groups]

    def overlaid(self, stretches: Sequence[Stretch], combine: np.ufunc, memo: Memo) -> "Ribbon":
        """A ribbon whose channels are combined with stretches. It shares all other blocks."""
        if not stretches:
            return self
        blocks, borders = list(self.blocks), self.borders
        for number, own in overlaps(
            stretches, self.center, borders[:-1] - 1, borders[1:] + 1
        ).items():
            key = (blocks[number], combine, *(stretch.key for stretch in own))
            blocks[number] = memo.one(key, partial(blocks[number].overlaid, own, combine))
        return replace(self, blocks=blocks)


def _boxes(new: NewBlocks) -> list[bytes]:
    places = (block.rows.position for block in new.blocks)
    return [each.min(axis=0).tobytes() + each.max(axis=0).tobytes() for each in places]


@lru_cache(maxsize=1)
def _together(blocks: tuple[Block, ...]) -> NewBlocks:
    return NewBlocks(blocks, Rows.joined([block.rows for block in blocks]))


@cache
def _spans_passing(test: Callable[[Rows], Bools]) -> Callable[[NewBlocks], list[Ints | None]]:
    def passing(new: NewBlocks) -> list[Ints | None]:
        if not (passes := test(new.rows)).any():
            return [None] * len(new.blocks)
        found = (own.nonzero()[0] for own in new.split(passes))
        return [spans if len(spans) else None for spans in found]

    return passing
