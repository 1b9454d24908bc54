"""Checks a track: its shape, then a lap by the bot."""

from dataclasses import dataclass

from ..sim.course import Course
from ..sim.path import Place
from ..sim.race import Race, Setup
from ..sim.tuning import CAR_LENGTH, CAR_WIDTH
from ..track.problems import Problem, Severity
from ..track.shape_checks import problem_at

MAX_RESPAWNS_IN_ONE_PLACE = 3
ONE_PLACE = 40.0  # m


@dataclass(frozen=True)
class Lap:
    completed: bool = False
    time: float | None = None  # s from a standing start
    respawns: int = 0
    wall_hits: int = 0
    top_speed: float = 0.0  # m/s


@dataclass(frozen=True)
class Report:
    lap: Lap
    findings: list[Problem]

    @property
    def passed(self) -> bool:
        return all(finding.severity != "error" for finding in self.findings)


def check_course(course: Course) -> Report:
    main = course.track.main
    narrowest = int(main.width.argmin())
    if main.length < 4 * CAR_LENGTH:
        message = f"At {main.length:.1f} m the track is too short to drive"
        lap, found = Lap(), [problem_at(main, 0, "error", "lap", message)]
    elif main.width[narrowest] < CAR_WIDTH:
        message = f"The road at {{at}} is narrower than the car's {CAR_WIDTH:g} m"
        lap, found = Lap(), [problem_at(main, narrowest, "error", "lap", message)]
    else:
        lap, found = _drive_lap(course)
    findings = sorted([*course.track.problems, *found], key=lambda problem: problem.distance)
    return Report(lap, findings)


def _drive_lap(course: Course) -> tuple[Lap, list[Problem]]:
    """It ends, because a bot that makes no progress respawns."""
    race = Race(course, Setup(players=0, bots=1))
    (racer,) = race.racers
    respawns: dict[Place, int] = {}
    while not racer.timing.laps and MAX_RESPAWNS_IN_ONE_PLACE not in respawns.values():
        here, before = racer.last_place, racer.respawns
        race.step()
        if racer.respawns > before:
            same = (
                p
                for p in respawns
                if p.path is here.path and abs(p.distance - here.distance) < ONE_PLACE
            )
            place = next(same, here)
            respawns[place] = respawns.get(place, 0) + 1

    def finding(place: Place, count: int) -> Problem:
        ribbon = place.path.ribbon
        if any(abs(lip - place.row) < 5 for lip, _ in ribbon.gaps):
            return problem_at(ribbon, place.row, "error", "gap", "The bot misses the jump at {at}")
        severity: Severity = "warning"
        message = "The bot has to respawn at {at}"
        if count == MAX_RESPAWNS_IN_ONE_PLACE:
            severity, message = (
                "error",
                "The bot cannot get past {at}, so the lap cannot be finished",
            )
        return problem_at(ribbon, place.row, severity, "lap", message)

    times = racer.timing.times
    lap = Lap(
        bool(times), times[0] if times else None, racer.respawns, racer.wall_hits, racer.top_speed
    )
    return lap, [finding(place, count) for place, count in respawns.items()]
