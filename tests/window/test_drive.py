import pytest

STATE = """
view = space.region_3d
lens = [space.lens, space.clip_start, space.clip_end, view.view_distance, view.view_perspective]
look = [space.overlay.show_overlays, space.show_gizmo, space.shading.color_type]
poses = [[o.name, o.matrix_world.translation, o.select_get()] for o in bpy.data.objects]
[scene.census(), view.view_location, view.view_rotation, lens, look, poses]
"""
START = """
bpy.ops.momentum.drive('INVOKE_DEFAULT')
Session = addon('blender.drive.session').Session
playback = Session.current.playback
sim = playback.race.racers[0]
None
"""


def neon_pixels(image):
    red, green, blue = image.transpose(2, 0, 1)
    return ((blue > 180) & (green > 150) & (red < 140)).sum()


@pytest.fixture
def circuit(window):
    window("""
        bpy.ops.momentum.add_circuit()
        curve = bpy.context.active_object
        bpy.context.scene.cursor.location = (110, 14, 8)
        bpy.ops.momentum.add_anchor()
        scene.activate(curve)
        bpy.ops.ed.undo_push()
    """)
    window.open_sidebar()
    return window


def test_the_car_drives_hooks_and_leaves_cleanly(circuit):
    window = circuit
    before = window(STATE)
    window.screenshot("editing")
    window(START)
    window.xdotool("keydown", "w", "keydown", "space")
    window.wait_for("sim.hook.anchor and sim.car.speed > 20")
    assert neon_pixels(window.screenshot("hooked")) > 2000
    window.xdotool("keyup", "space", "keyup", "w")
    window.wait_for("sim.hook.anchor is None")

    window.keys("r")
    window.wait_for("sim.respawns and sim.car.speed < 1")
    window("start = sim.car.body.right\nNone")
    window.xdotool("keydown", "Right")
    window.wait_for("np.dot(sim.car.body.forward, start) > 0.2")
    window.xdotool("keyup", "Right")
    for view in ("Cockpit", "Top-Down"):
        window.keys("F1")
        assert window("Session.current.view.value") == view
        window.screenshot(view.lower())

    window.keys("ctrl+z", "Escape")
    assert window("Session.current") is None
    assert window(STATE) == before
    window.screenshot("after")


def test_a_new_file_ends_the_drive_and_leaves_no_drawing(circuit):
    circuit(START)
    circuit.settle()
    circuit("""
        def new_file(): bpy.ops.wm.read_homefile(use_empty=True)
        bpy.app.timers.register(new_file)
    """)
    circuit.wait_for("Session.current is None")
    assert neon_pixels(circuit.screenshot("new-file")[80:680, 60:900]) < 200
