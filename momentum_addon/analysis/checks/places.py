"""Saying where on a track a finding is."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ...common.arrays import Bools, Ints
from ...common.findings import Finding, Severity, clusters
from ...course.route import TrackRoute
from ...track.ribbon.ribbon import Ribbon
from ...track.ribbon.shape_checks import finding_at, named, with_its_spline

MARGIN = 15  # spans round a flagged stretch; two whose margins touch are one


def finding(
    place: tuple[Ribbon, int],
    severity: Severity,
    code: str,
    message: str,
    value: float | None = None,
    limit: float | None = None,
    others: tuple[tuple[int, float], ...] = (),
) -> Finding:
    """Makes a finding at a row of a ribbon. `message` is its `wording`."""
    ribbon, row = place
    found = finding_at(ribbon, row, severity, code, message, value, limit)
    return with_its_spline(ribbon, replace(found, others=others))


def other_road(ribbon: Ribbon) -> str:
    """Names the second road in a finding's message."""
    return f"{named(ribbon).lower() if ribbon.number else 'the road'} at {{there}}"


def stretches(route: TrackRoute, flagged: Bools) -> Iterator[Ints]:
    """Yields the spans of each flagged stretch, with a margin at each end."""
    spans, count = np.flatnonzero(flagged), len(route)
    for group in clusters(spans, 2 * MARGIN + 1, count * route.closed):
        first, last = spans[group[[0, -1]]]
        near = np.arange(first - MARGIN, first + (last - first) % count + MARGIN + 1)
        yield near[:count] % count if route.closed else near[(near >= 0) & (near < count)]
