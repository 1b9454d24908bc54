"""The cubic spline nearest to many samples. Its curvature is continuous, so it drives smoothly."""

import numpy as np

from ...common.arrays import TINY, Floats, Ints

MAX_ITERATIONS = 200
SETTLED = 1e-22  # of the first squared residual


def _bernstein(t: Floats) -> Floats:
    s = 1 - t
    return np.column_stack([s * s * s, 3 * s * s * t, 3 * s * t * t, t * t * t])


def nearest_spline(
    spans: Floats, segment: Ints, t: Floats, values: Floats, weights: Floats, closed: bool
) -> Floats:
    """Returns the Bezier segments, (segments, 4, columns), nearest to the samples `values`.

    `spans` are the segments' lengths, and `segment` and `t` say where each sample belongs. Samples
    come in order, and every segment has some.
    """
    to_bezier = _bspline_to_bezier(spans, closed)
    count = len(spans) if closed else len(spans) + 3
    index = (np.arange(len(spans))[:, None] + np.arange(4)) % count
    starts = np.searchsorted(segment, np.arange(len(spans)))
    basis = _bernstein(t)
    weighted = (basis * weights[:, None])[:, :, None]
    back = to_bezier.transpose(0, 2, 1)
    gram = back @ np.add.reduceat(weighted * basis[:, None], starts) @ to_bezier
    mean = values.mean(axis=0)

    def gather(blocks: Floats) -> Floats:
        columns = blocks.reshape(index.size, -1).T
        return np.column_stack([np.bincount(index.ravel(), c, count) for c in columns])

    # B-splines overlap little, so conjugate gradients settle in a few dozen steps at any size.
    residual = gather(back @ np.add.reduceat(weighted * (values - mean)[:, None], starts))
    diagonal = gather(gram.sum(axis=2)) + TINY
    solution, direction = np.zeros_like(residual), residual / diagonal
    size = first = (residual * direction).sum(axis=0)
    for _ in range(MAX_ITERATIONS):
        if (size <= SETTLED * first).all():
            break
        image = gather(gram @ direction[index])
        step = size / ((direction * image).sum(axis=0) + TINY)
        solution += step * direction
        residual -= step * image
        size, before = (residual * residual / diagonal).sum(axis=0), size
        direction = residual / diagonal + size / (before + TINY) * direction
    return to_bezier @ solution[index] + mean


def _bspline_to_bezier(spans: Floats, closed: bool) -> Floats:
    """Gives each segment's four Bezier points as shares of its four B-spline points."""
    padded = np.pad(spans, 2, mode="wrap") if closed else np.pad(spans, 2)
    a, b, c, d, e = (padded[k : k + len(spans)] for k in range(5))
    zero = np.zeros(len(spans))
    before = np.array([c, a + b, zero, zero]) / (a + b + c)
    leaving = np.array([zero, c + d, b, zero]) / (b + c + d)
    arriving = np.array([zero, d, b + c, zero]) / (b + c + d)
    after = np.array([zero, zero, d + e, c]) / (c + d + e)
    start, end = (c * before + b * leaving) / (b + c), (d * arriving + c * after) / (c + d)
    return np.array([start, leaving, arriving, end]).transpose(2, 0, 1)
