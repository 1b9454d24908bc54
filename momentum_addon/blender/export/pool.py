"""Runs exports in background Blenders.

So a file that hangs or crashes costs only itself, and the user's open scene is never touched.
Workers write in a temporary folder; only a track that is complete is moved into place.
"""

import os
import shutil
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from time import sleep

import bpy

from ...common.findings import MomentumError
from ...common.scratch import scratch_folder
from ..edit.blend_files import describe
from .disk.outputs import publish
from .jobs import Job, Outcome
from .worker_process import WorkerProcess

TIMEOUT = 600.0  # s for one file
MAX_TIMEOUT = 1e6  # s; timers overflow not far beyond
PAUSE = 0.005  # s between two looks at the workers


def run_jobs(
    jobs: Sequence[Job], processes: int = 1, timeout: float = TIMEOUT
) -> Iterator[tuple[Job, list[Outcome]]]:
    """Yields each job as it ends."""
    if not bpy.app.binary_path:
        raise MomentumError("Exporting needs the Blender program; set bpy.app.binary_path to it")
    count = min(processes, len(jobs), os.cpu_count() or 1)  # more would only take memory
    with scratch_folder() as scratch, ExitStack() as stops:
        timeout = min(timeout, MAX_TIMEOUT)
        idle = [WorkerProcess(scratch / f"worker-{number}", timeout) for number in range(count)]
        for worker in idle:
            stops.callback(worker.stop)
        waiting = deque((job, scratch / str(number)) for number, job in enumerate(jobs))
        busy: dict[WorkerProcess, tuple[Job, Path]] = {}
        ended: deque[tuple[Job, Path, list[Outcome]]] = deque()
        while waiting or busy or ended:
            for worker in list(busy):
                if (outcomes := worker.poll()) is not None:
                    ended.append((*busy.pop(worker), outcomes))
                    idle.append(worker)
            while idle and waiting:  # before files are moved, so that no worker waits for that
                job, folder = waiting.popleft()
                try:
                    idle[-1].begin(job, folder)
                    busy[idle.pop()] = job, folder
                except MomentumError as error:
                    ended.append((job, folder, [Outcome(None, str(error))]))
            if ended:
                yield _published(*ended.popleft())
            else:
                sleep(PAUSE)


def _published(job: Job, folder: Path, outcomes: list[Outcome]) -> tuple[Job, list[Outcome]]:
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
    return job, outcomes
