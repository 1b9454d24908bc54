"""Chooses few rings whose triangles stay within the tolerance, and whose UVs stay near true."""

from dataclasses import dataclass
from itertools import pairwise
from math import ceil

import numpy as np

from ....common.arrays import Bools, Floats, norm, ragged
from ....sim.road.profile import SLAB_THICKNESS
from ...profile.outline import Outline
from .batches import Batch, snapped
from .estimating import Estimate, RingLimits
from .measuring import MeasuredSpans

MIN_SPAN = 1 / 64  # rows; no spacing is fine enough at a cusp
# A span is *steady* if changes of curvature within it can add no more than this share of the
# allowed error. Its worst place is then within 3% of its middle's error, and is not searched for.
STEADY = 0.4


@dataclass(frozen=True, eq=False)
class Rings:
    stations: Floats  # in the batch, and snapped
    flipped: Bools  # (spans, strips): the quad is cut from its far left to its near right
    error: float  # m


def cull(batch: Batch, outline: Outline, limits: RingLimits) -> list[Rings]:
    """The rings of each part. It estimates a spacing, measures it, and splits what fails."""
    across = _facet_error(batch, outline)
    limits = limits._replace(surface=np.maximum(limits.surface - across, limits.surface / 4))
    estimate = Estimate(batch, outline)
    need = np.minimum(estimate.rings(limits), 1 / MIN_SPAN) + 1e-9
    even = [first + _spaced(need[first:last]) for first, last in batch.own_rows()]
    starts, stops = np.concatenate([e[:-1] for e in even]), np.concatenate([e[1:] for e in even])
    curvatures = estimate.curvatures()

    done: list[tuple[Floats, Bools, Floats]] = []
    while True:
        touched = _TouchedRows(starts, stops)
        allowed, lengths = touched.least(limits.surface), batch.along(stops) - batch.along(starts)
        change = norm(touched.greatest(curvatures) - touched.least(curvatures)).max(axis=1) / 2
        is_steady = (change * lengths**2 / 8 <= STEADY * allowed) & (not batch.is_first_built)
        spans = MeasuredSpans(batch, outline, starts, stops, is_steady)

        demand = np.maximum(np.sqrt(spans.error / allowed), lengths / limits.span[touched.first])
        if limits.uv is not None:
            demand = np.maximum(demand, np.sqrt(spans.uv_error() / touched.least(limits.uv)))
        if limits.angle:
            demand = np.maximum(demand, spans.turn() / limits.angle)
        good = (demand <= 1) | (stops - starts <= MIN_SPAN)
        error = spans.error + across[touched.first]
        done.append((starts[good], spans.flipped.T.compress(good, axis=0), error[good]))
        (bad,) = (~good).nonzero()
        if not len(bad):
            break
        pieces = np.minimum(np.ceil(demand[bad]), 4).astype(np.int64)
        span, piece = ragged(pieces)
        start, length = starts[bad][span], ((stops - starts)[bad] / pieces)[span]
        starts, stops = start + snapped(piece * length), start + snapped((piece + 1) * length)

    starts, flipped, error = (np.concatenate(found) for found in zip(*done, strict=True))
    order = starts.argsort()
    starts, flipped, errors = starts[order], flipped.take(order, axis=0), error[order].tolist()
    ends = starts.searchsorted(batch.lasts).tolist()
    return [
        Rings(np.concatenate([starts[a:b], [last]]), flipped[a:b], max(errors[a:b]))
        for (a, b), last in zip(pairwise([0, *ends]), batch.lasts.tolist(), strict=True)
    ]


def _facet_error(batch: Batch, outline: Outline) -> Floats:
    """Meters of the tolerance that the profile's own facets use up, in each row."""
    (first, second), rows = outline.sags, batch.rows
    sag = max(first, second) if batch.is_first_built else first + (second - first) * rows.blend
    return sag * (rows.width / 2 + SLAB_THICKNESS)


def _spaced(need: Floats) -> Floats:
    """Stations from the first row to the last, each span with an equal share of the need."""
    total = np.zeros(len(need) + 1)
    need.cumsum(out=total[1:])
    count = ceil(total[-1])
    even = np.arange(count + 1.0) / count * total[-1]
    return snapped(np.interp(even, total, np.arange(len(need) + 1.0)))


class _TouchedRows:
    """The rows that each span between two rings touches."""

    def __init__(self, starts: Floats, stops: Floats) -> None:
        self._bounds = np.array([starts, np.ceil(stops) + 1], dtype=np.int64).T.ravel()
        self.first = self._bounds[::2]

    def least(self, values: Floats) -> Floats:
        return np.minimum.reduceat(values, self._bounds)[::2]

    def greatest(self, values: Floats) -> Floats:
        return np.maximum.reduceat(values, self._bounds)[::2]
