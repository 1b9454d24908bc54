"""The textures of the mountain pass: sRGB arrays of (V, U, color), which tile along V."""

import numpy as np
from numpy.typing import NDArray

Pixels = NDArray[np.float64]

ROAD_WIDTH, DECK_LENGTH = 18.0, 12.0  # m that the asphalt covers
WHITE, RED, YELLOW = (0.9, 0.9, 0.87), (0.76, 0.12, 0.1), (0.93, 0.72, 0.12)
BLACK = (0.11, 0.11, 0.12)


def _noise(shape: tuple[int, ...], size: float, seed: int, stretch: float = 1.0) -> Pixels:
    """Blurs white noise over `size` pixels, and `stretch` times that along V. It tiles."""
    v, u = np.meshgrid(np.fft.fftfreq(shape[0]), np.fft.fftfreq(shape[1]), indexing="ij")
    spectrum = np.fft.fft2(np.random.default_rng(seed).normal(size=shape[:2]))
    blurred = np.fft.ifft2(spectrum / (1 + size**2 * (u**2 + (stretch * v) ** 2)) ** 1.2).real
    return np.asarray((blurred - blurred.mean()) / blurred.std())


def _grid(width: int, height: int) -> tuple[Pixels, Pixels]:
    u, v = np.meshgrid((np.arange(width) + 0.5) / width, (np.arange(height) + 0.5) / height)
    return u, v


def _band(values: Pixels, middle: float | Pixels, width: float, soft: float) -> Pixels:
    return np.clip((width / 2 - np.abs(values - middle)) / soft + 0.5, 0, 1)


def _paint(under: Pixels, color: tuple[float, ...], cover: Pixels) -> Pixels:
    return under + (np.array(color) - under) * cover[..., None]


def _shade(color: tuple[float, ...] | Pixels, light: Pixels) -> Pixels:
    return np.array(color) * light[..., None]


def asphalt(wear: str = "") -> Pixels:
    """Three lanes. Any wear ("patched" or "cracked") stops short of the ends, so any two match."""
    u, v = _grid(768, 512)
    x, y = (u - 0.5) * ROAD_WIDTH, v * DECK_LENGTH
    light = 1 + 0.045 * _noise(x.shape, 2, 1) + 0.018 * _noise(x.shape, 60, 2)
    light += 0.03 * _noise(x.shape, 20, 3, stretch=40)
    for lane in (-5.0, 0.0, 5.0):
        light -= 0.13 * _band(np.abs(x - lane), 1.0, 0.9, 0.9)
    if wear == "patched":
        patch = _band(x, 4.9, 3.0, 0.03) * _band(y, 6, 6.5, 0.03)
        light *= 1 - 0.35 * _band(x, 4.9, 3.14, 0.03) * _band(y, 6, 6.64, 0.03) + 0.2 * patch
    if wear == "cracked":
        wander = 0.25 * _noise(x.shape, 90, 4)
        along = _band(x, -4.6 + wander[:, :1], 0.07, 0.03) * _band(y, 6, 9, 1)
        across = _band(y, 7 + wander[:1], 0.07, 0.03) * _band(x, -2, 9, 1)
        light *= 1 - 0.45 * np.maximum(along, across)
    lines = _band(np.abs(x), 7.45, 0.24, 0.025)
    lines += _band(np.abs(x), 2.5, 0.2, 0.025) * _band(y, 6, 5, 0.025)
    worn = np.clip(0.92 + 0.1 * _noise(x.shape, 6, 5), 0, 1)
    return _paint(_shade((0.3, 0.305, 0.32), light), WHITE, lines * worn)


def concrete() -> Pixels:
    """One cast panel, with its joints and tie holes. It tiles both ways."""
    u, v = _grid(256, 256)
    light = 1 + 0.02 * _noise(u.shape, 2, 6) + 0.025 * _noise(u.shape, 40, 7)
    light += 0.02 * _noise(u.shape, 8, 8, stretch=14).T
    light -= 0.3 * _band(np.abs(v - 0.5), 0.5, 0.014, 0.005)
    holes = np.hypot(u % 0.5 - 0.25, v % 0.5 - 0.25)
    return _shade((0.7, 0.685, 0.65), light - 0.3 * _band(holes, 0, 0.02, 0.006))


def masonry() -> Pixels:
    """Eight courses of four stones. It tiles both ways."""
    u, v = _grid(256, 256)
    course = (u * 8).astype(int)
    along = (v * 4 + course / 2) % 4
    tones = np.random.default_rng(9).normal(1, 0.07, (8, 4))[course, along.astype(int)]
    face = _band(u * 8 % 1, 0.5, 0.92, 0.06) * _band(along % 1, 0.5, 0.96, 0.03)
    return _shade((0.62, 0.57, 0.49), (tones + 0.045 * _noise(u.shape, 8, 10)) * (0.6 + 0.4 * face))


def steel(color: tuple[float, ...]) -> Pixels:
    return _shade(color, 1 + 0.035 * _noise((64, 64), 10, 11))


def curb() -> Pixels:
    u, v = _grid(64, 256)
    stripes = _paint(_shade(WHITE, np.ones_like(u)), RED, _band(v, 0.5, 0.5, 0.004))
    rubber = 0.06 * (1 - u) * (1.5 + _noise(u.shape, 5, 12, stretch=20))
    return _shade(stripes, 1 + 0.02 * _noise(u.shape, 3, 13) - rubber)


def hazard() -> Pixels:
    u, v = _grid(128, 128)
    stripes = _paint(_shade(YELLOW, np.ones_like(u)), BLACK, _band((u + v) % 1, 0.5, 0.5, 0.01))
    return _shade(stripes, 1 + 0.04 * _noise(u.shape, 8, 14))


def checkers() -> Pixels:
    u, v = _grid(64, 64)
    return _paint(_shade(WHITE, np.ones_like(u)), BLACK, ((u < 0.5) ^ (v < 0.5)).astype(np.float64))


def lining() -> Pixels:
    """A tunnel's tiled walls and sooty vault. U runs from one foot, over the top, to the other."""
    u, v = _grid(512, 128)
    rise = 0.5 - np.abs(u - 0.5)
    grout = _band(u * 64 % 1, 0.5, 0.9, 0.12) * _band(v * 8 % 1, 0.5, 0.95, 0.06)
    tiles = _paint(_shade(WHITE, np.ones_like(u)), RED, _band(rise, 6.5 / 64, 1 / 64, 0.001))
    vault = _shade((0.48, 0.46, 0.43), 1 + 0.05 * _noise(u.shape, 20, 15))
    return np.where(rise[..., None] < 9 / 64, _shade(tiles, 0.75 + 0.25 * grout), vault)


def lamplight() -> Pixels:
    """The lining as its lamps light it, so that the tunnel needs no lights in a game."""
    u, v = _grid(512, 128)
    pools = np.exp(-(((np.abs(u - 0.5) - 0.2) / 0.16) ** 2)) * (0.8 - 0.2 * np.cos(2 * np.pi * v))
    return _shade(lining() * (1.0, 0.86, 0.66), 0.25 + 0.6 * pools)
