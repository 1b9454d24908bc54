"""Dressing a track, and dragging a point of a dressed one, against the bare road."""

from collections.abc import Iterator
from itertools import count
from statistics import median

import bpy
from roads import fresh
from timing import Result, timed

from support import scene, world

THEMES = ("CITY", "COAST", "ORBIT")
ROUNDS = 3


def time_drag(curve: bpy.types.Object) -> tuple[float, float]:
    """A step of a drag, as the live rebuild takes it; and catching up once the drag is over."""
    live, turn = scene.addon("blender.sync.live"), count()

    def step() -> None:
        point = curve.data.splines[0].bezier_points[next(turn) % 22]
        for name in ("handle_left", "handle_right", "co"):
            getattr(point, name).z += 1
        bpy.context.view_layer.update()
        live.follow_drag(curve, may_create=False)
        bpy.context.view_layer.update()

    def catch_up() -> None:
        live.follow(curve, may_create=False)
        bpy.context.view_layer.update()

    return timed(step, 44), timed(catch_up, 3, prepare=step)


def one_round(name: str, theme: str) -> tuple[float, ...]:
    def dress() -> None:
        bpy.ops.momentum.dress(theme=theme, seed=1)
        bpy.context.view_layer.update()

    curve = fresh(name)
    build, bare = timed(bpy.ops.momentum.make_track, 1), time_drag(curve)[0]
    dressing = timed(dress, 1)
    shown = [obj for obj in bpy.context.scene.objects if obj.visible_get()]
    triangles = sum(len(corners) for *_, corners in world.copies(*shown))
    return build, bare, dressing, *time_drag(curve), triangles


def run() -> Iterator[Result]:
    for theme in THEMES:
        rounds = [[one_round(f"circuit-{km}km", theme) for km in (5, 50)] for _ in range(ROUNDS)]
        short, long = ([*map(median, zip(*own, strict=True))] for own in zip(*rounds, strict=True))
        build, bare, dressing, drag, pause, triangles = short
        title = theme.title()
        yield Result(f"{title}: Dress, 5 km", dressing, "Full build, bare", build)
        yield Result(f"{title}: Dress, 50 km", long[2], "Our own 5 km", dressing)
        yield Result(f"{title}: drag a point, 5 km", drag, "The same, bare", bare)
        yield Result(f"{title}: drag a point, 50 km", long[3], "Our own 5 km", drag)
        yield Result(f"{title}: catch up after the drag, 5 km", pause, "Full build, bare", build)
        yield Result(f"{title}: triangles, 5 km", triangles / 1e3, "The limit", 1e3, "thousand")
