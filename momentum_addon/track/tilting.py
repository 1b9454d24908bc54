"""Finds the tilts that give a changed curve the up that its road had before.

Under Parallel Transport and As the Curve, a change anywhere rolls the road everywhere.
"""

from collections.abc import Callable, Iterable, Sequence
from math import remainder, tau
from typing import NamedTuple

import numpy as np

from ..common.arrays import Floats, Ints, cross, dot, norm, segment_share, unit, wrap_angle
from .build import Track
from .curve.center import Center
from .ribbon.ribbon import Ribbon
from .ribbon.rows import Rows
from .ribbon.settings import Section
from .ribbon.zones import section_rows

KEPT = 0.5  # m from the old center line within which a place was kept
SAME_HEADING = np.cos(np.radians(20))
SETTLED = 1e-5  # rad
MAX_PASSES = 12  # a Bezier spline's tilts need one; a NURBS only leans toward each point's
HEADING_WEIGHT = 10.0  # m² of distance that a right angle between two roads counts as
APART = 2.0  # m; places that are further apart are not neighbors on one road
ROWS_AT_ONCE = 256


class Ups(NamedTuple):
    """Which way is up at places along some road, about a meter apart, in track space."""

    position: Floats
    forward: Floats  # either way along the road
    up: Floats

    @classmethod
    def of(cls, roads: Iterable["Rows | Ups"]) -> "Ups":
        """All the places of several roads, such as a track's paths."""
        parts = [(road.position, road.forward, road.up) for road in roads]
        return cls(*(np.vstack(columns) for columns in zip(*parts, strict=True)))

    def reversed(self) -> "Ups":
        return Ups(self.position[::-1], -self.forward[::-1], self.up[::-1])

    def transformed(self, matrix: Floats, shift: Floats | float = 0.0) -> "Ups":
        """These places, turned, mirrored or evenly scaled by a 3x3 matrix, and then shifted."""
        directions = (unit(vectors @ matrix.T) for vectors in (self.forward, self.up))
        return Ups(self.position @ matrix.T + shift, *directions)


def lost_roll(wanted: Ups, rows: Rows) -> Floats:
    """The roll (rad) that turns each row's up to the wanted one, or NaN where none is wanted."""
    groups = np.array_split(np.arange(len(rows)), 1 + len(rows) // ROWS_AT_ONCE)
    nearest = np.concatenate([_nearest(wanted, rows.taken(group)) for group in groups])
    forward, offset = wanted.forward[nearest], rows.position - wanted.position[nearest]
    is_kept = (norm(cross(offset, forward)) < KEPT) & (np.abs(dot(offset, forward)) < 1.0)
    is_kept &= np.abs(dot(forward, rows.forward)) > SAME_HEADING

    # A row lies between the nearest place and whichever neighbor is on its side of that.
    last = len(wanted.position) - 1
    onward = wanted.position[np.minimum(nearest + 1, last)] - wanted.position[nearest]
    is_onward = (dot(offset, onward) > 0) & (norm(onward) < APART)
    other = np.clip(nearest + np.where(is_onward, 1, -1), 0, last)
    chord = wanted.position[other] - wanted.position[nearest]
    share = segment_share(offset, chord) * (norm(chord) < APART)
    up = wanted.up[nearest] + share[:, None] * (wanted.up[other] - wanted.up[nearest])
    return np.where(is_kept, np.arctan2(dot(up, rows.binormal), dot(up, rows.up)), np.nan)


def tilt_changes(wanted: Ups, path: Ribbon) -> Floats:
    """What to add to the tilt of each control point of a path's spline. Points on new road get
    a change between their kept neighbors', so that a piece keeps the roll that it was given."""
    center = path.center
    stations = center.control_stations
    roll = lost_roll(wanted, path.at(stations))
    along = center.distances(stations)
    if center.backward:
        along, roll = -along, -roll
    if center.closed:  # a NURBS starts some way past its first point
        along = np.append(0, np.cumsum(np.diff(along) % center.length))
    return filled_in(roll, along, center)


def filled_in(roll: Floats, along: Floats, center: Center) -> Floats:
    """Interpolates the rolls that are NaN, by their rising distances `along` a line, and takes out
    any jump of a whole turn."""
    is_kept = ~np.isnan(roll)
    if not is_kept.any():
        return np.zeros(len(roll))
    at, known = along[is_kept], roll[is_kept]
    if center.closed:
        at = np.concatenate([at[-1:] - center.length, at, at[:1] + center.length])
        known = np.concatenate([known[-1:], known, known[:1]])
    found = np.interp(along, at, np.unwrap(known))
    return found + (wrap_angle(found[:1]) - found[:1])


def kept_tilts(
    wanted: Ups, tilts: Sequence[Floats], build: Callable[[list[Floats]], Track]
) -> list[Floats]:
    """Each spline's tilts, changed so that the road has the wanted up wherever it passes one of
    those places. `build` makes the track with any tilts. Both are in track space."""
    found = list(tilts)
    track = build(found)
    for spline in [path.spline for path in track.paths]:  # a branch lies on its parent's deck
        for _ in range(MAX_PASSES):
            path = track.path_of(spline)
            changes = tilt_changes(wanted, path) if path else np.zeros(1)
            if np.abs(changes).max() < SETTLED:
                break
            found[spline] = found[spline] + changes
            track = build(found)
    return found


def kept_twist(wanted: Ups, section: Section, build: Callable[[float], Track]) -> float:
    """The twist for a section round new road that leaves a transported road beyond it as it was,
    with no change of tilt. `build` makes the track with any twist in that section."""

    def lost_across(twist: float) -> float:
        path = build(twist).path_of(section.spline)
        if path is None:
            return np.nan
        ends = path.taken(path.center.indices(*section_rows(path.center, section))[[0, -1]])
        return float(wrap_angle(np.diff(lost_roll(wanted, ends)))[0])

    best, lost = section.twist, lost_across(section.twist)
    for _ in range(MAX_PASSES):  # a closed lap spreads some of each change back over the section
        if not abs(lost) > SETTLED:
            break
        trial = remainder(best + lost, tau)
        left = lost_across(trial)
        if not abs(left) < abs(lost) - SETTLED / 2:  # the road there is not transported
            break
        best, lost = trial, left
    return best


def _nearest(wanted: Ups, rows: Rows) -> Ints:
    """The place nearest to each row. Where two roads cross, it is on the one that runs its way."""
    low, high = rows.position.min(axis=0) - APART, rows.position.max(axis=0) + APART
    near = np.flatnonzero(((low < wanted.position) & (wanted.position < high)).all(axis=1))
    if not len(near):
        return np.zeros(len(rows), np.int64)
    position, forward = wanted.position[near], wanted.forward[near]
    apart = dot(position, position) - 2 * rows.position @ position.T
    return near[(apart - HEADING_WEIGHT * np.square(rows.forward @ forward.T)).argmin(axis=1)]
