"""Runs the test suites."""

import os
import sys
from collections.abc import Sequence
from xml.etree import ElementTree

from . import debian, packages
from .blender import Blender
from .places import BUILD, DevError, run, say

SUITES = ("core", "blender", "package", "window", "godot")


def run_suite(suite: str, blender: Blender | None, pytest_arguments: Sequence[str]) -> int:
    """Returns how many tests passed. `core` alone needs no Blender."""
    label = f"{suite}-{blender.name}" if blender else suite
    say(f"Testing {label}")
    report = BUILD / "reports" / f"{label}.xml"
    report.unlink(missing_ok=True)
    arguments = [f"tests/{suite}", f"--junitxml={report}", *pytest_arguments]
    env = {}
    if blender:
        env = blender.profile(suite, linked=suite in ("blender", "godot"))
        env["BLENDER_EXECUTABLE"] = blender.executable
        env["MOMENTUM_SCREENSHOTS"] = str(BUILD / "screenshots" / blender.name)
    if suite == "package":
        env["NODE_PATH"] = str(packages.gltf_validator())
    if suite == "window":
        if sys.platform != "linux":
            say("Skipped: the window tests need Xvfb, on Linux")
            return 0
        debian.require(Xvfb="xvfb", xdotool="xdotool")
    if suite == "godot":
        if not debian.is_debian():
            say("Skipped: the Godot tests take Godot from Debian's packages")
            return 0
        debian.require(Xvfb="xvfb", xauth="xauth")
        env["GODOT_EXECUTABLE"] = str(debian.godot())
    if suite == "blender" and blender:
        env["PYTHONPATH"] = os.fspath(packages.pytest_for(blender.python_version))
        arguments += ["--", "--factory-startup", "--python-use-system-env"]
        arguments += ["--python-exit-code", "1"]
    else:
        arguments += ["-p", "no:pytest-blender"]
    run(packages.python_with("test"), "-m", "pytest", *arguments, env=env)

    # pytest-blender exits with 0 even when Blender could not start pytest.
    cases = ElementTree.parse(report).iter("testcase") if report.exists() else ()
    outcomes = [{child.tag for child in case} for case in cases]
    if any(outcome & {"failure", "error"} for outcome in outcomes):
        raise DevError(f"Tests failed in {label}")
    passed = sum("skipped" not in outcome for outcome in outcomes)
    if not passed:
        raise DevError(f"No test ran in {label}")
    return passed
