"""Walls, sliding and flying, and that driving well is what wins."""

from math import atan2, degrees
from types import SimpleNamespace

import numpy as np
import pytest

from momentum_addon.analysis.checks.tries import Tries
from momentum_addon.layouts.generator import ready
from momentum_addon.layouts.generator.generating import GeneratorSettings, generate
from momentum_addon.sim import Race
from momentum_addon.sim.base import vec
from momentum_addon.sim.base.tuning import GRAVITY, STEP, Inputs, VehicleKind
from momentum_addon.sim.drivers.models import NOVICE
from momentum_addon.sim.drivers.racer import Racer, Start
from momentum_addon.track.profile.profiles import Profile, ProfileKind
from momentum_addon.track.ribbon.settings import Facing, Orientation
from support.driving import FLAT_OUT, course_of, finished_race, on_straight, run
from support.reference import ROOT
from support.shapes import straight, track_of

DRIVEN = [kind for kind in VehicleKind if kind is not VehicleKind.ON_FOOT]
PIPES = [ProfileKind.TUBE, ProfileKind.CAGE, ProfileKind.HALF_PIPE]
PRESETS = sorted((ROOT / "momentum_addon/presets/momentum/car").glob("*.py"))
ROAD, CIRCUIT = track_of(straight(3000)), track_of(ready.circuit())


def slip(car):
    """Degrees by which the nose is right of the path."""
    body = car.body
    return -degrees(atan2(vec.dot(body.velocity, body.right), vec.dot(body.velocity, body.forward)))


def heading(direction):
    return degrees(atan2(direction[0], direction[1]))


@pytest.mark.parametrize("handling", [VehicleKind.HOVER, VehicleKind.ARCADE, VehicleKind.FLYER])
def test_full_lock_into_a_wall_loses_most_of_the_speed(handling):
    racer = Racer(course_of(ROAD, handling=handling), "", Start(0, 100.0, speed=105.0))
    run(racer, 8, Inputs(throttle=1.0, steer=1.0))
    assert racer.vehicle.speed < 105 / 2


@pytest.mark.parametrize("handling", DRIVEN)
def test_a_harder_hit_costs_more(handling):
    def kept(angle):
        racer = Racer(course_of(ROAD, handling=handling, coast=0.0), "", Start(0, 100.0, 5.0))
        body = racer.vehicle.body
        body.forward, body.right = (
            vec.rotate(v, body.up, -angle) for v in (body.forward, body.right)
        )
        body.velocity = vec.scale(body.forward, 80.0)
        while not racer.vehicle.wall_impact:
            speed = racer.vehicle.speed
            racer.step(Inputs())
        return run(racer, 0.15, watch=lambda car: car.speed).min() / speed

    angles = np.radians([1, 4, 12, 25])
    shares = np.array([kept(angle) for angle in angles])
    assert (np.diff(shares) < 0).all()
    assert (shares < 0.97 * np.cos(angles)).all(), "more than its speed into the wall"


def test_the_nose_turns_in_far_faster_than_grip_turns_the_path():
    racer = on_straight(speed=110.0, width=800.0)
    noses = run(racer, 0.5, Inputs(1.0, steer=1.0), lambda car: heading(car.body.forward))
    assert 75 < np.diff(noses).max() / STEP < 105


@pytest.mark.parametrize("slide", [0.15, 0.35, 0.6])
def test_in_a_steady_turn_the_path_lags_the_nose_by_the_slide(slide):
    racer = on_straight(speed=110.0, width=800.0, slide=slide)
    paths = run(racer, 1.5, Inputs(1.0, steer=0.8), lambda car: heading(car.body.velocity))
    assert slip(racer.vehicle) / ((paths[-1] - paths[-2]) / STEP) == pytest.approx(slide, rel=0.05)


def test_a_slide_outlasts_the_steering():
    racer = on_straight(speed=110.0, width=800.0)
    run(racer, 1, Inputs(1.0, steer=1.0))
    slips = run(racer, 1.5, FLAT_OUT, slip)
    assert 0.3 < np.argmax(slips < 0.1 * slips[0]) * STEP < 0.8
    assert slips.min() > -0.5


@pytest.mark.parametrize("side", [-1, 1])
def test_an_air_brake_holds_a_wide_drift_with_more_grip(side):
    racer = on_straight(speed=90.0, width=800.0)
    keys = Inputs(1.0, steer=side, left_air_brake=side < 0, right_air_brake=side > 0)
    run(racer, 0.7, keys)
    assert (side * run(racer, 2, keys, slip) > 17).all()
    first, second = run(racer, 2 * STEP, keys, lambda car: car.body.velocity)
    turning = np.cross(second, first)[2] / np.linalg.norm(first) / STEP
    assert side * turning == pytest.approx(1.4 * 4 * GRAVITY, rel=0.1)
    assert abs(run(racer, 1.2, FLAT_OUT, slip)[-1]) < 1


