"""A track's best laps, with their sector times and ghosts: one for each version of the track, the
scenery, the car and the rules."""

from contextlib import suppress
from typing import NamedTuple

import bpy
import numpy as np

from ....common.findings import MomentumError, all_of
from ....replay.ghosts import Ghost, LapRecord
from ....replay.sketches import Motion
from ...base.drawing import redraw_viewports
from ...base.handlers import Handlers
from ...course.inputs import inputs_as_built, read_inputs
from ...course.keys import LapKeys, lap_keys
from ...sync import tracks
from . import versions
from .versions import Version

REVIEW_DELAY = 0.05  # s from a panel's question to the answer

Differences = list[tuple[str, ...]]  # for each lap

# By the `session_uid` of a scene and of a track in it.
_asked: set[tuple[int, int]] = set()
_answers: dict[tuple[int, int], Differences | None] = {}
# What was entered since the file was opened, by the track's `session_uid`. Undo must not take it.
_driven: dict[int, dict[Version, "DrivenLap"]] = {}


class DrivenLap(NamedTuple):
    sectors: list[tuple[float, float]]  # the fields of `MomentumSector`
    ghost: str


class BestLap(NamedTuple):
    lap: LapRecord
    differences: tuple[str, ...]
    is_on_this_road: bool

    @property
    def is_current(self) -> bool:
        return not self.differences


def laps_of(curve: bpy.types.Object) -> list[bpy.types.PropertyGroup]:
    """Oldest first. A lap's number is its place here."""
    record = curve.momentum.record
    return [lap for lap in (record, *record.laps) if lap.sectors]


def _compare(curve: bpy.types.Object, keys: LapKeys) -> list[versions.Comparison]:
    record, saved = curve.momentum.record, tuple(map(Version.of, laps_of(curve)))
    return versions.compare(saved, keys, record.track_key, record.scenery_key)


def nearest(differences: Differences) -> int:
    """The number of the current lap or, failing that, of the latest among those most like it."""
    return min(
        reversed(range(len(differences))),
        key=lambda number: ("track" in differences[number], len(differences[number])),
    )


def best_lap(curve: bpy.types.Object, keys: LapKeys) -> BestLap | None:
    """The `nearest` lap, with its ghost where the track is now."""
    laps = laps_of(curve)
    if not laps:
        return None
    compared = _compare(curve, keys)
    number = nearest([each.differences for each in compared])
    stored, (differences, motion) = laps[number], compared[number]
    ghost = Ghost.decode(stored.ghost).moved((motion or Motion()).inverse())
    splits = tuple(sector.split for sector in stored.sectors)
    return BestLap(LapRecord(splits, ghost), differences, motion is not None)


def best_number(scene: bpy.types.Scene, curve: bpy.types.Object) -> int:
    """The number of the `nearest` lap. An only lap needs no course to be read."""
    if len(laps_of(curve)) == 1:
        return 0
    compared = _compare(curve, lap_keys(scene, read_inputs(scene, curve)))
    return nearest([each.differences for each in compared])


def differences_of(scene: bpy.types.Scene, curve: bpy.types.Object) -> Differences | None:
    """Compares the laps with the scene as it was last built, if it can. It writes nothing."""
    try:
        keys = lap_keys(scene, inputs_as_built(scene, curve))
    except MomentumError:  # a drive will report it
        return None
    return [each.differences for each in _compare(curve, keys)]


def last_differences(scene: bpy.types.Scene, curve: bpy.types.Object) -> Differences | None:
    """Gives a panel the last answer of `differences_of`, and has a timer work out the next.

    So nothing is compared while Blender draws, nor at all while the panel is closed.
    """
    subject = scene.session_uid, curve.session_uid
    _asked.add(subject)
    if not bpy.app.timers.is_registered(review):
        bpy.app.timers.register(review, first_interval=REVIEW_DELAY)
    answer = _answers.get(subject)
    return answer if answer and len(answer) == len(laps_of(curve)) else None


def review() -> float | None:
    """Answers what panels have asked, and redraws them if an answer has changed."""
    if bpy.app.is_job_running("RENDER"):
        return REVIEW_DELAY
    for window in bpy.context.window_manager.windows:
        for curve in tracks.scene_tracks(window.scene):
            if (subject := (window.scene.session_uid, curve.session_uid)) in _asked:
                before = _answers.get(subject)
                with bpy.context.temp_override(window=window):
                    _answers[subject] = differences_of(window.scene, curve)
                if before != _answers[subject]:
                    redraw_viewports()
    _asked.clear()
    return None


