"""Runs the benchmarks."""

from collections.abc import Sequence

from . import packages, testing
from .blender import Blender
from .places import ROOT, run

FOLDER = ROOT / "benchmarks"
# Those that run outside Blender, each with the test suite whose programs it needs.
OUTSIDE = {"frame": "window", "dragging": "window", "godot": "godot"}


def bench(blender: Blender, names: Sequence[str]) -> None:
    """Runs the named benchmarks, or all of them if none is named."""
    in_background = [name for name in names if name not in OUTSIDE]
    if in_background or not names:
        blender.run_script(FOLDER / "run.py", *in_background)
    for name, suite in OUTSIDE.items():
        if (name in names or not names) and (env := testing.prepare(suite, blender)):
            env["PYTHONPATH"] = str(ROOT / "tests")
            run(packages.python_with("test"), FOLDER / f"{name}.py", env=env)
