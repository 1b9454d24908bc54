import pytest

STATE = """
view = space.region_3d
lens = [space.lens, space.clip_start, space.clip_end, view.view_distance, view.view_perspective]
look = [space.overlay.show_overlays, space.show_gizmo, space.shading.color_type]
look += [space.show_region_ui, space.show_region_toolbar]
poses = [[o.name, o.matrix_world.translation, o.select_get()] for o in bpy.data.objects]
[scene.census(), view.view_location, view.view_rotation, lens, look, poses]
"""
IDLE = "Session.current is None"


def neon_pixels(image):
    red, green, blue = image.transpose(2, 0, 1)
    return ((blue > 180) & (green > 150) & (red < 140)).sum()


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
    for view in ("Cockpit", "Top-Down", "Free", "Chase"):
        window.keys("F1")
        assert window("[session.view.value, session.race.time]") == [view, paused_at]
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
        window("(r := scene.main_ribbon(curve)).distance[r.centre.joints[6]]")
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
        records, current = addon('blender.drive.records'), bpy.context.scene
        ghosts, inputs = addon('replay.ghosts'), addon('blender.course.inputs')
        lap = ghosts.LapRecord((30.0,), ghosts.Ghost(np.zeros((2, 9))))
        keys = addon('blender.course.keys').lap_keys(inputs.read_inputs(current, curve))
        records.enter(curve, lap, keys)
        panel = bpy.types.MOMENTUM_PT_record
        bpy.utils.unregister_class(panel)
        panel.bl_parent_id, panel.bl_order = '', 1  # its parent starts closed
        bpy.utils.register_class(panel)
        sidebar.tag_redraw()
    """)
    window.wait_for("list(records._answers.values()) == [None]")
    window("curve.momentum.width += 2\nNone")
    window.wait_for("list(records._answers.values()) == ['track']")
    window.screenshot("best-lap-out-of-date")
