"""What Momentum has written in a folder, and from which .blend file.

Records lie in a hidden folder beside the outputs, so they move and are cloned with them. Each
output has its own, so commands that run at once do not share one.
"""

import json
import unicodedata
from enum import IntEnum
from hashlib import blake2b
from pathlib import Path
from typing import NamedTuple

from .saved_scenes import meaning

FOLDER = ".momentum"
SCENE = ".tscn"


class Claim(IntEnum):
    """Whether an export came from a given .blend file. A folder has the highest claim of its
    tracks."""

    UNKNOWN = 0  # the exported file cannot be found
    MOVED = 1  # likewise, but the given file and its folder have its names
    TAKEN = 2  # another file was exported, and is still there
    OWN = 3


class Record(NamedTuple):
    files: dict[str, str]  # each file's `entry`, by its path in the folder
    trail: list[str]  # the way from the folder to the .blend file; only exports have one
    key: str = ""  # a hash of the files' sources, by which making them again can be skipped

    def text(self) -> str:
        return json.dumps(self._asdict(), indent=1) + "\n"

    def vouches(self, folder: Path, name: str) -> bool:
        """Whether a file has the bytes that we wrote or, if it is a scene, their meaning."""
        path, known = folder / name, str(self.files.get(name, "")).split()
        if not (known and path.is_file()):
            return False
        return _digest(path.read_bytes()) in known or (
            path.suffix == SCENE and digest(path) in known
        )

    def claim(self, folder: Path, source: Path) -> Claim:
        own = trail(folder, source)
        if self.trail == own:
            return Claim.OWN
        if found := self.trail and _follow(folder, self.trail):
            return Claim.OWN if source.exists() and found.samefile(source) else Claim.TAKEN
        names = [_hash(name) for name in source.resolve().parts[-2:]]
        return Claim.MOVED if self.trail[-2:] == names else Claim.UNKNOWN


def path_of(name: str) -> Path:
    """Where in a folder the record of an output is."""
    return Path(FOLDER, _hash(name))


def read(path: Path) -> Record:
    """Reads a record. A missing or damaged one, as after a merge, is read as empty."""
    try:
        stored = json.loads(path.read_bytes())
        files = dict(stored["files"]).items()
        inside = {n: known for n, known in files if not (Path(n).anchor or ".." in Path(n).parts)}
        return Record(inside, list(stored["trail"]), str(stored.get("key", "")))
    except (OSError, ValueError, LookupError, TypeError):
        return Record({}, [])


def digest(path: Path) -> str | None:
    if not path.is_file():
        return None
    data = path.read_bytes()
    if path.suffix == SCENE:
        text = data.decode(errors="replace").replace("\r\n", "\n")
        data = (meaning(text, path.parent.resolve()) or "").encode() or data
    return _digest(data)


def entry(written: Path, its_digest: str) -> str:
    """The digests that a record keeps of a file. A scene has one of its bytes too, since another
    release may read its meaning differently."""
    return (
        f"{its_digest} {_digest(written.read_bytes())}" if written.suffix == SCENE else its_digest
    )


def _digest(data: bytes) -> str:
    """A hash that ignores line endings, which Git may change in a clone."""
    return blake2b(data.replace(b"\r\n", b"\n"), digest_size=16).hexdigest()


def trail(folder: Path, source: Path) -> list[str]:
    """The way up from a folder, and then down to a file. Records ship with games, so the names
    on the way down are hashed."""
    folder, source = folder.resolve(), source.resolve()
    for steps, above in enumerate((folder, *folder.parents)):
        if source.is_relative_to(above):
            return ["../" * steps, *map(_hash, source.relative_to(above).parts)]
    return [source.anchor, *map(_hash, source.parts[1:])]  # on another drive


def _follow(folder: Path, steps: list[str]) -> Path | None:
    path = folder.resolve() / steps[0]  # Windows takes `..` from a link, not from its target
    try:
        for step in steps[1:]:
            path = next(child for child in path.iterdir() if _hash(child.name) == step)
    except (OSError, StopIteration):
        return None
    return path if path.is_file() else None


def _hash(name: str) -> str:
    text = unicodedata.normalize("NFC", name).encode(errors="replace")
    return blake2b(text, digest_size=8).hexdigest()
