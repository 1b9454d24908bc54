"""Longitude and latitude to metres east and north."""

from collections.abc import Callable

import numpy as np

from ...common.arrays import Floats, norm
from ...common.findings import MomentumError
from ...track.ribbon.settings import MAX_LENGTH
from ..sampling import distances

EQUATOR_RADIUS, ECCENTRICITY_SQUARED = 6_378_137.0, 6.694_379_990_14e-3  # WGS 84
TOLERANCE = 1.0  # m; a line traced on a map is no more exact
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
            f"±{limit:,}; positions are read as degrees of WGS 84, and heights as metres"
        )


def to_metres(lines: list[Floats]) -> list[Floats]:
    """Maps onto the plane that touches the globe at the longest line's start.
    Heights start at 0."""
    solid = [_from_earths_centre(line) for line in lines]
    longest = int(np.argmax([distances(line)[-1] for line in solid]))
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


def _from_earths_centre(places: Floats) -> Floats:
    lon, lat = np.radians(places[:, :2]).T
    radius = EQUATOR_RADIUS / np.sqrt(1 - ECCENTRICITY_SQUARED * np.sin(lat) ** 2)
    ring, polar = radius * np.cos(lat), radius * (1 - ECCENTRICITY_SQUARED) * np.sin(lat)
    return np.column_stack([ring * np.cos(lon), ring * np.sin(lon), polar])
