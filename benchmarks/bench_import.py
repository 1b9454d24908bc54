"""Importing a logger's file of 50 MB, against one of 5 MB."""

import tempfile
import tracemalloc
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from timing import Result, timed

from support.circuits import gpx
from support.scene import addon
from support.sessions import driven, from_a_garage, hilly_circuit, logger_csv, with_noise

RATE = 10  # fixes a second


def session_file(path: Path, saved: Callable[..., str], megabytes: int) -> Path:
    circuit = hilly_circuit()
    laps = megabytes * 1e6 / len(saved(driven(circuit, 1, RATE)))
    places = from_a_garage(driven(circuit, laps, RATE), RATE, wait=10)
    path.write_text(saved(with_noise(places, RATE, jitter=0.3, wander=1.5)))
    return path


def cost_of(path: Path) -> tuple[float, float]:
    """Seconds, and the peak of Python's and numpy's memory in MB."""
    options = addon("layouts.importers.layout").ImportOptions()
    read = partial(addon("blender.edit.importing").read_layout, path, options)
    tracemalloc.start()
    assert read().spline.closed
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return timed(read, 3), peak / 1e6


def run() -> Iterator[Result]:
    for kind, saved in (("csv", logger_csv), ("gpx", gpx)):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, f"session.{kind}")
            small, large = (cost_of(session_file(path, saved, size)) for size in (5, 50))
        yield Result(f"Import a 50 MB {kind.upper()}", large[0], "5 MB", small[0])
        yield Result("Its memory", large[1], "5 MB", small[1], "MB")
