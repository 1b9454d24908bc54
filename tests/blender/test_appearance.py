"""Materials, visibility and the like stay with their stretch of road."""

import bpy
import numpy as np
import pytest
from mathutils import Vector

from support import artist, drawn, scene
from support.artist import aside, chunk_at, leave_edit_mode, move_points
from support.scene import addon, chunks

ops = bpy.ops


def deck_places(curve, margin=1.5):
    """Some places on each chunk's center line, in the curve's own space, up to so near its ends."""
    track, to_local = addon("blender.sync.tracks").read(curve), curve.matrix_world.inverted()
    found = {}
    for chunk, obj in zip(track.chunks(), chunks(curve), strict=True):
        rows = chunk.block.rows
        places = rows.at(np.linspace(margin, len(rows) - 1 - margin, 4)).position
        found[obj] = [to_local @ (Vector(place) + curve.location) for place in places]
    return found


def objects_under(curve, places, shift=(0, 0, 0)):
    trees = {obj: scene.tree_of([obj]) for obj in chunks(curve) if obj.data.polygons}
    points = (curve.matrix_world @ (place + Vector(shift)) for place in places)
    return [min(trees, key=lambda obj: trees[obj].find_nearest(point)[3]) for point in points]


def deck_of(obj):
    return obj.material_slots[0].material.name


@pytest.fixture
def striped():
    """Returns a track with a material of its own on every fourth chunk, and the deck's material at
    places all along it."""
    curve = scene.make_track(scene.reference_curve("circuit-5km"))
    for number, chunk in enumerate(chunks(curve)[::4]):
        chunk.material_slots[0].link = "OBJECT" if number % 2 else "DATA"
        chunk.material_slots[0].material = bpy.data.materials.new(f"Mine {number}")
    ops.ed.undo_push()
    places = deck_places(curve)
    return curve, [(place, deck_of(obj)) for obj, own in places.items() for place in own]


def assert_as_striped(curve, stripes, shift=(0, 0, 0)):
    places, names = zip(*stripes, strict=True)
    assert list(map(deck_of, objects_under(curve, places, shift))) == list(names)


def in_edit_mode(curve, operator, **options):
    move_points(curve, range(1000), (0, 0, 0))
    operator("EXEC_DEFAULT", True, **options)
    scene.run_timers()


EDITS = {
    "switch direction": lambda curve: in_edit_mode(curve, ops.curve.switch_direction),
    "subdivide": lambda curve: in_edit_mode(curve, ops.curve.subdivide),
    "rotate": lambda curve: ops.transform.rotate(value=np.radians(17)),
    "mirror": lambda curve: ops.transform.resize(value=(-1, 1, 1)),
    "shrink": lambda curve: ops.transform.resize(value=(0.8, 0.8, 0.8)),
    "grow": lambda curve: ops.transform.resize(value=(2, 2, 2)),
}


@pytest.mark.parametrize("edit", EDITS)
def test_materials_stay_with_their_stretch(striped, edit):
    curve, stripes = striped
    EDITS[edit](curve)
    scene.run_timers()
    if curve.mode == "EDIT":
        assert_as_striped(curve, stripes)
        leave_edit_mode()
    assert_as_striped(curve, stripes)
    assert not aside()
    drawn.assert_one_road()


def test_they_do_not_creep_during_a_long_drag(striped):
    curve, stripes = striped
    for _ in range(12):
        move_points(curve, range(1000), (0, 0, 0.25))
    leave_edit_mode()
    assert_as_striped(curve, stripes, (0, 0, 3))


def test_a_script_may_open_a_file_and_edit_it_at_once(striped, tmp_path):
    curve, stripes = striped
    ops.wm.save_as_mainfile(filepath=str(tmp_path / "a.blend"))
    ops.wm.open_mainfile(filepath=str(tmp_path / "a.blend"))
    curve = bpy.data.objects["circuit-5km"]
    ops.object.mode_set(mode="EDIT")
    ops.curve.select_all(action="SELECT")
    ops.curve.switch_direction()
    ops.object.mode_set(mode="OBJECT")
    curve.rotation_euler.z = 1
    ops.momentum.rebuild()
    assert_as_striped(curve, stripes)


def test_they_come_back_with_deleted_points(striped):
    curve, stripes = striped
    move_points(curve, range(3, 12), (0, 0, 0))
    ops.curve.delete("EXEC_DEFAULT", True, type="VERT")
    scene.run_timers()
    drawn.assert_one_road()
    ops.ed.undo()
    scene.run_timers()
    leave_edit_mode()
    assert_as_striped(bpy.context.object, stripes)


