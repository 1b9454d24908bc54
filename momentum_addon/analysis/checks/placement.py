"""Checks what stands on and round a track: scenery, repeats, anchors and checkpoints."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ...common import arrays
from ...common.findings import Finding, Severity, clusters
from ...course.markers import GRID_LENGTH, crossing_under
from ...course.obstacles import spans_under
from ...course.route import choices
from ...course.track_course import TrackCourse
from ...sim.base.tuning import CAR_WIDTH
from ...sim.road.sight import Anchor
from ...sim.vehicles.hook import MAST
from ...track.placing import surface
from ...track.ribbon.ribbon import Ribbon
from ...track.ribbon.shape_checks import named
from .places import finding

ONE_OBSTACLE = 25  # rows
VIEWPOINTS = 60  # places on each road from which an anchor is looked for


def scenery_findings(course: TrackCourse) -> Iterator[Finding]:
    for path, ribbon in zip(course.road.paths, course.track.paths, strict=True):
        found, _ = course.obstacles_on(path)
        rows = np.array(list(found), dtype=np.int64)
        for group in (rows[indices] for indices in clusters(rows, ONE_OBSTACLE)):
            left, right = ribbon.reach[group].min(axis=0)
            covered = np.concatenate([[-left, right], *(found[row] for row in group)])
            free = float(np.diff(np.sort(covered.clip(-left, right))).max())
            severity: Severity = "warning"
            message = f"Scenery stands on the road at {{at}}, leaving {free:.1f} m to pass"
            if free < CAR_WIDTH:
                severity, message = "error", "Scenery blocks the road at {at}"
            yield finding((ribbon, int(group[0])), severity, "scenery", message, free, CAR_WIDTH)


def repeat_findings(course: TrackCourse) -> Iterator[Finding]:
    """Yields a finding for each repeat that stands on the road, at its first copy there. Cars pass
    through repeats, so it is only a warning."""
    for name in dict.fromkeys(copies.name for copies in course.repeats):
        places = [
            (course.ruler.meters(ribbon.number, ribbon.distance[span]), ribbon.number, span)
            for copies in course.repeats
            if copies.name == name
            for ribbon in course.track.paths
            for span in spans_under(ribbon, copies)
        ]
        if places:
            (first, path, span), last = min(places), max(places)[0]
            message = f'The repeat "{name}" stands on the road at {{at}}'
            message += ", and further on" * bool(last - first > ONE_OBSTACLE)
            yield finding((course.track.paths[path], span), "warning", "scenery", message)


def anchor_findings(course: TrackCourse) -> Iterator[Finding]:
    reach = course.tuning.hook_range
    for anchor in course.anchors:
        nearest, place, seen = np.inf, (course.track.main, 0), False
        for ribbon in course.track.paths:
            apart = arrays.norm(ribbon.position - anchor.position) - ribbon.width / 2
            if apart.min() < nearest:
                nearest, place = float(apart.min()), (ribbon, int(apart.argmin()))
            rows = np.flatnonzero(apart < reach)
            seen = seen or _is_seen(course, anchor, ribbon, rows[:: len(rows) // VIEWPOINTS + 1])
        if seen:
            continue
        message = "The anchor near {at} is hidden from the road all through the hook's range"
        if nearest >= reach:
            message = (
                f"The anchor near {{at}} is {nearest:,.0f} m from the road; "
                f"the hook reaches {reach:,.0f} m"
            )
        found = finding(place, "warning", "anchor", message, nearest, reach)
        yield replace(found, position=anchor.position)


def _is_seen(course: TrackCourse, anchor: Anchor, ribbon: Ribbon, rows: arrays.Ints) -> bool:
    tuning = course.tuning
    points, normals = surface(ribbon, rows % (len(ribbon) - 1), np.array([-0.9, 0.0, 0.9]))
    eyes = points + (tuning.ride_height - tuning.mass_drop + MAST) * normals
    # If only the edge of the road is in range, a car on that edge may still catch it.
    eyes = eyes[arrays.norm(eyes - anchor.position) < tuning.hook_range + CAR_WIDTH]
    return any(anchor.is_seen_from(tuple(eye), course.scenery) for eye in eyes.tolist())


def _gates_of(course: TrackCourse) -> dict[float, str]:
    """Names each gate for a message, by its distance along the main line."""
    markers = course.markers
    gates = dict.fromkeys(markers.checkpoints, "the checkpoint")
    return gates | {markers.finish: "the finish", markers.start: "the start line"}


def crossing_findings(course: TrackCourse) -> Iterator[Finding]:
    for distance, gate in _gates_of(course).items():
        behind = GRID_LENGTH * (distance == course.markers.start)
        if crossing_under(course.track, distance, behind) is not None:
            what = "the start line or its grid" if behind else gate
            message = f"The other road of a crossing runs through {what} at {{at}}; move that"
            place = course.track.main, course.road.main.row_at(distance)
            yield finding(place, "warning", "crossing", message)


def shortcut_findings(course: TrackCourse) -> Iterator[Finding]:
    main, gates = course.road.main, _gates_of(course)
    for branch in choices(course):
        fork, merge = branch.fork, branch.merge
        # Within the junctions the two roads are still one.
        start, stop = course.track.main.distance[
            np.array([fork.parent_rows[1], merge.parent_rows[0]]) % main.spans
        ]
        for distance, gate in gates.items():
            into, skipped = (np.array([distance, stop]) - start) % main.length
            if into < skipped <= (merge.distance - fork.distance) % main.length:
                message = (
                    f"{named(course.track.paths[branch.path])} skips {gate} at {{at}}; move that "
                    "before {there} or past {there}"
                )
                place = course.track.main, main.row_at(distance)
                ends = (0, fork.distance), (0, merge.distance)
                yield finding(place, "warning", "shortcut", message, others=ends)
