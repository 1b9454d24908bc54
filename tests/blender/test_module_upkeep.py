"""Modules through edits, mistakes, copies, undo and saving."""

import subprocess

import bpy
import numpy as np
import pytest
from mathutils import Vector

from support import artist, modules, scene
from support.levels import save
from support.modules import add, barrier, change, corners_of, ring, section_of, sheet, straight
from support.scene import addon, make_track, run_timers


def shown(module):
    """What its copies are, in no order."""
    return np.sort(corners_of(module).place, axis=0)


def assert_is_current(module):
    before = shown(module)
    addon("blender.sync.track_memory").forget(module.id_data.session_uid)
    change(module, is_shown=False)
    assert not modules.objects_of(module)
    change(module, is_shown=True)
    assert np.allclose(before, shown(module), atol=1e-4)


def move_point(curve, index, by):
    point = curve.data.splines[0].bezier_points[index]
    for name in ("handle_left", "handle_right", "co"):
        setattr(point, name, getattr(point, name) + Vector(by))


def test_an_edit_bends_only_the_copies_near_it():
    curve = make_track(scene.reference_curve("circuit-5km"))
    module = add(curve, barrier(), "BOTH")
    objects = modules.objects_of(module)
    scene.mark(objects)
    move_point(curve, 7, (5, 3, 8))
    run_timers()
    rewritten = [obj for obj in modules.objects_of(module) if not scene.is_marked(obj)]
    assert 2 <= len(rewritten) <= len(objects) / 5
    assert_is_current(module)


def test_in_edit_mode_a_road_that_grows_is_whole_without_new_objects():
    curve = straight()
    module = add(curve, sheet())
    run_timers()
    bpy.ops.object.mode_set(mode="EDIT")
    before = scene.census()
    move_point(curve, 4, (300, 900, 0))
    run_timers()
    assert scene.census() == before
    meanwhile = shown(module)
    bpy.ops.object.mode_set(mode="OBJECT")
    run_timers()
    assert len(modules.objects_of(module)) > 4
    assert np.allclose(meanwhile, shown(module), atol=1e-4)


def raise_a_vertex(source):
    source.data.vertices[0].co.z = 1


def raise_in_edit_mode(source):
    scene.activate(source)
    bpy.ops.object.mode_set(mode="EDIT")
    bpy.ops.mesh.select_all(action="SELECT")
    bpy.ops.transform.translate(value=(0, 0, 1))


def add_a_modifier(source):
    source.modifiers.new("Thick", "SOLIDIFY").thickness = -1


def add_a_child(source):
    sheet("Sign", ((-1, 1), (1, 1))).parent = source


@pytest.mark.parametrize("edit", [raise_a_vertex, raise_in_edit_mode, add_a_modifier, add_a_child])
def test_an_edit_of_the_source_shows_by_itself(edit):
    source = sheet()
    module = add(straight(), source)
    run_timers()
    edit(source)
    run_timers()
    assert corners_of(module).place[:, 2].max() == pytest.approx(1, abs=1e-4)


def test_so_does_its_material():
    source = sheet()
    module = add(straight(), source)
    run_timers()
    source.data.materials.append(bpy.data.materials.new("Asphalt"))
    run_timers()
    assert {obj.material_slots[0].name for obj in modules.meshes_of(module)} == {"Asphalt"}


def emptied(module):
    module.object.data.clear_geometry()


def flattened(module):
    module.object.scale.y = 0


def shortened(module):
    module.object.scale = (1, 0.0013, 1)
    move_point(module.id_data, 4, (0, 1000, 0))


def deleted(module):
    scene.activate(module.object)
    bpy.ops.object.delete()


def removed(module):
    bpy.data.objects.remove(module.object)


def the_road(module):
    module.object = scene.chunks(module.id_data)[0]


def its_own_copies(module):
    module.source, module.collection = "COLLECTION", bpy.data.collections["Track Deck"]


def an_empty_collection(module):
    module.source, module.collection = "COLLECTION", bpy.data.collections.new("Nothing")


def too_detailed(module):
    module.object = sheet(section=[(x, 0) for x in range(200)], slices=130)