def test_a_material_whose_road_is_gone_is_still_saved(striped):
    curve, _ = striped
    move_points(curve, range(3, 15), (0, 0, 0))
    ops.curve.delete(type="SEGMENT")
    leave_edit_mode()
    assert aside() and all(m.users for m in bpy.data.materials if m.name.startswith("Mine"))


@pytest.mark.parametrize("is_shared", [True, False])
def test_they_come_back_when_a_gap_is_removed(striped, is_shared):
    curve, stripes = striped
    if is_shared:
        chunks(curve)[0].data.materials[1] = bpy.data.materials["Mine 1"]
    addon("blender.edit.sections").add_section(curve, 0, 2, 12).is_gap = True
    ops.momentum.rebuild()
    assert len(chunks(curve)) == len(scene.fresh_track(curve).chunks()) and not aside()
    drawn.assert_one_road()
    ops.momentum.remove_section()
    assert_as_striped(curve, stripes)
    assert len(bpy.data.objects) == len(chunks(curve)) + 1


def move_to_own_collection(obj):
    home = bpy.data.collections.get("Mine") or bpy.data.collections.new("Mine")
    if not home.users:
        bpy.context.scene.collection.children.link(home)
    obj.users_collection[0].objects.unlink(obj)
    home.objects.link(obj)


LOOKS = {
    "eye": (lambda obj: obj.hide_set(True), lambda obj: obj.hide_get()),
    "screen": (lambda obj: setattr(obj, "hide_viewport", True), lambda obj: obj.hide_viewport),
    "render": (lambda obj: setattr(obj, "hide_render", True), lambda obj: obj.hide_render),
    "shadow": (lambda o: setattr(o, "visible_shadow", False), lambda o: not o.visible_shadow),
    "color": (lambda obj: setattr(obj, "color", (1, 0, 0, 1)), lambda obj: obj.color[1] == 0),
    "collection": (move_to_own_collection, lambda obj: obj.users_collection[0].name == "Mine"),
}


@pytest.mark.parametrize("look", LOOKS)
@pytest.mark.parametrize("part", [slice(None), slice(3, 6)], ids=["all", "some"])
def test_new_chunks_are_as_their_neighbors(look, part):
    curve, (give, has) = artist.circuit(), LOOKS[look]
    places = deck_places(curve)
    for chunk in chunks(curve)[part]:
        give(chunk)
    expected = [has(obj) for obj, own in places.items() for _ in own]
    ops.transform.resize(value=(3, 3, 3))
    scene.run_timers()
    assert len(chunks(curve)) > 1.5 * len(places) and not aside()
    under = objects_under(curve, [place for own in places.values() for place in own])
    assert list(map(has, under)) == expected
    assert part.start or all(map(has, chunks(curve)))


def test_a_road_with_one_slot_left_keeps_just_that_material():
    curve, asphalt = artist.circuit(), bpy.data.materials.new("Asphalt")
    for chunk in chunks(curve):
        scene.activate(chunk)
        for _ in range(3):
            ops.object.material_slot_remove()
        chunk.data.materials[0] = asphalt
    curve.scale = (2, 2, 2)
    scene.run_timers()
    assert not aside()
    assert {tuple(obj.material_slots.keys()) for obj in chunks(curve)} == {("Asphalt",)}


def test_a_name_stays_with_its_stretch():
    curve = artist.circuit()
    (chunk := chunk_at(curve, 3)).name = "Bridge"
    places = deck_places(curve)[chunk]
    ops.transform.rotate(value=1)
    scene.run_timers()
    assert {obj.name for obj in objects_under(curve, places)} == {"Bridge"}


def test_a_road_that_looks_alike_again_is_chunked_as_a_new_one(striped):
    curve, _ = striped
    ops.transform.rotate(value=0.3)
    scene.run_timers()
    for chunk in chunks(curve):
        chunk.material_slots[0].link = "DATA"
        chunk.material_slots[0].material = bpy.data.materials["Mine 0"]
    ops.transform.rotate(value=0.3)
    scene.run_timers()
    assert not addon("blender.sync.objects.matching").read_holds(curve)
    assert scene.road_is_current(curve) and set(map(deck_of, chunks(curve))) == {"Mine 0"}
