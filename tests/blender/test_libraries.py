"""Tracks that are not this file's to change: linked, overridden, or from a newer Momentum."""

import json

import bpy
import numpy as np
import pytest

from support import audit, scene
from support.levels import save
from support.random_user import RING, BackgroundUser
from support.scene import addon, momentum

SHIFT = (500, -200, 30)


@pytest.fixture
def library(tmp_path):
    level = bpy.data.collections.new("Level")
    bpy.context.scene.collection.children.link(level)
    layer = bpy.context.view_layer
    layer.active_layer_collection = layer.layer_collection.children["Level"]
    curve = scene.make_track(scene.point_curve(RING, "BEZIER", closed=True))
    bpy.ops.momentum.place(kind="PAD", location=RING[2])
    bpy.ops.momentum.add_repeat()
    addon("blender.edit.sections").add_section(curve, 0, 4, 5)
    bpy.ops.momentum.rebuild()
    return save(tmp_path / "library.blend")


def take(library, how):
    """Returns the track, as it is once the file that holds it has been saved and opened."""
    context = bpy.context
    if how == "newer":
        audit.tracks()[0].momentum.data_version += 1
    else:
        bpy.ops.wm.read_homefile(use_empty=True)
        with bpy.data.libraries.load(str(library), link=True) as (_, wanted):
            wanted.collections = ["Level"]
        (level,) = wanted.collections
        if how == "overridden":
            level.override_hierarchy_create(
                context.scene, context.view_layer, do_fully_editable=True
            )
        else:
            context.scene.collection.children.link(level)
    return reopen(library.with_name("level.blend"))


def reopen(path):
    bpy.ops.wm.open_mainfile(filepath=str(save(path)))
    bpy.ops.ed.undo_push()
    scene.run_timers()
    (curve,) = audit.tracks()
    return scene.activate(curve)


@pytest.mark.parametrize("how", ["linked", "overridden", "newer"])
def test_no_operator_changes_it(library, how):
    road = scene.triangles(scene.chunks(audit.tracks()[0]))
    curve = take(library, how)
    before = audit.belongings()
    wanting_more = {"export", "import_circuit", "car_preset", "save_report", "reset_keys"}
    about_the_scene = {"add_circuit", "add_sample", "generate", "neon_stage", "bake_run"}
    for name in sorted(set(dir(bpy.ops.momentum)) - wanting_more - about_the_scene):
        scene.activate(curve)
        try:
            getattr(bpy.ops.momentum, name)("EXEC_DEFAULT", True)
        except RuntimeError as refusal:  # any button may refuse a track that is not this file's
            assert "Traceback" not in str(refusal), refusal
        scene.run_timers()
    audit.assert_kept(before)
    assert np.array_equal(scene.triangles(scene.chunks(curve)), road)


@pytest.mark.parametrize("how", ["linked", "overridden"])
def test_it_is_driven_checked_and_exported_with_what_stands_on_it(library, how, tmp_path):
    curve, shift = take(library, how), (0, 0, 0)
    if how == "overridden":
        curve.location = shift = SHIFT
        scene.run_timers()
        curve = reopen(tmp_path / "level.blend")
    assert scene.road_is_current(curve)
    (pad,) = addon("blender.sync.marker_lists").markers_of(curve)
    assert tuple(pad.matrix_world.translation) == pytest.approx(np.add(RING[2], shift), abs=0.1)

    session = BackgroundUser.start_drive(curve, "DRIVE")
    assert len(session.race.course.markers.pads) == 1
    session.close()
    lap = addon("replay.ghosts").LapRecord((10.0,), None)
    assert not addon("blender.drive.laps.records").enter(curve, lap, session._keys)
    assert momentum("check", tmp_path / "level.blend") == 0
    assert momentum("export", tmp_path / "level.blend", "--out", tmp_path) == 0
    exported = json.loads((tmp_path / "level/Track.track.json").read_text())
    x, y, z = np.add(RING[0], shift)
    assert exported["paths"][0]["position"][0] == pytest.approx((x, z, -y), abs=0.01)
    assert len(exported["pads"]) == 1


def test_a_turned_override_says_that_its_road_cannot_follow(library):
    curve = take(library, "overridden")
    curve.rotation_euler.z = 1
    scene.run_timers()
    assert "not turned or scaled" in curve.momentum.error
    with pytest.raises(RuntimeError, match="not turned or scaled"):
        bpy.ops.momentum.check_track()
    curve.rotation_euler.z = 0
    scene.run_timers()
    assert not curve.momentum.error


@pytest.mark.parametrize("how", ["linked", "overridden"])
def test_made_local_it_follows_edits_again(library, how):
    take(library, how)
    bpy.ops.object.make_local(type="ALL")
    (curve,) = audit.tracks()
    curve.momentum.width = 30
    scene.run_timers()
    assert scene.road_is_current(curve)
    assert sum(map(audit.is_generated, bpy.context.scene.objects)) == len(scene.chunks(curve)) + 1


@pytest.mark.parametrize("verb", ["check", "race", "export --out .", "render --out a.png"])
def test_every_verb_says_that_a_track_is_newer(library, verb, capsys, monkeypatch):
    monkeypatch.chdir(library.parent)
    take(library, "newer")
    assert momentum(*verb.split(), "level.blend") == 1
    assert "saved by a newer Momentum" in capsys.readouterr().err
