"""Check each track and have the bot lap it."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

import bpy

from ..analysis import documents
from ..analysis.check import check_course
from ..analysis.documents import Checked
from ..analysis.page import html_page
from ..blender.courses import read_course
from ..blender.curves import world_matrix
from ..blender.export.files import staged
from . import batch


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "files", nargs="+", type=Path, metavar="FILE", help=".blend files, folders or patterns"
    )
    parser.add_argument("--json", type=Path, metavar="F", help="write the results to this file")
    parser.add_argument("--html", type=Path, metavar="F", help="write a page with maps and graphs")
    parser.add_argument("--telemetry", type=Path, metavar="F", help="write the bot's laps as CSV")


def run(arguments: Namespace) -> int:
    files = batch.find_files(arguments.files)
    outputs = [path for path in (arguments.json, arguments.html, arguments.telemetry) if path]
    if len({path.resolve() for path in outputs}) < len(outputs):
        raise batch.UsageError("--json, --html and --telemetry each need a file of their own")
    for output in outputs:
        batch.refuse_to_overwrite(output, files)
        if output.suffix.lower() == ".blend":
            raise batch.UsageError(f"{output} is a .blend file, and cannot be a report")
    results = []

    def check(path: Path, scene: bpy.types.Scene, curve: bpy.types.Object) -> bool:
        course = read_course(scene, curve)
        report = check_course(course, curve.momentum.check.limits())
        print(
            f"{path}: {curve.name}: {course.track.main.length:,.0f} m, {documents.summary(report)}"
        )
        for finding in report.findings:
            print(f"  {finding.severity} [{finding.code}] {finding.message}")
        origin = world_matrix(curve).translation.to_tuple()
        results.append(Checked(str(path), curve.name, origin, course, report))
        return report.passed

    status, failures = batch.visit_tracks(files, check)
    if arguments.json:
        entries = [documents.json_entry(checked) for checked in results]
        batch.write_json(arguments.json, {"tracks": entries, "failures": failures})
    if arguments.html:
        _write(arguments.html, html_page(results, failures))
    if arguments.telemetry:
        _write(arguments.telemetry, documents.telemetry_csv(results))
    return status


def _write(path: Path, text: str) -> None:
    with staged(path.parent) as stage:
        (stage / path.name).write_text(text, "utf-8", "replace", newline="")
