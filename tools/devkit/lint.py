"""Runs ruff and mypy, and checks the import direction and the simulation's subset."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from . import packages
from .places import ROOT, SOURCES, copy_extension, run, say


def lint() -> None:
    python = packages.python_with("lint")
    settings = ROOT / "pyproject.toml"
    say("ruff")
    run(python, "-m", "ruff", "check")
    run(python, "-m", "ruff", "format", "--check")
    say("the simulation's subset")
    run(python, "-B", "-m", "momentum_addon.blender.export.translator")
    # The checkout can have any name, and mypy and lint-imports need the package's.
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        copy_extension(Path(folder, "momentum"))
        shutil.copytree(ROOT / "tools", folder, dirs_exist_ok=True)
        say("mypy")
        run(
            *(python, "-m", "mypy", "--config-file", settings, "--cache-dir", "cache"),
            *("dev.py", "devkit", *(f"momentum/{part}" for part in SOURCES)),
            cwd=Path(folder),
        )
        say("import direction")
        run(python.with_name("lint-imports"), settings, "--no-cache", "--no-logo", cwd=Path(folder))
