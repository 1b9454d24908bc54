"""A drag settles only the markers near it, and leaves all of them where a full rebuild would."""

import bpy
import numpy as np
import pytest

from support import scene
from support.scene import addon

PADS = 40


@pytest.fixture
def curve():
    curve = scene.make_track(scene.reference_curve("circuit-5km"))
    main = scene.main_ribbon(curve)
    places = main.at(main.stations(np.linspace(0, main.length, PADS, endpoint=False))).position
    add = addon("blender.sync.markers.settling").add_marker
    for number, position in enumerate(places):
        kind = ("ANCHOR", "CHECKPOINT", "PAD", "PAD")[number % 4]
        add(kind, position + np.array([1, 0, 0]), curve, bpy.context.collection)
    section = curve.momentum.sections.add()
    section.start.point, section.end.point = 2, 20
    bpy.ops.momentum.rebuild()
    scene.run_timers()
    return curve


def markers(curve):
    return addon("blender.sync.marker_lists").markers_of(curve)


def step(curve):
    bpy.context.view_layer.update()
    addon("blender.sync.live").follow(curve, may_create=False, is_hurried=True)


def state(curve):
    """Where everything stands, and the positions that locations are found again by."""
    bpy.context.view_layer.update()
    section = curve.momentum.sections[0]
    ends = [section.start, section.end, *(obj.momentum.thing.mark for obj in markers(curve))]
    matrices = [np.ravel(obj.matrix_world) for obj in markers(curve)]
    return np.concatenate([*matrices, *(end.position for end in ends)])


def lift(curve, number=2):
    point = curve.data.splines[0].bezier_points[number]
    for name in ("handle_left", "handle_right", "co"):
        getattr(point, name).z += 3


def nudge(curve):
    markers(curve)[-1].location.z += 5


def nudge_while_disabled(curve):
    markers(curve)[-1].hide_viewport = True
    scene.run_timers()
    nudge(curve)
    step(curve)
    markers(curve)[-1].hide_viewport = False


def move_track(curve):
    curve.location.x += 7


def move_section(curve):
    curve.momentum.sections[0].end.point = 25
    curve.update_tag()


def make_tube(curve):
    curve.momentum.sections[0].profile = "TUBE"


def free_one(curve):
    addon("blender.sync.marker_lists").set_track(markers(curve)[-1], None)
    lift(curve)


def delete_one(curve):
    bpy.data.objects.remove(markers(curve)[1])
    lift(curve)


def test_a_drag_leaves_everything_where_a_full_rebuild_would(curve):
    edits = lift, nudge, nudge_while_disabled, move_track, move_section, make_tube
    for edit in (*edits, free_one, delete_one):
        step(curve)
        edit(curve)
        step(curve)
        hurried, listed = state(curve), [link.object for link in curve.momentum.markers]
        assert listed == markers(curve), edit.__name__
        keys = {obj.momentum.thing.controls for obj in listed}
        assert keys == {addon("blender.sync.locations").unedited(curve).key}, edit.__name__
        bpy.ops.momentum.rebuild()
        assert hurried == pytest.approx(state(curve), abs=1e-3), edit.__name__
        scene.run_timers()


def test_a_drag_settles_only_the_markers_near_it(curve, monkeypatch):
    settling, settled = addon("blender.sync.markers.settling"), []
    settle = settling.settle

    def counted(curve, markers, *rest):
        settled.append(len(markers))
        return settle(curve, markers, *rest)

    step(curve)
    monkeypatch.setattr(settling, "settle", counted)
    nudge(curve)
    step(curve)
    lift(curve)
    step(curve)
    assert settled[0] == 1 and 1 < settled[1] < PADS / 3
