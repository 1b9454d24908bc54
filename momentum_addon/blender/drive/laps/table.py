"""A track's laps as the user sees them: in order, with their gaps, and one of them selected."""

from typing import NamedTuple

import bpy

from ....common.findings import MomentumError
from ....replay.ghosts import Ghost
from ....sim.race.results import clock, gap_text
from ...course.inputs import read_inputs
from ...course.keys import LapKeys, lap_keys
from . import records
from .records import Differences, KeptLap


class LapRow(NamedTuple):
    number: int  # the lap's place in `records.laps_of`
    lap: bpy.types.PropertyGroup
    time: str
    gap: str  # to the fastest current lap; that one has none, nor has a lap that is out of date
    differences: tuple[str, ...]
    is_namesake: bool  # it came from a file, and one of the user's own has its name


def rows_of(curve: bpy.types.Object, differences: Differences | None) -> list[LapRow]:
    """Returns the current laps from the fastest, and then the other versions from the latest.

    Without `differences`, no row has a gap or counts as out of date.
    """
    laps, versions = records.laps_of(curve), records.version_numbers(curve)
    times, changes = [records.time_of(lap) for lap in laps], differences or [()] * len(laps)
    order = sorted(
        range(len(laps)),
        key=lambda n: (bool(changes[n]), -versions[n] if changes[n] else 0, times[n]),
    )
    rows, own_names = [], {lap.driver for lap in laps if not lap.is_loaded}
    for n in order:
        has_gap = differences and not changes[n] and n != order[0]
        gap = gap_text(times[n], times[order[0]]) if has_gap else ""
        is_namesake = laps[n].is_loaded and laps[n].driver in own_names
        rows.append(LapRow(n, laps[n], clock(times[n]), gap, changes[n], is_namesake))
    return rows


def selected_number(curve: bpy.types.Object) -> int | None:
    record, laps = curve.momentum.record, records.laps_of(curve)
    selected = record.laps[record.active_lap] if 0 <= record.active_lap < len(record.laps) else None
    return laps.index(selected) if selected in laps else None


def selected_or_best(curve: bpy.types.Object, keys: LapKeys) -> int:
    number = selected_number(curve)
    return _required_best(curve, keys) if number is None else number


def _required_best(curve: bpy.types.Object, keys: LapKeys) -> int:
    number = records.best_number(curve, keys)
    if number is None:
        raise MomentumError("The track has no best lap yet; drive a whole lap first")
    return number


def chosen_laps(curve: bpy.types.Object, keys: LapKeys) -> list[KeptLap]:
    """Returns the laps to be raced, oldest first, so that each keeps its color when it is
    beaten."""
    laps = enumerate(records.laps_of(curve))
    return [records.read_lap(curve, keys, number) for number, lap in laps if lap.is_raced]


def lap_to_bake(
    scene: bpy.types.Scene, curve: bpy.types.Object, selected: bool = False
) -> tuple[str, Ghost]:
    """Returns a name for the car of the best or the selected lap, and its ghost in track space."""
    keys = lap_keys(scene, read_inputs(scene, curve))
    number = selected_or_best(curve, keys) if selected else _required_best(curve, keys)
    kept = records.read_lap(curve, keys, number)
    if not kept.is_on_this_road:
        which = "that lap" if selected else "its best lap"
        raise MomentumError(f"The track has changed since {which}; drive a whole lap first")
    return kept.name if selected else "Best Lap", kept.lap.ghost
