"""Chooses the objects that are mirrored with one track of a scene. Refuses to mirror the track if
an object that cannot move would reshape or block its road."""

from typing import NamedTuple

import bpy
import numpy as np
from mathutils import Vector

from ....common.arrays import Floats
from ....common.findings import MomentumError
from ....course.obstacles import obstructions
from ....track.build import Track
from ...base import units
from ...base.curves import origin_of
from ...base.transforms import parents_of
from ...course.scenery import MeshScenery, solid_triangles
from ...edit.scenes import road_points
from ...sync import ownership, tracks
from ...sync.world.ground import in_scenery, terrains_of
from . import belongings
from .belongings import SAMPLE_STRIDE, corners_of, gap_between
from .moving import ACROSS

AROUND = 250.0  # m beyond a track's bounds within which other objects are part of its level
AS_NEAR = 8.0  # m; an object is shared by two tracks if its distances to them differ by less

Objects = set[bpy.types.Object]


class MirroredAlong(NamedTuple):
    moving: Objects
    staying: dict[bpy.types.Object, str]  # those that should move, with why each cannot


def surroundings_of(
    scene: bpy.types.Scene, curve: bpy.types.Object, x: float, use_scenery: bool
) -> MirroredAlong:
    """The objects to mirror with a track, and those that should move but cannot. `x` is the mirror
    plane's, in the scene's units."""
    others = belongings.other_tracks(scene, curve)
    theirs = {obj for other in others for obj in (other, *belongings.tied_to(other))}
    wanted = belongings.tied_to(curve) - (set() if use_scenery else set(terrains_of(curve)))
    loose, shared = _share_out(scene, curve, x, use_scenery)
    moving, staying = _movable(scene, wanted | loose, theirs | {curve})
    staying |= dict.fromkeys(shared - moving, "is as near to another track")
    for guide in sorted(belongings.guides_of(curve) - moving, key=lambda obj: obj.name_full):
        if not ownership.is_generated(guide):
            why = staying.get(guide, "is a track's parent, or the source of copies")
            raise MomentumError(f"{guide.name} shapes the road, and cannot be mirrored: it {why}")
    if use_scenery:
        _require_clear(curve, x, in_scenery(scene) - moving)
    return MirroredAlong(moving, staying)


def _share_out(
    scene: bpy.types.Scene, curve: bpy.types.Object, x: float, use_scenery: bool
) -> tuple[Objects, Objects]:
    """The loose objects that go with a track, and those that it shares with another."""
    loose = belongings.loose_objects(scene)
    in_play = set(filter(belongings.is_in_play, loose))
    own, shared = set(belongings.standing_on(scene, curve, in_play)), set()
    road = road_points([curve], SAMPLE_STRIDE)[:, :2]
    others = road_points(belongings.other_tracks(scene, curve), SAMPLE_STRIDE)
    # An object must be nearest to this track before and after, or mirroring again would leave it.
    others = np.vstack([others, _mirrored(others, units.to_meters(x))])[:, :2]
    low, high = road.min(axis=0) - AROUND, road.max(axis=0) + AROUND
    wherever = in_play | in_scenery(scene)
    for obj in loose - own if use_scenery else ():
        corners = corners_of(obj)[:, :2]
        is_around = (corners.max(axis=0) > low).all() and (corners.min(axis=0) < high).all()
        is_everywhere = obj.type == "CAMERA" or (obj.type == "LIGHT" and obj.data.type == "SUN")
        if obj in wherever or (is_around and not is_everywhere):
            lead = gap_between(corners, others) - gap_between(corners, road)
            if lead > AS_NEAR:
                own.add(obj)
            elif lead > -AS_NEAR and is_around:
                shared.add(obj)
    partners = belongings.partners_in(scene)
    return own.union(*(partners.get(obj, ()) for obj in own)) & loose, shared


def _movable(scene: bpy.types.Scene, wanted: Objects, fixed: Objects) -> MirroredAlong:
    """The wanted objects that can be moved, with their children. The `fixed` ones are tracks or
    belong to others, so their parents stay too."""
    models = belongings.models_in(scene)
    carriers = {parent for obj in fixed | models for parent in parents_of(obj)}
    moving, staying = set(), {}
    for obj in wanted - models:
        if obj in fixed:
            staying[obj] = "is used by another track"
        elif obj in carriers:
            staying |= {obj: "is the parent of a track or of a source"} if obj.data else {}
        elif belongings.is_free(obj):
            moving.add(obj)
        else:
            staying[obj] = belongings.holder_of(obj)
    moving |= {obj for obj in scene.objects if not moving.isdisjoint(parents_of(obj))}
    moving = {obj for obj in moving if obj.is_editable and not ownership.is_generated(obj)}
    return MirroredAlong(moving, {obj: why for obj, why in staying.items() if obj not in moving})


def _require_clear(curve: bpy.types.Object, x: float, staying: Objects) -> None:
    """Refuses a mirror image that would run into scenery which the road is now clear of."""
    fitted = {item.object for item in curve.momentum.terrains if item.is_fitted}
    track, origin, plane = tracks.read(curve), origin_of(curve), units.to_meters(x)
    road = _mirrored(road_points([curve], SAMPLE_STRIDE), plane)
    for obj in sorted(staying - fitted, key=lambda obj: obj.name_full):
        # An instancer's bounds are not those of what it shows.
        if obj.instance_type != "NONE" or gap_between(corners_of(obj), road) < AROUND:
            corners = solid_triangles({obj}, Vector(origin))
            if _meets(track, _mirrored(corners, plane - origin[0])) and not _meets(track, corners):
                raise MomentumError(
                    f"The mirrored road would run into {obj.name}, which cannot be mirrored: it is "
                    "linked, animated or constrained, or serves another track or a repeat too"
                )


def _mirrored(points: Floats, x: float) -> Floats:
    return points * ACROSS + (2 * x, 0, 0)


def _meets(track: Track, corners: Floats) -> bool:
    """Whether any of these triangles obstructs a track's road."""
    scenery = MeshScenery(corners) if len(corners) else None
    return any(obstructions(path, scenery) for path in track.paths)
