"""What a game's `addons/momentum/` holds."""

from pathlib import Path

from ..disk.files import files_in
from ..translator import translate

FOLDER = Path("addons/momentum")
SCRIPTS = Path(__file__).parents[1] / "godot_addon"


def files() -> dict[str, bytes]:
    """Each file, by its path in the folder."""
    written = {name.as_posix(): (SCRIPTS / name).read_bytes() for name in files_in(SCRIPTS)}
    generated = {f"sim/{name}": text for name, text in translate().items()}
    return written | {name: text.encode() for name, text in generated.items()}
