"""Speed, lap and times, over the driver's view."""

import bpy

from ...sim.camera import View
from ...sim.playback import Playback
from ..drawing import CYAN, PINK, WHITE, YELLOW, free_rectangle, text


def clock(seconds: float) -> str:
    minutes, hundredths = divmod(round(seconds * 100), 6000)
    return f"{minutes}:{hundredths / 100:05.2f}"


def draw(playback: Playback, view: View, context: bpy.types.Context) -> None:
    simulation = playback.race.racers[0]
    laps = simulation.timing
    unit = 14 * context.preferences.system.ui_scale
    left, bottom, right, top = free_rectangle(context.area, context.region)
    left, bottom, right, top = left + unit, bottom + unit, right - unit, top - unit

    text(f"{simulation.car.speed:.0f}", right - 2.6 * unit, bottom, 4 * unit, CYAN, align=1)
    text("m/s", right, bottom, 1.2 * unit, CYAN, align=1)
    if simulation.course.road.main.closed:
        title = f"LAP {len(laps.times) + 1}"
    else:
        title = "FINISH" if laps.sprint_over else "SPRINT"
    text(title, left, top - 1.6 * unit, 1.8 * unit, PINK)
    text(clock(laps.elapsed), left, top - 3.8 * unit, 1.8 * unit, WHITE)
    if laps.times:
        text(f"Last  {clock(laps.times[-1])}", left, top - 5.4 * unit, unit, WHITE)
        text(f"Best  {clock(min(laps.times))}", left, top - 6.8 * unit, unit, YELLOW)
    text(f"{view.value} camera", left, bottom, unit, WHITE)
    if simulation.hook.anchor:
        text("HOOKED", (left + right) / 2, bottom, 1.4 * unit, YELLOW, align=0.5)
