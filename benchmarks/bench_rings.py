"""How many rings culling saves, against even spacing at the same measured error."""

from collections.abc import Iterator

import bpy
import numpy as np
from numpy.typing import NDArray
from timing import Result

from support import scene
from support.reference import distance_to_triangles

Floats = NDArray[np.float64]

# What a car sees of the default road: wall, deck and wall. Momentum splits the deck into lanes.
PLAIN = np.array([(-8, 1.5), (-8, 0), (8, 0), (8, 1.5)])
LANES = np.array([(-8, 1.5), *((x, 0) for x in (-8, -4, 0, 4, 8)), (8, 1.5)])


def run() -> Iterator[Result]:
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    curve = scene.make_track(scene.reference_curve("circuit-5km"))
    ribbon = scene.main_ribbon(curve)

    def surface(distances: Floats, section: Floats) -> Floats:
        return ribbon.at(ribbon.stations(distances)).place(section[None])

    def error(triangles: Floats, distances: Floats, section: Floats) -> float:
        """At the section's points, and halfway between them."""
        probes = surface(distances, np.vstack([section, (section[:-1] + section[1:]) / 2]))
        return float(distance_to_triangles(probes.reshape(-1, 3), triangles).max())

    def even_error(rings: int, section: Floats) -> float:
        """Only midway between rings, which can only favor even spacing."""
        distances = np.linspace(0, ribbon.length, 2 * rings + 1)
        grid = surface(distances[::2], section)
        a, b, c, d = grid[:-1, :-1], grid[:-1, 1:], grid[1:, 1:], grid[1:, :-1]
        return error(np.stack([a, b, c, a, c, d], 2).reshape(-1, 3, 3), distances[1::2], section)

    ours = error(scene.triangles(scene.chunks(curve)), np.arange(0, ribbon.length, 0.61), LANES)
    for name, section in (("a plain deck", PLAIN), ("the same lanes", LANES)):
        few, enough = 1000, 16_000
        while enough > 1.02 * few:
            rings = round((few * enough) ** 0.5)
            few, enough = (few, rings) if even_error(rings, section) <= ours else (rings, enough)
        work = f"Rings within {ours * 1000:.1f} mm, `circuit-5km`"
        yield Result(work, curve.momentum.stats.rings, f"Even spacing, {name}", few, "rings")
