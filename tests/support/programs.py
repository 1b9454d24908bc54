"""Runs Blender and Godot for the tests that need both."""

import os
import subprocess

BLENDER = (os.environ.get("BLENDER_EXECUTABLE"), "--background", "--factory-startup")
BLENDER += ("--addons", "bl_ext.user_default.momentum", "--python-exit-code", "1")


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, timeout=240, **options)
    output = done.stdout + done.stderr
    assert done.returncode == 0, output
    return output


def godot_env(home):
    return os.environ | {f"XDG_{kind}_HOME": str(home) for kind in ("CONFIG", "DATA", "CACHE")}
