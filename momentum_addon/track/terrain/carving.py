"""Cuts away the parts of triangles that lie inside a solid, however large they are."""

from collections.abc import Callable

import numpy as np

from ...common.arrays import Bools, Floats, Ints, norm

FINEST = 1.0  # m from middle to corners; a smaller triangle is not split again

# Takes points, the triangle that each is on, and a reach for each. Returns their meters outside
# the solid, or negative inside. It may underestimate, but overestimate only beyond the reach.
Solid = Callable[[Floats, Ints, Floats], Floats]


def carve(corners: Floats, solid: Solid) -> tuple[Bools, Floats, Ints]:
    """Cuts a solid out of triangles. Returns which of them were cut, the pieces left of those, and
    the triangle that each piece came from. Pieces face the same way as their triangles."""
    is_cut, source = np.full(len(corners), False), np.arange(len(corners))
    kept, finest = [(corners[:0], source[:0])], [(corners[:0], source[:0])]
    while len(source):
        middle = corners.mean(axis=1)
        radius = norm(corners - middle[:, None]).max(axis=1)
        outside = solid(middle, source, radius)
        is_clear, is_gone = outside > radius, outside < -radius
        is_cut[source[is_gone]] = True
        kept.append((corners[is_clear], source[is_clear]))
        is_fine, is_met = radius < FINEST, ~(is_clear | is_gone)
        finest.append((corners[is_met & is_fine], source[is_met & is_fine]))
        corners, source = _split(corners[is_met & ~is_fine], source[is_met & ~is_fine])

    corners, source = map(np.concatenate, zip(*finest, strict=True))
    reach = np.full(3 * len(source), 2 * FINEST)
    outside = np.minimum(solid(corners.reshape(-1, 3), source.repeat(3), reach), reach)
    outside = outside.reshape(-1, 3)
    is_cut[source[(outside < 0).any(axis=1)]] = True
    kept += _clipped(corners, source, outside)
    corners, source = map(np.concatenate, zip(*kept, strict=True))
    return is_cut, corners[is_cut[source]], source[is_cut[source]]


def _split(corners: Floats, source: Ints) -> tuple[Floats, Ints]:
    """Halves each triangle across its longest side, so that a sliver does not become thousands."""
    first = norm(corners - corners[:, [1, 2, 0]]).argmax(axis=1)
    a, b, c = (corners[np.arange(len(first)), (first + turn) % 3] for turn in range(3))
    middle = (a + b) / 2
    halves = np.stack([a, middle, c], axis=1), np.stack([middle, b, c], axis=1)
    return np.concatenate(halves), np.tile(source, 2)


def _clipped(corners: Floats, source: Ints, outside: Floats) -> list[tuple[Floats, Ints]]:
    """The parts of triangles in which `outside`, interpolated from their corners, is positive."""
    is_out = outside >= 0
    count = is_out.sum(axis=1)
    pieces = [(corners[count == 3], source[count == 3])]
    for left in (1, 2):
        own = np.flatnonzero(count == left)
        odd = (is_out[own] == (left == 1)).argmax(axis=1)
        order = own[:, None], (odd[:, None] + np.arange(3)) % 3
        (a, b, c), (fa, fb, fc) = corners[order].swapaxes(0, 1), outside[order].T[..., None]
        ab, ac = a + (b - a) * fa / (fa - fb), a + (c - a) * fa / (fa - fc)
        shapes = [(a, ab, ac)] if left == 1 else [(ab, b, c), (ab, c, ac)]
        pieces += [(np.stack(shape, axis=1), source[own]) for shape in shapes]
    return pieces
