"""The project round a game's levels."""

import json
from pathlib import Path

import bpy
import pytest

from support.levels import contents, l_track, save
from support.scene import addon, momentum

SETTINGS = "config_version=5\n; mine\n"


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def project_with(**files):
    for name, text in {"project.godot": SETTINGS, **files}.items():
        Path("mine", name).parent.mkdir(parents=True, exist_ok=True)
        Path("mine", name).write_text(text)
    return Path("mine").resolve()


def test_a_users_project_gains_only_levels_and_the_addon_and_keeps_their_changes(capsys):
    project = project_with(**{"player.gd": "mine", "addons/other/a.gd": "mine"})
    before = contents(project)
    l_track()
    files = [save(Path(name).absolute()) for name in ("a.blend", "b.blend")]
    options = ("--out", "mine/levels", "--target", "game", "--json", "report.json")
    assert momentum("export", *files, "lost.blend", *options, "--jobs", 2) == 1
    assert before.items() <= contents(project).items()
    added = {"/".join(name.split("/")[:2]) for name in contents(project).keys() - before.keys()}
    assert added == {"addons/momentum", "levels/a", "levels/b"}
    installed = project / "addons/momentum"
    assert "MIT License" in (installed / "LICENSE").read_text()
    assert "CC0 1.0 Universal" in (installed / "LICENSE-ASSETS").read_text()
    projects = addon("blender.export.game.project")
    assert projects.unchanged(projects.job_for(project))

    changed = [installed / "sim/race/race.gd", project / "levels/a/Track.tscn"]
    for path in changed:
        path.write_text(path.read_text() + "\n# mine\n")
    before = contents(project)
    (installed / "LICENSE").unlink()
    capsys.readouterr()
    assert momentum("export", files[0], *options) == 0
    assert contents(project) == before
    report, printed = json.loads(Path("report.json").read_text()), capsys.readouterr().out
    assert report["project"]["folder"] == str(project)
    for path, entry in zip(changed, (report["project"], report["tracks"][0]), strict=True):
        (warning,) = entry["warnings"]
        assert path.name in warning and warning in printed


def test_no_game_is_made_of_nothing():
    assert momentum("export", "lost.blend", "--out", "game", "--target", "game") == 1
    assert contents(Path("game")) == {}


@pytest.mark.parametrize(
    ("out", "root"),
    [("mine", "mine"), ("mine/a/b", "mine"), ("mine/.a/b", None), ("mine/ignored/b", None)],
)
def test_levels_belong_to_the_project_that_godot_would_see_them_in(out, root):
    project_with(**{"ignored/.gdignore": ""})
    found = addon("blender.export.game.project").root_of(Path(out))
    assert found.resolve() == Path(root or out).resolve()


@pytest.mark.parametrize(
    ("options", "status", "message"),
    [
        ("--target game", 1, "is a project of Godot 3"),
        ("--target game --play --godot nowhere", 1, "There is no Godot at nowhere"),
        ("--play", 2, "--play needs --target game"),
    ],
)
def test_what_cannot_work_is_refused_before_anything_is_written(options, status, message, capsys):
    project = project_with(**{"project.godot": "config_version=4\n"})
    assert momentum("export", "a.blend", "--out", "mine/levels", *options.split()) == status
    assert message in capsys.readouterr().err
    assert [path.name for path in project.iterdir()] == ["project.godot"]


def test_play_takes_the_export_folder_only_if_that_is_a_games(tmp_path):
    game_folder = addon("blender.export.open_file").game_folder
    settings = bpy.context.scene.momentum.export
    own = game_folder(bpy.context.scene)
    for target, folder in (("UNITY", str(tmp_path)), ("GAME", ""), ("GAME", "//unsaved")):
        settings.target, settings.folder = target, folder
        assert game_folder(bpy.context.scene) == own
    settings.folder = str(tmp_path)
    assert game_folder(bpy.context.scene) == tmp_path / "untitled"


def test_a_track_named_like_a_play_scene_keeps_clear_of_the_other_tracks():
    first = l_track()
    second = first.copy()
    second.data, second.name = first.data.copy(), "Track.Play"
    bpy.context.collection.objects.link(second)
    file = save(Path("cup.blend").absolute())
    assert momentum("export", file, "--out", "game", "--target", "game", "--json", "r.json") == 0
    outputs = [own["outputs"] for own in json.loads(Path("r.json").read_text())["tracks"]]
    names = [Path(path).name.lower() for own in outputs for path in own]
    assert len(set(names)) == len(names)
    scenes = sorted(name for name in names if name.endswith(".play.tscn"))
    assert scenes == ["track.play.tscn", "track_play.play.tscn"]
