"""Virtual gamepads, read through the real SDL."""

from itertools import pairwise

import numpy as np
import pytest

from momentum_addon.replay.controls import Action, Controls
from momentum_addon.replay.gamepads.devices import Devices
from momentum_addon.replay.gamepads.layout import Family
from momentum_addon.replay.gamepads.players import GamepadHolder, hand_out
from momentum_addon.sim.base.tuning import Inputs
from momentum_addon.sim.drivers.events import Event, EventKind
from support.driving import on_straight, run

virtual = pytest.importorskip("support.gamepads", reason="SDL has no wheel for this platform")


class Desk:
    """Players, and the gamepads that are plugged in for them."""

    def __init__(self):
        self._devices, self._plugged = Devices(), []
        self.set_players(1)

    def set_players(self, count, on_foot=False):
        keys = {"W": Action.THROTTLE, "D": Action.RIGHT}
        self.controls = [Controls(keys, on_foot) for _ in range(count)]
        self.holders = [GamepadHolder(controls) for controls in self.controls]

    def plug(self, **identity):
        self._plugged.append(virtual.VirtualGamepad(**identity))
        self.poll()
        return self._plugged[-1]

    def poll(self, is_paused=False):
        hand_out(self.holders, self._devices.poll())
        return [command for holder in self.holders for command in holder.read(is_paused)]

    def inputs(self, player=0):
        self.poll()
        return self.controls[player]()

    def close(self):
        self._devices.close()
        for gamepad in self._plugged:
            gamepad.unplug()


@pytest.fixture
def desk():
    desk = Desk()
    yield desk
    desk.close()


def test_the_stick_steers_by_degrees_from_its_dead_zone_to_full_lock(desk):
    gamepad, steering = desk.plug(), {}
    for percent in range(-100, 101):
        gamepad.set(leftx=percent / 100)
        steering[percent] = desk.inputs().steer
    assert (steering[-96], steering[-14], steering[14], steering[96]) == (-1, 0, 0, 1)
    assert all(steering[percent] == -steering[-percent] for percent in range(101))
    assert all(0 < b - a < 0.025 for a, b in pairwise(steering[n] for n in range(16, 95)))
    assert 0.2 < steering[50] < 0.4, "finer than a straight line, which would give 0.44"


@pytest.mark.parametrize(
    ("controls", "expected"),
    [
        ({"righttrigger": 1}, {"throttle": 1}),
        ({"righttrigger": 0.275, "lefttrigger": 0.725}, {"throttle": 0.25, "brake": 0.75}),
        ({"righttrigger": 0.04, "lefty": 0.1}, {}),
        ({"lefty": -1}, {"pitch": 1}),
        ({"leftshoulder": 1}, {"left_air_brake": 1}),
        ({"rightshoulder": 1, "a": 1}, {"right_air_brake": 1, "hook": True}),
        ({"rightx": -0.55, "rightshoulder": 1}, {"left_air_brake": 0.331, "right_air_brake": 1}),
        ({"y": 1}, {"respawn": True}),
        ({"dpleft": 1}, {"steer": -0.05}),  # as a key does in its first step
    ],
)
def test_each_control_does_what_the_manual_says(desk, controls, expected):
    desk.plug().set(**controls)
    assert desk.inputs() == pytest.approx(Inputs(**expected), abs=1e-3)


def test_an_air_brake_turns_and_drags_by_as_much_as_it_is_out():
    turns, speeds = [], []
    for out in (0.0, 0.5, 1.0, 7.0):
        racer = on_straight(speed=60, width=400)
        run(racer, 1, Inputs(right_air_brake=out).limited())
        turns.append(np.arctan2(*racer.velocity[:2]))
        speeds.append(racer.vehicle.speed)
    assert turns[2] > 0.1
    assert turns == pytest.approx(np.multiply([0, 0.5, 1, 1], turns[2]), abs=0.05 * turns[2])
    assert np.log(np.divide(speeds[0], speeds)) == pytest.approx([0, 0.07, 0.14, 0.14], abs=0.01)


