"""Finds what no longer works when a track is driven the other way."""

import bpy

from ....analysis.checks.check import check_course
from ....common.findings import some_of
from ....course.route import choices
from ....course.strategy import Strategy
from ....course.track_course import TrackCourse
from ....sim.base.tuning import VehicleKind
from ...course.courses import read_course
from ...sync import marker_lists, tracks
from ...sync.markers.reading import read_places

LONGEST = 10_000.0  # m; testing a longer track would keep the user waiting


def stunt_warnings(scene: bpy.types.Scene, curve: bpy.types.Object) -> list[str]:
    """Warnings about a track's jumps and anchors, the most urgent last."""
    track = tracks.read(curve)
    anchors = [o for o in marker_lists.markers_of(curve) if marker_lists.kind_of(o) == "ANCHOR"]
    has_gaps = any(path.gaps for path in track.paths)
    if not (anchors or has_gaps):
        return []
    if sum(path.length for path in track.paths) > LONGEST:
        return ["Its jumps and anchors may not work in this direction; run Check"]
    course, found = read_course(scene, curve), []
    if anchors and course.tuning.handling is VehicleKind.HOVER:
        used, numbers = _used_anchors(course), read_places(scene, curve, track)
        if idle := sorted(obj.name for obj in anchors if numbers.get(obj) not in used):
            names = some_of(idle)
            found.append(f"The hook gains nothing in this direction at {names}; try Auto Anchor")
    if has_gaps:
        findings = check_course(course, curve.momentum.check.limits()).findings
        jumps = [each for each in findings if each.code == "gap" or each.severity == "error"]
        found += [each.message for each in sorted(jumps, key=lambda each: each.severity == "error")]
    return found


def _used_anchors(course: TrackCourse) -> set[int]:
    """The indices of the anchors that the bot hooks on any route."""
    strategy, ways = Strategy(course), ((), *((branch,) for branch in choices(course)))
    hooked = {swing.anchor for way in ways for swing in strategy.along(way).swings}
    return {number for number, anchor in enumerate(course.markers.anchors) if anchor in hooked}
