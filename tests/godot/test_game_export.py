"""What Godot makes of an exported game, and Play in Godot."""

import os
import shlex
import shutil
import time
from pathlib import Path

import numpy as np
import pytest
from PIL import ImageGrab

from momentum_addon.blender.export.disk import outputs, records
from momentum_addon.blender.export.game import own_games
from momentum_addon.sim.base.tuning import VehicleKind
from support import walk
from support.programs import assert_valid_glb, godot_env, run
from support.window import Window

HERE = Path(__file__).parent
STATE = "addon('blender.export.game.playing').state"


def test_every_glb_of_a_game_passes_khronos_s_validator(game):
    models = list(game.folder.rglob("*.glb"))
    assert len(models) == len([*game.folder.rglob("*.track.json")]) + len(VehicleKind)
    for path in models:
        assert_valid_glb(path)


def test_nothing_that_godots_editor_does_counts_as_a_change(game, tmp_path):
    """It has imported a copy of the game, and now saves each of its scenes again."""
    copy = Path(shutil.copytree(game.folder, tmp_path / "project"))
    scenes = [path.relative_to(copy) for path in copy.rglob("*.tscn")]
    editor = ("--headless", "--path", copy, "--editor", "--script", HERE / "save_again.gd")
    paths = (f"res://{name}" for name in scenes)
    run(os.environ["GODOT_EXECUTABLE"], *editor, "--", *paths, env=godot_env(tmp_path))
    assert len(scenes) > 3 and all("uid://" in (copy / name).read_text() for name in scenes)

    written = [(path.parents[1], records.read(path)) for path in copy.rglob(".momentum/*")]
    changed = [
        name
        for folder, record in written
        for name in record.files
        if not (name.endswith(".import") or record.vouches(folder, name))
    ]
    assert changed == [], "A scene may state a default that saved_scenes.py does not know"
    assert own_games.is_untouched(copy)
    addon = copy / "addons/momentum"
    assert list(addon.rglob("*.gd.uid"))
    assert len(outputs.mirrored(addon, dict(written)[addon].key)) > 50


@pytest.fixture
def godot(tmp_path):
    """Godot for a Blender to start. Debian's unpacked one cannot see this system's bwrap."""
    if bwrap := shutil.which("bwrap"):
        shutil.copy(bwrap, tmp_path)
    home, program = (shlex.quote(str(p)) for p in (tmp_path, os.environ["GODOT_EXECUTABLE"]))
    options = "--rendering-driver opengl3 --audio-driver Dummy --resolution 640x360 --max-fps 4"
    (tmp_path / "start").write_text(
        f"#!/bin/sh\nexport PATH={home}:$PATH XDG_CONFIG_HOME={home} XDG_DATA_HOME={home}\n"
        f'exec {program} {options} "$@"\n'
    )
    (tmp_path / "start").chmod(0o755)
    return tmp_path / "start"


@pytest.fixture
def window(tmp_path):
    window = Window(tmp_path / "blender", patience=240, is_watched=False)
    yield window
    window.close()


def has_neon_road(screen):
    red, green, blue = screen[180:540, 320:960].transpose(2, 0, 1)
    return ((blue > 180) & (green > 150) & (red < 140)).sum() > 1000


def test_one_click_races_the_active_track_of_an_unsaved_file(window, godot):
    window(f"""
        bpy.ops.preferences.addon_enable(module='bl_ext.user_default.momentum')
        addon('blender.properties.preferences').stored().godot = {str(godot)!r}
        settings = bpy.context.scene.momentum.export
        settings.target = 'UNITY'
        for name, x in (('Another', 0), ('My "é" track', 100)):
            scene.make_track(scene.point_curve([(x, 0, 0), (x, 300, 0)])).name = name
        None
    """)
    window.open_sidebar()
    walk.press(window, "Play in Godot")
    window.wait_for(f"bool({STATE}.launch)")
    assert not has_neon_road(window.screenshot("godot-importing"))
    window.wait_for(f"{STATE}.error or not {STATE}.launch.is_importing")
    assert window(f"[{STATE}.error, settings.target, settings.folder]") == ["", "UNITY", ""]
    assert window(f"{STATE}.launch._process.args[-1]") == "res://untitled/My _é_ track.play.tscn"

    deadline = time.monotonic() + window.patience
    while not has_neon_road(np.asarray(ImageGrab.grab(xdisplay=window.display))):
        time.sleep(0.3)
        assert window(f"bool({STATE}.launch)") and time.monotonic() < deadline
    window.screenshot("godot-playing")
    (log,) = window.folder.rglob("momentum-play.log")
    assert "ERROR" not in log.read_text()

    window(f"{STATE}.launch._process.kill()")
    assert "could not run the game" in window.wait_for(f"{STATE}.error")
    window.screenshot("godot-failed")
    window("bpy.ops.momentum.stop_godot()")
    assert window(f"{STATE}.error") == ""
    assert "Traceback" not in window.log
