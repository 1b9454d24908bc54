"""Write each track as a level for a game engine."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path
from time import perf_counter

import bpy

from ..blender.export import pool
from ..blender.export.disk.files import require_writable
from ..blender.export.disk.folders import folders_for
from ..blender.export.game import launch, project
from ..blender.export.game.godot import find_godot
from ..blender.export.jobs import GAME, PROJECT, Job, Outcome
from ..blender.properties.export import TARGETS, VARIANT_ITEMS, variant_names
from ..blender.properties.preferences import godot_path
from ..common.findings import MomentumError
from ..common.json_values import Json
from . import batch


def _variants(text: str) -> list[str]:
    """Parses a list of variants into their identifiers, whatever its case and spaces."""
    words, known = text.replace(",", " ").split(), [identifier for identifier, *_ in VARIANT_ITEMS]
    for word in words or [text]:
        if word.upper() not in known:
            choices = ", ".join(variant_names(known))
            raise ArgumentTypeError(f"{word!r} is not a variant; choose from {choices}")
    return [word.upper() for word in words]


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "files",
        nargs="*",
        type=batch.user_path,
        metavar="FILE",
        help=".blend files, folders or patterns (default: the file that Blender has open)",
    )
    add(
        "--out",
        type=batch.user_path,
        required=True,
        metavar="DIR",
        help="the output folder, which gets a subfolder for each file",
    )
    targets = [identifier.lower() for identifier, *_ in TARGETS]
    add("--target", choices=targets, default="gltf", help="the engine or format (default: gltf)")
    add("--lightmap", action="store_true", help="give every LOD a UV map for baked lighting")
    add(
        "--variants",
        type=_variants,
        action="extend",
        default=[],
        metavar="LIST",
        help="also export each track's variants that pass the check: reverse, mirror or "
        "reverse,mirror",
    )
    add(
        "--jobs",
        type=batch.at_least_one,
        default=1,
        metavar="N",
        help="how many files to export at once (default: 1)",
    )
    add(
        "--timeout",
        type=batch.positive,
        default=pool.TIMEOUT,
        metavar="SECONDS",
        help="give up on a file after this long (default: %(default)g)",
    )
    add("--json", type=batch.report_file, metavar="F", help="write the results to this file")
    add("--play", action="store_true", help="start the game in Godot, with --target game")
    add("--godot", type=batch.user_path, metavar="F", help="the Godot program that --play starts")


@batch.interruptible()
def run(arguments: Namespace) -> int:
    if not (arguments.files or bpy.data.filepath):
        raise batch.UsageError("Name the files to export, or start Blender with one")
    if arguments.play and arguments.target != GAME:
        raise batch.UsageError("--play needs --target game")
    files = batch.find_files(arguments.files or [Path(bpy.data.filepath)])
    batch.refuse_to_overwrite(arguments.json, files)
    godot = find_godot(str(arguments.godot or godot_path())) if arguments.play else None
    last = [project.job_for(arguments.out)] if arguments.target == GAME else []
    require_writable(arguments.out)
    folders, started = folders_for(files, arguments.out), perf_counter()
    variants = variant_names(arguments.variants)
    jobs = [
        Job(file, to, arguments.target, use_lightmap=arguments.lightmap, variants=variants)
        for file, to in zip(files, folders, strict=True)
    ]

    results: dict[Job, list[Outcome]] = {job: [] for job in [*jobs, *last]}
    ended = pool.run_jobs([*results], arguments.jobs, arguments.timeout)
    for number, (job, outcomes) in enumerate(ended, 1):
        results[job] = outcomes
        if job.target == PROJECT:
            _show_project(job, *outcomes)
        else:
            _show(f"[{number}/{len(jobs)}]", job, outcomes)

    report = _report(results)
    count, failures = len(report["tracks"]), len(report["failures"])
    tracks = f"{count} track{'s' * (count != 1)}"
    print(f"Exported {tracks} in {perf_counter() - started:.1f} s; {failures} failed", flush=True)
    if arguments.json:
        batch.write_json(arguments.json, report)
    if godot and "project" in report:
        written = (path for found in results.values() for o in found for path in o.files)
        scenes = launch.scenes_among(written)
        launch.Launch(godot, last[0].folder, scenes[0] if len(scenes) == 1 else None).wait()
    return batch.FAILED if failures else batch.OK


def _report(results: dict[Job, list[Outcome]]) -> Json:
    report: Json = {"tracks": [], "failures": []}
    for job, outcomes in results.items():
        for outcome in outcomes:
            entry: Json = {"file": str(job.source)}
            if outcome.name:
                entry["name"] = outcome.name
            if outcome.variant:
                entry |= {"variant": outcome.variant, "variant_of": outcome.variant_of}
            done = {"outputs": [str(path) for path in outcome.files], "warnings": outcome.warnings}
            if outcome.error:
                report["failures"].append(entry | {"message": outcome.error})
            elif job.target == PROJECT:
                report["project"] = {"folder": str(job.folder), **done}
            else:
                details = {"left_behind": outcome.left_behind, "stats": outcome.stats}
                report["tracks"].append({**entry, **done, **details})
    return report


def _show_project(job: Job, outcome: Outcome) -> None:
    if outcome.error:
        batch.complain(MomentumError(outcome.error), job.folder)
    else:
        print(f"The game is the Godot project in {job.folder}", flush=True)
        batch.warn(outcome.warnings)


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
        for note in outcome.notes():
            print(f"    {note}", flush=True)
