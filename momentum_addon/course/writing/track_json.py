"""Writes a course down as a track JSON: meters, in glTF's axes.

docs/track.schema.json describes it, and `sim` reads it back.
"""

from collections.abc import Sequence
from dataclasses import asdict
from itertools import groupby
from math import inf

import numpy as np

from ...common.arrays import Floats, norm
from ...common.json_values import Json, rounded, y_up
from ...common.memo import Memo
from ...common.work import to_the_end
from ...sim.base.tuning import BOOST, BOOST_TIME
from ...sim.base.vec import Vec
from ...sim.road.path import Deck, Path
from ...sim.road.plans import Plans, Waypoint
from ...sim.road.road import BranchEnd, CrossingWay
from ...sim.road.roof import EAVES
from ...sim.road.strips import Strip
from ...sim.road.track_json import FORMAT, WAYPOINT_FIGURES
from ...track.build import Track
from ...track.meetings.crossings import CrossingRoad
from ...track.meetings.decks import PathRange, beside_parent, is_edge_over
from ...track.meetings.junctions import Junction
from ...track.placing import Location, RoadFrame, frame_at
from ...track.ribbon.zones import section_rows
from ..racing_line import predict
from ..strategy import Strategy, bake_plans
from ..track_course import TrackCourse
from .notes import NO_NOTES, Notes
from .props_json import props_document

FINE = 7  # digits of an angle or a curvature


def course_document(
    course: TrackCourse, name: str, origin: Floats, notes: Notes = NO_NOTES
) -> Json:
    """Writes a course as a track JSON's document. `origin` is where track space lies in the
    world."""
    track, markers, tuning = course.track, course.markers, course.tuning

    def place(path: int, distance: float, position: Floats | Vec, *axes: Floats | Vec) -> Json:
        forward, up = rounded(y_up(np.array(axes)), 6)
        position = rounded(y_up(origin + position))
        where = {"path": path, "distance": rounded(distance), "position": position}
        return where | {"forward": forward, "up": up}

    def on_main_line(distance: float, lateral: float = 0.0) -> Json:
        frame = _frame_on_main_line(track, distance, lateral)
        return place(0, distance, frame.position, frame.forward, frame.up)

    def gate(distance: float, kind: str) -> Json:
        width = _frame_on_main_line(track, distance).width
        return on_main_line(distance) | {"width": rounded(width)} | notes.about(kind, distance)

    unhooked = Strategy(course, use_hook=False)
    line = predict(unhooked.fastest())
    to_the_end(bake_plans(course, unhooked))
    assert course.plans
    return {
        "format": FORMAT,
        "name": name,
        "paths": [_path(track, path, origin) for path in course.road.paths],
        "branches": [
            {
                "path": branch.path,
                "fork": _junction(branch.fork, links.fork),
                "merge": _junction(branch.merge, links.merge),
            }
            for branch, links in zip(track.branches, course.road.branches, strict=True)
        ],
        "crossings": [
            {
                "parent": _crossing_way(course, crossing.parent, links.parent),
                "laid": _crossing_way(course, crossing.laid, links.laid),
            }
            for crossing, links in zip(track.crossings, course.road.crossings, strict=True)
        ],
        "start": gate(markers.start, "START"),
        "finish": gate(markers.finish, "START"),
        "checkpoints": [gate(distance, "CHECKPOINT") for distance in markers.checkpoints],
        "grid": [on_main_line(*slot) | {"lateral": rounded(slot[1])} for slot in markers.grid],
        "pads": [
            place(pad.path, pad.distance, *pad.pose)
            | {"width": rounded(pad.width), "length": rounded(pad.length)}
            | {"kind": pad.kind, "boosts": pad.boosts}
            | notes.about("PAD", index)
            for index, pad in enumerate(markers.pads)
        ],
        "anchors": [
            {
                "position": rounded(y_up(origin + anchor.position)),
                "blockers": rounded(y_up(np.reshape(anchor.blockers, (-1, 3, 3))), 3),
            }
            | notes.about("ANCHOR", index)
            for index, anchor in enumerate(course.anchors)
            if can_be_hooked(course, anchor.position)
        ],
        "strips": [_strip(course.road.paths[strip.path], strip) for strip in course.strips],
        "sections": [
            {"name": title} | _covering(course.road.paths[on.number], *section_rows(on.center, own))
            for title, own in notes.sections
            if (on := track.path_of(own.spline)) is not None
        ],
        "properties": notes.properties,
        "racing_line": {
            "position": rounded(y_up(line.position + origin), 3),
            "speed": rounded(line.speed, 2),
            "lap_time": rounded(line.lap_time, 3),
        },
        "plans": _plans(course.plans),
        "car": {name: rounded(value) for name, value in asdict(tuning).items()}
        | {"handling": tuning.handling.name.lower(), "boost": BOOST, "boost_time": BOOST_TIME},
        "props": props_document(course.props, origin),
    }


def can_be_hooked(course: TrackCourse, anchor: Sequence[float]) -> bool:
    """Whether an anchor is in the hook's range of the track. Only those are exported with it."""
    nearest = min(norm(path.position - np.array(anchor)).min() for path in course.track.paths)
    return bool(nearest <= course.tuning.hook_range)


def stretch(path: Path, start: int, stop: int) -> Json:
    """Writes the distances of two rows."""
    return {"from": rounded(path.rows.distance[start]), "to": rounded(path.rows.distance[stop])}


