"""Decides which objects of a scene go out as a level's scenery, and why the others do not."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator

import bpy

from ...course.scenery import solid_objects
from ...drive.baking.marks import BAKED
from ...sync import marker_lists, ownership, stored_layers, tracks
from ...world.transforms.belongings import sources_of
from .. import as_seen

# The reasons why an object is left behind.
STAGE = "drawn only by the game target"
OTHER_TRACK = "part of another track"
OUT_OF_RANGE = "out of the hook's range"
SOURCE = "only the source of copies"
CAR = "the car's body"
RUN = "part of a baked run"
HIDDEN = "hidden in the viewport or in renders"
STAND_IN = "not rendered, so only its collision goes out"
NO_FACES = "not a mesh or a light"
ANIMATION = "animation, with the current frame in its place"


def select(
    scene: bpy.types.Scene, curve: bpy.types.Object, taken: Collection[bpy.types.Object]
) -> tuple[list[bpy.types.Object], dict[str, list[str]]]:
    """Sorts the objects that are not `taken` by the track. Returns those to export as scenery, and
    the names of the rest by the reason. Solid scenery is exported even if it has another role."""
    own = {curve, *stored_layers.generated_objects(curve), *taken}
    objects = sorted(set(scene.objects) - own, key=lambda obj: obj.name_full)
    solid, hidden = solid_objects(scene), set(as_seen.hidden(scene, objects))
    roles = dict(_roles(scene, curve))
    going, staying = [], defaultdict(list)
    for obj in objects:
        is_solid = obj in solid and obj.visible_get()
        if obj in roles and not is_solid:
            if obj not in hidden and not ownership.is_generated(obj):  # nobody will miss those
                staying[roles[obj]].append(obj.name)
        elif obj in hidden or not (obj.visible_camera or obj.type == "LIGHT"):
            staying[STAND_IN if is_solid else HIDDEN].append(obj.name)
        else:
            going.append(obj)
    if scene.world:
        staying[STAGE].append(scene.world.name)
    return going, dict(staying)


def is_animated(obj: bpy.types.Object) -> bool:
    """Whether keyframes or the frame number affect an object, its data, or anything that moves
    it."""
    family = [obj, *(obj.instance_collection.all_objects if obj.instance_collection else ())]
    for own in family:
        links = (*own.constraints, *own.modifiers)
        leaders = (getattr(link, name, None) for link in links for name in ("target", "object"))
        for leader in (own.parent, *leaders):
            if isinstance(leader, bpy.types.Object) and leader not in family:
                family.append(leader)
    blocks = [*family, *(own.data for own in family), getattr(obj.data, "shape_keys", None)]
    return any(
        keys.action or keys.nla_tracks or any("frame" in f.driver.expression for f in keys.drivers)
        for block in blocks
        if (keys := getattr(block, "animation_data", None))
    )


def _roles(
    scene: bpy.types.Scene, curve: bpy.types.Object
) -> Iterator[tuple[bpy.types.Object, str]]:
    """The objects that are in the scene for another purpose than to be seen in this level."""
    curves, settings = tracks.scene_tracks(scene), scene.momentum
    for obj in scene.objects:
        if obj.parent and obj.parent.instance_type in ("VERTS", "FACES"):
            yield obj, SOURCE
    for other in curves:
        yield from ((obj, SOURCE) for obj in sources_of(other))
        if other != curve:
            grounds = (own.object for own in other.momentum.terrains if own.dressed_as)
            parts = other, *stored_layers.generated_objects(other), *grounds
            yield from ((obj, OTHER_TRACK) for obj in parts)
    for obj in marker_lists.markers_in(scene.objects):
        yield obj, OUT_OF_RANGE if marker_lists.kind_of(obj) == "ANCHOR" else OTHER_TRACK
    if body := settings.car.body:
        yield from ((obj, CAR) for obj in (body, *body.children_recursive))
    unmarked = {f"{own.name} Run" for own in curves}  # as release 0.1.0 baked them
    for home in scene.collection.children_recursive:
        if BAKED in home or re.sub(r"\.\d+$", "", home.name) in unmarked:
            yield from ((obj, RUN) for obj in home.all_objects)
    yield settings.stage.floor, STAGE
