"""Folders to work in, which go when the work is done."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from secrets import token_hex
from tempfile import gettempdir


@contextmanager
def scratch_folder(parent: Path | None = None) -> Iterator[Path]:
    """A new folder in `parent`, with the permissions that it hands down, or else a private one in
    the temporary folder. It is removed afterward.

    On Windows, `tempfile`'s own folders retry for hours where access is denied, and what is moved
    out of one stays private.
    """
    # macOS has its temporary folder behind a link, which Blender's relative paths do not follow.
    folder = (parent or Path(gettempdir()).resolve()) / f".momentum-{token_hex(6)}"
    folder.mkdir(0o777 if parent else 0o700)
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)  # a virus scanner may hold a file
