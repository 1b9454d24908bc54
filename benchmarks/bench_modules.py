"""Editing a road made of a module of 2,000 triangles, against Array and Curve modifiers."""

from collections.abc import Iterator
from itertools import count
from statistics import median

import bpy
from bench_build import time_edits
from roads import fresh
from timing import Result, timed

from support import modules, scene

STOCK = "Array and Curve modifiers"
ROUNDS = 3


def stock_edit(name: str) -> float:
    curve, source = fresh(name), modules.dense_deck()
    array, bend = (source.modifiers.new(kind, kind) for kind in ("ARRAY", "CURVE"))
    array.fit_type, array.curve, array.relative_offset_displace = "FIT_CURVE", curve, (0, 1, 0)
    bend.object, bend.deform_axis = curve, "POS_Y"
    return time_edits(curve, follow=False, times=22)


def our_costs(name: str) -> tuple[float, float, float]:
    """Of adding the module, of moving a point, and of moving a vertex of the source."""
    curve, source, turn = scene.make_track(fresh(name)), modules.dense_deck(), count()

    def add() -> None:
        modules.add(curve, source)
        bpy.context.view_layer.update()

    def model() -> None:
        source.data.vertices[500 + next(turn)].co.z = 0.02
        bpy.ops.momentum.rebuild()
        bpy.context.view_layer.update()

    return timed(add, 1), time_edits(curve, follow=True), timed(model, 3)


def run() -> Iterator[Result]:
    for name in ("circuit-5km", "circuit-50km"):
        rounds = [(stock_edit(name), *our_costs(name)) for _ in range(ROUNDS)]
        stock, adding, edit, modeling = map(median, zip(*rounds, strict=True))
        yield Result(f"Move one point, `{name}`", edit, STOCK, stock)
        yield Result("Move a vertex of the source", modeling, STOCK, stock)
        yield Result("Add the module", adding, STOCK, stock)
