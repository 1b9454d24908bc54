"""Write each track as a level for a game engine."""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from time import perf_counter

import bpy

from ..blender.export import pool
from ..blender.export.disk.files import require_writable
from ..blender.export.disk.folders import folders_for
from ..blender.export.game import project
from ..blender.export.jobs import GAME, Job, Outcome
from ..blender.properties.export import TARGETS
from ..common.findings import MomentumError
from . import batch


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "files",
        nargs="*",
        type=batch.user_path,
        metavar="FILE",
        help=".blend files, folders or patterns; by default the file that Blender has open",
    )
    add(
        "--out",
        type=batch.user_path,
        required=True,
        metavar="DIR",
        help="gets a folder for each file",
    )
    targets = [identifier.lower() for identifier, *_ in TARGETS]
    add("--target", choices=targets, default="gltf", help="the engine or format (default: gltf)")
    add("--lightmap", action="store_true", help="give every LOD a UV map for baked lighting")
    add("--jobs", type=batch.at_least_one, default=1, metavar="N", help="files to export at once")
    add(
        "--timeout",
        type=batch.positive,
        default=pool.TIMEOUT,
        metavar="SECONDS",
        help="give up on a file after this long (default: %(default)g)",
    )
    add("--json", type=batch.report_file, metavar="F", help="write the results to this file")


def run(arguments: Namespace) -> int:
    if not (arguments.files or bpy.data.filepath):
        raise batch.UsageError("Name the files to export, or start Blender with one")
    files = batch.find_files(arguments.files or [Path(bpy.data.filepath)])
    batch.refuse_to_overwrite(arguments.json, files)
    require_writable(arguments.out)
    folders, started = folders_for(files, arguments.out), perf_counter()
    jobs = [
        Job(file, to, arguments.target, use_lightmap=arguments.lightmap)
        for file, to in zip(files, folders, strict=True)
    ]

    results: dict[Job, list[Outcome]] = {}
    for job, outcomes in pool.run_jobs(jobs, arguments.jobs, arguments.timeout):
        results[job] = outcomes
        _show(f"[{len(results)}/{len(jobs)}]", job, outcomes)

    written, failures = [], []
    for job in jobs:
        for outcome in results[job]:
            entry = {"file": str(job.source)} | ({"name": outcome.name} if outcome.name else {})
            if outcome.error:
                failures.append(entry | {"message": outcome.error})
            else:
                outputs = [str(path) for path in outcome.files]
                details = {"outputs": outputs, "warnings": outcome.warnings, "stats": outcome.stats}
                written.append({**entry, **details})
    if written and arguments.target == GAME:
        batch.warn(project.install(arguments.out))
    tracks = f"{len(written)} track{'s' * (len(written) != 1)}"
    print(f"Exported {tracks} in {perf_counter() - started:.1f} s; {len(failures)} failed")
    if arguments.json:
        batch.write_json(arguments.json, {"tracks": written, "failures": failures})
    return batch.FAILED if failures else batch.OK


def _show(progress: str, job: Job, outcomes: list[Outcome]) -> None:
    failed = any(outcome.error for outcome in outcomes)
    print(f"{progress} {job.source}{': failed' if failed else ''}", flush=True)
    for outcome in outcomes:
        if outcome.error:
            batch.complain(MomentumError(outcome.error), job.source, *filter(None, [outcome.name]))
            continue
        size = f"{outcome.stats['length']:,.0f} m, {outcome.stats['triangles']:,} triangles"
        print(f"  {outcome.name}: {size}, {len(outcome.files)} files in {job.folder}", flush=True)
        for warning in outcome.warnings:
            print(f"    warning: {warning}", flush=True)
