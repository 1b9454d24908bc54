"""The track JSON: metres, in glTF's axes. docs/track.schema.json describes it."""

from dataclasses import asdict
from itertools import pairwise

import numpy as np

from ...common.arrays import Floats
from ...course.racing_line import racing_line
from ...sim.road.course import Course
from ...sim.vehicles.hover import BOOST, BOOST_TIME
from ...track.build import Track
from ...track.placing import Location, RoadFrame, frame_at
from ...track.ribbon.junctions import Junction, beyond_edge
from ...track.ribbon.ribbon import GAP, Ribbon
from .json_values import Json, rounded, y_up
from .level import LOD_DISTANCES, Level, can_be_hooked
from .props_json import props_document

FORMAT = 1


def track_document(level: Level) -> Json:
    course, origin = level.course, level.origin
    track, markers, tuning = course.track, course.markers, course.tuning

    def place(frame: RoadFrame) -> Json:
        return {
            "path": track.paths.index(frame.path),
            "distance": rounded(frame.distance),
            "position": rounded(y_up(frame.position + origin)),
            "forward": rounded(y_up(frame.forward), 6),
            "up": rounded(y_up(frame.up), 6),
        }

    def gate(distance: float) -> Json:
        frame = _on_main_line(course, distance)
        return place(frame) | {"width": rounded(frame.width)}

    line = racing_line(course)
    anchors = [anchor for anchor in markers.anchors if can_be_hooked(course, anchor)]
    return {
        "format": FORMAT,
        "name": level.name,
        "paths": [_path(track, number, origin) for number in range(len(track.paths))],
        "branches": [
            {"path": branch.path, "fork": _junction(branch.fork), "merge": _junction(branch.merge)}
            for branch in track.branches
        ],
        "start": gate(markers.start),
        "finish": gate(markers.finish),
        "checkpoints": [gate(distance) for distance in markers.checkpoints],
        "grid": [place(_on_main_line(course, *slot)) for slot in markers.grid],
        "pads": [
            place(pad.frame) | {"width": rounded(pad.size[0]), "length": rounded(pad.size[1])}
            for pad in markers.pads
        ],
        "anchors": [{"position": rounded(y_up(origin + anchor))} for anchor in anchors],
        "racing_line": {
            "position": rounded(y_up(line.position + origin), 3),
            "speed": rounded(line.speed, 2),
            "lap_time": rounded(line.lap_time, 3),
        },
        "car": {name: rounded(value) for name, value in asdict(tuning).items()}
        | {"handling": tuning.handling.name.lower(), "boost": BOOST, "boost_time": BOOST_TIME},
        "props": props_document(course.props, origin),
        "chunks": [
            {"name": name, "path": track.paths.index(chunk.path)}
            | _stretch(chunk.path, chunk.start, chunk.stop)
            for name, chunk, _ in level.pieces
        ],
        "lod_distances": list(LOD_DISTANCES),
        "stats": level.stats | {"collision_tolerance": rounded(_collision_tolerance(course))},
    }


def _path(track: Track, number: int, origin: Floats) -> Json:
    path, walls = track.paths[number], _walls(track, number)
    changes = [0, *(np.flatnonzero(np.diff(path.profile_index)) + 1).tolist(), len(path) - 1]
    profiles = []
    for start, stop in pairwise(changes):
        if path.profile_index[start] != GAP:
            look = path.profiles[path.profile_index[start]]
            kind = "blend" if look.is_blend else look.first.kind.name.lower()
            profiles.append(_stretch(path, start, stop) | {"kind": kind})
            if look.first.closed and look.second.closed:
                walls[start : stop + 1] = 0
    return {
        "name": f"path-{number}" if number else "main",
        "closed": path.closed,
        "length": rounded(path.length),
        "distance": rounded(path.distance),
        "position": rounded(y_up(path.position + origin)),
        "forward": rounded(y_up(path.forward), 6),
        "up": rounded(y_up(path.up), 6),
        "width": rounded(path.width),
        "left": rounded(path.reach[:, 0]),
        "right": rounded(path.reach[:, 1]),
        "wall_left": rounded(walls[:, 0]),
        "wall_right": rounded(walls[:, 1]),
        "profiles": profiles,
        "gaps": [_stretch(path, *gap) for gap in path.gaps],
    }


def _walls(track: Track, number: int) -> Floats:
    """As built: opened for branches and, on a branch, cut away where it lies on its parent."""
    path = track.paths[number]
    walls = path.walls * (1 - path.opening)
    for end in (end for b in track.branches if b.path == number for end in (b.fork, b.merge)):
        rows, parent = path.excerpt(*end.rows), track.paths[end.parent].excerpt(*end.parent_rows)
        feet = rows.place((rows.reach * (-1, 1))[..., None] * (1, 0)).reshape(-1, 3)
        outside, _ = beyond_edge(parent, end.side, feet)
        walls[end.rows[0] : end.rows[1] + 1] *= outside.reshape(-1, 2) > 0
    return walls


def _stretch(path: Ribbon, start: int, stop: int) -> Json:
    """A stop past the last row lies beyond a closed path's seam."""
    spans = len(path) - 1
    end = path.distance[stop - spans if stop > spans else stop]
    return {"from": rounded(path.distance[start]), "to": rounded(end)}


def _junction(junction: Junction) -> Json:
    return {
        "path": junction.parent,
        "distance": rounded(junction.distance),
        "side": "left" if junction.side < 0 else "right",
    }


def _on_main_line(course: Course, distance: float, lateral: float = 0.0) -> RoadFrame:
    main = course.track.main
    parameter = main.centre.parameters_at(main.stations(np.array([distance])))[0]
    frame = frame_at(
        course.track, Location(main.spline, parameter, lateral), on_surface=bool(lateral)
    )
    assert frame
    return frame._replace(distance=distance)


def _collision_tolerance(course: Course) -> float:
    coarsest = max(path.tolerance.max() for path in course.track.paths)
    return max(coarsest, course.track.settings.collision_tolerance)
