"""Reading a curve's modifiers makes and removes datablocks, in the middle of grabs and undos."""

import pytest

CURVE = "bpy.data.objects['Track']"
REACH = f"-float(scene.triangles(scene.chunks({CURVE}))[..., 0].min())"  # of the mirrored half


def follows(window):
    window.wait_for(f"scene.road_is_current({CURVE})")
    return window(REACH)


def start(window, lines):
    window("from support import modifiers\ncurve = modifiers.half_lap()\nNone")
    window(lines)
    window("""
        curve = scene.make_track(bpy.data.objects['Track'])
        addon('blender.edit.views').frame(space, scene.main_ribbon(curve).position)
        bpy.ops.ed.undo_push()
    """)
    window.open_sidebar()


def test_a_mirrored_lap_on_hills_follows_grabs_undo_and_redo(window):
    start(window, "modifiers.add(curve, 'MIRROR')\nmodifiers.shrinkwrap(curve)\nNone")
    original = follows(window)
    window.keys("Tab")
    window(f"scene.select_points({CURVE}, 2)")
    window.keys("g", "x", "8", "0")
    assert follows(window) == pytest.approx(original + 80, abs=3)
    window.screenshot("mirror")
    window.keys("Escape")
    assert follows(window) == original
    window.keys("g", "x", "4", "0", "Return", "g", "x", "4", "0", "Return")
    for key, shift in (("ctrl+z", 40), ("ctrl+z", 0), ("ctrl+shift+z", 40), ("Tab", 40)):
        window.keys(key)
        assert follows(window) == pytest.approx(original + shift, abs=3)
    window.keys(*["ctrl+z"] * 4)
    assert follows(window) == original

    window(f"{CURVE}.hide_viewport = True\nNone")
    window("scene.activate(bpy.data.objects['Hills'])\nNone")
    window.keys("g", "z", "9", "0", "minus", "Return")
    window.wait_for(f"bool(scene.triangles(scene.chunks({CURVE}))[..., 2].max() < -70)")
    window.wait_for("not bpy.app.timers.is_registered(addon('blender.sync.live').catch_up)")
    window(f"{CURVE}.hide_viewport = False\nmodifiers.add(scene.activate({CURVE}), 'SCREW')\nNone")
    window.wait_for(f"'Screw' in {CURVE}.momentum.error")
    window.screenshot("modifier-refused")


def test_a_curves_object_follows_grabs_and_undo(window):
    start(window, "bpy.ops.object.convert(target='CURVES')\nNone")
    original = follows(window)
    window.keys("Tab", "a", "g", "x", "8", "0")
    assert follows(window) == pytest.approx(original - 80, abs=0.01)
    window.keys("Return")
    window.screenshot("curves-object")
    window.keys("ctrl+z")
    assert follows(window) == original
