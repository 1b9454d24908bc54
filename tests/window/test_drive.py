import numpy as np
import pytest

from support.window import Window

STATE = """
view = space.region_3d
lens = [space.lens, space.clip_start, space.clip_end, view.view_distance, view.view_perspective]
look = [space.overlay.show_overlays, space.show_gizmo, space.shading.color_type]
look += [space.show_region_ui, space.show_region_toolbar]
poses = [[o.name, o.matrix_world.translation, o.select_get()] for o in bpy.data.objects]
[scene.census(), view.view_location, view.view_rotation, lens, look, poses]
"""
YELLOW, GREEN, CHEVRON = (255, 217, 51), (77, 255, 128), (172, 214, 225)
IDLE = "Session.current is None"
LAPS = "len(addon('blender.drive.laps.records').laps_of(bpy.data.objects['Circuit']))"


def neon_pixels(image):
    red, green, blue = image.transpose(2, 0, 1)
    return ((blue > 180) & (green > 150) & (red < 140)).sum()


def places_of(color, image, pane):
    """The pixels of a color, from the middle of the pane, in half-widths to the right and up."""
    left, bottom, right, top = pane
    rows, columns = (np.abs(image[::-1][bottom:top, left:right] - color).max(axis=2) < 10).nonzero()
    half = (right - left) / 2
    return (columns - half) / half, (rows - (top - bottom) / 2) / half


def check_the_cues(window):
    """A bot drives to the first sign and round the first swing, and waits for each picture."""
    window.keys("p")
    pane = window("""
        from support.bots import bot_for
        racer = session.race.racers[0]
        session.playback._drivers[0] = bot_for(racer)
        sign = addon('course.signs.placing').lay_out_signs(session._course)[0]
        np.add(session._pane[:4], [region.x, region.y] * 2).tolist()
    """)

    def picture_when(condition, name):
        window(f"while not ({condition}): session.playback.advance(0.01)\nNone")
        return window.screenshot(name)

    image = picture_when("0 < sign.distance - racer.last_contact.distance < 3", "signs")
    assert len(places_of(CHEVRON, image, pane)[0]) > 2000
    widths = []
    for seconds, color in ((0.7, YELLOW), (0.1, GREEN)):
        image = picture_when(f"racer.hook.release_in < {seconds}", f"let-go-in-{seconds}")
        x, y = places_of(color, image, pane)
        widths.append(np.ptp(x[(np.abs(x) < 0.2) & (y > 0.2)]))
    assert widths[0] > 1.5 * widths[1] > 0.05
    side = window(
        "np.subtract(racer.hook.anchor.position, racer.position) @ racer.vehicle.body.right"
    )
    x, y = places_of(YELLOW, image, pane)
    at_edge = x[(np.abs(x) > 0.9) & (np.abs(y) < 0.3)] * side
    assert (at_edge > 0).sum() > 100
    assert not (at_edge < 0).any()


@pytest.fixture
def window(window):
    window("""
        bpy.ops.momentum.add_circuit()
        curve = bpy.context.active_object
        start_line = curve.data.splines[0].bezier_points[0].co
        bpy.context.scene.cursor.location = np.add(start_line, (105, 14, 8))
        bpy.ops.momentum.add_anchor()
        scene.activate(curve)
        Session = addon('blender.drive.session').Session
        bpy.ops.ed.undo_push()
    """)
    window.open_sidebar()
    return window


def start(window, options=""):
    window(f"""
        bpy.ops.momentum.drive('INVOKE_DEFAULT', True, {options})
        session = Session.current
        racer = session.race.racers[0]
        None
    """)


def test_the_car_drives_hooks_and_leaves_cleanly(window):
    before = window(STATE)
    start(window)
    window.xdotool("keydown", "w", "keydown", "space")
    window.wait_for("racer.hook.anchor and racer.vehicle.speed > 15")
    window.keys("p")
    assert neon_pixels(window.screenshot("hooked")) > 1000
    paused_at = window("session.race.time")
    for view in ("COCKPIT", "TOP_DOWN", "FREE", "CHASE"):
        window.keys("F1")
        assert window("[session.cameras.view.name, session.race.time]") == [view, paused_at]
        window.screenshot(view.lower())
    window.xdotool("keyup", "space", "keyup", "w")
    window.keys("p")
    window.wait_for("racer.hook.anchor is None")

    window.keys("r")
    window.wait_for("racer.respawns and racer.vehicle.speed < 1")
    window("start = racer.vehicle.body.right\nNone")
    window.xdotool("keydown", "Right")
    window.wait_for("np.dot(racer.vehicle.body.forward, start) > 0.2")
    window.xdotool("keyup", "Right")
    window.keys("BackSpace")
    assert window("session.race.racers[0].respawns") == 0
    check_the_cues(window)

    window.keys("ctrl+z", "Escape")
    assert window(IDLE)
    assert window(STATE) == before


