"""A ghost shows the lap that made it: its place, its speed, its throttle and its rope."""

from functools import cache

import numpy as np
import pytest

from momentum_addon.replay.ghosts import UNITS, Ghost
from momentum_addon.replay.packing import pack
from momentum_addon.replay.playback import Playback
from momentum_addon.replay.recording import RecordedRace, Setup
from momentum_addon.replay.sketches import Motion
from momentum_addon.sim.base.tuning import STEP
from momentum_addon.sim.drivers.bot import Bot
from momentum_addon.sim.race.ghosts import INTERVAL
from support.driving import best_plan, course_of
from support.shapes import track_of, turtle

PIVOT = (-40.0, 200.0, 8.0)


@cache
def hairpin_run():
    """A stored ghost, and the time, velocity, throttle and rope of its car at each step."""
    course = course_of(track_of(turtle(200, (40, 180), 200)), anchors=[PIVOT])
    race = RecordedRace(course, Setup())
    (racer,) = race.racers
    playback, steps = Playback(race, [Bot(racer, best_plan(course)).decide]), []
    while not playback.laps:
        steps.append(
            (racer.timing.elapsed, racer.velocity, racer.inputs.throttle, bool(racer.hook.anchor))
        )
        playback.advance(STEP)
    return Ghost.decode(playback.laps[0].ghost.encode()), steps


def test_a_ghost_holds_the_anchor_for_as_long_as_its_car_did():
    ghost, steps = hairpin_run()
    held = [time for time, *_, is_hooked in steps if is_hooked]
    shown = [time for time, *_ in steps if ghost.state(time).anchor]
    assert len(held) * STEP > 1
    assert (shown[0], shown[-1]) == pytest.approx((held[0], held[-1]), abs=INTERVAL)
    assert {ghost.state(time).anchor for time in shown} == {PIVOT}


def test_a_ghost_has_the_velocity_and_the_throttle_of_its_car():
    ghost, steps = hairpin_run()
    for time, velocity, *_ in steps:
        assert ghost.state(time).velocity == pytest.approx(velocity, abs=3.0), time
    throttles = np.array([(ghost.state(time).throttle, driven) for time, _, driven, _ in steps])
    assert np.ptp(throttles[:, 1]) == 1
    assert np.abs(throttles[:, 0] - throttles[:, 1]).mean() < 0.03


def test_a_moved_ghost_takes_its_anchor_along():
    quarter_turn = np.array([[0.0, -1, 0], [1, 0, 0], [0, 0, 1]])
    moved = hairpin_run()[0].moved(Motion(quarter_turn, np.array([5.0, 6, 7])))
    assert {sample.anchor for sample in moved.samples} == {None, (-195.0, -34.0, 15.0)}


def test_a_ghost_that_was_stored_as_poses_alone_plays_without_a_rope():
    ghost, steps = hairpin_run()
    early = Ghost.decode(pack(ghost.poses * UNITS)).moved(Motion())
    for time, *_ in steps:
        assert early.state(time) == ghost.state(time)._replace(throttle=1.0, anchor=None)


def test_a_ghost_stands_still_and_then_jumps_at_a_respawn():
    ghost = Ghost(np.array([(0, y, 0, 0, 1, 0, 0, 0, 1) for y in (0.0, 5, -100, -100)]))
    states = [ghost.state(share * INTERVAL) for share in (0.5, 1.5, 2.5)]
    assert [state.pose.position[1] for state in states] == pytest.approx([2.5, 5, -100])
    assert [state.velocity[1] for state in states] == pytest.approx([100, 0, 0])
    assert ghost.state(-0.01) is ghost.state(3.01 * INTERVAL) is None
