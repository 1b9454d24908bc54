"""Finds the changed objects that no longer show the road that cars drive on."""

from collections.abc import Iterator
from typing import NamedTuple

import bpy
import numpy as np
from mathutils import Matrix, Vector
from mathutils.bvhtree import BVHTree

from ....common.arrays import Floats, Ints, cross, norm, unit
from ....common.findings import MomentumError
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
from .inspection import is_worked_on
from .matching import Matching, wanted_of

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
    if found := strays(curve, track, edit):
        names = ", ".join(obj.name for obj in found[:NAMED])
        names += f" and {len(found) - NAMED} more" * (len(found) > NAMED)
        raise MomentumError(
            f"The deck of {names} was moved, reshaped or cut away, and is now over {MAX_STRAY:g} m "
            "from where cars drive. Undo that, or choose Renew Road from the track's menu"
        )


def strays(curve: bpy.types.Object, track: Track, edit: CurveEdit) -> list[bpy.types.Object]:
    level = stored_layers.road_level(curve, Detail.LOD0)
    wanted = wanted_of(level, track.chunks(), edit)
    chunks = dict(zip(wanted.keys, wanted.stretches, strict=True))
    # A script may have moved the curve, and not yet rebuilt.
    origins = [scene_matrix(curve).translation, Vector(curve.momentum.stats.origin)]
    suspects = [
        obj
        for obj in level.objects()
        if stamps.key_of(obj) in chunks
        and (is_worked_on(obj) or not any(placement.is_in_place(obj, each) for each in origins))
    ]
    fresh = level.layer.build([chunks[stamps.key_of(obj)] for obj in suspects], level.detail)
    return [
        obj
        for obj, mesh in zip(suspects, fresh, strict=True)
        if isinstance(mesh, RoadMesh)
        and not any(_stands_for(_shown_by(obj, origin), mesh) for origin in origins)
    ]


def _stands_for(shown: Shown, mesh: RoadMesh) -> bool:
    """Whether a face that looks the same way is near every part of a mesh's deck, and no vertex
    of the deck has been taken far away. What the user has added may be anywhere."""
    reach, built = MAX_STRAY + 2 * mesh.error, _tree(mesh.vertices, mesh.triangles)
    near = shown.tree.find_nearest_range
    return all(
        any(normal.dot(up) > FACING for _, normal, *_ in near(point, reach))
        for point, up in _deck(mesh)
    ) and all(built.find_nearest(point, reach)[0] is not None for point in shown.deck.tolist())


def _deck(mesh: RoadMesh) -> Iterator[tuple[Floats, Floats]]:
    """The middle of each edge of the deck, and which way its face looks. A cage is all deck."""
    is_deck = mesh.surfaces == Surface.DECK
    corners = mesh.vertices[mesh.triangles[is_deck if is_deck.any() else ~is_deck]]
    normals = cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    is_whole = norm(normals) > SLIVER
    middles = (corners + np.roll(corners, 1, axis=1))[is_whole].reshape(-1, 3) / 2
    return zip(middles.tolist(), unit(normals[is_whole]).repeat(3, axis=0).tolist(), strict=True)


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


def joined(matching: Matching) -> list[bpy.types.Object]:
    """The objects that have taken in the road of others, which Join then deleted. They may be
    another track's."""
    level, wanted = matching.level, matching.wanted
    grown = [
        obj
        for obj in bpy.context.scene.objects
        if obj.type == "MESH"
        and ownership.is_generated(obj)
        and len(obj.data.vertices) > len(stamps.built_vertices(obj.data))
    ]
    if not grown or level.layer.is_instanced:
        return []
    origin = Vector(level.curve.momentum.stats.origin)
    missing = level.layer.build(
        [wanted.stretches[number] for number in matching.free], level.detail
    )
    middles = [
        mesh.vertices[len(mesh.vertices) // 2].tolist()
        for mesh in missing
        if isinstance(mesh, RoadMesh) and len(mesh.vertices)
    ]
    trees = {obj: _shown_by(obj, origin).tree for obj in grown}
    return [
        obj
        for obj, tree in trees.items()
        if any(tree.find_nearest(point, SAME_PLACE)[0] is not None for point in middles)
    ]
