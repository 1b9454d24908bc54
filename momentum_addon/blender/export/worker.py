"""The work of a background Blender. It takes files apart in memory, and never saves them."""

import faulthandler
import json
import sys
from dataclasses import asdict, replace
from pathlib import Path

import bpy

from ...common.findings import MomentumError
from ..edit.blend_files import NO_TRACKS, describe, open_file
from . import missing, painted
from .disk.files import Names
from .game import addon
from .game import target as game
from .jobs import DONE, GAME, OUTCOMES, PROJECT, REQUEST, TAKEN, Outcome
from .level import Level
from .reading.levels import read_level
from .surfaces import Surfaces
from .writers import stand_ins, targets

FAILURES = (MomentumError, OSError, RuntimeError)  # the last is how an operator fails
TARGETS = targets.TARGETS | {GAME: game.TARGET}


def serve() -> None:
    """Takes a job's folder on each line of standard input, until that closes."""
    for line in sys.stdin:
        folder = Path(json.loads(line))
        request = json.loads((folder / REQUEST).read_bytes())
        (folder / TAKEN).touch()
        # If whoever started this is killed, nobody else will end a file that hangs.
        faulthandler.dump_traceback_later(request["timeout"] + 10, exit=True)
        options = (request[name] for name in ("target", "scene", "has_paint", "use_lightmap"))
        if request["target"] == PROJECT:
            outcomes = [make_addon(folder)]
        else:
            outcomes = export_file(Path(request["source"]), folder, *options)
        faulthandler.cancel_dump_traceback_later()
        (folder / OUTCOMES).write_text(json.dumps([asdict(o) for o in outcomes]), "utf-8")
        (folder / DONE).touch()


def make_addon(folder: Path) -> Outcome:
    """Writes a game's add-on in `folder`/0, as if that were the project."""
    try:
        addon.write(folder / "0" / addon.FOLDER)
    except FAILURES as error:
        return Outcome(None, describe(error))
    return Outcome(None)


def export_file(
    source: Path,
    folder: Path,
    target: str,
    only_scene: str | None = None,
    has_paint: bool = False,
    use_lightmap: bool = False,
) -> list[Outcome]:
    """Exports every track of a .blend file. The files of outcome N are written in `folder`/N."""
    try:
        found = open_file(source)
    except MomentumError as error:
        return [Outcome(None, describe(error))]
    inputs = bpy.utils.blend_paths(absolute=True)
    if has_paint:
        painted.restore(source.parent)
    scenes = [scene for scene in bpy.data.scenes if only_scene in (None, scene.name)]
    lost = {missing.fault_of(block) for scene in scenes for block in missing.possible_tracks(scene)}
    if not (found or lost):
        return [Outcome(None, NO_TRACKS)]
    names, surfaces = Names(), Surfaces()
    outcomes: list[Outcome] = []
    levels: dict[int, tuple[Level, str]] = {}
    for scene, curve in found:
        # Of every track, so that a name never changes hands.
        stem = names.claim(game.stem_for(curve.name) if target == GAME else curve.name)
        if only_scene in (None, scene.name):
            outcomes.append(Outcome(curve.name, inputs=inputs))
            try:
                _enter(scene)
                surfaces.warnings.clear()
                level = replace(read_level(scene, curve, surfaces), use_lightmap=use_lightmap)
                levels[len(outcomes) - 1] = level, stem
                outcomes[-1].warnings = list(dict.fromkeys(surfaces.warnings))
            except FAILURES as error:
                outcomes[-1].error = describe(error)

    stand_ins.empty_stage()
    for number, (level, stem) in levels.items():
        outcome, findings = outcomes[number], level.course.findings
        outcome.stats = {"length": round(level.course.track.main.length, 4)} | level.stats
        outcome.warnings += level.warnings
        outcome.warnings += [finding.message for finding in findings if finding.severity != "info"]
        try:
            (folder / str(number)).mkdir(parents=True)
            outcome.warnings += targets.write_level(
                level, TARGETS[target], folder / str(number), stem
            )
            outcome.left_behind = targets.left_behind(level, TARGETS[target])
        except FAILURES as error:
            outcome.error = describe(error)
    if lost:
        faults = "; ".join(sorted(filter(None, lost)))
        outcomes.append(Outcome(None, f"A linked track may be left out. {faults}"))
    return outcomes


def _enter(scene: bpy.types.Scene) -> None:
    bpy.context.window.scene = scene
    if bpy.context.mode != "OBJECT":
        bpy.ops.object.mode_set(mode="OBJECT")
