"""Python and npm packages for development, each set in a cache folder of its own."""

import hashlib
import os
import shutil
import sys
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path

from . import debian
from .places import CACHE, ROOT, install_lock, run, say

REQUIREMENTS = ROOT / "tools" / "requirements"
VALIDATOR = "gltf-validator@2.0.0-dev.3.10"
GAMEPADS = REQUIREMENTS / "gamepads.txt"
# The macOS wheel has both processors. There is none for Windows on Arm.
SDL_PLATFORMS = (
    "win_amd64",
    "macosx_11_0_arm64",
    "manylinux_2_28_x86_64",
    "manylinux_2_28_aarch64",
)


def _cached(name: str, recipe: str, install: Callable[[Path], None]) -> Path:
    folder = CACHE / f"{name}-{hashlib.sha256(recipe.encode()).hexdigest()[:10]}"
    with install_lock(folder.name):
        if not (folder / ".complete").exists():
            say(f"Installing {name} packages into {folder}")
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir(parents=True)
            install(folder)
            (folder / ".complete").touch()
    return folder


def python_with(name: str) -> Path:
    """Returns the Python of a virtual environment that has requirements/NAME.txt installed."""
    requirements = REQUIREMENTS / f"{name}.txt"
    python = Path("Scripts/python.exe" if os.name == "nt" else "bin/python")

    def install(folder: Path) -> None:
        try:
            import ensurepip  # noqa: F401  Debian ships it apart from Python
        except ImportError:
            debian.require(ensurepip="python3-venv")
        run(sys.executable, "-m", "venv", folder)
        run(folder / python, "-m", "pip", "install", "--quiet", "-r", requirements)

    return _cached(name, requirements.read_text() + sys.version, install) / python


def pytest_for(python_version: str) -> Path:
    """Returns a folder with pytest in it, to put on the path of Blender's own Python."""
    requirements = (REQUIREMENTS / "blender.txt").read_text().split()
    return _folder_of("blender", python_version, *requirements)


def for_x86_64(name: str, *requirements: str) -> Path:
    """Returns a folder with these packages, to put on the path of Python 3.11 on x86-64 Linux."""
    platforms = ("--platform=manylinux_2_28_x86_64", "--platform=manylinux2014_x86_64")
    return _folder_of(name, "3.11", *platforms, *requirements)


def _folder_of(name: str, python_version: str, *arguments: str) -> Path:
    def install(folder: Path) -> None:
        run(
            *(python_with("test"), "-m", "pip", "install", "--quiet", "--target", folder),
            *("--python-version", python_version, "--only-binary=:all:", *arguments),
        )

    return _cached(name, "\n".join((*arguments, python_version)), install)


def gamepad_wheels() -> list[Path]:
    """Downloads SDL's published wheels for every platform, and returns their paths."""

    def install(folder: Path) -> None:
        for platform in SDL_PLATFORMS:
            _pip_for_gamepads("download", "--dest", folder, "--platform", platform)

    recipe = "\n".join((GAMEPADS.read_text(), *SDL_PLATFORMS))
    return sorted(_cached("gamepad-wheels", recipe, install).glob("*.whl"))


def sdl() -> Path:
    """Returns a folder with SDL in it, to put on the path of any Python on this machine."""

    def install(folder: Path) -> None:
        _pip_for_gamepads("install", "--no-compile", "--target", folder)

    return _cached("sdl", GAMEPADS.read_text(), install)


def _pip_for_gamepads(*arguments: object) -> None:
    python = sys.executable if find_spec("pip") else python_with("test")
    pinned = ("--only-binary=:all:", "--require-hashes", "-r", GAMEPADS)
    run(python, "-m", "pip", *arguments, "--quiet", "--disable-pip-version-check", *pinned)


def gltf_validator() -> Path:
    """Returns the node_modules folder that holds Khronos's glTF validator."""
    debian.require(node="nodejs", npm="npm")

    def install(folder: Path) -> None:
        run(shutil.which("npm"), "install", "--silent", "--prefix", folder, VALIDATOR, cwd=folder)

    return _cached("validator", VALIDATOR, install) / "node_modules"
