"""Runs exports in background Blenders.

So a file that hangs or crashes costs only itself, and the user's open scene is never touched.
Workers write in a temporary folder; only a track that is complete is moved into place.
"""

import json
import os
import re
import shutil
import subprocess
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import suppress
from pathlib import Path
from queue import SimpleQueue
from tempfile import TemporaryDirectory, mkdtemp

import bpy

from ...common.findings import MomentumError
from ..edit.blend_files import describe
from .disk.outputs import publish
from .jobs import Job, Outcome

TIMEOUT = 600.0  # s for one file
MAX_TIMEOUT = 1e6  # s; timers overflow not far beyond


def run_jobs(
    jobs: Sequence[Job], processes: int = 1, timeout: float = TIMEOUT
) -> Iterator[tuple[Job, list[Outcome]]]:
    """Yields each job as it ends."""
    if not bpy.app.binary_path:
        raise MomentumError("Exporting needs the Blender program; set bpy.app.binary_path to it")
    count = min(processes, len(jobs), os.cpu_count() or 1)  # more would only take memory
    with TemporaryDirectory(prefix="momentum-", ignore_cleanup_errors=True) as scratch:
        workers = [_Worker(Path(scratch), min(timeout, MAX_TIMEOUT)) for _ in range(count)]
        idle: SimpleQueue[_Worker] = SimpleQueue()
        for worker in workers:
            idle.put(worker)

        def run(job: Job) -> tuple[Job, list[Outcome]]:
            worker = idle.get()
            try:
                return job, worker.export(job)
            finally:
                idle.put(worker)

        with ThreadPoolExecutor(count) as threads:
            try:
                for future in as_completed([threads.submit(run, job) for job in jobs]):
                    yield future.result()
            finally:
                threads.shutdown(wait=False, cancel_futures=True)
                for worker in workers:
                    worker.stop()


class _Worker:
    """One Blender, which is started when it is needed and again after it has died."""

    def __init__(self, scratch: Path, timeout: float) -> None:
        self._scratch, self._timeout = scratch, timeout
        self._command = [
            *(bpy.app.binary_path, "--background", "--factory-startup", "--disable-autoexec"),
            *("--python-exit-code", "1", "--python", Path(__file__).with_name("start_worker.py")),
        ]
        self._process: subprocess.Popen[str] | None = None

    def export(self, job: Job) -> list[Outcome]:
        folder = Path(mkdtemp(dir=self._scratch))
        try:
            self._ask(job, folder)
        except MomentumError as error:
            return [Outcome(None, str(error))]
        outcomes = [Outcome(**o) for o in json.loads((folder / "outcomes.json").read_bytes())]
        for number, outcome in enumerate(outcomes):
            if not outcome.error:
                try:
                    source, inputs = job.original or job.source, [*map(Path, outcome.inputs)]
                    outcome.files, kept = publish(folder / str(number), job.folder, source, inputs)
                    outcome.warnings += kept
                    outcome.renamed = len(kept)
                except (OSError, MomentumError) as error:
                    outcome.error = describe(error)
        shutil.rmtree(folder, ignore_errors=True)
        return outcomes

    def stop(self) -> None:
        process, self._process = self._process, None
        if process:
            process.kill()
            process.wait()
            assert process.stdin and process.stdout
            with suppress(OSError), process.stdout:  # a request may be left that nobody will read
                process.stdin.close()

    def _ask(self, job: Job, folder: Path) -> None:
        process = self._process = self._process or self._start()
        assert process.stdin and process.stdout
        done = f"Done with {folder.name}"  # random, so no name that an exporter logs can be it
        request = {
            "source": str(job.source.absolute()),
            "folder": str(folder),
            "target": job.target,
            "scene": job.scene,
            "has_paint": job.original is not None,
            "timeout": self._timeout,
            "done": done,
        }
        expired = threading.Event()

        def expire() -> None:
            expired.set()
            process.kill()

        timer = threading.Timer(self._timeout, expire)
        timer.start()
        raised = ""
        try:
            with suppress(OSError):  # it has died, which the end of its output tells
                print(json.dumps(request), file=process.stdin, flush=True)
            for line in process.stdout:
                if line.rstrip() == done:
                    return
                if re.match(r"[\w.]+Error: ", line):
                    raised = f": {line.strip()}"
        finally:
            timer.cancel()
        status = process.wait()
        self.stop()
        if expired.is_set():
            raise MomentumError(f"Blender was stopped after {self._timeout:g} s on this file")
        raise MomentumError(f"Blender crashed on this file, with status {status}{raised}")

    def _start(self) -> "subprocess.Popen[str]":
        home = mkdtemp(dir=self._scratch)  # also for what a killed Blender leaves behind
        return subprocess.Popen(
            self._command,
            env=os.environ | dict.fromkeys(("BLENDER_USER_RESOURCES", "TMPDIR", "TEMP"), home),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
        )
