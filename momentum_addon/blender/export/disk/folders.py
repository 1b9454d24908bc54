"""Which folder each .blend file is exported to."""

import re
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from . import records
from .files import Names
from .records import Claim


def folders_for(sources: Sequence[Path], out: Path) -> list[Path]:
    """Each file gets the subfolder that it had before, or else the first that no other file has."""
    names = Names()
    chosen: dict[Path, str] = {}
    existing = sorted(path.name for path in out.glob("*"))
    for wanted in (Claim.OWN, Claim.MOVED):
        for source in sources:
            numbered = re.compile(rf"{re.escape(Names().claim(source.stem))}(-\d+)?")
            for name in filter(numbered.fullmatch, existing):
                is_wanted = source not in chosen and _claim(out / name, source) is wanted
                if is_wanted and names.take(name):
                    chosen[source] = name

    def is_free(source: Path, name: str) -> bool:
        return _claim(out / name, source) is not Claim.TAKEN

    return [
        out / (chosen.get(source) or names.claim(source.stem, partial(is_free, source)))
        for source in sources
    ]


def _claim(folder: Path, source: Path) -> Claim:
    found = map(records.read, (folder / records.FOLDER).glob("*"))
    return max((record.claim(folder, source) for record in found), default=Claim.UNKNOWN)
