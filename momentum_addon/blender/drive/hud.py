"""What a driver is told: speed, laps, times, positions, warnings and the hook's aim."""

from math import ceil, cos, sin
from typing import NamedTuple

import numpy as np
from mathutils import Vector

from ...sim.base.tuning import VehicleKind
from ...sim.base.vec import Vec
from ...sim.drivers.racer import Racer
from ...sim.race.camera import View
from ...sim.race.race import Race
from ...sim.vehicles.monowheel import FALLEN
from ..base.drawing import CYAN, GREEN, PINK, RED, WHITE, YELLOW, Rgba, circle, lines, text
from .minimap import Minimap
from .records import clock
from .rig import COLORS
from .viewport import Pane

UNIT = 14  # px at a UI scale of 1
MIN_SIZE = (42, 24)  # units; in a smaller pane the HUD shrinks
SPLIT_SHOWN = 3.0  # s
STICK_RADIUS = 0.22  # of the pane's height
FAINT: Rgba = (1.0, 1.0, 1.0, 0.45)


class Status(NamedTuple):
    """What the session knows and the race does not."""

    camera: str
    paused: bool
    best_splits: tuple[float, ...] | None
    best_is_outdated: bool
    stick: Vector | None  # the mouse in its circle, from -1 to 1
    aim: Vec | None  # the anchor that the hook holds, or would catch


def stick_circle(pane: Pane) -> tuple[Vector, float]:
    middle = Vector(((pane.left + pane.right) / 2, (pane.bottom + pane.top) / 2))
    return middle, (pane.top - pane.bottom) * STICK_RADIUS


