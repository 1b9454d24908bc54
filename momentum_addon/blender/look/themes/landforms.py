"""Heights of land, from noise."""

import numpy as np

from ....common.arrays import Floats, smoothstep


def noise(rng: np.random.Generator, shape: tuple[int, ...], size: float) -> Floats:
    """Smooth values from -1 to 1 on a grid, with features `size` cells across."""
    values = rng.uniform(-1, 1, [int(count / size) + 2 for count in shape])
    for count in shape:
        share, cell = np.modf(np.arange(count) / size)
        share, cell = smoothstep(share)[:, None], cell.astype(int)
        values = (values[cell] * (1 - share) + values[cell + 1] * share).T
    return values


def ridges(rng: np.random.Generator, shape: tuple[int, ...], size: float) -> Floats:
    """Heights from 0 to 1 on a grid, with sharp crests about `size` cells apart."""
    octaves = ((1, 0.62), (2.3, 0.26), (5, 0.12))
    return np.sum([(1 - abs(noise(rng, shape, size / k))) ** 2 * w for k, w in octaves], axis=0)


def peak(rng: np.random.Generator, count: int, top: float) -> Floats:
    """A mountain on a square grid, whose rim is below its origin."""
    x, y = np.meshgrid(*[np.linspace(-1, 1, count)] * 2)
    cone = (1 - np.hypot(x, y)).clip(0) ** 1.1 * (0.3 + ridges(rng, x.shape, count / 3))
    heights: Floats = cone / cone.max() * 1.1 * top - 0.1 * top
    return heights