def test_two_players_race_with_a_view_and_keys_each(window):
    window("race = bpy.context.scene.momentum.race\nrace.two_players, race.bots = True, 6\nNone")
    start(window, "mode='RACE'")
    window.xdotool("keydown", "Up")
    window.wait_for("session.race.racers[1].vehicle.speed > 10")
    assert window("racer.vehicle.speed") < 5
    window.keys("p")
    image = window.screenshot("two-players")
    assert (
        min(neon_pixels(half) for half in (image[80:350, 100:750], image[380:630, 100:750])) > 200
    )


def test_the_mouse_steers_keys_rebind_and_none_sticks_when_focus_goes(window):
    window("""
        bpy.ops.preferences.addon_enable(module='bl_ext.user_default.momentum')
        addon('blender.properties.preferences').stored().use_mouse = True
        bpy.context.preferences.view.ui_scale = 1.5
        bpy.context.scene.momentum.race.bots = 7
        Session = addon('blender.drive.session').Session
        bpy.ops.momentum.bind_key('INVOKE_DEFAULT', slot='throttle_1')
    """)
    window.keys("i")
    start(window, "mode='RACE'")
    window.screenshot("countdown-large")
    window.point_at(
        *window("[region.x + session._pane.right - 20, region.y + session._pane.top / 2]")
    )
    window.xdotool("keydown", "i")
    window.wait_for("racer.inputs.throttle == 1 and racer.inputs.steer > 0.9")
    window.screenshot("mouse-large")
    window.take_focus_away()
    window.wait_for("racer.inputs.throttle == racer.inputs.steer == 0")
    window.xdotool("keyup", "i")


def test_a_drive_from_a_point_starts_at_speed_and_leaves_edit_mode_and_undo_working(window):
    window.keys("Tab")
    window("scene.select_points(curve, 6)")
    window.keys("g", "z", "5", "Return")
    start(window, "from_selection=True")
    speed, where = window("[session.race.setup.start.speed, session.race.setup.start.distance]")
    assert speed > 40
    assert where == pytest.approx(
        window("(r := scene.main_ribbon(curve)).distance[r.center.joints[6]]")
    )
    window.keys("Escape", "ctrl+z", "ctrl+z")
    assert window("bpy.context.mode") == "EDIT_CURVE"
    window.wait_for("scene.road_is_current(bpy.data.objects['Circuit'])")


def test_an_error_a_deleted_track_and_a_new_file_each_end_the_drive_cleanly(window):
    before = window(STATE)
    start(window, "mode='WATCH'")
    window("racer.vehicle.body.velocity = None\nNone")
    window.wait_for(IDLE)
    window.keys("Escape")
    assert window(STATE) == before
    window.expected_tracebacks = 1

    start(window)
    window("bpy.data.objects.remove(curve)")
    window.wait_for(IDLE)
    assert window(STATE)[1:5] == before[1:5]

    window("bpy.ops.momentum.add_circuit()")
    start(window)
    window("""
        def new_file(): bpy.ops.wm.read_homefile(use_empty=True)
        bpy.app.timers.register(new_file)
    """)
    window.wait_for(IDLE)
    assert neon_pixels(window.screenshot("new-file")[80:680, 60:900]) < 200