class Hud:
    def __init__(self, race: Race, origin: Vector) -> None:
        self._race, self._origin = race, origin
        self._minimap = Minimap(race)

    def draw(self, pane: Pane, subject: int, status: Status, ui_scale: float) -> None:
        racer = self._race.racers[subject]
        room = (pane.right - pane.left) / MIN_SIZE[0], (pane.top - pane.bottom) / MIN_SIZE[1]
        unit = max(min(UNIT * ui_scale, *room), 6.0)
        self._anchors(pane, status.aim, bool(racer.hook.anchor), unit)
        if status.stick is not None:
            middle, radius = stick_circle(pane)
            lines(circle(middle, radius), FAINT, 1.5)
            lines(circle(middle + status.stick * radius, unit / 3, 12), CYAN, 3.0)
        inner = Pane(
            pane.left + unit, pane.bottom + unit, pane.right - unit, pane.top - unit, pane.to_pixels
        )
        self._times(inner, racer, status, unit)
        self._speed(inner, racer, unit)
        if racer.handling is VehicleKind.MONOWHEEL:
            self._lean(inner, racer.car.lean, unit)
        if len(self._race.racers) > 1:
            self._standings(inner, racer, unit)
        size = 7.5 * unit
        self._minimap.draw(
            subject, inner.left + size / 2, inner.bottom + size / 2 + 1.5 * unit, size
        )
        hint = ": click to throw a ball" * (status.camera == View.FREE.value)
        text(f"{status.camera} camera{hint}", inner.left, inner.bottom, 0.85 * unit, FAINT)
        if notice := self._notice(racer, status):
            words, color, scale = notice
            y = inner.bottom + 0.68 * (inner.top - inner.bottom)
            text(words, (inner.left + inner.right) / 2, y, scale * unit, color, align=0.5)

    def _anchors(self, pane: Pane, aim: Vec | None, hooked: bool, unit: float) -> None:
        """Overlays are off, so empties do not show."""
        for anchor in self._race.course.markers.anchors:
            place = pane.project(self._origin + Vector(anchor))
            if place and pane.left < place.x < pane.right and pane.bottom < place.y < pane.top:
                lines(circle(place, 0.4 * unit, 4), YELLOW if anchor == aim else PINK, 2.0)
                if anchor == aim:
                    lines(circle(place, (0.8 if hooked else 1.3) * unit), YELLOW, 2.5)

    def _times(self, pane: Pane, racer: Racer, status: Status, unit: float) -> None:
        race, timing = self._race, racer.timing
        if racer.handling is VehicleKind.ON_FOOT:
            title = "ON FOOT"
        elif not race.course.road.main.closed:
            title = "SPRINT"
        elif race.laps:
            title = f"LAP {min(timing.laps + 1, race.laps)}/{race.laps}"
        else:
            title = f"LAP {timing.laps + 1}" if timing.whole_lap else "OUT LAP"
        text(title, pane.left, pane.top - 1.4 * unit, 1.8 * unit, PINK)
        text(
            clock(racer.finish_time or timing.elapsed),
            pane.left,
            pane.top - 3.4 * unit,
            1.8 * unit,
            WHITE,
        )
        rows = [(f"Last  {clock(timing.times[-1])}", WHITE)] if timing.lap_splits else []
        best = status.best_splits
        if best:
            old = status.best_is_outdated
            rows.append(
                (f"Best  {clock(best[-1])}{'  (out of date)' * old}", FAINT if old else YELLOW)
            )
        # The sector just ended; at the line, that is the last of the lap before.
        splits = timing.splits or (timing.lap_splits or [[]])[-1]
        since = timing.elapsed - (timing.splits or [0.0])[-1]
        if splits and timing.whole_lap and since < SPLIT_SHOWN:
            words, color = f"Sector {len(splits)}  {np.diff([0, *splits])[-1]:.2f}", WHITE
            if (
                best
                and not status.best_is_outdated
                and (gain := splits[-1] - best[len(splits) - 1])
            ):
                words, color = f"{words}  ({gain:+.2f})", GREEN if gain < 0 else RED
            rows.append((words, color))
        for number, (words, color) in enumerate(rows):
            text(words, pane.left, pane.top - (5 + 1.4 * number) * unit, unit, color)

    def _speed(self, pane: Pane, racer: Racer, unit: float) -> None:
        car, y = racer.car, pane.bottom + unit
        color = YELLOW if car.boost else CYAN
        text(f"{car.speed:.0f}", pane.right - 2.4 * unit, y, 4 * unit, color, align=1)
        text("m/s", pane.right, y, 1.2 * unit, color, align=1)
        start = pane.right - 9 * unit
        for share, shade in ((1.0, FAINT), (min(car.speed / car.tuning.top_speed, 1.0), color)):
            lines(
                np.array([(start, pane.bottom), (start + 9 * unit * share, pane.bottom)]),
                shade,
                4.0,
            )

    def _lean(self, pane: Pane, lean: float, unit: float) -> None:
        """The rider from the side, facing right, since a lean hardly shows from behind."""
        hub = np.array([pane.right - 4.5 * unit, pane.bottom + 6.5 * unit])

        def tip(angle: float) -> np.ndarray:
            return hub + 4 * unit * np.array([sin(angle), cos(angle)])

        outline = np.array([hub, *map(tip, np.linspace(-FALLEN, FALLEN, 13)), hub])
        lines(outline.repeat(2, axis=0)[1:-1], FAINT, 1.5)
        lines(np.array([hub, tip(lean)]), RED if abs(lean) > FALLEN / 2 else GREEN, 4.0)
        text("Back", hub[0] - unit, hub[1] - 0.6 * unit, 0.85 * unit, FAINT, align=1)
        text("Forward", hub[0] + unit, hub[1] - 0.6 * unit, 0.85 * unit, FAINT)

    def _standings(self, pane: Pane, subject: Racer, unit: float) -> None:
        order = self._race.standings()
        place = f"{order.index(subject) + 1}/{len(order)}"
        text(place, pane.right, pane.top - 2.1 * unit, 2.8 * unit, YELLOW, align=1)
        for number, racer in enumerate(order):
            y = pane.top - (3.8 + 1.25 * number) * unit
            result = f"  {clock(racer.finish_time)}" if racer.finish_time else ""
            color = (*COLORS[self._race.racers.index(racer)][:3], 1.0)
            name = f"{'▶ ' * (racer is subject)}{racer.name}{result}"
            text(name, pane.right, y, 0.95 * unit, color, align=1)

    def _notice(self, racer: Racer, status: Status) -> tuple[str, Rgba, float] | None:
        race = self._race
        if status.paused:
            return "PAUSED", WHITE, 3.0
        if race.time < 0:
            return str(ceil(-race.time)), YELLOW, 6.0
        if race.laps and race.time < 0.8:
            return "GO", GREEN, 6.0
        if racer.finish_time or racer.timing.sprint_over:
            return "FINISH", CYAN, 3.0
        if racer.timing.missed_gate:
            return "CHECKPOINT MISSED", RED, 1.8
        is_racing = racer.handling is not VehicleKind.ON_FOOT
        return ("WRONG WAY", RED, 2.6) if racer.wrong_way and is_racing else None
