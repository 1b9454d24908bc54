"""Decides which of a scene's objects go along when a whole track is changed."""

from collections.abc import Iterable, Iterator

import bpy
import numpy as np

from ....common.arrays import Floats, norm
from ....track.build import Track
from ....track.placing import Location, RoadFrame, frame_at, location_near
from ...base.curves import origin_of, world_matrix
from ...edit.scenes import road_points
from ...props import reading as props
from ...props.adding import NEAR_ROAD
from ...sync import marker_lists, ownership, stored_layers, stored_settings, tracks
from ...sync.modules import sources
from ...sync.objects import set_aside
from ...sync.world.ground import terrains_of

AIMING = ("TRACK_TO", "DAMPED_TRACK", "LOCKED_TRACK")  # constraints that only turn an object
SAMPLE_STRIDE = 8  # rows between those that distances are measured from


def sources_of(curve: bpy.types.Object) -> Iterator[bpy.types.Object]:
    """The objects that a track's repeats, supports and modules copy."""
    stored = curve.momentum
    for item in (*stored.repeats, *stored.supports):
        if item.source != "OBJECT":
            yield from item.collection.all_objects if item.collection else ()
        elif item.object:
            yield from (item.object, *(item.object.children_recursive if item.use_children else ()))
    for item in stored.modules:
        for root in filter(None, (*sources.roots_of(item), item.end_piece)):
            for level in filter(None, (root, sources.coarser(root, 1), sources.coarser(root, 2))):
                yield from (level, *level.children_recursive)


def guides_of(curve: bpy.types.Object) -> set[bpy.types.Object]:
    """The objects whose places shape a track's road: those that it faces, and those that its
    modifiers use."""
    return set(stored_settings.dependencies(curve)) - _profiles_of(curve) - {curve}


def tied_to(curve: bpy.types.Object) -> set[bpy.types.Object]:
    """A track's markers, guides, terrains and children, wherever they stand."""
    own = {curve, *stored_layers.generated_objects(curve)}
    children = {obj for obj in bpy.data.objects if obj.parent in own} - own
    return {*marker_lists.markers_of(curve), *guides_of(curve), *terrains_of(curve), *children}


def models_in(scene: bpy.types.Scene) -> set[bpy.types.Object]:
    """The objects that are in a scene only to be copied, so that their own positions mean
    nothing."""
    found = {
        obj
        for each in scene.objects
        if (shown := each.instance_collection)
        for obj in shown.all_objects
    }
    for curve in tracks.scene_tracks(scene):
        found.update(sources_of(curve), _profiles_of(curve))
    if body := scene.momentum.car.body:
        found.update((body, *body.children_recursive))
    return found


def loose_objects(scene: bpy.types.Scene) -> set[bpy.types.Object]:
    """The objects that stand in a scene and that no track lists, such as props and scenery."""
    taken = {*models_in(scene), scene.momentum.stage.floor}
    for curve in tracks.scene_tracks(scene):
        aside = set_aside.collection_of(curve.momentum.identity)
        taken.update((curve, *tied_to(curve), *(aside.all_objects if aside else ())))
    found = (obj for obj in scene.objects if not (obj in taken or ownership.is_generated(obj)))
    return {obj for obj in found if props.kind_of(obj) != "SPRING"}  # its ends place it


def is_in_play(obj: bpy.types.Object) -> bool:
    """Whether an object is a prop or a marker."""
    return {props.kind_of(obj), marker_lists.kind_of(obj)} != {"NONE"}


def holder_of(obj: bpy.types.Object) -> str:
    """Why an object cannot be moved, worded to follow "it" in a message; or "" if it can be."""
    keys = obj.animation_data
    if not obj.is_editable or obj.override_library:
        return "is linked from another file"
    if keys and (keys.action or keys.drivers or keys.nla_tracks):
        return "is animated"
    if any(each.enabled and each.type not in AIMING for each in obj.constraints):
        return "has a constraint"
    return ""


def is_free(obj: bpy.types.Object) -> bool:
    """Whether an object can be moved. A marker always can, since it is put back on its road
    whatever keyframes it has."""
    return marker_lists.kind_of(obj) != "NONE" or not holder_of(obj)


def corners_of(obj: bpy.types.Object) -> Floats:
    """The corners of an object's bounds, in meters in the world."""
    matrix = np.array(world_matrix(obj), dtype=np.float64)
    return np.array(obj.bound_box, dtype=np.float64) @ matrix[:3, :3].T + matrix[:3, 3]


def gap_between(corners: Floats, points: Floats) -> float:
    """The distance from the box around some corners to the nearest of some points."""
    nearest = points.clip(corners.min(axis=0), corners.max(axis=0))
    return float(np.linalg.norm(points - nearest, axis=1).min(initial=np.inf))


def other_tracks(scene: bpy.types.Scene, curve: bpy.types.Object) -> list[bpy.types.Object]:
    return [other for other in tracks.scene_tracks(scene) if other != curve]


def standing_on(
    scene: bpy.types.Scene, curve: bpy.types.Object, objects: Iterable[bpy.types.Object]
) -> dict[bpy.types.Object, tuple[Location, RoadFrame]]:
    """The objects that stand on or beside a track's road, and nearer to it than to any other
    track's, each with its place on the center line."""
    track, origin, found = tracks.read(curve), origin_of(curve), {}
    others = road_points(other_tracks(scene, curve), SAMPLE_STRIDE)
    for obj in sorted(objects, key=lambda obj: obj.name_full):
        middle = corners_of(obj).mean(axis=0)
        place, frame = _nearest_place(track, middle - origin)
        gap = float(norm(middle - origin - frame.position))
        if gap < min(frame.width + NEAR_ROAD, gap_between(middle[None], others)):
            found[obj] = place, frame
    return found


def _nearest_place(track: Track, point: Floats) -> tuple[Location, RoadFrame]:
    place = Location(*location_near(track, point)[:2])
    frame = frame_at(track, place)
    assert frame
    return place, frame


def launcher_of(obj: bpy.types.Object) -> bpy.types.Object | None:
    fires = props.kind_of(obj) == "TRIGGER" and obj.momentum.prop.effect == "LAUNCH"
    return obj.momentum.prop.launcher if fires else None


def partners_in(scene: bpy.types.Scene) -> dict[bpy.types.Object, set[bpy.types.Object]]:
    """Maps each prop that works with others to its whole group. Springs join props into a group,
    and so does a trigger with its launcher."""
    groups: dict[bpy.types.Object, set[bpy.types.Object]] = {}
    for obj in scene.objects:
        pair = props.spring_ends(obj) if props.kind_of(obj) == "SPRING" else [obj, launcher_of(obj)]
        if all(pair):
            joined = {each for end in pair for each in groups.get(end, {end})}
            groups |= dict.fromkeys(joined, joined)
    return groups


def _profiles_of(curve: bpy.types.Object) -> set[bpy.types.Object]:
    styles = (curve.momentum, *curve.momentum.sections)
    return {style.profile_curve for style in styles if style.profile_curve}