def cancel_review() -> None:
    if bpy.app.timers.is_registered(review):
        bpy.app.timers.unregister(review)


def enter(curve: bpy.types.Object, lap: LapRecord, keys: LapKeys) -> bool:
    """Stores a lap with its own version, and returns whether anything was a best there."""
    if tracks.is_linked(curve):  # this file could not save it
        return False
    versions.add_sketches(curve.momentum.record, keys)
    version, motion = Version.with_keys(keys), Motion()
    for each, compared in zip(laps_of(curve), _compare(curve, keys), strict=True):
        if compared.motion and not compared.differences:
            version, motion = Version.of(each), compared.motion
    times = np.array([lap.splits, np.diff(lap.splits, prepend=0)], dtype=np.float32)  # as stored
    stored = _lap_for(curve, version, len(lap.splits))
    if improved := _improve(stored, DrivenLap(times.T.tolist(), lap.ghost.moved(motion).encode())):
        result = DrivenLap([(sector.split, sector.best) for sector in stored.sectors], stored.ghost)
        _driven.setdefault(curve.session_uid, {})[version] = result
    return improved


def _lap_for(curve: bpy.types.Object, version: Version, sectors: int) -> bpy.types.PropertyGroup:
    """If there is none yet, it adds one that any lap beats."""
    for lap in laps_of(curve):
        if Version.of(lap) == version:
            return lap
    lap = curve.momentum.record.laps.add()
    for name, value in version._asdict().items():
        setattr(lap, name, value)
    for _ in range(sectors):
        sector = lap.sectors.add()
        sector.split = sector.best = 1e9
    return lap


def _improve(stored: bpy.types.PropertyGroup, result: DrivenLap) -> bool:
    improved = faster = bool(result.sectors[-1][0] < stored.sectors[-1].split)
    for sector, (split, time) in zip(stored.sectors, result.sectors, strict=True):
        if time < sector.best:
            sector.best, improved = time, True
        if faster:
            sector.split = split
    if faster:
        stored.ghost = result.ghost
    return improved


def delete(curve: bpy.types.Object, number: int) -> None:
    record, laps = curve.momentum.record, laps_of(curve)
    if not 0 <= number < len(laps):
        raise MomentumError(f"The track has no lap {number}")
    _driven.get(curve.session_uid, {}).pop(Version.of(laps[number]), None)
    if laps[number] == record:
        record.sectors.clear()
        record.ghost = record.road_sketch = record.fittings_sketch = record.scenery_sketch = ""
    else:
        record.laps.remove(record.laps.values().index(laps[number]))


def clock(seconds: float) -> str:
    minutes, hundredths = divmod(round(seconds * 100), 6000)
    return f"{minutes}:{hundredths / 100:05.2f}"


def title_of(curve: bpy.types.Object, number: int) -> str:
    """Versions are numbered in the order that they were first driven."""
    return f"Version {number + 1}:  {clock(laps_of(curve)[number].sectors[-1].split)}"


def in_words(differences: tuple[str, ...]) -> str:
    return f"Different {all_of(differences)}" if differences else ""


def _on_undo(*_: object) -> None:
    """Puts back the laps that were driven after the step: undo is for edits."""
    for obj in bpy.data.objects if _driven else ():
        for version, result in _driven.get(obj.session_uid, {}).items():
            _improve(_lap_for(obj, version, len(result.sectors)), result)


def _on_load(*_: object) -> None:
    """Sketches the laps of release 0.1.0 now, before the least edit can spoil their hashes."""
    _driven.clear()
    for scene in bpy.data.scenes:
        layer = bpy.context.view_layer if scene == bpy.context.scene else scene.view_layers[0]
        for curve in tracks.scene_tracks(scene):
            if versions.lacks_sketches(curve.momentum.record) and not tracks.is_linked(curve):
                in_scene = bpy.context.temp_override(scene=scene, view_layer=layer)
                with in_scene, suppress(MomentumError):
                    keys = lap_keys(scene, read_inputs(scene, curve))
                    versions.add_sketches(curve.momentum.record, keys)


_HANDLERS = Handlers(
    undo_post=_on_undo,
    redo_post=_on_undo,
    load_post=_on_load,
)


def register() -> None:
    _HANDLERS.register()


def unregister() -> None:
    _HANDLERS.unregister()
    cancel_review()
    _driven.clear()
