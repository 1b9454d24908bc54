"""Compares what an object shows with the deck that cars drive on."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

import bpy
import numpy as np
from mathutils import Matrix, Vector
from mathutils.bvhtree import BVHTree

from ....common.arrays import Floats, Ints, cross, norm, ragged, segment_share, unit
from ....track.layers.mesher.mesh import RoadMesh
from ....track.profile.outline import Surface
from ...base import units
from ...base.curve_data import column, indices
from ...base.curves import scene_matrix
from . import stamps

MAX_STRAY = 1.0  # m; about as high as a car hovers
FACING = 0.3  # the least cosine between the deck and a face that stands for it
SLIVER = 0.02  # m², twice the area of a triangle too small to look any certain way
SPACING = 2.0  # m between the places that are looked at: less than a car's width
OVERHANG = 1.3  # m from the deck's edge, within which nothing is in a car's way
ON_DECK = 0.2  # m; a pipe's wall curves away by less than this over that distance
MOST_FACES = 2000  # of those that modifiers make, which are looked at

Hit = tuple[int, Vector]  # the number of a line, and where it meets something


class Instance(NamedTuple):
    """A mesh that an object's modifier places."""

    tree: BVHTree
    radius: float  # round the mesh's origin
    matrix: Matrix  # to the space of its owner


class Lines(NamedTuple):
    """Straight lines on or over a deck."""

    starts: Floats
    along: Floats  # from each start to its end
    ups: Floats


def instances_of(owners: list[bpy.types.Object]) -> dict[bpy.types.Object, list[Instance]]:
    found, shapes = defaultdict(list), {}
    wanted = {obj for obj in owners if obj.modifiers}
    for each in bpy.context.evaluated_depsgraph_get().object_instances if wanted else ():
        if each.is_instance and each.parent.original in wanted and each.object.type == "MESH":
            mesh = each.object.data
            if (address := mesh.as_pointer()) not in shapes:
                vertices = column(mesh.vertices, "co", 3)
                shapes[address] = _tree(vertices, _triangles(mesh)), norm(vertices).max(initial=0)
            matrix = each.parent.matrix_world.inverted_safe() @ each.matrix_world
            found[each.parent.original].append(Instance(*shapes[address], matrix))
    return found


