"""Safe file names, and files that appear whole or not at all."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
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
    """A folder to write in. Its files move into `folder` only if the block succeeds."""
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=folder, prefix=".momentum-") as stage:
        yield Path(stage)
        for file in sorted(Path(stage).iterdir()):
            file.replace(folder / file.name)
