"""Measures the road that Blender would render against the one that cars drive on.

It finds the objects by looking at the scene, and not by asking a track for its list.
"""

import bpy
import numpy as np
from mathutils.bvhtree import BVHTree

from support import scene
from support.scene import addon

MINE = "mine"  # on the user's copy of a generated object
DECORATED = "decorated"  # on a chunk that they have joined something else to
EDGE, WALL, RAIL = 1, 2, 3  # the slots after the deck's; the last has a cage's rails and hoops


def rendered(collection=None):
    collection = collection or bpy.context.scene.collection
    own = {obj for obj in collection.objects if not obj.hide_render}
    return own.union(*(rendered(child) for child in collection.children if not child.hide_render))


def road_objects():
    found = (obj for obj in rendered() if obj.type == "MESH" and MINE not in obj)
    return sorted((obj for obj in found if "momentum_figures" in obj.data), key=lambda o: o.name)


def triangles_of(obj, left_out=()):
    """With modifiers, in the world and in meters."""
    shown = obj.evaluated_get(bpy.context.evaluated_depsgraph_get())
    mesh, matrix = shown.to_mesh(), np.array(shown.matrix_world, dtype=np.float64)
    vertices = scene.array(mesh.vertices, "co", 3) @ matrix[:3, :3].T + matrix[:3, 3]
    corners = vertices[scene.array(mesh.loop_triangles, "vertices", 3, np.int32)]
    slots = scene.array(mesh.loop_triangles, "material_index", 1, np.int32)[:, 0]
    chosen = ~np.isin(slots, left_out)
    shown.to_mesh_clear()
    if DECORATED in obj and "momentum_figures" in obj.data:
        chosen[int(obj.data["momentum_figures"][1]) :] = False
    corners = corners[chosen]
    return corners * bpy.context.scene.unit_settings.scale_length


def driven_triangles(curve, left_out=()):
    """Built from nothing, with chunks that owe nothing to the objects in the scene."""
    mesh = scene.fresh_mesh(scene.fresh_track(curve, holds=()), 0)
    origin = addon("blender.base.curves").world_matrix(curve).translation
    return mesh.vertices[mesh.triangles[~np.isin(mesh.surfaces, left_out)]] + np.array(origin)


def area(triangles):
    sides = triangles[:, 1:] - triangles[:, :1]
    return np.linalg.norm(np.cross(sides[:, 0], sides[:, 1]), axis=1).sum() / 2


def farthest(triangles, surface):
    """The greatest distance from a surface of the middles of some 1,000 of these triangles."""
    corners = surface.reshape(-1, 3)
    faces = np.arange(len(corners)).reshape(-1, 3).tolist()
    tree = BVHTree.FromPolygons(corners.tolist(), faces, all_triangles=True)
    middles = triangles[:: max(len(triangles) // 1000, 1)].mean(axis=1)
    return max(tree.find_nearest(point)[3] for point in middles.tolist())


def is_cage(obj):
    return bool((scene.array(obj.data.polygons, "material_index", 1, np.int32) == RAIL).any())


def _drawn_and_driven(curves, left_out):
    nothing = np.empty((0, 3, 3))
    drawn = np.vstack([nothing, *(triangles_of(obj, left_out) for obj in road_objects())])
    return drawn, np.vstack([nothing, *(driven_triangles(curve, left_out) for curve in curves)])


def assert_one_road(slack=0.0, keeps_hoops=False):
    """Nothing is drawn off the course, none of it is missing, and none is drawn twice. `slack` is
    how far the user may have sculpted the deck; what they have made of the rest is up to them.
    A cage that they have changed keeps its hoops where they were, and cars do not ride on those."""
    curves = addon("blender.sync.tracks").scene_tracks(bpy.context.scene)
    left_out = (EDGE, WALL, RAIL) if slack else ()
    drawn, driven = _drawn_and_driven(curves, left_out)
    if not (len(drawn) and len(driven)):
        assert len(drawn) == len(driven)
        return
    reach = 2.5 * max(curve.momentum.tolerance for curve in curves) + 0.01 + slack
    seen, due = _drawn_and_driven(curves, (*left_out, RAIL)) if keeps_hoops else (drawn, driven)
    assert (off := farthest(seen, driven)) < reach, f"Road is drawn {off:.2f} m off the course"
    assert (off := farthest(due, drawn)) < reach, f"Road is missing for {off:.2f} m"
    ratio = area(seen) / area(due)
    assert abs(ratio - 1) < 0.01 + reach / 20, f"The road is drawn {ratio:.3f} times"
