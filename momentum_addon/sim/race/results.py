"""A race's results, and a lap's sectors, as a player reads them."""

from typing import NamedTuple

from ..drivers.racer import Racer
from .race import Race

SECTOR_SHOWN = 3.0  # s
ORDINALS = ("ST", "ND", "RD", "TH")


class ResultRow(NamedTuple):
    racer: int  # an index into the race's racers
    place: str
    name: str
    time: str
    gap: str  # to the winner
    best_lap: str


class Sector(NamedTuple):
    number: int  # from 1
    time: float  # s that it took
    split: float  # s into the lap at its end


def clock(seconds: float) -> str:
    """Formats a time, such as 1:05.25."""
    hundredths = round(seconds * 100)
    return f"{hundredths // 6000}:{hundredths % 6000 // 1000}{_decimal(hundredths % 1000)}"


def gap_text(time: float, other: float) -> str:
    """Formats the difference between two times as `clock` shows them, such as +0.25."""
    hundredths = round(time * 100) - round(other * 100)
    return ("-" if hundredths < 0 else "+") + _decimal(abs(hundredths))


def _decimal(hundredths: int) -> str:
    return f"{hundredths // 100}.{hundredths % 100 // 10}{hundredths % 10}"


def result_rows(race: Race) -> list[ResultRow]:
    """Lists the results from first place to last. A row has a time and a gap once its racer has
    finished."""
    order = race.standings()
    winning = order[0].finish_time or 0.0
    rows: list[ResultRow] = []
    for place, racer in enumerate(order):
        time, gap = "Out" if racer.has_retired else "Racing", ""
        if racer.finish_time is not None:
            time = clock(racer.finish_time)
            gap = gap_text(racer.finish_time, winning) if place else ""
        best = clock(min(racer.lap_times)) if racer.lap_times else ""
        rows.append(ResultRow(racer.log.racer, f"{place + 1}", racer.name, time, gap, best))
    return rows


def headline(race: Race) -> str:
    """How the players did, such as YOU WIN or 3RD PLACE."""
    order = race.standings()
    players = [racer for racer in order if racer.log.racer < race.players]
    if len(order) == 1 or not players:
        return "FINISH"
    place = order.index(players[0]) + 1
    if len(players) > 1:
        outcome = "wins" if place == 1 else f"beats {players[1].name}"
        return f"{players[0].name} {outcome}".upper()
    return "YOU WIN" if place == 1 else f"{place}{ORDINALS[min(place, 4) - 1]} PLACE"


def ended_sector(racer: Racer) -> Sector | None:
    """The sector that has just ended, if one has. At the line it is the last of the lap before."""
    timing = racer.timing
    splits, since = timing.splits, timing.elapsed
    if splits:
        since -= splits[-1]
    elif timing.lap_splits:
        splits = timing.lap_splits[-1]
        since = 0.0 if timing.sprint_over else since
    if not splits or not timing.whole_lap or since >= SECTOR_SHOWN:
        return None
    start = splits[-2] if len(splits) > 1 else 0.0
    return Sector(len(splits), splits[-1] - start, splits[-1])
