"""Draw Track, the clumsy ways."""

import numpy as np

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
    (start_x, start_y), (end_x, end_y) = walk.on_screen(window, f"{POINTS}[::len({POINTS}) - 1]")
    assert start_x < end_x and start_y < end_y, "It lies on the screen as it was drawn"
    points = np.array(window(POINTS))
    assert np.abs(points[-1] - points[0] - (720, 540, 0)).max() < 10
    assert not window("bpy.context.object.data.splines[0].use_cyclic_u")
    window.screenshot("draw-track-done")
