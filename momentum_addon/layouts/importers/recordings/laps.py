"""Finds one clean lap in a line that goes around more than once."""

import numpy as np

from ....common.arrays import Floats, Ints, dot, norm, unit
from ...sampling import PLACE, distances, rows_at

MIN_LAP = 20  # times the reach
SAME_WAY = np.cos(np.radians(40))
GATE_SPACING = 5  # samples, at least
MAX_WORK = 10_000_000  # gates times samples
MAX_SAMPLES = 400_000
FOLLOWS = 10  # samples for which the line must go over itself, for that to be another lap
SAME_LENGTH = 0.05  # laps that differ by less took the same course
# A lap is more than a loop in a longer road if any one of these amounts of the line runs along it.
MOSTLY = 0.7  # share of the line
LAPPED = 1.8  # laps
AGAIN = 100  # samples beyond one lap
AS_CLEAN = 1.03  # an earlier lap is taken if its flaws are at most this times the best lap's
OPEN_ENDS = 0.15  # how much worse a lap is whose ends are as far apart as they may be
CELL_OFFSETS = ((0.0, 0.0, 0.0), (0.5, 0.0, 0.5), (0.0, 0.5, 0.5), (0.5, 0.5, 0.0))


def one_lap(
    table: Floats, axes: Floats, reach: float, wander: float
) -> tuple[Floats, float] | None:
    """Returns a lap's rows, and how far along the line it starts; None if there is no second lap.

    Places count along `axes` alone. Samples are `reach` apart, and laps at most `wander` apart.
    """
    points = table[:, PLACE] * axes
    along = distances(points)
    if along[-1] < MIN_LAP * reach:
        return None
    even, spacing = np.linspace(
        0, along[-1], min(int(along[-1] / reach), MAX_SAMPLES) + 1, retstep=True
    )
    samples = rows_at(points, along, even)
    laps = _returns(samples, wander)
    if not len(laps):
        return None

    # Half the distance driven is in laps no longer than the usual one.
    lengths = np.sort(laps[:, 1] - laps[:, 0])
    usual = lengths[lengths.cumsum().searchsorted(lengths.sum() / 2)]
    odd = np.abs((laps[:, 1] - laps[:, 0]) / usual - 1)
    laps, odd = laps[odd < SAME_LENGTH], odd[odd < SAME_LENGTH]
    # The cleanest keeps to where the line goes most often, which a pit stop or a spin does not.
    cells = [_cells(samples / (2 * reach) + offset) for offset in CELL_OFFSETS]
    rarity = 1 / np.max([np.bincount(own)[own] for own in cells], axis=0)
    sums = np.interp(laps, np.arange(len(samples)), (rarity / rarity.mean()).cumsum())
    flaws = (sums[:, 1] - sums[:, 0]) / (laps[:, 1] - laps[:, 0]) * (1 + 4 * odd)
    # A good lap's ends meet, unlike those of a lap that starts on the way from a garage.
    for shift in (0, 2):
        ends = rows_at(samples, np.arange(len(samples), dtype=float), laps.ravel() + shift)
        flaws *= 1 + OPEN_ENDS * norm(ends[::2] - ends[1::2]) / wander
    start, stop = laps[np.argmax(flaws <= AS_CLEAN * flaws.min())]

    on_lap = np.any([np.isin(own, own[int(start) : int(stop)]) for own in cells], axis=0)
    size = max(usual, 3 * MIN_LAP)
    if on_lap.mean() < MOSTLY and on_lap.sum() < min(LAPPED * size, size + AGAIN):
        return None  # a loop in a longer road
    start, stop = start * spacing, stop * spacing
    inside = (along > start) & (along < stop - reach / 2)
    first, last = rows_at(table, along, np.array([start, stop]))
    share = (along[inside, None] - start) / (stop - start)
    lap = np.vstack([first, table[inside]])
    lap[1:, PLACE] -= share * (last - first)[PLACE]
    return lap, start


def _returns(samples: Floats, wander: float) -> Floats:
    """Sets gates across the line. Returns each pair of successive passages through a gate, as
    sample numbers."""
    count = len(samples)
    numbers = np.arange(count)
    forward = unit(
        samples[np.minimum(numbers + 2, count - 1)] - samples[np.maximum(numbers - 2, 0)]
    )
    found = []
    for gate in range(0, count, max(GATE_SPACING, count * count // MAX_WORK)):
        ahead = samples @ forward[gate] - samples[gate] @ forward[gate]
        ahead[gate] = 0.0
        rows = np.flatnonzero((ahead[:-1] <= 0) & (ahead[1:] > 0))
        share = ahead[rows] / (ahead[rows] - ahead[rows + 1])
        crossing = samples[rows] + share[:, None] * (samples[rows + 1] - samples[rows])
        near = norm(crossing - samples[gate]) < wander
        passes = (rows + share)[near & (dot(forward[rows], forward[gate]) > SAME_WAY)]
        found.append(np.column_stack([passes[:-1], passes[1:]]))
    laps = np.vstack(found)
    laps = laps[laps[:, 1] - laps[:, 0] > MIN_LAP]

    # Roads that merely cross soon part again. A line may end just after it has passed its start.
    remaining = np.minimum(count - 1 - laps[:, 1], FOLLOWS)
    later = (laps + remaining[:, None]).astype(np.int64)
    follows = norm(samples[later[:, 0]] - samples[later[:, 1]]) < 2 * wander
    follows &= (remaining == FOLLOWS) | (laps[:, 0] < FOLLOWS) & (remaining > 0.5)
    return laps[follows][np.argsort(laps[follows, 0], kind="stable")]


def _cells(points: Floats) -> Ints:
    whole = np.floor(points).astype(np.int64)
    return np.unique(whole @ (1 << 42, 1 << 21, 1), return_inverse=True)[1]
