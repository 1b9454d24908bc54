"""Lays a road into the plane of one that it crosses, and leads it smoothly back to its curve."""

from math import sqrt

import numpy as np

from ...common.arrays import Floats, dot, norm, unit
from ..ribbon.frames import fill_turns
from ..ribbon.rows import Rows
from .decks import deck_normals, roll_toward

FADES = (40.0, 200.0)  # m over which it returns, at least and at most
CURVATURE = 5e-4  # 1/m that a fade adds, if it has the room; at 100 m/s that is half a g
GENTLE_SLOPE = CURVATURE * FADES[1] / 4  # the most that such a fade takes up
FADE_PER_ROLL = 500.0  # m for each radian
LEAST_ROOM = 0.5  # of the fade that is wanted
UNMOVED = 1e-6  # m or rad
CHANNELS = ("position", "forward", "up", "bend", "pitch", "twist")  # that laying changes


class NoRoom(Exception):
    """A fork, a merge or another crossing leaves too little road to fade over."""


def laid(own: Rows, shared: slice, deck: Rows) -> Rows:
    """A copy of the rows, with the `shared` ones on the deck. The change fades out on both sides,
    and ends before any junction."""
    _, under, local = deck.project(own.position[shared])
    shift = _faded(-local[:, 1:2] * under.up, own, shared, 0.0)
    rows = Rows(own.table.copy(order="F"))
    rows.position[:] += shift
    turn = np.gradient(shift, own.distance, axis=0) * (norm(shift) > 0)[:, None]
    forward = unit(own.forward + turn)
    up = unit(own.up - forward * dot(own.up, forward)[:, None])
    rows.forward[:], rows.up[:] = forward, up
    normals = deck_normals(under, local[:, 0])
    return rolled(rows, shared, roll_toward(forward[shared], up[shared], normals))


def rolled(own: Rows, shared: slice, tilt: Floats | float) -> Rows:
    """A copy of the rows, with a tilt added to the `shared` ones that fades out beside them."""
    tilts = np.zeros(shared.stop - shared.start) + tilt
    roll, rows = _faded(tilts[:, None], own, shared, FADE_PER_ROLL), Rows(own.table.copy(order="F"))
    rows.up[:] = own.up * np.cos(roll) + own.binormal * np.sin(roll)
    fill_turns(rows)
    return rows


def moved_rows(before: Rows, after: Rows) -> tuple[int, int] | None:
    """The first and the last row that laying has changed, if any."""
    change = norm(after.position - before.position) + norm(after.up - before.up)
    moved = np.flatnonzero(change > UNMOVED).tolist()
    return (max(moved[0] - 1, 0), moved[-1]) if moved else None


def _faded(values: Floats, own: Rows, shared: slice, per_unit: float) -> Floats:
    """Carries what the shared rows have on to either side, where it dies away without a kink.
    The fade is `per_unit` meters long for each unit of the value. If that is zero, the value is a
    shift, and the fade is as long as a gentle bend needs."""
    result = np.zeros((len(own), values.shape[1]))
    result[shared] = values
    for last, way in ((shared.start, -1), (shared.stop - 1, 1)):
        rows = np.arange(last + way, len(own) if way > 0 else -1, way)
        along = np.abs(own.distance[rows] - own.distance[last])
        value = result[last]
        slope = (value - result[last - way]) / abs(own.distance[last] - own.distance[last - way])
        size, rate = float(np.linalg.norm(value)), float(np.linalg.norm(slope))
        # A cubic of length L bends by 6 size / L² + 4 rate / L, at most.
        gentle = (2 * rate + sqrt(4 * rate**2 + 6 * size * CURVATURE)) / CURVATURE
        wanted = min(per_unit * (size + FADES[0] * rate) if per_unit else gentle, FADES[1])
        room = along[own.junction[rows] > 0].min(initial=np.inf)
        if room < LEAST_ROOM * wanted:
            raise NoRoom
        length = min(max(wanted, FADES[0]), room)
        x = np.minimum(along / length, 1.0)[:, None]
        result[rows] = (1 - x) ** 2 * (value * (1 + 2 * x) + slope * length * x)
    return result
