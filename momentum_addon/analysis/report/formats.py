"""What a check found, as JSON and as CSV."""

import csv
import io
from collections.abc import Sequence
from dataclasses import asdict, dataclass

import numpy as np

from ...course.track_course import TrackCourse
from ...sim.base.vec import Vec, add
from ...sim.drivers.models import MODELS
from ..checks.check import Report
from ..checks.drivers import DriverLaps
from ..checks.telemetry import COLUMNS

FORMULA_STARTS = ("=", "+", "-", "@")
FINDING_FIELDS = ("severity", "code", "path", "distance", "from_start", "message", "value", "limit")


@dataclass(frozen=True, eq=False)
class Checked:
    """A track, the file that it is in, and its report."""

    file: str
    name: str
    origin: Vec  # of track space, in the world
    course: TrackCourse
    report: Report


def verdict(report: Report) -> str:
    count = len(report.findings)
    return f"{count} finding{'s' * (count > 1)}" if count else "No faults found"


def summary(report: Report) -> str:
    lap = report.lap
    if not lap.completed:
        return "lap not finished"
    return (
        f"lap {lap.time:.2f} s, top speed {lap.top_speed:.0f} m/s, "
        f"wall hits {lap.wall_hits}, respawns {lap.respawns}"
    )


def driver_summary(driver: DriverLaps) -> str:
    lap = "lap not finished" if driver.time is None else f"lap {driver.time:.2f} s"
    return f"{lap}, wall hits {mean(driver.wall_hits)}, respawns {mean(driver.respawns)}"


def mean(count: float) -> str:
    return f"{round(count, 1):g}"


def _drivers(report: Report) -> dict[str, object]:
    """Returns each modeled driver's figures. On a track that cannot be driven, the time is None and
    the counts are zero."""
    found = {model.name: (None, 0.0, 0.0) for model in MODELS} | {
        driver.name: (driver.time, driver.wall_hits, driver.respawns) for driver in report.drivers
    }
    names = ("time", "wall_hits", "respawns")
    return {name: dict(zip(names, figures, strict=True)) for name, figures in found.items()}


def json_entry(checked: Checked) -> dict[str, object]:
    track, report = checked.course.track, checked.report
    return {
        "file": checked.file,
        "name": checked.name,
        "length": track.main.length,
        "lap": asdict(report.lap),
        "drivers": _drivers(report),
        "sectors": report.sectors,
        "predicted_time": report.line.standing_time if report.line else None,
        "findings": [
            {name: getattr(found, name) for name in FINDING_FIELDS}
            | {"position": add(checked.origin, found.position)}
            for found in report.findings
        ],
    }


def telemetry_csv(results: Sequence[Checked]) -> str:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(["file", "track", *COLUMNS])
    for checked in results:
        table = checked.report.telemetry.table.copy()
        table[:, COLUMNS.index("x_m") :][:, :3] += checked.origin
        names = [_not_a_formula(checked.file), _not_a_formula(checked.name)]
        writer.writerows(
            [*names, *(f"{v:.10g}" for v in row)] for row in (np.round(table, 3) + 0.0).tolist()
        )
    return text.getvalue()


def _not_a_formula(text: str) -> str:
    """Puts an apostrophe before text that a spreadsheet would otherwise run as a formula."""
    is_formula = text.startswith(("\t", "\r", "\n")) or text.lstrip().startswith(FORMULA_STARTS)
    return f"'{text}" if is_formula else text
