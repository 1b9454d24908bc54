"""Runs the benchmarks."""

from collections.abc import Sequence

from . import packages, testing
from .blender import Blender
from .places import ROOT, run

FOLDER = ROOT / "benchmarks"


def bench(blender: Blender, names: Sequence[str]) -> None:
    """All of them, if none is named. `frame` alone needs a window."""
    in_background = [name for name in names if name != "frame"]
    if in_background or not names:
        blender.run_script(FOLDER / "run.py", *in_background)
    if ("frame" in names or not names) and (env := testing.prepare("window", blender)):
        env["PYTHONPATH"] = str(ROOT / "tests")
        run(packages.python_with("test"), FOLDER / "frame.py", env=env)
