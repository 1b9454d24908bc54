"""Runs Blender, Godot and Khronos's validator."""

import json
import os
import subprocess
from pathlib import Path

BLENDER = (os.environ.get("BLENDER_EXECUTABLE"), "--background", "--factory-startup")
BLENDER += ("--addons", "bl_ext.user_default.momentum", "--python-exit-code", "1")


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, timeout=240, **options)
    output = done.stdout + done.stderr
    assert done.returncode == 0, output
    return output


def godot_env(home):
    return os.environ | {f"XDG_{kind}_HOME": str(home) for kind in ("CONFIG", "DATA", "CACHE")}


def assert_valid_glb(path):
    issues = json.loads(run("node", Path(__file__).with_name("validate.js"), path))
    assert (issues["numErrors"], issues["numWarnings"]) == (0, 0), (path, issues["messages"][:5])
