"""Runs exports in background Blenders.

A file that hangs or crashes therefore fails alone, and the user's open scene is never touched.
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
from .game import project
from .jobs import GAME, PROJECT, Job, Outcome
from .worker_process import WorkerProcess

TIMEOUT = 600.0  # s for one file
MAX_TIMEOUT = 1e6  # s; timers overflow not far beyond
PAUSE = 0.005  # s between polls of the workers


def run_jobs(
    jobs: Sequence[Job], processes: int = 1, timeout: float = TIMEOUT
) -> Iterator[tuple[Job, list[Outcome]]]:
    """Yields each job as it ends. A project's job comes last, and only if a track was written."""
    if not bpy.app.binary_path:
        raise MomentumError("Exporting needs the Blender program; set bpy.app.binary_path to it")
    files = [job for job in jobs if job.target != PROJECT]
    count = min(processes, len(files), os.cpu_count() or 1)  # more would only take memory
    with scratch_folder() as scratch, ExitStack() as stops:
        timeout = min(timeout, MAX_TIMEOUT)
        workers = [WorkerProcess(scratch / f"worker-{number}", timeout) for number in range(count)]
        for worker in workers:
            stops.callback(worker.stop)
        folders = {job: scratch / str(number) for number, job in enumerate(jobs)}
        has_track = False
        for job, outcomes in _run_on_workers(files, folders, workers):
            has_track |= not all(outcome.error for outcome in outcomes)
            yield job, outcomes
        for job in jobs:
            if job.target == PROJECT and has_track:
                outcome = project.unchanged(job)
                yield from (
                    [(job, [outcome])] if outcome else _run_on_workers([job], folders, workers)
                )


def _run_on_workers(
    jobs: Sequence[Job], folders: dict[Job, Path], workers: Sequence[WorkerProcess]
) -> Iterator[tuple[Job, list[Outcome]]]:
    idle, waiting = list(workers), deque(jobs)
    busy: dict[WorkerProcess, Job] = {}
    ended: deque[tuple[Job, list[Outcome]]] = deque()
    while waiting or busy or ended:
        for worker in list(busy):
            if (outcomes := worker.poll()) is not None:
                ended.append((busy.pop(worker), outcomes))
                idle.append(worker)
        while idle and waiting:  # before files are moved, so that no worker waits for that
            job = waiting.popleft()
            try:
                idle[-1].begin(job, folders[job])
                busy[idle.pop()] = job
            except MomentumError as error:
                ended.append((job, [Outcome(None, str(error))]))
        if ended:
            job, outcomes = ended.popleft()
            _publish(job, folders[job], outcomes)
            for outcome in outcomes:
                _warn_of_earlier_exports(job, outcome)
            yield job, outcomes
        else:
            sleep(PAUSE)


def _publish(job: Job, folder: Path, outcomes: list[Outcome]) -> None:
    for number, outcome in enumerate(outcomes):
        if outcome.error:
            continue
        finished, inputs = folder / str(number), [*map(Path, outcome.inputs)]
        try:
            if job.target == PROJECT:
                published = project.install(finished, job)
            else:
                source = job.original or job.source
                published = publish(finished, job.folder, source, inputs, job.target == GAME)
        except (OSError, MomentumError) as error:
            outcome.error = describe(error)
            continue
        outcome.files = published.files
        outcome.warnings += [*published.warnings, *published.held, *published.renamed]
        outcome.renamed, outcome.held = len(published.renamed), len(published.held)
    shutil.rmtree(folder, ignore_errors=True)


def _warn_of_earlier_exports(job: Job, outcome: Outcome) -> None:
    """Says so if an earlier export is still on disk, because its level failed this time or its
    variant was not asked for."""
    for stem in outcome.stems:
        document = job.folder / f"{stem}.track.json"
        if document not in outcome.files and os.path.lexists(document):
            where = "in the game" if job.target == GAME else "there"
            text = f"An earlier export of {stem} is still {where}, and may be out of date"
            text += f"; export it again, or delete its files from {job.folder}"
            if outcome.error:
                outcome.error = f"{outcome.error.rstrip('.')}. {text}"
            else:
                outcome.warnings.append(text)
