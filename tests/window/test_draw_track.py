"""Draw Track, the clumsy ways."""

import numpy as np
import pytest

from support import walk

VIEW = "[*space.region_3d.view_rotation, space.region_3d.view_perspective]"
POINTS = "[p.co for p in bpy.context.object.data.splines[0].bezier_points]"
TRACKS = "[obj.name for obj in bpy.data.objects if obj.type == 'CURVE']"


def test_drawing_can_be_cancelled_taken_back_clicked_and_left_open(window):
    window.open_sidebar()
    view = window(VIEW)
    walk.press(window, "Draw Track")
    walk.sketch(window, walk.LAP[:60])
    picture = window.screenshot("draw-track")
    x, y = np.round(walk.LAP[5:55]).astype(int).T
    is_cyan = picture[-y, x, 2] - picture[-y, x, 0] > 100
    assert is_cyan.mean() > 0.9, "The stroke is under the mouse"
    walk.let_go(window)
    window.keys("Escape")
    assert (window(TRACKS), window(VIEW)) == ([], view)

    walk.press(window, "Draw Track")
    window.click(200, 200)
    window.keys("Return")  # one click is no track, so drawing goes on
    window.click(600, 200)
    window.click(200, 600)
    window.keys("BackSpace")
    window.click(600, 500)
    window.keys("Return")
    assert window(TRACKS) == ["Track"]
    (start_x, start_y), (end_x, end_y) = window.on_screen(f"{POINTS}[::len({POINTS}) - 1]")
    assert start_x < end_x and start_y < end_y, "It lies on the screen as it was drawn"
    points = np.array(window(POINTS))
    assert np.abs(points[-1] - points[0] - (720, 540, 0)).max() < 10
    assert not window("bpy.context.object.data.splines[0].use_cyclic_u")
    window.screenshot("draw-track-done")


def test_in_the_redo_panel_a_traced_lap_stays_under_its_stroke_until_it_is_given_a_length(window):
    def redone(name, value):
        return window(f"""
            bpy.context.window_manager.operators[-1].{name} = {value}
            bpy.ops.ed.undo_redo('EXEC_DEFAULT', True)
            road = addon('blender.edit.scenes').road_points([bpy.context.object])
            [np.abs(road[:, :2]).max(), bpy.context.object.momentum.stats.length]
        """)

    window("""
        corners = 400 * np.array([(0, -1), (1, -1), (1, 1), (-1, 1), (-1, -1), (0, -1)])
        stroke = [{'name': '', 'position': corner} for corner in corners.tolist()]
        bpy.ops.ed.undo_push()
        list(bpy.ops.momentum.draw_track('EXEC_DEFAULT', True, stroke=stroke, smoothing=0.1))
    """)
    assert redone("smoothing", 1)[0] == pytest.approx(400, abs=9)
    redone("length", 2000)
    assert redone("smoothing", 0.3)[1] == pytest.approx(2000, abs=1)
