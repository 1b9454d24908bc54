"""What the author should know about a ribbon's shape."""

from collections.abc import Iterator

import numpy as np

from ...common.arrays import Bools, Floats, runs
from ...common.findings import Finding, Severity
from .ribbon import Ribbon
from .rows import JUNCTION

KINK_RADIUS = 1.0  # m; the narrowest road still folds below this
NOTABLE_TRIM = 0.05  # m
ONE_PLACE = 20.0  # m; flagged rows this close together are one problem
LONG_INVERSION = 150.0  # m; the top of a loop is shorter


def shape_findings(ribbon: Ribbon) -> list[Finding]:
    sharpness = (ribbon.bend**2 + ribbon.pitch**2) / ribbon.step**2
    kinked = sharpness > 1 / KINK_RADIUS**2
    problems = [
        finding_at(ribbon, row, "error", "kink", "The curve has a kink at {at}, too sharp to drive")
        for row, _ in _worst_rows(ribbon, kinked, sharpness)
    ]
    trim = (ribbon.width - ribbon.reach[:, 0] - ribbon.reach[:, 1])[:-1]
    trim *= ribbon.table[:-1, JUNCTION] == 0  # a branch narrows there for another reason
    for row, rows in _worst_rows(ribbon, trim > NOTABLE_TRIM, trim):
        if not kinked[rows].any():
            message = (
                f"The corner at {{at}} is too tight for a road {ribbon.width[row]:,.1f} m wide; "
                f"its inner edge is trimmed by {trim[row]:,.1f} m"
            )
            problems.append(finding_at(ribbon, row, "warning", "fold", message))
    for start, stop in runs(ribbon.turned_over[:-1] & (ribbon.up[:-1, 2] < -0.5), ribbon.closed):
        length = np.take(ribbon.step, np.arange(start, stop), mode="wrap").sum()
        if length > LONG_INVERSION or (stop == len(ribbon) - 1 and not ribbon.closed):
            message = (
                f"The road is upside down for {length:,.0f} m from {{at}}; "
                "tilt its points by 180° to turn it over"
            )
            problems.append(finding_at(ribbon, start, "info", "inverted", message))
    return sorted(problems, key=lambda problem: problem.distance)


def finding_at(
    ribbon: Ribbon,
    row: int,
    severity: Severity,
    code: str,
    message: str,
    value: float | None = None,
    limit: float | None = None,
) -> Finding:
    """`{at}` in the message stands for the distance."""
    distance = float(ribbon.distance[row])
    x, y, z = ribbon.position[row].tolist()
    message = message.format(at=f"{distance:,.0f} m")
    return Finding(severity, code, ribbon.number, distance, (x, y, z), message, value, limit)


def _worst_rows(ribbon: Ribbon, flagged: Bools, badness: Floats) -> Iterator[tuple[int, list[int]]]:
    rows = np.flatnonzero(flagged)
    if not len(rows):
        return
    distance = ribbon.distance[rows]
    places = np.split(rows, np.flatnonzero(np.diff(distance) > ONE_PLACE) + 1)
    if ribbon.closed and len(places) > 1 and distance[0] + ribbon.length - distance[-1] < ONE_PLACE:
        places[0] = np.concatenate([places.pop(), places[0]])
    for place in places:
        yield int(place[badness[place].argmax()]), place.tolist()
