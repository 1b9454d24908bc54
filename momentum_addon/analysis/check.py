"""Checks a track: its shape, then a lap by the bot."""

from dataclasses import dataclass

from ..sim.bot import Bot
from ..sim.road import Road
from ..sim.simulation import Simulation
from ..sim.tuning import CAR_LENGTH, CAR_WIDTH, Tuning
from ..track.build import Track
from ..track.problems import Problem, Severity
from ..track.shape_checks import problem_at

MAX_RESPAWNS_IN_ONE_PLACE = 3
ONE_PLACE = 40.0  # m


@dataclass(frozen=True)
class Lap:
    completed: bool
    time: float | None  # s from a standing start
    respawns: int
    wall_hits: int
    top_speed: float  # m/s


@dataclass(frozen=True)
class Report:
    lap: Lap
    findings: list[Problem]

    @property
    def passed(self) -> bool:
        return all(finding.severity != "error" for finding in self.findings)


def check_track(track: Track, tuning: Tuning) -> Report:
    road = Road(track)

    def finding(distance: float, severity: Severity, message: str) -> Problem:
        return problem_at(track.main, road.main.row_at(distance), severity, "lap", message)

    simulation = Simulation(road, tuning)
    narrowest = int(track.main.width.argmin())
    if track.main.length < 3 * CAR_LENGTH:
        found = [
            finding(0.0, "error", f"At {track.main.length:.1f} m the track is too short to drive")
        ]
    elif track.main.width[narrowest] < CAR_WIDTH:
        message = f"The road at {{at}} is narrower than the car's {CAR_WIDTH:g} m"
        found = [finding(track.main.distance[narrowest], "error", message)]
    else:
        found = [
            finding(distance, "warning", "The bot has to respawn at {at}")
            if count < MAX_RESPAWNS_IN_ONE_PLACE
            else finding(
                distance, "error", "The bot cannot get past {at}, so the lap cannot be finished"
            )
            for distance, count in _drive_lap(simulation).items()
        ]
    times = simulation.laps.times
    lap = Lap(
        completed=bool(times),
        time=times[0] if times else None,
        respawns=simulation.respawns,
        wall_hits=simulation.wall_hits,
        top_speed=simulation.top_speed,
    )
    return Report(lap, sorted([*track.problems, *found], key=lambda problem: problem.distance))


def _drive_lap(simulation: Simulation) -> dict[float, int]:
    """Respawns by place. It ends, because a bot that makes no progress respawns."""
    bot = Bot(simulation)
    respawns: dict[float, int] = {}
    while not simulation.laps.times:
        distance, before = simulation.last_distance, simulation.respawns
        simulation.step(bot())
        if simulation.respawns > before:
            place = next((d for d in respawns if abs(d - distance) < ONE_PLACE), distance)
            respawns[place] = respawns.get(place, 0) + 1
            if respawns[place] == MAX_RESPAWNS_IN_ONE_PLACE:
                break
    return respawns
