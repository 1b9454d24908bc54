"""Draws a driver's status over their pane."""

from math import cos, sin

import numpy as np
from mathutils import Vector

from ....course.track_course import TrackCourse
from ....sim.base.tuning import MAX_PACE
from ....sim.race.callouts import SHOWN, CalloutKind
from ....sim.race.camera import VIEW_NAMES, View
from ...base.drawing import (
    CYAN,
    GREEN,
    PINK,
    RED,
    WHITE,
    YELLOW,
    circle,
    lines,
    paired,
    text,
    text_width,
)
from ..viewport import Pane
from .hook_cues import draw_anchors, draw_callout, is_under_callout
from .minimap import Minimap
from .names import draw_name_tags
from .results_table import draw_results
from .status import FAINT, Status

UNIT = 14  # px at a UI scale of 1
MIN_SIZE = (42, 24)  # units; in a smaller pane the HUD shrinks
OVER_THE_TOP = 1.01  # of top speed; nearer to it, the color would flicker
STICK_RADIUS = 0.22  # of the pane's height


def stick_circle(pane: Pane) -> tuple[Vector, float]:
    middle = Vector(((pane.left + pane.right) / 2, (pane.bottom + pane.top) / 2))
    return middle, (pane.top - pane.bottom) * STICK_RADIUS


class Hud:
    def __init__(self, course: TrackCourse, origin: Vector) -> None:
        self._origin = origin
        self._minimap = Minimap(course)

    def draw(
        self,
        pane: Pane,
        status: Status,
        view: View,
        stick: Vector | None,
        ui_scale: float,
        keys: str,
        results_hints: str,
    ) -> None:
        """Draws one pane's HUD.

        `stick` is the mouse in its circle, from -1 to 1, if it steers anything. `keys` names this
        driver's keys, where the status bar cannot, and `results_hints` the keys to race again or
        leave.
        """
        room = (pane.right - pane.left) / MIN_SIZE[0], (pane.top - pane.bottom) / MIN_SIZE[1]
        unit = max(min(UNIT * ui_scale, *room), 6.0)
        results = None if view is View.FREE else status.results
        has_callout = view is not View.FREE and not results
        draw_name_tags(
            pane,
            status.ghosts,
            self._origin,
            unit,
            lambda x, y: has_callout and is_under_callout(pane, status, x, y, unit),
        )
        if has_callout:
            draw_callout(pane, status, unit)
        if stick is not None:
            middle, radius = stick_circle(pane)
            lines(circle(middle, radius), FAINT, 1.5)
            lines(circle(middle + stick * radius, unit / 3, 12), CYAN, 3.0)
        inner = Pane(
            pane.left + unit, pane.bottom + unit, pane.right - unit, pane.top - unit, pane.to_pixels
        )
        last_time = _draw_times(inner, status, unit)
        _draw_speed(inner, status, unit)
        if status.lean:
            _draw_lean(inner, *status.lean, unit)
        has_standings = status.standings and not results
        last_standing = _draw_standings(inner, status, unit) if has_standings else inner.top
        draw_anchors(pane, status, self._origin, unit, (last_time, last_standing))
        size = 7.5 * unit
        x, y = inner.left + size / 2, inner.bottom + size / 2 + 1.5 * unit
        self._minimap.draw(status.positions, status.subject, x, y, size)
        hint = ": click to throw a ball" * (view is View.FREE)
        text(f"{VIEW_NAMES[view]} camera{hint}", inner.left, inner.bottom, 0.85 * unit, FAINT)
        if keys and not results:
            text(keys, inner.left + size + unit, inner.bottom + 1.5 * unit, 0.8 * unit, WHITE)
        if results:
            draw_results(pane, results, results_hints, unit)
        if status.notice:
            words, color, scale = status.notice
            y = inner.bottom + 0.9 * (inner.top - inner.bottom) - 0.7 * scale * unit
            text(words, (inner.left + inner.right) / 2, y, scale * unit, color, align=0.5)


def _draw_times(pane: Pane, status: Status, unit: float) -> float:
    """Draws the lap, the clock and the rows of times. Returns the y of the last line."""
    text(status.title, pane.left, pane.top - 1.4 * unit, 1.8 * unit, PINK)
    y = pane.top - 3.4 * unit
    text(status.time, pane.left, y, 1.8 * unit, WHITE)
    # The gaps stand in a column, so that they can be read at a glance.
    widths = [text_width(row.words, unit) for row in status.times if row.gap]
    for number, (words, color, gap, gap_color) in enumerate(status.times):
        y = pane.top - (5 + 1.4 * number) * unit
        text(words, pane.left, y, unit, color)
        if gap:
            text(gap, pane.left + max(widths) + 0.8 * unit, y, 1.15 * unit, gap_color)
    return y


def _draw_speed(pane: Pane, status: Status, unit: float) -> None:
    """Draws the speed, and a bar that has a notch at top speed and is thicker past it."""
    color = YELLOW if status.is_boosted or status.pace > OVER_THE_TOP else CYAN
    callout = status.callout
    if callout and callout.kind is CalloutKind.WALL and callout.left > SHOWN / 2:
        color = RED
    y = pane.bottom + unit
    text(f"{status.speed:.0f}", pane.right - 2.4 * unit, y, 4 * unit, color, align=1)
    text("m/s", pane.right, y, 1.2 * unit, color, align=1)
    if status.strip:
        words, shade = status.strip
        text(words, pane.right - 10.5 * unit, pane.bottom, 1.8 * unit, shade, align=1)

    def at(pace: float, rise: float = 0.0) -> tuple[float, float]:
        return pane.right - 10 * unit * max(1 - pace / MAX_PACE, 0.0), pane.bottom + rise * unit

    lines(np.array([at(0.0), at(MAX_PACE)]), FAINT, 2.0)
    lines(np.array([at(0.0), at(status.pace)]), color, 4.0)
    if status.pace > OVER_THE_TOP:
        lines(np.array([at(1.0), at(status.pace)]), PINK, 9.0)
    lines(np.array([at(1.0, -0.5), at(1.0, 0.5)]), WHITE, 2.0)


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


def _draw_standings(pane: Pane, status: Status, unit: float) -> float:
    """Draws the place and the list of racers. Returns the y of the last line."""
    text(status.place, pane.right, pane.top - 2.1 * unit, 2.8 * unit, YELLOW, align=1)
    for number, (words, color) in enumerate(status.standings):
        y = pane.top - (3.8 + 1.25 * number) * unit
        text(words, pane.right, y, 0.95 * unit, color, align=1)
    return y
