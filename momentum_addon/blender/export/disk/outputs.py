"""Moves finished files into place.

A file is replaced or deleted only if Momentum wrote it and nobody has changed it. Any other file in
the way is kept under a new name or, in a game, is left where it is.
"""

import os
import re
import shutil
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import NamedTuple

from ....common.findings import MomentumError, all_of
from ....common.scratch import scratch_folder
from . import records
from .files import files_in, is_one_of, require_writable, staged
from .records import Claim, Record, digest
from .saved_scenes import with_uid_of


class Published(NamedTuple):
    files: list[Path]
    renamed: list[str]  # a warning for each file that was in the way
    held: list[str]  # a warning for each file that was not updated, since the user changed it
    warnings: Sequence[str] = ()  # all other warnings


def write_file(path: Path, write: Callable[[Path], object]) -> list[str]:
    """Has `write` make one file, at a temporary path that it is given. Returns warnings."""
    require_writable(path.parent)
    _require_file_or_nothing(path)  # now, since `write` may take hours
    with scratch_folder() as scratch:
        made = scratch / f"output{path.suffix.lower()}"
        write(made)
        record = records.path_of(path.name)
        ours = records.read(path.parent / record)
        return _install({path.name: made}, path.parent, record, ours._replace(trail=[]))


def write_text(path: Path, text: str) -> list[str]:
    return write_file(path, lambda made: made.write_text(text, "utf-8", "replace", newline=""))


def publish(
    finished: Path,
    folder: Path,
    source: Path,
    inputs: Collection[Path] = (),
    holds_changed: bool = False,
) -> Published:
    """Replaces a track's last export in `folder` with the files in `finished`.

    `source` is the .blend file, and `inputs` are the files that it reads. With `holds_changed`,
    files that the user has changed stay in place, and are not renamed.
    """
    made = _files_by_name(finished)
    files = [folder / name for name in made]
    document = next(name for name in made if name.endswith(".track.json"))
    record = records.path_of(document)
    last = records.read(folder / record)
    is_same_track = last.claim(folder, source) in (Claim.OWN, Claim.MOVED) or (
        last.files.get(document) == digest(made[document])
    )
    ours = dict(last.files) if is_same_track else {}
    is_input = is_one_of(inputs)
    for name in {*made, *ours}:
        if is_input(folder / name):
            ours.pop(name, None)
            if name in made and digest(made.pop(name)) != digest(folder / name):
                raise MomentumError(f"{folder / name} is also an input, and is never changed")
    held = _changed(made, folder, last) if holds_changed else []
    if held and not last.files:  # a level of unknown files mixed with new ones would be broken
        raise MomentumError(
            f"{folder} holds {all_of(held)}, which Momentum has no record of writing. Delete or "
            "move what is in the way, or choose another folder, and export again"
        )
    stem = document.removesuffix(".track.json")
    script, settings = f"{stem}.import.gd", f"{stem}.glb.import"
    # Settings that Godot has rewritten stay, and so must the script that they name.
    is_needed = _names_a_script(folder / settings) and not last.vouches(folder, settings)
    staying = [*held, script] if is_needed and script not in made else held
    scenes = [folder / n for n in ours if n.endswith(records.SCENE) and (folder / n).exists()]
    renamed = _install(made, folder, record, Record(ours, records.trail(folder, source)), staying)
    gone = (path for path in scenes if not path.exists())
    warnings = [f"{path} was deleted, since this target does not write it" for path in gone]
    if script in made and not _names_a_script(folder / settings):
        warnings.append(
            f"{folder / settings} names no import script, so copies will not be instanced. In "
            f"Godot, select the model, set Import Script to {script}, and reimport"
        )
    return Published(files, renamed, [_why_held(folder / name) for name in held], warnings)


def _names_a_script(settings: Path) -> bool:
    text = settings.read_bytes() if settings.is_file() else b""
    return bool(re.search(rb'^import_script/path="[^"]', text, re.MULTILINE))


