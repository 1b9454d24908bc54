"""Fitting hills to a road, against Blender's Shrinkwrap modifier projecting the same vertices."""

from collections.abc import Iterator
from itertools import count

import bpy
from roads import fresh
from timing import Result, timed

from support import scene, terrain

STOCK = "Shrinkwrap on to the joined road"


def costs(name: str, side: int) -> tuple[float, float, float]:
    """Of a fit, of a rebuild with nothing to fit, and of the modifier."""
    curve, turn = scene.make_track(fresh(name)), count()
    level = terrain.read(curve).main.position[:, 2].mean()
    ground = terrain.grid_under(curve, lambda x, y: level + terrain.waves(35)(x, y), count=side)

    def nudge() -> None:
        ground.location.z = 0.01 * next(turn)

    def fit() -> None:
        bpy.ops.momentum.fit_terrain(terrain=ground.name)
        bpy.context.view_layer.update()

    ours, unchanged = timed(fit, 3, nudge), timed(bpy.ops.momentum.rebuild, 5)
    bpy.ops.momentum.remove_terrain()
    corners = scene.triangles(scene.chunks(curve)).reshape(-1, 3).tolist()
    road = bpy.data.meshes.new("Road")
    road.from_pydata(corners, [], [(n, n + 1, n + 2) for n in range(0, len(corners), 3)])
    wrap = ground.modifiers.new("Shrinkwrap", "SHRINKWRAP")
    wrap.target, wrap.wrap_method = bpy.data.objects.new("Road", road), "PROJECT"
    wrap.use_project_z = wrap.use_negative_direction = True
    return ours, unchanged, timed(bpy.context.view_layer.update, 3, nudge)


def run() -> Iterator[Result]:
    for name, side in (("circuit-5km", 200), ("circuit-5km", 500), ("circuit-50km", 500)):
        ours, unchanged, stock = costs(name, side)
        yield Result(f"Fit {side**2:,} vertices to `{name}`", ours, STOCK, stock)
        yield Result("Rebuild with the fit unchanged", unchanged, STOCK, stock)