def stands_for(
    obj: bpy.types.Object, instances: list[Instance], origin: Vector, road: RoadMesh
) -> bool:
    """Whether an object shows this deck and no other, with nothing new in a car's way. `origin` is
    that of track space."""
    matrix = units.to_meters(Matrix.Translation(-origin) @ scene_matrix(obj))
    vertices, triangles, faces = _shown_by(obj, matrix)
    shown, built = _tree(vertices, triangles), _tree(road.vertices, road.triangles)
    reach, deck = MAX_STRAY + 2 * road.error, _deck_of(road)
    own, kept = len(stamps.built_vertices(obj.data)), np.unique(faces)
    if any(built.find_nearest(point, reach)[0] is None for point in vertices[kept[kept < own]]):
        return False
    # In Blender 4.3, a sign that is joined to a chunk lands in the deck's slot.
    made = faces[:: len(faces) // MOST_FACES + 1] if len(obj.data.vertices) <= own else faces[:0]
    ridden = _tree(road.vertices, deck)
    if _is_second_deck(vertices[made], ridden, reach):
        return False
    # A wireframe is a way to show a deck, and not a hole in it.
    is_lattice = _area(vertices[triangles]) < _area(road.vertices[road.triangles]) / 2
    starts, along, ups = lines = _lines_on(road.vertices[deck], only_edges=is_lattice)
    if not all(_has_face_near(shown, point, up, reach) for point, up in _points_on(lines)):
        return False
    lift = ups * (reach + 0.1)
    way = Lines(starts + lift, along, ups)
    known = dict(_hits(built, way.starts, along))  # the lines that meet the road itself
    hits = chain(
        _hits(shown, way.starts, along), *(_instance_hits(each, matrix, way) for each in instances)
    )
    return not any(
        line not in known and _is_well_inside(ridden, point - Vector(lift[line]), Vector(ups[line]))
        for line, point in hits
    )


def _shown_by(obj: bpy.types.Object, matrix: Matrix) -> tuple[Floats, Ints, Ints]:
    """An object's vertices as it is displayed, its triangles, and those in the deck's slot."""
    evaluated = obj.evaluated_get(bpy.context.evaluated_depsgraph_get())
    mesh = evaluated.to_mesh()
    step = -1 if matrix.is_negative else 1  # Blender draws a mirrored face the right way out
    vertices, triangles = stamps.placed_vertices(mesh, matrix), _triangles(mesh)[:, ::step]
    deck = triangles[column(mesh.loop_triangles, "material_index") == Surface.DECK]
    evaluated.to_mesh_clear()
    return vertices, triangles, deck


def _deck_of(road: RoadMesh) -> Ints:
    """The triangles that cars ride on. A cage is all deck."""
    is_deck = road.surfaces == Surface.DECK
    triangles = road.triangles[is_deck if is_deck.any() else ~is_deck]
    return triangles[norm(_normals(road.vertices[triangles])) > SLIVER]


def _lines_on(corners: Floats, only_edges: bool) -> Lines:
    """The edges of these triangles, and lines that fill each, beside its longest edge."""
    along = np.roll(corners, -1, axis=1) - corners
    lengths, normals = norm(along), _normals(corners)
    counts = np.ones(lengths.shape, dtype=np.int64)
    if not only_edges:
        heights = norm(normals) / lengths.max(axis=1)
        counts[np.arange(len(counts)), lengths.argmax(axis=1)] = np.ceil(heights / SPACING)
    edges, shares = _steps(counts.ravel(), offset=0.0)
    starts, apexes = (np.roll(corners, by, axis=1).reshape(-1, 3)[edges] for by in (0, 1))
    ups = unit(normals)[edges // 3]
    return Lines(
        starts + (apexes - starts) * shares, along.reshape(-1, 3)[edges] * (1 - shares), ups
    )


def _points_on(lines: Lines) -> Iterator[tuple[list[float], list[float]]]:
    """Evenly spaced points on these lines, each with the deck's up there."""
    own, shares = _steps(np.ceil(norm(lines.along) / SPACING).astype(np.int64), offset=0.5)
    points = lines.starts[own] + lines.along[own] * shares
    return zip(points.tolist(), lines.ups[own].tolist(), strict=True)


def _steps(counts: Ints, offset: float) -> tuple[Ints, Floats]:
    """Divides each item into its count of steps. Gives each step's item, and its share of that."""
    own, numbers = ragged(counts)
    return own, ((numbers + offset) / counts[own])[:, None]


def _has_face_near(tree: BVHTree, point: list[float], up: list[float], reach: float) -> bool:
    """Whether a face within reach of a point looks along `up`. The nearest is tried first, since a
    fine mesh has thousands in reach."""
    nearest = tree.find_nearest(point, reach)[1]
    return nearest is not None and (
        nearest.dot(up) > FACING
        or any(normal.dot(up) > FACING for _, normal, *_ in tree.find_nearest_range(point, reach))
    )


def _is_second_deck(corners: Floats, deck: BVHTree, reach: float) -> bool:
    """Whether any of these faces is far from the deck and looks its way, as no underside does."""
    for middle, up in zip(
        corners.mean(axis=1).tolist(), unit(_normals(corners)).tolist(), strict=True
    ):
        _, normal, _, distance = deck.find_nearest(middle)
        if normal is not None and distance > reach and normal.dot(up) > FACING:
            return True
    return False


def _instance_hits(instance: Instance, to_track: Matrix, way: Lines) -> Iterator[Hit]:
    matrix = to_track @ instance.matrix
    radius = instance.radius * max(map(abs, matrix.to_scale()))
    if 2 * radius < MAX_STRAY:
        return
    offsets = np.array(matrix.translation) - way.starts
    shares = segment_share(offsets, way.along)
    near = np.flatnonzero(norm(offsets - way.along * shares[:, None]) < radius)
    inverse = np.array(matrix.inverted_safe())
    turn = inverse[:3, :3].T
    starts, along = way.starts[near] @ turn + inverse[:3, 3], way.along[near] @ turn
    for number, point in _hits(instance.tree, starts, along):
        yield near[number], matrix @ point


def _hits(tree: BVHTree, starts: Floats, along: Floats) -> Iterator[Hit]:
    rays = zip(starts.tolist(), unit(along).tolist(), norm(along).tolist(), strict=True)
    points = (tree.ray_cast(*ray)[0] for ray in rays)
    return ((number, point) for number, point in enumerate(points) if point is not None)


def _is_well_inside(deck: BVHTree, point: Vector, up: Vector) -> bool:
    """Whether there is deck all round a point on it. A post on a wall may overhang the edge."""
    one = up.orthogonal().normalized()
    sides = one, -one, up.cross(one), one.cross(up)
    return all(deck.find_nearest(point + side * OVERHANG, ON_DECK)[0] is not None for side in sides)


def _normals(corners: Floats) -> Floats:
    """The normals of triangles, each twice as long as its triangle's area."""
    return cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])


def _area(corners: Floats) -> float:
    return float(norm(_normals(corners)).sum() / 2)


def _triangles(mesh: bpy.types.Mesh) -> Ints:
    return indices(mesh.loop_triangles, "vertices", 3)


def _tree(vertices: Floats, triangles: Ints) -> BVHTree:
    return BVHTree.FromPolygons(vertices.tolist(), triangles.tolist(), all_triangles=True)
