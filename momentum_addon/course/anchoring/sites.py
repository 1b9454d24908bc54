"""Where anchors would suit a route's bends, worked out without driving it."""

from typing import NamedTuple

import numpy as np

from ...common import arrays
from ...common.arrays import Floats, Ints
from ...sim.base.tuning import GRAVITY, Tuning
from ...sim.base.vec import Vec
from ...track.build import Track
from ..passes import MAX_SWING, MIN_SWING, bearings
from ..route import Spans, TrackRoute, route_by
from ..track_course import TrackCourse

SLOWING = 1.15  # times top speed; a bend that grip alone takes as fast needs no rope
MIN_BEND = 0.35  # rad
SMOOTHING = 15  # spans each way
PLACES = 15  # along a bend, that an anchor is tried abeam of
ROPES = np.array([0.6, 0.75, 0.9, 1.0, 1.15])  # of the bend's radius there, or of the longest rope
LONGEST = 0.9  # of the hook's range
HEIGHT = 0.08  # m over the road for each meter of rope: clear of the walls, and little lift
CLEARANCE = 8.0  # m from the edge of any road
DISTINCT = 12.0  # m between two sites that are both worth a trial
BIG_BEND = 1.1  # rad
OPENING = 550  # spans
SPACING = 300  # spans
MARGIN = 40  # spans round a bend into which a swing may run


class Bend(NamedTuple):
    """The spans of one bend of a route. `stop` may lie past the route's end."""

    start: int
    stop: int


def bends_of(route: TrackRoute) -> list[Bend]:
    """Lists, in order, the bends that would slow a car coming off a swing or a pad."""
    rows, tuning = route.rows, route.course.tuning
    curvature = _smoothed(route, rows.bend / rows.step, np.arange(len(route)))
    least = tuning.grip * GRAVITY / (SLOWING * tuning.top_speed) ** 2
    found = [
        Bend(start, min(stop, start + round(MAX_SWING * len(route))))
        for side in (1, -1)
        for start, stop in arrays.runs(
            (side * curvature > least) & ~rows.pipe & ~rows.half_pipe, route.closed
        )
    ]
    return sorted(b for b in found if _turn(route, b) > MIN_BEND)


def likely_anchors(track: Track) -> list[Vec]:
    """Places anchors on a random track, where trials would be too slow: one soon after the start,
    and one at each big bend that is not too near the last."""
    route = route_by(TrackCourse(track, Tuning()))
    bends, anchors, free_from = bends_of(route), [], 0
    early = [bend for bend in bends if bend.start < OPENING]
    for bend in sorted(early, key=lambda bend: -_turn(route, bend)):
        if anchors := sites_for(route, bend, 1, MIN_SWING):
            free_from = bend.stop + SPACING
            break
    for bend in bends:
        if bend.start >= free_from and (sites := sites_for(route, bend, 1, BIG_BEND)):
            anchors, free_from = anchors + sites, bend.stop + SPACING
    return anchors


def sites_for(route: TrackRoute, bend: Bend, count: int, least: float = MIN_BEND) -> list[Vec]:
    """Proposes up to `count` anchors for a bend, the most promising first. Each could carry a car
    round `least` radians."""
    places = _candidates(route, route.around(np.linspace(*bend, PLACES + 2).astype(int)[1:-1]))
    spans = route.around(np.arange(bend.start - MARGIN, bend.stop + MARGIN))
    promise = _turn_carried(route, route.rows.taken(spans), places)
    sites: list[Floats] = []
    for index in np.argsort(-promise, kind="stable"):
        if len(sites) == count or promise[index] < least:
            break
        place = places[index]
        if all(arrays.norm(place - site) > DISTINCT for site in sites) and _is_clear(route, place):
            sites.append(place)
    return [(x, y, z) for x, y, z in np.round(sites, 2).reshape(-1, 3).tolist()]


def _turn(route: TrackRoute, bend: Bend) -> float:
    return abs(float(route.rows.bend[route.around(np.arange(*bend))].sum()))


def _smoothed(route: TrackRoute, values: Floats, spans: Ints) -> Floats:
    return values[route.around(spans[:, None] + np.arange(-SMOOTHING, SMOOTHING + 1))].mean(axis=1)


def _candidates(route: TrackRoute, spans: Ints) -> Floats:
    """Returns places for an anchor, from each of these spans toward the center of the bend but
    never under the deck."""
    whole, rows = route.rows, route.rows.taken(spans)
    bend, dip = (_smoothed(route, angle, spans) / rows.step for angle in (whole.bend, whole.pitch))
    up = arrays.cross(rows.binormal, rows.forward)
    inward = bend[:, None] * rows.binormal + dip.clip(0)[:, None] * up
    radius = 1 / (arrays.norm(inward) + arrays.TINY)
    longest = LONGEST * route.course.tuning.hook_range
    ropes = (ROPES[:, None] * radius.clip(max=longest)).clip(max=longest)
    way = arrays.unit(arrays.unit(inward) + HEIGHT * up)
    return (rows.position + ropes[..., None] * way).reshape(-1, 3)


def _turn_carried(route: TrackRoute, rows: Spans, places: Floats) -> Floats:
    """For each place, the radians of the road's turn in the first stretch that a rope can follow.
    It is a little less for a rope that must be steered, so the center wins among equals."""
    _, ahead, follows = bearings(rows, places[:, None], route.course.tuning.hook_range)
    first = follows & ((np.diff(follows, prepend=False).cumsum(axis=1)) == 1)
    return (first * np.abs(rows.bend) * (1 - np.abs(ahead))).sum(axis=1)


def _is_clear(route: TrackRoute, place: Floats) -> bool:
    return all(
        (arrays.norm(path.position[::4] - place) - path.width[::4] / 2).min() > CLEARANCE
        for path in route.course.track.paths
    )
