"""What the author should know about a ribbon's shape."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ...common.arrays import Bools, Floats, Ints, runs
from ...common.findings import Finding, Severity, clusters
from .ribbon import Ribbon
from .rows import Rows

KINK_RADIUS = 1.0  # m; the narrowest road still folds below this
NOTABLE_TRIM = 0.05  # m
ONE_PLACE = 20.0  # m; flagged rows this close together are one finding
LONG_INVERSION = 150.0  # m
WIDEST_LOOP = 1000.0  # m of radius
LEANING = np.radians(8)  # from level
STUNT = np.radians(75)  # a stretch that leans so far is a roll, a loop or a wall ride


def shape_findings(ribbon: Ribbon) -> list[Finding]:
    in_order = sorted([*_corners(ribbon), *_inversions(ribbon)], key=lambda found: found.distance)
    return [with_its_spline(ribbon, found) for found in in_order]


def in_stunt(ribbon: Ribbon) -> Bools:
    """For each span, whether it is part of a stunt, or of the way into or out of one."""
    upright = ribbon.up[:-1, 2]
    found = np.full(len(upright), False)
    for start, stop in runs(upright < np.cos(LEANING), ribbon.closed):
        own = np.arange(start, stop) % len(upright)
        found[own] = upright[own].min() < np.cos(STUNT)
    return found


def named(ribbon: Ribbon) -> str:
    return f"Spline {ribbon.spline + 1}"


def with_its_spline(ribbon: Ribbon, found: Finding) -> Finding:
    """The finding, with its spline's name before its message unless it is on the main line."""
    return replace(found, wording=f"{named(ribbon)}: {found.wording}") if ribbon.number else found


def finding_at(
    ribbon: Ribbon,
    row: int,
    severity: Severity,
    code: str,
    message: str,
    value: float | None = None,
    limit: float | None = None,
) -> Finding:
    """A finding at a row of the ribbon. `{at}` in the message stands for the distance."""
    rows = np.array([row]) % len(ribbon)
    distance = float(ribbon.center.distances(rows)[0])
    x, y, z = ribbon.taken(rows).position[0].tolist()
    return Finding(severity, code, ribbon.number, distance, (x, y, z), message, value, limit)


def _corners(ribbon: Ribbon) -> Iterator[Finding]:
    spans = ribbon.flagged(_is_too_sharp)
    if not len(spans):
        return
    rows, distance = ribbon.taken(np.append(spans, spans[-1] + 1)), ribbon.center.distances(spans)
    curvature, trim = _curvature(rows), _trim(rows)
    kinked = curvature > 1 / KINK_RADIUS

    def places(flagged: Bools, badness: Floats) -> Iterator[tuple[int, Ints]]:
        own = np.flatnonzero(flagged)
        for group in clusters(distance[own], ONE_PLACE, ribbon.length if ribbon.closed else None):
            yield own[group][badness[own[group]].argmax()], own[group]

    for worst, _ in places(kinked, curvature):
        message = "The curve has a kink at {at}, too sharp to drive"
        radius = float(1 / curvature[worst])
        yield finding_at(ribbon, spans[worst], "error", "kink", message, radius, KINK_RADIUS)
    for worst, group in places(trim > NOTABLE_TRIM, trim):
        if not kinked[group].any():
            most = float(trim[worst])
            message = (
                f"The corner at {{at}} is too tight for a road {rows.width[worst]:,.1f} m wide; "
                f"its inner edge is trimmed by {most:,.1f} m"
            )
            yield finding_at(ribbon, spans[worst], "warning", "fold", message, most, NOTABLE_TRIM)


def _inversions(ribbon: Ribbon) -> Iterator[Finding]:
    spans = ribbon.center.spans
    for start, stop in ribbon.runs(_is_inverted):
        ends = ribbon.center.distances(np.array([start, min(stop, spans), max(stop - spans, 0)]))
        length = float(ends[1] - ends[0] + ends[2])
        is_long = length > LONG_INVERSION and not _is_top_of_loop(ribbon.excerpt(start, stop))
        if is_long or (stop == spans and not ribbon.closed):
            message = (
                f"The road is upside down for {length:,.0f} m from {{at}}; "
                "tilt its points by 180° to turn it over"
            )
            limit = LONG_INVERSION if length > LONG_INVERSION else None
            yield finding_at(ribbon, start, "info", "inverted", message, length, limit)


def _is_top_of_loop(rows: Rows) -> bool:
    return bool((rows.pitch * WIDEST_LOOP > rows.step).all())


def _curvature(rows: Rows) -> Floats:
    return np.sqrt(rows.bend**2 + rows.pitch**2) / rows.step


def _trim(rows: Rows) -> Floats:
    """Meters of width that each span has lost. A junction narrows a branch for another reason."""
    left, right = rows.reach.T
    return ((rows.width - left - right) * (rows.junction == 0))[:-1]


def _is_too_sharp(rows: Rows) -> Bools:
    return (_curvature(rows) > 1 / KINK_RADIUS) | (_trim(rows) > NOTABLE_TRIM)


def _is_inverted(rows: Rows) -> Bools:
    """For each span, whether a climb has left the level road upside down."""
    return (rows.roll[:-1] == np.pi) & (rows.up[:-1, 2] < -0.5)
