"""What a driver is told, worked out from the race. The HUD only draws it."""

from math import ceil, dist
from typing import NamedTuple

from ....replay.playback import Playback
from ....replay.recording import RecordedRace
from ....sim.base.tuning import STEP, VehicleKind
from ....sim.base.vec import Vec
from ....sim.drivers.racer import Racer
from ....sim.race.callouts import Callout, coming_anchor
from ....sim.race.results import (
    SECTOR_SHOWN,
    ResultRow,
    Sector,
    clock,
    ended_sector,
    gap_text,
    headline,
    result_rows,
)
from ....sim.road.strips import Strip
from ....sim.vehicles.monowheel import FALLEN
from ...base.drawing import CYAN, GREEN, RED, WHITE, YELLOW, Rgba
from ..drive_objects import GHOST_COLORS
from ..laps.keeper import LapKeeper, ShownGhost
from ..laps.records import KeptLap
from ..rig import COLORS
from .names import shortened

MARKED = 3.0  # s at top speed beyond the hook's range, within which an anchor is marked
FAINT: Rgba = (1.0, 1.0, 1.0, 0.45)

TextRow = tuple[str, Rgba]
Notice = tuple[str, Rgba, float]  # the words, their color and their size


class TimeRow(NamedTuple):
    words: str
    color: Rgba
    gap: str = ""
    gap_color: Rgba = WHITE


class Results(NamedTuple):
    headline: str
    rows: list[ResultRow]
    player: int  # the racer whose row stands out


class Status(NamedTuple):
    title: str
    time: str
    times: list[TimeRow]
    ghosts: list[ShownGhost]
    results: Results | None
    speed: float  # m/s
    pace: float  # speed, as a share of top speed
    is_boosted: bool
    strip: TextRow | None  # the name of the strip under the vehicle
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


def read_status(playback: Playback, subject: int, laps: LapKeeper, paused: bool) -> Status:
    race = playback.race
    racer, order = race.racers[subject], race.standings()
    vehicle = racer.vehicle
    aim = racer.hook.anchor or (racer.hook.target(vehicle.body) if vehicle.has_hook else None)
    coming = coming_anchor(racer, aim)
    results = _results(race, subject)
    near = vehicle.tuning.hook_range + MARKED * vehicle.tuning.top_speed
    return Status(
        title=_title(race, racer),
        time=clock(racer.finish_time or racer.timing.elapsed),
        times=_times(race, racer, laps),
        ghosts=laps.ghosts,
        results=results,
        speed=vehicle.speed,
        pace=vehicle.speed / vehicle.tuning.top_speed,
        is_boosted=bool(vehicle.boost or vehicle.surge),
        strip=_strip(vehicle.strip),
        lean=(vehicle.lean, FALLEN) if racer.kind is VehicleKind.MONOWHEEL else None,
        aim=aim.position if aim else None,
        is_hooked=bool(racer.hook.anchor),
        coming=coming.position if coming else None,
        anchors=[each for each in race.course.markers.anchors if dist(each, vehicle.center) < near],
        release_in=racer.hook.release_in + (1 - playback.share) * STEP,
        callout=playback.actors[subject].callouts.current,
        place=f"{order.index(racer) + 1}/{len(order)}",
        standings=[_standing(race, each, each is racer) for each in order if len(order) > 1],
        notice=("PAUSED", WHITE, 3.0) if paused else None if results else _notice(race, racer),
        subject=subject,
        positions=[each.vehicle.center for each in race.racers],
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


def _times(race: RecordedRace, racer: Racer, laps: LapKeeper) -> list[TimeRow]:
    """Returns the rows for the last lap, the best, the raced laps and the latest sector."""
    best, chosen = laps.targets
    rows = [TimeRow(f"Last  {clock(last)}", WHITE) for last in racer.lap_times[-1:]]
    if best:
        rows.append(_lap_row("Best", best, YELLOW if best.is_current else FAINT))
    is_cooling_down = racer.finish_time and race.time > racer.finish_time + SECTOR_SHOWN
    sector = None if is_cooling_down else ended_sector(racer)
    compared = laps.sector_targets(racer.log.racer)
    for number, kept in enumerate(chosen):
        then = compared.chosen[number] if number < len(compared.chosen) else None
        rows.append(_with_gap(_lap_row(kept.name, kept, GHOST_COLORS[number]), sector, then))
    if sector:
        row = TimeRow(f"Sector {sector.number}  {sector.time:.2f}", WHITE)
        is_fair = compared.best and compared.best.is_current
        rows.append(_with_gap(row, sector, compared.best if is_fair else None))
    return rows


def _lap_row(name: str, kept: KeptLap, color: Rgba) -> TimeRow:
    note = "" if kept.is_current else "  (out of date)"
    return TimeRow(f"{shortened(name)}  {clock(kept.lap.time)}{note}", color)


def _with_gap(row: TimeRow, sector: Sector | None, kept: KeptLap | None) -> TimeRow:
    """Adds the gap to a lap, unless that is from another track and had other checkpoints."""
    if not (sector and kept) or "track" in kept.differences:
        return row
    gap = gap_text(sector.split, kept.lap.splits[sector.number - 1])
    return row._replace(gap=gap, gap_color=GREEN if gap.startswith("-") else RED)


def _results(race: RecordedRace, subject: int) -> Results | None:
    """Returns the results once the player has finished or, with no player, the winner."""
    player = 0 if race.players == 1 else subject
    awaited = race.racers[player] if race.players else race.standings()[0]
    if awaited.finish_time is None and not race.is_over:
        return None
    return Results(headline(race), result_rows(race), player)


def _standing(race: RecordedRace, racer: Racer, is_subject: bool) -> TextRow:
    result = f"  {clock(racer.finish_time)}" if racer.finish_time else "  Out" * racer.has_retired
    words = f"{'▶ ' * is_subject}{shortened(racer.name)}{result}"
    return words, (*COLORS[race.racers.index(racer)], 1.0)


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
