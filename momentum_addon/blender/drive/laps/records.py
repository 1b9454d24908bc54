"""A track's best laps, with their sector times and ghosts: one for each driver on each version of
the track, the scenery, the car and the rules, and those that were loaded from files."""

from contextlib import suppress
from enum import Enum, auto
from hashlib import blake2b
from typing import NamedTuple
from uuid import uuid4

import bpy
import numpy as np

from ....common.findings import MomentumError, all_of
from ....replay.ghosts import Ghost, LapRecord
from ....replay.sketches import Motion
from ....sim.laps.names import tidy_name
from ....sim.race.results import clock
from ...base.drawing import redraw_viewports
from ...base.handlers import Handlers
from ...course.inputs import inputs_as_built, read_inputs
from ...course.keys import LapKeys, lap_keys
from ...properties.race import STANDARD_NAME
from ...sync import steps, tracks
from ...sync.drafts import viewport
from . import versions
from .versions import Version

REVIEW_DELAY = 0.05  # s from a panel's question to the answer
SAME_TIME = 0.002  # s, within which a file and the scene may round one time apart

Differences = list[tuple[str, ...]]  # for each lap

# By the `session_uid` of a scene and of a track in it.
_asked: set[tuple[int, int]] = set()
_answers: dict[tuple[int, int], Differences | None] = {}
# What was entered since the file was opened, by the track's `session_uid` and the lap's identity.
# Undo must not take it.
_driven: dict[int, dict[str, "DrivenLap"]] = {}
_once_deleted: dict[tuple[int, str], "Whereabouts"] = {}  # by the same two keys


class Whereabouts(Enum):
    """Where undo and redo have left a lap that the user once deleted."""

    DELETED = auto()
    IN_THE_STEP = auto()  # the current step has it, so a redo that removes it is the deletion
    PUT_BACK = auto()  # into a step from before it was driven


class DrivenLap(NamedTuple):
    version: Version
    driver: str
    sectors: list[tuple[float, float]]  # the fields of `MomentumSector`
    ghost: str


class KeptLap(NamedTuple):
    """A stored lap, with its ghost where the track is now."""

    name: str
    lap: LapRecord
    differences: tuple[str, ...]
    is_on_this_road: bool

    @property
    def is_current(self) -> bool:
        return not self.differences


def laps_of(curve: bpy.types.Object) -> list[bpy.types.PropertyGroup]:
    """Returns a track's laps, oldest first. A lap's number is its index in this list."""
    record = curve.momentum.record
    return [lap for lap in (record, *record.laps) if lap.sectors]


def time_of(lap: bpy.types.PropertyGroup) -> float:
    return float(lap.sectors[-1].split)


def name_of(lap: bpy.types.PropertyGroup) -> str:
    return tidy_name(lap.driver, STANDARD_NAME)


def version_numbers(curve: bpy.types.Object) -> list[int]:
    """Returns each lap's version.

    Versions count from 1, in the order that they were first driven.
    """
    numbers: dict[Version, int] = {}
    return [numbers.setdefault(Version.of(lap), len(numbers) + 1) for lap in laps_of(curve)]


def _compare(curve: bpy.types.Object, keys: LapKeys) -> list[versions.Comparison]:
    record, saved = curve.momentum.record, tuple(map(Version.of, laps_of(curve)))
    return versions.compare(saved, keys, record.track_key, record.scenery_key)


def nearest(curve: bpy.types.Object, differences: Differences) -> int | None:
    """Returns the number of the user's best lap: the fastest that was driven in this file on the
    current version or, failing that, on the latest of the versions most like it."""
    laps, numbers = laps_of(curve), version_numbers(curve)

    def rank(number: int) -> tuple[bool, int, int, float]:
        changed = differences[number]
        age = -numbers[number] if changed else 0
        return "track" in changed, len(changed), age, time_of(laps[number])

    return min((n for n, lap in enumerate(laps) if not lap.is_loaded), key=rank, default=None)


def best_number(curve: bpy.types.Object, keys: LapKeys) -> int | None:
    return nearest(curve, [each.differences for each in _compare(curve, keys)])


def best_in(scene: bpy.types.Scene, curve: bpy.types.Object) -> int | None:
    """Returns the number of the best lap as the scene is now. For one lap, it reads no course."""
    if len(laps := laps_of(curve)) < 2:
        return nearest(curve, [()] * len(laps))
    return best_number(curve, lap_keys(scene, read_inputs(scene, curve)))


def best_lap(curve: bpy.types.Object, keys: LapKeys) -> KeptLap | None:
    number = best_number(curve, keys)
    return None if number is None else read_lap(curve, keys, number)


def read_lap(curve: bpy.types.Object, keys: LapKeys, number: int) -> KeptLap:
    stored, (differences, motion) = required_lap(curve, number), _compare(curve, keys)[number]
    ghost = Ghost.decode(stored.ghost).moved((motion or Motion()).inverse())
    lap = LapRecord(tuple(sector.split for sector in stored.sectors), ghost)
    return KeptLap(name_of(stored), lap, differences, motion is not None)


def required_lap(curve: bpy.types.Object, number: int) -> bpy.types.PropertyGroup:
    laps = laps_of(curve)
    if not 0 <= number < len(laps):
        raise MomentumError(f"The track has no lap {number}")
    return laps[number]


def differences_of(scene: bpy.types.Scene, curve: bpy.types.Object) -> Differences | None:
    """Compares the laps with the scene as it was last built, or returns None. It writes nothing."""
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
    if bpy.app.is_job_running("RENDER") or steps.is_grabbing() or viewport.shown:
        return REVIEW_DELAY  # sketching a long road would slow each step of a drag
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


