"""Finds the changed objects that no longer show the road that cars drive on."""

from typing import NamedTuple

import bpy
import numpy as np
from mathutils import Matrix, Vector
from mathutils.bvhtree import BVHTree

from ....common.arrays import Floats, Ints, cross, norm, unit
from ....common.findings import MomentumError, some_of
from ....track.build import Track
from ....track.layers.mesher.mesh import RoadMesh
from ....track.layers.mesher.meshing import Detail
from ....track.profile.outline import Surface
from ...base import units
from ...base.curve_data import column
from ...base.curves import scene_matrix
from .. import ownership, stored_layers
from ..locations import CurveEdit
from . import placement, stamps
from .matching import wanted_of

MAX_STRAY = 1.0  # m; about as high as a car hovers
FACING = 0.3  # the least cosine between the deck and a face that stands for it
NAMED = 3  # objects in one message
SLIVER = 0.02  # m², twice the area of a triangle too small to look any certain way
SAME_PLACE = 0.01  # m


class Shown(NamedTuple):
    """What an object shows, in track space."""

    tree: BVHTree
    deck: Floats  # the vertices of its deck, but for those that were added


def require_as_driven(curve: bpy.types.Object, track: Track, edit: CurveEdit) -> None:
    """Refuses a road whose deck the user has taken far from where cars would drive."""
    listed = [link.object for link in stored_layers.road_level(curve, Detail.LOD0).links]
    if listed and set(bpy.context.scene.objects).isdisjoint(listed):
        raise MomentumError(
            "Its road is not in this scene; link the collection that holds the curve and its road"
        )
    if found := strays(curve, track, edit):
        names = some_of([obj.name for obj in found], NAMED)
        raise MomentumError(
            f"The deck of {names} was moved, reshaped or built on, and now differs by over "
            f"{MAX_STRAY:g} m from where cars drive. Undo that, or choose Renew Road from the "
            "track's menu"
        )


def strays(curve: bpy.types.Object, track: Track, edit: CurveEdit) -> list[bpy.types.Object]:
    level = stored_layers.road_level(curve, Detail.LOD0)
    wanted = wanted_of(level, track.chunks(), edit)
    chunks = dict(zip(wanted.keys, wanted.stretches, strict=True))
    # A script may have moved the curve, and not yet rebuilt.
    now, built_at = scene_matrix(curve).translation, Vector(curve.momentum.stats.origin)
    origins = [now] if now == built_at else [now, built_at]
    suspects = [
        obj
        for obj in level.objects()
        if stamps.key_of(obj) in chunks
        and (_is_reshaped(obj) or not any(placement.is_in_place(obj, each) for each in origins))
    ]
    fresh = level.layer.build([chunks[stamps.key_of(obj)] for obj in suspects], level.detail)
    return [
        obj
        for obj, mesh in zip(suspects, fresh, strict=True)
        if isinstance(mesh, RoadMesh)
        and not any(_stands_for(_shown_by(obj, origin), mesh) for origin in origins)
    ]


def _is_reshaped(obj: bpy.types.Object) -> bool:
    mesh = obj.data
    if obj.type != "MESH" or obj.modifiers or mesh.shape_keys or mesh.is_editmode:
        return True
    faces = mesh.get(stamps.FIGURES, stamps.NO_FIGURES)[1]
    return len(mesh.polygons) != faces or stamps.has_moved_vertices(
        mesh, stamps.read(mesh, ["position"])
    )


def _stands_for(shown: Shown, mesh: RoadMesh) -> bool:
    """Whether a face that looks the same way is near every part of a mesh's deck, none of the
    deck's vertices is far away, and nothing new stands in a car's way."""
    reach, built = MAX_STRAY + 2 * mesh.error, _tree(mesh.vertices, mesh.triangles)
    starts, along, ups = _deck_edges(mesh)
    middles = zip((starts + along / 2).tolist(), ups.tolist(), strict=True)
    if not all(_has_face_near(shown.tree, middle, up, reach) for middle, up in middles):
        return False
    # Above each edge, and short of its ends, where a wall may have been thickened.
    lifted, lengths = starts + along / 10 + ups * (reach + 0.1), norm(along) * 0.8
    for ray in zip(lifted.tolist(), unit(along).tolist(), lengths.tolist(), strict=True):
        if shown.tree.ray_cast(*ray)[0] is not None and built.ray_cast(*ray)[0] is None:
            return False
    return all(built.find_nearest(point, reach)[0] is not None for point in shown.deck.tolist())


