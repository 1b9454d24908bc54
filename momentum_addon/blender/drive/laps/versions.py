"""Compares each of a track's saved laps with the course as it is now."""

from functools import lru_cache
from typing import NamedTuple

import bpy

from ....replay.sketches import Motion
from ...course.keys import LapKeys


class Version(NamedTuple):
    """What a lap was driven on and with, as `LapFields` stores it."""

    road_sketch: str
    fittings_sketch: str
    scenery_sketch: str
    tuning_key: str
    rules_version: int

    @staticmethod
    def of(lap: bpy.types.PropertyGroup) -> "Version":
        return Version._make(getattr(lap, name) for name in Version._fields)

    @staticmethod
    def with_keys(keys: LapKeys) -> "Version":
        road, fittings, scenery = keys.road, keys.fittings, keys.scenery
        return Version(
            road.encode(), fittings.encode(), scenery.encode(), keys.tuning, keys.rules_version
        )


class Comparison(NamedTuple):
    differences: tuple[str, ...]  # among "track", "scenery", "car" and "rules"
    motion: Motion | None  # from today's road to the lap's, unless that is another road


def lacks_sketches(record: bpy.types.PropertyGroup) -> bool:
    return bool(record.sectors and not record.scenery_sketch)


def add_sketches(record: bpy.types.PropertyGroup, keys: LapKeys) -> None:
    """Gives the lap of release 0.1.0 the sketches of whatever its hashes still match."""
    if lacks_sketches(record) and record.track_key == keys.track_key:
        record.road_sketch, record.fittings_sketch = keys.road.encode(), keys.fittings.encode()
        record.rules_version = 1
        if record.scenery_key == keys.scenery_key:
            record.scenery_sketch = keys.scenery.encode()


@lru_cache(maxsize=2)  # a panel asks at each redraw
def compare(versions: tuple[Version, ...], keys: LapKeys, *hashes: str) -> list[Comparison]:
    distinct = {version: _compare(version, keys, *hashes) for version in set(versions)}
    return [distinct[version] for version in versions]


def _compare(saved: Version, keys: LapKeys, track_key: str, scenery_key: str) -> Comparison:
    """Compares a version with the current keys.

    The hashes serve where a 0.1.0 lap has no sketch.
    """
    if saved.road_sketch:
        motion = keys.road.motion_to(saved.road_sketch)
        same_track = bool(motion and keys.fittings.matches(saved.fittings_sketch, motion))
    else:
        same_track = track_key == keys.track_key
        motion = Motion() if same_track else None
    if saved.scenery_sketch:
        same_scenery = keys.scenery.matches(saved.scenery_sketch, motion or Motion())
    else:
        same_scenery = scenery_key == keys.scenery_key
    same = {
        "track": same_track,
        "scenery": same_scenery,
        "car": saved.tuning_key == keys.tuning,
        "rules": (saved.rules_version or 1) == keys.rules_version,
    }
    return Comparison(tuple(name for name in same if not same[name]), motion)
