"""Where an object that repeats along the track stands."""

from dataclasses import dataclass

import numpy as np

from ...common.arrays import Floats, ragged
from ...common.findings import MomentumError
from ..build import Track
from ..ribbon.borders import MIN_CHUNK, landmarks
from ..ribbon.ribbon import GAP
from ..ribbon.settings import MAX_REPEATS

STRETCH = 4  # spacings at least between the control points that the pattern is fitted to


@dataclass(frozen=True)
class Repeat:
    spacing: float  # m
    sides: tuple[int, ...]  # -1 the left edge, 0 the centre line, 1 the right edge
    offset: float = 0.0  # m outward from an edge, or to the right of the centre line
    height: float = 0.0  # m


def repeat_frames(track: Track, repeat: Repeat) -> tuple[Floats, Floats, Floats]:
    """Position, forward and up of each copy. Those on the left are turned round, so that the
    same side of the object faces the road.

    The spacing is fitted between control points, so an edit moves only the copies near it.
    """
    count = len(repeat.sides) * sum(path.length for path in track.paths) / repeat.spacing
    if count > MAX_REPEATS:
        raise MomentumError(
            f"A repeat would make {count:,.0f} copies; the limit is {MAX_REPEATS:,}. "
            "Raise its Spacing"
        )
    found = []
    for path in track.paths:
        apart = max(STRETCH * repeat.spacing, MIN_CHUNK)
        marks = path.distance[landmarks(path.centre, apart, np.empty(0, dtype=np.int64))]
        lengths = np.diff(marks)
        counts = np.maximum(np.round(lengths / repeat.spacing), 1).astype(np.int64)
        stretch, index = ragged(counts)
        stations = path.stations(marks[stretch] + (index + 0.5) * (lengths / counts)[stretch])
        span = stations.astype(np.int64)
        rows = path.at(stations[(path.profile_index[span] != GAP) & (path.junction[span] == 0)])
        for side in repeat.sides:
            section = np.full((len(rows), 1, 2), (repeat.offset, repeat.height))
            if side:
                section[:, 0, 0] = side * (rows.reach[:, (side + 1) // 2] + repeat.offset)
            found.append((rows.place(section)[:, 0], rows.forward * (side or 1), rows.up))
    position, forward, up = (np.vstack(parts) for parts in zip(*found, strict=True))
    return position, forward, up
