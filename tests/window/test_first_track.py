"""What a newcomer meets, from Blender's default scene."""

import json

import numpy as np
import pytest

from support import walk
from support.walk import CHECK, SESSION, TRACK

ROAD = "addon('blender.edit.scenes').road_points([bpy.context.object])[::20]"
FINDINGS = f"[finding.code for finding in {CHECK}.result.checked.report.findings]"
GREEN = (0, 255, 0)


@pytest.fixture
def window(default_window):
    default_window("bpy.ops.ed.undo_push()")
    default_window.open_sidebar()
    return default_window


def assert_road_in_view(window):
    """Whole, large, and under neither the toolbar nor the sidebar."""
    x, y = np.transpose(window.on_screen(ROAD))
    assert 60 < x.min() < x.max() < window("sidebar.x")
    assert 75 < y.min() < y.max() < 640
    assert np.ptp(x) > 450
    eye = "space.region_3d.view_matrix.inverted().translation"
    assert window(f"np.linalg.norm({ROAD} - {eye}, axis=1).max() < space.clip_end")


def test_the_tutorial_leads_to_an_exported_track(window, tmp_path):
    walk.draw_a_lap(window)
    assert_road_in_view(window)
    walk.press(window, "Edit Points")
    picture = window.screenshot("edit-points")
    for x, y in np.round(window.on_screen(walk.POINTS)).astype(int):
        around = picture[-y - 8 : -y + 8, x - 8 : x + 8]
        assert (around.min(axis=2) > 200).sum() > 15, "Blender's black dot is lost on the road"
    walk.raise_a_hill(window)
    walk.insert(window, walk.LOOP, "l")
    walk.insert(window, walk.JUMP, "j")
    walk.make_a_tube(window)
    walk.lengthen_the_tube(window)
    window.screenshot("stunts")
    walk.pinch_a_corner(window)
    walk.check(window)
    assert "fold" in window(FINDINGS)
    walk.smooth_the_corner(window)
    window.wait_for(f"not {CHECK}.work")  # the modeled drivers, who may find a trap
    assert window(FINDINGS) == []
    walk.press(window, "Edit Points")
    walk.press(window, "Drive")
    assert window(f"bool({SESSION})")
    window.keys("Escape")

    walk.export(window, tmp_path)
    level = tmp_path / "untitled/Track.glb"
    (main,) = json.loads(level.with_suffix(".track.json").read_text())["paths"]
    ((x, y, z),) = (point for point in window(walk.POINTS) if point[2] == pytest.approx(10))
    assert np.linalg.norm(np.subtract(main["position"], (x, z, -y)), axis=1).min() < 1
    assert "tube" in [stretch["kind"] for stretch in main["profiles"]]
    assert len(main["gaps"]) == 1
    assert np.min(main["up"], axis=0)[1] < -0.9, "The loop turns the road over"
    level.unlink()
    walk.press(window, "Export")
    assert level.exists(), "The folder is asked for only once"


def test_a_drawn_track_with_stunts_is_undone_step_by_step(window):
    def state():
        window.wait_for(f"scene.road_is_current({TRACK})")
        return window(f"""
            ends = lambda each: [end.point + end.share for end in (each.start, each.end)]
            [{walk.POINTS}, {{each.name: ends(each) for each in {TRACK}.momentum.sections}}]
        """)

    census = window("scene.census()")
    walk.draw_a_lap(window)
    walk.press(window, "Edit Points")
    states = [state()]
    for step in (
        lambda: walk.insert(window, walk.LOOP, "l"),
        lambda: walk.insert(window, walk.JUMP, "j"),
        lambda: walk.make_a_tube(window),
        lambda: walk.lengthen_the_tube(window),
    ):
        step()
        states.append(state())
    (_, made), (_, dragged) = states[-2:]
    assert list(made) == ["Loop", "Jump", "Section 1"]
    assert dragged["Section 1"][1] > made["Section 1"][1]
    assert dragged["Section 1"][1] % 1, "The end lies between two control points"

    window.point_at_viewport()
    undone = [states[-1]]
    for _ in range(20):  # each click on a point is a step too
        window.keys("ctrl+z")
        if not window("'Track' in bpy.data.objects"):
            break
        if (now := state()) != undone[-1]:
            undone.append(now)
    assert undone == states[::-1]
    assert window("scene.census()") == census


def test_the_ready_circuit_is_added_in_view_and_clear_of_the_default_cube(window):
    walk.press(window, "Add Circuit")
    assert_road_in_view(window)
    assert window(f"np.linalg.norm({ROAD}, axis=1).min()") > 50


def test_a_default_circle_becomes_a_track_and_the_sidebar_always_fits(window):
    def fits(state):
        """The viewport shows below the last panel."""
        left, bottom = window("[sidebar.x, sidebar.y]")
        beneath = window.screenshot(f"sidebar-{state}")[-bottom - 6, left + 20 : left + 220]
        return (beneath == GREEN).all(axis=1).mean() > 0.5

    window("""
        space.shading.background_type, space.shading.background_color = 'VIEWPORT', (0, 1, 0)
        space.overlay.show_floor = False
        bpy.context.preferences.view.show_tooltips = False
        None
    """)
    assert fits("no-track")
    window("bpy.ops.curve.primitive_bezier_circle_add('EXEC_DEFAULT', True)")
    assert fits("curve")
    walk.press(window, "Make Track")
    window.screenshot("sidebar-small")
    walk.press(window, "Scale to Full Size")
    assert_road_in_view(window)
    assert window("len(bpy.context.object.momentum.problems)") == 0
    window.keys("ctrl+z")
    assert window("bpy.context.object.momentum.stats.length") < 7
    window.keys("ctrl+shift+z")

    window("curve = bpy.context.object\nNone")
    for state, code in {
        "track": "None",
        "edit-mode": "bpy.ops.momentum.edit_points()",
        "chunk": "bpy.ops.momentum.edit_points()\nscene.activate(scene.chunks(curve)[0]).name",
        "chunk-edit-mode": "bpy.ops.object.mode_set(mode='EDIT')",
        "thing": "bpy.ops.object.mode_set()\nbpy.ops.momentum.place(location=(240, 0, 0))",
        "mesh": "scene.activate(bpy.data.objects['Cube']).name",
        "track-and-curve": "bpy.ops.curve.primitive_bezier_curve_add()",
        "several": "bpy.ops.momentum.make_track()\nscene.activate(bpy.data.objects['Cube']).name",
    }.items():
        window(f"{code}, area.tag_redraw()")
        assert fits(state), state
