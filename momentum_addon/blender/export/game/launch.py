"""Starts Godot to import a game and then run it, without blocking Blender."""

import re
import subprocess
from collections.abc import Iterable
from pathlib import Path
from time import monotonic, sleep

from ....common.findings import MomentumError
from ..jobs import NO_CONSOLE

PLAY_SCENE = ".play.tscn"
LOG = Path(".godot/momentum-play.log")  # version control leaves that folder out
IMPORT_TIMEOUT = 600.0  # s
PAUSE = 0.2  # s between polls of Godot
NO_BLENDER = (
    "Godot imported nothing, because the project holds a .blend file and Godot does not know where "
    "Blender is. Open the project in Godot once, and answer its question about Blender"
)


def scenes_among(files: Iterable[Path]) -> list[Path]:
    return [path for path in files if path.name.endswith(PLAY_SCENE)]


class Launch:
    """One run of a game in Godot. Without a `scene`, the project's main scene starts."""

    def __init__(self, godot: Path, root: Path, scene: Path | None) -> None:
        self._godot, self._root = godot, root.resolve()
        self.log = self._root / LOG
        inside = scene and scene.resolve().relative_to(self._root).as_posix()
        self._arguments = [f"res://{inside}"] if inside else []
        self._deadline = monotonic() + IMPORT_TIMEOUT
        self.is_importing = True
        self._process = self._start("--headless", "--import")

    def poll(self) -> bool:
        """Starts the game once its import has ended. Returns whether Godot is still running, and
        raises `MomentumError` if it failed."""
        status = self._process.poll()
        if status is None:
            if self.is_importing and monotonic() > self._deadline:
                self.stop()
                raise self._failure(f"Godot was stopped after importing for {IMPORT_TIMEOUT:g} s")
            return True
        if status:
            doing = "import" if self.is_importing else "run"
            raise self._failure(f"Godot could not {doing} the game, and ended with status {status}")
        if self.is_importing:
            if "Blender path is invalid" in self._output():
                raise MomentumError(NO_BLENDER)
            self.is_importing = False
            self._process = self._start(*self._arguments)
            return True
        if "SCRIPT ERROR" in self._output():
            raise self._failure("A script of the game failed")
        return False

    def wait(self) -> None:
        """Returns when the game has ended."""
        try:
            while self.poll():
                sleep(PAUSE)
        except MomentumError as error:
            raise MomentumError(f"{error}. Its output is in {self.log}") from error
        finally:
            self.stop()

    def stop(self) -> None:
        self._process.kill()
        self._process.wait()

    def _start(self, *arguments: str) -> "subprocess.Popen[bytes]":
        try:
            self.log.parent.mkdir(exist_ok=True)
            with self.log.open("wb") as log:
                return subprocess.Popen(
                    [self._godot, "--path", ".", *arguments],  # it would read %20 as a space
                    cwd=self._root,
                    stdin=subprocess.DEVNULL,
                    stdout=log,
                    stderr=subprocess.STDOUT,
                    creationflags=NO_CONSOLE,
                )
        except OSError as error:
            raise MomentumError(f"Cannot start {self._godot}: {error}") from error

    def _output(self) -> str:
        text = self.log.read_text("utf-8", "replace") if self.log.is_file() else ""
        return re.sub(r"\x1b\[[\d;]*m", "", text)  # without color codes

    def _failure(self, summary: str) -> MomentumError:
        """An error with the likeliest cause from Godot's log: the first script error, since later
        ones follow from it, or else the last error, since Godot survived the earlier ones."""
        text = self._output()
        errors = re.findall(r"SCRIPT ERROR: (.*)", text) or re.findall(r"ERROR: (.*)", text)[-1:]
        cause = f": {errors[0].rstrip('. ')}" if errors else ""
        return MomentumError(f"{summary}{cause}")
