"""Strips in a scene: adding them, following edits, their looks, best laps and export."""

import json
import re

import bpy
import numpy as np
import pytest

from support import levels, scene
from support.bots import driven, keys_of, outdated_by
from support.reference import ROOT
from support.scene import addon

ALONG = [(0, y, 0) for y in range(0, 1001, 200)]


@pytest.fixture
def curve():
    return scene.make_track(scene.point_curve(ALONG))


def add(curve, kind, start, end, spline=0, **settings):
    strip = addon("blender.edit.strips").add_strip(curve, kind, spline, start, end)
    for name, value in settings.items():
        setattr(strip, name, value)
    addon("blender.sync.tracks").rebuild(curve)
    return strip


def objects(curve, number=0):
    return [link.object for link in curve.momentum.strips[number].layer.chunks]


def extent(curve, number=0):
    """The least and most x, then y, of what is drawn."""
    corners = scene.triangles(objects(curve, number)).reshape(-1, 3)[:, :2]
    return pytest.approx(np.array([corners.min(axis=0), corners.max(axis=0)]).T.ravel(), abs=0.6)


def worn(curve, number=0):
    return {
        slot.material and slot.material.name
        for o in objects(curve, number)
        for slot in o.material_slots
    }


def in_edit_mode(curve, operator, *points, **options):
    bpy.ops.object.mode_set(mode="EDIT")
    scene.select_points(curve, *points)
    operator(**options)
    bpy.ops.object.mode_set(mode="OBJECT")
    scene.run_timers()


def test_it_is_added_on_points_or_a_section_and_removed_whole(curve):
    before = {obj.name for obj in bpy.data.objects}
    assert not bpy.ops.momentum.add_strip.poll()
    with pytest.raises(RuntimeError, match="two or more control points"):
        in_edit_mode(curve, bpy.ops.momentum.add_strip, 1)
    in_edit_mode(curve, bpy.ops.momentum.add_strip, 1, 3, kind="DIRT")
    assert extent(curve) == [-8, 0, 200, 600] and worn(curve) == {"Momentum Dirt"}

    section = addon("blender.edit.sections").add_section(curve, 0, 3, 4)
    bpy.ops.momentum.add_strip(kind="SPEED")
    assert extent(curve, 1) == [-2.4, 2.4, 600, 800]
    section.is_gap = True
    for name, cause in (("Section 1", "is a gap"), ("Pit", "no section named")):
        with pytest.raises(RuntimeError, match=cause):
            bpy.ops.momentum.add_strip(section=name)
    assert curve.momentum.strips.keys() == ["Dirt", "Speed"]
    track = addon("blender.sync.tracks").read(curve)
    ((name, outline, _),) = addon("blender.edit.strip_outlines").strip_outlines(
        track
    )  # not a gap's
    assert name == "Dirt" and np.ptp(outline, axis=0) == pytest.approx((8, 400, 0), abs=1.5)

    section.is_gap = False
    bpy.ops.momentum.move_strip(offset=-1)
    bpy.ops.momentum.remove_strip()
    assert extent(curve) == [-8, 0, 200, 600] and worn(curve) == {"Momentum Dirt"}
    bpy.ops.momentum.remove_strip()
    assert len(bpy.data.objects) == len(before) and "Track Strip" not in bpy.data.collections


def test_it_stays_in_place_through_edits_copies_and_undo(curve):
    add(curve, "DIRT", 2, 4)
    in_edit_mode(curve, bpy.ops.curve.subdivide, 0, 1)
    assert extent(curve) == [-8, 0, 400, 800]
    bpy.ops.ed.undo_push()
    in_edit_mode(curve, bpy.ops.curve.switch_direction, 0)
    assert extent(curve) == [-8, 0, 400, 800] and curve.momentum.strips[0].left == 0
    bpy.ops.ed.undo_push()
    bpy.ops.ed.undo()
    scene.run_timers()
    curve = bpy.data.objects["Track"]
    assert extent(curve) == [-8, 0, 400, 800] and curve.momentum.strips[0].left == -1

    bpy.ops.ed.undo_push()
    scene.activate(curve)
    curve.location.x, curve.scale = 100, (2, 2, 2)
    bpy.ops.object.transform_apply()
    scene.run_timers()
    assert extent(curve) == [92, 100, 800, 1600]
    bpy.ops.object.duplicate()
    copy = bpy.context.object
    copy.location.x, copy.momentum.strips[0].look = 50, "ICE"
    scene.run_timers()
    assert extent(copy) == [142, 150, 800, 1600] and extent(curve) == [92, 100, 800, 1600]
    assert (worn(curve), worn(copy)) == ({"Momentum Dirt"}, {"Momentum Ice"})


