"""Moves finished files into place. Only our own, unchanged, are replaced or deleted; any other
file that is in the way is kept under a new name."""

import os
import shutil
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path

from ....common.findings import MomentumError
from ....common.scratch import scratch_folder
from . import records
from .files import files_in, is_one_of, require_writable, staged
from .records import Claim, Record, digest


def write_file(path: Path, write: Callable[[Path], object]) -> list[str]:
    """Has `write` make one file, at a temporary path that it is given. Returns warnings."""
    require_writable(path.parent)
    with scratch_folder() as scratch:
        made = scratch / f"output{path.suffix.lower()}"
        write(made)
        record = records.path_of(path.name)
        ours = records.read(path.parent / record).files
        return _install({path.name: made}, path.parent, record, ours, [])


def write_text(path: Path, text: str) -> list[str]:
    return write_file(path, lambda made: made.write_text(text, "utf-8", "replace", newline=""))


def publish(
    finished: Path, folder: Path, source: Path, inputs: Collection[Path] = ()
) -> tuple[list[Path], list[str]]:
    """Makes `folder` hold one track's finished files in place of its last export. `source` is the
    .blend file, which reads the `inputs`. Returns the track's files, and warnings."""
    names = [name.as_posix() for name in files_in(finished)]
    made = {name: finished / name for name in names}
    document = next(name for name in names if name.endswith(".track.json"))
    record = records.path_of(document)
    last = records.read(folder / record)
    is_same_track = last.claim(folder, source) in (Claim.OWN, Claim.MOVED) or (
        last.files.get(document) == digest(made[document])
    )
    ours = dict(last.files) if is_same_track else {}
    is_input = is_one_of(inputs)
    for name in {*names, *ours}:
        if is_input(folder / name):
            ours.pop(name, None)
            if name in made and digest(made.pop(name)) != digest(folder / name):
                raise MomentumError(f"{folder / name} is also an input, and is never changed")
    # Godot's import settings become the user's, and hold the id that scenes know the model by.
    staying = [name for name in made if name.endswith(".import") and (folder / name).exists()]
    made = {name: path for name, path in made.items() if name not in staying}
    warnings = _install(made, folder, record, ours, records.trail(folder, source), staying)
    return [folder / name for name in names], warnings


def _install(
    made: dict[str, Path],
    folder: Path,
    record: Path,
    ours: dict[str, str],
    trail: list[str],
    staying: Sequence[str] = (),
) -> list[str]:
    unchanged = {name: known for name, known in ours.items() if digest(folder / name) == known}
    files = {name: digest(path) or "" for name, path in made.items()}
    is_ours = is_one_of(folder / name for name in unchanged)
    kept = {
        folder / name: _free_name(folder / name)
        for name in made
        if not is_ours(folder / name) and _would_be_lost(folder / name, files[name])
    }
    files |= {name: unchanged[name] for name in staying if name in unchanged}
    stale = [folder / name for name in unchanged if name not in files]
    with staged(folder, kept, stale) as stage:
        for name, path in made.items():
            (stage / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, stage / name)  # a move would bring its permissions along
        (stage / record).parent.mkdir(exist_ok=True)
        text = Record(dict(sorted(files.items())), trail).text()
        (stage / record).write_text(text, "utf-8", newline="")
    for path in stale:
        with suppress(OSError):  # it holds something else
            os.removedirs(path.parent)
    return [f"{path} was in the way, and is kept as {name.name}" for path, name in kept.items()]


def _would_be_lost(path: Path, new_digest: str) -> bool:
    if not path.exists():
        return False
    if not path.is_file():
        raise MomentumError(f"Cannot write {path}: it is not a file")
    return bool(path.stat().st_size) and digest(path) != new_digest


def _free_name(path: Path) -> Path:
    """Its ending is one that no engine imports, no pattern matches and Blender never reuses."""
    names = (path.with_name(f"{path.name}.kept{number}") for number in count(1))
    return next(name for name in names if not os.path.lexists(name))
