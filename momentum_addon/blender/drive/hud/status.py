"""What a driver is told, worked out from the race. The HUD only draws it."""

from math import ceil, dist
from typing import NamedTuple

import numpy as np

from ....replay.playback import Playback
from ....replay.recording import RecordedRace
from ....sim.base.tuning import STEP, VehicleKind
from ....sim.base.vec import Vec
from ....sim.drivers.racer import Racer
from ....sim.race.callouts import Callout, coming_anchor
from ....sim.road.strips import Strip
from ....sim.vehicles.monowheel import FALLEN
from ...base.drawing import CYAN, GREEN, RED, WHITE, YELLOW, Rgba
from ..laps.records import BestLap, clock
from ..rig import COLORS

SPLIT_SHOWN = 3.0  # s
MARKED = 3.0  # s at top speed beyond the hook's range, within which an anchor is marked
FAINT: Rgba = (1.0, 1.0, 1.0, 0.45)

TextRow = tuple[str, Rgba]
Notice = tuple[str, Rgba, float]  # the words, their color and their size


class Status(NamedTuple):
    title: str
    time: str
    times: list[TextRow]
    speed: float  # m/s
    pace: float  # speed, as a share of top speed
    is_boosted: bool
    strip: TextRow | None  # the one that it is on
    lean: tuple[float, float] | None  # rad that a rider leans, and at which they have fallen
    aim: Vec | None  # the anchor that the hook holds, or would catch
    is_hooked: bool
    coming: Vec | None  # the next anchor, which is soon in range
    anchors: list[Vec]  # those that are near enough to mark
    release_in: float  # s until the best moment to let go
    callout: Callout | None
    place: str
    standings: list[TextRow]  # empty for a racer who is alone
    notice: Notice | None
    subject: int  # which racer this is about
    positions: list[Vec]  # of every racer


def read_status(playback: Playback, subject: int, best: BestLap | None, paused: bool) -> Status:
    race = playback.race
    racer, order = race.racers[subject], race.standings()
    vehicle = racer.vehicle
    aim = racer.hook.anchor or (racer.hook.target(vehicle.body) if vehicle.has_hook else None)
    coming = coming_anchor(racer, aim)
    near = vehicle.tuning.hook_range + MARKED * vehicle.tuning.top_speed
    return Status(
        title=_title(race, racer),
        time=clock(racer.finish_time or racer.timing.elapsed),
        times=_times(racer, best),
        speed=vehicle.speed,
        pace=vehicle.speed / vehicle.tuning.top_speed,
        is_boosted=bool(vehicle.boost or vehicle.surge),
        strip=_strip(vehicle.strip),
        lean=(vehicle.lean, FALLEN) if racer.kind is VehicleKind.MONOWHEEL else None,
        aim=aim.position if aim else None,
        is_hooked=bool(racer.hook.anchor),
        coming=coming.position if coming else None,
        anchors=[each for each in race.course.markers.anchors if dist(each, vehicle.centre) < near],
        release_in=racer.hook.release_in + (1 - playback.share) * STEP,
        callout=playback.actors[subject].callouts.current,
        place=f"{order.index(racer) + 1}/{len(order)}",
        standings=[_standing(race, each, each is racer) for each in order if len(order) > 1],
        notice=("PAUSED", WHITE, 3.0) if paused else _notice(race, racer),
        subject=subject,
        positions=[each.vehicle.centre for each in race.racers],
    )


def _strip(strip: Strip) -> TextRow | None:
    color = GREEN if not strip.hinders else RED if strip.drag else WHITE
    return (strip.name.upper(), color) if strip.acts else None


def _title(race: RecordedRace, racer: Racer) -> str:
    if racer.kind is VehicleKind.ON_FOOT:
        return "ON FOOT"
    if not race.course.road.main.closed:
        return "SPRINT"
    if race.laps:
        return f"LAP {min(racer.timing.laps + 1, race.laps)}/{race.laps}"
    return f"LAP {racer.timing.laps + 1}" if racer.timing.whole_lap else "OUT LAP"


def _times(racer: Racer, best: BestLap | None) -> list[TextRow]:
    timing = racer.timing
    rows = [(f"Last  {clock(timing.times[-1])}", WHITE)] if timing.lap_splits else []
    if best:
        words = f"Best  {clock(best.lap.time)}"
        rows.append((words, YELLOW) if best.is_current else (f"{words}  (out of date)", FAINT))
    # The sector just ended; at the line, that is the last of the lap before.
    splits = timing.splits or (timing.lap_splits or [[]])[-1]
    since = timing.elapsed - (timing.splits or [0.0])[-1]
    if splits and timing.whole_lap and since < SPLIT_SHOWN:
        words, color = f"Sector {len(splits)}  {np.diff([0, *splits])[-1]:.2f}", WHITE
        if best and best.is_current and (gain := splits[-1] - best.lap.splits[len(splits) - 1]):
            words, color = f"{words}  ({gain:+.2f})", GREEN if gain < 0 else RED
        rows.append((words, color))
    return rows


def _standing(race: RecordedRace, racer: Racer, is_subject: bool) -> TextRow:
    result = f"  {clock(racer.finish_time)}" if racer.finish_time else "  Out" * racer.has_retired
    return f"{'▶ ' * is_subject}{racer.name}{result}", (*COLORS[race.racers.index(racer)], 1.0)


def _notice(race: RecordedRace, racer: Racer) -> Notice | None:
    if race.time < 0:
        return str(ceil(-race.time)), YELLOW, 6.0
    if race.laps and race.time < 0.8:
        return "GO", GREEN, 6.0
    if racer.finish_time or racer.timing.sprint_over:
        return "FINISH", CYAN, 3.0
    if racer.timing.missed_gate:
        return "CHECKPOINT MISSED", RED, 1.8
    is_racing = racer.kind is not VehicleKind.ON_FOOT
    return ("WRONG WAY", RED, 2.6) if racer.wrong_way and is_racing else None
