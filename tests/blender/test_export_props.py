"""The props' meshes in exports, and what the report says of them."""

import json

import bpy
import numpy as np
import pytest

from support import levels
from support.scene import addon


def add(kind, y, **settings):
    bpy.context.scene.cursor.location = (10, y, 5)
    assert bpy.ops.momentum.add_prop(kind=kind) == {"FINISHED"}
    return addon("blender.props.adding").make_prop(bpy.context.active_object, **settings)


def child_of(parent, name):
    bpy.ops.mesh.primitive_cube_add(size=0.5, location=(0, 0, 2))
    child = bpy.context.active_object
    child.name, child.parent = name, parent
    return child


def export(tmp_path, target):
    """The outcome, the props in the track JSON by their names, and the main file's meshes."""
    (outcome,) = levels.export_here(levels.save(tmp_path / "level.blend"), target)
    assert not outcome.error
    folder = tmp_path / target / "0"
    props = json.loads((folder / "Track.track.json").read_bytes())["props"]["objects"]
    (model,) = (path for path in folder.iterdir() if path.suffix in levels.READERS)
    return outcome, {prop["name"]: prop for prop in props}, levels.read_back(model)


def corners(obj):
    return np.array([obj.matrix_world @ vertex.co for vertex in obj.data.vertices])


def middle(obj):
    return (corners(obj).min(axis=0) + corners(obj).max(axis=0)) / 2


def area(obj):
    obj.data.calc_loop_triangles()
    a, b, c = corners(obj)[[each.vertices[:] for each in obj.data.loop_triangles]].swapaxes(0, 1)
    return np.linalg.norm(np.cross(b - a, c - a), axis=1).sum() / 2


@pytest.mark.parametrize("target", ["gltf", "unity", "obj"])
def test_a_props_meshes_go_out_where_they_stand(tmp_path, target):
    levels.l_track()
    bpy.ops.mesh.primitive_monkey_add(location=(12, 50, 6))
    bpy.ops.momentum.make_prop()
    monkey = bpy.context.active_object
    monkey.name, monkey["points"] = "Monkey", 3
    child_of(child_of(monkey, "Hat"), "Feather")
    add("LAUNCH", 100)
    outcome, props, meshes = export(tmp_path, target)
    assert (props["Monkey"]["kind"], props["Monkey"]["properties"]) == ("box", {"points": 3})
    places = [middle(meshes[node]) for node in props["Monkey"]["nodes"]]
    np.testing.assert_allclose(places, [(12, 50, 6), (12, 50, 8), (12, 50, 10)], atol=0.01)
    (frame,) = props["Launch Trigger"]["nodes"]
    assert middle(meshes[frame]) == pytest.approx((10, 100, 7), abs=0.01)
    assert middle(meshes["Scenery_001"]) == pytest.approx((10, 161.5, 11.1), abs=0.1)  # it fires
    why = "a prop's physics, which is only in the track JSON"
    assert outcome.left_behind[why] == ["Launch Trigger", "Monkey"]


def test_what_a_drive_would_show_goes_out(tmp_path):
    levels.l_track()
    baked, shown = add("BALL", 20), add("BOX", 40)
    unseen = [add("PLANE", 60), add("SLOW", 80), child_of(shown, "Cutter")]
    for obj in (baked, child_of(baked, "Hat"), *unseen):
        obj.hide_render = True
        obj.hide_set(True)
    outcome, props, _ = export(tmp_path, "gltf")
    counts = {name: len(prop["nodes"]) for name, prop in props.items()}
    assert counts == {"Ball": 2, "Box": 1, "Plane": 0, "Slow Trigger": 0}
    hidden = addon("blender.export.reading.selection").HIDDEN
    assert outcome.left_behind[hidden] == ["Cutter", "Plane", "Slow Trigger"]


def test_props_that_a_bake_hid_go_out_as_they_did_before_it(tmp_path):
    levels.l_track()
    box, pool = add("BOX", 40), add("POOL", 80)
    cutter = child_of(box, "Cutter")
    cutter.hide_render = True
    addon("blender.props.originals").hide([box, child_of(box, "Hat"), cutter, pool])
    outcome, props, _ = export(tmp_path, "gltf")
    assert {name: len(prop["nodes"]) for name, prop in props.items()} == {"Box": 2, "Pool": 1}
    assert props["Box"]["properties"] == {}
    assert outcome.left_behind[addon("blender.export.reading.selection").HIDDEN] == ["Cutter"]
    assert not [warning for warning in outcome.warnings if "hidden" in warning]


def test_a_trigger_does_not_hide_the_road(tmp_path):
    levels.l_track()
    add("SLOW", 80)
    export(tmp_path, "gltf")
    materials = levels.glb_json(tmp_path / "gltf/0/Track.glb")["materials"]
    blended = [own for own in materials if own.get("alphaMode") == "BLEND"]
    assert [own["name"] for own in blended] == ["Momentum Prop Field"]
    assert blended[0]["pbrMetallicRoughness"]["baseColorFactor"][3] < 0.5


@pytest.mark.parametrize("unit", [1, 0.01])
def test_godot_gets_the_users_own_banner_in_flaps_and_hears_what_it_lacks(tmp_path, unit):
    bpy.context.scene.unit_settings.scale_length = unit
    curve = levels.l_track()
    bpy.ops.mesh.primitive_plane_add(location=(0, 0, 9 / unit))
    flag = bpy.context.active_object
    flag.data.transform(flag.matrix_basis.Rotation(np.pi / 2, 4, "X"))
    flag.name, flag.scale, flag.rotation_euler.z = "Flag", (-8 / unit, 1, 1.5 / unit), 0.5
    adding = addon("blender.props.adding")
    adding.make_prop(flag, kind="BANNER")
    ends = add("BALL", 20), add("BALL", 30)
    adding.add_spring(*ends, curve.users_collection[0])
    bpy.data.objects.remove(ends[0])
    add("POOL", 80)
    outcome, props, meshes = export(tmp_path, "godot")
    (whole,) = props["Flag"]["nodes"]
    flaps = [obj for name, obj in meshes.items() if name.startswith(whole)]
    areas = sorted(area(obj) for obj in flaps)  # of corners, edges and the middle
    assert areas == pytest.approx([0.5] * 4 + [1] * 18 + [2] * 14, abs=0.01)
    assert all(obj.data.uv_layers for obj in flaps)
    assert outcome.left_behind["the joint of a spring that lacks an end"] == ["Spring"]
    assert outcome.left_behind["the ripples of a pool"] == ["Pool"]


def test_a_game_without_props_has_no_node_for_them(tmp_path):
    levels.l_track()
    levels.export_here(levels.save(tmp_path / "level.blend"), "game")
    for name in ("Track.tscn", "Track.play.tscn"):
        assert '"Props"' not in (tmp_path / "game/0" / name).read_text()


def test_no_body_of_a_chain_has_to_turn_with_two_springs():
    guides = addon("blender.export.writers.props.joints").guides
    pairs = [(0, 1), (2, 1), (2, 3), (4, 5), (6, 5)]
    found = guides(pairs, [True, True, True, False, True, True, True])
    assert found[:3] == [(0, 1), (1, 2), (2, 3)]
    assert len({guide for guide, _ in found}) == len(pairs)
