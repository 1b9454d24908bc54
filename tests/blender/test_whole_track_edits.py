"""What Set Length takes along, and what Auto Bank leaves whole."""

import bpy
import numpy as np
import pytest

from support import scene
from support.scene import addon, make_track, point_curve
from support.variants import (
    add_block,
    course_of,
    furnished,
    lap,
    on_road,
    read,
    sample,
)

OPS = bpy.ops.momentum


def test_set_length_takes_along_what_stands_on_the_road():
    def in_frame(name, parameter):
        bpy.context.view_layer.update()
        return np.array(on_road(curve, parameter).inverted() @ bpy.data.objects[name].matrix_world)

    curve = furnished(lap())
    add_block("Ramp", on_road(curve, 7.3, 3).translation)
    far = add_block("Mountain", (-150, 100, 0), (300, 300, 9))
    standing = {"Launch Trigger": 5.5, "Launcher": 5.5, "Crash Dummy": 6.6, "Ramp": 7.3}
    standing |= {"Wrecking Ball": 6.4, "Wrecking Ball Pivot": 6.4}
    before = {name: in_frame(name, where) for name, where in standing.items()}
    OPS.set_length(length=2 * read(curve).main.length)
    for name, where in standing.items():
        assert in_frame(name, where) == pytest.approx(
            before[name], abs=2 if name == "Ramp" else 0.5
        ), name
    assert far.location[:] == (-150, 100, 0)


def test_auto_bank_leaves_the_grid_the_stunts_and_the_branches_whole():
    def ups(course):
        main, grid = course.track.main, np.array(course.markers.grid)[:, 0]
        # The corkscrew with its exit, and the jump with its ramp.
        stunts = main.center.stations(np.append(np.arange(9, 13.2, 0.1), np.arange(15, 18, 0.1)))
        return main.at(np.append(main.stations(grid), stunts)).up

    curve = sample("showcase")
    before = course_of(curve)
    OPS.auto_bank()
    after = course_of(curve)
    assert np.abs(after.track.main.up - before.track.main.up).max() > 0.2
    assert ups(after) == pytest.approx(ups(before), abs=0.02)
    assert len(after.track.branches) == 2
    report = addon("analysis.checks.check").check_course(after)
    assert (report.passed, report.lap.respawns) == (True, 0)


def test_auto_bank_rolls_no_car_too_fast_between_close_points():
    """A slalom whose points are 30 m apart."""
    points = [(3 * (-1) ** k * (8 < k < 16), 30 * k, 0) for k in range(24)]
    curve = make_track(point_curve(points, "BEZIER"))
    OPS.auto_bank(speed=90)
    main = scene.main_ribbon(curve)
    lean = np.arctan2(main.binormal[:, 2], main.up[:, 2])
    assert np.abs(lean).max() > 0.25
    assert (90 * np.abs(np.diff(lean)) / main.step).max() < 3.2  # rad/s; bots slow down above 3
