"""Generating and importing, against building the same track. It also laps 100 random tracks."""

import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import bpy
import numpy as np
from timing import Result, timed

from support.scene import addon

SEEDS = 100


def fresh() -> None:
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)


def build_time(spline: object) -> float:
    return timed(
        lambda: addon("blender.sync.tracks").add_track(bpy.context, "A", [spline]), 3, fresh
    )


def lap_every_seed() -> Result:
    """Stops the benchmark if a track is open, of the wrong length, or not lapped cleanly."""
    work = laps = 0.0
    faults, warned = [], 0
    for seed in range(SEEDS):
        work += timed(partial(bpy.ops.momentum.generate, seed=seed), 1, fresh)
        course = addon("blender.course.courses").read_course(bpy.context.scene, bpy.context.object)
        report, road = addon("analysis.checks.check").check_course(course), course.track.main
        laps += report.lap.time or 0.0
        warned += any(finding.severity == "warning" for finding in report.findings)
        right_shape = road.closed and abs(road.length / 5000 - 1) < 0.05
        if not (right_shape and report.passed and report.lap.completed) or report.lap.respawns:
            faults.append(f"Seed {seed}: {road.length:,.0f} m, {report.lap}, {report.findings}")
    print(f"{SEEDS} seeds: {len(faults)} with faults, {warned} with warnings", file=sys.stderr)
    if faults:
        raise AssertionError("\n".join(faults))
    return Result(f"Add Random Track, mean of {SEEDS}", work / SEEDS, "Its lap", laps / SEEDS)


def import_time(spline: object) -> float:
    """Of the same road as a CSV with a point every 5 m, surveyed to 5 cm."""
    road = (
        addon("track.build")
        .build_track([spline], addon("track.ribbon.settings").TrackSettings())
        .main
    )
    rows = np.column_stack([road.position, road.width])[:-1:5]
    rows += np.random.default_rng(0).normal(0, 0.05, rows.shape)
    options = addon("layouts.importers.layout").ImportOptions()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "circuit.csv")
        np.savetxt(path, rows, "%.3f", ",", header="x,y,z,width")
        return timed(partial(addon("blender.edit.importing").read_layout, path, options), 3)


def run() -> Iterator[Result]:
    generator = addon("layouts.generator.generating")
    for kilometers in (5, 100):
        settings = generator.GeneratorSettings(length=1000.0 * kilometers, vertical=0.2)
        spline = generator.generate(settings).spline
        build = build_time(spline)
        layout = timed(partial(generator.generate, settings), 3)
        yield Result(f"Lay out a random {kilometers} km", layout, "Building it", build)
        yield Result(
            f"Read and fit a {kilometers} km CSV", import_time(spline), "Building it", build
        )
    yield lap_every_seed()
