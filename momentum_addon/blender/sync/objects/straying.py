"""Finds the changed objects that no longer show the road that cars drive on."""

import bpy
from mathutils import Vector

from ....common.findings import MomentumError, some_of
from ....track.build import Track
from ....track.layers.mesher.mesh import RoadMesh
from ....track.layers.mesher.meshing import Detail
from ....track.layers.recognition import has_blend
from ...base.curves import scene_matrix
from .. import stored_layers
from ..locations import CurveEdit
from . import decks, placement, stamps
from .matching import wanted_of

NAMED = 3  # objects or modifiers in one message


def require_as_driven(curve: bpy.types.Object, track: Track, edit: CurveEdit) -> None:
    """Refuses a road whose deck the user has taken far from where cars would drive."""
    listed = [link.object for link in stored_layers.road_level(curve, Detail.LOD0).links]
    if listed and set(bpy.context.scene.objects).isdisjoint(listed):
        raise MomentumError(
            "Its road is not in this scene; link the collection that holds the curve and its road"
        )
    if found := strays(curve, track, edit):
        if old := [obj for obj in found if _is_from_old_library(obj)]:
            advice = "Open the file that it is linked from, check the track there, and save it"
            raise MomentumError(_about_old_blends(old, advice))
        if old := [obj for obj in found if stamps.has_old_blend(obj.data)]:
            advice = "Choose Renew Road from the track's menu, which sets your work there aside"
            raise MomentumError(_about_old_blends(old, advice))
        names = some_of([obj.name for obj in found], NAMED)
        modifiers = sorted({m.name for obj in found for m in obj.modifiers if m.show_viewport})
        advice = f"Undo that, look at its modifiers ({some_of(modifiers, NAMED)})"
        raise MomentumError(
            f"The deck of {names} was moved, reshaped or built on, and now differs by over "
            f"{decks.MAX_STRAY:g} m from where cars drive. {advice if modifiers else 'Undo that'}, "
            "or choose Renew Road from the track's menu"
        )


def _about_old_blends(objects: list[bpy.types.Object], advice: str) -> str:
    names = some_of([obj.name for obj in objects], NAMED)
    return (
        f"Blends between profiles have a new shape, and the old one of {names} is over "
        f"{decks.MAX_STRAY:g} m from where cars drive. {advice}"
    )


def strays(curve: bpy.types.Object, track: Track, edit: CurveEdit) -> list[bpy.types.Object]:
    """The chunks whose deck is far from where cars drive."""
    level = stored_layers.road_level(curve, Detail.LOD0)
    wanted = wanted_of(level, track.chunks(), edit)
    chunks = dict(zip(wanted.keys, wanted.stretches, strict=True))
    # A script may have moved the curve, and not yet rebuilt.
    now, built_at = scene_matrix(curve).translation, Vector(curve.momentum.stats.origin)
    origins = [now] if now == built_at else [now, built_at]
    objects = level.objects()
    suspects = {
        obj: chunks[stamps.key_of(obj)]
        for obj in objects
        if stamps.key_of(obj) in chunks
        and (_is_reshaped(obj) or not any(placement.is_in_place(obj, each) for each in origins))
    }
    if len(objects) == len(wanted.stretches):  # an earlier release's keys match nothing
        pairs = zip(objects, wanted.stretches, strict=True)
        suspects |= {o: chunk for o, chunk in pairs if _is_from_old_library(o) and has_blend(chunk)}
    fresh = level.layer.build(list(suspects.values()), level.detail)
    instances = decks.instances_of(list(suspects))
    return [
        obj
        for obj, mesh in zip(suspects, fresh, strict=True)
        if isinstance(mesh, RoadMesh)
        and not any(decks.stands_for(obj, instances[obj], origin, mesh) for origin in origins)
    ]


def _is_from_old_library(obj: bpy.types.Object) -> bool:
    """Whether a chunk is linked from a file of an earlier release, so that no rebuild here can
    bring it up to date."""
    mesh = obj.data
    return bool(mesh and mesh.library and (stamps.STAMP not in mesh or stamps.has_old_blend(mesh)))


def _is_reshaped(obj: bpy.types.Object) -> bool:
    mesh = obj.data
    if obj.type != "MESH" or obj.modifiers or mesh.shape_keys or mesh.is_editmode:
        return True
    if stamps.has_old_blend(mesh):
        return True
    faces = mesh.get(stamps.FIGURES, stamps.NO_FIGURES)[1]
    return len(mesh.polygons) != faces or stamps.has_moved_vertices(
        mesh, stamps.read(mesh, ["position"])
    )
