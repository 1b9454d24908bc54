"""Long work, written as a generator so that a window can run it in slices."""

from collections.abc import Generator
from typing import TypeVar

T = TypeVar("T")


def to_the_end(work: Generator[object, None, T]) -> T:
    """Runs the work without a pause, and returns its result."""
    while True:
        try:
            next(work)
        except StopIteration as end:
            return end.value


def reporting(
    work: Generator[float | None, None, T], done: float, share: float = 0.0
) -> Generator[float, None, T]:
    """Runs one part of a larger work, and yields the progress of the whole: from `done`, by
    `share` more."""
    while True:
        try:
            yield done + share * (next(work) or 0.0)
        except StopIteration as end:
            return end.value
