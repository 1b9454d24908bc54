"""Markers through Blender's own commands, with real keys and the real order of undo steps."""

import numpy as np
import pytest

STATE = """
    found = {}
    for each in bpy.context.evaluated_depsgraph_get().object_instances:
        if each.object.type == 'MESH' and 'Road' not in each.object.name:
            corner = each.matrix_world @ each.object.data.vertices[0].co
            found[(each.parent or each.object).name] = list(corner)
    curve = bpy.data.objects['Track']
    main = addon('blender.sync.tracks').read(curve).main
    [found[name] for name in sorted(found)] + [[main.length, main.width.max(), main.up[9, 0]]]
"""


@pytest.fixture
def track(window):
    window("""
        bpy.data.batch_remove(bpy.data.objects)
        lap = [(0, 0, 0), (0, 150, 0), (-90, 220, 15), (-200, 120, 0), (-150, -40, 0)]
        curve = scene.point_curve(lap, 'BEZIER', closed=True)
        curve.location = (40, -20, 5)
        for point in curve.data.splines[0].bezier_points:
            point.tilt, point.handle_left_type, point.handle_right_type = -0.3, 'FREE', 'FREE'
        scene.make_track(curve)
        for kind, place in ('START', (44, 0, 5)), ('PAD', (50, 60, 5)), ('ANCHOR', (0, 80, 20)):
            bpy.ops.momentum.place(kind=kind, location=place)
        scene.activate(curve)
        addon('blender.edit.views').frame(space, scene.main_ribbon(curve).position + curve.location)
        bpy.ops.ed.undo_push()
    """)
    window.point_at_viewport()
    return window


def state(window):
    window.settle()
    return np.array(window(STATE))


def test_everything_is_scaled_mirrored_and_applied_and_that_is_undone(track):
    window = track
    first = state(window)
    window.keys("a", "s", "3")
    assert state(window)[-1, 0] == pytest.approx(3 * first[-1, 0], rel=1e-3), "during the drag"
    window.keys("BackSpace", "2")
    window.keys("Escape")
    assert state(window) == pytest.approx(first, abs=0.01)

    window.keys("s", "minus", "1", "period", "5", "shift+z", "Return", "ctrl+m", "x", "Return")
    before = state(window)
    window.screenshot("markers-mirrored")
    window("bpy.ops.object.transform_apply('EXEC_DEFAULT', True)")
    assert window("bpy.data.objects['Track'].scale[0]") == 1
    window.screenshot("markers-applied")
    assert state(window) == pytest.approx(before, abs=0.01)

    window.keys("g", "z", "9", "Return")
    seen = []
    while window("bpy.data.objects['Track'].scale[0]") == 1:
        window.keys("ctrl+z")
        seen.append(state(window))
    assert len(seen) >= 2
    for _ in seen[1:]:
        window.keys("ctrl+shift+z")
        seen.append(state(window))
    for each in seen:
        assert each == pytest.approx(before, abs=0.01)


def test_joined_markers_are_refused_while_the_overlay_and_sidebar_still_draw(track):
    window = track
    window.open_sidebar()
    window.point_at_viewport()
    window("""
        scene.activate(bpy.data.objects['Boost Pad'])
        bpy.data.objects['Start Line'].select_set(True)
    """)
    window.keys("ctrl+j")
    refusal = window("""
        try:
            said = list(bpy.ops.momentum.drive('INVOKE_DEFAULT'))
        except RuntimeError as error:
            said = str(error)
        said
    """)
    assert "Boost Pad has a mesh that is in parts" in refusal
    window.screenshot("markers-joined")
