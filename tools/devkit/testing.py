"""Runs the test suites."""

import os
import sys
import sysconfig
from collections.abc import Sequence
from xml.etree import ElementTree

from . import debian, packages
from .blender import Blender
from .places import BUILD, DevError, run, say

SUITES = ("core", "blender", "package", "window", "godot")
NONE_CHOSEN = 5  # pytest's status when, say, -k matches only tests of another suite


def prepare(suite: str, blender: Blender | None) -> dict[str, str] | None:
    """Installs what a suite needs. Returns its environment, or None if it cannot run here."""
    packages.python_with("test")
    has_sdl = suite in ("core", "window") and sysconfig.get_platform() != "win-arm64"
    sdl = {"MOMENTUM_SDL": str(packages.sdl())} if has_sdl else {}
    if blender is None:
        return sdl
    if suite == "window" and sys.platform != "linux":
        say("Skipped: the window tests need Xvfb, on Linux")
        return None
    if suite == "godot" and not debian.is_debian():
        say("Skipped: the Godot tests take Godot from Debian's packages")
        return None
    env = blender.profile(suite, with_checkout=suite in ("blender", "godot")) | sdl
    env["BLENDER_EXECUTABLE"] = blender.executable
    env["MOMENTUM_SCREENSHOTS"] = str(BUILD / "screenshots" / blender.name)
    match suite:
        case "blender":
            env["PYTHONPATH"] = os.fspath(packages.pytest_for(blender.python_version))
        case "package":
            packages.gamepad_wheels()
            env["NODE_PATH"] = str(packages.gltf_validator())
        case "window":
            debian.require(Xvfb="xvfb", xdotool="xdotool")
        case "godot":
            debian.require(Xvfb="xvfb", xauth="xauth", xdotool="xdotool")
            env["NODE_PATH"] = str(packages.gltf_validator())
            env["GODOT_EXECUTABLE"] = str(debian.godot())
    return env


def run_suites(runs: Sequence[tuple[str, Blender | None]], pytest_arguments: Sequence[str]) -> None:
    passed = sum(_run_suite(suite, blender, pytest_arguments) for suite, blender in runs)
    if not passed:
        raise DevError("No test ran")
    print(f"{passed} passed, 0 failed")


def _run_suite(suite: str, blender: Blender | None, pytest_arguments: Sequence[str]) -> int:
    """Runs one suite, and returns how many tests passed. Only `core` needs no Blender."""
    label = f"{suite}-{blender.name}" if blender else suite
    say(f"Testing {label}")
    env = prepare(suite, blender)
    if env is None:
        return 0
    env["OPENBLAS_NUM_THREADS"] = "1"  # its threads spin against whatever else is running
    report = BUILD / "reports" / f"{label}.xml"
    report.unlink(missing_ok=True)
    arguments = [f"tests/{suite}", f"--junitxml={report}", *pytest_arguments]
    if suite == "blender":
        arguments += ["--", "--factory-startup", "--python-use-system-env"]
        arguments += ["--python-exit-code", "1"]
    else:
        arguments += ["-p", "no:pytest-blender"]
    python, accept = packages.python_with("test"), (0, NONE_CHOSEN) if pytest_arguments else (0,)
    if run(python, "-m", "pytest", *arguments, env=env, accept=accept) == NONE_CHOSEN:
        return 0

    # pytest-blender exits with 0 even when Blender could not start pytest.
    cases = ElementTree.parse(report).iter("testcase") if report.exists() else ()
    outcomes = [{child.tag for child in case} for case in cases]
    if any(outcome & {"failure", "error"} for outcome in outcomes):
        raise DevError(f"Tests failed in {label}")
    passed = sum("skipped" not in outcome for outcome in outcomes)
    if not passed:
        raise DevError(f"No test ran in {label}")
    return passed
