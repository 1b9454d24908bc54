"""The hashes that release 0.1.0 stored with a lap. The tuning's is stored still.

Users' files hold them, so the numbers and the spelling here must never change.
"""

from functools import lru_cache
from hashlib import blake2b

import numpy as np

from ...props.model import Props
from ...sim.base.tuning import Tuning, VehicleKind
from ...sim.road.markers import Markers
from ...track.build import Track
from .inputs import CourseInputs
from .scenery import centimeters

GAP_NUMBER = 0  # among those of `ProfileKind`
ROW_STRIDE = 7


def track_key(inputs: CourseInputs) -> str:
    return _track_key(inputs.track, inputs.markers) + _props_key(inputs.props)


def tuning_key(tuning: Tuning) -> str:
    """Hashes the settings that differ from the standard car's, so that adding a setting outdates no
    lap."""
    standard = vars(Tuning())
    changes = sorted(
        f"('handling', <Handling.{value.name}: {value.value}>)"
        if isinstance(value, VehicleKind)
        else f"('{name}', {float(value)})"
        for name, value in vars(tuning).items()
        if value != standard[name]
    )
    return _hashed(f"[{', '.join(changes)}]".encode())


@lru_cache(maxsize=2)
def _track_key(track: Track, markers: Markers) -> str:
    """Hashes what a vehicle meets on a track. Tolerance, chunks and colors do not count."""
    values: list[object] = [markers.start, markers.checkpoints, sorted(markers.anchors)]
    values += sorted((*pad.pose.position, pad.width, pad.length) for pad in markers.boost_pads)
    values += [(s.start, s.stop, s.left, s.right) for s in track.strips if s.acts]
    for path in track.paths:
        profiles = [blend.second for blend in path.profiles]
        kinds = np.array([profile.kind.value for profile in profiles] + [GAP_NUMBER])
        values += [rows[::ROW_STRIDE] for rows in (path.position, path.up, path.reach, path.walls)]
        values += [kinds[path.profile_index], *(profile.drawn for profile in profiles)]
    return _numbers_key(*values)


def _props_key(props: Props) -> str:
    """Hashes the props, without their names. With no props, the key is empty."""
    values: list[object] = [
        (*b.pose, b.half, (b.mass, b.bounce, b.shape.value)) for b in props.bodies
    ]
    values += [(spring.rest, spring.stiffness, spring.damping) for spring in props.springs]
    values += [
        (*t.pose, t.half, (t.effect.value, t.keep, 0), *(t.throw or ())) for t in props.triggers
    ]
    values += [(*pool.pose, pool.half, (pool.density, pool.drag, 0)) for pool in props.pools]
    return _hashed("".join(sorted(map(_numbers_key, values))).encode()) if values else ""


def _numbers_key(*values: object) -> str:
    numbers = np.concatenate([np.ravel(np.asarray(value, dtype=np.float64)) for value in values])
    return _hashed(centimeters(numbers).tobytes())


def _hashed(data: bytes) -> str:
    return blake2b(data, digest_size=8).hexdigest()
