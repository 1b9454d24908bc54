"""Brings what an earlier release stored on a track up to the current data version.

Up to version 2, objects pointed to their track, and meshes had other keys and no stamps. Nothing
here makes or removes a datablock.
"""

from uuid import uuid4

import bpy
import numpy as np
from mathutils import Matrix, Vector

from ...track.build import Track
from ...track.layers.footprints import Footprint
from ...track.layers.layer import Instances
from ...track.layers.mesher.mesh import RoadMesh
from ...track.layers.mesher.meshing import Detail
from ...track.layers.recognition import (
    SavedMesh,
    as_first_built,
    displacement,
    has_blend,
    holds_instances,
    is_as_built,
    recognize,
)
from ..base import units
from ..base.curve_data import column, indices
from ..base.curves import scene_matrix
from ..properties.track import DATA_VERSION
from . import marker_lists, material_sets, ownership, stored_layers
from .locations import CurveEdit
from .objects import matching, stamps
from .objects.inspection import is_worked_on


def is_built_in_scene_unit(curve: bpy.types.Object) -> bool:
    """Whether a track's meshes were last written for the unit that the current scene has."""
    return curve.momentum.stats.unit == units.scene_unit()


def claim_objects(curve: bpy.types.Object) -> None:
    """Takes away the pointers from an old track's objects to it. This first step needs no build."""
    stored = curve.momentum
    if stored.data_version == DATA_VERSION or stored.identity:
        return
    stored.identity, stored.stats.origin = uuid4().hex, scene_matrix(curve).translation
    for level in stored_layers.read_layers(curve):
        for index in reversed(range(len(level.links))):
            obj = level.links[index].object
            constraint = obj.constraints.get(ownership.CONSTRAINT) if obj else None
            if constraint and constraint.target == curve:
                obj.constraints.remove(constraint)
                obj.location = stored.stats.origin
                ownership.claim(obj, level.layer.is_solid)
            else:  # it is a duplicate's, which was never rebuilt
                level.links.remove(index)
    marker_lists.store_list(curve, marker_lists.markers_of(curve))


def migrate(curve: bpy.types.Object, track: Track, edit: CurveEdit) -> None:
    """Stamps each mesh that was built for the track as it is, so that what the user did to it
    stays. The others keep keys that match nothing, and the next rebuild replaces them."""
    stats, chunks = curve.momentum.stats, track.chunks()
    is_edited = edit.before != edit.after or not np.isclose(stats.length, track.main.length, 1e-6)
    is_road_stale, current_keys, ends = False, set(), matching.ends_of(chunks)
    for level in stored_layers.read_layers(curve):
        links = [link for link in level.links if link.object.type == "MESH"]
        meshes = [link.object.data for link in links]
        is_judged = meshes and level.is_shown and is_built_in_scene_unit(curve)
        stretches = level.layer.stretches(track, chunks) if is_judged else []
        wanted = matching.wanted_of(level, stretches, edit)
        if not level.layer.is_instanced:
            stretches = [as_first_built(chunk) for chunk in wanted.stretches]
        then = matching.wanted_of(level, stretches, edit)
        fresh = list(level.layer.build(then.stretches, level.detail))
        saved = [_read(mesh) for mesh in meshes]
        if isinstance(first := next(iter(fresh), None), Instances):
            found = {0: 0} if holds_instances(saved[0], first, is_edited or is_road_stale) else {}
        else:
            found = recognize(saved, [m for m in fresh if isinstance(m, RoadMesh)], is_edited)
            keys = [mesh.get(ownership.KEY) for mesh in meshes]
            if level.detail is Detail.LOD0:
                is_road_stale = len(found) < len(fresh)
                current_keys = {keys[index] for index in found}
            # All levels of a chunk had one key, unless some waited for the end of Edit Mode.
            found = {index: found[index] for index in found if keys[index] in current_keys}
        for index, mesh in enumerate(meshes):
            if (number := found.get(index)) is None:
                _stamp_outdated(mesh, saved[index])
                continue
            footprint = wanted.footprint(level, number)
            is_pristine = _stamp_current(mesh, saved[index], fresh[number], footprint)
            if not level.layer.is_instanced and has_blend(wanted.stretches[number]):
                stamps.mark_old_blend(mesh)  # until it is rewritten
                is_pristine = is_pristine and not is_worked_on(links[index].object)
            # A pristine mesh gets the key of what it holds, and so is built afresh.
            mesh[ownership.KEY] = (then if is_pristine else wanted).keys[number]
            if not level.layer.is_instanced and edit.before == edit.after:
                links[index].stretch = ends[number]
            if is_road_stale and level.layer.uses_material_sets:
                material_sets.put_on(curve, mesh, wanted.outfits[number])
        for mesh in meshes:
            stamps.stamp_normals(mesh)
    curve.momentum.data_version = DATA_VERSION


def _stamp_current(
    mesh: bpy.types.Mesh, saved: SavedMesh, fresh: RoadMesh | Instances, footprint: Footprint
) -> bool:
    """Stamps a mesh that was built for the track as it is. Returns whether it is pristine."""
    vertices = fresh.vertices if isinstance(fresh, RoadMesh) else fresh.position
    shift = displacement(saved, vertices)
    is_pristine = is_as_built(saved._replace(vertices=saved.vertices - shift), fresh)
    built = stamps.read(mesh)
    if shift.any() or not is_pristine:
        places = saved.vertices - shift if is_pristine else vertices
        built["position"] = units.to_scene(places).astype(np.float32).ravel()
    stamps.stamp(mesh, built, footprint)
    if not is_pristine:
        stamps.mark_changed(mesh)
    if shift.any():
        stamps.set_offset(mesh, Matrix.Translation(Vector(units.to_scene(-shift))))
    return is_pristine


def _stamp_outdated(mesh: bpy.types.Mesh, saved: SavedMesh) -> None:
    """Stamps a mesh that was out of date when it was saved. It counts as changed if it has another
    count of triangles than it was built with, which is all that can be compared."""
    stamps.stamp(mesh, stamps.read(mesh), None)
    if len(saved.corners) != 3 * saved.figures[1]:
        stamps.mark_changed(mesh)


def _read(mesh: bpy.types.Mesh) -> SavedMesh:
    uv_map = mesh.uv_layers.get("UVMap")
    return SavedMesh(
        vertices=units.to_meters(column(mesh.vertices, "co", 3)),
        corners=indices(mesh.loops, "vertex_index"),
        uvs=column(uv_map.uv, "vector", 2) if uv_map else np.empty((0, 2)),
        figures=tuple(mesh.get(stamps.FIGURES, stamps.NO_FIGURES)),
        surfaces=indices(mesh.polygons, "material_index"),
    )
