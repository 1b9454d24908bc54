"""The games that Play in Godot writes for files that have no game of the user's."""

import shutil
from hashlib import blake2b
from pathlib import Path

from ..disk import records
from ..disk.files import Names, files_in
from . import settings

MOST_GAMES = 4
GODOTS_SUFFIXES = (".import", ".uid")  # of the files that it puts beside others
GODOTS_FILES = (".editorconfig", settings.FILE)


def root_for(source: Path, games: Path) -> Path:
    """The project folder for a .blend file, inside `games`. The games that were played longest ago
    are deleted to make room, unless someone has worked in them."""
    home = games / blake2b(bytes(source), digest_size=6).hexdigest()
    home.mkdir(exist_ok=True)
    (home / ".gdignore").touch()  # so that `project.root_of` looks no higher
    home.touch()
    others = [other for other in games.iterdir() if other.is_dir() and other != home]
    for old in sorted(others, key=lambda other: -other.stat().st_mtime)[MOST_GAMES - 1 :]:
        if all(is_untouched(root) for root in old.iterdir() if root.name != ".gdignore"):
            shutil.rmtree(old, ignore_errors=True)
    return home / Names().claim(source.stem)


def is_untouched(root: Path) -> bool:
    """Whether a project holds only what Momentum wrote, unchanged, and what Godot adds to that."""
    if not (root.is_dir() and settings.are_unchanged(root)):
        return False
    ours = {root / name for name in GODOTS_FILES}
    for path in root.rglob(f"{records.FOLDER}/*"):
        folder, record = path.parents[1], records.read(path)
        ours |= {path, *(folder / name for name in record.files if record.vouches(folder, name))}
    files = (root / name for name in files_in(root) if name.parts[0] != ".godot")
    return all(path in ours or _is_godots(path) for path in files)


def _is_godots(path: Path) -> bool:
    """Whether Godot made a file: import settings, an id, or a texture extracted from a model."""
    about = path.with_name(f"{path.name}.import")
    is_extracted = about.is_file() and b"generator_parameters=" in about.read_bytes()
    return is_extracted or path.suffix in GODOTS_SUFFIXES