def test_it_keeps_its_side_of_a_branch_whose_direction_is_switched(curve):
    scene.point_curve([(0, 200, 0), (60, 400, 0), (60, 600, 0), (0, 800, 0)], obj=curve)
    add(curve, "DIRT", 1.3, 1.7, spline=1)
    was = scene.triangles(objects(curve))[..., 0].mean()
    bpy.ops.object.mode_set(mode="EDIT")
    scene.select_points(curve, 0, spline=1)
    bpy.ops.curve.switch_direction()
    bpy.ops.object.mode_set(mode="OBJECT")
    scene.run_timers()
    assert scene.triangles(objects(curve))[..., 0].mean() == pytest.approx(was, abs=0.1)
    assert was < 58


def test_an_edit_rewrites_only_what_it_touches_and_keeps_the_users_work():
    curve = scene.make_track(scene.reference_curve("circuit-5km"))
    add(curve, "ICE", 4, 16)
    painted = objects(curve)[-2]
    painted.data.color_attributes.new("Paint", "BYTE_COLOR", "POINT")
    scene.mark(objects(curve))
    curve.data.splines[0].bezier_points[5].co.z += 3
    path = addon("blender.sync.tracks").rebuild(curve).main
    rewritten = [obj for obj in objects(curve) if not scene.is_marked(obj)]
    assert 0 < len(rewritten) < len(objects(curve)) / 2 and painted in objects(curve)
    assert {"table", "distance", "profile_index"}.isdisjoint(vars(path))

    curve.momentum.strips[0].right = 0.5
    bpy.ops.momentum.rebuild()
    assert addon("blender.sync.objects.set_aside").news() == [painted]
    assert worn(curve) == {"Momentum Ice"}


def test_it_wears_its_look_except_where_the_user_chose_a_material(curve):
    strip, tar, oil = add(curve, "ICE", 0, 4), *map(bpy.data.materials.new, ("Tar", "Oil"))
    objects(curve)[0].material_slots[0].material = oil
    strip.look, strip.material = "CUSTOM", tar
    scene.run_timers()
    assert worn(curve) == {"Oil", "Tar"}
    strip.look, strip.end.point = "SPEED", 5
    scene.run_timers()
    assert worn(curve) == {"Oil", "Momentum Speed"} and extent(curve) == [-8, 8, 0, 1000]
    assert not addon("blender.sync.objects.set_aside").news()


def test_a_best_lap_goes_out_of_date_only_with_what_a_car_feels():
    curve = scene.make_track(scene.point_curve([(0, 0, 0), (0, 100, 0), (0, 200, 0)]))
    pad = levels.place("PAD", (0, 150, 0), curve).momentum.thing
    records = addon("blender.drive.laps.records")

    def drive():
        records.enter(curve, driven(curve)[1][0], keys_of(curve))
        assert outdated_by(curve) is None

    def outdates(owner, name, value):
        was = getattr(owner, name)
        setattr(owner, name, value)
        scene.run_timers()
        cause = outdated_by(curve)
        setattr(owner, name, was)
        scene.run_timers()
        return cause == "track"

    drive()
    strip = add(curve, "ICE", 0.5, 1, grip=1.0)
    assert outdated_by(curve) is None and outdates(strip, "drag", 0.1)
    strip.grip = 0.5
    drive()
    assert (
        outdates(strip, "grip", 0.55) and outdates(strip, "boost", 1) and outdates(strip, "left", 0)
    )
    assert outdates(pad, "boosts", False)
    assert not outdates(strip, "look", "DIRT") and not outdates(strip, "name", "Oil")
    assert not outdates(pad, "pad_kind", "shield")


