"""For a longer run, set MOMENTUM_ACTIONS, and MOMENTUM_SEEDS to a list such as "3 4 5"."""

import os

import bpy
import pytest

from support import scene
from support.output import assert_quiet
from support.random_user import BackgroundUser

ACTIONS = int(os.environ.get("MOMENTUM_ACTIONS", "50"))
SEEDS = os.environ.get("MOMENTUM_SEEDS", "0 1").split()


def play(user, actions, capfd):
    for _ in user.operations(actions):
        user.let_timers_run()
        assert_quiet("".join(capfd.readouterr()))


@pytest.mark.parametrize("seed", [int(seed) for seed in SEEDS])
def test_nothing_crashes_leaks_or_is_lost_and_the_road_stays_right(
    seed, tmp_path, capfd, monkeypatch
):
    if seed % 2:  # every edit that can have a draft gets one
        monkeypatch.setattr(scene.addon("blender.sync.drafts.drafting"), "MOST_WORK", 0)
    user = BackgroundUser(seed, str(tmp_path / "work.blend"))
    try:
        play(user, ACTIONS, capfd)
    except BaseException:
        print(*user.diary[-25:], sep="\n")
        raise
    print(dict(user.done))


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        ("No", "Unexpected refusal"),
        ("Select two or more control points", "Unexpected refusal"),
        ("Spline 1 has no road", "Seldom succeeds"),
    ],
)
def test_an_operator_that_always_refuses_is_noticed(words, complaint, tmp_path, monkeypatch):
    def refuse(*_):
        raise scene.addon("common.findings").MomentumError(words)

    user = BackgroundUser(0, str(tmp_path / "work.blend"))
    monkeypatch.setattr(scene.addon("blender.edit.sections"), "add_section", refuse)
    scene.select_points(bpy.context.object, 1, 2)
    bpy.ops.object.mode_set(mode="EDIT")
    with pytest.raises(AssertionError, match=complaint):
        for _ in range(3):
            user.run(bpy.ops.momentum.add_section)
        user.tally.assert_fair()


@pytest.mark.parametrize(
    ("fault", "complaint"),
    [
        ("bpy.app.handlers.depsgraph_update_post.append(lambda *_: 1 / 0)", "Traceback"),
        ("bpy.data.meshes.get('Forgotten') or bpy.data.meshes.new('Forgotten')", "Orphans"),
        ("curve.update_tag()", "It never ends"),
        ("bpy.data.objects['Suzanne'].location.x += 1", "The user's work changed"),
        ("scene.chunks(curve)[0].data.vertices[0].co.z += 0.01", "is stale"),
    ],
)
def test_the_audit_notices_a_fault_in_a_rebuild(fault, complaint, tmp_path, capfd, monkeypatch):
    user, tracks = (
        BackgroundUser(0, str(tmp_path / "work.blend")),
        scene.addon("blender.sync.tracks"),
    )
    rebuild = tracks.rebuild

    def faulty(curve, *options):
        track = rebuild(curve, *options)
        exec(fault, {"bpy": bpy, "scene": scene, "curve": curve})
        return track

    monkeypatch.setattr(tracks, "rebuild", faulty)
    with pytest.raises(AssertionError, match=complaint):
        play(user, 5, capfd)
