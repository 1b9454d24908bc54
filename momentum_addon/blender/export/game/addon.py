"""What a game's `addons/momentum/` holds."""

from pathlib import Path

from ..disk.files import files_in

FOLDER = Path("addons/momentum")
SCRIPTS = Path(__file__).parents[1] / "godot_addon"


def files() -> dict[str, bytes]:
    """Each file, by its path in the folder."""
    written = {name.as_posix(): (SCRIPTS / name).read_bytes() for name in files_in(SCRIPTS)}
    generated: dict[str, str] = {}
    return written | {name: text.encode() for name, text in generated.items()}
