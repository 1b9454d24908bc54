"""Friends' laps in a real window: dropped, raced, shown in the HUD, and saved."""

import numpy as np

from momentum_addon.replay.lap_files import load_lap

COLORS = "np.multiply(addon('blender.drive.drive_objects').GHOST_COLORS, 255)[:, :3]"
LAPS = "bpy.data.objects['Circuit'].momentum.record.laps"
RACED = f"[lap.driver for lap in {LAPS} if lap.is_raced]"
YELLOW = (255, 217, 51)


def matching(color, image):
    return np.abs(image - color).max(axis=2) < 25


def pixels_of(color, image):
    return matching(color, image).sum()


def rows_of(color, image):
    return np.flatnonzero(matching(color, image).any(axis=1))


def test_dropped_laps_are_raced_to_a_table_and_saving_asks_before_it_replaces(window, tmp_path):
    window(f"""
        from support.bots import bot_for, driven, enter_lap, keys_of
        bpy.ops.momentum.add_circuit()
        curve, records = bpy.context.active_object, addon('blender.drive.laps.records')
        for name, skill in (('Friend', 0.95), ('Second Friend', 0.9), ('W' * 24, 0.85)):
            records.enter(curve, driven(curve, 1, skill)[1][0], keys_of(curve), name)
            bpy.ops.momentum.save_lap(filepath={str(tmp_path)!r} + f'/{{skill}}.mlap')
            bpy.ops.momentum.clear_record()
        race = bpy.context.scene.momentum.race
        race.laps, race.bots = 1, 2
        panel = bpy.types.MOMENTUM_PT_record
        bpy.utils.unregister_class(panel)
        panel.bl_parent_id, panel.bl_order = '', 0  # its parent starts closed
        bpy.utils.register_class(panel)
        bpy.ops.ed.undo_push()
    """)
    files = [{"name": path.name} for path in sorted(tmp_path.glob("*.mlap"))]
    dropped = f"directory={str(tmp_path)!r}, files={files}"
    window(f"bpy.ops.wm.drop_import_file('INVOKE_DEFAULT', True, {dropped})")
    assert window.wait_for(RACED) == ["W" * 24, "Second Friend", "Friend"]

    window("""
        bpy.ops.momentum.drive('INVOKE_DEFAULT', True, mode='RACE')
        session = addon('blender.drive.session').Session.current
        racer, session.paused = session.race.racers[0], True
        session.playback._drivers[0] = bot_for(racer, 0.88)
        while not racer.timing.splits: session.playback.advance(0.1)
        None
    """)
    image = window.screenshot("three-ghosts")
    assert all(pixels_of(color, image[60:260, :400]) > 40 for color in window(COLORS))
    # An anchor that is out of view, up and to the left, has its arrow below the rows of times.
    window("""
        eye = session._filmed[0].pose
        aim = addon('film.cameras').beside(eye, (-50.0, 1.0, 25.0))
        session._statuses = [session._statuses[0]._replace(aim=aim, anchors=[aim])]
        session._show = lambda: session._viewport.area.tag_redraw()
        None
    """)
    corner = np.s_[60:400, :120]
    arrow_rows = rows_of(YELLOW, window.screenshot("arrow")[corner])
    assert arrow_rows.min() > max(rows_of(color, image[corner]).max() for color in window(COLORS))
    # A name tag gives way to a callout, and only to one.
    window("""
        ghost, callouts = session._statuses[0].ghosts[0], addon('sim.race.callouts')
        place = addon('film.cameras').beside(eye, (0.0, 20.0, 2.5))
        ghost = ghost._replace(state=ghost.state._replace(pose=(place, *eye[1:])))
        perfect = callouts.Callout(callouts.CalloutKind.PERFECT, 0.0, 1.0)
        None
    """)
    tag_pixels = []
    for callout in ("None", "perfect"):
        status = f"session._statuses[0]._replace(ghosts=[ghost], callout={callout})"
        window(f"session._statuses = [{status}]\nNone")
        shown = window.screenshot(f"tag-{callout}")[150:350, 400:650]
        tag_pixels.append(pixels_of(window(COLORS)[0], shown))
    assert tag_pixels[0] > 100 and tag_pixels[1] < 10
    window("del session._show\nNone")
    middle = np.s_[250:480, 300:750]
    assert pixels_of(YELLOW, image[middle]) < 40
    window("while not racer.finish_time: session.playback.advance(0.1)\nNone")
    assert pixels_of(YELLOW, window.screenshot("results")[middle]) > 100
    window.keys("BackSpace")
    assert window("[session.race.time < 0, session._statuses[0].results]") == [True, None]
    window.keys("Escape")
    window.open_sidebar()
    window.screenshot("laps")

    path = tmp_path / "0.95.mlap"
    for answer, name in (("Escape", "Friend"), ("Return", "Player")):
        window(f"bpy.ops.momentum.save_lap('INVOKE_DEFAULT', filepath={str(path)!r})")
        window.wait_for("len(bpy.context.window_manager.windows) == 2")
        window.screenshot("save-lap")
        x, y = window(f"""
            browser = bpy.context.window_manager.windows[1]
            browser.screen.areas[0].spaces.active.params.filename = {path.stem!r}
            [browser.x + browser.width / 2, browser.y + browser.height / 3]
        """)
        window.point_at(x, y)
        window.keys("Return")
        window.wait_for("len(bpy.context.window_manager.windows) == 1")
        window.screenshot("replace-lap")
        window.keys(answer)
        assert load_lap(path).lap.name == name
