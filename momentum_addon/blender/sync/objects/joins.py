"""Finds what Blender's Join and Separate have made of a track's objects."""

import bpy
import numpy as np

from ....common.arrays import Floats, norm
from ...base import units
from ...properties.fields import with_settings
from .. import ownership, stored_layers
from . import stamps

SAME_PLACE = 0.01  # m


def separated_from(chunks: list[bpy.types.Object]) -> list[bpy.types.Object]:
    """The visible objects that hold faces which Separate has taken out of these chunks."""
    cut = {stamps.lineage(obj.data) for obj in chunks if _lacks_faces(obj)}
    everything = bpy.context.scene.objects if cut else ()
    found = [obj for obj in everything if _lacks_faces(obj) and stamps.lineage(obj.data) in cut]
    tracks = with_settings(everything)
    listed = {obj for curve in tracks for obj in stored_layers.generated_objects(curve)}
    return [obj for obj in found if obj not in listed and obj.visible_get()]


def is_part_of(obj: bpy.types.Object, chunk: bpy.types.Object) -> bool:
    """Whether Separate took an object out of a chunk, whatever was joined to it since."""
    return _lacks_faces(chunk) and stamps.lineage(obj.data) == stamps.lineage(chunk.data)


def _lacks_faces(obj: bpy.types.Object) -> bool:
    figures = obj.data.get(stamps.FIGURES) if obj.type == "MESH" else None
    return bool(figures and len(obj.data.polygons) < figures[1])


def joined(deleted: list[bpy.types.Object]) -> dict[bpy.types.Object, list[bpy.types.Object]]:
    """For each piece of road into which Join has merged any of these deleted objects, the ones that
    it took in. The piece may be another track's, or one that was separated or set aside."""
    lost = {
        obj: _world_vertices(obj) for obj in deleted if obj.type == "MESH" and obj.data.vertices
    }
    found = {}
    for obj in filter(_may_have_joined, bpy.context.scene.objects if lost else ()):
        vertices = _world_vertices(obj)[1:]  # its own come first
        if swallowed := [each for each, run in lost.items() if _has_run(vertices, run)]:
            found[obj] = swallowed
    return found


def _may_have_joined(obj: bpy.types.Object) -> bool:
    """Whether a piece of road has another count of vertices than it was built with. One that no
    track lists must be selected, as Join leaves it, or it may be the user's merged copy of the
    road."""
    return bool(
        obj.type == "MESH"
        and stamps.STAMP in obj.data
        and (ownership.is_generated(obj) or obj.select_get())
        and len(obj.data.vertices) != len(stamps.built_vertices(obj.data))
    )


def _has_run(vertices: Floats, run: Floats) -> bool:
    """Whether `run` occurs among the vertices, whole and in order."""
    firsts = vertices[: max(len(vertices) - len(run) + 1, 0)]
    starts = np.flatnonzero(norm(firsts - run[0]) < SAME_PLACE)
    return any(norm(vertices[at : at + len(run)] - run).max() < SAME_PLACE for at in starts)


def _world_vertices(obj: bpy.types.Object) -> Floats:
    return stamps.placed_vertices(obj.data, units.to_meters(obj.matrix_world))
