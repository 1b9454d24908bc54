"""Converts longitude and latitude to meters east and north."""

from collections.abc import Callable

import numpy as np

from ...common.arrays import Bools, Floats, norm
from ...common.findings import MomentumError
from ...track.ribbon.settings import MAX_LENGTH
from ..sampling import PLACE, distances
from .center_line import CenterLine

EQUATOR_RADIUS, ECCENTRICITY_SQUARED = 6_378_137.0, 6.694_379_990_14e-3  # WGS 84
TOLERANCE = 1.0  # m; a line traced on a map, or recorded and smoothed, is no more exact
LEAST_HEIGHTS = 20  # known heights, without which a height of 0 is believed
CLIFF = 10.0  # m; no road drops so far from one fix to the next
LIMITS = {"longitude": 180, "latitude": 90, "height": 100_000}


def check_places(places: Floats, name_of: Callable[[int], str]) -> None:
    """Validates rows of longitude, latitude and height. A height that is not given is NaN."""
    wrong = ~(np.abs(places) <= list(LIMITS.values()))
    wrong[:, 2] &= ~np.isnan(places[:, 2])
    if wrong.any():
        row, column = np.argwhere(wrong)[0].tolist()
        name, limit = list(LIMITS.items())[column]
        raise MomentumError(
            f"{name_of(row)}: the {name} is {places[row, column]:g}, and must be within "
            f"±{limit:,}; positions are read as degrees of WGS 84, and heights as meters"
        )


def recording(table: Floats, name_of: Callable[[int], str]) -> CenterLine:
    """Makes a center line from a piece whose positions are in degrees, or NaN where the receiver
    had no fix."""
    check_places(np.nan_to_num(table[:, PLACE]), name_of)
    (table,), dropped = without_strays([table])
    table[:, PLACE] = to_meters([table[:, PLACE]])[0]
    return CenterLine([table], TOLERANCE, is_recorded=True, dropped=dropped)


def without_strays(lines: list[Floats]) -> tuple[list[Floats], int]:
    """Drops and counts the fixes that are missing or in another part of the world.

    A receiver with no fix often gives 0° north and 0° east, and one with no height gives 0 m.
    """
    places = np.vstack(lines)
    solid = _from_earths_center(places)
    is_fix = np.isfinite(places[:, :2]).all(axis=1) & places[:, :2].any(axis=1)
    if not is_fix.any():
        raise MomentumError(
            "Every position in the file is empty or 0, 0; the GPS receiver never had a fix"
        )
    is_near = norm(solid - np.median(solid[is_fix], axis=0)) < MAX_LENGTH
    # With no clear majority the line is too long, which is refused later.
    keep = is_near if 2 * is_near[is_fix].sum() > is_fix.sum() + 1 else is_fix
    unknown = _placeholders(places[:, 2]) & keep
    places[unknown, 2] = np.nan
    cuts = np.cumsum([len(line) for line in lines])[:-1]
    parts = zip(np.split(places, cuts), np.split(keep, cuts), strict=True)
    return [line[part] for line, part in parts], int((~keep | unknown).sum())


def _placeholders(heights: Floats) -> Bools:
    """Flags the heights of exactly 0 as unknown, if no other height comes near 0."""
    known = heights[np.abs(heights) > 0]
    if len(known) < LEAST_HEIGHTS:
        return np.zeros(len(heights), dtype=bool)
    return (heights == 0) & (np.abs(known).min() > CLIFF + 3 * np.median(np.abs(np.diff(known))))


def to_meters(lines: list[Floats]) -> list[Floats]:
    """Projects lines in degrees onto the plane that touches the globe at the longest line's start.
    The lowest height becomes 0."""
    solid = [_from_earths_center(line) for line in lines]
    longest = max(range(len(solid)), key=lambda k: (distances(solid[k])[-1], *solid[k][0]))
    origin = solid[longest][0]
    if (reach := norm(solid[longest] - origin).max()) > MAX_LENGTH:
        raise MomentumError(
            f"The line has points {reach / 1000:,.0f} km apart; "
            f"the limit is {MAX_LENGTH / 1000:,.0f} km"
        )
    lon, lat = np.radians(lines[longest][0, :2])
    east = (-np.sin(lon), np.cos(lon), 0.0)
    north = (-np.sin(lat) * np.cos(lon), -np.sin(lat) * np.sin(lon), np.cos(lat))
    heights = np.concatenate([line[:, 2] for line in lines])
    lowest = min(heights[~np.isnan(heights)].tolist(), default=0.0)
    found = []
    for line, points in zip(lines, solid, strict=True):
        along, known = distances(points), ~np.isnan(line[:, 2])
        height = (
            np.interp(along, along[known], line[known, 2] - lowest) if known.any() else 0 * along
        )
        found.append(np.column_stack([(points - origin) @ east, (points - origin) @ north, height]))
    return found


def _from_earths_center(places: Floats) -> Floats:
    lon, lat = np.radians(places[:, :2]).T
    radius = EQUATOR_RADIUS / np.sqrt(1 - ECCENTRICITY_SQUARED * np.sin(lat) ** 2)
    ring, polar = radius * np.cos(lat), radius * (1 - ECCENTRICITY_SQUARED) * np.sin(lat)
    return np.column_stack([ring * np.cos(lon), ring * np.sin(lon), polar])
