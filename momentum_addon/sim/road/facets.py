"""The nearest point on a profile that is curved, or blends into another."""

from bisect import bisect_right
from math import dist, hypot, inf

from .profile import Pair, blend_weights, blended, profile_point

STAGES = 32  # of a blend, at which its facets are measured
TRIMMED = 1e-3  # m of deck lost over a span's four corners; less is a track JSON's rounding
TIE = 1e-12  # by which a neighbor must be nearer, or a search could go to and fro
UNBLENDED = [1.0]  # the weight of a plain profile's one control point

# Left and right reach, half the width, the blend, and the weights of its control points there.
Size = tuple[float, float, float, float, list[float]]
# The nearest point to another: its `across`; the other's height over it; the meters along the
# surface to the nearer edge, negative beyond it; the right and up of its normal, of any length;
# and the meters right and up that it moves from the span's first row to its second.
Foot = tuple[float, float, float, float, float, float, float]


class Facet:
    """One straight piece of a cross-section, with the directions of its two neighbors."""

    def __init__(self, points: list[Pair]) -> None:
        """Takes the point before it, its two ends and the point after it."""
        (px, py), (ax, ay), (bx, by), (qx, qy) = points
        before = hypot(ax - px, ay - py) or 1e-9
        length = hypot(bx - ax, by - ay) or 1e-9
        after = hypot(qx - bx, qy - by) or 1e-9
        self.x, self.y, self.length = ax, ay, length
        self.right, self.up = (bx - ax) / length, (by - ay) / length
        self.before_right, self.before_up = (ax - px) / before, (ay - py) / before
        self.after_right, self.after_up = (qx - bx) / after, (qy - by) / after
        # How strongly each neighbor bends the normal; most if the two are of one length.
        self.before_pull = 4.0 * length * before / ((length + before) * (length + before))
        self.after_pull = 4.0 * length * after / ((length + after) * (length + after))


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
        self._is_blend, self._borders = len(controls) > 1, across[1:-1]
        self._all = points = [[each[k] for each in controls] for k in range(count + 1)]
        # For each facet, its two ends and the point beyond each: round a pipe, or the edge again.
        self._points = [
            [points[k % count if closed else min(max(k, 0), count)] for k in range(at - 1, at + 3)]
            for at in range(count)
        ]
        # In half-widths. They serve wherever a profile is neither trimmed nor blended.
        self._plain = [Facet([each[0] for each in own]) for own in self._points]
        # Half-widths from the left edge to each point. Facets stretch unequally during a blend.
        self._along: list[list[float]] = []
        for stage in range(0 if closed else STAGES + 1 if self._is_blend else 1):
            line, along = _sized(points, self.size(1.0, 1.0, 1.0, stage / STAGES)), [0.0]
            for facet in range(count):
                along.append(along[-1] + dist(line[facet], line[facet + 1]))
            self._along.append(along)

    def size(self, left: float, right: float, half: float, blend: float) -> Size:
        weights = blend_weights(len(self.controls), blend) if self._is_blend else UNBLENDED
        return left, right, half, blend, weights

    def foot(
        self,
        x: float,
        y: float,
        near: Size,
        far: Size,
        share: float,
        roll: float,
        hint: float | None,
    ) -> Foot:
        """Finds the surface nearest to a point `x` m right of and `y` m above the center line,
        that `share` of the way along a span. `near` and `far` are the sizes at the span's two rows,
        and it rolls by `roll` between them. The search walks from `hint`, a recent `across`."""
        (a, b, c, d, _), (e, f, g, h, _) = near, far
        half, rest = c + (g - c) * share, 1.0 - share
        is_plain = not self._is_blend and -TRIMMED < a + b + e + f - 2.0 * (c + g) < TRIMMED
        size, scale = near, half  # a plain profile's facets are scaled, and not made again
        if not is_plain or hint is None:
            size = self.size(a * rest + e * share, b * rest + f * share, half, d * rest + h * share)
        if hint is None:
            index = self._nearest_of_all(x, y, size)
        else:
            index = bisect_right(self._borders, hint)
        if not is_plain:
            points, scale = _sized(self._points[index], size), 1.0

        for _ in self._points:
            facet = self._plain[index] if is_plain else Facet(points)
            dx, dy = x / scale - facet.x, y / scale - facet.y
            tx, ty, length = facet.right, facet.up, facet.length
            along = dx * tx + dy * ty
            # A neighbor is nearer if the point is further along that than along this facet.
            onward = (dx - tx * length) * facet.after_right + (dy - ty * length) * facet.after_up
            back = -(dx * facet.before_right + dy * facet.before_up)
            if onward > TIE and onward > length - along + TIE:
                index = (index + 1) % self._count
                if not is_plain:
                    points = points[1:] + _sized(self._points[index][3:], size)
            elif back > TIE and back > along + TIE:
                index = (index - 1) % self._count
                if not is_plain:
                    points = _sized(self._points[index][:1], size) + points[:3]
            else:
                break

        height, part = (dy * tx - dx * ty) * scale, along / length
        part = 0.0 if part < 0.0 else 1.0 if part > 1.0 else part
        start = self.across[index]
        across, gap = start + part * (self.across[index + 1] - start), inf
        if not self.closed:
            is_left = across < 0.0
            reach = a * rest + e * share if is_left else b * rest + f * share
            gap = scale * (along if is_left else length - along)
            gap += reach * self._to_edge(index, is_left, size[3])
            if not self.is_outer and abs(x) > 2.0 * half:
                gap = half - abs(x)  # out here, the facets of a rim that is rolled over mislead

        # From row to row the surface moves, by a change of size or profile and by rolling.
        nearest = self._points[index][2 if part > 0.5 else 1]
        if is_plain:
            x, y = nearest[0]
            x, y = x * (g - c), y * (g - c)
        else:
            (px, py), (x, y) = _sized([nearest], near)[0], _sized([nearest], far)[0]
            x, y = x - px, y - py
        x += (facet.y + part * length * ty) * scale * roll
        y -= (facet.x + part * length * tx) * scale * roll

        # The normal leans toward the nearer neighbor's, unless there is a crease between them.
        if part > 0.5 and self.smooth[index + 1]:
            pull = (part - 0.5) * facet.after_pull
            tx, ty = tx + facet.after_right * pull, ty + facet.after_up * pull
        elif part < 0.5 and self.smooth[index]:
            pull = (0.5 - part) * facet.before_pull
            tx, ty = tx + facet.before_right * pull, ty + facet.before_up * pull
        return across, height, gap, -ty, tx, x, y

    def _nearest_of_all(self, x: float, y: float, size: Size) -> int:
        line = _sized(self._all, size)
        distances = [_distance(x, y, line[k], line[k + 1]) for k in range(self._count)]
        return distances.index(min(distances))

    def _to_edge(self, facet: int, is_left: bool, blend: float) -> float:
        """Half-widths along the surface from a facet to the left or the right edge."""
        stage = min(int(blend * STAGES), STAGES - 1) if self._is_blend else 0
        early = self._along[stage]
        before = early[facet] if is_left else early[-1] - early[facet + 1]
        if not self._is_blend:
            return before
        late = self._along[stage + 1]
        after = late[facet] if is_left else late[-1] - late[facet + 1]
        return before + (blend * STAGES - stage) * (after - before)


def _sized(points: list[list[Pair]], size: Size) -> list[Pair]:
    """Places points on a road of this size. Each is given by its control points."""
    left, right, half, _, weights = size
    placed: list[Pair] = []
    for controls in points:
        x, y = blended(controls, weights)
        placed.append(profile_point(x, y, left, right, half))
    return placed


def _distance(x: float, y: float, start: Pair, stop: Pair) -> float:
    (ax, ay), (bx, by) = start, stop
    x, y, dx, dy = x - ax, y - ay, bx - ax, by - ay
    share = (x * dx + y * dy) / (dx * dx + dy * dy + 1e-12)
    share = 0.0 if share < 0.0 else 1.0 if share > 1.0 else share
    return hypot(x - share * dx, y - share * dy)
