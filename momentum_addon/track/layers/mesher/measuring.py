"""Measures how far the triangles between rings are from the true surface, and their UVs too.

Each span is measured at *probes*: stations at which the true cross-section is compared with the
triangles. The arithmetic decides each quad's diagonal, by which old files' meshes are recognized,
so even its rounding must stay as it is.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from ....common.arrays import Bools, Floats, Ints, angle_between, ragged
from ...profile.outline import Outline
from .batches import Batch
from .mapping import meters_around

PROBES = np.array([0.5, 0.25, 0.75])  # of a span
FEW_ROWS = 4  # in a span; with more, they lie closer together than its quarters
PROBE_ALLOWANCE = 1.03  # the worst place can lie between probes
SMALL = np.float32(1e-12)

Singles = NDArray[np.float32]  # measured about a probe, they are good to a tenth of a millimeter


class MeasuredSpans:
    """The spans between pairs of rings in a batch."""

    error: Floats  # m from each span's triangles to the true surface
    flipped: Bools  # (strips, spans): the better diagonal of each quad, as in `Rings`

    def __init__(
        self, batch: Batch, outline: Outline, starts: Floats, stops: Floats, is_steady: Bools
    ) -> None:
        self._outline, self._spanned, count = outline, batch.spanned, len(starts)
        probes, self._span, self._firsts = _probes(starts, stops, is_steady)
        stations = np.concatenate([starts, stops, probes])
        # Where each probe's near ring, its far ring and itself are among the stations.
        self._near, self._far, self._own = self._span, count + self._span, slice(2 * count, None)

        along = batch.along(stations)
        start = along[self._near]
        share = (along[self._own] - start) / (along[self._far] - start + 1e-12)
        self._share = share.astype(np.float32)  # of the way from each probe's near ring to its far

        places = batch.rows.at(stations)
        self._position = places.position.T
        self._axes = np.array([places.binormal.T, places.up.T, places.forward.T])  # (3, xyz, n)
        self._frames = self._axes.astype(np.float32)
        self._sections = outline.section(places).T.astype(np.float32)  # (2, points, n or 1)
        self._is_even = self._sections.shape[2] == 1
        true = self._sections[..., -len(probes) :]
        self._offsets = near, far = self._seen(self._near, true), self._seen(self._far, true)

        edge = _edge_error_squared(near.take(outline.corners, 1), far.take(outline.corners, 1))
        edge = np.sqrt(self._worst(edge.max(axis=0)))
        straight, flipped = map(self._worst, _diagonal_errors(near, far, true))
        twisted = np.minimum(straight, flipped).take(outline.drawn, axis=0).max(axis=0)
        self.flipped = flipped < straight - 1e-5
        self.error = PROBE_ALLOWANCE * np.maximum(edge, twisted).astype(np.float64)

    def turn(self) -> Floats:
        """Radians by which the road turns or rolls in each span."""
        axes, count = self._axes.transpose(2, 0, 1), len(self.error)
        return angle_between(axes[:count], axes[count : 2 * count]).max(axis=1)

    def uv_error(self) -> Floats:
        """Meters from each span's worst texel to its true place."""
        # Each corner's offset from its true place, weighted by its nearness to the probe. Along a
        # probe's V, texels stray most on a quad's sides or on its diagonal.
        outline, (near, far) = self._outline, self._offsets
        behind, ahead = near * (1 - self._share), far * self._share
        corners = [behind[:, :-1], behind[:, 1:], ahead[:, :-1], ahead[:, 1:]]
        if self._is_even:
            sides = _squared((behind + ahead).take(outline.corners, 1))
        else:
            corners = [corner - slip for corner, slip in zip(corners, self._slips(), strict=True)]
            sides = np.maximum(*(_squared(corners[k] + corners[k + 2]) for k in (0, 1)))
        near_left, near_right, far_left, far_right = corners
        is_flipped = self.flipped.take(self._span, axis=1)
        diagonals = _squared(near_left + far_right) * ~is_flipped
        diagonals += _squared(near_right + far_left) * is_flipped
        worst = np.maximum(sides.max(axis=0), diagonals.take(outline.drawn, axis=0).max(axis=0))
        return PROBE_ALLOWANCE * np.sqrt(self._worst(worst), dtype=np.float64)

    def _worst(self, errors: Singles) -> Singles:
        """The greatest error at each span's probes, which lie along the last axis."""
        return np.maximum.reduceat(errors, self._firsts, axis=-1)

    def _seen(self, rings: Ints, true: Singles) -> Singles:
        """The offset of each point of a probe's ring from the same point of the `true` section, in
        the probe's frame: (xyz, points, probes)."""
        basis = self._frames.take(rings, axis=2)
        basis[2] = self._position.take(rings, axis=1) - self._position[:, self._own]
        probe_axes = self._frames[..., self._own].swapaxes(0, 1)[:, :, None]
        x, y, origin = (basis[:, :, None, None] * probe_axes).sum(axis=1)
        points = self._sections if self._is_even else self._sections.take(rings, axis=2)
        seen = x * points[0]
        seen += y * points[1]
        seen += origin
        seen[:2] -= true
        return seen

    def _slips(self) -> Iterator[Singles]:
        """Where U counts meters, a corner's U belongs elsewhere on a section of another size.
        Yields the step to there from the corner's point, times its weight, for each corner."""
        steps = self._sections[:, 1:] - self._sections[:, :-1]
        sizes = np.sqrt(steps[0] ** 2 + steps[1] ** 2)
        around = meters_around(self._outline, sizes.T).T.astype(np.float32, order="C")
        heading = np.zeros((3, len(sizes), len(self._share)), dtype=np.float32)
        heading[:2] = steps[..., self._own] / (sizes[:, self._own] + SMALL)
        if self._spanned:
            heading[:, np.isin(self._outline.surfaces, self._spanned)] = 0
        for rings, weight in ((self._near, 1 - self._share), (self._far, self._share)):
            slip = (around.take(rings, axis=1) - around[:, self._own]) * weight
            yield from (heading * slip[:-1], heading * slip[1:])


