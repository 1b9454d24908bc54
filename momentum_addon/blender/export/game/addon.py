"""Writes a game's `addons/momentum/` folder."""

import shutil
from hashlib import blake2b
from pathlib import Path

from .. import translator
from . import sounds
from .look import vehicles

FOLDER = Path("addons/momentum")
SCRIPTS = Path(__file__).parents[1] / "godot_addon"
PACKAGE = Path(__file__).parents[3]
LITTER = shutil.ignore_patterns(".*", "*.uid")


def write(folder: Path) -> None:
    """Makes the add-on in a new folder. It empties the open file, so it is a worker's job."""
    shutil.copytree(SCRIPTS, folder, ignore=LITTER, copy_function=shutil.copyfile)
    for name, text in translator.translate().items():
        (folder / "sim" / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / "sim" / name).write_text(text, "utf-8", newline="")
    sounds.write(folder)
    vehicles.write(folder)


def key() -> str:
    """A hash of all the code that the add-on might be made from."""
    hashed = blake2b(digest_size=16)
    sources = {*PACKAGE.rglob("*.py"), *PACKAGE.rglob("*.gd"), *SCRIPTS.rglob("[!.]*")}
    for path in sorted(filter(Path.is_file, sources), key=Path.as_posix):
        hashed.update(path.relative_to(PACKAGE).as_posix().encode() + path.read_bytes())
    return hashed.hexdigest()
