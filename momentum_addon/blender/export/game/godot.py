"""Finds the Godot program that a game is played in."""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from ....common.findings import MomentumError
from ..jobs import NO_CONSOLE

OLDEST = (4, 4)
COMMANDS = ("godot", "godot4", "godot-4", "Godot", "godot-mono", "org.godotengine.Godot")
VERSION_TIMEOUT = 20.0  # s that Godot gets to print its version
NEEDED = f"Godot {OLDEST[0]}.{OLDEST[1]} or newer"
ADVICE = "Install it from godotengine.org, and choose it in the Export panel or by --godot"

# Where installers put it, by platform. A program started from the Dock has a short PATH.
USUAL_PLACES = {
    "darwin": (
        "/Applications/Godot*.app",
        "~/Applications/Godot*.app",
        "~/Library/Application Support/Steam/steamapps/common/Godot Engine/Godot.app",
    ),
    "win32": (
        "%ProgramFiles%/Godot*/Godot*.exe",
        "%LOCALAPPDATA%/Programs/Godot*/Godot*.exe",
        "%LOCALAPPDATA%/Microsoft/WinGet/Packages/GodotEngine.*/Godot*.exe",
        "%ProgramFiles(x86)%/Steam/steamapps/common/Godot Engine/godot.*.exe",
    ),
    "linux": (
        "~/.local/bin/[Gg]odot*",
        "~/.local/share/Steam/steamapps/common/Godot Engine/godot.*",
    ),
}


def find_godot(named: str = "") -> Path:
    """The program that the user has named, or else the first installed one that is new enough."""
    if named:
        path = Path(named).expanduser()
        if not (path.exists() or shutil.which(named)):
            raise MomentumError(f"There is no Godot at {named}. {ADVICE}")
        return _checked(path if path.exists() else Path(shutil.which(named) or named))
    refusals = []
    for path in _installed():
        try:
            return _checked(path)
        except MomentumError as error:
            refusals.append(error)
    raise refusals[0] if refusals else MomentumError(f"{NEEDED} was not found. {ADVICE}")


def _installed() -> Iterator[Path]:
    yield from map(Path, filter(None, map(shutil.which, COMMANDS)))
    for place in USUAL_PLACES.get(sys.platform, ()):
        pattern = Path(os.path.expandvars(place)).expanduser()
        if pattern.anchor:  # it has none if its variable is not set
            found = Path(pattern.anchor).glob(str(pattern.relative_to(pattern.anchor)))
            yield from sorted((path for path in found if "console" not in path.name), reverse=True)


def _checked(path: Path) -> Path:
    program = (path / "Contents/MacOS/Godot" if path.suffix == ".app" else path).absolute()
    try:
        answer = subprocess.run(
            [program, "--version"],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=VERSION_TIMEOUT,
            creationflags=NO_CONSOLE,
            check=False,  # Godot 3 ends with 255
        ).stdout
    except OSError as error:
        raise MomentumError(
            f"Cannot run {program} as Godot: {error.strerror}. Choose the program itself, "
            "and not its folder, a zip or a project"
        ) from error
    except subprocess.TimeoutExpired:
        answer = b""
    version = re.search(rb"^(\d+)\.(\d+)(\.\d+)?\.[a-z]", answer, re.MULTILINE)
    if not version:
        raise MomentumError(f"{program} does not answer as Godot does. The game needs {NEEDED}")
    major, minor = int(version[1]), int(version[2])
    if (major, minor) < OLDEST:
        raise MomentumError(
            f"{program} is Godot {major}.{minor}; the game needs {NEEDED}. {ADVICE}"
        )
    return program
