"""Tables of rows along a path, whose columns are known only by the names of their channels."""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import ClassVar, Self

import numpy as np

from ...common.arrays import Floats, Ints, dot

PAIRS_AT_ONCE = 50_000  # of a point and a row; more would not fit the processor's cache


class Channel:
    """Declares `size` numbers in every row. Reading it gives a view that can be written through.

    A channel that is `per_span` describes the way to the next row, so it reads one value short.
    """

    def __init__(self, size: int = 1, per_span: bool = False) -> None:
        self._size, self._rows = size, slice(-1 if per_span else None)

    def __set_name__(self, owner: type["ChannelTable"], name: str) -> None:
        first = owner.column_count
        owner.column_count = first + self._size
        columns = first if self._size == 1 else slice(first, owner.column_count)
        owner.columns, self._index = {**owner.columns, name: columns}, (self._rows, columns)

    def __get__(self, rows: "ChannelTable", owner: type) -> Floats:
        return rows.table[self._index]


class ChannelTable:
    """Places on a path. A *span* lies between two rows, and a *station* is a row number with a
    fraction. A subclass adds channels to those below."""

    columns: ClassVar[dict[str, int | slice]] = {}
    column_count: ClassVar[int] = 0

    position = Channel(3)
    forward = Channel(3)
    step = Channel(per_span=True)  # m

    def __init__(self, table: Floats) -> None:
        self.table = table

    @classmethod
    def zeros(cls, count: int) -> Self:
        return cls(np.zeros((count, cls.column_count), order="F"))

    @classmethod
    def joined(cls, parts: Sequence["ChannelTable"]) -> Self:
        """The rows of each part, one part after another."""
        return cls(_stacked([part.table for part in parts]))

    def __len__(self) -> int:
        return len(self.table)

    def channel(self, name: str) -> Floats:
        """A channel's value in every row, even if it is per span."""
        return self.table[:, self.columns[name]]

    def added_by(self, kind: type["ChannelTable"]) -> Floats:
        """The channels that a direct subclass declares, side by side."""
        return self.table[:, ChannelTable.column_count : kind.column_count]

    def nearest_rows(self, points: Floats) -> Ints:
        """The number of the row that is nearest to each point."""
        position, doubled = self.position - points[0], 2 * (points - points[0])
        size, count = dot(position, position), 1 + PAIRS_AT_ONCE // len(position)
        groups = (doubled[first : first + count] for first in range(0, len(points), count))
        return np.concatenate([(size - group @ position.T).argmin(axis=1) for group in groups])


@dataclass(frozen=True, eq=False)
class SplitTable:
    """Reads a path's rows from the consecutive parts that hold them, without joining the parts."""

    part: Callable[[int], Floats]  # the table of one, which ends with the next one's first row
    borders: Ints  # the row at which each starts, and the path's last row
    closed: bool

    @cached_property
    def _borders(self) -> list[int]:
        return self.borders.tolist()

    def cover(self, start: int, stop: int) -> Iterator[tuple[int, int, int]]:
        """The parts that hold these rows, inclusive, each with the slice of its rows to read.
        On a closed path the rows may run round the seam."""
        borders = self._borders
        while start <= stop:
            row = start % borders[-1] if self.closed else start
            number = bisect_right(borders, row, hi=len(borders) - 1) - 1
            count = min(max(borders[number + 1] - row, 1), stop + 1 - start)
            yield number, row - borders[number], row - borders[number] + count
            start += count

    def excerpt(self, start: int, stop: int) -> Floats:
        return _stacked([self.part(number)[a:b] for number, a, b in self.cover(start, stop)])

    def locate(self, rows: Ints) -> tuple[Ints, Ints]:
        """The part that holds each row, and the row's number there. Row -1 is the last."""
        spans = self.borders[-1]
        rows = rows % (spans + 1) % (spans if self.closed else spans + 1)
        numbers = self.borders[:-1].searchsorted(rows, "right") - 1
        return numbers, rows - self.borders[numbers]

    def taken(self, rows: Ints) -> Floats:
        numbers, within = self.locate(rows)
        table = np.empty((len(rows), self.part(0).shape[1]), order="F")
        changes = ((numbers[1:] != numbers[:-1]).nonzero()[0] + 1).tolist()
        for start, stop in pairwise([0, *changes, len(rows)] if len(rows) else ()):  # in one part
            table[start:stop] = self.part(numbers[start])[within[start:stop]]
        return table


def _stacked(tables: Sequence[Floats]) -> Floats:
    stack = np.empty((sum(map(len, tables)), tables[0].shape[1]), order="F")
    return np.concatenate(tables, out=stack)
