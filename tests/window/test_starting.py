import pytest

from support.circuits import geojson, stadium

TRACKS = "[obj.name for obj in addon('blender.sync.tracks').scene_tracks(bpy.context.scene)]"


def test_a_dropped_map_is_imported_after_a_dialog_and_gives_another_lap(window, tmp_path):
    (tmp_path / "Oval.geojson").write_text(geojson(stadium(), stadium(200, 50) - (0, 300)))
    dropped = f"directory={str(tmp_path)!r}, files=[{{'name': 'Oval.geojson'}}]"
    window("bpy.ops.ed.undo_push()")
    window(f"bpy.ops.wm.drop_import_file('INVOKE_DEFAULT', {dropped})")
    window.screenshot("import-dialog")
    assert window(TRACKS) == []
    window.keys("Return")
    assert window.wait_for(TRACKS) == ["Oval"]
    window.keys("F9")
    window.screenshot("import-report")
    window.keys("Escape")
    length = "bpy.data.objects['Oval'].momentum.stats.length"
    assert window(length) == pytest.approx(1703, rel=0.01)
    window("""
        bpy.context.window_manager.operators[-1].lap = 2
        bpy.ops.ed.undo_redo()
    """)
    assert window.wait_for(TRACKS) == ["Oval"]
    assert window(length) == pytest.approx(714, rel=0.01)
    window.keys("ctrl+z")
    assert window(TRACKS) == []


def test_the_redo_panel_replaces_a_random_track(window):
    window("bpy.ops.ed.undo_push()")
    window.open_sidebar()
    window.keys("F3")
    window.xdotool("type", "Random Track")
    window.settle()
    window.keys("Return")
    assert window.wait_for(TRACKS) == ["Track 0"]
    window.keys("F9")
    window.screenshot("generate")
    window.keys("Escape")
    window("""
        bpy.context.window_manager.operators[-1].seed = 5
        bpy.ops.ed.undo_redo()
    """)
    assert window.wait_for(TRACKS) == ["Track 5"]
    assert window("scene.road_is_current(bpy.data.objects['Track 5'])")
