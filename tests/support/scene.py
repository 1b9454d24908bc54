"""Builds and measures things inside Blender, as a script that uses Momentum would."""

import importlib
from functools import lru_cache

import bpy
import numpy as np
from mathutils.bvhtree import BVHTree

from support import reference

PACKAGE = "bl_ext.user_default.momentum"
_fresh_tracks = {}


def addon(module):
    return importlib.import_module(f"{PACKAGE}.momentum_addon.{module}")


def momentum(*words):
    """The command line. Returns its exit status."""
    return addon("cli.main").main([str(word) for word in words])


def activate(obj):
    for other in bpy.context.selected_objects:
        other.select_set(False)
    obj.select_set(True)
    bpy.context.view_layer.objects.active = obj
    return obj


def empty_curve(name="Track"):
    obj = bpy.data.objects.new(name, bpy.data.curves.new(name, "CURVE"))
    obj.data.dimensions = "3D"
    bpy.context.collection.objects.link(obj)
    return activate(obj)


def reference_curve(name):
    return add_spline(empty_curve(name), reference.load(name))


def add_spline(obj, data):
    spline = obj.data.splines.new("BEZIER")
    spline.use_cyclic_u = data.pop("cyclic")
    spline.bezier_points.add(len(data["co"]) - 1)
    for key, values in data.items():
        spline.bezier_points.foreach_set(key, values.ravel())
    return obj


def point_curve(points, kind="POLY", closed=False, obj=None):
    obj = obj or empty_curve()
    spline = obj.data.splines.new(kind)
    if kind == "BEZIER":
        spline.bezier_points.add(len(points) - 1)
        for point, co in zip(spline.bezier_points, points, strict=True):
            point.co = co
            point.handle_left_type = point.handle_right_type = "AUTO"
    else:
        spline.points.add(len(points) - 1)
        for point, co in zip(spline.points, points, strict=True):
            point.co = (*co, 1.0)[:4]
    spline.use_cyclic_u = closed
    return obj


def make_track(obj):
    activate(obj)
    assert bpy.ops.momentum.make_track() == {"FINISHED"}
    return obj


def chunks(curve):
    return addon("blender.sync.stored_layers").chunk_objects(curve)


def mark(objects):
    """Hides a vertex of each, which is no work of the user's, and goes if the mesh is rewritten."""
    for obj in objects:
        obj.data.vertices[0].hide = True


def is_marked(obj):
    return obj.data.vertices[0].hide


def main_ribbon(curve):
    return addon("blender.sync.tracks").evaluate(curve).main


def array(collection, name, size, dtype=np.float32):
    values = np.empty(len(collection) * size, dtype)
    collection.foreach_get(name, values)
    return values.reshape(-1, size)


def in_order(triangles):
    """Their order in a mesh means nothing, and differs between Blender versions."""
    return triangles[np.lexsort(triangles.T)]


def _matrix_of(obj):
    """Blender does not work it out for a hidden object."""
    if obj.visible_get():
        return obj.matrix_world
    if obj.parent:
        return _matrix_of(obj.parent) @ obj.matrix_parent_inverse @ obj.matrix_basis
    return obj.matrix_basis


def triangles(objects):
    """World-space corners, as Blender itself triangulates: (triangles, 3, 3)."""
    bpy.context.view_layer.update()
    found = []
    for obj in objects:
        matrix = np.array(_matrix_of(obj), dtype=np.float64)
        vertices = array(obj.data.vertices, "co", 3) @ matrix[:3, :3].T + matrix[:3, 3]
        found.append(vertices[in_order(array(obj.data.loop_triangles, "vertices", 3, np.int32))])
    return np.vstack(found)


def tree_of(objects):
    corners = triangles(objects).reshape(-1, 3)
    return BVHTree.FromPolygons(corners.tolist(), np.arange(len(corners)).reshape(-1, 3).tolist())


def census():
    kinds = ("objects", "meshes", "curves", "materials", "collections", "images", "scenes")
    return {kind: sorted(getattr(bpy.data, kind).keys()) for kind in kinds}


def select_points(curve, *indices, spline=0):
    for number, each in enumerate(curve.data.splines):
        for index, point in enumerate(each.bezier_points):
            point.select_control_point = number == spline and index in indices
            point.select_left_handle = point.select_right_handle = point.select_control_point
        for index, point in enumerate(each.points):
            point.select = number == spline and index in indices


def fresh_track(curve, holds=None):
    """Built with nothing from earlier builds. The same inputs are not built twice."""
    recipes, curves = addon("blender.sync.stored_settings"), addon("blender.base.curves")
    splines, settings = curves.read_splines(curve), recipes.read_settings(curve)
    parts = (settings, recipes.read_sections(curve), recipes.read_splits(curve))
    if holds is None:
        holds = addon("blender.sync.objects.matching").read_holds(curve)
    key = (*(spline.key for spline in splines), parts, holds)
    if key not in _fresh_tracks:
        for old in list(_fresh_tracks)[:-12]:
            del _fresh_tracks[old]
        _fresh_tracks[key] = addon("track.build").build_track(splines, *parts, holds=holds)
    return _fresh_tracks[key]


@lru_cache(maxsize=24)
def fresh_mesh(track, detail):
    meshing = addon("track.layers.mesher.meshing")
    meshes = meshing.build_meshes(track.chunks(), meshing.Detail(detail))
    return addon("track.layers.mesher.mesh").join(meshes)


def road_is_current(curve, detail=0):
    """Whether the chunk objects hold what a build from nothing gives."""
    mesh = fresh_mesh(fresh_track(curve), detail)
    objects = addon("blender.sync.stored_layers").chunk_objects(curve, detail)
    if not (len(mesh.vertices) and objects):
        return not len(mesh.vertices) and not any(obj.data.vertices for obj in objects)
    unit = bpy.context.scene.unit_settings.scale_length
    wanted = mesh.vertices[in_order(mesh.triangles)] + curve.matrix_world.translation * unit
    built = triangles(objects) * unit
    if any(" " in obj.data["momentum_digest"] for obj in objects):  # packed, in any order
        built, wanted = (np.sort(each, axis=0) for each in (built, wanted))
    return built.shape == wanted.shape and np.allclose(built, wanted, rtol=0, atol=1e-3)


def run_timers():
    """They do not fire in the background, so this is what a moment's pause does there."""
    live, go_on = addon("blender.sync.live"), addon("blender.sync.events.history").go_on
    tick = addon("blender.check.checks")._tick
    for timer in (go_on, live.catch_up, live.catch_up_fully, tick, live.finish_stamps) * 2:
        bpy.context.view_layer.update()
        if bpy.app.timers.is_registered(timer):
            bpy.app.timers.unregister(timer)
            if timer() is not None and not bpy.app.timers.is_registered(timer):
                bpy.app.timers.register(timer)
