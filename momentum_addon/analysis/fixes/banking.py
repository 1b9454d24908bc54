"""Works out the tilt that leans each control point into its bend."""

import numpy as np

from ...common import arrays
from ...common.arrays import Floats
from ...course.route import choices
from ...course.strategy import Strategy
from ...course.track_course import TrackCourse
from ...sim.base.tuning import GRAVITY
from ...track.ribbon.ribbon import Ribbon

DEFAULT_LIMIT = np.radians(45)
STUNT = np.radians(85)  # tilt from which a point is part of a wall ride or a roll
REACH = 100.0  # m each way at most that a point answers for
STRAIGHT_SAY = 0.02  # what a straight counts for, against a bend that needs the whole limit
OFF_ROUTE_PACE = 0.7  # of top speed, on roads that no bot drives


def racing_speeds(course: TrackCourse) -> list[Floats]:
    """In each span of each path."""
    speeds = [
        np.full(path.spans, OFF_ROUTE_PACE * course.tuning.top_speed) for path in course.road.paths
    ]
    strategy = Strategy(course, use_hook=False)
    for branches in (*((branch,) for branch in choices(course)), ()):
        schedule = strategy.along(branches)
        for (path, row), speed in zip(schedule.route.places, schedule.speeds, strict=True):
            speeds[path.number][row] = speed
    return speeds


def ideal_tilts(ribbon: Ribbon, speeds: Floats | float, limit: float) -> Floats:
    """For each control point of the ribbon's spline, in track space.

    Tilt is one number for a stretch of road, so the tightest part of the stretch has most say.
    """
    centre = ribbon.centre
    tilt = centre.tilt[:-1]
    cos, sin, load = np.cos(tilt), np.sin(tilt), np.square(speeds) / ribbon.step
    sideways = load * (ribbon.bend * cos + ribbon.pitch * sin)  # were the road not tilted
    downward = load * np.maximum(ribbon.pitch * cos - ribbon.bend * sin, 0.0) + GRAVITY
    wanted = np.clip(np.arctan2(sideways, downward), -limit, limit)
    say = (np.abs(wanted) + STRAIGHT_SAY * limit + arrays.TINY) * ribbon.step

    count = centre.control_count
    places = ribbon.distances(centre.stations(np.arange(float(count))))
    apart = np.abs(np.diff(places, append=places[0]))
    if ribbon.closed:
        apart = np.diff(places, append=places[0]) % ribbon.length
    ahead, behind = apart.clip(1.0, REACH), np.roll(apart, 1).clip(1.0, REACH)
    if centre.backward:
        ahead, behind = behind, ahead
    share = np.linspace(-1, 1, 41)[1:-1]
    distances = places[:, None] + share * np.where(share < 0, behind[:, None], ahead[:, None])
    distances = distances % ribbon.length if ribbon.closed else distances
    spans = (ribbon.distance.searchsorted(distances) - 1).clip(0, len(tilt) - 1)
    weights = say[spans] * (1 - np.abs(share))
    tilts = (weights * wanted[spans]).sum(axis=1) / weights.sum(axis=1)
    return -tilts if centre.backward else tilts


def banked(tilts: Floats, ideal: Floats) -> Floats:
    """The ideal tilts, with the whole turns that the present ones have."""
    return tilts - arrays.wrap_angle(tilts) + ideal


def is_stunt(tilts: Floats) -> arrays.Bools:
    """Points of a wall ride or a barrel roll, and those that lead into a whole turn."""
    turns = np.round(tilts / (2 * np.pi))
    rolling = np.diff(turns) != 0
    return (
        (np.abs(arrays.wrap_angle(tilts)) > STUNT)
        | np.append(rolling, False)
        | np.append(False, rolling)
    )
