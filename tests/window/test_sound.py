"""A drive in a real window, heard through OpenAL's wave writer."""

import numpy as np
import pytest

from support.sound import (
    engine_note,
    excerpt,
    loudest_click,
    loudness,
    note_at,
    onset,
    read_recording,
)

RATE = 48_000
# The car is held at a speed, so that it does not matter how slowly the window draws.
START = """
    scene.make_track(scene.point_curve([(0, 0, 0), (0, 9000, 0)]))
    bpy.context.preferences.system.audio_device = 'OpenAL'
    Session = addon('blender.drive.session').Session
    held = {'speed': 20.0, 'drift': 0.0}
    def hold():
        racer = session.race.racers[0]
        drift = 0.0 if racer.wall_hits else held['drift']
        racer.vehicle.body.velocity = (drift, held['speed'], 0.0)
        return addon('sim').Inputs(throttle=1.0)
    bpy.ops.momentum.drive('INVOKE_DEFAULT', True)
    session = Session.current
    session.playback._drivers[0] = hold
    __import__('importlib.util').util.find_spec('aud') is not None
"""


def recorded_so_far(window):
    return window.recording.stat().st_size / 4 / RATE


def listen(window, seconds=0.4):
    """What is played next, once the last change has had some frames to settle."""
    window.settle()
    start = recorded_so_far(window) + 0.3
    while recorded_so_far(window) < start + seconds + 0.1:
        window("None")
    return excerpt(read_recording(window.recording), RATE, start, seconds)


@pytest.mark.in_both_halves
def test_a_drive_follows_speed_hits_pauses_restarts_and_the_free_camera(window):
    if not window(START):  # this Blender has no `aud`
        window.wait_for("session.race.time > 0.3")
        assert window("[Session.current is session, session._sound._speakers]") == [True, None]
        return
    for speed in (20.0, 100.0):
        until = window(f"held['speed'] = {speed}\nsession.race.time + 0.5")
        window.wait_for(f"session.race.time > {until}")
        assert note_at(listen(window), RATE, 0.2) == pytest.approx(engine_note(speed), rel=0.03)

    window("held['speed'] = 0.0\nNone")
    calm, before = listen(window), recorded_so_far(window)
    window("held['drift'] = 30.0\nNone")
    window.wait_for("session.race.racers[0].wall_hits")
    window.settle()
    after = recorded_so_far(window)
    listen(window)
    whole = read_recording(window.recording)
    hit = onset(whole, RATE)
    assert before < hit < after + 0.1
    assert loudness(excerpt(whole, RATE, hit, 0.1)) > 2 * loudness(calm)
    assert np.abs(whole).max() < 0.95
    assert loudest_click(calm, RATE) < 2e-4

    window.keys("p")
    assert not listen(window, 0.2).any()
    window.keys("p", "BackSpace")
    idle = listen(window)
    assert note_at(idle, RATE, 0.2) == pytest.approx(75, abs=2)
    assert loudness(idle) < 0.8 * loudness(calm)

    window("session.cameras.next_view()\n" * 2 + "session.cameras.next_view()")
    assert window("session.cameras.is_free")
    window("session.cameras._free.position = (500.0, 0.0, 0.0)\nNone")
    window.settle()
    assert not listen(window, 0.2).any()

    window("speakers = __import__('weakref').ref(session._sound._speakers)\nNone")
    window.keys("Escape")
    assert window("[Session.current, speakers() is None]") == [None, True]
    assert window("addon('blender.drive.sound.speakers').Speakers.open(0.0)") is None
