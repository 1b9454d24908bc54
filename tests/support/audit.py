"""What must hold whatever a user does: their work kept, nothing left over, and true roads."""

import re
from collections import Counter

import bpy
import numpy as np
from mathutils import Vector

from support import drawn, scene, stored
from support.drawn import MINE
from support.scene import addon

SCULPTED = 1.2  # m that a deck may be sculpted before it must be refused
LEFT = "left"  # on data that the user's own deleting leaves unused, as Blender always does
KINDS = ("objects", "meshes", "curves", "materials", "node_groups", "collections", "images")
KINDS += ("actions", "cameras", "worlds", "texts")
# Where things are along the curve, which follows each edit.
FOLLOWING = re.compile(r"\.(controls|start\.|end\.|splits|thing\.(?!kind)|active_)|\]\.wall_")
_sculpted = set()  # the shapes of meshes that the user has sculpted


def tracks():
    return addon("blender.sync.tracks").scene_tracks(bpy.context.scene)


def is_generated(obj):
    return addon("blender.sync.ownership").is_generated(obj) and MINE not in obj


def _was_generated(obj):
    return obj.type == "MESH" and "momentum_digest" in obj.data


def is_set_aside(obj):
    return any("momentum_set_aside" in home for home in obj.users_collection)


def note_copies(objects):
    """Call it on what the user has just copied. A track's own objects are not the user's."""
    layers = addon("blender.sync.stored_layers")
    listed = {each for curve in tracks() for each in layers.generated_objects(curve)}
    for obj in objects:
        if _was_generated(obj) and obj not in listed and not is_set_aside(obj):
            obj[MINE] = True


def note_sculpted(obj):
    _sculpted.add(_shape(obj))


def is_sculpted(obj):
    return obj.type == "MESH" and _shape(obj) in _sculpted


def work_on(obj):
    """What the user has done to a generated object, found without Momentum's help; or None."""
    work = {
        "paint": "Paint" in obj.data.attributes,
        "sculpt": is_sculpted(obj),
        "joined": len(obj.data.polygons) > obj.data.get("momentum_figures", (0, 0))[1],
        "modifiers": sum(modifier.type == "TRIANGULATE" for modifier in obj.modifiers),
        "keys": bool(obj.animation_data and obj.animation_data.action),
        "children": any(child.users_scene and not _was_generated(child) for child in obj.children),
    }
    return work | {"shape": _shape(obj)} if any(work.values()) else None


def _shape(obj):
    if obj.type == "MESH":
        return hash(scene.array(obj.data.vertices, "co", 3).tobytes())
    if obj.type == "CURVE":
        points = [
            point for spline in obj.data.splines for point in spline.bezier_points or spline.points
        ]
        return hash(tuple((*point.co, point.tilt, point.radius) for point in points))
    return None


def belongings():
    """All that the user has made or set, by name."""
    found, works = dict(stored.walk(bpy.context.scene.momentum, "scene")), Counter()
    for obj in bpy.context.scene.objects:
        name = obj.name
        if name.startswith("Momentum Beacon"):  # Blender 5 pastes it along with an anchor
            continue
        if is_generated(obj) or is_set_aside(obj):
            if obj.type == "MESH" and (work := work_on(obj)):
                works[str(work)] += 1  # not by name, since a copied track renames its objects
                found[f"work {work} #{works[str(work)]}"] = True
            continue
        found[f"{name}.shape"], found[f"{name}.hidden"] = _shape(obj), obj.hide_get()
        found[f"{name}.materials"] = [slot.name for slot in obj.material_slots]
        if addon("blender.sync.marker_lists").kind_of(obj) == "NONE" and not obj.animation_data:
            found[f"{name}.place"] = np.array(obj.matrix_basis).tolist()
        if obj.is_property_set("momentum"):
            found |= stored.walk(obj.momentum, name)
    worn = (slot.name for obj in bpy.context.scene.objects for slot in obj.material_slots)
    found |= {f"material {name}": True for name in worn if name.startswith("Paint")}
    return {key: value for key, value in found.items() if not FOLLOWING.search(key)}


def assert_kept(before, but=None):
    """`but` is a pattern for what the user asked to have changed."""
    now = belongings()
    changed = {
        key: (value, now.get(key, "gone"))
        for key, value in before.items()
        if now.get(key, "gone") != value and not (but and re.search(but, key))
    }
    assert not changed, f"The user's work changed: {changed}"


def excuse(objects):
    """They are about to be deleted, which leaves what they alone use."""
    users, left = bpy.data.user_map(), set(objects)
    while used := {
        block
        for block, its_users in users.items()
        if its_users & left and block not in left and not getattr(block, "users_scene", None)
    }:
        left |= used
    for block in left:
        block[LEFT] = True


