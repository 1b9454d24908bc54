"""The nearest point on a curved or blending cross-section."""

from bisect import bisect_right
from dataclasses import dataclass
from functools import lru_cache
from math import hypot, inf

import numpy as np

from ...track.placing import surface_lines
from ...track.profile.outline import ProfileBlend
from ...track.profile.profiles import polyline_of
from ..base.vec import clamp

STAGES = 32  # of a blend, at which its facets are measured

Pair = tuple[float, float]
Size = tuple[float, float, float, float]  # left and right reach, half the width, and the blend


@dataclass(slots=True)
class Foot:
    across: float
    x: float  # m to the right of the centre line
    y: float  # m above it
    normal: Pair
    height: float  # m from here to the point that was asked about
    edge_gap: float  # m along the surface to the nearer edge; negative beyond it
    motion: Pair  # m that this point moves by, from the span's first row to its second


class Facets:
    def __init__(self, look: ProfileBlend) -> None:
        across, first, second = surface_lines(look)
        self.closed = all(shape.closed for shape in look)
        self._across: list[float] = across.tolist()
        self._count = count = len(across) - 1
        creases = np.concatenate(
            [polyline_of(s).across[~polyline_of(s).smooth] for s in look]
        ).round(9)
        self._smooth: list[bool] = (~np.isin(across, creases)).tolist()
        # For each facet, its two ends and the point beyond each: round a pipe, or the edge again.
        near = np.arange(count)[:, None] + np.arange(-1, 3)
        near = near % count if self.closed else near.clip(0, count)
        self._points: list[list[list[float]]] = np.hstack([first, second - first])[near].tolist()
        # Half-widths from the left edge to each point. Facets stretch unequally during a blend.
        stages = first + np.linspace(0, 1, STAGES + 1)[:, None, None] * (second - first)
        lengths = np.linalg.norm(np.diff(stages, axis=1), axis=2)
        self._along: list[list[float]] = np.pad(lengths.cumsum(axis=1), ((0, 0), (1, 0))).tolist()

    def _around(self, facet: int, size: Size) -> list[Pair]:
        return [_sized(point, size) for point in self._points[facet]]

    def _nearest(self, x: float, y: float, size: Size, facet: int) -> tuple[int, list[Pair]]:
        """Walks from this facet for as long as a neighbour is nearer."""
        for _ in self._points:
            points = a, b, c, d = self._around(facet, size)
            own = _distance(x, y, b, c) - 1e-12  # neighbours that share the nearest point tie
            if _distance(x, y, c, d) < own:
                facet = (facet + 1) % self._count
            elif _distance(x, y, a, b) < own:
                facet = (facet - 1) % self._count
            else:
                break
        return facet, points

    def foot(
        self, x: float, y: float, near: Size, far: Size, share: float, hint: float | None
    ) -> Foot:
        """`near` and `far` are the sizes at the span's two rows; `hint` is a recent `across`."""
        (a, b, c, d), (e, f, g, h), rest = near, far, 1.0 - share
        size = (
            a * rest + e * share,
            b * rest + f * share,
            c * rest + g * share,
            d * rest + h * share,
        )
        if hint is None:
            distances = [_distance(x, y, *self._around(k, size)[1:3]) for k in range(self._count)]
            facet = distances.index(min(distances))
        else:
            facet = min(max(bisect_right(self._across, hint) - 1, 0), self._count - 1)
        facet, points = self._nearest(x, y, size, facet)

        _, (ax, ay), (bx, by), _ = points
        length = hypot(bx - ax, by - ay) or 1e-9
        tx, ty = (bx - ax) / length, (by - ay) / length
        along = ((x - ax) * tx + (y - ay) * ty) / length
        height = (y - ay) * tx - (x - ax) * ty
        part = clamp(along, 0.0, 1.0)
        end = part > 0.5
        if self._smooth[facet + end]:  # lean toward the next facet, so the normal has no steps
            (cx, cy), (dx, dy) = points[2:] if end else points[:2]
            weight = 4.0 * abs(part - 0.5) * length / (hypot(dx - cx, dy - cy) + length) ** 2
            tx, ty = tx + (dx - cx) * weight, ty + (dy - cy) * weight
            tx, ty = tx / hypot(tx, ty), ty / hypot(tx, ty)

        start, stop = self._across[facet], self._across[facet + 1]
        across = start + part * (stop - start)
        gap = inf if self.closed else self._edge_gap(facet, along, length, size, across < 0.0)
        if not self.closed and abs(x) > 2.0 * size[2]:  # out here, a curled rim's facets mislead
            gap = size[2] - abs(x)
        corner = self._points[facet][1 + end]
        (px, py), (qx, qy) = _sized(corner, near), _sized(corner, far)
        x, y = ax + part * (bx - ax), ay + part * (by - ay)
        return Foot(across, x, y, (-ty, tx), height, gap, (qx - px, qy - py))

    def _edge_gap(self, facet: int, along: float, length: float, size: Size, left: bool) -> float:
        stage = min(int(size[3] * STAGES), STAGES - 1)
        before, after = (
            lengths[facet] if left else lengths[-1] - lengths[facet + 1]
            for lengths in self._along[stage : stage + 2]
        )
        beyond = before + (size[3] * STAGES - stage) * (after - before)
        return beyond * size[not left] + (along if left else 1.0 - along) * length


def _sized(point: list[float], size: Size) -> Pair:
    (x, y, dx, dy), (left, right, half, blend) = point, size
    x += blend * dx
    return x * (left if x < 0.0 else right), (y + blend * dy) * half


def _distance(x: float, y: float, start: Pair, stop: Pair) -> float:
    (ax, ay), (bx, by) = start, stop
    x, y, dx, dy = x - ax, y - ay, bx - ax, by - ay
    share = (x * dx + y * dy) / (dx * dx + dy * dy + 1e-12)
    share = 0.0 if share < 0.0 else 1.0 if share > 1.0 else share
    return hypot(x - share * dx, y - share * dy)


facets_of = lru_cache(maxsize=64)(Facets)
