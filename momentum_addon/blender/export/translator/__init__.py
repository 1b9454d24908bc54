"""Translates the simulation from Python to GDScript. The manual describes the subset."""

from pathlib import Path

from .declarations import module_text
from .program import RUNTIME, read_program

SIMULATION = Path(__file__).parents[3] / "sim"


def translate(folder: Path = SIMULATION) -> dict[str, str]:
    """The text of each GDScript file, by its path. Raises `OutsideSubset` with a file and line."""
    files = {module.path: module_text(module) for module in read_program(folder)}
    return files | {RUNTIME: Path(__file__).with_name(RUNTIME).read_text("utf-8")}
