"""The nearest point on a curved or blending cross-section."""

from bisect import bisect_right
from functools import lru_cache
from math import hypot, inf
from typing import NamedTuple

import numpy as np

from ..track.outline import Look
from ..track.shapes import line_of
from ..track.spots import surface_lines

Pair = tuple[float, float]
Size = tuple[float, float, float, float]  # left and right reach, half the width, and the blend


class Foot(NamedTuple):
    across: float
    x: float  # m to the right of the centre line
    y: float  # m above it
    normal: Pair
    height: float  # m from here to the point that was asked about
    edge_gap: float  # m along the surface to the nearer edge; negative beyond it
    motion: Pair  # m that this point moves by, from the span's first row to its second


class Facets:
    def __init__(self, look: Look) -> None:
        across, first, second = surface_lines(look)
        self.closed = all(shape.closed for shape in look)
        self._across: list[float] = across.tolist()
        self._points: list[list[float]] = np.hstack([first, second - first]).tolist()
        creases = np.concatenate([line_of(s).across[~line_of(s).smooth] for s in look]).round(9)
        self._smooth: list[bool] = (~np.isin(across, creases)).tolist()
        self._count = len(across) - 1

    def _point(self, index: int, size: Size) -> Pair:
        if self.closed:
            index %= self._count
        x, y, dx, dy = self._points[min(max(index, 0), self._count)]
        x += size[3] * dx
        return x * size[x >= 0], (y + size[3] * dy) * size[2]

    def _distance(self, facet: int, x: float, y: float, size: Size) -> float:
        if not (self.closed or 0 <= facet < self._count):
            return inf
        (ax, ay), (bx, by) = self._point(facet, size), self._point(facet + 1, size)
        dx, dy = bx - ax, by - ay
        share = min(max(((x - ax) * dx + (y - ay) * dy) / (dx * dx + dy * dy + 1e-12), 0.0), 1.0)
        return hypot(x - ax - share * dx, y - ay - share * dy)

    def foot(
        self, x: float, y: float, near: Size, far: Size, share: float, hint: float | None
    ) -> Foot:
        """`near` and `far` are the sizes at the span's two rows; `hint` is a recent `across`."""
        left, right, half, blend = (a + share * (b - a) for a, b in zip(near, far, strict=True))
        size = (left, right, half, blend)
        if hint is None:
            facet = min(range(self._count), key=lambda k: self._distance(k, x, y, size))
        else:
            facet = min(max(bisect_right(self._across, hint) - 1, 0), self._count - 1)
            best = self._distance(facet, x, y, size)
            for step in (1, -1):
                while (distance := self._distance(facet + step, x, y, size)) < best:
                    facet, best = facet + step, distance
            facet %= self._count

        (ax, ay), (bx, by) = self._point(facet, size), self._point(facet + 1, size)
        length = hypot(bx - ax, by - ay) or 1e-9
        tx, ty = (bx - ax) / length, (by - ay) / length
        along = ((x - ax) * tx + (y - ay) * ty) / length
        height = (y - ay) * tx - (x - ax) * ty
        part = min(max(along, 0.0), 1.0)
        corner = facet + (part > 0.5)
        if self._smooth[corner]:  # lean toward the next facet, so that the normal has no steps
            beyond = facet + (1 if part > 0.5 else -1)
            (cx, cy), (dx, dy) = self._point(beyond, size), self._point(beyond + 1, size)
            weight = abs(part - 0.5) * 2 * length / (hypot(dx - cx, dy - cy) + length) ** 2 * 2
            tx, ty = tx + (dx - cx) * weight, ty + (dy - cy) * weight
            tx, ty = tx / hypot(tx, ty), ty / hypot(tx, ty)

        start, extent = self._across[facet], self._across[facet + 1] - self._across[facet]
        across = start + along * extent
        (px, py), (qx, qy) = self._point(corner, near), self._point(corner, far)
        return Foot(
            across=across,
            x=ax + part * (bx - ax),
            y=ay + part * (by - ay),
            normal=(-ty, tx),
            height=height,
            edge_gap=inf if self.closed else (1 - abs(across)) * length / extent,
            motion=(qx - px, qy - py),
        )


facets_of = lru_cache(maxsize=64)(Facets)