@pytest.mark.parametrize("target", ["godot", "unity", "obj"])
def test_it_is_exported_with_its_texture_at_every_level(curve, target, tmp_path):
    add(curve, "SPEED", 1, 2)
    count = len(objects(curve))
    (outcome,) = levels.export_here(levels.save(tmp_path / "a.blend"), target)
    assert not outcome.error and not outcome.warnings
    folder = tmp_path / target / "0"
    if target == "godot":
        text = (folder / "Track.tscn").read_text()
        boxes = dict(re.findall(r'name="(\w+)_LOD2".*\ncustom_aabb = (.*)', text))
        own = {box for name, box in boxes.items() if name.startswith("Strip")}
        assert len(own) == count and own < {b for n, b in boxes.items() if n.startswith("Road")}
    found = levels.read_back(next(folder.glob("Track.[gfo][lb][bxj]")))
    strips = [obj for name, obj in found.items() if name.startswith("Strip")]
    assert len(strips) == count * (1 if target == "obj" else 3)
    for obj in strips:
        nodes = obj.active_material.node_tree.nodes
        assert any(node.type == "TEX_IMAGE" and node.image.size[0] for node in nodes)


def test_the_track_json_holds_strips_names_and_custom_properties(curve, tmp_path):
    add(curve, "DIRT", 1, 2, name="Gravel é")
    addon("blender.edit.sections").add_section(curve, 0, 3, 4).name = 'The "Wall"'
    kinds = ("PAD", "PAD", "CHECKPOINT", "START", "ANCHOR")
    markers = [levels.place(kind, (0, 500 - 100 * n, 0), curve) for n, kind in enumerate(kinds)]
    for number, obj in enumerate(markers):
        obj["number"] = number
    markers[1].momentum.thing.pad_kind, markers[1].momentum.thing.boosts = "weapon", False
    plain = {"laps": "3", "list": "[1]", "on": True, "momentum_gain": 0.5, "tint": [1.0, 0.5]}
    plain |= {"deep": {"names": ["a", "b"], "rows": [{"x": 1}]}}
    odd = {"nan": float("nan"), "far": [1.0, float("inf")], "raw": b"a\xff", "car": markers[0]}
    for name, value in (plain | odd).items():
        curve[name] = value
    scene.run_timers()
    names = [obj.name for obj in markers]
    (outcome,) = levels.export_here(levels.save(tmp_path / "a.blend"))
    assert not outcome.error
    document = json.loads((tmp_path / "gltf/0/Track.track.json").read_text())

    made_plain = {"nan": None, "far": [1.0, None], "raw": "a\ufffd", "car": names[0]}
    assert document["properties"] == plain | made_plain
    (strip,), (section,) = document["strips"], document["sections"]
    assert [strip[key] for key in ("name", "look", "left", "right", "grip", "drag", "boost")] == [
        *("Gravel é", "dirt", -1, 0, 0.75, 0.3, 0)
    ]
    assert [strip["from"], strip["to"], section["from"]] == pytest.approx([200, 400, 600], abs=0.5)
    assert section["name"] == 'The "Wall"'
    (gate,) = (gate for gate in document["checkpoints"] if "name" in gate)
    entries = [*document["pads"], gate, document["start"], *document["anchors"]]
    assert [(e["name"], e["properties"]) for e in entries] == [
        (name, {"number": number}) for number, name in enumerate(names)
    ]
    assert [(pad["kind"], pad["boosts"]) for pad in document["pads"]] == [
        *(("boost", True), ("weapon", False))
    ]
    schema = json.loads((ROOT / "docs/track.schema.json").read_text("utf-8"))
    assert set(document) == set(schema["properties"])
