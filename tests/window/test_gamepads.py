"""Virtual gamepads in a real drive."""

import pytest

pytestmark = pytest.mark.in_both_halves  # each Blender has its own libraries beside our SDL

PREPARE = """
    bpy.ops.momentum.add_circuit()
    bpy.context.preferences.system.audio_device = 'OpenAL'  # which writes a file
    Session = addon('blender.drive.session').Session
    def start():
        global session
        bpy.ops.momentum.drive('INVOKE_DEFAULT')
        session = Session.current
    None
"""
HINTS, STATUS_BAR = "session._gamepads.status_text()", slice(-22, None)
RACER = "session.race.racers[0]"
NOTICES = "[status.notice and status.notice[0] for status in session._statuses]"


def turn_with(window, stick):
    """How fast the car comes to turn (rad/s), from a standing start."""
    window(f"first.tap('back')\nfirst.set(righttrigger=0, leftx={stick})\nold = session.race\nNone")
    window.wait_for("session.race is not old")
    return window(f"""
        session.playback.advance(0.5)
        body = {RACER}.vehicle.body
        -np.dot(body.angular_momentum, body.up) / body.inertia[2]
    """)


def test_a_gamepad_drives_hooks_rumbles_and_is_unplugged(window):
    window(PREPARE)
    window("""
        from support.gamepads import DUALSENSE, VirtualGamepad
        start()
    """)
    assert window(HINTS).startswith("W S A D: Drive")
    keys = window.screenshot("gamepad-none")[STATUS_BAR]
    window("session.paused, first = True, VirtualGamepad()\nNone")
    window.wait_for(f"{NOTICES} == ['PAUSED: GAMEPAD CONNECTED']")
    assert (window.screenshot("gamepad-connected")[STATUS_BAR] != keys).any()
    assert window(HINTS).startswith("RT LT Stick: Drive    LB RB: Air Brakes    A: Hook")

    half, full = turn_with(window, 0.5), turn_with(window, 1)
    assert 0.2 * full < half < 0.5 * full
    assert full > 1

    window("first.tap('back')\nfirst.set(leftx=0, righttrigger=1)\nold = session.race\nNone")
    window.wait_for("session.race is not old")
    window(f"""
        racer = {RACER}
        while not racer.hook.target(racer.vehicle.body): session.playback.advance(0.1)
        first.set(a=1)
    """)
    assert window("racer.vehicle.speed") > 20
    window.wait_for("racer.hook.anchor is not None and any(first.rumbles[-1])")
    saved = str(window.folder / "saved.blend")
    assert window(f"bpy.ops.wm.save_as_mainfile(filepath={saved!r})\nfirst.rumbles[-1]") == [0, 0]

    def rumble():
        window.wait_for(f"setattr({RACER}.vehicle, 'boost', 60) or any(first.rumbles[-1])")

    for stop in (lambda: window("first.tap('start')"), window.take_focus_away):
        rumble()
        stop()
        window.wait_for("session.paused")
        assert window("first.rumbles[-1]") == [0, 0]
        if stop == window.take_focus_away:
            window("first.tap('start')")
            window.settle()
            assert window("session.paused"), "the gamepad is now another program's"
            window.point_at_viewport()
        window("first.tap('start')")
        window.wait_for("not session.paused")

    window("first.unplug()")
    window.wait_for(f"{NOTICES} == ['PAUSED: GAMEPAD UNPLUGGED']")
    assert window(HINTS).startswith("W S A D: Drive")
    window("first = VirtualGamepad()\nfirst.set(righttrigger=0)\nNone")
    window.wait_for(f"{NOTICES} == ['PAUSED: GAMEPAD CONNECTED']")
    window("first.tap('start')")
    window.wait_for(f"not (session.paused or {RACER}.inputs.throttle or {RACER}.inputs.hook)")
    rumble()
    window("session.failure = ValueError('A fault')\nNone")
    window.expected_tracebacks = 1
    window.wait_for("Session.current is None")
    assert window("first.rumbles[-1]") == [0, 0]

    window("""
        second = VirtualGamepad(**DUALSENSE)
        bpy.context.scene.momentum.race.two_players = True
        start()
        first.set(lefttrigger=0.3), second.set(righttrigger=1)
        first.rumbles.clear()
        one, two = session.race.racers
        None
    """)
    window.wait_for("setattr(two.vehicle, 'boost', 60) or any(second.rumbles[-1])")
    assert window("one.inputs.throttle, two.inputs.throttle, first.rumbles") == [0, 1, []]
    window("first.unplug()")
    window.wait_for(f"{NOTICES} == ['PAUSED: GAMEPAD UNPLUGGED', 'PAUSED']")
    window.screenshot("gamepads")
    window("second.tap('start')")
    window.wait_for("setattr(two.vehicle, 'boost', 60) or any(second.rumbles[-1])")
    assert window("session.close()\nsecond.rumbles[-1]") == [0, 0]
