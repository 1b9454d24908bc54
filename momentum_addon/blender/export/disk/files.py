"""Safe file names, and files that appear whole or not at all."""

import re
import shutil
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path

from ....common.scratch import scratch_folder

MAX_NAME_BYTES = 120  # leaves room for suffixes within a file system's 255
_FORBIDDEN = re.compile(r'[\x00-\x1f\x7f<>:"/\\|?*]')
_WINDOWS_DEVICE = re.compile(
    r"(con|conin\$|conout\$|prn|aux|nul|(com|lpt)[\d¹²³]) *(\.|$)", re.IGNORECASE
)


class Names:
    """Gives out names that are valid on every system, and distinct even where case is ignored."""

    def __init__(self) -> None:
        self._taken: set[str] = set()

    def take(self, name: str) -> bool:
        """Reserves exactly this name. Returns whether it was free."""
        is_free = _folded(name) not in self._taken
        self._taken.add(_folded(name))
        return is_free

    def claim(self, wanted: str, is_free: Callable[[str], bool] = lambda _: True) -> str:
        stem = _FORBIDDEN.sub("_", unicodedata.normalize("NFC", wanted))
        stem = stem.encode(errors="replace")[:MAX_NAME_BYTES].decode(errors="ignore")
        stem = stem.strip(". ") or "track"
        if _WINDOWS_DEVICE.match(stem):
            stem = f"_{stem}"
        name, number = stem, 1
        while not (is_free(name) and self.take(name)):
            number += 1
            name = f"{stem}-{number}"
        return name


def _folded(text: str) -> str:
    """A name as Windows and macOS compare it: without case, and with accents in one encoding."""
    return unicodedata.normalize("NFC", text).casefold()


def is_one_of(paths: Iterable[Path]) -> Callable[[Path], bool]:
    """Returns a test of whether a path is one of these files, however it is spelled. `samefile`
    alone would not do: some drives on Windows give every file the same number."""
    known = [(_folded(str(path.resolve())), path) for path in paths if path.exists()]

    def test(path: Path) -> bool:
        spelling = _folded(str(path.resolve()))
        return path.exists() and any(s == spelling and path.samefile(p) for s, p in known)

    return test


@contextmanager
def staged(
    folder: Path, renamed: Mapping[Path, Path] | None = None, deleted: Iterable[Path] = ()
) -> Iterator[Path]:
    """Yields a temporary folder to write in. If the block succeeds, the `renamed` and `deleted`
    files are dealt with, and the new files move into `folder`. All of that happens, or none."""
    with ExitStack() as stack:
        try:
            folder.mkdir(parents=True, exist_ok=True)
            scratch = stack.enter_context(scratch_folder(folder))
        except OSError as error:  # its message would name the temporary folder
            raise OSError(error.errno, error.strerror, str(folder)) from error
        new, old = scratch / "new", scratch / "old"
        new.mkdir()
        old.mkdir()
        yield new
        with ExitStack() as undo:
            gone = {path: old / f"deleted-{number}" for number, path in enumerate(deleted)}
            for path, target in {**(renamed or {}), **gone}.items():
                path.rename(target)
                undo.callback(target.replace, path)
            for number, name in enumerate(files_in(new)):
                target, backup = folder / name, old / str(number)
                target.parent.mkdir(parents=True, exist_ok=True)
                if target.exists():
                    # Not `copy`: Windows cannot delete a read-only file.
                    shutil.copyfile(target, backup)
                (new / name).replace(target)
                undo.callback(partial(backup.replace, target) if backup.exists() else target.unlink)
            undo.pop_all()


def files_in(folder: Path) -> list[Path]:
    """The files in a folder at any depth, relative to it."""
    return sorted(path.relative_to(folder) for path in folder.rglob("*") if path.is_file())


def require_writable(folder: Path) -> None:
    """Raises `OSError` if a folder cannot be written, before any work is done for it."""
    with staged(folder):
        pass
