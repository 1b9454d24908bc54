"""How the benchmarks measure and report."""

from collections.abc import Callable
from statistics import median
from time import perf_counter
from typing import NamedTuple


class Result(NamedTuple):
    work: str
    cost: float
    baseline: str
    baseline_cost: float
    unit: str = "s"

    def row(self) -> str:
        ours, theirs = (_amount(cost, self.unit) for cost in (self.cost, self.baseline_cost))
        ratio = self.cost / self.baseline_cost
        return f"| {self.work} | {ours} | {self.baseline} | {theirs} | {ratio:.3g}x |"


def _amount(cost: float, unit: str) -> str:
    if unit != "s":
        return f"{cost:.4g} {unit}"
    scale, unit = (1, "s") if cost >= 1 else (1e3, "ms") if cost >= 1e-3 else (1e6, "µs")
    return f"{cost * scale:.3g} {unit}"


def timed(
    work: Callable[[], object],
    times: int,
    prepare: Callable[[], object] = tuple,
    clock: Callable[[], float] = perf_counter,
) -> float:
    """The median, in seconds. `prepare` runs before each, off the clock."""
    found = []
    for _ in range(times):
        prepare()
        start = clock()
        work()
        found.append(clock() - start)
    return median(found)
