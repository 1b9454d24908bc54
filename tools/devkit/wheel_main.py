"""Runs the `bpy` wheel as `blender --background` would run, for the options that tests use.

Before those options come the wheel's folder and the launcher that started this.
"""

import os
import runpy
import sys
import traceback
from argparse import ArgumentParser


def main(wheel: str, launcher: str, words: list[str]) -> None:
    parser = ArgumentParser(prog=launcher, allow_abbrev=False)
    # A wheel does all of these anyway.
    parser.add_argument("-b", "--background", action="store_true")
    for option in ("--factory-startup", "--disable-autoexec", "--python-use-system-env"):
        parser.add_argument(option, action="store_true")
    parser.add_argument("--python-exit-code", choices=["1"])
    parser.add_argument("--version", action="store_true")
    parser.add_argument("--addons")
    parser.add_argument("--python")
    parser.add_argument("--python-expr")
    parser.add_argument("file", nargs="?")
    options = parser.parse_args(words[: words.index("--")] if "--" in words else words)

    sys.argv = [launcher, *words]
    sys.path.insert(0, wheel)
    import bpy

    bpy.app.binary_path = launcher  # for export, which starts more Blenders
    if options.version:
        print(f"Blender {bpy.app.version_string}")
    if options.addons:
        bpy.ops.preferences.addon_enable(module=options.addons)
    if options.file:
        bpy.ops.wm.open_mainfile(filepath=options.file)
    if options.python_expr:
        exec(options.python_expr, {})
    if options.python:
        runpy.run_path(options.python, run_name="__main__")


if __name__ == "__main__":
    status = 0
    try:
        main(sys.argv[1], sys.argv[2], sys.argv[3:])
    except SystemExit as ending:
        status = int(ending.code or 0)
    except Exception:  # noqa: BLE001  as --python-exit-code does
        traceback.print_exc()
        status = 1
    sys.stdout.flush()
    os._exit(status)  # the 4.2 wheel crashes when the interpreter shuts down
