"""Remembers results by their inputs, so that a rebuild redoes only what an edit touched.

A key holds all that its result depends on, as content or as immutable results, and never a place in
a list. So a build with a memo equals a build without, whatever undo does.
"""

from collections.abc import Callable, Hashable, Sequence
from functools import cache, lru_cache
from hashlib import blake2b
from typing import Any, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from .arrays import Floats, Ints

T = TypeVar("T")
Hashes = NDArray[np.uint64]

KEY_GRAIN = 1e-7  # a table's key ignores differences below this, such as a processor's rounding
ODD = np.uint64(0x9E3779B97F4A7C15)
UNKNOWN = object()


class Memo:
    def __init__(self) -> None:
        self._old: dict[Hashable, Any] = {}
        self._new: dict[Hashable, Any] = {}

    def forget_unused(self) -> None:
        """Drops the results that the last build did not ask for. Call it between builds."""
        self._old, self._new = self._new, {}

    def many(self, keys: Sequence[Hashable], compute: Callable[[Ints], Sequence[T]]) -> list[T]:
        """The result for each key. `compute` gets the indices of all the unknown ones at once."""
        new = self._new
        found = list(map(self._old.get, keys))
        unseen = [index for index, value in enumerate(found) if value is None]
        for index in unseen:
            found[index] = new.get(keys[index])
        missing = [index for index in unseen if found[index] is None]
        if missing:
            for index, value in zip(missing, compute(np.array(missing)), strict=True):
                found[index] = value
        new.update(zip(keys, found, strict=True))
        return found  # type: ignore[return-value]

    def one(self, key: Hashable, compute: Callable[[], T]) -> T:
        """The result for a key, from `compute` if it is not known."""
        found = self._new.get(key, UNKNOWN)
        if found is UNKNOWN:
            found = self._old.get(key, UNKNOWN)
            self._new[key] = found = compute() if found is UNKNOWN else found
        return cast(T, found)

    def nested(self, job: Hashable, key: Hashable, compute: Callable[["Memo"], T]) -> T:
        """Remembers a result that is made of smaller ones. `compute` gets a memo of the job's own
        for those, which keeps them for as long as the whole is reused."""
        inner = self.one(("memo", job), Memo)

        def anew() -> T:
            inner.forget_unused()
            return compute(inner)

        return self.one((job, key), anew)


def row_bytes(table: Floats) -> list[bytes]:
    """The bytes of each row of a table, to use as keys."""
    rows = np.ascontiguousarray(table).reshape(len(table), -1)
    return rows.view(f"V{rows.shape[1] * 8}").ravel().tolist()


@lru_cache(maxsize=64)
def value_key(value: Hashable) -> int:
    """A hash of a value's `repr`, which is the same in every run."""
    return int.from_bytes(blake2b(repr(value).encode(), digest_size=8).digest())


def table_key(table: Floats) -> int:
    """A hash of a table's rounded values, which is the same in every run and on any processor."""
    # The odd offset keeps round numbers away from a rounding boundary.
    grains = (table.ravel("F") * (1 / KEY_GRAIN) + 0.371).astype(np.int64).view(np.uint64)
    return int(grains @ _weights(len(grains).bit_length())[: len(grains)])


@cache
def _weights(bits: int) -> Hashes:
    return scrambled(np.arange(1, 2**bits + 1, dtype=np.uint64)) | np.uint64(1)


def combined(hashes: Hashes, *columns: Hashes | Ints) -> Hashes:
    """Mixes a whole number from each column into each hash."""
    for column in columns:
        hashes = hashes * ODD + column.view(np.uint64)
    return hashes


def scrambled(bits: Hashes) -> Hashes:
    """Mixes the bits in place, much as SplitMix64 does."""
    for factor in (0xBF58476D1CE4E5B9, 0x94D049BB133111EB):
        bits ^= bits >> np.uint64(31)
        bits *= np.uint64(factor)
    bits ^= bits >> np.uint64(29)
    return bits