def too_much_in_all(module):
    module.object = sheet(section=[(x, 0) for x in range(100)], slices=100, length=0.2)


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        (emptied, "Deck is empty"),
        (flattened, "flat along Y"),
        (shortened, "copies; the limit is 100,000"),
        (deleted, "deleted"),
        (removed, "deleted"),
        (the_road, "own road"),
        (its_own_copies, "own road"),
        (an_empty_collection, "Nothing is empty"),
        (too_detailed, "51,740 triangles; the limit is 50,000"),
        (too_much_in_all, "the limit is 30,000,000"),
    ],
)
def test_a_source_that_cannot_be_used_is_named_and_the_last_good_road_stays(mistake, cause):
    curve = straight()
    module = add(curve, sheet())
    run_timers()
    before = shown(module)
    mistake(module)
    run_timers()
    assert cause in curve.momentum.error
    assert '"Deck"' in curve.momentum.error
    assert np.array_equal(shown(module), before)
    change(module, source="OBJECT", object=sheet("Good"))
    assert not curve.momentum.error


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"source": "Nowhere"}, "no object or collection"),
        ({"source": "Track"}, "own road"),
        ({"source": "Flat"}, "flat along Y"),
        ({"section": "Nowhere"}, "no section"),
    ],
)
def test_a_module_that_cannot_be_added_leaves_nothing(options, cause):
    sheet("Flat", length=0)
    curve = straight()
    before = scene.census()
    with pytest.raises(RuntimeError, match=cause):
        bpy.ops.momentum.add_module(**options)
    assert (scene.census(), len(curve.momentum.modules)) == (before, 0)


@pytest.mark.parametrize(("side", "reach"), [("DECK", (10, 0)), ("BOTH", (10.4, 1.5))])
def test_with_nothing_chosen_a_template_of_the_roads_size_is_made(side, reach):
    curve = straight()
    curve.momentum.width = 20
    assert bpy.ops.momentum.add_module(side=side) == {"FINISHED"}
    (module,) = curve.momentum.modules
    assert module.object.visible_get()
    assert module.object.location.x > 20, "beside the road"
    assert modules.triangles_of(module).max(axis=(0, 1))[::2] == pytest.approx(reach, abs=1e-3)


def test_the_selected_mesh_is_the_source_and_removing_the_module_leaves_only_that():
    curve, source = straight(), sheet()
    before = scene.census()
    scene.activate(source)
    bpy.ops.momentum.add_module()
    assert curve.momentum.modules[0].object == source
    bpy.ops.momentum.add_module(side="BOTH")
    template = curve.momentum.modules[1].object
    assert template.name == "Barrier Template", "the deck is not taken for a barrier"
    bpy.ops.momentum.remove_module()
    bpy.data.batch_remove([template, template.data])
    bpy.ops.momentum.remove_module()
    assert scene.census() == before
    assert not bpy.data.node_groups.get("Momentum Bend")


def test_adding_a_module_undoes_in_one_step():
    straight()
    bpy.ops.ed.undo_push()
    before = scene.census()
    bpy.ops.momentum.add_module("EXEC_DEFAULT", True)
    after = shown_by_name("Track")
    bpy.ops.ed.undo()
    run_timers()
    assert scene.census() == before
    bpy.ops.ed.redo()
    run_timers()
    assert np.array_equal(shown_by_name("Track"), after)


def shown_by_name(name):
    return np.sort(modules.triangles_of(bpy.data.objects[name].momentum.modules[0]), axis=0)


def test_a_duplicated_track_has_modules_of_its_own():
    curve = ring()
    original = add(curve, sheet())
    run_timers()
    before = shown(original)
    bpy.ops.object.duplicate()
    copy = bpy.context.active_object
    run_timers()
    change(copy.momentum.modules[0], object=barrier(), side="LEFT")
    move_point(copy, 2, (0, 30, 0))
    run_timers()
    assert np.array_equal(shown(original), before)
    assert corners_of(copy.momentum.modules[0]).place[:, 2].max() == pytest.approx(1.2, abs=1e-3)


def test_a_stretch_that_the_user_duplicated_stays_as_it_was():
    source = sheet()
    module = add(ring(), source)
    scene.activate(modules.objects_of(module)[0])
    bpy.ops.object.duplicate()
    mine = bpy.context.active_object
    run_timers()

    def seen():
        return modules.corners_in([mine.evaluated_get(bpy.context.evaluated_depsgraph_get())]).place

    before = seen()
    raise_a_vertex(source)
    run_timers()
    assert corners_of(module).place[:, 2].max() > 0.9
    assert len(before)
    assert np.array_equal(seen(), before)


