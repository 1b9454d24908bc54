"""What the `game` target writes for each track."""

from pathlib import Path

from ....common.json_values import Json
from ..level import Level
from ..writers.props.report import PropSupport
from ..writers.targets import TARGETS
from . import look, play_scene

_GODOT = TARGETS["godot"]


def _write(level: Level, document: Json, path: Path) -> list[str]:
    _GODOT.write(level, document, path)
    warnings = look.write(level, document, path.parent, path.stem)
    play_scene.write(level, document, path.parent, path.stem)
    return warnings


TARGET = _GODOT._replace(write=_write, has_stage=True, props=PropSupport.GAME)
