"""A bot laps each sample as fast as when `tools/dev.py record` last ran."""

import json

import bpy
import pytest

from support import recorded, scene
from support.reference import ROOT


@pytest.mark.parametrize("name", ["oval", "showcase", "cage_run", "playground", "mountain_pass"])
def test_a_bot_laps_a_sample_in_the_recorded_time(name, tmp_path):
    path, report = ROOT / "sample_scenes" / f"{name}.blend", tmp_path / "race.json"
    assert scene.momentum("race", path, "--cars", 1, "--laps", 1, "--json", report) == 0
    (bot,) = json.loads(report.read_text())["standings"]
    assert (bot["finished"], bot["respawns"]) == (True, 0)
    wanted = recorded.entry("sample-laps", name, lambda: round(bot["time"], 3))
    assert bot["time"] == pytest.approx(wanted, rel=0.01)


@pytest.mark.parametrize(
    ("name", "handling", "slower"),
    [("oval", "HOVER", 1.35), ("cage_run", "FLYER", 1.35), ("cage_run", "HOVER", 1.0)],
)
def test_holding_thrust_loses_to_the_bot(name, handling, slower):
    bpy.ops.wm.open_mainfile(filepath=str(ROOT / "sample_scenes" / f"{name}.blend"))
    bpy.context.scene.momentum.car.handling = handling
    (curve,) = scene.addon("blender.sync.tracks").scene_tracks(bpy.context.scene)
    course = scene.addon("blender.course.courses").read_course(bpy.context.scene, curve)
    sim, best = scene.addon("sim"), scene.addon("analysis.checks.check").check_course(course).lap
    race = sim.Race(course, laps=1)
    while race.time < slower * best.time:
        race.step([sim.Inputs(throttle=1.0)])
    assert not race.is_over
