"""Works out the tilt that leans each control point into its bend."""

from itertools import pairwise
from math import ceil, floor, remainder, tau

import numpy as np

from ...common import arrays
from ...common.arrays import Floats
from ...course.planning import MAX_ROLL_RATE
from ...course.route import choices
from ...course.strategy import Strategy
from ...course.track_course import TrackCourse
from ...sim.base.tuning import GRAVITY
from ...track.ribbon.ribbon import GAP, Ribbon
from ...track.ribbon.shape_checks import in_stunt

DEFAULT_LIMIT = np.radians(45)
STUNT_MARGIN, JUMP_MARGIN = 30.0, 80.0  # m before and after each that keep their tilt
REACH = 100.0  # m each way, at most, over which the road decides a point's tilt
STRAIGHT_WEIGHT = 0.02  # of a straight, where a bend that needs the full limit weighs 1
MEAN_ROLL_RATE = MAX_ROLL_RATE / 1.5  # rad/s; the peak between two points is 1.5 times the mean
OFF_ROUTE_PACE = 0.7  # of top speed, on roads that no bot drives


def racing_speeds(course: TrackCourse) -> list[Floats]:
    """Returns, for each path, the speed at which a bot plans to drive each of its spans."""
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
    """Returns the tilt that best cancels sideways force at each control point, in track space.

    One tilt serves a stretch of road, so the tightest part of that stretch weighs most.
    """
    center = ribbon.center
    lean = _untilted_lean(ribbon)
    tilt = (center.tilt + lean)[:-1]
    cos, sin, load = np.cos(tilt), np.sin(tilt), np.square(speeds) / ribbon.step
    sideways = load * (ribbon.bend * cos + ribbon.pitch * sin)  # were the road level
    downward = load * np.maximum(ribbon.pitch * cos - ribbon.bend * sin, 0.0) + GRAVITY
    wanted = np.clip(np.arctan2(sideways, downward), -limit, limit)
    influence = (np.abs(wanted) + STRAIGHT_WEIGHT * limit + arrays.TINY) * ribbon.step

    places = ribbon.distances(center.control_stations)
    apart = np.abs(np.diff(places, append=places[0]))
    if ribbon.closed:
        apart = np.diff(places, append=places[0]) % ribbon.length
    ahead, behind = apart.clip(1.0, REACH), np.roll(apart, 1).clip(1.0, REACH)
    if center.backward:
        ahead, behind = behind, ahead
    share = np.linspace(-1, 1, 41)[1:-1]
    distances = places[:, None] + share * np.where(share < 0, behind[:, None], ahead[:, None])
    distances = distances % ribbon.length if ribbon.closed else distances
    spans = (ribbon.distance.searchsorted(distances) - 1).clip(0, len(tilt) - 1)
    weights = influence[spans] * (1 - np.abs(share))
    tilts = (weights * wanted[spans]).sum(axis=1) / weights.sum(axis=1)
    tilts -= np.interp(places, ribbon.distance, lean)
    return -tilts if center.backward else tilts


def _untilted_lean(ribbon: Ribbon) -> Floats:
    """Returns how far Blender's frame leans each row before tilt is added. It is zero in a stunt,
    which is banked from its own frame."""
    if ribbon.center.shown_roll is None:
        return np.zeros(len(ribbon))
    lean = np.arctan2(-ribbon.binormal[:, 2], ribbon.up[:, 2]) - ribbon.center.tilt
    stunts = in_stunt(ribbon)
    return np.where(np.append(stunts, stunts[-1]), 0.0, arrays.wrap_angle(lean))


def eased(ribbon: Ribbon, speeds: Floats, ideal: Floats, kept: arrays.Bools) -> Floats:
    """Returns tilts near the ideal ones that roll the road no faster than a car can follow. The
    `kept` points keep their present tilts."""
    center, count = ribbon.center, len(ideal)
    times = np.append(0.0, np.cumsum(ribbon.step / speeds))
    places = ribbon.distances(center.control_stations)
    arrivals = np.interp(places, ribbon.distance, times)
    present = np.interp(places, ribbon.distance, center.tilt) * (-1 if center.backward else 1)
    tilts = np.where(kept, present, ideal)
    order = [*range(count)] * (1 + ribbon.closed)

    def swept(start: Floats, points: list[int]) -> Floats:
        found = start.copy()
        for last, point in pairwise(points):
            apart = arrivals[point] - arrivals[last]
            most = MEAN_ROLL_RATE * abs(remainder(apart, times[-1]) if ribbon.closed else apart)
            roll = remainder(found[point] - found[last], tau)
            if not kept[point]:
                found[point] += min(max(roll, -most), most) - roll
        return found

    # One sweep would bank late or early. The mean of two may still be too far from a kept point.
    mean = (swept(tilts, order) + swept(tilts, order[::-1])) / 2
    return swept(swept(mean, order), order[::-1])


def banked(tilts: Floats, ideal: Floats) -> Floats:
    """Returns the ideal tilts plus the whole turns that the present `tilts` have."""
    return tilts - arrays.wrap_angle(tilts) + ideal


def kept_points(course: TrackCourse, ribbon: Ribbon, is_nurbs: bool = False) -> arrays.Bools:
    """Flags each control point whose tilt shapes road that banking would spoil: the grid, a
    junction, a crossing, a stunt or a jump."""
    is_kept = (ribbon.junction[:-1] > 0) | _widened(ribbon, in_stunt(ribbon), STUNT_MARGIN)
    is_kept |= _widened(ribbon, ribbon.profile_index == GAP, JUMP_MARGIN)
    if ribbon is course.track.main:
        slots = [course.road.main.row_at(distance) for distance, _ in course.markers.grid]
        is_kept |= np.isin(np.arange(len(is_kept)), slots)
    center = ribbon.center
    segments = np.unique(center.joint_rows.searchsorted(np.flatnonzero(is_kept), "right") - 1)
    kept, reach = np.full(center.control_count, False), int(is_nurbs)
    for start, end in center.parameters[~segments if center.backward else segments].round(6):
        points = np.arange(floor(start) - reach, ceil(end) + reach + 1)
        kept.put(points, True, mode="wrap" if center.closed else "clip")
    return kept


def _widened(ribbon: Ribbon, spans: arrays.Bools, meters: float) -> arrays.Bools:
    """The spans that are marked, and those within so many meters of them."""
    center, runs = ribbon.center, arrays.runs(spans, ribbon.closed)
    return spans | center.spans_in(center.widened(*run, meters, meters) for run in runs)
