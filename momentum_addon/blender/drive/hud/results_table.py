"""Draws the table that ends a race."""

import numpy as np

from ...base.drawing import CYAN, WHITE, YELLOW, Rgba, text, text_width, triangles
from ..viewport import Pane
from .names import shortened
from .status import Results

BACKDROP: Rgba = (0.02, 0.0, 0.05, 0.97)
HEADING: Rgba = (0.7, 0.68, 0.8, 1.0)
# In the HUD's units.
WIDTH, MARGIN, ROW, TITLE = 31.0, 1.2, 1.55, 2.2
# Each column's heading, its place from the left margin, and its alignment.
COLUMNS = (
    ("", 0.9, 1.0),
    ("Racer", 1.9, 0.0),
    ("Time", 17.2, 1.0),
    ("Gap", 22.6, 1.0),
    ("Best Lap", WIDTH - 2 * MARGIN, 1.0),
)


def draw_results(pane: Pane, results: Results, keys: str, unit: float) -> None:
    """Draws the table in the middle of the pane. `keys` says how to race again or leave."""
    height = (2 * MARGIN + TITLE + ROW * (len(results.rows) + 2.4)) * unit
    middle, top = (pane.left + pane.right) / 2, (pane.bottom + pane.top + height) / 2
    left, right = middle - WIDTH * unit / 2, middle + WIDTH * unit / 2
    corners = np.array([(left, top), (right, top), (right, top - height), (left, top - height)])
    triangles(corners[[0, 1, 2, 0, 2, 3]], BACKDROP)
    y = top - (MARGIN + 0.75 * TITLE) * unit
    size = _fitted(results.headline, TITLE * unit, (WIDTH - 2 * MARGIN) * unit)
    text(results.headline, middle, y, size, CYAN, align=0.5)
    y -= 0.3 * ROW * unit
    lines = [([heading for heading, *_ in COLUMNS], HEADING)]
    for racer, place, name, *times in results.rows:
        color = YELLOW if racer == results.player else WHITE
        lines.append(([place, shortened(name), *times], color))
    for cells, color in lines:
        y -= ROW * unit
        for words, (_, x, align) in zip(cells, COLUMNS, strict=True):
            text(words, left + (MARGIN + x) * unit, y, 1.1 * unit, color, align)
    text(keys, middle, y - 1.4 * ROW * unit, 0.95 * unit, HEADING, align=0.5)


def _fitted(words: str, size: float, width: float) -> float:
    """Returns the largest text size, up to `size`, at which the words fit in a width."""
    return size * min(width / max(text_width(words, size), 1.0), 1.0)