def enter(
    curve: bpy.types.Object, lap: LapRecord, keys: LapKeys, driver: str = STANDARD_NAME
) -> bool:
    """Stores a lap with its own driver and version, and returns whether anything was a best."""
    if tracks.is_linked(curve):  # this file could not save it
        return False
    result = _as_stored(curve, lap, keys, driver)
    stored = _own_lap(curve, result)
    if improved := _improve(stored, result):
        stored.identity = stored.identity or uuid4().hex
        sectors = [(sector.split, sector.best) for sector in stored.sectors]
        driven = _driven.setdefault(curve.session_uid, {})
        driven[stored.identity] = result._replace(sectors=sectors, ghost=stored.ghost)
    return improved


def enter_loaded(curve: bpy.types.Object, lap: LapRecord, keys: LapKeys, driver: str) -> bool:
    """Adds a lap from a file beside the others, unless it is there, and chooses it to be raced.

    Returns whether it is new.
    """
    result = _as_stored(curve, lap, keys, driver)
    identity = blake2b(repr((driver, lap.splits)).encode(), digest_size=16).hexdigest()

    def is_same(stored: bpy.types.PropertyGroup) -> bool:
        if Version.of(stored) != result.version or len(stored.sectors) != len(lap.splits):
            return False
        apart = np.subtract([sector.split for sector in stored.sectors], lap.splits)
        is_alike = name_of(stored) == driver and np.abs(apart).max() < SAME_TIME
        return bool(is_alike or stored.identity == identity)

    if known := next(filter(is_same, laps_of(curve)), None):
        known.is_raced = True
        return False
    added = _add_lap(curve, result)
    _improve(added, result)
    added.identity, added.is_loaded, added.is_raced = identity, True, True
    return True


def _as_stored(curve: bpy.types.Object, lap: LapRecord, keys: LapKeys, driver: str) -> DrivenLap:
    """Converts a lap for storing.

    It shares the version of a current lap, if there is one, and its ghost is moved onto that
    version's road.
    """
    versions.add_sketches(curve.momentum.record, keys)
    version, motion = Version.with_keys(keys), Motion()
    for each, compared in zip(laps_of(curve), _compare(curve, keys), strict=True):
        if compared.motion and not compared.differences:
            version, motion = Version.of(each), compared.motion
    times = np.array([lap.splits, np.diff(lap.splits, prepend=0)], dtype=np.float32)
    return DrivenLap(version, driver, times.T.tolist(), lap.ghost.moved(motion).encode())


def _own_lap(curve: bpy.types.Object, result: DrivenLap) -> bpy.types.PropertyGroup:
    """Returns the stored lap that a result has to beat, and adds one if there is none."""
    own = [
        lap
        for lap in laps_of(curve)
        if not lap.is_loaded and (Version.of(lap), name_of(lap)) == (result.version, result.driver)
    ]
    return min(own, key=time_of) if own else _add_lap(curve, result)


def _add_lap(curve: bpy.types.Object, result: DrivenLap) -> bpy.types.PropertyGroup:
    """Adds a lap that any result beats."""
    lap = curve.momentum.record.laps.add()
    lap.driver = result.driver
    for name, value in result.version._asdict().items():
        setattr(lap, name, value)
    for _ in result.sectors:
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
    record, lap = curve.momentum.record, required_lap(curve, number)
    _once_deleted[curve.session_uid, lap.identity] = Whereabouts.DELETED
    lap.is_raced = False
    if lap == record:
        record.sectors.clear()
        record.ghost = record.road_sketch = record.fittings_sketch = record.scenery_sketch = ""
        return
    index = record.laps.values().index(lap)
    record.laps.remove(index)
    if index <= record.active_lap:
        record.active_lap = -1 if index == record.active_lap else record.active_lap - 1


def title_of(curve: bpy.types.Object, number: int) -> str:
    return f"Version {version_numbers(curve)[number]}:  {clock(time_of(laps_of(curve)[number]))}"


def in_words(differences: tuple[str, ...]) -> str:
    return f"Different {all_of(differences)}" if differences else ""


def _on_undo(*_: object) -> None:
    _put_back(unless={Whereabouts.DELETED})


def _on_redo(*_: object) -> None:
    _put_back(unless={Whereabouts.DELETED, Whereabouts.IN_THE_STEP})


def _put_back(unless: set[Whereabouts]) -> None:
    """Puts back the laps that an undo or a redo has taken away, since those are for edits."""
    for obj in bpy.data.objects if _driven else ():
        for identity, result in _driven.get(obj.session_uid, {}).items():
            lap = next((lap for lap in laps_of(obj) if lap.identity == identity), None)
            if was := _once_deleted.get(key := (obj.session_uid, identity)):
                if lap is None and was in unless:
                    _once_deleted[key] = Whereabouts.DELETED
                    continue
                _once_deleted[key] = Whereabouts.IN_THE_STEP if lap else Whereabouts.PUT_BACK
            lap = lap or _own_lap(obj, result)
            lap.identity = lap.identity or identity
            _improve(lap, result)


def _on_load(*_: object) -> None:
    """Gives the laps of release 0.1.0 their sketches, before any edit can outdate their hashes."""
    _driven.clear()
    _once_deleted.clear()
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
    redo_post=_on_redo,
    load_post=_on_load,
)


def register() -> None:
    _HANDLERS.register()


def unregister() -> None:
    _HANDLERS.unregister()
    cancel_review()
    _driven.clear()
