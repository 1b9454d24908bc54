"""Remembers results by their inputs, so that a rebuild redoes only what an edit touched.

Keys are made of content, never of identity or order. A memo therefore cannot go stale, whatever
undo does, and a build with one equals a build without.
"""

from collections.abc import Callable, Hashable, Sequence
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from .arrays import Floats, Ints

T = TypeVar("T")
Hashes = NDArray[np.uint64]

WEIGHTS = np.array([1 + column**1.5 * 0.6180339887 % 1 for column in range(1, 33)])


class Memo:
    def __init__(self) -> None:
        self._old: dict[Hashable, Any] = {}
        self._new: dict[Hashable, Any] = {}

    def forget_unused(self) -> None:
        """Call between builds: what the last one did not ask for is dropped."""
        self._old, self._new = self._new, {}

    def many(self, keys: Sequence[Hashable], compute: Callable[[Ints], Sequence[T]]) -> list[T]:
        """`compute` gets the indices of the unknown keys, all at once."""
        old, new = self._old, self._new
        found = [new[key] if key in new else old.get(key) for key in keys]
        missing = [index for index, value in enumerate(found) if value is None]
        if missing:
            for index, value in zip(missing, compute(np.array(missing)), strict=True):
                found[index] = value
        new.update(zip(keys, found, strict=True))
        return found  # type: ignore[return-value]

    def one(self, key: Hashable, compute: Callable[[], T]) -> T:
        return self.many([key], lambda _: [compute()])[0]


def row_bytes(table: Floats) -> list[bytes]:
    rows = np.ascontiguousarray(table).reshape(len(table), -1)
    return rows.view(f"V{rows.shape[1] * 8}").ravel().tolist()


def row_hashes(table: Floats, column: Floats | float = 0.0) -> Hashes:
    """One number per row of a table and a further column. Any change above a few nanometres
    alters it."""
    # Not `@`: BLAS rounds a row by its place in the matrix.
    total = np.einsum("rc,c->r", table, WEIGHTS[: table.shape[1]])
    total += column
    return scrambled(total.view(np.uint64), rounds=1)


def scrambled(bits: Hashes, rounds: int) -> Hashes:
    """In place, by one or both rounds of SplitMix64."""
    for factor in (0xBF58476D1CE4E5B9, 0x94D049BB133111EB)[:rounds]:
        bits ^= bits >> np.uint64(31)
        bits *= np.uint64(factor)
    bits ^= bits >> np.uint64(29)
    return bits


def range_hashes(hashes: Hashes, starts: Ints, stops: Ints) -> list[int]:
    """The sum over each range of rows. A range may run round either end."""
    sums = np.zeros(len(hashes) + 1, dtype=np.uint64)
    hashes.cumsum(out=sums[1:])
    laps, rows = np.divmod((starts, stops), len(hashes))
    before = sums[rows] + laps.astype(np.uint64) * sums[-1]
    return (before[1] - before[0]).tolist()
