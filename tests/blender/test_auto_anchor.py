"""Auto Anchor, and the anchors and pads that new tracks come with."""

from math import inf

import bpy
import numpy as np
import pytest

from support import scene
from support.reference import ROOT
from support.scene import addon, select_points

OPS = bpy.ops.momentum


def markers(kind):
    kind_of = addon("blender.sync.marker_lists").kind_of
    return [obj for obj in bpy.context.scene.objects if kind_of(obj) == kind]


def bare_circuit(unit=1.0):
    bpy.context.scene.unit_settings.scale_length = unit
    bpy.context.scene.cursor.location = (300 / unit, -200 / unit, 40 / unit)
    OPS.add_circuit()
    curve = bpy.context.active_object
    shipped = [np.array(anchor.location) for anchor in markers("ANCHOR")]
    bpy.data.batch_remove(markers("ANCHOR"))
    return curve, shipped


def lap_time(curve):
    course = addon("blender.course.courses").read_course(bpy.context.scene, curve)
    return addon("analysis.checks.check").check_course(course).lap.time


@pytest.mark.parametrize("unit", [1.0, 0.01])
def test_it_anchors_the_whole_track_once_and_the_lap_is_faster(unit):
    curve, shipped = bare_circuit(unit)
    before = lap_time(curve)
    OPS.auto_anchor()
    placed = np.array([anchor.location for anchor in markers("ANCHOR")])
    for place in shipped:
        assert np.linalg.norm(placed - place, axis=1).min() * unit < 30
    assert lap_time(curve) < 0.92 * before
    OPS.auto_anchor()
    assert len(markers("ANCHOR")) == len(placed)


def test_in_edit_mode_it_anchors_the_selected_bend_and_that_is_undone():
    curve, shipped = bare_circuit()
    bpy.ops.ed.undo_push()
    bpy.ops.object.mode_set(mode="EDIT")
    select_points(curve, 3)
    bpy.ops.ed.undo_push()
    OPS.auto_anchor("EXEC_DEFAULT", True)
    (anchor,) = markers("ANCHOR")
    assert np.linalg.norm(shipped[0] - anchor.location) < 30
    assert addon("blender.sync.marker_lists").track_of(anchor) == curve
    for operator, count in ((bpy.ops.ed.undo, 0), (bpy.ops.ed.redo, 1)):
        operator()
        scene.run_timers()
        assert len(markers("ANCHOR")) == count


@pytest.mark.parametrize(
    ("gains", "words"),
    [
        ([1.0, 0.5], "2 anchors gain 1.5 s: 1.0, 0.5"),
        ([inf, inf], "2 anchors save the bot a respawn"),
        ([inf, 0.5], "1 anchor saves the bot a respawn, and 1 anchor gains 0.5 s"),
    ],
)
def test_the_summary_counts_only_seconds_as_seconds(gains, words):
    assert addon("blender.edit.anchoring").summary(gains) == words


def test_a_vehicle_without_a_hook_is_told_so():
    bare_circuit()
    bpy.context.scene.momentum.car.handling = "ARCADE"
    with pytest.raises(RuntimeError, match="Only the Hover car has a hook"):
        OPS.auto_anchor()


@pytest.mark.parametrize("name", ["add_circuit", "generate", "oval", "showcase", "playground"])
def test_a_new_track_has_anchors_and_pads(name):
    if name in dir(OPS):
        getattr(OPS, name)()
    else:
        bpy.ops.wm.open_mainfile(filepath=str(ROOT / "sample_scenes" / f"{name}.blend"))
    assert markers("ANCHOR") and markers("PAD")


def test_cage_run_opens_with_the_flyer():
    bpy.ops.wm.open_mainfile(filepath=str(ROOT / "sample_scenes/cage_run.blend"))
    assert bpy.context.scene.momentum.car.handling == "FLYER"
