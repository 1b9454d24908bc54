"""Drawing, inserting, reversing and mirroring, against a full build of the same road."""

from collections.abc import Iterator
from functools import partial

import bpy
import numpy as np
from bench_build import time_edits
from roads import fresh
from timing import Result, timed

from support import scene

BUILD = "A full build"
TURN = np.linspace(0, 2 * np.pi, 300)


def track(name: str) -> bpy.types.Object:
    return scene.make_track(fresh(name))


def select_neighbors(name: str) -> None:
    for number, point in enumerate(track(name).data.splines[0].bezier_points):
        point.select_control_point = number in (4, 5)
    bpy.ops.object.mode_set(mode="EDIT")


def draw_eight(**options: object) -> None:
    places = np.column_stack([800 * np.sin(TURN + 1), 400 * np.sin(2 * TURN + 2)]).tolist()
    bpy.ops.momentum.draw_track(stroke=[{"name": "", "position": p} for p in places], **options)


def empty() -> None:
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)


def time_edit_at_crossing(is_marked: bool) -> float:
    empty()
    draw_eight(use_bridges=False)
    if is_marked:
        bpy.ops.momentum.mark_crossing()
    point = min(bpy.context.object.data.splines[0].bezier_points, key=lambda p: p.co.length)

    def edit() -> None:
        for name in ("handle_left", "handle_right", "co"):
            getattr(point, name).x += 0.5
        bpy.ops.momentum.rebuild()
        bpy.context.view_layer.update()

    return timed(edit, 21)


def run() -> Iterator[Result]:
    ops, builds = bpy.ops.momentum, []
    for name in ("circuit-5km", "circuit-50km"):
        builds.append(build := timed(ops.make_track, 3, partial(fresh, name)))
        for kind in ("LOOP", "JUMP"):
            cost = timed(partial(ops.insert_piece, kind=kind), 3, partial(select_neighbors, name))
            yield Result(f"Insert a {kind.lower()}, `{name}`", cost, BUILD, build)
        for label, operator in (("Reverse", ops.reverse), ("Mirror", ops.mirror)):
            cost = timed(operator, 3, partial(track, name))
            yield Result(f"{label} `{name}`", cost, BUILD, build)
    yield Result("Draw Track, 5 km", timed(draw_eight, 3, empty), BUILD, builds[0])
    marked, unmarked = map(time_edit_at_crossing, (True, False))
    yield Result("Move a point at a crossing", marked, "The same, unmarked", unmarked)
    curve = track("circuit-5km")
    level, curve.momentum.orientation = time_edits(curve, follow=True), "CURVE"
    curve.data.twist_mode = "Z_UP"
    yield Result("Move a point, As the Curve", time_edits(curve, follow=True), "Automatic", level)
