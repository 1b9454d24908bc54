"""Small images that repeat, in linear colors. Rows run upward."""

import numpy as np

from ....common.arrays import Floats
from ..palettes import Color

LINE_WIDTH = 1 / 64  # of a cell of the wireframe
WINDOWS, WINDOW_PIXELS = 32, 12  # along each side of a tile, and of a window
WALL = (0.006, 0.011, 0.022)


def windows(lights: tuple[Color, Color], lit: float, pane: tuple[int, int]) -> Floats:
    """A wall of windows, with some dark floors and lights that come in runs. `pane` is a window's
    width and height in pixels."""
    rng = np.random.default_rng(pane)
    floors = rng.random((WINDOWS, 1)) ** 1.5 * 2.5 * lit
    rooms = rng.random((WINDOWS, WINDOWS // 4)).repeat(4, axis=1)
    is_lit = 0.65 * rooms + 0.35 * rng.random((WINDOWS, WINDOWS)) < floors
    colors = np.array(lights)[(rng.random((WINDOWS, WINDOWS)) < 0.2).astype(int)]
    glass = colors * (is_lit * rng.choice([0.2, 0.5, 1.0], is_lit.shape))[..., None]
    across, up = (abs(np.arange(WINDOW_PIXELS) + 0.5 - WINDOW_PIXELS / 2) < k / 2 for k in pane)
    return np.kron(glass + np.multiply(WALL, 0.9), np.outer(up, across)[..., None]) + WALL


def grid(color: Color, ground: Color = (0.008, 0.008, 0.04), width: float = LINE_WIDTH) -> Floats:
    is_on = abs(np.arange(128) - 63.5) > 64 * (1 - width)
    return np.where((is_on | is_on[:, None])[..., None], color, ground)


def streets() -> Floats:
    """Four city blocks each way, with lamps along their streets and traffic on two avenues."""
    pixels, rng = np.full((512, 512, 3), WALL), np.random.default_rng(0)
    pixels[rng.random((512, 512)) < 0.006] = (0.25, 0.4, 0.5)
    from_street = 64 - abs(np.arange(512) % 128 - 63.5)
    for view in (pixels, pixels.transpose(1, 0, 2)):
        view[from_street < 5] = (0.05, 0.018, 0.005)
    for view in (pixels, pixels.transpose(1, 0, 2)):
        view[4::128, ::8] = view[123::128, 4::8] = (1.0, 0.45, 0.1)
        for lane, color in ((1, (1.0, 0.03, 0.02)), (-2, (0.9, 0.8, 0.6))):
            view[lane::256, (rng.random(128) < 0.55).repeat(4)] = color
    return pixels


def plating() -> Floats:
    """Pale hull plates of several sizes, with dark seams."""
    rng, square = np.random.default_rng(1), np.ones((16, 16))
    square[0], square[:, 0] = 0.5, 0.5
    small = np.kron(rng.choice([0.75, 0.68, 0.6, 0.22], (16, 16), p=[0.5, 0.3, 0.15, 0.05]), square)
    large = np.kron(rng.choice([0.75, 0.62, 0], (4, 8)), np.kron(square, np.ones((4, 2))))
    shade: Floats = np.where(large > 0, large, small)[..., None] * (0.96, 0.98, 1.04)
    return shade


def cloud_belts() -> Floats:
    """A giant planet's belts of cloud, from pole to pole."""
    rng, rows = np.random.default_rng(3), np.arange(256)
    shade = sum(np.interp(rows, np.linspace(0, 255, n), rng.random(n)) for n in (9, 23, 61)) / 3
    colors = np.array([(0.3, 0.06, 0.03), (0.8, 0.3, 0.09), (0.95, 0.72, 0.45)])
    belts = [np.interp(shade, (0.3, 0.5, 0.7), channel) for channel in colors.T]
    return np.stack(belts, axis=1)[:, None].repeat(4, axis=1)
