"""Check each track and have the bot lap it."""

from argparse import ArgumentParser, Namespace
from dataclasses import asdict
from pathlib import Path

import bpy
from mathutils import Vector

from ..analysis.check import Report, check_course
from ..blender.courses import read_course
from ..blender.curves import world_matrix
from . import batch


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE", help=".blend files")
    parser.add_argument("--json", type=Path, metavar="F", help="write the results to this file")


def run(arguments: Namespace) -> int:
    batch.refuse_to_overwrite(arguments.json, arguments.files)
    results = []

    def check(path: Path, scene: bpy.types.Scene, curve: bpy.types.Object) -> bool:
        course = read_course(scene, curve)
        track, report = course.track, check_course(course)
        print(f"{path}: {curve.name}: {track.main.length:,.0f} m, {_summary(report)}")
        for finding in report.findings:
            print(f"  {finding.severity} [{finding.code}] {finding.message}")
        origin = world_matrix(curve).translation
        findings = [
            asdict(finding) | {"position": list(origin + Vector(finding.position))}
            for finding in report.findings
        ]
        entry = {"file": str(path), "name": curve.name, "length": track.main.length}
        results.append(entry | {"lap": asdict(report.lap), "findings": findings})
        return report.passed

    status, failures = batch.visit_tracks(arguments.files, check)
    if arguments.json:
        batch.write_json(arguments.json, {"tracks": results, "failures": failures})
    return status


def _summary(report: Report) -> str:
    lap = report.lap
    if not lap.completed:
        return "lap not finished"
    return (
        f"lap {lap.time:.2f} s, top speed {lap.top_speed:.0f} m/s, "
        f"wall hits {lap.wall_hits}, respawns {lap.respawns}"
    )
