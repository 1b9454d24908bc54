"""Finds a Blender, and runs it in a profile of its own."""

import os
import re
import shutil
import subprocess
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from . import debian
from .places import PROFILES, DevError, copy_extension, run

OLDEST = (4, 2)
PACKAGE = "bl_ext.user_default.momentum"
TEMP = ("TMPDIR", "TEMP")  # Windows reads the second


@dataclass(frozen=True)
class Blender:
    executable: str

    @cached_property
    def version(self) -> tuple[int, int]:
        output = subprocess.run(
            [self.executable, "--version"], capture_output=True, errors="replace", check=False
        )
        found = re.search(r"Blender (\d+)\.(\d+)", output.stdout)
        if not found:
            raise DevError(f"{self.executable} does not run as Blender: {output.stderr.strip()}")
        return int(found[1]), int(found[2])

    @property
    def name(self) -> str:
        return ".".join(map(str, self.version))

    @cached_property
    def python_version(self) -> str:
        script = "import sys; print('PYTHON %d.%d' % sys.version_info[:2])"
        command = [self.executable, "--background", "--factory-startup", "--python-expr", script]
        env = os.environ | self.profile("probe")
        output = subprocess.check_output(command, errors="replace", env=env)
        return output.split("PYTHON ")[1].split()[0]

    def profile(self, purpose: str, with_checkout: bool = False) -> dict[str, str]:
        """Makes an empty profile, and returns the environment that selects it. `with_checkout`
        copies this checkout into it as an extension."""
        folder = PROFILES / f"{purpose}-{self.name}"
        shutil.rmtree(folder, ignore_errors=True)
        repository = folder / "extensions" / "user_default"
        repository.mkdir(parents=True)
        if with_checkout:
            copy_extension(repository / "momentum")
        (folder / "tmp").mkdir()  # for its clipboard, which another Blender would overwrite
        return {"BLENDER_USER_RESOURCES": str(folder)} | dict.fromkeys(TEMP, str(folder / "tmp"))

    def run_script(self, script: Path, *arguments: object) -> None:
        """Runs a script in a background Blender, with this checkout enabled."""
        run(
            *(self.executable, "--background", "--factory-startup", "--addons", PACKAGE),
            *("--python-exit-code", 1, "--python", script, "--", *arguments),
            env=self.profile("script", with_checkout=True),
        )


def find_blender(suite: str | None = None) -> Blender:
    if suite:
        return Blender(str(debian.blender_from(suite)))
    if named := os.environ.get("BLENDER_EXECUTABLE"):
        path = shutil.which(named)
        if not path:
            raise DevError(f"BLENDER_EXECUTABLE is {named}, which is not a program")
        blender = Blender(str(Path(path).absolute()))
        if blender.version < OLDEST:
            raise DevError(f"BLENDER_EXECUTABLE is Blender {blender.name}; 4.2 or newer is needed")
        return blender
    installed = [
        shutil.which("blender"),
        *Path("/Applications").glob("Blender*.app/Contents/MacOS/Blender"),
        *sorted(Path("C:/Program Files/Blender Foundation").glob("*/blender.exe"), reverse=True),
    ]
    for candidate in filter(None, installed):
        if (blender := Blender(str(candidate))).version >= OLDEST:
            return blender
    return Blender(str(debian.blender_from("trixie")))
