"""A bot laps each sample as fast as when `tools/dev.py record` last ran."""

import json

import pytest

from support import recorded, scene
from support.reference import ROOT


@pytest.mark.parametrize("name", ["oval", "showcase", "cage_run", "playground"])
def test_a_bot_laps_a_sample_in_the_recorded_time(name, tmp_path):
    path, report = ROOT / "sample_scenes" / f"{name}.blend", tmp_path / "race.json"
    assert scene.momentum("race", path, "--cars", 1, "--laps", 1, "--json", report) == 0
    (bot,) = json.loads(report.read_text())["standings"]
    assert (bot["finished"], bot["respawns"]) == (True, 0)
    wanted = recorded.entry("sample-laps", name, lambda: round(bot["time"], 3))
    assert bot["time"] == pytest.approx(wanted, rel=0.01)
