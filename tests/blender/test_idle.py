"""Work on other objects sets off no rebuild, while all that a track depends on still does."""

import bpy
import pytest

from support import scene
from support.scene import addon


def new_collection(name, parent):
    parent.children.link(collection := bpy.data.collections.new(name))
    return collection


@pytest.fixture
def curve():
    curve = scene.make_track(scene.point_curve([(0, 0, 0), (400, 0, 0)]))
    root = bpy.context.scene.collection
    new_collection("Inner", new_collection("Outer", root))
    bpy.context.scene.momentum.scenery = new_collection("Scenery", root)
    new_collection("Rocks", bpy.data.collections["Scenery"])
    add("Inner")
    scene.run_timers()
    scene.run_timers()
    return curve


def add(home=None, obj=None):
    collection = bpy.data.collections[home] if home else bpy.context.scene.collection
    collection.objects.link(obj or bpy.data.objects.new("Other", None))


def is_rebuild_due():
    bpy.context.view_layer.update()
    return bpy.app.timers.is_registered(addon("blender.sync.live").catch_up)


def test_adding_and_moving_other_objects_sets_off_no_rebuild(curve):
    for change in (add, lambda: add("Inner"), bpy.ops.mesh.primitive_cube_add):
        change()
        assert not is_rebuild_due()
    bpy.data.objects["Other"].location.x = 5
    assert not is_rebuild_due()


CHANGES = {
    "scenery": lambda curve: add("Scenery"),
    "nested scenery": lambda curve: add("Rocks"),
    "copied curve": lambda curve: add(obj=curve.copy()),
    "copied chunk": lambda curve: add(obj=scene.chunks(curve)[0].copy()),
    "deleted chunk": lambda curve: bpy.data.objects.remove(scene.chunks(curve)[0]),
    "moved chunk": lambda curve: setattr(scene.chunks(curve)[0], "location", (0, 0, 1)),
    "setting": lambda curve: setattr(curve.momentum, "width", 20),
    "hidden scenery": lambda curve: setattr(bpy.data.collections["Rocks"], "hide_viewport", True),
    "car": lambda curve: setattr(bpy.context.scene.momentum.car, "top_speed", 70),
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_change_that_matters_is_heard_along_with_an_added_object(curve, change):
    assert not is_rebuild_due()
    add()
    CHANGES[change](curve)
    assert is_rebuild_due()
