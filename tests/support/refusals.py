"""Which refusals a user may meet, and a tally of how often each operator succeeds."""

import re
from collections import Counter
from collections.abc import Callable
from math import dist
from typing import NamedTuple

import bpy

from support import drawn, scene
from support.audit import is_meddled_with, tracks, work_on
from support.scene import addon


class Refusal(NamedTuple):
    words: str  # a pattern
    is_due: Callable | None = None  # given the active track; without one, it happens now and then


def _has_no_section(curve):
    return not 0 <= curve.momentum.active_section < len(curve.momentum.sections)


def _has_no_run(curve):
    return not addon("blender.sync.track_memory").of(curve).last_run


def _has_closed_main_line(curve):
    return curve.data.splines[addon("blender.sync.tracks").evaluate(curve).main.spline].use_cyclic_u


def _selected_points(curve):
    return len(addon("blender.edit.sections").selected_points(curve))


def _selected_reach(curve):
    """The meters between the two selected points that are furthest apart."""
    splines = addon("blender.base.curves").read_controls(curve)
    chosen = addon("blender.edit.sections").selected_points(curve)
    points = [splines[number].points[index] for number, index in chosen]
    return abs(curve.scale.x) * max(dist(first, second) for first in points for second in points)


def cannot_be_built(curve):
    """Returns why, or None."""
    try:
        scene.fresh_track(curve)
    except addon("common.findings").MomentumError as refusal:
        return str(refusal)
    return None


NO_SECTION = [Refusal("Select a section", _has_no_section)]
# Any other refusal is a failure, unless it is the reason why the track cannot be built.
REFUSALS = {
    "momentum.add_section": [
        Refusal("Select two or more", lambda curve: _selected_points(curve) < 2),
        Refusal("has no road"),
    ],
    "momentum.insert_piece": [
        Refusal("Select two or more", lambda curve: _selected_points(curve) < 2),
        Refusal("has no road"),
        Refusal("needs .* m", lambda curve: _selected_reach(curve) < 100),
        Refusal(r"needs (about )?[\d,]+ m|needs road that is upright|would roll the road"),
    ],
    "momentum.reverse": [Refusal("shares the curve's data", lambda curve: curve.data.users > 1)],
    "momentum.mirror": [
        Refusal("The curve is animated", lambda curve: curve.animation_data),
        Refusal("shapes the road, and cannot be mirrored"),
    ],
    "momentum.split": [Refusal("Select one or more", lambda curve: not _selected_points(curve))],
    "momentum.color_section": NO_SECTION,
    "momentum.move_section": NO_SECTION,
    "momentum.remove_section": NO_SECTION,
    "momentum.remove_repeat": [
        Refusal("Select a repeat", lambda curve: not curve.momentum.repeats)
    ],
    "momentum.remove_stage": [
        Refusal("has no Neon Stage", lambda _: not bpy.context.scene.momentum.stage.is_on)
    ],
    "momentum.close_track": [
        Refusal("is closed", _has_closed_main_line),
        Refusal("only to a Bezier", lambda curve: curve.data.splines[0].type != "BEZIER"),
        Refusal("steeper than"),
    ],
    "momentum.drive": [Refusal("m from the finish")],
    "momentum.smooth_corner": [Refusal("smoothed only")],
    "momentum.bake_run": [
        Refusal("has not been driven", _has_no_run),
        Refusal(
            "no best lap", lambda curve: not addon("blender.drive.laps.records").laps_of(curve)
        ),
        Refusal("has changed since"),
    ],
}


class Tally:
    """Presses buttons, and tells a refusal that was due from one that was not."""

    def __init__(self):
        self.tries, self.successes = Counter(), Counter()

    def run(self, operator, **options):
        """Calls an operator as a button does, with an undo step."""
        return self.attempt(
            operator.idname_py(), lambda: "FINISHED" in operator("EXEC_DEFAULT", True, **options)
        )

    def attempt(self, name, action):
        try:
            result = action()
        except (RuntimeError, addon("common.findings").MomentumError) as error:
            if _was_due(name, str(error)):
                return None
            result = None
        self.tries[name] += 1
        self.successes[name] += bool(result)
        return result

    def assert_fair(self):
        """Of the tries that could have succeeded, a third did. Two are too few to tell."""
        poor = {
            name: f"{self.successes[name]} of {tries}"
            for name, tries in self.tries.items()
            if tries > 2 and self.successes[name] < tries / 3
        }
        assert not poor, f"Seldom succeeds: {poor}"


def run(operator, **options):
    """Calls an operator as a button does, with an undo step. It must succeed."""
    assert Tally().run(operator, **options), f"{operator.idname_py()} did nothing"


def _was_due(name, message):
    assert "Traceback" not in message, message
    if any((why := cannot_be_built(curve)) and why in message for curve in tracks()):
        return True
    if any(obj.name in message and work_on(obj) for obj in drawn.road_objects()):
        return True
    markers = addon("blender.sync.marker_lists").markers_in(bpy.context.scene.objects)
    if any(f"{obj.name} " in message and is_meddled_with(obj) for obj in markers):
        return True
    curve = addon("blender.sync.tracks").active_track(bpy.context)
    for words, is_due in REFUSALS.get(name, ()):
        if re.search(words, message) and (is_due is None or is_due(curve)):
            return is_due is not None
    raise AssertionError(f"Unexpected refusal by {name}: {message}")