def test_a_stretch_that_was_applied_and_painted_stays_until_its_road_moves():
    curve = straight(2000, 9)
    module = add(curve, sheet())
    mine = scene.activate(modules.objects_of(module)[0])
    bpy.ops.object.modifier_apply(modifier=mine.modifiers[0].name)
    artist.paint(mine)
    move_point(curve, 8, (20, 0, 0))
    run_timers()
    assert modules.objects_of(module)[0] == mine
    move_point(curve, 0, (20, 0, 0))
    run_timers()
    assert [home.name for home in mine.users_collection] == ["Track Set Aside"]
    assert mine.data.color_attributes
    assert_is_current(module)


def test_a_module_stays_in_its_section_through_new_points():
    curve = straight()
    section_of(curve, 2, 3).name = "Tunnel"
    module = add(curve, sheet(), section="Tunnel")
    bpy.ops.object.mode_set(mode="EDIT")
    scene.select_points(curve, 0, 1)
    bpy.ops.curve.subdivide(number_cuts=2)
    run_timers()
    assert shown(module)[[0, -1], 1] == pytest.approx((200, 300), abs=1)


def test_the_file_is_small_and_shows_its_modules_without_the_extension(tmp_path):
    curve = make_track(scene.reference_curve("circuit-5km"))
    bare = save(tmp_path / "bare.blend").stat().st_size
    module = add(curve, modules.dense_deck())
    count = sum(len(obj.data.polygons) for obj in modules.meshes_of(module))
    assert count > 1_200_000
    assert save(tmp_path / "a.blend").stat().st_size - bare < 2 * count, "bytes"
    script = (
        "import bpy; graph = bpy.context.evaluated_depsgraph_get(); "
        "print('FACES', sum(len(o.evaluated_get(graph).data.polygons) "
        "for o in bpy.data.collections['circuit-5km Deck'].objects))"
    )
    command = [bpy.app.binary_path, "-b", "--factory-startup", tmp_path / "a.blend"]
    assert f"FACES {count}" in subprocess.check_output(
        [*command, "--python-expr", script], text=True
    )


def test_hiding_the_built_in_road_loses_nothing_and_changes_no_drive():
    curve = ring()
    first, second, *_ = scene.chunks(curve)
    artist.paint(first)
    second.hide_render = True

    def course():
        return addon("blender.course.inputs").read_inputs(bpy.context.scene, curve)

    before = course()
    curve.momentum.show_road = False
    move_point(curve, 4, (-400, 0, 0))
    run_timers()
    assert all(obj.hide_render and not obj.visible_get() for obj in scene.chunks(curve))
    ray = Vector((120, 0, 50)), Vector((0, 0, -1))
    assert addon("blender.edit.picking").on_road(curve, ray)[:] == pytest.approx(
        (120, 0, 0), abs=0.02
    )
    move_point(curve, 4, (400, 0, 0))
    run_timers()
    assert np.allclose(course().track.main.position, before.track.main.position, atol=1e-3)
    curve.momentum.show_road = True
    run_timers()
    assert all(obj.visible_get() for obj in scene.chunks(curve))
    assert [obj for obj in scene.chunks(curve) if obj.hide_render][:1] == [second]
    assert first in scene.chunks(curve)


def test_undo_shows_the_built_in_road_again():
    ring()
    bpy.ops.ed.undo_push()
    bpy.data.objects["Track"].momentum.show_road = False
    bpy.ops.ed.undo_push()
    run_timers()
    bpy.ops.ed.undo()
    run_timers()
    assert all(obj.visible_get() for obj in scene.chunks(bpy.data.objects["Track"]))


def test_a_track_that_a_script_appends_brings_its_modules_and_takes_them_when_deleted(tmp_path):
    before = shown(add(ring(), sheet()))
    save(tmp_path / "a.blend")
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    with bpy.data.libraries.load(str(tmp_path / "a.blend")) as (_, wanted):
        wanted.objects = ["Track"]
    (curve,) = wanted.objects
    bpy.context.scene.collection.objects.link(curve)
    run_timers()
    assert not curve.momentum.error
    assert np.array_equal(shown(curve.momentum.modules[0]), before)
    scene.activate(curve)
    bpy.ops.object.delete()
    run_timers()
    assert bpy.data.objects.keys() == ["Deck"]


@pytest.mark.in_both_halves
def test_after_a_save_a_module_keeps_its_kit_until_it_is_removed(tmp_path):
    curve = ring()
    module = add(curve, sheet())
    kit = module.kit.name
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "saved.blend"))
    scene.activate(curve).momentum.width += 1
    bpy.ops.momentum.rebuild()
    assert module.kit.name == kit
    bpy.ops.momentum.remove_module()
    assert kit not in bpy.data.objects
