"""Small textures that stand in for the road's shaders. One covers a UV unit, and repeats."""

import bpy
import numpy as np

from ...common.arrays import Bools, Floats
from ..look.palettes import Color

SIZE = 128  # px
LINE_SHARE = 0.02 / 0.07  # of the tile for each metre of Line Width, so that the default is 2 px
RIBS = 4.0  # the Ribs at which they are at full brightness


def _lines(width: float, count: int = 1, shift: float = 0.0) -> Bools:
    """For each pixel along a side. The width is a share of the lines' spacing."""
    phase = (np.arange(SIZE) + 0.5) / SIZE * count + shift
    return np.abs(phase - phase.round()) < width / 2


def _deck(color: Color, inputs: dict[str, float]) -> Floats:
    lines = _lines(inputs.get("Line Width", 0.0) * LINE_SHARE)
    grid, marks = lines | lines[:, None], np.clip(inputs.get("Lane Marks", 0.0), 0, 1)
    dashes = _lines(0.035) & _lines(0.4, shift=0.5)[:, None]
    glow = np.where(grid, 1.0, 0.02)[..., None] * color
    return np.where(dashes[..., None], glow + (np.add(color, 1) / 2 - glow) * marks, glow)


def _wall(color: Color, inputs: dict[str, float]) -> Floats:
    ribs, louvres = _lines(0.05)[:, None], _lines(0.15, count=10)
    bright = ribs * min(inputs.get("Ribs", 0.0) / RIBS, 1.0)
    return np.maximum(bright, np.where(louvres, 0.2, 0.08))[..., None] * color


PATTERNS = {"deck": _deck, "wall": _wall}  # by shader. Linear colours; rows run along the road


def tile(recipe: str, color: Color, inputs: dict[str, float]) -> bpy.types.Image:
    linear = np.clip(PATTERNS[recipe](color, inputs), 0, 1)
    pixels = np.ones((SIZE, SIZE, 4), dtype=np.float32)
    pixels[..., :3] = np.where(
        linear < 0.0031308, 12.92 * linear, 1.055 * linear ** (1 / 2.4) - 0.055
    )
    image = bpy.data.images.new(recipe.title(), SIZE, SIZE)
    image.pixels.foreach_set(pixels.ravel())
    image.pack()
    return image