def mirror(finished: Path, folder: Path, key: str) -> Published:
    """Replaces what was last mirrored to `folder` with the files in `finished`, except those that
    the user has changed. `key` is a hash of all that the files were made from."""
    made, record = _files_by_name(finished), records.path_of(folder.name)
    last = records.read(folder / record)
    held = _changed(made, folder, last)
    gone = [name for name in last.files if name not in made and not _is_settings(name)]
    left = [name for name in gone if (folder / name).is_file() and not last.vouches(folder, name)]
    _install(made, folder, record, Record(last.files, [], "" if held else key), held)
    warnings = [_why_held(folder / name) for name in held]
    warnings += [f"{folder / name} is no longer used, but you changed it" for name in left]
    return Published([folder / name for name in made], [], warnings)


def mirrored(folder: Path, key: str) -> list[Path]:
    """The files that `mirror` put in a folder, or an empty list if any of them is out of date."""
    last = records.read(folder / records.path_of(folder.name))
    is_current = last.key == key and all(
        (folder / name).exists() if _is_settings(name) else last.vouches(folder, name)
        for name in last.files
    )
    return [folder / name for name in last.files if is_current]


def _files_by_name(folder: Path) -> dict[str, Path]:
    return {name.as_posix(): folder / name for name in files_in(folder)}


def _is_settings(name: str) -> bool:
    """Whether a file holds Godot's import settings. Those are never replaced: they become the
    user's, and hold the id by which scenes know a model."""
    return name.endswith(".import")


def _changed(made: dict[str, Path], folder: Path, last: Record) -> list[str]:
    """The files in the way that are neither what we wrote nor what we would write."""
    return [
        name
        for name, path in made.items()
        if (folder / name).is_file()
        and not (_is_settings(name) or last.vouches(folder, name))
        and digest(folder / name) != digest(path)
    ]


def _why_held(path: Path) -> str:
    return f"{path} has changes of yours, so it was not updated. Delete it to get Momentum's"


def _install(
    made: dict[str, Path], folder: Path, record: Path, ours: Record, held: Collection[str] = ()
) -> list[str]:
    """Writes all but the `held` files, and a record like `ours` of them. Returns warnings."""
    staying = {*held, *(name for name in made if _is_settings(name) and (folder / name).exists())}
    unchanged = [name for name in ours.files if ours.vouches(folder, name)]
    files = {name: digest(path) or "" for name, path in made.items() if name not in staying}
    is_ours = is_one_of(folder / name for name in unchanged)
    kept = {
        folder / name: _free_name(folder / name)
        for name in files
        if not is_ours(folder / name) and _would_be_lost(folder / name, files[name])
    }
    stale = [folder / name for name in unchanged if name not in {*made, *held}]
    ids = [path.with_name(f"{path.name}.uid") for path in stale]  # Godot gave them to our scripts
    with staged(folder, kept, [*stale, *filter(Path.is_file, ids)]) as stage:
        for name in files:
            (stage / name).parent.mkdir(parents=True, exist_ok=True)
            _copy(made[name], stage / name, folder / name)
            files[name] = records.entry(stage / name, files[name])
        files |= {name: known for name, known in ours.files.items() if name in staying}
        (stage / record).parent.mkdir(exist_ok=True)
        text = ours._replace(files=dict(sorted(files.items()))).text()
        (stage / record).write_text(text, "utf-8", newline="")
    for path in stale:
        with suppress(OSError):  # the folder is not empty
            os.removedirs(path.parent)
    return [f"{path} was in the way, and is kept as {name.name}" for path, name in kept.items()]


def _copy(made: Path, staged_path: Path, replaced: Path) -> None:
    if made.suffix == records.SCENE and replaced.is_file():
        staged_path.write_bytes(with_uid_of(replaced.read_bytes(), made.read_bytes()))
    else:
        shutil.copyfile(made, staged_path)  # a move would bring its permissions along


def _would_be_lost(path: Path, new_digest: str) -> bool:
    _require_file_or_nothing(path)
    return path.exists() and bool(path.stat().st_size) and digest(path) != new_digest


def _require_file_or_nothing(path: Path) -> None:
    if path.exists() and not path.is_file():
        raise MomentumError(f"Cannot write {path}: it is not a file")


def _free_name(path: Path) -> Path:
    """An unused name under which to keep a file. No engine imports its ending, and Blender never
    writes it."""
    names = (path.with_name(f"{path.name}.kept{number}") for number in count(1))
    return next(name for name in names if not os.path.lexists(name))