def test_the_best_lap_panel_follows_an_edit_by_itself(window):
    window("""
        records, current = addon('blender.drive.laps.records'), bpy.context.scene
        ghosts, inputs = addon('replay.ghosts'), addon('blender.course.inputs')
        lap = ghosts.LapRecord((30.0,), ghosts.Ghost(np.zeros((2, 9))))
        keys = addon('blender.course.keys').lap_keys(current, inputs.read_inputs(current, curve))
        records.enter(curve, lap, keys)
        panel = bpy.types.MOMENTUM_PT_record
        bpy.utils.unregister_class(panel)
        panel.bl_parent_id, panel.bl_order = '', 1  # its parent starts closed
        bpy.utils.register_class(panel)
        sidebar.tag_redraw()
    """)
    window.wait_for("list(records._answers.values()) == [[()]]")
    window("curve.momentum.width += 2\nNone")
    window.wait_for("list(records._answers.values()) == [[('track',)]]")
    window.screenshot("best-lap-out-of-date")
    window("""
        from support.bots import keys_of
        def enter(seconds):
            records.enter(curve, ghosts.LapRecord((seconds,), lap.ghost), keys_of(curve))
        enter(31.5)
        current.momentum.car.mass += 1
        enter(33.25)
    """)
    window.wait_for("list(records._answers.values()) == [[('track', 'car'), ('car',), ()]]")
    window.screenshot("best-laps")
    for answer, left in (("Escape", 3), ("Return", 2)):
        window("bpy.ops.momentum.clear_record('INVOKE_DEFAULT', True, lap=0)")
        window.screenshot("delete-lap")
        window.keys(answer)
        assert window(LAPS) == left


def add_a_ball(window):
    window("""
        bpy.data.batch_remove([i for i in bpy.data.images if i.source == 'VIEWER'])  # never saved
        bpy.ops.momentum.add_prop(kind='BALL')
        bpy.context.view_layer.objects.active = curve
        bpy.ops.ed.undo_push()
    """)


def drive_a_lap(window):
    window("""
        from support.bots import bot_for
        session.playback._drivers[0] = bot_for(racer)
        while not session.playback.laps: session.playback.advance(0.5)
        None
    """)
    window.wait_for("session.stored_a_record")


def test_a_save_during_a_drive_holds_none_of_it_and_a_new_lap_asks_to_be_saved(window, tmp_path):
    add_a_ball(window)
    before, path = window(STATE), str(tmp_path / "a.blend")
    start(window)
    window(f"""
        def save(): bpy.ops.wm.save_as_mainfile(filepath={path!r})
        bpy.app.timers.register(save)
    """)
    window.wait_for("bpy.data.filepath and not bpy.data.is_dirty")
    window.xdotool("keydown", "w")
    window.wait_for("racer.vehicle.speed > 10")
    window.xdotool("keyup", "w")
    assert neon_pixels(window.screenshot("after-a-save")) > 1000
    drive_a_lap(window)
    assert window("[bpy.data.is_dirty, Session.current is session]") == [True, True]
    window.keys("Escape")
    assert window(STATE) == before
    window.keys("ctrl+z", "ctrl+z")
    assert [window(STATE), window(LAPS)] == [before, 1]
    window(f"""
        def load(): bpy.ops.wm.open_mainfile(filepath={path!r})
        bpy.app.timers.register(load)
    """)
    window.wait_for(f"{LAPS} == 0")
    assert window(STATE) == before


def test_a_session_that_was_quit_during_a_drive_is_recovered_without_it(window, tmp_path):
    add_a_ball(window)
    before = window(STATE)
    window(f"bpy.context.preferences.filepaths.temporary_directory = {str(tmp_path)!r}\nNone")
    quitter = Window(tmp_path / "quitter", is_watched=False)
    try:
        window(f"bpy.ops.wm.save_as_mainfile(filepath={str(tmp_path / 'a.blend')!r})")
        quitter(f"""
            bpy.context.preferences.filepaths.temporary_directory = {str(tmp_path)!r}
            def load(): bpy.ops.wm.open_mainfile(filepath={str(tmp_path / "a.blend")!r})
            bpy.app.timers.register(load)
        """)
        quitter.wait_for("bpy.data.filepath")
        quitter("Session = addon('blender.drive.session').Session\nNone")
        start(quitter)
        drive_a_lap(quitter)
        quitter("""
            def leave(): bpy.ops.wm.quit_blender()
            bpy.app.timers.register(leave, first_interval=0.5)
        """)
        assert quitter._blender.wait(quitter.patience) == 0
    finally:
        quitter.close()
    assert "Traceback" not in quitter.log
    window("""
        def recover(): bpy.ops.wm.recover_last_session()
        bpy.app.timers.register(recover)
    """)
    window.wait_for(LAPS)
    window.screenshot("recovered")
    assert window(STATE) == before
    assert not window("bpy.data.objects['Ball'].hide_get()")
