"""Small textures that stand in for the road's shaders. One covers a UV unit, and repeats."""

import bpy
import numpy as np

from ...common.arrays import Bools, Floats
from ..look.deck_pattern import IMAGE_SIZE, MARK_WHITENESS, NEAR_WASH, deck_tile
from ..look.images import packed_image
from ..look.palettes import Color
from ..look.themes import textures

RIBS = 4.0  # the value of a wall's Ribs input that gives full brightness


def _lines(width: float, count: int = 1) -> Bools:
    """Tells which pixels along a side are on a line. The width is a share of the spacing."""
    phase = (np.arange(IMAGE_SIZE) + 0.5) / IMAGE_SIZE * count
    return np.abs(phase - phase.round()) < width / 2


def _deck(color: Color, inputs: dict[str, float]) -> Floats:
    grid, marks = (cover[..., None] for cover in deck_tile(inputs.get("Line Width", 0.0)))
    mark_color = color + np.subtract(1, color) * MARK_WHITENESS
    return (grid + NEAR_WASH) * color + marks * inputs.get("Lane Marks", 0.0) * mark_color


def _wall(color: Color, inputs: dict[str, float]) -> Floats:
    ribs, louvers = _lines(0.05)[:, None], _lines(0.15, count=10)
    bright = ribs * min(inputs.get("Ribs", 0.0) / RIBS, 1.0)
    return np.maximum(bright, np.where(louvers, 0.2, 0.08))[..., None] * color


def _wireframe(color: Color, inputs: dict[str, float]) -> Floats:
    return textures.grid(color)


# By shader. Linear colors; rows run along the road.
PATTERNS = {"deck": _deck, "wall": _wall, "wire": _wireframe, "water": _wireframe}


def tile(shader: str, color: Color, inputs: dict[str, float]) -> bpy.types.Image:
    return packed_image(shader.title(), PATTERNS[shader](color, inputs))
