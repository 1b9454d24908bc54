"""Saying where on a track a finding is."""

from collections.abc import Iterator

import numpy as np

from ...common import arrays
from ...common.findings import Finding, Severity
from ...course.route import Route
from ...sim.road.path import Path
from ...track.build import Track
from ...track.ribbon.shape_checks import finding_at

JOIN = 15  # spans each way within which flagged spans are one stretch


def named(path: Path) -> str:
    return f"Spline {path.ribbon.spline + 1}"


def finding(path: Path, row: int, severity: Severity, code: str, message: str) -> Finding:
    """`{at}` in the message stands for the distance."""
    prefix = f"{named(path)}: " if path.number else ""
    return finding_at(path.ribbon, row, severity, code, prefix + message)


def path_of(track: Track, problem: Finding) -> int:
    """The path that a finding's distance is measured along."""
    at = np.array([problem.distance])
    places = np.array([path.at(path.stations(at)).position[0] for path in track.paths])
    return int(arrays.norm(places - problem.position).argmin())


def stretches(route: Route, flagged: arrays.Bools) -> Iterator[arrays.Ints]:
    """The spans of each stretch that is flagged, with a margin."""
    near = np.full(len(route), False)
    near[route.around(np.flatnonzero(flagged)[:, None] + np.arange(-JOIN, JOIN + 1))] = True
    for start, stop in arrays.runs(near, route.closed):
        yield route.around(np.arange(start, stop))
