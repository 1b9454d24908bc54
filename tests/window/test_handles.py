"""Each handle, dragged with a real mouse, cancelled and undone."""

import numpy as np
import pytest

from support.handles import drag, handle_pixel, holding, move_through, pixel_of

RADIUS = 200.0
CURVE = "bpy.data.objects['Track']"
POINTS = f"{CURVE}.data.splines[0].bezier_points"
GREEN, RED = (76, 255, 128), (255, 64, 51)
STATE = f"""
    curve = {CURVE}
    stored = curve.momentum
    points = [
        [*p.co, *p.handle_left, *p.handle_right, p.handle_left_type, p.tilt, p.radius]
        for p in curve.data.splines[0].bezier_points
    ]
    stretches = (*stored.sections, *stored.strips)
    ends = [(end.point, end.share) for each in stretches for end in (each.start, each.end)]
    [points, ends, stored.width, stored.active_section, stored.active_strip]
"""


def on_lap(parameter):
    """The lap is a circle, with a control point every 45°."""
    angle = parameter * np.pi / 4
    return np.array([RADIUS * np.cos(angle) + 30, RADIUS * np.sin(angle), 0])


@pytest.fixture
def track(window):
    window(f"""
        from mathutils import Euler
        lap = {[on_lap(point).tolist() for point in range(8)]}
        curve = scene.point_curve(np.subtract(lap, (30, 0, 0)), 'BEZIER', closed=True)
        curve.location.x = 30
        scene.make_track(curve)
        add = addon('blender.edit.sections').add_section
        add(curve, 0, 1, 2).profile = 'TUBE'
        add(curve, 0, 5.5, 5.7).is_gap = True
        addon('blender.edit.strips').add_strip(curve, 'ICE', 0, 3, 4)
        def look(pitch, kind, distance=620, at=(30, 0, 0)):
            view = space.region_3d
            view.view_rotation, view.view_perspective = Euler((pitch, 0, 0)).to_quaternion(), kind
            view.view_location, view.view_distance, space.clip_end = at, distance, 5000
        look(0, 'ORTHO')
        bpy.ops.momentum.rebuild()
        bpy.ops.ed.undo_push()
    """)
    return window


def state(window):
    window.wait_for(f"scene.road_is_current({CURVE})")
    return window(STATE)


def parameter(window, location):
    return window(f"addon('blender.sync.locations').parameter_of({CURVE}.momentum.{location})")


def along(window, *parameters):
    return [pixel_of(window, on_lap(each)) for each in parameters]


def undoes_in_one_step(window, before):
    after = state(window)
    assert after != before
    for key, expected in (("ctrl+z", before), ("ctrl+shift+z", after)):
        window.keys(key)
        assert state(window) == expected, key
    return after


def is_cancelled(window, pixel, to, *cancel):
    before = state(window)
    with holding(window, pixel):
        move_through(window, to)
        assert state(window) != before, "the road follows during the drag"
        window.xdotool(*cancel)
    return state(window) == before


def by(pixel, x, y):
    return pixel + np.array([x, y])


def test_ends_and_the_width_are_dragged_from_above_in_object_mode(track):
    window = track
    first = state(window)
    window.screenshot("handles-above")
    start = handle_pixel(window, "end", "Section 1")
    assert is_cancelled(window, start, *along(window, 0.5), "key", "Escape")
    drag(window, start, *along(window, 0.5, 7.6))
    assert parameter(window, "sections[0].start") == pytest.approx(7.6, abs=0.02)
    moved = undoes_in_one_step(window, first)
    assert (first[3], moved[3]) == (1, 0), "it is the active section"

    drag(window, handle_pixel(window, "end", "Ice", False), *along(window, 4.8), key="ctrl")
    assert parameter(window, "strips[0].end") == 5

    before, start = state(window), handle_pixel(window, "width")
    middle = pixel_of(window, (30, 0, 0))
    drag(window, start, start + 11 * (start - middle) / np.linalg.norm(start - middle), key="ctrl")
    assert undoes_in_one_step(window, before)[2] in (23, 24, 25)

    start = handle_pixel(window, "end", "Section 1")
    window("space.show_gizmo = False\nNone")
    before = state(window)
    drag(window, start, by(start, 0, 40))
    assert state(window) == before


def test_points_and_a_ramp_are_dragged_in_perspective_in_edit_mode(track):
    window = track
    window("look(1.0, 'PERSP', 520, (30, -40, 0))")
    scale = window("bpy.context.preferences.system.ui_scale")
    window.keys("Tab")
    window.click(*along(window, 7)[0])
    assert window(f"[p.select_control_point for p in {POINTS}]") == [n == 7 for n in range(8)]
    before, start = state(window), handle_pixel(window, "bank")
    window.screenshot("handles-edit")
    assert is_cancelled(window, start, by(start, 0, 30), "click", 3)
    drag(window, start, by(start, 0, -100), key="shift")
    assert np.degrees(window(f"{POINTS}[7].tilt")) == pytest.approx(-4 / scale, abs=0.05)
    before, start = undoes_in_one_step(window, before), handle_pixel(window, "radius")

    drag(window, start, 2 * start - along(window, 7)[0])
    assert window(f"[p.radius for p in {POINTS}]") == pytest.approx([1] * 7 + [2], abs=0.1)
    before = undoes_in_one_step(window, before)

    drag(window, handle_pixel(window, "end", "Section 2"), *along(window, 5.6))
    assert parameter(window, "sections[1].start") == pytest.approx(5.6, abs=0.02)
    before, start = undoes_in_one_step(window, before), handle_pixel(window, "ramp", "Section 2")

    drag(window, start, by(start, 0, 2))
    assert state(window) == before, "a click adds no points"
    assert is_cancelled(window, start, by(start, 0, 60), "key", "Escape")
    with holding(window, start):
        for rise, name, color in ((10, "lands", GREEN), (120, "misses", RED)):
            move_through(window, by(start, 0, rise))
            pixels = window.screenshot(f"handles-ramp-{name}")
            found = {c: (np.abs(pixels - c).max(axis=2) < 12).sum() for c in (GREEN, RED)}
            assert (found[RED] > 100) == (color == RED) and found[color] > 100
    lip = f"(road := scene.fresh_track({CURVE}).main).forward[road.gaps[0][0], 2]"
    assert np.degrees(np.arcsin(window(lip))) == pytest.approx(12 / scale, abs=0.4)
    undoes_in_one_step(window, before)
    assert window("bpy.context.mode") == "EDIT_CURVE"
