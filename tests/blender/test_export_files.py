"""No output replaces a file that is not ours to replace."""

import json
import shutil
from pathlib import Path

import bpy
import pytest

from support import scene
from support.levels import contents, l_track, save, textured
from support.reference import oval_csv
from support.scene import addon, momentum

HERE = Path()


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def level(path, width=16, name="Track"):
    bpy.ops.wm.read_homefile(use_empty=True)
    l_track(name).momentum.width = width
    return save(Path(path).absolute())


def export(*files, out="out", target="godot"):
    assert momentum("export", *files, "--out", out, "--target", target) == 0


def widths(out="out"):
    """Of the track in each folder."""
    found = Path(out).glob("*/Track.track.json")
    return {p.parent.name: json.loads(p.read_text())["paths"][0]["width"][0] for p in found}


def kept(folder=HERE):
    return {name: data for name, data in contents(folder).items() if ".kept" in name}


@pytest.mark.parametrize("save_versions", [0, 1])
@pytest.mark.parametrize("verb", ["generate --length 1500 --seed", "import oval.csv --width"])
def test_the_users_scene_survives_any_number_of_runs(verb, save_versions, monkeypatch, capsys):
    monkeypatch.setattr(bpy.context.preferences.filepaths, "save_version", save_versions)
    Path("oval.csv").write_text(oval_csv())
    mine = level("x.blend").read_bytes()
    Path("x.blend1").write_text("my backup")
    for number in (7, 8, 9):
        assert momentum(*verb.split(), number, "--out", "x.blend") == 0
    assert kept() == {"x.blend.kept1": mine}
    assert Path("x.blend1").read_text() == "my backup"
    assert capsys.readouterr().out.count("x.blend.kept1") == 1
    assert len(contents(HERE)) == 4

    bpy.ops.wm.open_mainfile(filepath=str(Path("x.blend").absolute()))
    bpy.ops.mesh.primitive_monkey_add()
    edited = save(Path("x.blend").absolute()).read_bytes()
    assert momentum(*verb.split(), 7, "--out", "x.blend") == 0
    assert kept() == {"x.blend.kept1": mine, "x.blend.kept2": edited}


@pytest.mark.parametrize(
    "command",
    [
        "check --json x",
        "check --html x",
        "check --telemetry x",
        "race --cars 1 --json x",
        "export --out levels --json x",
        "render --size 16x16 --samples 1 --out x.png",
    ],
)
def test_so_does_a_file_in_the_way_of_a_report_or_a_picture(command):
    name = command.split()[-1]
    Path(name).write_text("mine")
    for width in (16, 20):
        assert momentum(*command.split(), level("a.blend", width)) == 0
    assert kept() == {f"{name}.kept1": b"mine"}
    assert Path(name).stat().st_size > 100


def test_save_report_keeps_a_page_of_the_users():
    curve = l_track()
    Path("page.html").write_text("mine")
    for curve.momentum.width in (16, 20):
        bpy.ops.momentum.save_report(filepath=str(Path("page.html").absolute()))
    assert kept() == {"page.html.kept1": b"mine"}


def test_a_folder_in_the_way_is_an_error(capsys):
    Path("x.blend").mkdir()
    assert momentum("generate", "--length", 1500, "--out", "x.blend") == 1
    assert "x.blend: it is not a file" in capsys.readouterr().err


def wear(path):
    image = bpy.data.images.load(str(Path(path).absolute()))
    scene.chunks(bpy.data.objects["Track"])[0].material_slots[1].material = textured("Mine", image)
    save(Path(bpy.data.filepath))


def test_a_texture_of_the_scene_is_an_input_too(capsys):
    export(level("a.blend"), target="obj")
    wear("out/a/textures/Track/Deck.png")
    before = Path("out/a/textures/Track/Deck.png").read_bytes()
    assert momentum("render", "a.blend", "--out", "out/a/textures/Track/Deck.png") == 1
    assert "is also an input" in capsys.readouterr().err
    export("a.blend", target="gltf")
    assert contents(Path("out/a/textures")) == {"Track/Deck.png": before}