def assert_no_orphans():
    unused = [
        repr(block)
        for kind in KINDS
        for block in getattr(bpy.data, kind)
        if not block.users and LEFT not in block
    ]
    owned = {
        obj
        for curve in tracks()
        for obj in addon("blender.sync.stored_layers").generated_objects(curve)
    }
    unused += [repr(obj) for obj in set(filter(is_generated, bpy.data.objects)) - owned]
    unused += [repr(home) for home in bpy.data.collections if not (home.objects or LEFT in home)]
    assert not unused, f"Orphans: {unused}"


def assert_roads_are_fresh(settled):
    """Until `settled`, a road may be waiting for meshes, and its hidden levels for an update."""
    layers = addon("blender.sync.stored_layers")
    for curve in tracks():
        try:
            scene.fresh_track(curve)
        except addon("common.findings").MomentumError as refusal:
            assert curve.momentum.error == str(refusal), f"{curve.name} does not say: {refusal}"
            continue
        assert not curve.momentum.error, f"{curve.name} builds, yet says: {curve.momentum.error}"
        wanted = [level.detail for level in layers.read_layers(curve)[:4] if level.is_shown]
        chunks = scene.chunks(curve)
        has_own_meshes = bool(chunks) and all(chunk.data.users == 1 for chunk in chunks)
        for detail in wanted if settled else wanted[:has_own_meshes]:
            if not any(map(_is_kept, layers.chunk_objects(curve, detail))):
                assert scene.road_is_current(curve, detail), f"{curve.name} {detail.name} is stale"


def _is_kept(obj):
    """Whether an object may be as an earlier build left it."""
    return (
        work_on(obj) or obj.children or "momentum_waiting" in obj or "momentum_offset" in obj.data
    )


def refusal_of(curve):
    """Why a track that can be built cannot be driven or exported, or None."""
    try:
        addon("blender.course.inputs").read_inputs(bpy.context.scene, curve)
    except addon("common.findings").MomentumError as refusal:
        return str(refusal)
    return None


def assert_one_road(settled):
    """What is drawn lies on the course, or the object that does not is named in a refusal."""
    memory = addon("blender.sync.track_memory")
    if any(curve.momentum.error for curve in tracks()):
        return  # the last good road is drawn, and nothing can be driven
    if not settled and (_is_between_steps() or any(memory.of(c).is_stuck for c in tracks())):
        return
    works = {obj: work for obj in drawn.road_objects() if (work := work_on(obj))}
    slack = SCULPTED * any(work["sculpt"] for work in works.values())
    try:
        drawn.assert_one_road(slack, keeps_hoops=any(map(drawn.is_cage, works)))
    except AssertionError:
        refusals = " ".join(filter(None, map(refusal_of, tracks())))
        if not any(obj.name in refusals and work_on(obj) for obj in drawn.road_objects()):
            raise


def is_meddled_with(marker):
    return is_sculpted(marker) or marker.animation_data or marker.parent or marker.children


def assert_markers_act_where_drawn():
    """Of pads and anchors, on each track that can be driven."""
    lists = addon("blender.sync.marker_lists")
    for curve in tracks():
        markers = lists.markers_of(curve)
        if not markers or curve.momentum.error or refusal_of(curve):
            continue
        inputs = addon("blender.course.inputs").read_inputs(bpy.context.scene, curve)
        pads = [pad.pose.position for pad in inputs.markers.pads]
        for obj in markers:
            kind, place = obj.momentum.thing.kind, obj.matrix_world.translation
            if kind == "PAD" and obj.momentum.thing.mark.spline >= 0 and obj.visible_get():
                corners = drawn.triangles_of(obj).reshape(-1, 3)
                local = (corners - place) @ np.array(obj.matrix_world.to_quaternion().to_matrix())
                low, high = local.min(axis=0), local.max(axis=0)
                middle = (*(low + high)[:2] / 2, np.clip(0, low[2], high[2]))  # of its nearest face
                place = place + obj.matrix_world.to_quaternion() @ Vector(middle)
            elif kind != "ANCHOR" or not obj.visible_get():
                continue
            acting = np.reshape(pads if kind == "PAD" else inputs.markers.anchors, (-1, 3))
            off = np.linalg.norm(acting + inputs.origin - place, axis=1).min(initial=np.inf)
            assert off < 0.6, f"{obj.name} is drawn {off:.1f} m from where it acts"


def _is_between_steps():
    """Whether the step that makes a track's objects, or removes a deleted one's, is to come."""
    return bpy.ops.ed.redo.poll() or has_unlisted_road()


def has_unlisted_road():
    if not hasattr(bpy.types.Object, "momentum"):
        return False
    layers = addon("blender.sync.stored_layers")
    listed = {obj for curve in tracks() for obj in layers.generated_objects(curve)}
    return not listed.issuperset(filter(is_generated, bpy.context.scene.objects))
