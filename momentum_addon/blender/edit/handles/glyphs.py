"""Draws handles, and the flights of a ramp that is being dragged, in pixels."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ....analysis.checks.gaps import Arc
from ....common.arrays import Floats
from ...base.drawing import BLACK, GREEN, RED, WHITE, Rgba, lines, paired, text, triangles
from .drags import UP, HandleDrag
from .labels import SIZE, SPACING
from .layout import RADIUS, Handle, HandleKind
from .screen import Screen

MINOR, LIT = 0.75, 1.3  # times the usual size, for a minor handle and the one under the mouse
_TURN = np.linspace(0, 2 * np.pi, 16, endpoint=False)
_SQUARE = 0.8 * np.array([(1, 1), (-1, 1), (-1, -1), (1, -1)])
# Each shape's corners, in radii to the right and up. An end's shape is turned with the road.
SHAPES = {
    HandleKind.END: np.array([(0.85, 0), (0, 1.35), (-0.85, 0), (0, -1.35)]),
    HandleKind.WIDTH: _SQUARE,
    HandleKind.RADIUS: _SQUARE,
    HandleKind.BANK: np.column_stack([np.cos(_TURN), np.sin(_TURN)]),
    HandleKind.RAMP: np.array([(1.15, -0.8), (0, 1.3), (-1.15, -0.8)]),
}

_just_drawn: list[list[Handle]] = []


class Glyph(NamedTuple):
    kind: HandleKind
    color: Rgba
    size: float
    pixel: Floats
    middle: Floats  # the pixel on the center line, to which it has a stem
    ahead: Floats


def draw_handles(handles: list[Handle], lit: Handle | None, screen: Screen) -> None:
    def glyph(handle: Handle) -> Glyph:
        look = (WHITE, LIT) if handle is lit else (handle.color, MINOR if handle.is_minor else 1.0)
        return Glyph(
            handle.kind, *look, handle.pixel, handle.middle, handle.seen.ahead[handle.place]
        )

    _draw(map(glyph, handles), screen)
    _just_drawn[:] = [handles]


def take_drawn() -> list[Handle] | None:
    """The handles that this redraw has drawn, if any. It spares the labels, which Blender draws
    next, laying them out again."""
    return _just_drawn.pop() if _just_drawn else None


def draw_drag(drag: HandleDrag, screen: Screen, free: tuple[int, int, int, int]) -> None:
    """Draws the dragged handle and any flights. Each flight is described at the top of `free`,
    the viewport's `free_rectangle`."""
    size, (left, _, right, top) = SIZE * screen.scale, free
    for line, arc in enumerate(drag.arcs()):
        color, width = arc_style(arc)
        pairs = paired(screen.pixels(arc.points)).reshape(-1, 2, 2)
        pixels = pairs[np.isfinite(pairs).all(axis=(1, 2))].reshape(-1, 2)
        lines(pixels, BLACK, width + 2)
        lines(pixels, color, width)
        words = f"{arc.pace} {arc.speed:.0f} m/s: {'lands' if arc.lands else 'misses'}"
        text(words, (left + right) / 2, top - SPACING * (line + 1) * size, size, color, align=0.5)
    _draw([Glyph(drag.handle.kind, WHITE, LIT, drag.pixel, drag.middle, drag.ahead)], screen)


def arc_style(arc: Arc) -> tuple[Rgba, float]:
    """The color and the width of a flight's line."""
    return GREEN if arc.lands else RED, 3.0 if arc.pace == "Expected" else 1.5


def _draw(glyphs: Iterable[Glyph], screen: Screen) -> None:
    """Draws glyphs, with one set of calls for all that look alike."""
    alike = defaultdict(list)
    for glyph in glyphs:
        alike[glyph[:3]].append(glyph[3:])
    for (kind, color, size), places in alike.items():
        pixel, middle, ahead = np.array(places).transpose(1, 0, 2)[:, :, None]
        ahead = ahead if kind is HandleKind.END else UP
        across, along = (size * RADIUS * screen.scale * SHAPES[kind]).T[..., None]
        corners = pixel + across * ahead[..., ::-1] * (1, -1) + along * ahead
        sides = np.stack([corners, np.roll(corners, 1, axis=1)], axis=2)
        hubs = np.broadcast_to(pixel, corners.shape)[:, :, None]
        lines(np.hstack([middle, pixel]).reshape(-1, 2), (*color[:3], 0.6), 1.0)
        triangles(np.concatenate([sides, hubs], axis=2).reshape(-1, 2), color)
        lines(sides.reshape(-1, 2), BLACK, 1.5)
