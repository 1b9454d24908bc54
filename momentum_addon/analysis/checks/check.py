"""Checks a track: its geometry, then what a car does on it, then laps by the bot and by the
modeled drivers."""

from collections.abc import Generator, Iterable, Iterator
from dataclasses import dataclass, field, replace
from math import dist

from ...common.findings import Finding
from ...common.work import reporting, to_the_end
from ...course.planning import Schedule
from ...course.racing_line import RacingLine, predict
from ...course.route import choices
from ...course.strategy import Strategy, bake_plans
from ...course.stretches import LapStretches
from ...course.track_course import TrackCourse
from ...sim.base.tuning import CAR_LENGTH, CAR_WIDTH, VehicleKind
from ...sim.drivers.models import MODELS
from ...track.ribbon.ribbon import GAP
from ...track.ribbon.shape_checks import finding_at
from . import gaps, placement
from .camber import bank_findings
from .clearance import clearance_findings
from .drivers import DriverLaps, driver_laps, trap_findings
from .forces import force_findings
from .lap import Lap, bot_lap
from .limits import Limits
from .telemetry import NO_TELEMETRY, Telemetry
from .trials import Trials

ONE_CAUSE = 40.0  # m within which findings are taken to have one cause
AFTERMATH = 150.0  # m after a finding within which a crash is put down to it
BEFORE_THE_LAP = 0.2  # of the work


@dataclass(frozen=True, eq=False)
class Report:
    lap: Lap
    findings: list[Finding]
    telemetry: Telemetry
    sectors: tuple[float, ...] = ()  # s from each checkpoint to the next
    line: RacingLine | None = None  # None if the track cannot be driven at all
    arcs: list[gaps.Arc] = field(default_factory=list)
    drivers: list[DriverLaps] = field(default_factory=list)  # once they have driven

    @property
    def passed(self) -> bool:
        return all(finding.severity != "error" for finding in self.findings)


def check_course(course: TrackCourse, limits: Limits | None = None) -> Report:
    """Checks the geometry, the forces and the bot's lap, without the modeled drivers."""
    return to_the_end(checking(course, limits or Limits()))


def check_with_drivers(course: TrackCourse, limits: Limits | None = None) -> Report:
    return to_the_end(adding_drivers(course, check_course(course, limits)))


def adding_drivers(course: TrackCourse, report: Report) -> Generator[float, None, Report]:
    """Adds the modeled drivers' laps and traps to a report, and yields the share done. A trap near
    an error is left out, since it has the same cause."""
    if not report.line:
        return report
    drivers, share = [], 1 / len(MODELS)
    for number, model in enumerate(MODELS):
        drivers.append((yield from reporting(driver_laps(course, model), number * share, share)))
    errors = [finding for finding in report.findings if finding.severity == "error"]
    traps = [
        trap
        for trap in trap_findings(course, drivers)
        if all(dist(trap.position, error.position) > AFTERMATH for error in errors)
    ]
    return replace(report, findings=_in_order(course, [*report.findings, *traps]), drivers=drivers)


def checking(course: TrackCourse, limits: Limits) -> Generator[float, None, Report]:
    """Yields the share that is done, often enough to keep a window alive."""
    known = course.findings
    if any(finding.code == "start" for finding in known):
        return Report(Lap(), _in_order(course, known), NO_TELEMETRY)
    if refusal := _undrivable(course):
        return Report(Lap(), _in_order(course, [*known, refusal]), NO_TELEMETRY)
    known = _distinct(known, clearance_findings(course, limits.headroom))
    yield 0.05
    separate = [*placement.anchor_findings(course), *placement.shortcut_findings(course)]
    separate += placement.crossing_findings(course)
    separate += [*placement.repeat_findings(course), *bank_findings(course.track)]
    separate += course.deck_findings
    known += placement.scenery_findings(course)
    yield 0.1

    strategy = Strategy(course, course.tuning.handling is VehicleKind.HOVER)
    arcs: list[gaps.Arc] = []
    seen: set[tuple[int, int]] = set()
    for way in _ways(strategy, course):
        yield BEFORE_THE_LAP / 2
        if not way:
            continue
        schedule, trials = way
        fresh = [gap for gap in schedule.route.gaps if _first_time(schedule, gap, seen)]
        jumped = [g for g in fresh if not any(s.start <= g[0] < s.stop for s in schedule.swings)]
        jumped = jumped if trials.can_jump else []
        arcs += [arc for gap in jumped for arc in gaps.arcs(schedule, gap, course.tuning)]
        known += gaps.gap_findings(trials, jumped, schedule)
        known = _distinct(known, force_findings(trials, limits))

    yield from (BEFORE_THE_LAP for _ in bake_plans(course, strategy))
    run = yield from bot_lap(course, BEFORE_THE_LAP)
    findings = _in_order(course, [*_with_crashes(known, run.findings), *separate])
    return Report(run.lap, findings, run.telemetry, run.sectors, predict(strategy.fastest()), arcs)


