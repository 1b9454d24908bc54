"""Places on and beside the road, for the markers and props that stand there."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..common.arrays import TINY, Floats, Ints, cross, dot, norm, segment_share, unit
from .build import Track
from .profile.blends import controls_at, sheet_of
from .profile.outline import FLAT_ROAD
from .profile.surface import profile_points
from .ribbon.ribbon import GAP, Ribbon

STEEP = 0.9  # sine of the slope from which a road has no level frame to go by


class Location(NamedTuple):
    spline: int
    parameter: float
    lateral: float = 0.0  # m right of the center line
    height: float = 0.0  # m above it


class RoadFrame(NamedTuple):
    path: Ribbon
    distance: float  # m along the path
    position: Floats
    forward: Floats
    up: Floats  # of the deck, if the place was dropped onto it
    width: float
    road_up: Floats  # at the center line


def surface(ribbon: Ribbon, spans: Ints, across: Floats) -> tuple[Floats, Floats]:
    """The deck's points and normals, each (spans, across, 3). `across` is -1 and 1 at its edges."""
    rows, index = ribbon.taken(spans), ribbon.profile_index[spans]
    section = np.empty((len(spans), len(across), 2))
    for number in np.unique(index):
        blend = FLAT_ROAD if number == GAP else ribbon.profiles[number]
        own = np.flatnonzero(index == number)
        section[own] = profile_points(controls_at(blend, across), rows.taken(own))
    points = rows.place(section)
    return points, unit(cross(np.gradient(points, axis=1), rows.forward[:, None]))


def location_near(track: Track, point: Floats, main_only: bool = False) -> Location:
    def on(path: Ribbon) -> tuple[float, Location]:
        stations, _, ((lateral, height, ahead),) = path.project(point[None])
        parameter = float(path.center.parameters_at(stations)[0])
        return float(norm(np.array([lateral, height, ahead]))), Location(
            path.spline, parameter, lateral, height
        )

    return min(map(on, track.paths[:1] if main_only else track.paths))[1]


def frame_at(track: Track, location: Location, on_surface: bool = False) -> RoadFrame | None:
    return frames_at(track, [location], [on_surface])[0]


def frames_at(
    track: Track, locations: Sequence[Location], on_surface: Sequence[bool]
) -> list[RoadFrame | None]:
    """The road's frame at each location, or None where its road is gone. `on_surface` drops one
    onto the deck, whatever its profile."""
    found: list[RoadFrame | None] = [None] * len(locations)
    for path in track.paths:
        own = [
            number for number, location in enumerate(locations) if location.spline == path.spline
        ]
        if not own:
            continue
        values = np.array([locations[number] for number in own])
        stations, offsets = path.center.stations(values[:, 1]), values[:, 2:]
        rows, normals = path.at(stations), np.tile((0.0, 1.0), (len(own), 1))
        blends = path.profiles_at(stations.astype(np.int64).clip(0, len(path) - 2))
        on_deck = defaultdict(list)
        for row, (number, blend) in enumerate(zip(own, blends, strict=True)):
            if on_surface[number] and blend:
                on_deck[blend].append(row)
        for blend, alike in on_deck.items():
            decks = profile_points(sheet_of(blend).points, rows.taken(np.array(alike)))
            offsets[alike], normals[alike] = _onto_decks(decks, offsets[alike])
        position, distance = rows.place(offsets[:, None])[:, 0], path.distances(stations).tolist()
        up, width = normals[:, :1] * rows.binormal + normals[:, 1:] * rows.up, rows.width.tolist()
        columns = distance, position, rows.forward, up, width, rows.up
        for number, *frame in zip(own, *columns, strict=True):
            found[number] = RoadFrame(path, *frame)
    return found


def _onto_decks(decks: Floats, points: Floats) -> tuple[Floats, Floats]:
    """For each point, the nearest place on its deck's cross-section, and the normal there."""
    starts, along, points = decks[:, :-1], np.diff(decks, axis=1), points[:, None]
    nearest = starts + segment_share(points - starts, along)[..., None] * along
    facets = np.arange(len(decks)), np.linalg.norm(nearest - points, axis=2).argmin(axis=1)
    x, y = along[facets].T
    return nearest[facets], np.column_stack([-y, x]) / (np.hypot(x, y) + TINY)[:, None]


def steady_up(frame: RoadFrame) -> Floats:
    """The up for what stands clear of the road, and must not swing round it when it banks."""
    return frame.road_up if abs(frame.forward[2]) > STEEP else np.array([0.0, 0.0, 1.0])


def steady_axes(frame: RoadFrame, up: Floats) -> Floats:
    """The unit vectors right, up and ahead, which turn with the road's heading but not its roll."""
    up = unit(up - frame.forward * dot(up, frame.forward))
    return np.array([cross(frame.forward, up), up, frame.forward])
