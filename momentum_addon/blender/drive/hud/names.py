"""Draws the names of players, which can be of any width."""

from collections.abc import Callable
from functools import lru_cache

from mathutils import Vector

from ...base.drawing import text, text_width
from ..drive_objects import GHOST_COLORS
from ..laps.keeper import ShownGhost
from ..viewport import Pane

WIDEST = 9.0  # of a name, as a multiple of the height of its letters
TAG_HEIGHT, TAG_RANGE = 1.2, 200.0  # m of a name above its ghost, and at most from the camera


@lru_cache(maxsize=32)
def shortened(name: str) -> str:
    size, shown = 20.0, name
    while text_width(shown, size) > WIDEST * size:
        name = name[:-1].rstrip()
        shown = f"{name}…"
    return shown


def draw_name_tags(
    pane: Pane,
    ghosts: list[ShownGhost],
    origin: Vector,
    unit: float,
    is_covered: Callable[[float, float], bool],
) -> None:
    """Draws each ghost's name, at a height of its own so that none overlap on the grid. A name is
    left out while `is_covered` says that other text is at its pixel."""
    for number, name, state in ghosts:
        position, _, up = state.pose
        point = origin + Vector(position) + Vector(up) * TAG_HEIGHT
        if (place := pane.project(point)) and (pane.to_pixels @ point.to_4d()).w < TAG_RANGE:
            y = place.y + number * unit
            is_in_view = pane.left < place.x < pane.right and pane.bottom < y < pane.top - unit
            if is_in_view and not is_covered(place.x, y):
                text(shortened(name), place.x, y, 0.9 * unit, GHOST_COLORS[number], align=0.5)