def _ways(strategy: Strategy, course: TrackCourse) -> Iterator[tuple[Schedule, Trials] | None]:
    """Yields the bot's schedule and the trials for the main line, and then for the stretch round
    each branch. None is a pause."""
    yield from strategy.lap(())
    main = strategy.along(())
    whole = Trials(main.line)
    yield main, whole
    if branches := choices(course):
        stretches = LapStretches(main)
        for branch in branches:
            schedule = yield from strategy.round_branch(stretches, branch)
            yield schedule, Trials(schedule.line, whole if schedule.route.entry_speed else None)


def _undrivable(course: TrackCourse) -> Finding | None:
    main = course.track.main
    narrowest = int(main.width.argmin())
    if main.length < 4 * CAR_LENGTH:
        message = f"At {main.length:.1f} m the track is too short to drive"
        return finding_at(main, 0, "error", "lap", message, main.length, 4 * CAR_LENGTH)
    if main.width[narrowest] < CAR_WIDTH:
        message = f"The road at {{at}} is narrower than the car's {CAR_WIDTH:g} m"
        width = float(main.width[narrowest])
        return finding_at(main, narrowest, "error", "lap", message, width, CAR_WIDTH)
    for distance in (course.markers.start, course.markers.grid[0][0]):
        if main.profile_index[row := course.road.main.row_at(distance)] == GAP:
            message = "The start is in a gap; move one of them"
            return finding_at(main, row, "error", "gap", message)
    return None


def _first_time(schedule: Schedule, gap: tuple[int, int], seen: set[tuple[int, int]]) -> bool:
    path, row = schedule.route.places[gap[0]]
    known = (path.number, row) in seen
    seen.add((path.number, row))
    return not known


def _distinct(known: list[Finding], more: Iterable[Finding]) -> list[Finding]:
    """Returns the known findings with the new ones that are not at the same place. An error is kept
    even where a warning is known."""
    found = list(known)
    for finding in more:
        if not any(
            dist(finding.position, other.position) < ONE_CAUSE
            and other.severity in ("error", finding.severity)
            for other in found
        ):
            found.append(finding)
    return found


def _with_crashes(known: list[Finding], crashes: Iterable[Finding]) -> list[Finding]:
    """Adds the bot's crashes to the findings. A crash near a known finding is not added, but makes
    that finding an error."""
    found = list(known)
    for crash in crashes:
        causes = [
            (apart, number)
            for number, other in enumerate(found)
            if other.severity != "info"
            and (apart := dist(crash.position, other.position))
            < (AFTERMATH if other.distance < crash.distance else ONE_CAUSE)
        ]
        if not causes:
            found.append(crash)
        elif crash.severity == "error" and (cause := found[min(causes)[1]]).severity != "error":
            wording = f"{cause.wording}. The bot has to respawn there"
            found[min(causes)[1]] = replace(cause, severity="error", wording=wording)
    return found


def _in_order(course: TrackCourse, findings: list[Finding]) -> list[Finding]:
    """Measures the findings from the start line, and sorts them by that distance."""
    return sorted(course.ruler.tell(findings), key=lambda finding: finding.from_start)