def _covering(path: Path, start: int, stop: int) -> Json:
    """Writes a stretch's path, rows and distances. `stop` may lie beyond the seam."""
    last = stop - path.spans * (stop > path.spans)
    return {"path": path.number, "rows": [start, stop]} | stretch(path, start, last)


def _strip(path: Path, strip: Strip) -> Json:
    keys = ("name", "look", "left", "right", "grip", "drag", "boost")
    return {key: getattr(strip, key) for key in keys} | _covering(path, strip.start, strip.stop)


def _path(track: Track, path: Path, origin: Floats) -> Json:
    rows, walls = path.rows, _walls(track, path.number)
    for start, stop, facets, has_roof in path.decks:
        if has_roof or (facets and facets.closed):
            walls[start : stop + 1] = EAVES * has_roof
    lengths = ("distance", "width", "left", "right", "barrier_left", "barrier_right")
    return {
        "name": f"path-{path.number}" if path.number else "main",
        "closed": path.closed,
        "length": rounded(path.length),
        "position": rounded(y_up(origin + rows.position)),
        "forward": rounded(y_up(rows.forward), 6),
        "up": rounded(y_up(rows.up), 6),
        **{key: rounded(getattr(rows, key)) for key in lengths},
        **{key: rounded(getattr(rows, key), FINE) for key in ("blend", "bend", "twist")},
        "wall_left": rounded(walls[:, 0]),
        "wall_right": rounded(walls[:, 1]),
        "profiles": [_profile(track, path, deck) for deck in path.decks],
        "gaps": [{"from": rounded(lip), "to": rounded(far_side)} for lip, far_side in path.gaps],
    }


def _profile(track: Track, path: Path, deck: Deck) -> Json:
    ribbon, (start, stop, facets, _) = track.paths[path.number], deck
    blend = ribbon.profiles[ribbon.profile_index[start]]
    kind = "blend" if blend.is_blend else blend.first.kind.name.lower()
    entry = stretch(path, start, stop) | {"kind": kind, "rows": [start, stop]}
    if facets:
        controls = rounded(facets.controls, 9)
        entry["facets"] = {
            "across": rounded(facets.across, 9),
            "first": controls[0],
            "between": controls[1:-1],
            "second": controls[-1],
            "smooth": facets.smooth,
            "closed": facets.closed,
            "outer": facets.is_outer,
        }
    return entry


def _walls(track: Track, number: int) -> Floats:
    """Returns a path's wall heights as built: open for other roads and, on a branch, cut away where
    it lies on its parent."""
    path = track.paths[number]
    walls = path.walls * (1 - path.opening)
    for branch, end in ((b, end) for b in track.branches for end in (b.fork, b.merge)):
        if end.parent == number:  # a mitered wall is open for a row more than `opening` says
            over = PathRange(track.paths[branch.path], *end.rows, Memo())
            is_open = is_edge_over(path.excerpt(*end.parent_rows), end.side, over)
            walls[path.center.indices(*end.parent_rows)[is_open], (end.side + 1) // 2] = 0.0
    for end in (end for b in track.branches if b.path == number for end in (b.fork, b.merge)):
        rows, parent = path.excerpt(*end.rows), track.paths[end.parent].excerpt(*end.parent_rows)
        feet = rows.place((rows.reach * (-1, 1))[..., None] * (1, 0)).reshape(-1, 3)
        outside, _ = beside_parent(parent, end.side, feet)
        walls[end.rows[0] : end.rows[1] + 1] *= outside.reshape(-1, 2) > 0
    return walls


def _junction(junction: Junction, end: BranchEnd) -> Json:
    return {
        "path": end.parent,
        "distance": rounded(end.distance),
        "side": "left" if junction.side < 0 else "right",
        "links": end.links,
        "parent_links": end.parent_links,
    }


def _crossing_way(course: TrackCourse, road: CrossingRoad, way: CrossingWay) -> Json:
    path = course.road.paths[road.path]
    start, middle = road.start % path.spans, path.rows.distance[road.middle]
    covered = _covering(path, start, start + road.stop - road.start)
    return covered | {"distance": rounded(middle), "links": way.links}


def _frame_on_main_line(track: Track, distance: float, lateral: float = 0.0) -> RoadFrame:
    main = track.main
    parameter = main.center.parameters_at(main.stations(np.array([distance])))[0]
    frame = frame_at(track, Location(main.spline, parameter, lateral), on_surface=bool(lateral))
    assert frame
    return frame


def _plans(plans: Plans) -> Json:
    detours = [
        {"first": first, "spans": spans, "for_contrary": for_contrary} | _waypoints(waypoints)
        for first, spans, waypoints, for_contrary in plans.detours
    ]
    return {"lap": _waypoints(plans.lap), "detours": detours}


def _waypoints(waypoints: list[Waypoint]) -> Json:
    """Writes waypoints as columns. JSON has no infinity, so that becomes null."""
    legs = []
    for (path, _), leg in groupby(enumerate(waypoints), lambda e: (e[1].path, e[1].row - e[0])):
        rows = [point.row for _, point in leg]
        legs.append({"path": path.number, "rows": [rows[0], rows[-1] + 1]})
    entry: Json = {"legs": legs, "hook": [point.hook for point in waypoints]}
    for key in WAYPOINT_FIGURES:
        digits = FINE if "curvature" in key else 5 if key == "heading" else 3
        values = rounded([getattr(point, key) for point in waypoints], digits)
        entry[key] = [None if value == inf else value for value in values]
    return entry
