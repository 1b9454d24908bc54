"""What each job costs on ten times the length, pads, sections, branches or tracks.

Time is CPU time. Memory is the most that Blender holds during the job, less what it held when it
started, so it includes the track and what earlier jobs left. It is read from Linux's /proc, and
each road has a Blender of its own.
"""

import json
import re
import subprocess
import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time

import bpy
import drags
import roads
from timing import Result

from support import levels, scene
from support.scene import addon

PACKAGE = "bl_ext.user_default.momentum"
LARGE = 10  # times the usual size
ROADS = {"circuit": roads.circuit, "tube": roads.BARE["tube"], **roads.CROWDED}
DRAG_STEPS = 20

Costs = dict[str, tuple[float, float]]  # seconds and megabytes, by job


def reopen(file: Path) -> None:
    bpy.ops.wm.open_mainfile(filepath=str(file))
    settle()


def settle() -> None:
    bpy.context.view_layer.update()
    scene.run_timers()


def move_a_point() -> None:
    drags.drag(bpy.context.active_object, drags.point, DRAG_STEPS)


def undo() -> None:
    bpy.ops.ed.undo()
    settle()


def start_a_race() -> None:
    """Does all that a drive of eight cars does before its first frame, apart from drawing."""
    here, races = bpy.context.scene, addon("replay.recording")
    inputs = addon("blender.course.inputs").read_inputs(here, bpy.context.active_object)
    course = addon("blender.course.courses").build_course(here, inputs)
    addon("blender.drive.sign_objects").quads_of(course)
    addon("blender.course.keys").lap_keys(here, inputs)
    races.RecordedRace(course, races.Setup(players=0, bots=8, laps=1)).step()


def check() -> None:
    courses, track = addon("blender.course.courses"), (bpy.context.scene, bpy.context.active_object)
    course = courses.read_course(*track)
    courses.add_what_checks_read(course, *track)
    addon("analysis.checks.check").check_with_drivers(course)


def dress() -> None:
    bpy.ops.momentum.dress(theme="CITY", seed=1)
    settle()


def export(file: Path) -> None:
    if errors := [outcome.error for outcome in levels.export_here(file) if outcome.error]:
        raise RuntimeError(errors[0])


def jobs(make: Callable[[], object], file: Path) -> Iterator[tuple[str, Callable[[], object]]]:
    """Yields each job with its name, in order. What lies between them is off the clock."""
    yield "Build", make
    levels.save(file)
    yield "Open", partial(reopen, file)
    yield "Start a race", start_a_race
    yield "Check", check
    bpy.ops.ed.undo_push()
    yield f"Move a point {DRAG_STEPS} times", move_a_point
    bpy.ops.ed.undo_push()
    yield "Undo", undo
    yield "Dress", dress
    bpy.ops.wm.read_homefile(use_empty=True)
    yield "Export", partial(export, file)


def megabytes(field: str) -> float:
    found = re.search(rf"{field}:\s*(\d+) kB", Path("/proc/self/status").read_text())
    return int(found[1]) / 1e3


def measure(make: Callable[[], object], empty: float) -> Costs:
    """Runs every job on one road. `empty` is the megabytes held with an empty file."""
    costs = {}
    with TemporaryDirectory() as folder:
        for name, job in jobs(make, Path(folder, "road.blend")):
            Path("/proc/self/clear_refs").write_text("5")  # resets the peak
            start = process_time()
            job()
            costs[name] = process_time() - start, megabytes("VmHWM") - empty
    return costs


def serve(road: str, answer: str) -> None:
    """Measures a road at each size, and writes the costs to a file."""
    bpy.ops.wm.read_homefile(use_empty=True)
    empty = megabytes("VmRSS")
    # The first round's times include imports, and a later one's memory is what the first freed.
    first, again, large = (measure(partial(ROADS[road], size), empty) for size in (1, 1, LARGE))
    costs = [{job: (again[job][0], first[job][1]) for job in first}, large]
    Path(answer).write_text(json.dumps(costs))


def in_own_blender(road: str) -> list[Costs]:
    with TemporaryDirectory() as folder:
        answer = Path(folder, "costs.json")
        script = f"import sys; sys.path[:0] = {sys.path[:2]!r}; import bench_growth as growth; "
        script += f"growth.serve({road!r}, {str(answer)!r})"
        blender = [bpy.app.binary_path, "--background", "--factory-startup", "--addons", PACKAGE]
        command = [*blender, "--python-exit-code", "1", "--python-expr", script]
        subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
        return json.loads(answer.read_text())


def run() -> Iterator[Result]:
    for road in ROADS:
        usual, large = in_own_blender(road)
        for job, (seconds, memory) in large.items():
            yield Result(f"{job}, {road} x{LARGE}", seconds, "The usual size", usual[job][0])
            yield Result("Its memory", memory, "The usual size", usual[job][1], "MB")
