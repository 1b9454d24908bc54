"""ruff, mypy and the import-direction check."""

from pathlib import Path
from tempfile import TemporaryDirectory

from . import packages
from .places import ROOT, run, say


def lint() -> None:
    python = packages.python_with("lint")
    settings = ROOT / "pyproject.toml"
    say("ruff")
    run(python, "-m", "ruff", "check")
    run(python, "-m", "ruff", "format", "--check")
    # The checkout can have any name, and these two need the package's.
    with TemporaryDirectory() as folder:
        Path(folder, "momentum").symlink_to(ROOT, target_is_directory=True)
        for name in ("dev.py", "devkit"):
            Path(folder, name).symlink_to(ROOT / "tools" / name)
        say("mypy")
        parts = ("__init__.py", "momentum_addon", "operators", "panels", "sample_scenes")
        run(
            *(python, "-m", "mypy", "--config-file", settings, "--cache-dir", "cache"),
            *("dev.py", "devkit", *(f"momentum/{part}" for part in parts)),
            cwd=Path(folder),
        )
        say("import direction")
        run(python.with_name("lint-imports"), settings, "--no-cache", "--no-logo", cwd=Path(folder))
