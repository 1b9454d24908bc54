"""The modeled drivers' laps, and the traps that they fall into."""

from collections.abc import Generator, Iterator
from dataclasses import dataclass
from statistics import fmean

import numpy as np

from ...common.arrays import Floats
from ...common.findings import Finding
from ...common.work import reporting
from ...course.track_course import TrackCourse
from ...sim.drivers.models import DriverModel
from .places import finding
from .telemetry import Recorder, Telemetry
from .traps import Trap, trap_at
from .tries import ONE_PLACE, Approach, Fall, Run, Tries

DISTANCE, MAX_LAPS = 6000.0, 3  # each drives as many laps as come nearest to so many meters
RISKS_PER_KM = 2.0  # places where it only came near to falling that are tried again
LAPS_SHARE = 0.8  # of the work
TRAP_SHARE = 0.5  # of the tries, above which falls make a trap


@dataclass(frozen=True, eq=False)
class DriverLaps:
    """How one modeled driver did. The figures are means for one lap from the grid."""

    name: str
    time: float | None  # s; None if it finished no lap
    wall_hits: float
    respawns: float
    telemetry: Telemetry  # of the first lap
    hit_points: Floats  # of all its laps
    fall_points: Floats  # where it last had the road
    traps: list[Trap]


def driver_laps(course: TrackCourse, model: DriverModel) -> Generator[float, None, DriverLaps]:
    """Drives a model's laps, tries again where it fell, and yields the share done."""
    tries, length = Tries(course, model), course.road.main.length
    laps = [tries.start() for _ in range(min(max(round(DISTANCE / length), 1), MAX_LAPS))]
    recorders = [Recorder(run.racer) for run in laps]
    for number, run in enumerate(laps):
        run.recorder = recorders[number]
        yield from (LAPS_SHARE * (number + share) / len(laps) for share in tries.lap(run))
    runs, last = list(laps), laps[-1]
    while not last.racer.timing.laps and (after := tries.beyond(last)):
        yield from (LAPS_SHARE for _ in tries.lap(after))
        runs.append(last := after)

    traps: list[Trap] = []
    places = list(_places(runs, round(RISKS_PER_KM * max(length / 1000, 3))))
    for number, (approach, fall) in enumerate(places):
        if all(abs(approach.along - trap.along) > ONE_PLACE for trap in traps):
            work = trap_at(tries, approach, fall)
            trap = yield from reporting(work, LAPS_SHARE + (1 - LAPS_SHARE) * number / len(places))
            if trap and all(abs(trap.along - other.along) > ONE_PLACE for other in traps):
                traps.append(trap)
    times = [run.racer.lap_times[0] for run in laps if run.racer.lap_times]
    recorded = [recorder.telemetry() for recorder in recorders]
    falls = [fall.contact for run in runs for fall in run.falls] + [t.contact for t in traps]
    return DriverLaps(
        model.name,
        fmean(times) if times else None,
        fmean(run.racer.wall_hits for run in laps),
        fmean(run.racer.respawns for run in laps),
        recorded[0],
        np.vstack([telemetry.wall_points for telemetry in recorded]),
        np.array([at.path.pose(at.distance).position for at in falls]).reshape(-1, 3),
        traps,
    )


def _places(runs: list[Run], most_risks: int) -> Iterator[tuple[Approach, Fall | None]]:
    """Yields each place that is worth more tries, with the first fall there if there was one."""
    falls = [(fall.approach, fall) for run in runs for fall in run.falls]
    risks = [(approach, None) for run in runs for approach in run.risks]
    seen: list[float] = []
    for approach, fall in (*falls, *risks):
        if all(abs(approach.along - along) > ONE_PLACE for along in seen):
            seen.append(approach.along)
            if fall or (most_risks := most_risks - 1) >= 0:
                yield approach, fall


def trap_findings(course: TrackCourse, drivers: list[DriverLaps]) -> Iterator[Finding]:
    """Yields one finding for each place that traps any of the drivers."""
    traps = [trap for driver in drivers for trap in driver.traps]
    while traps:
        first = traps[0]
        here = [
            trap
            for trap in traps
            if trap.contact.path is first.contact.path
            and abs(trap.along - first.along) <= ONE_PLACE
        ]
        traps = [trap for trap in traps if trap not in here]
        who = " and ".join(f"{t.falls} of the {t.driver} driver's {t.tries} tries" for t in here)
        message = f"At {{at}}, {who} end in a respawn. {first.cause}"
        place = course.ribbon_of(first.contact.path), first.contact.row
        yield finding(place, "warning", "trap", message, first.falls / first.tries, TRAP_SHARE)
