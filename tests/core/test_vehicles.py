"""The rules of the Arcade, Flyer and Monowheel vehicles, and of walking."""

from math import cosh

import numpy as np
import pytest

from momentum_addon.sim.base.tuning import Inputs, VehicleKind
from momentum_addon.sim.drivers.racer import Racer, Start
from momentum_addon.sim.vehicles import monowheel
from momentum_addon.track.profile.profiles import Profile, ProfileKind
from support.driving import COAST, FLAT_OUT, course_of, finished_race, run
from support.shapes import circle, jump, named, straight, track_of

ROAD = track_of(straight(3000))
TUBE = track_of(straight(3000), profile=Profile(ProfileKind.TUBE))


def racer_of(handling, speed=0.0, track=ROAD, **tuning):
    return Racer(course_of(track, handling=handling, **tuning), "", Start(0, 500.0, speed=speed))


@pytest.mark.parametrize(
    ("start", "inputs", "seconds", "end"),
    [
        (0, FLAT_OUT, 1, 25),
        (0, FLAT_OUT, 6, 110),
        (50, Inputs(brake=1.0), 1, 15),
        (50, COAST, 1, 44),
        (3, COAST, 1, 0),
        (0, Inputs(brake=1.0), 3, -15),
    ],
)
def test_arcade_has_a_rate_for_each_pedal(start, inputs, seconds, end):
    racer = racer_of(VehicleKind.ARCADE, start)
    run(racer, seconds, inputs)
    assert racer.vehicle.body.velocity == pytest.approx((0, end, 0), abs=1e-6)


def test_arcade_turns_with_its_speed_and_not_on_the_spot():
    def turned(speed):
        racer = racer_of(VehicleKind.ARCADE, speed, coast=0.0)
        run(racer, 0.25, Inputs(steer=1.0))
        return np.arcsin(racer.vehicle.body.forward[0])

    assert turned(0.0) == 0
    assert turned(6.0) == pytest.approx(2 * turned(3.0)) == pytest.approx(-turned(-6.0))
    assert turned(3.0) > 0.1


def test_arcade_slides_along_a_wall_on_the_surface():
    racer = racer_of(VehicleKind.ARCADE, 100.0)
    path = run(racer, 3, Inputs(throttle=1.0, steer=1.0))
    assert path[:, 0].max() == pytest.approx(7.0)
    assert path[:, 2] == pytest.approx(1.0)
    assert 20 < racer.vehicle.speed < 60


def test_a_flyer_holds_its_height_and_is_pitched_and_yawed():
    racer = racer_of(VehicleKind.FLYER, 30.0, TUBE, coast=0.0)
    run(racer, 0.4, Inputs(pitch=1.0))
    run(racer, 0.4, Inputs(pitch=-1.0))
    heights = run(racer, 2)[:, 2]
    assert heights[0] > 5
    assert np.ptp(heights) < 0.1
    assert run(racer, 0.3, Inputs(steer=1.0))[-1, 0] > 1


@pytest.mark.parametrize("speed", [40.0, 300.0])
def test_a_flyer_stays_in_its_pipe(speed):
    racer = racer_of(VehicleKind.FLYER, speed, TUBE, top_speed=speed, grip=20.0)
    path = run(racer, 4, Inputs(throttle=1.0, steer=0.6, pitch=1.0))
    assert np.hypot(path[:, 0], path[:, 2] - 8).max() == pytest.approx(7, abs=0.1)
    assert (racer.wall_hits > 0, racer.respawns) == (True, 0)


def lean_after(inputs, speed=0.0, seconds=0.3):
    racer = racer_of(VehicleKind.MONOWHEEL, speed)
    run(racer, seconds, inputs)
    return racer.vehicle.lean


def test_a_monowheel_leans_by_its_wheel_and_its_keys():
    assert lean_after(COAST) == 0
    assert lean_after(FLAT_OUT) < -0.05 < 0.05 < lean_after(Inputs(brake=1.0), 40.0)
    # 25 m/s² gives half the torque of a key, and torques add.
    key = lean_after(Inputs(right_air_brake=True))
    assert lean_after(FLAT_OUT) == pytest.approx(-key / 2, rel=0.01)
    assert lean_after(Inputs(1.0, right_air_brake=True)) == pytest.approx(key / 2, rel=0.01)


def test_gravity_topples_a_monowheel_which_then_respawns(monkeypatch):
    monkeypatch.setattr(monowheel, "LEAN_DRAG", 0.0)
    racer = racer_of(VehicleKind.MONOWHEEL)
    racer.vehicle.lean = 0.01
    run(racer, 1)
    assert racer.vehicle.lean == pytest.approx(0.01 * cosh(monowheel.TOPPLE**0.5), rel=0.02)
    run(racer, 4)
    assert (racer.respawns, racer.vehicle.lean) == (1, 0)


def test_a_hit_knocks_a_monowheel_back():
    racer = racer_of(VehicleKind.MONOWHEEL, 30.0, coast=0.0)
    run(racer, 0.1)
    racer.vehicle.body.velocity = (0.0, 20.0, 0.0)
    racer.step(COAST)
    assert racer.vehicle.lean_rate == pytest.approx(-10 * monowheel.KNOCKBACK)


@pytest.mark.parametrize(
    ("handling", "rest", "top"),
    [(VehicleKind.MONOWHEEL, 1.0, 36 / 19.62), (VehicleKind.ON_FOOT, 0.9, 0.9)],
)
def test_a_jump_is_a_parabola(handling, rest, top):
    racer = racer_of(handling)
    run(racer, 0.5)
    racer.step(Inputs(hook=True))
    heights = run(racer, 2)[:, 2] - rest
    assert (heights.max(), heights[-1]) == pytest.approx((top, 0), abs=0.04)


def test_a_walker_turns_on_the_spot_and_stops_at_the_wall():
    racer = racer_of(VehicleKind.ON_FOOT)
    assert np.ptp(run(racer, 0.63, Inputs(steer=1.0))[:, :2], axis=0).max() == 0
    path = run(racer, 7, FLAT_OUT)
    assert path[360, 0] - path[240, 0] == pytest.approx(1.6, abs=0.01)
    assert path[-1, 0] == pytest.approx(7.7)


@pytest.mark.parametrize(
    ("handling", "track"),
    [
        (VehicleKind.ARCADE, lambda: track_of(named("loop-offset"))),
        (VehicleKind.ARCADE, lambda: track_of(jump())),
        (VehicleKind.MONOWHEEL, lambda: track_of(circle(90))),
        (VehicleKind.FLYER, lambda: track_of(circle(90), profile=Profile(ProfileKind.CAGE))),
        (VehicleKind.FLYER, lambda: track_of(named("loop-offset"))),
    ],
)
def test_bots_race_with_each_handling(handling, track):
    race = finished_race(course_of(track(), handling=handling), bots=2)
    assert [racer.respawns for racer in race.racers] == [0, 0]
    *_, again = race.recording.replay()
    assert again.racers[1].vehicle.pose == race.racers[1].vehicle.pose


@pytest.mark.parametrize("name", ["circuit-5km", "loop", "trefoil"])
def test_a_flyer_bot_touches_nothing(name):
    race = finished_race(course_of(track_of(named(name)), handling=VehicleKind.FLYER), bots=1)
    assert (race.racers[0].wall_hits, race.racers[0].respawns) == (0, 0)
