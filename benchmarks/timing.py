"""How the benchmarks measure and report."""

from collections.abc import Callable
from statistics import median
from time import perf_counter
from typing import NamedTuple


class Result(NamedTuple):
    work: str
    seconds: float
    baseline: str
    baseline_seconds: float

    def row(self) -> str:
        times = [_duration(seconds) for seconds in (self.seconds, self.baseline_seconds)]
        ratio = self.seconds / self.baseline_seconds
        return f"| {self.work} | {times[0]} | {self.baseline} | {times[1]} | {ratio:.3g}x |"


def _duration(seconds: float) -> str:
    scale, unit = (1, "s") if seconds >= 1 else (1e3, "ms") if seconds >= 1e-3 else (1e6, "µs")
    return f"{seconds * scale:.3g} {unit}"


def timed(work: Callable[[], object], times: int, prepare: Callable[[], object] = tuple) -> float:
    """The median, in seconds. `prepare` runs before each, off the clock."""
    found = []
    for _ in range(times):
        prepare()
        start = perf_counter()
        work()
        found.append(perf_counter() - start)
    return median(found)
