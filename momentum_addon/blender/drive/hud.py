"""Draws a driver's status over their pane."""

from math import cos, sin

import numpy as np
from mathutils import Vector

from ...course.track_course import TrackCourse
from ...sim.race.camera import View
from ..base.drawing import CYAN, GREEN, PINK, RED, WHITE, YELLOW, circle, lines, paired, text
from .minimap import Minimap
from .status import FAINT, Status
from .viewport import Pane

UNIT = 14  # px at a UI scale of 1
MIN_SIZE = (42, 24)  # units; in a smaller pane the HUD shrinks
STICK_RADIUS = 0.22  # of the pane's height


def stick_circle(pane: Pane) -> tuple[Vector, float]:
    middle = Vector(((pane.left + pane.right) / 2, (pane.bottom + pane.top) / 2))
    return middle, (pane.top - pane.bottom) * STICK_RADIUS


class Hud:
    def __init__(self, course: TrackCourse, origin: Vector) -> None:
        self._anchors, self._origin = course.markers.anchors, origin
        self._minimap = Minimap(course)

    def draw(
        self, pane: Pane, status: Status, view: View, stick: Vector | None, ui_scale: float
    ) -> None:
        """`stick` is the mouse in its circle, from -1 to 1, if it steers anything."""
        room = (pane.right - pane.left) / MIN_SIZE[0], (pane.top - pane.bottom) / MIN_SIZE[1]
        unit = max(min(UNIT * ui_scale, *room), 6.0)
        self._draw_anchors(pane, status, unit)
        if stick is not None:
            middle, radius = stick_circle(pane)
            lines(circle(middle, radius), FAINT, 1.5)
            lines(circle(middle + stick * radius, unit / 3, 12), CYAN, 3.0)
        inner = Pane(
            pane.left + unit, pane.bottom + unit, pane.right - unit, pane.top - unit, pane.to_pixels
        )
        _draw_times(inner, status, unit)
        _draw_speed(inner, status, unit)
        if status.lean:
            _draw_lean(inner, *status.lean, unit)
        if status.standings:
            _draw_standings(inner, status, unit)
        size = 7.5 * unit
        x, y = inner.left + size / 2, inner.bottom + size / 2 + 1.5 * unit
        self._minimap.draw(status.positions, status.subject, x, y, size)
        hint = ": click to throw a ball" * (view is View.FREE)
        text(f"{view.value} camera{hint}", inner.left, inner.bottom, 0.85 * unit, FAINT)
        if status.notice:
            words, color, scale = status.notice
            y = inner.bottom + 0.68 * (inner.top - inner.bottom)
            text(words, (inner.left + inner.right) / 2, y, scale * unit, color, align=0.5)

    def _draw_anchors(self, pane: Pane, status: Status, unit: float) -> None:
        """Overlays are off during a drive, so the anchors' own empties do not show."""
        for anchor in self._anchors:
            place = pane.project(self._origin + Vector(anchor))
            if place and pane.left < place.x < pane.right and pane.bottom < place.y < pane.top:
                lines(circle(place, 0.4 * unit, 4), YELLOW if anchor == status.aim else PINK, 2.0)
                if anchor == status.aim:
                    lines(circle(place, (0.8 if status.is_hooked else 1.3) * unit), YELLOW, 2.5)


def _draw_times(pane: Pane, status: Status, unit: float) -> None:
    text(status.title, pane.left, pane.top - 1.4 * unit, 1.8 * unit, PINK)
    text(status.time, pane.left, pane.top - 3.4 * unit, 1.8 * unit, WHITE)
    for number, (words, color) in enumerate(status.times):
        text(words, pane.left, pane.top - (5 + 1.4 * number) * unit, unit, color)


def _draw_speed(pane: Pane, status: Status, unit: float) -> None:
    color, y = YELLOW if status.is_boosted else CYAN, pane.bottom + unit
    text(f"{status.speed:.0f}", pane.right - 2.4 * unit, y, 4 * unit, color, align=1)
    text("m/s", pane.right, y, 1.2 * unit, color, align=1)
    start = pane.right - 9 * unit
    for share, shade in ((1.0, FAINT), (status.pace, color)):
        lines(np.array([(start, pane.bottom), (start + 9 * unit * share, pane.bottom)]), shade, 4.0)


def _draw_lean(pane: Pane, lean: float, fallen: float, unit: float) -> None:
    """Draws the rider from the side, facing right, since a lean hardly shows from behind."""
    hub = np.array([pane.right - 4.5 * unit, pane.bottom + 6.5 * unit])

    def tip(angle: float) -> np.ndarray:
        return hub + 4 * unit * np.array([sin(angle), cos(angle)])

    outline = np.array([hub, *map(tip, np.linspace(-fallen, fallen, 13)), hub])
    lines(paired(outline), FAINT, 1.5)
    lines(np.array([hub, tip(lean)]), RED if abs(lean) > fallen / 2 else GREEN, 4.0)
    text("Back", hub[0] - unit, hub[1] - 0.6 * unit, 0.85 * unit, FAINT, align=1)
    text("Forward", hub[0] + unit, hub[1] - 0.6 * unit, 0.85 * unit, FAINT)


def _draw_standings(pane: Pane, status: Status, unit: float) -> None:
    text(status.place, pane.right, pane.top - 2.1 * unit, 2.8 * unit, YELLOW, align=1)
    for number, (words, color) in enumerate(status.standings):
        y = pane.top - (3.8 + 1.25 * number) * unit
        text(words, pane.right, y, 0.95 * unit, color, align=1)
