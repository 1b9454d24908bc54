"""Lines and text for the viewport."""

from functools import cache

import blf
import bpy
import gpu
import numpy as np
from gpu_extras.batch import batch_for_shader
from numpy.typing import ArrayLike

from ...common.arrays import Floats

Rgba = tuple[float, float, float, float]

CYAN: Rgba = (0.1, 0.9, 1.0, 1.0)
PINK: Rgba = (1.0, 0.2, 0.65, 1.0)
YELLOW: Rgba = (1.0, 0.85, 0.2, 1.0)
GREEN: Rgba = (0.3, 1.0, 0.5, 1.0)
RED: Rgba = (1.0, 0.25, 0.2, 1.0)
WHITE: Rgba = (0.95, 0.95, 1.0, 1.0)
ORANGE: Rgba = (1.0, 0.55, 0.15, 1.0)
BLACK: Rgba = (0.0, 0.0, 0.0, 0.8)
FONT = 0
OUTLINE = 6  # a kind of shadow; a blurred one is lost against a bright sky


def redraw_viewports() -> None:
    for window in bpy.context.window_manager.windows:
        for area in window.screen.areas:
            if area.type == "VIEW_3D":
                area.tag_redraw()


def lines(points: Floats, color: Rgba, width: float) -> None:
    """A line for each pair of points, which may be 2D."""
    if not len(points):
        return
    shader = _line_shader("POLYLINE_UNIFORM_COLOR", width)
    shader.uniform_float("color", color)
    _draw(shader, "LINES", points)


def colored_lines(points: Floats, colors: Floats, width: float) -> None:
    """A line for each pair of points, with a color for each point. One call costs far less than one
    for each color."""
    shader = _line_shader("POLYLINE_SMOOTH_COLOR", width)
    _draw(shader, "LINES", points, color=colors.astype(np.float32))


def triangles(points: Floats, color: Rgba) -> None:
    """A filled triangle for each three points, which may be 2D."""
    shader = gpu.shader.from_builtin("UNIFORM_COLOR")
    shader.bind()
    shader.uniform_float("color", color)
    _draw(shader, "TRIS", points)


def _line_shader(name: str, width: float) -> gpu.types.GPUShader:
    shader = gpu.shader.from_builtin(name)
    shader.bind()
    shader.uniform_float("viewportSize", gpu.state.viewport_get()[2:])
    shader.uniform_float("lineWidth", width * bpy.context.preferences.system.ui_scale)
    return shader


def _draw(shader: gpu.types.GPUShader, kind: str, points: Floats, **attributes: ArrayLike) -> None:
    gpu.state.blend_set("ALPHA")
    position = np.zeros((len(points), 3), dtype=np.float32)
    position[:, : points.shape[1]] = points
    batch_for_shader(shader, kind, {"pos": position, **attributes}).draw(shader)
    gpu.state.blend_set("NONE")


def paired(points: Floats, closed: bool = False) -> Floats:
    """Pairs each point with the next, for `lines`."""
    points = np.vstack([points, points[:1]]) if closed else points
    return points.repeat(2, axis=0)[1:-1]


def circle(center: ArrayLike, radius: float, sides: int = 48) -> Floats:
    """The pairs of 2D points with which `lines` draws a circle."""
    return radius * _unit_circle(sides) + np.array(center)


@cache
def _unit_circle(sides: int) -> Floats:
    angle = paired(np.linspace(0, 2 * np.pi, sides + 1))
    return np.column_stack([np.cos(angle), np.sin(angle)])


def text(words: str, x: float, y: float, size: float, color: Rgba, align: float = 0.0) -> None:
    """Draws outlined words. `align` is 0 for text that starts at x, and 1 for text that ends
    there."""
    blf.size(FONT, size)
    blf.color(FONT, *color)
    blf.enable(FONT, blf.SHADOW)
    blf.shadow(FONT, OUTLINE, 0.0, 0.0, 0.0, 1.0)
    blf.position(FONT, x - align * blf.dimensions(FONT, words)[0], y, 0)
    blf.draw(FONT, words)
    blf.disable(FONT, blf.SHADOW)


def text_width(words: str, size: float) -> float:
    blf.size(FONT, size)
    return float(blf.dimensions(FONT, words)[0])


def free_rectangle(area: bpy.types.Area, region: bpy.types.Region) -> tuple[int, int, int, int]:
    """Left, bottom, right and top of what the toolbar, sidebar and headers leave of a region."""
    left, bottom, right, top = 0, 0, region.width, region.height
    for other in area.regions:
        x, y = other.x - region.x, other.y - region.y
        if other.width <= 1 or other.height <= 1 or other.type in ("WINDOW", "HUD"):
            continue
        if other.alignment == "LEFT":
            left = max(left, x + other.width)
        elif other.alignment == "RIGHT":
            right = min(right, x)
        elif other.alignment == "TOP":
            top = min(top, y)
        elif other.alignment == "BOTTOM":
            bottom = max(bottom, y + other.height)
    return left, bottom, right, top
