"""Small textures that stand in for the road's shaders. One covers a UV unit, and repeats."""

import bpy
import numpy as np

from ...common.arrays import Bools, Floats
from ..look.deck_pattern import IMAGE_SIZE, MARK_WHITENESS, NEAR_WASH, deck_tile
from ..look.palettes import Color

RIBS = 4.0  # the Ribs at which they are at full brightness


def _lines(width: float, count: int = 1) -> Bools:
    """Tells which pixels along a side are on a line. The width is a share of the spacing."""
    phase = (np.arange(IMAGE_SIZE) + 0.5) / IMAGE_SIZE * count
    return np.abs(phase - phase.round()) < width / 2


def _deck(color: Color, inputs: dict[str, float]) -> Floats:
    grid, marks = (cover[..., None] for cover in deck_tile(inputs.get("Line Width", 0.0)))
    mark_color = color + np.subtract(1, color) * MARK_WHITENESS
    return (grid + NEAR_WASH) * color + marks * inputs.get("Lane Marks", 0.0) * mark_color


def _wall(color: Color, inputs: dict[str, float]) -> Floats:
    ribs, louvres = _lines(0.05)[:, None], _lines(0.15, count=10)
    bright = ribs * min(inputs.get("Ribs", 0.0) / RIBS, 1.0)
    return np.maximum(bright, np.where(louvres, 0.2, 0.08))[..., None] * color


PATTERNS = {"deck": _deck, "wall": _wall}  # by shader. Linear colours; rows run along the road


def to_srgb(linear: Floats) -> Floats:
    linear = np.clip(linear, 0, 1)
    return np.where(linear < 0.0031308, 12.92 * linear, 1.055 * linear ** (1 / 2.4) - 0.055)


def to_linear(srgb: Floats) -> Floats:
    return np.where(srgb < 0.04045, srgb / 12.92, ((srgb + 0.055) / 1.055) ** 2.4)


def tile(shader: str, color: Color, inputs: dict[str, float]) -> bpy.types.Image:
    pixels = np.ones((IMAGE_SIZE, IMAGE_SIZE, 4), dtype=np.float32)
    pixels[..., :3] = to_srgb(PATTERNS[shader](color, inputs))
    image = bpy.data.images.new(shader.title(), IMAGE_SIZE, IMAGE_SIZE)
    image.pixels.foreach_set(pixels.ravel())
    image.pack()
    return image
