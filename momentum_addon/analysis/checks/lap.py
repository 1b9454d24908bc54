"""A lap by the bot, and a person's own run."""

from collections.abc import Generator
from dataclasses import dataclass
from itertools import pairwise

from ...common.findings import Finding
from ...course.track_course import TrackCourse
from ...replay.recording import RecordedRace, Recording, Setup
from ...sim import EventKind
from ...sim.road.path import Contact
from ...track.ribbon.ribbon import Ribbon
from ...track.ribbon.shape_checks import finding_at
from .telemetry import NO_TELEMETRY, Recorder, Telemetry

MAX_RESPAWNS_IN_ONE_PLACE = 3
ONE_PLACE = 40.0  # m
SLICE = 240  # steps between reports of progress


@dataclass(frozen=True)
class Lap:
    completed: bool = False
    time: float | None = None  # s from a standing start
    respawns: int = 0
    wall_hits: int = 0
    top_speed: float = 0.0  # m/s


@dataclass(frozen=True, eq=False)
class LapRun:
    lap: Lap
    telemetry: Telemetry
    sectors: tuple[float, ...]  # s from each checkpoint to the next
    findings: tuple[Finding, ...]


def bot_lap(course: TrackCourse, done: float) -> Generator[float, None, LapRun]:
    """Drives the bot's lap, and yields its progress from `done` up to 1. It always ends, because a
    bot that is stuck respawns."""
    race = RecordedRace(course, Setup(players=0, bots=1))
    (racer,) = race.racers
    recorder, timing = Recorder(racer), racer.timing
    respawns: dict[Contact, int] = {}
    steps = 0
    while not timing.laps and MAX_RESPAWNS_IN_ONE_PLACE not in respawns.values():
        here, events = racer.last_contact, race.step()
        recorder.step(events)
        if any(event.kind is EventKind.RESPAWN for event in events):
            same = (
                p
                for p in respawns
                if p.path is here.path and abs(p.distance - here.distance) < ONE_PLACE
            )
            contact = next(same, here)
            respawns[contact] = respawns.get(contact, 0) + 1
        if (steps := steps + 1) % SLICE == 0:
            yield done + (1 - done) * max(timing.progress, 0.0) / timing.lap_length

    splits = timing.lap_splits[0] if timing.lap_splits else []
    lap = Lap(
        completed=bool(splits),
        time=splits[-1] if splits else None,
        respawns=racer.respawns,
        wall_hits=racer.wall_hits,
        top_speed=racer.top_speed,
    )
    sectors = tuple(end - start for start, end in pairwise([0.0, *splits]))
    lost = (_lost(course.ribbon_of(at.path), at.row, count) for at, count in respawns.items())
    return LapRun(lap, recorder.telemetry(), sectors, tuple(lost))


def _lost(ribbon: Ribbon, row: int, count: int) -> Finding:
    if count == MAX_RESPAWNS_IN_ONE_PLACE:
        message = "The bot cannot get past {at}, so the lap cannot be finished"
        return finding_at(ribbon, row, "error", "lap", message)
    if any(abs(lip - row) < 5 for lip, _ in ribbon.gaps):
        return finding_at(ribbon, row, "error", "gap", "The bot misses the jump at {at}")
    return finding_at(ribbon, row, "error", "lap", "The bot has to respawn at {at}")


def replayed(recording: Recording) -> Generator[float, None, Telemetry]:
    """Replays a run for the telemetry of its first car, and yields the share done."""
    recorder = None
    for steps, race in enumerate(recording.replay()):
        recorder = recorder or Recorder(race.racers[0])
        if race.time > 0:
            recorder.step(race.events)
        if steps % SLICE == 0:
            yield steps / len(recording.inputs)
    return recorder.telemetry() if recorder else NO_TELEMETRY
