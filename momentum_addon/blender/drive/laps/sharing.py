"""Saves a track's laps as files, and adds such files to the tracks that they were driven on."""

import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

import bpy

from ....common.findings import MomentumError, all_of
from ....replay import lap_files
from ....replay.ghosts import Ghost, LapRecord
from ....sim.laps.conditions import Conditions, Mismatch
from ....sim.laps.lap_file import EXTENSION, NamedLap
from ....sim.race.results import clock
from ...course.conditions import conditions_of
from ...course.inputs import read_inputs
from ...course.keys import LapKeys, lap_keys
from ...properties.track import DATA_VERSION
from ...sync import tracks
from . import records, table

TRACK_LETTERS = 28  # of a track's name, so that a file's stays under 255 bytes


class CurrentTrack(NamedTuple):
    """A track as it is now, with what its laps are compared by."""

    curve: bpy.types.Object
    keys: LapKeys
    conditions: Conditions


def _current(scene: bpy.types.Scene, curve: bpy.types.Object) -> CurrentTrack:
    inputs = read_inputs(scene, curve)
    keys = lap_keys(scene, inputs)
    return CurrentTrack(curve, keys, conditions_of(curve.name, inputs, keys))


class LapToSave:
    def __init__(self, scene: bpy.types.Scene, curve: bpy.types.Object, number: int) -> None:
        """Reads a lap. A `number` of -1 takes the selected lap or, if there is none, the best."""
        _, keys, self._conditions = _current(scene, curve)
        self.number = table.selected_or_best(curve, keys) if number < 0 else number
        self._kept = records.read_lap(curve, keys, self.number)
        if changed := self._kept.differences:
            raise MomentumError(
                f"That lap is out of date (different {all_of(changed)}), and cannot be saved. "
                "Drive a new one"
            )

    @property
    def file_name(self) -> str:
        """A name such as Circuit-Player-31.25.mlap, from the letters and digits of the names."""
        words = re.findall(r"\w+", f"{self._conditions.track[:TRACK_LETTERS]} {self._kept.name}")
        return "-".join([*words, f"{self._kept.lap.time:.2f}"]) + EXTENSION

    def write(self, path: Path) -> None:
        name, lap, *_ = self._kept
        named = NamedLap(name, list(lap.splits), lap.ghost.samples)
        lap_files.save_lap(path, named, self._conditions)


class LapLoader:
    """Loads files into a scene, and reads each of its tracks at most once."""

    def __init__(self, scene: bpy.types.Scene, active: bpy.types.Object | None) -> None:
        """Orders the scene's tracks so that a lap that suits several goes to the active one."""
        self._curves = sorted(
            tracks.scene_tracks(scene), key=lambda curve: (tracks.is_linked(curve), curve != active)
        )
        self._scene = scene
        self._current = cache(self._read)

    def load(self, path: Path) -> str:
        """Adds a file's lap to its track, to be raced, and returns a sentence that says so."""
        file = lap_files.load_lap(path)
        curve, keys, conditions = self._likeliest(file.conditions)
        lap = lap_files.lap_for(file, conditions)
        if tracks.is_linked(curve):
            raise MomentumError(
                f'The lap is for "{curve.name}", which is linked from another file; load it there'
            )
        if curve.momentum.data_version > DATA_VERSION:
            raise MomentumError(f'The lap is for "{curve.name}", which is from a newer Momentum')
        record = LapRecord(tuple(lap.splits), Ghost.of(lap.samples))
        is_new = records.enter_loaded(curve, record, keys, lap.name)
        self._scene.momentum.race.show_ghost = True
        verb = "was added to" if is_new else "is already on"
        return f'The lap of "{lap.name}", {clock(lap.time)}, {verb} "{curve.name}" to be raced'

    def _read(self, curve: bpy.types.Object) -> CurrentTrack | MomentumError:
        try:
            return _current(self._scene, curve)
        except MomentumError as error:
            return error

    def _likeliest(self, saved: Conditions) -> CurrentTrack:
        """Returns the track that a lap suits, or else the one that it was most likely meant for."""
        if not self._curves:
            raise MomentumError(f'The lap is for "{saved.track}", and the scene has no track')
        ranks = {}
        for curve in self._curves:
            current = self._current(curve)
            changed = ["track"]
            if isinstance(current, CurrentTrack):
                changed = Mismatch(saved, current.conditions).differences
            ranks[curve] = bool(changed), "track" in changed, curve.name != saved.track
            if not changed:
                break
        curve = min(ranks, key=ranks.__getitem__)
        if isinstance(current := self._current(curve), MomentumError):
            raise MomentumError(f'The track "{curve.name}" cannot be driven. {current}')
        return current
