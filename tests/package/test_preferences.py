"""The keys in a user's preferences, through an upgrade and from one run to the next."""

import json
import os
import shutil
import subprocess
from pathlib import Path

from support.reference import ROOT

STORED = Path(__file__).with_name("stored")
START = """
import bpy, json
from importlib import import_module
from types import SimpleNamespace as Event

own = bpy.context.preferences.addons[package].preferences
preferences = import_module(f"{package}.momentum_addon.blender.properties.preferences")
keyboard = import_module(f"{package}.momentum_addon.blender.drive.input.keyboard")

def acts(*keys):
    found = []
    for key in keys:
        board = keyboard.Keyboard(2, keyboard.VehicleKind.HOVER)
        command = board.handle(Event(type=key, value="PRESS", is_repeat=False))
        inputs = enumerate((controls()._asdict() for controls in board.controls), 1)
        names = [f"{name} {n}" for n, held in inputs for name, value in held.items() if value]
        found.append(" ".join(filter(None, [command, *names])))
    return found

def tell(*values):
    print("TOLD", json.dumps(values))
"""


def run(profile, code, name="momentum"):
    """Returns what each `tell` of the code was given."""
    link = profile / "extensions/user_default" / name
    if not link.exists():
        link.parent.mkdir(parents=True)
        link.symlink_to(ROOT)
    package = f"bl_ext.user_default.{name}"
    enable = f"import bpy\npackage = {package!r}\nif package not in bpy.context.preferences.addons:"
    enable += " bpy.ops.preferences.addon_enable(module=package)"
    command = [os.environ["BLENDER_EXECUTABLE"], "--background", "--python-exit-code", "1"]
    command += ["--python-expr", enable + START + code]
    env = os.environ | {"BLENDER_USER_RESOURCES": str(profile)}
    done = subprocess.run(command, env=env, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stdout + done.stderr
    return [json.loads(line[5:]) for line in done.stdout.splitlines() if line.startswith("TOLD ")]


def upgraded(profile, name):
    (profile / "config").mkdir()
    shutil.copy(STORED / f"{name}.blend", profile / "config/userpref.blend")
    return profile


def test_keys_that_were_changed_in_the_first_release_stay_on_any_layout(tmp_path):
    told = run(
        upgraded(tmp_path, "rebound"),
        """
for layout in (None, "QWERTZ", "AZERTY"):
    if layout:
        own.keyboard_layout = layout
    tell(own.use_mouse, *acts("Z", "Q", "A", "W", "K"), *preferences.clashes().values())
preferences.bind("hook_2", "H")
tell(*acts("K", "H"), *preferences.clashes().values())
""",
    )
    kept = [True, "throttle 1", "steer 1", "left_air_brake 1", "", "pause", "Hook loses K to Pause"]
    assert told == [kept, kept, kept, ["pause", "hook 2"]]


def test_keys_that_were_reset_in_the_first_release_act_until_a_layout_moves_them(tmp_path):
    before, after = run(
        upgraded(tmp_path, "reset"),
        """
for _ in range(2):
    tell(*acts("W", "Z", "T", "COMMA", "RIGHT_SHIFT", "J", "K", "F1", "C"), *preferences.clashes())
    own.keyboard_layout = "AZERTY"
preferences.bind("hook_2", "RIGHT_SHIFT")
preferences.bind("brake_1", "Z")
bpy.ops.wm.save_userpref()
""",
    )
    second, cameras = ["left_air_brake 2", "hook 2"], ["camera"] * 2
    assert before == ["throttle 1", "", "respawn 1", *second, "", "", *cameras]
    assert after == ["", "throttle 1", "respawn 1", "", "", *second, *cameras]
    next_run, reset, moved = run(
        tmp_path,
        """
tell(*acts("Q", "S", "Z", "RIGHT_SHIFT"))
bpy.ops.momentum.reset_keys()
tell(*acts("Q", "S", "Z", "RIGHT_SHIFT"))
own.keyboard_layout = "QWERTY"
tell(*acts("Q", "W", "Z"))
""",
    )
    assert next_run == ["steer 1", "throttle 1", "brake 1", "hook 2"]
    assert reset == ["steer 1", "brake 1", "throttle 1", ""]
    assert moved == ["left_air_brake 1", "throttle 1", ""]


def test_preferences_are_found_under_any_name_and_no_standard_key_is_a_modifier(tmp_path):
    modifiers = [f"{side}_{key}" for side in ("LEFT", "RIGHT") for key in ("SHIFT", "CTRL", "ALT")]
    code = f"tell(own.camera_shake, any(acts(*{modifiers}, 'OSKEY')))"
    assert run(tmp_path, code, name="momentum_addon") == [[1.0, False]]
