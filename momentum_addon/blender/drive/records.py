"""A track's best lap, its sector times and its ghost."""

from typing import NamedTuple

import bpy
import numpy as np

from ...common.findings import MomentumError
from ...replay.ghosts import Ghost, LapRecord
from ..base.curves import world_matrix
from ..base.drawing import redraw_viewports
from ..course.inputs import inputs_as_built
from ..course.keys import LapKeys, lap_keys, tuning_key
from ..course.scenery import scenery_key
from ..sync import tracks

REVIEW_DELAY = 0.05  # s from a panel's question to the answer

# By the `session_uid` of a scene and of a track in it.
_asked: set[tuple[int, int]] = set()
_answers: dict[tuple[int, int], str | None] = {}


class BestLap(NamedTuple):
    lap: LapRecord
    is_current: bool


def what_differs(curve: bpy.types.Object, keys: LapKeys) -> str | None:
    """Names what has changed since the best lap was driven: "track", "scenery" or "car"."""
    record = curve.momentum.record
    if record.track_key != keys.track:
        return "track"
    if record.scenery_key != keys.scenery:
        return "scenery"
    return "car" if record.tuning_key != keys.tuning else None


def best_lap(curve: bpy.types.Object) -> LapRecord | None:
    record = curve.momentum.record
    if not record.sectors:
        return None
    return LapRecord(tuple(sector.split for sector in record.sectors), Ghost.decode(record.ghost))


def outdated_by(scene: bpy.types.Scene, curve: bpy.types.Object) -> str | None:
    """Tells `what_differs` in the scene as it was last built. It writes nothing."""
    try:
        keys = lap_keys(inputs_as_built(scene, curve))
    except MomentumError:  # a drive will report it; until then the track counts as unchanged
        keys = LapKeys(
            curve.momentum.record.track_key,
            tuning_key(scene.momentum.car.tuning()),
            scenery_key(scene, world_matrix(curve).translation),
        )
    return what_differs(curve, keys)


def last_outdated_by(scene: bpy.types.Scene, curve: bpy.types.Object) -> str | None:
    """Gives a panel the last answer of `outdated_by`, and has a timer work out the next.

    So nothing is hashed while Blender draws, nor at all while the panel is closed.
    """
    subject = scene.session_uid, curve.session_uid
    _asked.add(subject)
    if not bpy.app.timers.is_registered(review):
        bpy.app.timers.register(review, first_interval=REVIEW_DELAY)
    return _answers.get(subject)


def review() -> float | None:
    """Answers what panels have asked, and redraws them if an answer has changed."""
    if bpy.app.is_job_running("RENDER"):
        return REVIEW_DELAY
    for window in bpy.context.window_manager.windows:
        for curve in tracks.scene_tracks(window.scene):
            if (subject := (window.scene.session_uid, curve.session_uid)) in _asked:
                before = _answers.get(subject)
                with bpy.context.temp_override(window=window):
                    _answers[subject] = outdated_by(window.scene, curve)
                if before != _answers[subject]:
                    redraw_viewports()
    _asked.clear()
    return None


def cancel_review() -> None:
    if bpy.app.timers.is_registered(review):
        bpy.app.timers.unregister(review)


def enter(curve: bpy.types.Object, lap: LapRecord, keys: LapKeys) -> bool:
    """Stores a lap, and returns whether anything was a best. One with other keys starts afresh."""
    if tracks.is_linked(curve):  # this file could not save it
        return False
    record = curve.momentum.record
    sectors = np.diff(lap.splits, prepend=0).tolist()
    if what_differs(curve, keys) or len(record.sectors) != len(sectors):
        record.sectors.clear()
        for _ in sectors:
            sector = record.sectors.add()
            sector.split = sector.best = 1e9
    record.track_key, record.tuning_key, record.scenery_key = keys
    faster = lap.time < record.sectors[-1].split
    improved = faster
    for sector, split, time in zip(record.sectors, lap.splits, sectors, strict=True):
        improved |= time < sector.best
        sector.best = min(sector.best, time)
        if faster:
            sector.split = split
    if faster:
        record.ghost = lap.ghost.encode()
    return improved


def clear(curve: bpy.types.Object) -> None:
    curve.momentum.record.sectors.clear()
    curve.momentum.record.ghost = ""


def clock(seconds: float) -> str:
    minutes, hundredths = divmod(round(seconds * 100), 6000)
    return f"{minutes}:{hundredths / 100:05.2f}"
