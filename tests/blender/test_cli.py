import json

import bpy
import pytest

from support.levels import L_SHAPE, save
from support.reference import oval_csv
from support.scene import addon, make_track, point_curve


@pytest.fixture
def momentum(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda *words: addon("cli.main").main([str(word) for word in words])


def test_import_then_check(momentum, tmp_path):
    (tmp_path / "oval.csv").write_text(oval_csv())
    assert momentum("import", "oval.csv", "--out", "new/oval.blend", "--length", 2000) == 0
    bpy.context.active_object.location = (0, 0, 50)
    assert momentum("check", "new/oval.blend", "--json", "check.json") == 0
    (track,) = json.loads((tmp_path / "check.json").read_text())["tracks"]
    assert (track["file"], track["name"], track["findings"]) == ("new/oval.blend", "oval", [])
    assert track["length"] == pytest.approx(2000, rel=1e-3)
    assert track["lap"].keys() == {"completed", "time", "respawns", "wall_hits", "top_speed"}
    assert 2000 / 110 < track["lap"]["time"] < 2000 / 60


def test_check_fails_on_an_error_and_says_where_in_the_world(momentum, tmp_path):
    curve = point_curve([(0, 0, 0), (0, 200, 0), (0, 20, 0)])
    curve.location = (1000, 0, 0)
    make_track(curve)
    assert momentum("check", save(tmp_path / "kink.blend"), "--json", "out.json") == 1
    findings = json.loads((tmp_path / "out.json").read_text())["tracks"][0]["findings"]
    kink = next(finding for finding in findings if finding["code"] == "kink")
    assert kink["position"] == pytest.approx((1000, kink["distance"], 0), abs=2)


def test_a_failed_import_writes_nothing(momentum, tmp_path, capsys):
    assert momentum("import", "missing.csv", "--out", "a.blend") == 1
    assert "missing.csv: Cannot read the file: No such file" in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("verb", [["check"], ["race"], ["export", "--out", "levels"]])
def test_a_report_never_takes_the_place_of_a_scene(verb, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.blend").write_text("mine")
    assert addon("cli.main").main([*verb, "--json", "a.blend", "b.blend"]) == 2
    assert (tmp_path / "a.blend").read_text() == "mine"


def test_an_input_is_never_overwritten(momentum, tmp_path):
    make_track(point_curve(L_SHAPE))
    before = save(tmp_path / "a.blend").read_bytes()
    assert momentum("check", "a.blend", "--json", "./a.blend") != 0
    assert (tmp_path / "a.blend").read_bytes() == before


@pytest.mark.parametrize(
    "words",
    ["", "fly", "export a.blend", "import a.csv --out a.txt", "import a --out a.blend --scale 0"],
)
def test_wrong_usage_is_status_2(momentum, words):
    assert momentum(*words.split()) == 2
