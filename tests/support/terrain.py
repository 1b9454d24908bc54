"""Terrains for tests in Blender, and rays that measure them against the road."""

from typing import NamedTuple

import bpy
import numpy as np
from mathutils.bvhtree import BVHTree

from support import scene
from support.scene import addon

HEADROOM = 7.0  # m


def waves(height, length=90.0):
    return lambda x, y: height * np.sin(x / length + 0.3) * np.cos(y / length / 1.3 + 1)


def ridge(height, at, width=90.0):
    """Across a road that runs north."""
    return lambda x, y: height * np.exp(-(((y - at + 0.2 * x) / width) ** 2))


def grid(heights, low, high, counts, name="Ground"):
    """`counts` is the number of vertices to a side, or along X and along Y."""
    columns, rows = np.broadcast_to(counts, 2)
    x, y = np.meshgrid(np.linspace(low[0], high[0], columns), np.linspace(low[1], high[1], rows))
    first = np.arange(columns * rows).reshape(rows, columns)[:-1, :-1].reshape(-1, 1)
    corners = (first + np.array([0, 1, columns + 1, columns])).ravel()
    vertices = np.column_stack([x.ravel(), y.ravel(), (heights(x, y) + 0 * x).ravel()])
    land = addon("track.terrain.land").Land(vertices, corners, np.arange(0, len(corners), 4))
    obj = bpy.data.objects.new(name, addon("blender.world.terrain").mesh_of(land))
    bpy.context.scene.collection.objects.link(obj)
    return obj


def grid_under(curve, heights, cell=None, count=None, border=90.0):
    origin = np.array(addon("blender.base.curves").world_matrix(curve).translation)
    road = np.vstack([path.position for path in read(curve).paths]) + origin
    low, high = road.min(axis=0)[:2] - border, road.max(axis=0)[:2] + border
    return grid(heights, low, high, count or ((high - low) / cell).astype(int) + 2)


def read(curve):
    return addon("blender.sync.tracks").read(curve)


def fit(curve, ground, **settings):
    scene.activate(curve)
    assert bpy.ops.momentum.fit_terrain(terrain=ground.name) == {"FINISHED"}
    item = curve.momentum.terrains[curve.momentum.active_terrain]
    for name, value in settings.items():
        setattr(item, name, value)
    if settings:
        bpy.ops.momentum.rebuild()
    return item


def shown(obj):
    """Its vertices as they are displayed, in its own space."""
    with addon("blender.base.modifiers").evaluated(obj) as seen:
        return scene.array(seen.data.vertices, "co", 3)


class Rays:
    """On an object as it is displayed now, in the world's meters."""

    def __init__(self, obj, near=None):
        """It is quicker with `near`: the only points, give or take 40 m, that will be asked for."""
        unit = bpy.context.scene.unit_settings.scale_length
        with addon("blender.base.modifiers").evaluated(obj) as seen:
            matrix, mesh = np.array(seen.matrix_world, dtype=np.float64) * unit, seen.data
            vertices = scene.array(mesh.vertices, "co", 3) @ matrix[:3, :3].T + matrix[:3, 3]
            corners = scene.array(mesh.attributes[".corner_vert"].data, "value", 1, np.int32)
            triangles = corners[scene.array(mesh.loop_triangles, "loops", 3, np.uint32), 0]
        if near is not None:
            cells = [np.floor(each[:, :2] / 40) @ (1, 1e4) for each in (vertices, near)]
            around = np.unique(cells[1])[:, None, None] + np.add.outer((-1, 0, 1), (-1e4, 0, 1e4))
            triangles = triangles[np.isin(cells[0], around)[triangles].any(axis=1)]
        used, triangles = np.unique(triangles, return_inverse=True)
        self.tree = BVHTree.FromPolygons(vertices[used].tolist(), triangles.reshape(-1, 3).tolist())

    def distances(self, points, ways):
        """Infinite where a ray meets nothing."""
        rays = zip(points.tolist(), np.broadcast_to(ways, points.shape).tolist(), strict=True)
        found = (self.tree.ray_cast(point, way)[3] for point, way in rays)
        return np.array([np.inf if each is None else each for each in found])

    def heights(self, points):
        return 2000 - self.distances(points * (1, 1, 0) + (0, 0, 2000), (0, 0, -1))


class Deck(NamedTuple):
    """Points on the roads of a track, (places, across, xyz), in the world's meters."""

    points: np.ndarray
    normals: np.ndarray
    is_joined: np.ndarray  # to the next place


def deck_of(curve, every=2):
    origin = np.array(addon("blender.base.curves").world_matrix(curve).translation)
    parts = []
    for path in read(curve).paths:
        spans = np.flatnonzero(path.profile_index >= 0)[::every]
        points, normals = addon("track.placing").surface(path, spans, np.linspace(-1, 1, 5))
        parts.append((points + origin, normals, np.append(np.diff(spans) == every, False)))
    return Deck(*map(np.concatenate, zip(*parts, strict=True)))


def intrusions(rays, deck, headroom=HEADROOM):
    """Where ground pokes through the deck, or crosses the space over it, up or along the road."""
    points, normals = deck.points.reshape(-1, 3), deck.normals.reshape(-1, 3)
    found = [points[rays.distances(points - 0.05 * normals, normals) < headroom]]
    for height in (0.0, headroom / 2, headroom - 0.1):
        line = deck.points + height * deck.normals
        starts = line[deck.is_joined].reshape(-1, 3)
        ways = line[1:][deck.is_joined[:-1]].reshape(-1, 3) - starts
        found.append(starts[rays.distances(starts, ways) < np.linalg.norm(ways, axis=1)])
    return np.vstack(found)


def drops(rays, deck):
    """From each point of the deck straight down to the ground: (places, across)."""
    return rays.distances(deck.points.reshape(-1, 3), (0, 0, -1)).reshape(len(deck.points), -1)


def cover(rays, deck):
    """How far the ground's top is above each point of the deck: (places, across)."""
    return rays.heights(deck.points.reshape(-1, 3)).reshape(-1, 5) - deck.points[..., 2]


def assert_clear(curve, ground, headroom=HEADROOM):
    """Nothing is in the way, and the road is under ground only where it has a floor."""
    rays, deck = Rays(ground), deck_of(curve)
    assert not len(found := intrusions(rays, deck, headroom)), found[:3]
    is_buried = (cover(rays, deck) > 0)[:, 2] & (deck.normals[:, 2, 2] > 0.7)
    assert np.isfinite(drops(rays, deck)[is_buried, 2]).all()


def checked(curve):
    course = addon("blender.course.courses").read_course(bpy.context.scene, curve)
    return addon("analysis.checks.check").check_course(course)
