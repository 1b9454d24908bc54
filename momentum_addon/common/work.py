"""Long work, written as a generator so that a window can run it in slices."""

from collections.abc import Generator
from typing import TypeVar

T = TypeVar("T")


def to_the_end(work: Generator[object, None, T]) -> T:
    while True:
        try:
            next(work)
        except StopIteration as end:
            return end.value
