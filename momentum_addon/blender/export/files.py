"""Safe file names, and files that appear whole or not at all."""

import re
import shutil
import unicodedata
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

MAX_NAME_BYTES = 120  # leaves room for suffixes within a file system's 255
_FORBIDDEN = re.compile(r'[\x00-\x1f\x7f<>:"/\\|?*]')
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d) *(\.|$)", re.IGNORECASE)


class Names:
    """Gives out names that are valid on every system, and distinct even where case is ignored."""

    def __init__(self) -> None:
        self._taken: set[str] = set()

    def claim(self, wanted: str) -> str:
        stem = _FORBIDDEN.sub("_", unicodedata.normalize("NFC", wanted))
        stem = stem.encode(errors="replace")[:MAX_NAME_BYTES].decode(errors="ignore")
        stem = stem.strip(". ") or "track"
        if _WINDOWS_DEVICE.match(stem):
            stem = f"_{stem}"
        name, number = stem, 1
        while name.casefold() in self._taken:
            number += 1
            name = f"{stem}-{number}"
        self._taken.add(name.casefold())
        return name


@contextmanager
def staged(folder: Path) -> Iterator[Path]:
    """A folder to write in. Its files move into `folder` only if the block succeeds, and then
    all of them or none."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        scratch = TemporaryDirectory(dir=folder, prefix=".momentum-")
    except OSError as error:  # it would name the hidden folder
        raise OSError(error.errno, error.strerror, str(folder)) from error
    with scratch:
        new, old = Path(scratch.name, "new"), Path(scratch.name, "old")
        new.mkdir()
        old.mkdir()
        yield new
        with ExitStack() as undo:
            for number, name in enumerate(files_in(new)):
                target, backup = folder / name, old / str(number)
                target.parent.mkdir(parents=True, exist_ok=True)
                if target.exists():
                    shutil.copy2(target, backup)
                (new / name).replace(target)
                undo.callback(partial(backup.replace, target) if backup.exists() else target.unlink)
            undo.pop_all()


def write_text(path: Path, text: str) -> None:
    with staged(path.parent) as stage:
        (stage / path.name).write_text(text, "utf-8", "replace", newline="")


def files_in(folder: Path) -> list[Path]:
    """The files in a folder at any depth, relative to it."""
    return sorted(path.relative_to(folder) for path in folder.rglob("*") if path.is_file())


def publish(source: Path, folder: Path) -> list[Path]:
    """Moves a track's finished files into place. Godot's import settings become the user's once
    they are there, and hold the id that other scenes know the model by, so those are kept."""
    names = files_in(source)
    with staged(folder) as stage:
        for name in names:
            if not (name.suffix == ".import" and (folder / name).exists()):
                (stage / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.move(source / name, stage / name)
    return [folder / name for name in names]


def require_writable(folder: Path) -> None:
    """Raises `OSError` if a folder cannot be written, before any work is done for it."""
    with staged(folder):
        pass
