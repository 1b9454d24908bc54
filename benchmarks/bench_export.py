"""A batch of files: what a second process gains, and how much of the time is Momentum's own."""

import subprocess
from collections.abc import Callable, Iterator
from contextlib import ExitStack, redirect_stdout
from io import StringIO
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Any
from unittest.mock import patch

import bpy
from timing import Result, timed

from support import levels, scene

FILES = 20
PACKAGE = "bl_ext.user_default.momentum"


def make_files(folder: Path) -> list[Path]:
    bpy.ops.wm.read_homefile(use_empty=True)
    curve = scene.make_track(scene.reference_curve("circuit-5km"))
    files = []
    for number in range(FILES):
        curve.momentum.width = 14 + number / 5
        bpy.ops.momentum.rebuild()
        files.append(levels.save(folder / f"{number:02}.blend"))
    return files


def commands(out: Path, *batches: list[Path], jobs: int = 1) -> float:
    """The time until the last of them, all started at once, has ended."""
    blender = [bpy.app.binary_path, "--background", "--factory-startup", "--addons", PACKAGE]
    export = ["--command", "momentum", "export", "--out", str(out), "--jobs", str(jobs)]

    def work() -> None:
        started = [
            subprocess.Popen([*blender, *export, *map(str, files)], stdout=subprocess.DEVNULL)
            for files in batches
        ]
        assert [process.wait() for process in started] == [0] * len(batches)

    return timed(work, 1)


def shares(files: list[Path], out: Path, target: str) -> tuple[float, float]:
    """Seconds per file: in all, and outside Blender's loading and Blender's exporters."""
    worker, exporters = (scene.addon(f"blender.export.{name}") for name in ("worker", "exporters"))
    blenders = 0.0

    def clocked(function: Callable[..., Any]) -> Callable[..., Any]:
        def call(*arguments: Any, **options: Any) -> Any:
            nonlocal blenders
            start = perf_counter()
            result = function(*arguments, **options)
            blenders += perf_counter() - start
            return result

        return call

    with ExitStack() as stack, redirect_stdout(StringIO()):
        worker.export_file(files[0], out / "warm-up", target)
        for module, name in ((worker, "open_file"), (exporters, "glb"), (exporters, "_fbx")):
            stack.enter_context(patch.object(module, name, clocked(getattr(module, name))))
        total = timed(lambda: [worker.export_file(f, out / f.stem, target) for f in files], 1)
    return total / len(files), (total - blenders) / len(files)


def run() -> Iterator[Result]:
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        files = make_files(folder)
        for target in ("gltf", "godot", "game", "unity"):
            total, ours = shares(files[:4], folder / target, target)
            yield Result(f"Momentum's own work on a 5 km file, {target}", ours, "All of it", total)
        one = commands(folder / "one", files)
        jobs = commands(folder / "jobs", files, jobs=2)
        apart = commands(folder / "apart", files[::2], files[1::2])
        yield Result(f"Export {FILES} files, --jobs 2", jobs, "--jobs 1", one)
        yield Result("The same in two separate commands", apart, "--jobs 1", one)
        if max(jobs, apart) < one:  # not so without a core to spare
            yield Result("Time saved by --jobs 2", one - jobs, "By two commands", one - apart)
