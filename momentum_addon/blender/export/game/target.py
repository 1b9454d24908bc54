"""What the `game` target writes for each track."""

import re
from pathlib import Path

from ....common.json_values import Json
from ..level import Level
from ..writers.props.report import PropSupport
from ..writers.targets import TARGETS
from . import look, play_scene

_GODOT = TARGETS["godot"]


def stem_for(name: str) -> str:
    """A track's name, changed if need be so that its files cannot be taken for another track's. The
    level of `T.play` would pass for the play scene of `T`."""
    return re.sub(r"(?i)\.(play|look)(?=[. ]*$)", r"_\1", name)


def _write(level: Level, document: Json, path: Path) -> list[str]:
    _GODOT.write(level, document, path)
    warnings = look.write(level, path.parent, path.stem)
    play_scene.write(level, path.parent, path.stem)
    return warnings


TARGET = _GODOT._replace(write=_write, has_stage=True, props=PropSupport.GAME)
