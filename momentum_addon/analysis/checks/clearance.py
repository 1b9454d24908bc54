"""Finds where one road runs through the space that a car needs on another."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby, product
from math import dist, inf
from typing import NamedTuple

import numpy as np

from ...common import arrays
from ...common.arrays import Floats, Ints
from ...common.findings import Finding, clusters
from ...course import obstacles
from ...course.track_course import TrackCourse
from ...sim.road.path import Path
from ...sim.road.profile import SLAB_THICKNESS
from ...track.meetings.decks import ON_DECK
from ...track.placing import surface
from ...track.profile.outline import FLAT_ROAD
from ...track.ribbon.ribbon import GAP, Ribbon
from .places import finding, other_road

TRACT = 12  # spans tested together, on a road of ordinary width
ACROSS = np.linspace(-1, 1, 13)
GRAZE = 0.3  # m that two roads side by side may share
ONE_PLACE = 30.0  # m within which clashes are one finding


class Tract(NamedTuple):
    path: Path
    ribbon: Ribbon
    spans: Ints
    middle: Floats
    radius: float  # of a ball that holds the road and its headroom


class Clash(NamedTuple):
    """A point at which two roads are too close. `number` is the path that comes first in the
    track."""

    number: int
    other_number: int
    distance: float
    other_distance: float
    headroom: float


def clearance_findings(course: TrackCourse, headroom: float) -> list[Finding]:
    # An open spline that joins nothing is reported as that, and not for lying on the road.
    joined = {0, *(branch.path for branch in course.track.branches)}
    paths = [path for path in course.road.paths if path.closed or path.number in joined]
    tracts = [tract for path in paths for tract in _tracts(path, course.ribbon_of(path), headroom)]
    clashes = [
        clash
        for first, second in _neighbors(tracts)
        for under, over in ((first, second), (second, first))
        for clash in _clashes(under, over, headroom)
        if not _is_marked(course, clash)
    ]
    return [_finding(course, group, headroom) for group in _grouped(course, clashes)]


def may_be_crossing(headroom: float) -> bool:
    """Whether two roads with this many meters between them are near enough in height to be marked
    as a crossing."""
    return headroom + SLAB_THICKNESS < ON_DECK


def _tracts(path: Path, ribbon: Ribbon, headroom: float) -> Iterator[Tract]:
    flat = obstacles.is_flat(ribbon, np.arange(path.spans))
    flat &= not any(blend.is_tunnel for blend in ribbon.profiles)
    stride = max(int(np.median(ribbon.width)) // (2 * TRACT), 1)
    for start, stop in arrays.runs(ribbon.profile_index != GAP):
        for first in range(start, stop, TRACT * stride):
            spans = np.arange(first, min(first + TRACT * stride, stop), stride)
            width = float(ribbon.width[spans].max())
            across = np.hypot(width / 2, headroom) if flat[spans].all() else width + headroom
            middle = ribbon.position[spans[len(spans) // 2]]
            yield Tract(
                path, ribbon, spans, middle, float(np.hypot(across, TRACT * stride / 2 + 1))
            )


def _neighbors(tracts: list[Tract]) -> Iterator[tuple[Tract, Tract]]:
    """Yields the pairs of tracts that are near in space, unless they are on one stretch or in one
    junction."""
    size = 2 * max((tract.radius for tract in tracts), default=1.0)
    cells: dict[tuple[int, ...], list[Tract]] = defaultdict(list)
    for tract in tracts:
        x, y, z = (tract.middle // size).astype(int).tolist()
        for cell in product((x - 1, x, x + 1), (y - 1, y, y + 1), (z - 1, z, z + 1)):
            for other in cells.get(cell, ()):
                reach = tract.radius + other.radius
                if dist(tract.middle, other.middle) < reach and not _joined(other, tract, reach):
                    yield other, tract
        cells[x, y, z].append(tract)


def _joined(first: Tract, second: Tract, reach: float) -> bool:
    path, other = first.path, second.path
    if path is other:
        start, stop = first.ribbon.distance[[first.spans[0], second.spans[0]]]
        apart = min(stop - start, path.length - stop + start) if path.closed else stop - start
        return bool(apart < 1.5 * reach)
    in_junction = second.ribbon.junction[second.spans].any() or any(
        other.beside[row] for row in second.spans.tolist()
    )
    return bool(in_junction) and any(path.beside[row] for row in first.spans.tolist())


def _clashes(under: Tract, over: Tract, headroom: float) -> Iterator[Clash]:
    points = surface(over.ribbon, over.spans, ACROSS)[0].reshape(-1, 3)
    distances = over.ribbon.distance[over.spans].repeat(len(ACROSS))
    ribbon, middle = under.ribbon, int(under.spans[len(under.spans) // 2])
    # The chord between two rows is within a meter of the road, so this test can be rough.
    offsets = points[:, None] - ribbon.position[under.spans]
    nearest = np.abs(arrays.dot(offsets, ribbon.forward[under.spans])).argmin(axis=1)
    offsets, rows = offsets[np.arange(len(points)), nearest], under.spans[nearest]
    height, width = arrays.dot(offsets, ribbon.up[rows]), ribbon.width[rows]
    around = headroom + 1 if under.path.has_outer_pipe else 0.0
    near = np.abs(arrays.dot(offsets, ribbon.binormal[rows])) < width / 2 + around
    near &= height > -1 - around - width * under.path.has_outer_pipe
    near &= np.abs(arrays.dot(offsets, ribbon.forward[rows])) < 1 + width / (2 * TRACT)
    near &= height < headroom + 1 + width * (ribbon.profiles != (FLAT_ROAD,))
    for point, distance in zip(points[near].tolist(), distances[near].tolist(), strict=True):
        contact = under.path.locate(tuple(point), middle)
        room = contact.height - SLAB_THICKNESS
        is_in_tunnel = -2 * SLAB_THICKNESS < under.path.roof_over(contact)[0] < inf
        is_low = is_in_tunnel or -2 * SLAB_THICKNESS < room < headroom
        if contact.solid and contact.wall_gap > GRAZE and is_low:
            room *= not is_in_tunnel
            ends = sorted([(under.path.number, contact.distance), (over.path.number, distance)])
            yield Clash(ends[0][0], ends[1][0], ends[0][1], ends[1][1], max(room, 0.0))


def _is_marked(course: TrackCourse, clash: Clash) -> bool:
    """Whether a clash lies in a marked crossing."""
    path, other = (course.road.paths[number] for number in clash[:2])
    ways = [link.way for link in other.crossed[other.row_at(clash.other_distance)]]
    return any(link.other_way in ways for link in path.crossed[path.row_at(clash.distance)])


def _grouped(course: TrackCourse, clashes: list[Clash]) -> list[list[Clash]]:
    """Groups the clashes by place. A place across the seam of a circuit is one group."""
    groups: list[list[Clash]] = []
    for _, alike in groupby(sorted(clashes), key=lambda clash: clash[:2]):
        own = list(alike)
        places = np.array([clash.distance for clash in own])
        groups += [[own[index] for index in group] for group in clusters(places, ONE_PLACE)]

    def ends(group: list[Clash]) -> Floats:
        ribbon = course.track.paths[group[0].number]
        return ribbon.at(ribbon.stations(np.array([c.distance for c in group]))).position

    kept: list[list[Clash]] = []
    for group in groups:
        here = ends(group)[[0, -1]]
        if not any(arrays.norm(ends(k)[:, None] - here).min() < ONE_PLACE / 3 for k in kept):
            kept.append(group)
    return kept


def _finding(course: TrackCourse, group: list[Clash], headroom: float) -> Finding:
    ribbon, other = (course.track.paths[number] for number in group[0][:2])
    middle = (group[0].distance + group[-1].distance) / 2
    there = min(group, key=lambda clash: abs(clash.distance - middle)).other_distance
    least = min(clash.headroom for clash in group)
    what = other_road(other)
    if least:
        message = f"The road at {{at}} crosses {what} with {least:.1f} m of headroom"
    else:
        message = f"The road at {{at}} runs through {what}"
    message += f"; they need {headroom:g} m between them"
    if may_be_crossing(least):
        message += ", or to be marked as a crossing"
    row = course.road.paths[ribbon.number].row_at(middle)
    others = ((other.number, there),)
    return finding((ribbon, row), "error", "clearance", message, least, headroom, others)
