"""Small textures that stand in for the road's shaders. One covers a UV unit, and repeats."""

import bpy
import numpy as np

from ...track.arrays import Bools, Floats
from ..materials import Color

SIZE = 128  # px


def _lines(width: float, count: int = 1, shift: float = 0.0) -> Bools:
    """For each pixel along a side. The width is a share of the lines' spacing."""
    phase = (np.arange(SIZE) + 0.5) / SIZE * count + shift
    return np.abs(phase - phase.round()) < width / 2


def _deck(color: Color) -> Floats:
    grid = _lines(0.02) | _lines(0.02)[:, None]
    dashes = _lines(0.035) & _lines(0.4, shift=0.5)[:, None]
    glow = np.where(grid, 1.0, 0.02)[..., None] * color
    return np.where(dashes[..., None], np.add(color, 1) / 2, glow)


def _wall(color: Color) -> Floats:
    ribs, louvres = _lines(0.05)[:, None], _lines(0.15, count=10)
    return np.where(ribs, 1.0, np.where(louvres, 0.2, 0.08))[..., None] * color


PATTERNS = {"DECK": _deck, "WALL": _wall}  # linear colours; rows run along the road


def tile(role: str, color: Color) -> bpy.types.Image:
    linear = np.clip(PATTERNS[role](color), 0, 1)
    pixels = np.ones((SIZE, SIZE, 4), dtype=np.float32)
    pixels[..., :3] = np.where(
        linear < 0.0031308, 12.92 * linear, 1.055 * linear ** (1 / 2.4) - 0.055
    )
    image = bpy.data.images.new(role.title(), SIZE, SIZE)
    image.pixels.foreach_set(pixels.ravel())
    image.pack()
    return image