def _probes(starts: Floats, stops: Floats, is_steady: Bools) -> tuple[Floats, Ints, Ints]:
    """The stations at which to measure, the span of each, and the first of each span.

    A span has a probe at its middle and at every row in it, and at its quarters where rows are few.
    A steady one needs only its middle and the row nearest to that."""
    whole = starts.astype(np.int64) + 1
    inside = np.ceil(stops).astype(np.int64) - whole
    whole = np.where(is_steady, np.floor((starts + stops + 1) / 2), whole)
    inside = np.where(is_steady, inside > 0, inside)
    counts = inside + np.where(is_steady | (inside >= FEW_ROWS), 1, len(PROBES))
    span, number = ragged(counts)
    number -= inside[span]
    shares = starts[span] + (stops - starts)[span] * PROBES.take(number, mode="clip")
    stations = np.where(number < 0, (whole + inside)[span] + number, shares)
    return stations, span, counts.cumsum() - counts


def _squared(offsets: Singles) -> Singles:
    """The squared lengths of offsets, (xyz, ...), which it overwrites."""
    offsets *= offsets
    return offsets[0] + offsets[1] + offsets[2]


def _edge_error_squared(near: Singles, far: Singles) -> Singles:
    """The squared distance from each true point, at zero, to the mesh edge that stands for it."""
    chord = near - far
    share = (near * chord).sum(axis=0) / ((chord * chord).sum(axis=0) + SMALL)
    chord *= np.minimum(np.maximum(share, 0, out=share), 1, out=share)
    chord -= near
    return _squared(chord)


def _diagonal_errors(near: Singles, far: Singles, true: Singles) -> Iterator[Singles]:
    """How far each diagonal of a twisted quad is from the true strip, at the probe."""
    x, y = true[:, 1:] - true[:, :-1]
    scale = 1 / np.sqrt(x * x + y * y + SMALL)
    x, y = x * scale, y * scale
    behind, ahead = np.abs(near[2]) + SMALL, np.abs(far[2])
    left, right = slice(-1), slice(1, None)
    for a, b in ((left, right), (right, left)):
        height = (near[0, a] * y - near[1, a] * x) * ahead[b]
        height += (far[0, b] * y - far[1, b] * x) * behind[a]
        height /= behind[a] + ahead[b]
        yield np.abs(height, out=height)