def _has_face_near(tree: BVHTree, point: list[float], up: list[float], reach: float) -> bool:
    """One that looks that way. The nearest mostly does, and a fine mesh has thousands in reach."""
    nearest = tree.find_nearest(point, reach)[1]
    return nearest is not None and (
        nearest.dot(up) > FACING
        or any(normal.dot(up) > FACING for _, normal, *_ in tree.find_nearest_range(point, reach))
    )


def _deck_edges(mesh: RoadMesh) -> tuple[Floats, Floats, Floats]:
    """Where each starts, the way to its end, and which way its face looks. A cage is all deck."""
    is_deck = mesh.surfaces == Surface.DECK
    corners = mesh.vertices[mesh.triangles[is_deck if is_deck.any() else ~is_deck]]
    along = np.roll(corners, -1, axis=1) - corners
    normals = cross(along[:, 0], along[:, 1])
    is_whole = norm(normals) > SLIVER
    ups = unit(normals[is_whole]).repeat(3, axis=0)
    return corners[is_whole].reshape(-1, 3), along[is_whole].reshape(-1, 3), ups


def _shown_by(obj: bpy.types.Object, origin: Vector) -> Shown:
    evaluated = obj.evaluated_get(bpy.context.evaluated_depsgraph_get())
    mesh = evaluated.to_mesh()
    matrix = units.to_metres(Matrix.Translation(-origin) @ scene_matrix(obj))
    vertices = stamps.placed_vertices(mesh, matrix)
    triangles = column(mesh.loop_triangles, "vertices", 3).astype(np.int64)
    deck = np.unique(triangles[column(mesh.loop_triangles, "material_index") == Surface.DECK])
    evaluated.to_mesh_clear()
    step = -1 if matrix.is_negative else 1  # Blender draws a mirrored face the right way out
    own = deck[deck < len(stamps.built_vertices(obj.data))]
    return Shown(_tree(vertices, triangles[:, ::step]), vertices[own])


def _tree(vertices: Floats, triangles: Ints) -> BVHTree:
    return BVHTree.FromPolygons(vertices.tolist(), triangles.tolist(), all_triangles=True)


def separated_from(chunks: list[bpy.types.Object]) -> list[bpy.types.Object]:
    """The visible objects that hold faces which Separate has taken out of these chunks."""
    cut = {
        stamps.key_of(obj)
        for obj in chunks
        if len(obj.data.polygons) < obj.data.get(stamps.FIGURES, stamps.NO_FIGURES)[1]
    }
    others = set(bpy.context.scene.objects) - set(chunks) if cut else ()
    return [obj for obj in others if stamps.key_of(obj) in cut and obj.visible_get()]


def joined(deleted: list[bpy.types.Object]) -> list[bpy.types.Object]:
    """The objects that have taken in any of these, which Join then deleted. They may be another
    track's."""
    meshes = (obj for obj in deleted if obj.type == "MESH" and obj.data.vertices)
    middles = [vertices[len(vertices) // 2] for vertices in map(_world_vertices, meshes)]
    found = []
    for obj in bpy.context.scene.objects if middles else ():
        if obj.type == "MESH" and ownership.is_generated(obj):
            own = len(stamps.built_vertices(obj.data))
            if len(obj.data.vertices) > own:
                added = _world_vertices(obj)[own:]
                if any(norm(added - middle).min() < SAME_PLACE for middle in middles):
                    found.append(obj)
    return found


def _world_vertices(obj: bpy.types.Object) -> Floats:
    return stamps.placed_vertices(obj.data, units.to_metres(obj.matrix_world))
