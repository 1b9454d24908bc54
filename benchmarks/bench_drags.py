"""Every kind of drag on every bare road and sample, against moving a point on `circuit-5km`.

For each road it gives the drag with the slowest step in twenty, and the longest wait for the
finished road. At ten times the size, moving a point is also held against the usual size.
"""

from collections.abc import Iterator, Sequence
from statistics import median
from typing import NamedTuple

import bpy
import drags
import roads
from timing import Result

STEPS = 20
BASELINE = "Move a point, `circuit-5km`"
# Finishing a whole long road takes seconds, so only two drags that change all of it are tried.
ON_LONG_ROADS = (drags.point, drags.tilt, drags.marker, drags.move, drags.width, drags.scale)


class DragCost(NamedTuple):
    """In seconds of CPU time."""

    name: str
    usual: float
    slowest: float
    finish: float


def costs_of(curve: bpy.types.Object, edits: Sequence[drags.Edit]) -> list[DragCost]:
    found = []
    for edit in edits:
        steps, finish = drags.drag(curve, edit, STEPS)
        found.append(DragCost(edit.__name__.replace("_", " "), median(steps), max(steps), finish))
    return found


def worst(title: str, costs: list[DragCost], baseline: float) -> Iterator[Result]:
    step, finish = max(costs, key=lambda c: c.slowest), max(costs, key=lambda c: c.finish)
    yield Result(f"{title}: slowest step ({step.name})", step.slowest, BASELINE, baseline)
    yield Result(f"{title}: finish ({finish.name})", finish.finish, BASELINE, baseline)


def run() -> Iterator[Result]:
    baseline = costs_of(roads.circuit(1), [drags.point] * 2)[-1].usual
    for name, road in (roads.BARE | roads.CROWDED).items():
        costs = costs_of(road(1), drags.EDITS)
        yield from worst(name, costs, baseline)
        long = costs_of(road(10), ON_LONG_ROADS)
        yield from worst(f"{name}, ten times", long, baseline)
        yield Result(f"{name}, ten times: point", long[0].usual, "Usual size", costs[0].usual)
    for path in roads.SAMPLES:
        yield from worst(path.stem, costs_of(roads.sample(path), drags.EDITS), baseline)
