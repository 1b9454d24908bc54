"""What must hold whatever a user does: their work kept, nothing left over, and true roads."""

import re

import bpy
import numpy as np

from support import scene, stored
from support.scene import addon

MINE = "mine"  # on the user's copy of a generated object
LEFT = "left"  # on data that the user's own deleting leaves unused, as Blender always does
KINDS = ("objects", "meshes", "curves", "materials", "node_groups", "collections", "images")
KINDS += ("actions", "cameras", "worlds", "texts")
# Where things are along the curve, which follows each edit.
FOLLOWING = re.compile(r"\.(controls|start\.|end\.|splits|thing\.(?!kind)|active_)|\]\.wall_")


def tracks():
    return addon("blender.sync.tracks").scene_tracks(bpy.context.scene)


def is_generated(obj):
    return addon("blender.sync.ownership").is_generated(obj) and MINE not in obj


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
    found = dict(stored.walk(bpy.context.scene.momentum, "scene"))
    for obj in bpy.context.scene.objects:
        if is_generated(obj):
            continue
        name = obj.name
        found[f"{name}.shape"], found[f"{name}.hidden"] = _shape(obj), obj.hide_get()
        found[f"{name}.materials"] = [slot.name for slot in obj.material_slots]
        if addon("blender.sync.marker_objects").kind_of(obj) == "NONE":
            found[f"{name}.place"] = np.array(obj.matrix_basis).tolist()
        if obj.is_property_set("momentum"):
            found |= stored.walk(obj.momentum, name)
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
            assert scene.road_is_current(curve, detail), f"{curve.name}'s {detail.name} is stale"
