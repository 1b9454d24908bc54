"""A track's best lap, its sector times and its ghost."""

from contextlib import suppress
from functools import lru_cache
from hashlib import blake2b
from typing import NamedTuple

import bpy
import numpy as np

from ...common.findings import MomentumError
from ...course.markers import Markers
from ...props.model import Props
from ...replay.ghosts import Ghost, LapRecord
from ...sim.base.tuning import Tuning
from ...sim.road.course import Course
from ...track.build import Track
from ..base.curves import world_matrix
from ..course import scenery
from ..props.reading import read_props
from ..sync import marker_objects, tracks


class Keys(NamedTuple):
    """Digests of what a lap is driven on and with."""

    course: str
    tuning: str
    scenery: str


def keys_of(scene: bpy.types.Scene, curve: bpy.types.Object, course: Course) -> Keys:
    return Keys(
        course_key(course.track, course.markers, course.props),
        tuning_key(course.tuning),
        scenery.digest(scene, world_matrix(curve).translation),
    )


def what_differs(curve: bpy.types.Object, keys: Keys) -> str | None:
    """From when the best lap was driven: "track", "scenery", "car" or nothing."""
    record = curve.momentum.record
    if record.track_key != keys.course:
        return "track"
    if record.scenery_key not in ("", keys.scenery):
        return "scenery"
    return "car" if record.tuning_key != keys.tuning else None


def _digest(*values: object) -> str:
    """To the centimetre. The odd offset keeps round numbers away from a rounding boundary."""
    numbers = np.concatenate([np.ravel(np.asarray(value, dtype=np.float64)) for value in values])
    return blake2b(
        np.floor(numbers * 100 + 0.371).astype("<i8").tobytes(), digest_size=8
    ).hexdigest()


@lru_cache(maxsize=2)
def track_key(track: Track, markers: Markers) -> str:
    """Of what a car meets. Tolerance, chunks and colours do not count."""
    values: list[object] = [markers.start, markers.checkpoints, sorted(markers.anchors)]
    values += sorted((*pad.frame.position, *pad.size) for pad in markers.pads)
    for path in track.paths:
        kinds = np.array([look.second.kind.value for look in path.profiles] + [0])
        values += [column[::7] for column in (path.position, path.up, path.reach, path.walls)]
        values += [kinds[path.profile_index], *(look.second.drawn for look in path.profiles)]
    return _digest(*values)


def course_key(track: Track, markers: Markers, props: Props) -> str:
    """The track's key, and the props' if there are any. Their names do not count."""
    values: list[object] = [
        (*b.pose, b.half, (b.mass, b.bounce, b.shape.value)) for b in props.bodies
    ]
    values += [spring[3:] for spring in props.springs]
    values += [
        (*t.pose, t.half, (t.effect.value, t.keep, 0), *(t.throw or ())) for t in props.triggers
    ]
    values += [(*pool.pose, pool.half, (pool.density, pool.drag, 0)) for pool in props.pools]
    digests = "".join(sorted(map(_digest, values))).encode()
    return track_key(track, markers) + blake2b(digests, digest_size=8).hexdigest() * bool(values)


def tuning_key(tuning: Tuning) -> str:
    """Of what differs from the standard car, so that adding a setting outdates nothing."""
    standard = vars(Tuning())
    changes = sorted(item for item in vars(tuning).items() if item[1] != standard[item[0]])
    return blake2b(repr(changes).encode(), digest_size=8).hexdigest()


def best_lap(curve: bpy.types.Object) -> LapRecord | None:
    record = curve.momentum.record
    if not record.sectors:
        return None
    return LapRecord(tuple(sector.split for sector in record.sectors), Ghost.decode(record.ghost))


def outdated_by(scene: bpy.types.Scene, curve: bpy.types.Object) -> str | None:
    """`what_differs` in the scene as it was last built. It writes nothing."""
    course, origin = curve.momentum.record.track_key, world_matrix(curve).translation
    if built := marker_objects.last_built(scene, curve):
        with suppress(MomentumError):  # a drive will report it
            course = course_key(*built, read_props(scene, origin))
    tuning = tuning_key(scene.momentum.car.tuning())
    return what_differs(curve, Keys(course, tuning, scenery.digest(scene, origin)))


def enter(curve: bpy.types.Object, lap: LapRecord, keys: Keys) -> bool:
    """Returns whether anything was a best. A lap with other keys starts afresh."""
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
