"""Finds anchors that gain time, by trying them in the simulation."""

from collections.abc import Callable, Iterator
from math import inf
from typing import NamedTuple

import numpy as np

from ...common.arrays import Bools
from ...common.work import to_the_end
from ...sim.base.vec import Vec
from ...track.meetings.junctions import Branch
from ..passes import passes_by, roped
from ..route import Spans, TrackRoute, choices, route_by
from ..strategy import Strategy
from ..swings import SwungLap, Trial
from ..track_course import TrackCourse
from .gains import TimedLap, gains_of, timed
from .sites import Bend, bends_of, sites_for

SITES_TRIED = 3  # for one bend, at most
WORTHWHILE = 0.25  # s


class FoundAnchor(NamedTuple):
    position: Vec
    gain: float  # s; infinite if the bot has to respawn without it


def find_anchors(
    course: TrackCourse, chosen: Callable[[Spans], Bools] | None = None
) -> Iterator[tuple[float, FoundAnchor | None]]:
    """Adds anchors to the course where they make the bot's lap faster, at bends that have a
    `chosen` span and no swing yet. It yields the share done, with each new anchor or None."""
    ways: list[tuple[Branch, ...]] = [(), *((branch,) for branch in choices(course))]
    work = [(way, bends) for way in ways if (bends := _bends_by(course, way, chosen))]
    for number, (way, bends) in enumerate(work):
        lap = timed(Strategy(course).along(way))
        share, left = number / len(work), 1 / len(work)
        # New swings change the speeds at the other bends, which are then worth another try.
        while True:
            swung, sites, left = SwungLap(lap.schedule), [], left / 2
            for bend in bends:
                if trial := _best_trial(swung, bend):
                    swung.adopt(trial)
                    course.add_anchor(trial.swing.anchor)
                    sites.append(trial.swing.anchor)
                share += left / len(bends)
                yield share, None
            lap, found = _proven(sites, lap, way)
            if not found:
                break
            yield from ((share, anchor) for anchor in found)


def _proven(
    sites: list[Vec], before: TimedLap, way: tuple[Branch, ...]
) -> tuple[TimedLap, list[FoundAnchor]]:
    """Times a whole lap with the course's newest anchors, at `sites`, and removes those that gain
    too little."""
    course = before.schedule.route.course
    while sites:
        after = timed(Strategy(course).along(way))
        found = list(map(FoundAnchor, sites, gains_of(sites, before, after)))
        kept = [anchor.position for anchor in found if anchor.gain >= WORTHWHILE]
        if kept == sites:
            return after, found
        for _ in sites:
            course.remove_last_anchor()
        for site in (sites := kept):
            course.add_anchor(site)
    return before, []


def _bends_by(
    course: TrackCourse, way: tuple[Branch, ...], chosen: Callable[[Spans], Bools] | None
) -> list[Bend]:
    """Lists the bends of the main line or, if `way` has a branch, of that branch alone."""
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
