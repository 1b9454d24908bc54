"""What the verbs share: opening files, saving scenes and reporting failures."""

import glob
import json
import signal
import sys
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from ctypes import PYFUNCTYPE, c_int, c_void_p, pythonapi
from math import isfinite
from pathlib import Path

import bpy

from ..blender.edit.blend_files import describe, open_tracks
from ..blender.export.disk import outputs
from ..blender.sync import tracks
from ..common.findings import MomentumError

OK, FAILED = 0, 1

Visit = Callable[[Path, bpy.types.Scene, bpy.types.Object], bool]


class UsageError(Exception):
    """Wrong usage that the parser cannot see."""


@contextmanager
def interruptible() -> Iterator[None]:
    """Makes Ctrl+C end the block with a `MomentumError`.

    Blender's own handler only sets a flag that a running render reads, so Python code would carry
    on. A render needs that handler back, and `signal` cannot restore one that is written in C.
    """
    blenders = PYFUNCTYPE(c_void_p, c_int)(("PyOS_getsig", pythonapi))(signal.SIGINT)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        yield
    except KeyboardInterrupt:
        raise MomentumError("Stopped by Ctrl+C") from None
    finally:
        PYFUNCTYPE(c_void_p, c_int, c_void_p)(("PyOS_setsig", pythonapi))(signal.SIGINT, blenders)


def positive(text: str) -> float:
    value = float(text)
    if not (isfinite(value) and value > 0):
        raise ArgumentTypeError(f"{text} is not above zero")
    return value


def at_least_one(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"{text} is not a whole number from 1 up")
    return int(text)


def user_path(text: str) -> Path:
    """Parses a path, and expands a leading `~`, which the shells of Windows do not."""
    path = Path(text)
    return path.expanduser() if path.parts[:1] == ("~",) else path


def ending_in(suffix: str) -> Callable[[str], Path]:
    def parse(text: str) -> Path:
        if not text.lower().endswith(suffix):
            raise ArgumentTypeError(f"{text} does not end in {suffix}")
        return user_path(text)

    return parse


def add_blend_output(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--out", type=ending_in(".blend"), required=True, metavar="X.blend", help="the new scene"
    )


def report_file(text: str) -> Path:
    """Parses a report's path. It refuses a .blend file, or `--json *.blend` would replace the first
    of them."""
    if text.lower().endswith(".blend"):
        raise ArgumentTypeError(f"{text} is a .blend file, and cannot be a report")
    return user_path(text)


def complain(error: Exception, *where: object) -> None:
    sys.stdout.flush()
    print(": ".join(["Error", *map(str, where), describe(error)]), file=sys.stderr, flush=True)


def find_files(wanted: list[Path]) -> list[Path]:
    """Expands folders and patterns to their .blend files, each once. A path that matches nothing is
    kept, to be reported when it is opened."""
    found: dict[Path, Path] = {}
    for path in wanted:
        matches = [path] if path.exists() else _matches(str(path))
        files = [
            file
            for match in matches
            for file in (_matches(f"{glob.escape(str(match))}/**/*") if match.is_dir() else [match])
            if file == path or (file.suffix.lower() == ".blend" and not file.is_dir())
        ]
        for file in files or [path]:
            found.setdefault(file.resolve(), file)
    return list(found.values())


def _matches(pattern: str) -> list[Path]:
    # Unlike pathlib's, this glob takes absolute patterns and passes over hidden folders.
    return sorted(map(Path, glob.glob(pattern, recursive=True)))  # noqa: PTH207


def one_track(path: Path, name: str | None) -> tuple[bpy.types.Scene, bpy.types.Object]:
    """The named track of a file, or its only one, or its active one."""
    found = open_tracks(path)
    wanted = name or getattr(tracks.active_track(bpy.context), "name", None)
    chosen = [pair for pair in found if pair[1].name == wanted or (not name and len(found) == 1)]
    if not chosen:
        names = ", ".join(repr(curve.name) for _, curve in found)
        raise MomentumError(f"Choose a track with --track: the file has {names}")
    bpy.context.window.scene = chosen[0][0]
    return chosen[0]


def visit_tracks(files: list[Path], visit: Visit) -> tuple[int, list[dict[str, str]]]:
    """Calls `visit` on every track of these files, and carries on after a failure. Returns the exit
    status and the failures."""
    failures = []
    passed = True
    for path in files:
        try:
            found = open_tracks(path)
        except MomentumError as error:
            complain(error, path)
            failures.append({"file": str(path), "message": describe(error)})
            continue
        for scene, curve in found:
            try:
                bpy.context.window.scene = scene
                passed &= visit(path, scene, curve)
            except (MomentumError, OSError, RuntimeError) as error:
                complain(error, path, curve.name)
                failures.append({"file": str(path), "name": curve.name, "message": describe(error)})
    return OK if passed and not failures else FAILED, failures


def refuse_to_overwrite(output: Path | None, inputs: Iterable[Path]) -> None:
    if output and output.exists() and any(p.exists() and output.samefile(p) for p in inputs):
        raise MomentumError(f"{output} is also an input, and inputs are never changed")


def warn(warnings: list[str]) -> None:
    for warning in warnings:
        print(f"  warning: {warning}", flush=True)


def write_text(path: Path, text: str) -> None:
    warn(outputs.write_text(path, text))


def write_json(path: Path, document: object) -> None:
    write_text(path, json.dumps(document, indent=2) + "\n")


def save_scene(path: Path) -> None:
    """Saves the open file by way of a copy, since Blender would replace the user's .blend1."""

    def save(made: Path) -> None:
        bpy.ops.wm.save_as_mainfile(filepath=str(made), copy=True, compress=True)

    try:
        warn(outputs.write_file(path, save))
    except RuntimeError as error:
        raise MomentumError(f"Cannot write {path}: {describe(error)}") from error
