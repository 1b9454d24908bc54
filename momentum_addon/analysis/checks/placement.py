"""Checks what stands on and round a track: scenery, anchors and checkpoints."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ...common import arrays
from ...common.findings import Finding, Severity
from ...course import obstacles
from ...course.route import choices
from ...sim.base.tuning import CAR_WIDTH
from ...sim.base.vec import Vec
from ...sim.road.course import Course
from ...sim.vehicles.hook import MAST
from ...track.placing import surface
from ...track.ribbon.ribbon import Ribbon
from .places import finding, named

ONE_OBSTACLE = 25  # rows
VIEWPOINTS = 60  # places on each road from which an anchor is looked for


def scenery_findings(course: Course) -> Iterator[Finding]:
    for path in course.road.paths:
        found = obstacles.obstructions(path.ribbon, course.scenery)
        rows = np.array(list(found), dtype=np.int64)
        for group in np.split(rows, np.flatnonzero(np.diff(rows) > ONE_OBSTACLE) + 1):
            if not len(group):
                continue
            left, right = path.ribbon.reach[group].min(axis=0)
            covered = np.concatenate([[-left, right], *(found[row] for row in group)])
            free = float(np.diff(np.sort(covered.clip(-left, right))).max())
            severity: Severity = "warning"
            message = f"Scenery stands on the road at {{at}}, leaving {free:.1f} m to pass"
            if free < CAR_WIDTH:
                severity, message = "error", "Scenery blocks the road at {at}"
            yield finding(path, int(group[0]), severity, "scenery", message)


def anchor_findings(course: Course) -> Iterator[Finding]:
    reach, main = course.tuning.hook_range, course.road.main
    for anchor in course.markers.anchors:
        nearest, seen = np.inf, False
        for ribbon in course.track.paths:
            apart = arrays.norm(ribbon.position - anchor) - ribbon.width / 2
            nearest = min(nearest, float(apart.min()))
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
        row = int(main.ribbon.nearest_rows(np.array([anchor]))[0])
        yield replace(finding(main, row, "warning", "anchor", message), position=anchor)


def _is_seen(course: Course, anchor: Vec, ribbon: Ribbon, rows: arrays.Ints) -> bool:
    tuning = course.tuning
    points, normals = surface(ribbon, rows % (len(ribbon) - 1), np.array([-0.9, 0.0, 0.9]))
    eyes = points + (tuning.ride_height - tuning.mass_drop + MAST) * normals
    # If only the edge of the road is in range, a car on that edge may still catch it.
    eyes = eyes[arrays.norm(eyes - anchor) < tuning.hook_range + CAR_WIDTH]
    return any(course.sight.is_clear(tuple(eye), anchor) for eye in eyes.tolist())


def shortcut_findings(course: Course) -> Iterator[Finding]:
    main, markers = course.road.main, course.markers
    gates = dict.fromkeys(markers.checkpoints, "the checkpoint")
    gates |= {markers.finish: "the finish", markers.start: "the start line"}
    for branch in choices(course):
        fork, merge = branch.fork, branch.merge
        # Within the junctions the two roads are still one.
        start, stop = main.ribbon.distance[
            np.array([fork.parent_rows[1], merge.parent_rows[0]]) % main.spans
        ]
        for distance, gate in gates.items():
            into, skipped = (np.array([distance, stop]) - start) % main.length
            if into < skipped <= (merge.distance - fork.distance) % main.length:
                message = (
                    f"{named(course.road.paths[branch.path])} skips {gate} at {{at}}; move that "
                    f"before {fork.distance:,.0f} m or past {merge.distance:,.0f} m"
                )
                yield finding(main, main.row_at(distance), "warning", "shortcut", message)
