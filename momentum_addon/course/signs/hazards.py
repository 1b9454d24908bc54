"""Finds what a driver must be warned of along one way, and how long before.

Every drive starts with this, so it works on a few samples a second and without a racing line, which
would cost more than the rest of the course.
"""

from dataclasses import replace
from enum import IntEnum
from math import ceil, sqrt
from typing import NamedTuple

import numpy as np

from ...common import arrays
from ...common.arrays import Bools, Floats
from ...sim.base.tuning import BOOST, BOOST_TIME, MAX_PACE, Tuning, VehicleKind
from ...sim.road.plans import MIN_SPEED
from ..planning import BRAKING, grip_speeds

HARD = 0.8  # of the speed that it arrives with, under which a corner is hard
REACTION = 1.2  # s from a corner's first sign to the last moment to brake
LINING_UP = 2.0  # s from a gap's first sign to its lip
SWUNG = 1.25  # times top speed, at which a car may come out of a swing
CORNER = 12  # samples within which one limit on speed and the next are of one corner
REACHES = (1, 2, 3, 4, 6, 8, 11, 15, 20, 27)  # samples each way, over which a line may cut a bend


class SignKind(IntEnum):
    LEFT = 0
    RIGHT = 1
    GAP = 2
    HOOK_GAP = 3  # no jump clears it, and an anchor is in range


class Samples(NamedTuple):
    """The road at even steps. Each value is for the step that follows."""

    turn: Floats  # rad to the right
    room: Floats  # m that a driver uses to either side of the center line
    solid: Bools
    boosts: Bools  # a pad is there
    in_range: Bools  # of an anchor
    grip: Floats  # of a strip
    surge: Floats  # m/s² that a strip adds


class Hazard(NamedTuple):
    kind: SignKind
    first: int  # the sample at which its signs begin
    place: int  # of a gap's lip, or of where a corner becomes hard


def corner_limits(way: Samples, step: float, tuning: Tuning) -> Floats:
    """The most speed at each sample on the straightest line (m/s): one row for bends to the left,
    and one for those to the right.

    Over some length each way, the road strays so far from straight. A line can take up twice the
    room of that, and the rest is the least that it must bend.
    """
    most, count = REACHES[-1], len(way.turn)
    aside = np.pad(way.turn, most + 1).cumsum().cumsum() * step
    least = np.zeros((2, count))
    sides = np.array([[-1.0], [1.0]])
    for reach in REACHES:
        before, here, after = (aside[most + by :][:count] for by in (-reach, 0, reach))
        strays = sides * (before - 2 * here + after)
        least = np.maximum(least, (strays - 4 * way.room) / (reach * step) ** 2)
    curvature = np.minimum(least, np.maximum(sides * way.turn / step, 0.0))
    unaided = replace(tuning, air_brake=0.0)  # corners that take an air brake need warning of too
    return grip_speeds(curvature, unaided, way.grip)


def arrival_speeds(
    way: Samples, limits: Floats, step: float, tuning: Tuning, speed: float, use_hook: bool
) -> Floats:
    """Returns the highest speed that a car can have at each sample, if it has `speed` at the
    first."""
    speeds, boost = [], 0.0
    fades = tuning.handling is VehicleKind.HOVER
    columns = limits.min(axis=0), way.boosts, way.in_range & use_hook, way.surge
    for limit, boosts, can_swing, surge in zip(
        *(column.tolist() for column in columns), strict=True
    ):
        speeds.append(speed)
        boost = BOOST_TIME if boosts else boost - step / speed
        is_steady = not fades and speed < tuning.top_speed
        push = tuning.acceleration if is_steady else tuning.thrust_at(speed, 1.0)
        push += surge * (speed < MAX_PACE * tuning.top_speed)
        if speed > limit and can_swing:
            push = BOOST * (speed < SWUNG * tuning.top_speed)
        elif speed > limit:
            speed, boost = limit, 0.0
        speed = sqrt(max(speed * speed + 2 * (push + BOOST * (boost > 0)) * step, MIN_SPEED**2))
    return np.array(speeds)


def hard_corners(
    limits: Floats, speeds: Floats, grip: Floats, step: float, tuning: Tuning
) -> list[Hazard]:
    """Finds the corners that need braking. A bend that tightens markedly again counts as a second
    corner."""
    found = []
    braking = 2 * BRAKING * tuning.deceleration * step  # m²/s² for each sample
    for kind, own in zip((SignKind.LEFT, SignKind.RIGHT), limits, strict=True):
        slows = np.convolve(own < speeds, np.ones(CORNER))[: len(own)] > 0
        for place, stop in arrays.runs(slows):
            speed = speeds[place]
            while (is_hard := own[place:stop] < HARD * speed).any():
                place += int(is_hard.argmax())
                corner = own[place : place + CORNER]
                needed = ((speed**2 - corner**2) / braking - np.arange(len(corner))).max()
                first = seconds_before(_braking_from(place, needed, grip), REACTION, speeds, step)
                found.append(Hazard(kind, first, place))
                speed = corner.min()
    return found


def _braking_from(place: int, needed: float, grip: Floats) -> int:
    """Returns the sample at which to start braking for `place`, if that takes `needed` samples on
    bare road."""
    sample = place - min(ceil(needed), 0)
    while sample > 0 and needed > 0:
        sample -= 1
        needed -= grip[sample]
    return sample


def seconds_before(sample: int, seconds: float, speeds: Floats, step: float) -> int:
    while sample > 0 and seconds > 0:
        sample -= 1
        seconds -= step / speeds[sample]
    return sample
