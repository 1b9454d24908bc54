"""The nearest point on a profile that is curved, or blends into another."""

from bisect import bisect_right
from dataclasses import dataclass
from math import dist, hypot, inf

from ..base.vec import clamp
from .profile import Pair, blend_weights, blended, profile_point

STAGES = 32  # of a blend, at which its facets are measured

Size = tuple[float, float, float, float]  # left and right reach, half the width, and the blend


@dataclass(slots=True)
class Foot:
    across: float
    x: float  # m to the right of the center line
    y: float  # m above it
    normal: Pair
    height: float  # m from here to the point that was asked about
    edge_gap: float  # m along the surface to the nearer edge; negative beyond it
    motion: Pair  # m that this point moves by, from the span's first row to its second


class Facets:
    def __init__(
        self,
        across: list[float],
        controls: list[list[Pair]],
        smooth: list[bool],
        closed: bool,
        is_outer: bool,
    ) -> None:
        """For each point from the left edge to the right: its `across`, where it is in half-widths,
        and whether it is driven over without a crease. `controls` has one list of points for a
        profile, and one for each control point of a blend. `is_outer` is for the outside of a pipe,
        and the blends to and from it."""
        self.across, self.controls, self.smooth = across, controls, smooth
        self.closed, self.is_outer = closed, is_outer
        self._count = count = len(across) - 1
        self._is_blend = len(controls) > 1
        self._all = points = [[each[k] for each in controls] for k in range(count + 1)]
        # For each facet, its two ends and the point beyond each: round a pipe, or the edge again.
        self._points = [
            [points[k % count if closed else min(max(k, 0), count)] for k in range(at - 1, at + 3)]
            for at in range(count)
        ]
        # Half-widths from the left edge to each point. Facets stretch unequally during a blend.
        self._along: list[list[float]] = []
        for stage in range(0 if closed else STAGES + 1):
            line, along = self._sized(points, (1.0, 1.0, 1.0, stage / STAGES)), [0.0]
            for facet in range(count):
                along.append(along[-1] + dist(line[facet], line[facet + 1]))
            self._along.append(along)

    def _sized(self, points: list[list[Pair]], size: Size) -> list[Pair]:
        left, right, half, blend = size
        if not self._is_blend:
            return [profile_point(each[0][0], each[0][1], left, right, half) for each in points]
        weights = blend_weights(len(self.controls), blend)
        places = [blended(each, weights) for each in points]
        return [profile_point(x, y, left, right, half) for x, y in places]

    def _nearest(self, x: float, y: float, size: Size, facet: int) -> tuple[int, list[Pair]]:
        """Walks from this facet for as long as a neighbor is nearer."""
        for _ in self._points:
            points = a, b, c, d = self._sized(self._points[facet], size)
            own = _distance(x, y, b, c) - 1e-12  # neighbors that share the nearest point tie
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
            line = self._sized(self._all, size)
            distances = [_distance(x, y, line[k], line[k + 1]) for k in range(self._count)]
            facet = distances.index(min(distances))
        else:
            facet = min(max(bisect_right(self.across, hint) - 1, 0), self._count - 1)
        facet, points = self._nearest(x, y, size, facet)

        _, (ax, ay), (bx, by), _ = points
        length = hypot(bx - ax, by - ay) or 1e-9
        tx, ty = (bx - ax) / length, (by - ay) / length
        along = ((x - ax) * tx + (y - ay) * ty) / length
        height = (y - ay) * tx - (x - ax) * ty
        part = clamp(along, 0.0, 1.0)
        end = part > 0.5
        if self.smooth[facet + end]:  # lean toward the next facet, so the normal has no steps
            (cx, cy), (dx, dy) = points[2:] if end else points[:2]
            weight = 4.0 * abs(part - 0.5) * length / (hypot(dx - cx, dy - cy) + length) ** 2
            tx, ty = tx + (dx - cx) * weight, ty + (dy - cy) * weight
            tx, ty = tx / hypot(tx, ty), ty / hypot(tx, ty)

        start, stop = self.across[facet], self.across[facet + 1]
        across = start + part * (stop - start)
        gap = inf if self.closed else self._edge_gap(facet, along, length, size, across < 0.0)
        if not (self.closed or self.is_outer) and abs(x) > 2.0 * size[2]:
            gap = size[2] - abs(x)  # out here, the facets of a rim that is rolled over mislead
        nearest = self._points[facet][1 + end]
        if self._is_blend:
            (px, py), (qx, qy) = self._sized([nearest], near)[0], self._sized([nearest], far)[0]
        else:
            x, y = nearest[0]
            (px, py), (qx, qy) = profile_point(x, y, a, b, c), profile_point(x, y, e, f, g)
        x, y = ax + part * (bx - ax), ay + part * (by - ay)
        return Foot(across, x, y, (-ty, tx), height, gap, (qx - px, qy - py))

    def _edge_gap(self, facet: int, along: float, length: float, size: Size, left: bool) -> float:
        stage = min(int(size[3] * STAGES), STAGES - 1)
        early, late = self._along[stage], self._along[stage + 1]
        before = early[facet] if left else early[-1] - early[facet + 1]
        after = late[facet] if left else late[-1] - late[facet + 1]
        beyond = before + (size[3] * STAGES - stage) * (after - before)
        return beyond * size[not left] + (along if left else 1.0 - along) * length


def _distance(x: float, y: float, start: Pair, stop: Pair) -> float:
    (ax, ay), (bx, by) = start, stop
    x, y, dx, dy = x - ax, y - ay, bx - ax, by - ay
    share = (x * dx + y * dy) / (dx * dx + dy * dy + 1e-12)
    share = 0.0 if share < 0.0 else 1.0 if share > 1.0 else share
    return hypot(x - share * dx, y - share * dy)
