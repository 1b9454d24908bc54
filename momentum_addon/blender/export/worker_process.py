"""One background Blender, as the Blender that started it sees it.

It answers in files, because on Windows a pipe cannot be read without waiting on it.
"""

import json
import os
import re
import subprocess
from contextlib import suppress
from pathlib import Path
from time import monotonic

import bpy

from ...common.findings import MomentumError
from .jobs import DONE, NO_CONSOLE, OUTCOMES, REQUEST, TAKEN, Job, Outcome

CANNOT_START = "Cannot start a background Blender"


class WorkerProcess:
    """A background Blender that is started on demand, and again after it has died."""

    def __init__(self, home: Path, timeout: float) -> None:
        home.mkdir()
        self._home, self._log, self._timeout = home, home / "log", timeout
        self._process: subprocess.Popen[bytes] | None = None
        self._folder, self._deadline, self._log_start = home, 0.0, 0

    def begin(self, job: Job, folder: Path) -> None:
        """Hands a job to the worker. The files of outcome N will be written in `folder`/N."""
        request = {
            "source": str(job.source.absolute()),
            "target": job.target,
            "scene": job.scene,
            "has_paint": job.original is not None,
            "use_lightmap": job.use_lightmap,
            "variants": job.variants,
            "timeout": self._timeout,
        }
        folder.mkdir()
        (folder / REQUEST).write_text(json.dumps(request), "utf-8")
        self._process = self._process or self._start()
        self._folder, self._deadline = folder, monotonic() + self._timeout
        self._log_start = self._log.stat().st_size
        assert self._process.stdin
        with suppress(OSError):  # it has died, which `poll` tells
            self._process.stdin.write(f"{json.dumps(str(folder))}\n".encode())

    def poll(self) -> list[Outcome] | None:
        """The job's outcomes, or None while it is under way."""
        assert self._process
        status = self._process.poll()  # first, as it may finish and then die
        if (self._folder / DONE).exists():
            return [Outcome(**o) for o in json.loads((self._folder / OUTCOMES).read_bytes())]
        is_late = monotonic() > self._deadline
        if status is None and not is_late:
            return None
        self.stop()
        if is_late:
            return [Outcome(None, f"Blender was stopped after {self._timeout:g} s on this file")]
        return [Outcome(None, self._cause_of_death(status))]

    def stop(self) -> None:
        process, self._process = self._process, None
        if process:
            process.kill()
            process.wait()
            assert process.stdin
            process.stdin.close()

    def _cause_of_death(self, status: int | None) -> str:
        has_begun = (self._folder / TAKEN).exists()
        output = self._log.read_bytes()[self._log_start * has_begun :].decode(errors="replace")
        lines = output.strip().splitlines()
        raised = [line for line in lines if re.match(r"[\w.]+Error: ", line)]
        if has_begun:
            return ": ".join([f"Blender crashed on this file, with status {status}", *raised[-1:]])
        last = (raised or lines)[-1:]
        return ": ".join([f"{CANNOT_START}; it ended with status {status}", *last])

    def _start(self) -> "subprocess.Popen[bytes]":
        command = _command()
        # Its temporary files go in its home too, so a killed Blender leaves nothing behind.
        own = dict.fromkeys(("BLENDER_USER_RESOURCES", "TMPDIR", "TEMP", "TMP"), str(self._home))
        with self._log.open("wb") as log:
            try:
                return subprocess.Popen(
                    command,
                    bufsize=0,
                    env=os.environ | own,
                    stdin=subprocess.PIPE,
                    stdout=log,
                    stderr=subprocess.STDOUT,
                    creationflags=NO_CONSOLE,
                )
            except OSError as error:
                raise MomentumError(f"{CANNOT_START}, {command[0]}: {error.strerror}") from error


def _command() -> list[str]:
    return [
        *(bpy.app.binary_path, "--background", "--factory-startup", "--disable-autoexec"),
        *("--python-exit-code", "1", "--python", str(Path(__file__).with_name("start_worker.py"))),
    ]
