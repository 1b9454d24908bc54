import json

import bpy
import numpy as np
import pytest

from support import scene
from support.reference import oval_csv
from support.scene import addon, make_track, point_curve

L_SHAPE = [(0, 0, 0), (0, 200, 0), (100, 200, 20)]


@pytest.fixture
def momentum(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda *words: addon("cli.main").main([str(word) for word in words])


def save(path):
    path.parent.mkdir(exist_ok=True)
    bpy.ops.wm.save_as_mainfile(filepath=str(path))
    return path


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


def test_an_exported_track_has_the_right_axes_scale_and_glow(momentum, tmp_path):
    curve = point_curve(L_SHAPE)
    curve.location = (10, 0, 5)
    built = scene.triangles(scene.chunks(make_track(curve))).reshape(-1, 3)
    scene.chunks(curve)[0].hide_viewport = True
    bpy.context.scene.cursor.location = (30, 150, 15)
    bpy.ops.momentum.add_anchor()
    source = save(tmp_path / "l.blend")
    before = source.read_bytes()
    assert momentum("export", source, "--out", "out") == 0
    assert source.read_bytes() == before

    document = json.loads((tmp_path / "out/l/Track.track.json").read_text())
    (path,) = document["paths"]
    assert (path["position"][0], path["position"][-1]) == ([10, 5, 0], [110, 25, -200])
    assert (path["forward"][0], path["up"][0], path["width"][0]) == ([0, 0, -1], [0, 1, 0], 16)
    assert np.linalg.norm(np.diff(path["position"], axis=0), axis=1).max() <= 1
    assert document["anchors"] == [{"position": [30, 15, -150]}]

    glb = tmp_path / "out/l/Track.glb"
    assert b"KHR_materials_emissive_strength" in glb.read_bytes()
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.import_scene.gltf(filepath=str(glb))
    back = scene.triangles(o for o in bpy.context.scene.objects if o.type == "MESH").reshape(-1, 3)
    assert len(back) == len(built) == 3 * document["stats"]["triangles"]
    assert np.allclose([back.min(0), back.max(0)], [built.min(0), built.max(0)], atol=1e-3)


def test_a_stale_file_is_rebuilt_before_export(momentum, tmp_path):
    make_track(point_curve([(0, 0, 0), (0, 100, 0)])).momentum.width = 40
    assert momentum("export", save(tmp_path / "a.blend"), "--out", "out") == 0
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.import_scene.gltf(filepath=str(tmp_path / "out/a/Track.glb"))
    meshes = [obj for obj in bpy.context.scene.objects if obj.type == "MESH"]
    assert scene.triangles(meshes)[..., 0].max() == pytest.approx(20.4)


def test_names_stay_names_and_never_overwrite_each_other(momentum, tmp_path):
    for name in ("../x", "..\\x", "CON", "a", "A", "サーキット"):
        make_track(point_curve(L_SHAPE)).name = name
    files = [save(tmp_path / folder / "same.blend") for folder in ("one", "two")]
    assert momentum("export", *files, "--out", "out") == 0
    assert sorted(path.name for path in (tmp_path / "out").iterdir()) == ["same", "same-2"]
    stems = {path.stem for path in (tmp_path / "out/same").glob("*.glb")}
    assert stems == {"_x", "_x-2", "_CON", "A", "a-2", "サーキット"}
    assert len(list(tmp_path.rglob("*.glb"))) == 12


def test_scripts_in_a_file_are_not_run(momentum, tmp_path):
    make_track(point_curve(L_SHAPE))
    script = bpy.data.texts.new("startup.py")
    script.write(f"open({str(tmp_path / 'ran')!r}, 'w').close()")
    script.use_module = True
    bpy.context.preferences.filepaths.use_scripts_auto_execute = True
    try:
        assert momentum("export", save(tmp_path / "a.blend"), "--out", "out") == 0
    finally:
        bpy.context.preferences.filepaths.use_scripts_auto_execute = False
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("name", "cause"),
    [("missing", "No such file"), ("empty", "has no tracks"), ("text", "cannot open it")],
)
def test_a_bad_file_gets_one_message_and_the_rest_go_on(momentum, tmp_path, capsys, name, cause):
    save(tmp_path / "empty.blend")
    (tmp_path / "text.blend").write_text("not a scene")
    make_track(point_curve(L_SHAPE))
    save(tmp_path / "good.blend")
    capsys.readouterr()
    assert momentum("export", f"{name}.blend", "good.blend", "--out", "out") == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert f"{name}.blend" in line
    assert cause in line
    assert [path.name for path in (tmp_path / "out").iterdir()] == ["good"]


def test_a_failed_import_writes_nothing(momentum, tmp_path, capsys):
    assert momentum("import", "missing.csv", "--out", "a.blend") == 1
    assert "missing.csv: Cannot read the file: No such file" in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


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
