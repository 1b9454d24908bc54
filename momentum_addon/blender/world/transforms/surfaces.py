"""Keeps a road's surface through a change that should not reshape it."""

from collections.abc import Callable

import bpy
import numpy as np

from ....common.arrays import Floats, norm
from ....track.build import Track
from ....track.ribbon.ribbon import Ribbon
from ....track.tilting import Ups
from ...edit.shaping.keeping_up import restore_ups
from ...sync import tracks

MAX_ROLL = 0.01  # m that an edge may rise or fall before tilts are changed to bring it back
MAX_UNREPORTED = 0.05  # m that the surface may shift without a warning
SAMPLES = 4  # in each segment

Renumbering = Callable[[int, float], float]  # from a spline and an old parameter to the new one


def keep_surface(
    curve: bpy.types.Object, old: Track, matrix: Floats, renumbered: Renumbering
) -> list[str]:
    """Tilts a changed curve until its road matches the old road transformed by a 3x3 matrix.
    Returns a warning if tilts cannot do that."""
    if _drift(old, tracks.read(curve), matrix, renumbered) > MAX_ROLL:
        restore_ups(curve, Ups.of(old.paths).transformed(matrix))
    drift = _drift(old, tracks.read(curve), matrix, renumbered)
    return [f"The road's surface has shifted by up to {drift:.2f} m"] * (drift > MAX_UNREPORTED)


def _drift(old: Track, new: Track, matrix: Floats, renumbered: Renumbering) -> float:
    """The most meters by which an edge has rolled or moved sideways."""
    worst = 0.0
    for path in old.paths:
        if now := new.path_of(path.spline):
            count = path.center.control_count - (not path.closed)
            places = np.arange(SAMPLES * count + 1) / SAMPLES
            moved = np.array([renumbered(path.spline, place) for place in places.tolist()])
            apart = _raised(path, places) @ matrix.T - _raised(now, moved)
            worst = max(worst, float(norm(apart).max()))
    return worst


def _raised(path: Ribbon, parameters: Floats) -> Floats:
    """Points half a width above the center line, which a roll moves as far as it does an edge."""
    rows = path.at(path.center.stations(parameters))
    return rows.position + rows.up * rows.width[:, None] / 2
