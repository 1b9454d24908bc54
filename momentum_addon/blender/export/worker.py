"""The work of a background Blender. It takes files apart in memory, and never saves them."""

import faulthandler
import json
import sys
from collections.abc import Sequence
from dataclasses import asdict, replace
from itertools import chain, count, product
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
from .reading.variants import MAKERS, checked, make_variant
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
        # Exit on a file that hangs, even if the parent Blender has been killed.
        faulthandler.dump_traceback_later(request["timeout"] + 10, exit=True)
        names = ("target", "scene", "has_paint", "use_lightmap", "variants")
        options = (request[name] for name in names)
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
    variants: Sequence[str] = (),
) -> list[Outcome]:
    """Exports every track of a .blend file, and then these variants of each. The files of outcome
    N are written in `folder`/N."""
    try:
        found = open_file(source)
    except MomentumError as error:
        return [Outcome(None, describe(error))]
    inputs = bpy.utils.blend_paths(absolute=True)
    scenes = [scene for scene in bpy.data.scenes if only_scene in (None, scene.name)]
    lost = {missing.fault_of(block) for scene in scenes for block in missing.possible_tracks(scene)}
    if not (found or lost):
        return [Outcome(None, NO_TRACKS)]
    shown = [number for number, (scene, _) in enumerate(found) if scene in scenes]
    named = _names_for([curve.name for _, curve in found], target)
    outcomes: list[Outcome] = []

    def export(tracks: list[tuple[int, Outcome]]) -> None:
        """Exports these tracks of `found`, which destroys the open file's objects."""
        if has_paint:
            painted.restore(source.parent)
        surfaces = Surfaces()
        levels = [_read(*found[number], surfaces, outcome) for number, outcome in tracks]
        stand_ins.empty_stage()
        for (number, outcome), level in zip(tracks, levels, strict=True):
            if level:
                name, stem = named[number, outcome.variant]
                level = replace(level, name=name, use_lightmap=use_lightmap)
                _write(level, target, folder / str(len(outcomes)), stem, outcome)
            outcomes.append(outcome)

    export([(number, Outcome(named[number, None][0], inputs=inputs)) for number in shown])
    for (number, track), variant in product(zip(shown, outcomes, strict=True), variants):
        name = named[number, variant][0]
        outcome = Outcome(name, inputs=inputs, variant=variant, variant_of=track.name)
        if track.error:
            outcomes.append(replace(outcome, error=f"It is made from {track.name}, which failed"))
        else:
            found = open_file(source)
            export([(number, outcome)])
    unwanted = [variant for variant in MAKERS if variant not in variants]
    numbers = [*shown, *(number for number in shown for _ in variants)]
    for outcome, number in zip(outcomes, numbers, strict=True):
        own = [outcome.variant] if outcome.variant else [None, *unwanted]
        outcome.stems = [named[number, variant][1] for variant in own]
    if lost:
        faults = "; ".join(sorted(filter(None, lost)))
        outcomes.append(Outcome(None, f"A linked track may be left out. {faults}"))
    return outcomes


def _names_for(tracks: list[str], target: str) -> dict[tuple[int, str | None], tuple[str, str]]:
    """The name and the file stem of each track and each of its variants, by the track's number and
    the variant. Every possible variant is named, after the tracks, so that no name depends on which
    are exported."""
    stems, taken, found = Names(), {name.casefold() for name in tracks}, {}
    for variant, (number, name) in product((None, *MAKERS), enumerate(tracks)):
        if variant:
            wanted = f"{name} {variant.title()}"
            options = chain([wanted], (f"{wanted} {copy}" for copy in count(2)))
            name = next(each for each in options if each.casefold() not in taken)
            taken.add(name.casefold())
        found[number, variant] = name, stems.claim(game.stem_for(name) if target == GAME else name)
    return found


def _read(
    scene: bpy.types.Scene, curve: bpy.types.Object, surfaces: Surfaces, outcome: Outcome
) -> Level | None:
    """Reads the level for an outcome. On failure it returns None, and sets the outcome's error."""
    try:
        _activate(scene)
        surfaces.warnings.clear()
        warnings = make_variant(scene, curve, outcome.variant) if outcome.variant else []
        level = read_level(scene, curve, surfaces)
        if outcome.variant:
            warnings += checked(scene, curve, level.course)
        else:
            warnings += [each.message for each in level.course.findings if each.severity != "info"]
    except FAILURES as error:
        outcome.error = describe(error)
        return None
    outcome.warnings = [*dict.fromkeys(surfaces.warnings), *level.warnings, *warnings]
    return level


def _write(level: Level, target: str, folder: Path, stem: str, outcome: Outcome) -> None:
    outcome.stats = {"length": round(level.course.track.main.length, 4)} | level.stats
    try:
        folder.mkdir(parents=True)
        outcome.warnings += targets.write_level(level, TARGETS[target], folder, stem)
        outcome.left_behind = targets.left_behind(level, TARGETS[target])
    except FAILURES as error:
        outcome.error = describe(error)


def _activate(scene: bpy.types.Scene) -> None:
    bpy.context.window.scene = scene
    if bpy.context.mode != "OBJECT":
        bpy.ops.object.mode_set(mode="OBJECT")
