"""Sources for modules, and measurements of the copies that Blender shows.

Every source has its own X and Y in `UVMap` and its Z in `Height`, so each bent vertex can say
where it came from.
"""

from typing import NamedTuple

import bmesh
import bpy
import numpy as np
from mathutils.kdtree import KDTree

from support import scene
from support.scene import addon, make_track, point_curve


def section_of(curve, start, end, **settings):
    section = addon("blender.edit.sections").add_section(curve, 0, start, end)
    for name, value in settings.items():
        setattr(section, name, value)
    return section


def straight(length=400, points=5):
    return make_track(point_curve([(0, y, 0) for y in np.linspace(0, length, points)], "BEZIER"))


def ring(radius=120):
    angles = np.linspace(0, 2 * np.pi, 8, endpoint=False)
    points = [(radius * np.cos(a), radius * np.sin(a), 0) for a in angles]
    return make_track(point_curve(points, "BEZIER", closed=True))


def sheet(name="Deck", section=((-8, 0), (8, 0)), length=8.0, slices=1, triangles=False):
    """A smooth sheet whose cross-section is these (x, z) points, from left to right."""
    count = len(section)
    points = [(x, y, z) for y in np.linspace(0, length, slices + 1) for x, z in section]
    corners = (row * count + k for row in range(slices) for k in range(count - 1))
    mesh = bpy.data.meshes.new(name)
    mesh.from_pydata(points, [], [(a, a + 1, a + count + 1, a + count) for a in corners])
    if triangles:
        editable = bmesh.new()
        editable.from_mesh(mesh)
        bmesh.ops.triangulate(editable, faces=editable.faces[:])
        editable.to_mesh(mesh)
    mesh.shade_smooth()
    places = np.array(points)[[loop.vertex_index for loop in mesh.loops]]
    for uv_name, values in (("UVMap", places[:, :2]), ("Height", places[:, [2, 2]])):
        mesh.uv_layers.new(name=uv_name).uv.foreach_set("vector", values.ravel())
    obj = bpy.data.objects.new(name, mesh)
    bpy.context.scene.collection.objects.link(obj)
    return obj


def dense_deck(name="Deck"):
    """2,000 triangles, 16 m by 8 m, with shallow ribs."""
    section = [(x, 0.05 * (k % 2)) for k, x in enumerate(np.linspace(-8, 8, 41))]
    return sheet(name, section, slices=25, triangles=True)


def barrier(name="Barrier", length=4.0):
    return sheet(name, ((0, 0), (0.2, 1.2), (0.6, 1.2)), length)


def add(curve, source, side="DECK", **settings):
    scene.activate(curve)
    assert bpy.ops.momentum.add_module(source=source.name, side=side) == {"FINISHED"}
    module = curve.momentum.modules[-1]
    change(module, **settings)
    return module


def change(module, **settings):
    for name, value in settings.items():
        setattr(module, name, value)
    scene.activate(module.id_data)
    bpy.ops.momentum.rebuild()


def objects_of(module):
    return [link.object for link in module.objects]


def meshes_of(module):
    depsgraph = bpy.context.evaluated_depsgraph_get()
    return [obj.evaluated_get(depsgraph) for obj in objects_of(module)]


class Corners(NamedTuple):
    """A row for each face corner."""

    place: np.ndarray  # in the world
    normal: np.ndarray
    source: np.ndarray  # where it was modeled

    def where(self, chosen):
        return Corners(*(values[chosen] for values in self))


def corners_in(objects):
    found = [[np.empty((0, 3))] * 3]
    for obj in (obj for obj in objects if obj.data.loops):
        mesh, matrix = obj.data, np.array(obj.matrix_world, dtype=np.float64)
        vertices = scene.array(mesh.vertices, "co", 3) @ matrix[:3, :3].T + matrix[:3, 3]
        place = vertices[scene.array(mesh.loops, "vertex_index", 1, np.int32).ravel()]
        xy, z = (scene.array(uv.uv, "vector", 2) for uv in mesh.uv_layers[:2])
        normal = scene.array(mesh.corner_normals, "vector", 3) @ matrix[:3, :3].T
        found.append([place, normal, np.column_stack([xy, z[:, 0]])])
    return Corners(*(np.vstack(each).astype(np.float64) for each in zip(*found, strict=True)))


def corners_of(module):
    return corners_in(meshes_of(module))


def triangles_of(module):
    """(triangles, 3, 3), about the track's origin."""
    meshes = [obj.data for obj in meshes_of(module)]
    index = (scene.array(mesh.loop_triangles, "vertices", 3, np.int32) for mesh in meshes)
    found = [scene.array(m.vertices, "co", 3)[own] for m, own in zip(meshes, index, strict=True)]
    return np.vstack(found).astype(np.float64)


def nearest(points, others):
    """The distance from each point to the nearest of the others, and which that is."""
    tree = KDTree(len(others))
    for index, point in enumerate(others.tolist()):
        tree.insert(point, index)
    tree.balance()
    index = np.array([tree.find(point)[1] for point in points.tolist()], dtype=int)
    return np.linalg.norm(points - others[index], axis=1), index


def seams(corners, length):
    """For each corner at a copy's start or end: the gap to the next copy, the angle in degrees
    between their normals, and its place."""
    starts, ends = (corners.where(np.abs(corners.source[:, 1] - y) < 1e-4) for y in (0, length))
    found = []
    for own, other in ((starts, ends), (ends, starts)):
        gap, index = nearest(own.place, other.place)
        cosine = (own.normal * other.normal[index]).sum(axis=1).clip(-1, 1)
        found.append((gap, np.degrees(np.arccos(cosine)), own.place))
    return [np.concatenate(each) for each in zip(*found, strict=True)]


def on_road(path, points):
    """Meters along a path, to the right and up, and the half-width there. It finds the plane
    across the road that holds each point."""
    along = path.distance[nearest(points, path.position)[1]]

    def at(values):
        wanted = along % path.length if getattr(path, "closed", False) else along
        columns = values.reshape(len(values), -1).T
        return np.column_stack([np.interp(wanted, path.distance, each) for each in columns])

    for _ in range(25):
        along = along + 0.7 * ((points - at(path.position)) * at(path.forward)).sum(axis=1)
    offset = points - at(path.position)
    right, up = ((offset * at(axis)).sum(axis=1) for axis in (path.binormal, path.up))
    return along, right, up, at(path.width)[:, 0] / 2
