"""Draws the anchors, the moment to let go, and what a swing gained or a wall cost."""

import numpy as np
from mathutils import Vector

from ....sim.race.callouts import CalloutKind
from ....sim.vehicles.hook import SLING_WINDOW
from ...base.drawing import GREEN, PINK, RED, WHITE, YELLOW, Rgba, circle, lines, paired, text
from ..viewport import Pane
from .status import Status

HEIGHT = 0.64  # the ring's share of the way up the pane, near where the road leads
RING = 2.3  # units
CLOSING = 3.2  # units a second at which the outer ring shrinks to the inner
WARNING = 1.2  # s before the moment to let go, at which the outer ring appears
FADE = 0.4  # s
CLEAR_BESIDE, CLEAR_BELOW, CLEAR_ABOVE = 8.5, 1.6, 3.2  # units around a callout without name tags
VERDICTS = {
    CalloutKind.SWING: ("", YELLOW),
    CalloutKind.RELEASE: ("", YELLOW),
    CalloutKind.PERFECT: ("PERFECT", GREEN),
    CalloutKind.GOOD: ("GOOD", GREEN),
    CalloutKind.EARLY: ("EARLY", YELLOW),
    CalloutKind.LATE: ("LATE", YELLOW),
    CalloutKind.CUT: ("ROPE CUT", RED),
    CalloutKind.WALL: ("WALL", RED),
}
CORNER = 11.0  # units from each corner, where the figures are, that an arrow keeps out of
BELOW_ROWS = 2.2  # units from the last row of a list in a corner down to an arrow's middle
ARROW = np.array([(-1.1, 1.2), (0.4, 0.0), (-1.1, -1.2)])  # units, pointing right


def draw_anchors(
    pane: Pane, status: Status, origin: Vector, unit: float, last_rows: tuple[float, float]
) -> None:
    """Draws a diamond on each nearby anchor. The aimed and the next anchor get a ring, or an arrow
    if they are out of view. `last_rows` has the y of the lowest text at the top left and right."""
    for anchor in status.anchors:
        point = origin + Vector(anchor)
        place, is_aim = pane.project(point), anchor == status.aim
        color, matters = YELLOW if is_aim else PINK, is_aim or anchor == status.coming
        is_held = is_aim and status.is_hooked
        if place and pane.left < place.x < pane.right and pane.bottom < place.y < pane.top:
            lines(circle(place, 0.4 * unit, 4), color, 2.0)
            if matters:
                lines(circle(place, (0.8 if is_held else 1.3) * unit), color, 1.5 + is_aim)
        elif matters:
            tip, (x, y) = _edge_toward(pane, point, unit, last_rows)
            for back in (0.0, 0.9) if is_held else (0.0,):
                arrow = (ARROW - (back, 0.0)) @ np.array([(x, y), (-y, x)]) * unit + tip
                lines(paired(arrow), color, 4.0 if is_aim else 2.5)


def _edge_toward(
    pane: Pane, point: Vector, unit: float, last_rows: tuple[float, float]
) -> tuple[Vector, Vector]:
    """Returns a place at the pane's edge that is clear of text, and the direction to a point that
    is out of view. For a point behind, that is the shorter way around."""
    middle = Vector(((pane.left + pane.right) / 2, (pane.bottom + pane.top) / 2))
    clip = pane.to_pixels @ point.to_4d()
    way = (clip.xy - middle * clip.w).normalized()
    way = way if way.length else Vector((0.0, -1.0))
    half = np.array([pane.right - middle.x, pane.top - middle.y])
    edge = np.maximum(half - 1.2 * unit, 1.0)
    shares = np.abs(way) / edge
    free = np.where(shares == shares.max(), edge, np.maximum(half - CORNER * unit, 0.0))
    place = middle + Vector((np.array(way) / shares.max()).clip(-free, free))
    if shares[0] >= shares[1]:
        place.y = min(place.y, last_rows[way.x > 0] - BELOW_ROWS * unit)
    return place, way


def is_under_callout(pane: Pane, status: Status, x: float, y: float, unit: float) -> bool:
    """Whether a name tag at this pixel could touch the callout that is shown."""
    offset = (Vector((x, y)) - _callout_middle(pane)) / unit
    return (
        bool(status.callout)
        and abs(offset.x) < CLEAR_BESIDE
        and -CLEAR_BELOW < offset.y < CLEAR_ABOVE
    )


def _callout_middle(pane: Pane) -> Vector:
    return Vector(((pane.left + pane.right) / 2, pane.bottom + HEIGHT * (pane.top - pane.bottom)))


def draw_callout(pane: Pane, status: Status, unit: float) -> None:
    x, y = _callout_middle(pane)
    if -SLING_WINDOW < (seconds := status.release_in) < WARNING:
        color = GREEN if abs(seconds) < SLING_WINDOW / 2 else YELLOW if seconds > 0 else RED
        lines(circle((x, y), RING * unit), _faded(WHITE, WARNING - seconds), 2.0)
        outer = circle((x, y), (RING + CLOSING * seconds) * unit)
        lines(outer, _faded(color, WARNING - seconds), 4.0)
    if status.callout:
        kind, change, left = status.callout
        words, color = VERDICTS[kind]
        color = _faded(color, left)
        if round(change) > 0 or kind is CalloutKind.WALL:
            text(f"{change:+.0f}", x, y - 0.7 * unit, 1.9 * unit, color, align=0.5)
        if seconds > WARNING:  # and so there is no ring
            text(words, x, y + 1.5 * unit, 1.7 * unit, color, align=0.5)


def _faded(color: Rgba, seconds: float) -> Rgba:
    return (*color[:3], min(seconds / FADE, 1.0))
