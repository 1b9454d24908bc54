"""Finding and starting Godot, with scripts in its place that fail as it might."""

import sys

import pytest

from momentum_addon.blender.export.game import godot, launch
from momentum_addon.common.findings import MomentumError

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="The programs are shell scripts")


@pytest.fixture
def program(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setattr(godot, "USUAL_PLACES", {sys.platform: ("%UNSET%/x", "~/Apps/Godot*.app")})

    def write(name, lines):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"#!/bin/sh\n{lines}\n")
        path.chmod(0o755)
        return path

    return write


def test_the_first_godot_that_is_new_enough_is_found(program):
    with pytest.raises(
        MomentumError, match=r"Godot 4\.4 or newer was not found.*Export panel.*--godot"
    ):
        godot.find_godot()
    program("bin/godot", "echo 3.6.stable.custom_build; exit 255")
    with pytest.raises(MomentumError, match=r"bin/godot is Godot 3\.6; the game needs Godot 4\.4"):
        godot.find_godot()
    bundled = program("Apps/Godot 4.app/Contents/MacOS/Godot", "echo 4.10.stable.official.abc")
    assert godot.find_godot() == bundled
    on_path = program("bin/godot4", "echo 'a warning 1.2'; echo 4.4.1.stable.mono.official.abc")
    assert godot.find_godot() == godot.find_godot("godot4") == on_path
    assert godot.find_godot("~/Apps/Godot 4.app") == bundled


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("nowhere", "There is no Godot at"),
        ("old", r"is Godot 4\.3;"),
        ("other", "does not answer as Godot does"),
        ("bin", "Cannot run .* as Godot.* not its folder"),
    ],
)
def test_a_named_godot_is_never_passed_over(program, tmp_path, name, message):
    program("bin/godot", "echo 4.6.stable")
    program("old", "echo 4.3.stable.official.77dcf97d8")
    program("other", "echo Blender 4.5.0")
    with pytest.raises(MomentumError, match=message):
        godot.find_godot(str(tmp_path / name))


def test_the_game_is_imported_and_then_started_on_its_scene(program, tmp_path):
    recorder = program("godot", 'printf "%s|" "$@" >> calls; echo >> calls')
    launch.Launch(recorder, tmp_path, tmp_path / "levels/a b/é.play.tscn").wait()
    assert (tmp_path / "calls").read_text("utf-8").splitlines() == [
        "--path|.|--headless|--import|",
        "--path|.|res://levels/a b/é.play.tscn|",
    ]


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ("echo 'ERROR: Disk full.'; exit 3", "not import the game, .* status 3: Disk full. Its"),
        ('[ "$3" ] || { echo "ERROR: No display"; exit 1; }', "not run the game, .*: No display"),
        ('[ "$3" ] || echo "SCRIPT ERROR: Parse Error"', "script of the game failed: Parse Error"),
        ("echo 'ERROR: Blender path is invalid or not set'", "the project holds a .blend file"),
        ("while :; do :; done", "stopped after importing"),
    ],
)
def test_a_failure_is_told_with_its_cause(program, tmp_path, monkeypatch, lines, message):
    if "while" in lines:
        monkeypatch.setattr(launch, "IMPORT_TIMEOUT", 0)
    with pytest.raises(MomentumError, match=message) as raised:
        launch.Launch(program("godot", lines), tmp_path, None).wait()
    assert str(raised.value).endswith(str(tmp_path / launch.LOG))
