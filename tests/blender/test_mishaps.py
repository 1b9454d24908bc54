"""What the random user has run into, each in its shortest form."""

import bpy
import numpy as np
import pytest

from support import audit, scene
from support.levels import save
from support.random_user import RING
from support.refusals import run


@pytest.fixture
def curve():
    curve = scene.make_track(scene.point_curve(RING, "BEZIER", closed=True))
    bpy.ops.ed.undo_push()
    scene.run_timers()
    return curve


def do(*operators):
    for operator in operators:
        run(operator)
        scene.run_timers()


def test_the_deleted_copies_of_a_repeat_leave_nothing_behind(curve):
    do(bpy.ops.momentum.add_repeat)
    scene.activate(curve.momentum.repeats[0].carrier)
    do(bpy.ops.object.delete)
    audit.assert_no_orphans()


def test_nor_does_a_deleted_chunk_whose_replacement_is_undone(curve):
    scene.activate(scene.chunks(curve)[1])
    do(bpy.ops.object.delete)
    bpy.ops.ed.undo()
    scene.run_timers()
    bpy.ops.ed.undo_push()
    scene.run_timers()
    audit.assert_no_orphans()
    audit.assert_roads_are_fresh(settled=True)


def test_a_road_deleted_whole_comes_back_in_one_collection(curve):
    curve.select_set(False)
    for chunk in scene.chunks(curve):
        chunk.select_set(True)
    do(bpy.ops.object.delete)
    audit.assert_no_orphans()
    audit.assert_roads_are_fresh(settled=True)


@pytest.mark.parametrize("how", ["disabled", "excluded"])
def test_a_road_still_faces_an_object_that_is_switched_off(curve, how, tmp_path):
    helpers = bpy.data.collections.new("Helpers")
    bpy.context.scene.collection.children.link(helpers)
    target = bpy.data.objects.new("Target", None)
    helpers.objects.link(target)
    target.location.z = 150
    curve.momentum.orientation, curve.momentum.target = "TOWARD", target
    scene.run_timers()
    road = scene.triangles(scene.chunks(curve))
    target.hide_viewport = how == "disabled"
    bpy.context.view_layer.layer_collection.children["Helpers"].exclude = how == "excluded"
    bpy.ops.wm.open_mainfile(filepath=str(save(tmp_path / "a.blend")))
    bpy.ops.momentum.rebuild()
    assert np.array_equal(scene.triangles(scene.chunks(*audit.tracks())), road)