def test_a_car_that_is_spun_at_speed_swings_back_and_keeps_most_of_it():
    racer = on_straight(heading=2.5, width=800.0)
    racer.vehicle.body.velocity = (0.0, 100.0, 0.0)
    run(racer, 1, FLAT_OUT)
    assert (abs(slip(racer.vehicle)) < 10, racer.vehicle.speed > 80) == (True, True)


def test_braking_in_a_drift_takes_none_of_its_grip():
    racer, keys = on_straight(speed=110.0, width=800.0), Inputs(steer=1.0, right_air_brake=True)
    run(racer, 0.6, keys)
    first, second = run(racer, 0.3, keys._replace(brake=1.0), lambda car: car.body.velocity)[-2:]
    turning = np.cross(second, first)[2] / np.linalg.norm(first) / STEP
    assert turning == pytest.approx(1.4 * 4 * GRAVITY, rel=0.1)


def test_steering_bends_a_flight_and_air_brakes_shorten_it():
    def flown(**keys):
        return run(on_straight(height=30.0, speed=80.0), 1, Inputs(**keys))[-1]

    plain = flown()
    assert flown(steer=1.0) - plain == pytest.approx((GRAVITY / 2, 0, 0), abs=0.4)
    assert flown(left_air_brake=True, right_air_brake=True)[1] < plain[1] - 15


def holding_thrust(course, seconds):
    """Whether that finishes a lap within so long."""
    race = Race(course, laps=1)
    while race.time < seconds and not race.is_over:
        race.step([FLAT_OUT])
    return race.is_over


@pytest.mark.parametrize("preset", PRESETS, ids=lambda path: path.stem)
def test_clean_driving_wins_with_every_preset(preset):
    car = SimpleNamespace()
    exec("\n".join(line for line in preset.read_text().splitlines() if line[:4] == "car."))
    course = course_of(CIRCUIT, **vars(car) | {"handling": VehicleKind[car.handling]})
    (bot,) = finished_race(course, bots=1).racers
    assert (bot.wall_hits, bot.respawns) == (0, 0)
    assert not holding_thrust(course, 1.35 * bot.finish_time)


@pytest.mark.parametrize("handling", [VehicleKind.HOVER, VehicleKind.ARCADE, VehicleKind.FLYER])
def test_steering_and_letting_the_walls_do_the_braking_loses_to_the_bot(handling):
    course = course_of(CIRCUIT, handling=handling)
    (bot,) = finished_race(course, bots=1).racers
    tries = Tries(course, NOVICE)
    list(tries.lap(lap := tries.start()))
    assert (lap.racer.wall_hits > 3, lap.racer.lap_times[0] > bot.finish_time) == (True, True)


@pytest.mark.parametrize("kind", PIPES)
@pytest.mark.parametrize("seed", [1, 3, 10, 17, 18])
def test_the_bot_keeps_up_with_a_novice_in_a_pipe_with_tight_bends(kind, seed):
    spline = generate(GeneratorSettings(seed, 2000, cage=bool(seed % 2))).spline
    course = course_of(track_of(spline, profile=Profile(kind), facing=Facing(Orientation.LEVEL)))
    (bot,) = finished_race(course, bots=1).racers
    tries = Tries(course, NOVICE)
    list(tries.lap(lap := tries.start()))
    assert (bot.finish_time < 1.02 * lap.racer.time, bot.respawns) == (True, 0)


@pytest.mark.parametrize("kind", PIPES)
def test_the_bot_drives_a_pipe_at_full_pace(kind):
    course = course_of(track_of(ready.circuit(), profile=Profile(kind)))
    (bot,) = finished_race(course, bots=1, laps=2).racers
    assert (bot.wall_hits, bot.respawns) == (0, 0)
    assert not holding_thrust(course, bot.lap_times[0] / 1.02)
    if kind is not ProfileKind.HALF_PIPE:  # which has a rim to keep from
        race = Race(course, players=0, bots=1)
        pedals = []
        while race.time < 20:
            race.step()
            pedals.append(race.racers[0].inputs.throttle - race.racers[0].inputs.brake)
        assert (min(pedals) >= 0, np.mean(pedals) > 0.98) == (True, True)
