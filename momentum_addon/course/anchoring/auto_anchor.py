"""Finds anchors that gain time, by trying them in the simulation."""

from collections.abc import Callable, Iterator
from math import inf
from typing import NamedTuple

import numpy as np

from ...common.arrays import Bools
from ...common.work import to_the_end
from ...sim.base.vec import Vec
from ...track.ribbon.junctions import Branch
from ..passes import passes_by, roped
from ..route import Spans, TrackRoute, choices, route_by
from ..strategy import Strategy
from ..swings import SwungLap, Trial
from ..track_course import TrackCourse
from .sites import Bend, bends_of, sites_for

SITES_TRIED = 3  # for one bend, at most
WORTHWHILE = 0.25  # s


class FoundAnchor(NamedTuple):
    position: Vec
    gain: float  # s; infinite if the bend cannot be driven without it


def find_anchors(
    course: TrackCourse, chosen: Callable[[Spans], Bools] | None = None
) -> Iterator[tuple[float, FoundAnchor | None]]:
    """For each bend that has a `chosen` span: the share of the work that is done, and an anchor
    if the bend has no swing yet and one gains time there. The course gets those anchors too."""
    ways: list[tuple[Branch, ...]] = [(), *((branch,) for branch in choices(course))]
    work = [(way, bend) for way in ways for bend in _bends_by(course, way, chosen)]
    lap, driven = None, None
    for done, (way, bend) in enumerate(work, 1):
        if lap is None or way != driven:
            lap, driven = SwungLap(Strategy(course).along(way)), way
        found = None
        if trial := _best_trial(lap, bend):
            lap.adopt(trial)
            course.add_anchor(trial.swing.anchor)
            found = FoundAnchor(trial.swing.anchor, trial.gain)
        yield done / len(work), found


def _bends_by(
    course: TrackCourse, way: tuple[Branch, ...], chosen: Callable[[Spans], Bools] | None
) -> list[Bend]:
    """Those of the main line, or those that a branch has to itself."""
    route = route_by(course, way)
    wanted = route.rows.path == (way[0].path if way else 0)
    if chosen:
        wanted &= chosen(route.rows)
    return [bend for bend in bends_of(route) if wanted[route.around(np.arange(*bend))].any()]


def _best_trial(lap: SwungLap, bend: Bend) -> Trial | None:
    route, best = lap.route, None
    if _is_swung(route, lap, bend):
        return None
    for site in sites_for(route, bend, SITES_TRIED):
        route.course.add_anchor(site)
        for swing in passes_by(route, site):
            start, stop = lap.near(swing.start, swing.stop, bend.start)
            if start < min(stop, bend.stop) and stop > bend.start:
                trial = to_the_end(lap.trying(swing))
                if trial and trial.gain > (best.gain if best else WORTHWHILE):
                    best = trial
        route.course.remove_last_anchor()
        if best and best.swing.speed == inf:
            break  # flat out, so a less promising site will do no better
    return best


def _is_swung(route: TrackRoute, lap: SwungLap, bend: Bend) -> bool:
    return bool(roped(route, lap.swings)[route.around(np.arange(*bend))].any())
