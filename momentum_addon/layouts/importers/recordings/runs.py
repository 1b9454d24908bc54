"""Finds one run in a recording of a road that is not a circuit, such as a hill climb."""

import numpy as np

from ....common.arrays import Floats, norm, unit
from ...sampling import PLACE, PLAN, distances, length_of, rows_at
from .bad_fixes import LEAST_FIXES

SAMPLES = 1200  # at most
LEAST_SAMPLES = 40
OPPOSITE = np.cos(np.radians(150))
RETRACED = 0.6  # a line goes out and back if this share runs along itself the other way
AS_LONG = 0.9  # an earlier run is taken if it is this share of the longest
LEAP, LEAP_STEPS = 300.0, 20.0  # m, and usual steps: a longer step was not recorded
LEAP_SHARE = 0.15  # of a lap; a tunnel is shorter


def one_way(table: Floats, closed: bool, reach: float) -> Floats | None:
    """Returns one direction of a line that goes out and back within `reach` of itself, or None if
    it does not."""
    if closed:  # a lap may start in the middle of a run
        table = np.vstack([table, table])
    plan = table[:, PLACE] * PLAN
    along = distances(plan)
    count = min(int(along[-1] / reach), SAMPLES)
    if count < LEAST_SAMPLES:
        return None
    even, spacing = np.linspace(0, along[-1], count, retstep=True)
    places = _complex(rows_at(plan, along, even))
    ahead, behind = (rows_at(plan, along, even + shift) for shift in (reach, -reach))
    back = _complex(unit(ahead - behind)).conj()[:, None]
    offset = (places - places[:, None]) * back  # ahead of each sample, and to its side
    passes = (back * back.conj().T).real < OPPOSITE
    passes &= np.abs(offset.real) < spacing
    # Over a long step between samples, the road bends away from its direction.
    passes &= np.abs(offset.imag) < reach + np.abs(offset.real) / 4
    if passes.any(axis=1).mean() < RETRACED:
        return None
    # The run that ends at a sample starts after the last place that it would pass twice.
    numbers = np.arange(count)
    starts = np.maximum.accumulate((np.tril(passes) * (numbers + 1)).max(axis=1))
    lengths = np.where(np.diff(starts, append=count) > 0, numbers - starts, 0)
    stop = np.argmax(lengths >= AS_LONG * lengths.max())
    run = table[(along >= even[starts[stop]]) & (along <= even[stop])]
    return run if len(run) > 1 else None


def before_the_leap(lap: Floats) -> Floats | None:
    """Returns a lap as an open run, if only an unrecorded leap from its finish to its start closes
    it. Otherwise returns None."""
    steps = norm((np.roll(lap, -1, axis=0) - lap)[:, PLACE] * PLAN)
    is_leap = steps > max(LEAP, LEAP_STEPS * float(np.median(steps)))
    if len(lap) < LEAST_FIXES or steps[is_leap].sum() < LEAP_SHARE * length_of(lap, True):
        return None
    # The lap may start on the leap, which is then two steps in a row.
    firsts, lasts = (np.flatnonzero(is_leap & ~np.roll(is_leap, shift)) for shift in (1, -1))
    if len(firsts) > 1:
        return None
    return np.roll(lap, -lasts[0] - 1, axis=0)[: len(lap) + 1 - is_leap.sum()]


def _complex(points: Floats) -> np.ndarray:
    return points[:, 0] + 1j * points[:, 1]