def test_a_tap_between_two_polls_counts_once_and_a_pause_forgets_it(desk):
    gamepad = desk.plug()
    for button in ("x", "b", "start", "back", "y"):
        gamepad.tap(button)
    assert desk.poll() == ["camera", "next_car", "pause", "restart"]
    assert [desk.inputs().respawn for _ in range(2)] == [True, False]
    gamepad.tap("y")
    gamepad.set(start=1)
    assert [desk.poll(is_paused=True) for _ in range(2)] == [["pause"], []]
    assert not desk.inputs().respawn


def test_a_trigger_that_starts_at_exactly_half_rests_until_it_moves_and_a_held_one_counts():
    gamepad = virtual.VirtualGamepad()
    gamepad.set(lefttrigger=0.5, righttrigger=1)
    desk = Desk()
    try:
        assert desk.inputs() == Inputs(throttle=1)
        for travel in (0.6, 0.5):
            gamepad.set(lefttrigger=travel)
            assert desk.inputs().brake == pytest.approx((travel - 0.05) / 0.9, abs=1e-3)
    finally:
        desk.close()
        gamepad.unplug()


def test_keys_and_a_gamepad_drive_together_and_its_stick_takes_over_from_the_mouse(desk):
    gamepad, (controls,) = desk.plug(), desk.controls
    controls.press("W")
    controls.stick = 0.5
    gamepad.set(leftx=-1, righttrigger=0.3)
    assert desk.inputs() == Inputs(throttle=1, steer=-1)


def test_the_left_stick_walks_and_flies_the_free_camera_and_a_held_trigger_does_not(desk):
    desk.set_players(1, on_foot=True)
    gamepad, (controls,) = desk.plug(), desk.controls
    gamepad.set(lefty=-1)
    assert (desk.inputs().throttle, controls.unsmoothed().throttle) == (1, 1)
    gamepad.set(lefty=0, righttrigger=1)
    desk.poll()
    controls.release_all()  # as the free camera starts
    throttles = []
    for travel in (1, 0, 1):
        gamepad.set(righttrigger=travel)
        desk.poll()
        throttles.append(controls.unsmoothed().throttle)
    assert throttles == [0, 0, 1]


def test_an_unplugged_gamepad_lets_go_and_the_other_player_keeps_theirs(desk):
    desk.set_players(2)
    first, second = desk.plug(), desk.plug(**virtual.DUALSENSE)
    assert [holder.named.family for holder in desk.holders] == [Family.XBOX, Family.PLAYSTATION]
    first.set(righttrigger=1, a=1)
    second.set(leftx=1)
    assert [desk.inputs(n) for n in (0, 1)] == [Inputs(throttle=1, hook=True), Inputs(steer=1)]
    first.unplug()
    assert [desk.inputs(n) for n in (0, 1)] == [Inputs(), Inputs(steer=1)]
    desk.plug().set(lefttrigger=1)
    assert [desk.inputs(n) for n in (0, 1)] == [Inputs(brake=1), Inputs(steer=1)]


def test_one_player_drives_with_any_gamepad_and_a_worn_stick_does_not_take_over(desk):
    worn, good = desk.plug(), desk.plug()
    worn.set(leftx=0.2)
    assert desk.inputs().steer > 0
    good.set(righttrigger=1)
    assert desk.inputs() == Inputs(throttle=1)
    worn.set(leftx=0.21)
    assert desk.inputs() == Inputs(throttle=1)


def test_only_a_gamepad_in_the_hand_rumbles_as_strongly_as_is_asked(desk):
    gamepad, (holder,), racer = desk.plug(), desk.holders, on_straight()
    crash = [Event(EventKind.HIT, 0, racer.position, 100.0)]
    holder.rumble(racer, crash, 1.0)
    assert not np.any(gamepad.rumbles), "it lies on the desk"
    gamepad.tap("a")
    desk.poll()
    for strength in (0.0, 0.5, 1.0):
        holder.rumble(racer, crash, strength)
        assert gamepad.rumbles[-1][0] == pytest.approx(strength, abs=1e-4)
    desk.controls[0].press("W")
    desk.poll()
    assert (gamepad.rumbles[-1], holder.named) == ((0, 0), None), "back on the keys"
