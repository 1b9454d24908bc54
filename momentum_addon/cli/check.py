"""Check each track and have the bot and the modeled drivers lap it."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

import bpy

from ..analysis.checks.check import check_with_drivers
from ..analysis.report import formats
from ..analysis.report.formats import Checked
from ..analysis.report.page import html_page
from ..blender.base.curves import world_matrix
from ..blender.course.courses import add_what_checks_read, read_course
from . import batch


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "files",
        nargs="+",
        type=batch.user_path,
        metavar="FILE",
        help=".blend files, folders or patterns",
    )
    for option, purpose in (
        ("--json", "write the results to this file as JSON"),
        ("--html", "write a web page with maps and graphs to this file"),
        ("--telemetry", "write the bot's laps to this file as CSV"),
    ):
        parser.add_argument(option, type=batch.report_file, metavar="F", help=purpose)


@batch.interruptible()
def run(arguments: Namespace) -> int:
    files = batch.find_files(arguments.files)
    outputs = [path for path in (arguments.json, arguments.html, arguments.telemetry) if path]
    if len({path.resolve() for path in outputs}) < len(outputs):
        raise batch.UsageError("--json, --html and --telemetry each need a file of their own")
    for output in outputs:
        batch.refuse_to_overwrite(output, files)
    results = []

    def check(path: Path, scene: bpy.types.Scene, curve: bpy.types.Object) -> bool:
        course = read_course(scene, curve)
        add_what_checks_read(course, scene, curve)
        report = check_with_drivers(course, curve.momentum.check.limits())
        print(f"{path}: {curve.name}: {course.track.main.length:,.0f} m, {formats.summary(report)}")
        for driver in report.drivers:
            print(f"  {driver.name} driver: {formats.driver_summary(driver)}")
        for finding in report.findings:
            print(f"  {finding.severity} [{finding.code}] {finding.message}")
        origin = world_matrix(curve).translation.to_tuple()
        results.append(Checked(str(path), curve.name, origin, course, report))
        return report.passed

    status, failures = batch.visit_tracks(files, check)
    if arguments.json:
        entries = [formats.json_entry(checked) for checked in results]
        batch.write_json(arguments.json, {"tracks": entries, "failures": failures})
    if arguments.html:
        batch.write_text(arguments.html, html_page(results, failures))
    if arguments.telemetry:
        batch.write_text(arguments.telemetry, formats.telemetry_csv(results))
    return status