def test_files_of_one_name_keep_their_own_folders_wherever_the_project_goes(tmp_path):
    level("project/a/level.blend", 10)
    export("project/a", level("project/b/level.blend", 20), out="project/out")
    export(level("project/b/level.blend", 21), out="project/out")
    assert widths("project/out") == {"level": 10, "level-2": 21}

    shutil.copytree("project", "clone")
    for path in Path("clone/out").rglob("*.tscn"):  # as Git does on Windows
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    export(level("clone/b/level.blend", 22), "clone/a", out="clone/out")
    assert widths("clone/out") == {"level": 10, "level-2": 22}

    Path("clone/out").rename("game")  # a team mate keeps the art and the game elsewhere
    export(level("clone/b/level.blend", 23), out="game")
    assert widths("game") == {"level": 10, "level-2": 23}
    assert not kept()
    records = b"".join(path.read_bytes() for path in HERE.rglob(".momentum/*"))
    assert records and not any(w.encode() in records for w in (tmp_path.name, "clone", "level"))


def test_save_as_in_another_folder_makes_another_level():
    level("a/level.blend", 10)
    bpy.ops.momentum.export(directory=str(Path("out").absolute()))
    bpy.data.objects["Track"].momentum.width = 20
    save(Path("b/level.blend").absolute())
    bpy.ops.momentum.export()
    assert widths() == {"level": 10, "level-2": 20}
    assert addon("blender.export.open_file").output_folder("out").name == "level-2"


def test_a_file_that_may_have_moved_takes_the_folder_and_loses_nothing():
    export(level("a/level.blend", 10))
    Path("a").rename("b")
    export("b")
    assert (widths(), kept()) == ({"level": 10}, {})
    before = Path("out/level/Track.glb").read_bytes()
    shutil.rmtree("b")
    export(level("c/level.blend", 20))
    assert widths() == {"level": 20}
    assert kept()["out/level/Track.glb.kept1"] == before


def test_one_unsaved_file_does_not_cost_the_export_of_another():
    curve = l_track()
    for curve.momentum.width in (10, 11):
        bpy.ops.momentum.export(directory="out", target="GODOT")
    assert not kept()
    before = Path("out/untitled/Track.glb").read_bytes()
    bpy.ops.wm.read_homefile(use_empty=True)
    l_track()
    bpy.ops.momentum.export(directory="out", target="GODOT")
    assert widths() == {"untitled": 16}
    assert kept()["out/untitled/Track.glb.kept1"] == before


@pytest.mark.parametrize("record", [None, "<<<<<<< HEAD"])
def test_an_export_without_a_record_is_kept_once(record):
    """Such as the first release made."""
    export(level("a.blend", 10))
    before = Path("out/a/Track.glb").read_bytes()
    (path,) = Path("out/a/.momentum").iterdir()
    path.write_text(record) if record else shutil.rmtree(path.parent)
    for width in (11, 12):
        export(level("a.blend", width))
    assert widths() == {"a": 12}
    assert kept()["out/a/Track.glb.kept1"] == before
    assert len(kept()) == 3


def test_what_godot_and_its_user_did_stays(capsys):
    export(level("a.blend", 10))
    theirs = {"Track.glb.import": b"uid", "Track_Deck.png": b"png", "car.gd.uid": b"uid"}
    for name, data in (theirs | {"Track.tscn": b"edited"}).items():
        Path("out/a", name).write_bytes(data)
    export(level("a.blend", 11))
    assert kept(Path("out/a")) == {"Track.tscn.kept1": b"edited"}
    assert "Track.tscn.kept1" in capsys.readouterr().out
    assert Path("out/a/Track.tscn").read_text().startswith("[gd_scene")
    export("a.blend", target="obj")
    assert theirs.items() < contents(Path("out/a")).items()


def test_only_a_tracks_own_unchanged_files_go_with_a_change_of_target():
    export(level("a.blend", name="Old Name"), target="unreal")
    other = contents(Path("out"))
    export(level("a.blend"), target="unreal")
    Path("out/a/lod2/Track.fbx").write_text("mine")
    export("a.blend", target="unity")
    export("a.blend", out="fresh", target="unity")
    now = contents(Path("out"))
    assert now.keys() == {*contents(Path("fresh")), *other, "a/lod2/Track.fbx"}
    assert other.items() < now.items()
    export("a.blend", out="fresh")
    assert {path.name for path in Path("fresh/a").iterdir() if path.is_dir()} == {".momentum"}


def test_the_last_report_is_a_warning_that_says_a_file_was_renamed(tmp_path, capfd):
    level("a.blend")
    Path("a").mkdir()
    Path("a/Track.glb").write_text("mine")
    bpy.ops.momentum.export(directory="//", target="GLTF")
    wanted = "Warning: Exported Track and renamed 1 file that was in the way. See 1 warning in"
    assert wanted in capfd.readouterr().out
