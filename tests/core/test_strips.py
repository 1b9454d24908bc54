"""What strips do to each vehicle, against theory, and what bots make of them."""

import json
from math import exp, log, sqrt

import jsonschema
import numpy as np
import pytest

from momentum_addon.analysis.checks.check import check_with_drivers
from momentum_addon.course.markers import pad_at
from momentum_addon.course.signs.placing import lay_out_signs
from momentum_addon.course.writing.track_json import course_document
from momentum_addon.sim import STEP, Course, EventKind, Inputs, Race
from momentum_addon.sim.base.tuning import COAST_DRAG, GRAVITY, MAX_PACE, Tuning, VehicleKind
from momentum_addon.sim.drivers.racer import Racer, Start
from momentum_addon.sim.drivers.respawn import run_up
from momentum_addon.sim.vehicles.walker import PACE_RATE, RUN, WALK
from momentum_addon.track.placing import Location, frame_at
from momentum_addon.track.ribbon.settings import Section
from support.driving import COAST, FLAT_OUT, best_plan, course_of, racing_line, run
from support.reference import ROOT
from support.shapes import TUBE, branch_beside, circle, jump, ribbon_of, straight, track_of, turtle
from support.strips import DIRT, ICE, SPEED, strip, stripped

HOVER, ARCADE, FLYER, MONOWHEEL, ON_FOOT = VehicleKind
CAR = Tuning()
FIELD = track_of(straight(1500), width=400)
OVAL = track_of(turtle(400, (120, 180), 400, (120, 180), closed=True))  # bends at 1 to 3, 4 to 6


def on_field(kind, speed, **figures):
    course = course_of(stripped(FIELD, strip(0, 1, **figures)), handling=kind)
    return Racer(course, "", Start(0, 20.0, 0.0, speed))


def speeds(racer, seconds, inputs):
    return run(racer, seconds, inputs, lambda car: car.speed)


@pytest.mark.parametrize("kind", [HOVER, ARCADE, MONOWHEEL])
@pytest.mark.parametrize("grip", [0.35, 1.5])
def test_grip_multiplies_turning_and_braking(kind, grip):
    racer = on_field(kind, 60.0, grip=grip)
    turning = Inputs(throttle=0.2 * (kind is HOVER), steer=1.0)
    x, y, _ = run(racer, 2.0, turning, lambda car: car.body.velocity)[-2:].T
    sideways = np.hypot(x, y)[0] * np.diff(np.arctan2(x, y))[0] / STEP
    assert sideways == pytest.approx(grip * CAR.grip * GRAVITY, rel=0.08)

    lost = 60.0 - speeds(on_field(kind, 60.0, grip=grip), 0.25, Inputs(brake=1.0))[-1]
    rolling = COAST_DRAG * 60.0 * (kind is HOVER)
    assert lost / 0.25 == pytest.approx(grip * CAR.deceleration + rolling, rel=0.02)


@pytest.mark.parametrize(("kind", "share"), [(HOVER, 1.0), (ARCADE, 0.35), (FLYER, 1.0)])
def test_only_wheels_spin_on_ice(kind, share):
    gained = speeds(on_field(kind, 0.0, **ICE), 0.5, FLAT_OUT)[-1]
    assert gained / 0.5 == pytest.approx(share * CAR.acceleration, rel=0.03)


@pytest.mark.parametrize("kind", [HOVER, ARCADE])
def test_a_car_slides_further_sideways_on_ice(kind):
    def slip(**figures):
        body = (racer := on_field(kind, 60.0, **figures)).vehicle.body
        run(racer, 1.5, Inputs(throttle=0.3, steer=1.0))
        return -np.dot(body.velocity, body.right) / racer.vehicle.speed

    assert slip(**ICE) > slip() + 0.05


@pytest.mark.parametrize("kind", [HOVER, ARCADE])
def test_drag_brings_a_car_to_the_speed_at_which_thrust_matches_it(kind):
    a, top, drag = CAR.acceleration, CAR.top_speed, DIRT["drag"]
    balance = max(np.roots([-a / top**2, -drag, a]))
    assert speeds(on_field(kind, 80.0, **DIRT), 10.0, FLAT_OUT)[-1] == pytest.approx(balance, 0.005)


def test_drag_takes_a_share_of_the_speed_each_second():
    left = speeds(on_field(HOVER, 80.0, drag=0.5), 2.0, COAST)[-1]
    assert left == pytest.approx(80.0 * exp(-2.0 * (0.5 + COAST_DRAG)), rel=0.01)


@pytest.mark.parametrize("kind", [HOVER, ARCADE, MONOWHEEL, FLYER])
def test_boost_adds_to_thrust_unless_the_driver_lifts(kind):
    def after(inputs, **figures):
        return speeds(on_field(kind, 30.0, **figures), 0.25, inputs)[-1]

    assert (after(FLAT_OUT, **SPEED) - after(FLAT_OUT)) / 0.25 == pytest.approx(18.0, rel=0.03)
    assert after(COAST, **SPEED) == after(COAST)


@pytest.mark.parametrize("kind", [HOVER, ARCADE, FLYER])
def test_boost_ends_at_the_greatest_pace(kind):
    seen = speeds(on_field(kind, 110.0, boost=100.0), 1.5, FLAT_OUT)
    assert seen.max() == pytest.approx(MAX_PACE * CAR.top_speed, abs=0.2)


def test_a_flyer_feels_neither_ice_nor_dirt():
    inputs = Inputs(throttle=1.0, steer=0.5)
    paths = [run(on_field(FLYER, 60.0, **own), 1.0, inputs) for own in ({}, ICE, DIRT)]
    assert np.array_equal(paths[0], paths[1]) and np.array_equal(paths[0], paths[2])


def test_a_walker_slips_on_ice_wades_in_dirt_and_runs_on_a_speed_strip():
    def walking(**figures):
        run(racer := on_field(ON_FOOT, 0.0, **figures), 3.0, FLAT_OUT)
        return racer

    assert walking(drag=0.5).vehicle.speed == pytest.approx(WALK / 2, rel=0.01)
    assert walking(**SPEED).vehicle.speed == pytest.approx(RUN, rel=0.01)
    halved = (speeds(walking(**ICE), 1.0, COAST) > WALK / 2).sum() * STEP
    assert halved == pytest.approx(log(2) / (PACE_RATE * ICE["grip"]), abs=2 * STEP)


def test_a_strip_acts_only_where_it_lies_and_the_later_lies_on_top():
    strips = strip(15, 1, -1, 0, **ICE), strip(15.5, 0.5, -0.5, 0.5, **DIRT)
    course = course_of(stripped(track_of(circle(160)), *strips))
    lap = course.road.main.length

    def felt(parameter, lateral):
        racer = Racer(course, "", Start(0, parameter / 16 * lap, lateral))
        racer.step(COAST)
        return racer.vehicle.grip

    assert [felt(at, -6.0) for at in (14.9, 15.1, 0.01, 0.9, 1.1)] == [1, 0.35, 0.35, 0.35, 1]
    assert [felt(0.2, aside) for aside in (-4.1, -3.9, 3.9, 4.1)] == [0.35, 0.75, 0.75, 1]


def test_in_a_tube_it_is_measured_round_the_wall():
    track = stripped(track_of(straight(200), profile=TUBE), strip(0, 1, 0.4, 0.6, **ICE))
    course = course_of(track)
    for degrees, grip in ((65, 1), (80, 0.35), (100, 0.35), (115, 1), (-90, 1)):
        angle = np.radians(degrees)
        contact = course.road.main.locate((7 * np.sin(angle), 50, 8 - 7 * np.cos(angle)), 50)
        assert course.strip_map.under(contact).grip == grip


def test_nothing_is_felt_over_a_gap():
    track = stripped(track_of(jump(), sections=[Section(0, 2, 3, gap=True)]), strip(0, 5, **SPEED))
    racer = Racer(course_of(track), "", Start(0, 420.0, 0.0, 90.0))
    y, surge = run(racer, 4.5, FLAT_OUT, lambda car: (car.center[1], car.surge)).T
    assert surge[(y > 463) & (y < 518)].max() == 0 < min(surge[0], surge[-1])


def bot_lap(course):
    """The bot, and where it was in each step: its distance, its speed and its strip's figures."""
    best_plan(course)
    race, seen = Race(course, 0, 1, 1), []
    (racer,) = race.racers
    while not race.is_over:
        race.step()
        seen.append((racer.last_contact.distance, racer.vehicle.speed, *racer.vehicle.strip[-3:]))
    assert not (racer.wall_hits or racer.respawns)
    return racer, np.array(seen).T


@pytest.mark.parametrize("kind", [HOVER, MONOWHEEL])
def test_a_bot_has_braked_for_an_icy_bend_when_it_gets_there(kind):
    course = course_of(stripped(OVAL, strip(1.6, 3, **ICE)), handling=kind)
    racer, (_, speed, grip, _, _) = bot_lap(course)
    widest = 128.0 * 1.2  # m of radius that a line through the bend may have
    assert speed[grip < 1][0] < sqrt(ICE["grip"] * course.tuning.cornering * widest)
    assert racer.lap_times[0] == pytest.approx(racing_line(course).standing_time, rel=0.03)


@pytest.mark.parametrize(
    ("laid", "is_used"),
    [
        (strip(3.3, 3.7, -0.3, 1, **DIRT), False),
        (strip(1.5, 2.5, -1, 0.0, **ICE), False),
        (strip(0.3, 0.5, -0.3, 1, **ICE), True),  # on a straight, ice costs nothing
        (strip(3.2, 3.6, -0.9, -0.3, **SPEED), True),
        (strip(0.75, 0.95, -1, -0.5, **SPEED), False),  # where it brakes, and off its line
    ],
)
def test_a_bot_takes_the_faster_lane(laid, is_used):
    course = course_of(stripped(OVAL, laid))
    _, (distance, _, *figures) = bot_lap(course)
    (own,) = course.strips
    beside = (own.start + 5 < distance) & (distance < own.stop - 5)
    is_on = (np.transpose(figures) != (1, 0, 0)).any(axis=1)
    assert is_on[beside].mean() == is_used


def test_on_ice_the_wall_is_a_slower_way_round_than_the_bots():
    course = course_of(stripped(track_of(turtle(100, (120, 180), 50)), strip(0, 4, **ICE)))
    bot, _ = bot_lap(course)
    race = Race(course, 1, 0, 1)
    while not race.is_over:
        race.step([FLAT_OUT])
    assert race.racers[0].lap_times[0] > 1.1 * bot.lap_times[0]


def test_the_modeled_drivers_finish_and_the_skilled_one_goes_round_dirt():
    def times(*strips):
        report = check_with_drivers(course_of(stripped(track_of(straight(700)), *strips)))
        assert report.passed
        return np.array([driver.time for driver in report.drivers])

    bare = times()
    assert times(strip(0.4, 0.8, -1, 0.1, **DIRT))[1] == pytest.approx(bare[1], abs=0.15)
    assert (times(strip(0.4, 0.8, **DIRT)) > bare + 0.8).all()


def test_a_bot_keeps_to_a_speed_strip_that_runs_all_round():
    ring = track_of(circle(400))
    plain, fast = (
        course_of(stripped(ring, *own)) for own in ([], [strip(3, 3, 0.2, 0.8, **SPEED)])
    )
    assert racing_line(fast).lap_time < 0.9 * racing_line(plain).lap_time


def test_dirt_sends_bots_the_other_way_at_a_fork():
    track = track_of(circle(400), branch_beside(ribbon_of(circle(400)), 200, 600, -50))

    def paths(*strips):
        return {
            point.path.number for point in best_plan(course_of(stripped(track, *strips))).waypoints
        }

    assert paths(strip(1.8, 3.2, drag=1.0)) == {0, 1}
    assert paths(strip(0.5, 1.5, spline=1, drag=1.0)) == {0}


def test_signs_warn_of_a_bend_that_only_ice_makes_hard():
    track = track_of(turtle(600, (300, 90), 200))
    assert not lay_out_signs(course_of(track))
    assert lay_out_signs(course_of(stripped(track, strip(1, 2, **ICE))))


def test_signs_stand_further_back_where_the_braking_is_on_ice():
    track = track_of(turtle(1200, (40, 90), 200))
    bare, icy = (
        lay_out_signs(course_of(stripped(track, *own)))[0].distance
        for own in ([], [strip(0.3, 0.98, **ICE)])
    )
    assert icy < bare - 150


def test_a_run_up_allows_for_ice_under_the_wheels():
    def meters(*strips):
        track = track_of(jump(), sections=[Section(0, 2, 3, gap=True)])
        course = course_of(stripped(track, *strips), handling=ARCADE)
        return run_up(course, ARCADE, course.road.main, course.road.main.gaps[0])

    assert meters(strip(0, 2, grip=0.5)) == pytest.approx(2 * meters(), rel=0.05)


def with_pads():
    track = stripped(OVAL, strip(5.5, 0.3, -0.5, 1, **DIRT), strip(1.5, 2.5, **ICE))
    frames = (frame_at(track, Location(0, at), on_surface=True) for at in (0.5, 3.3, 3.6))
    kinds = ({"kind": "weapon", "boosts": False}, {"kind": "shield"}, {})
    pads = [pad_at(at, (16.0, 8.0))._replace(**own) for at, own in zip(frames, kinds, strict=True)]
    return course_of(track, pads=pads)


def written(course):
    return json.loads(json.dumps(course_document(course, "Track", np.zeros(3)), allow_nan=False))


def test_the_track_json_races_the_same_and_tells_of_strips_and_named_pads():
    course = with_pads()
    races = [Race(each, 0, 1, 1) for each in (Course.from_json(written(course)), course)]
    for race in races:
        told = []
        while not race.is_over:
            told += [event for event in race.step() if event.kind is not EventKind.GATE]
        names = [f"{e.kind.name} {e.value:.0f}" if e.kind > 8 else e.kind.name for e in told]
        assert names[:6] == ["STRIP 0", "PAD 0", "STRIP 1", "PAD 1", "BOOST", "BOOST"]
    assert races[0].racers[0].lap_times == pytest.approx(races[1].racers[0].lap_times, abs=0.01)


def test_strips_and_pads_meet_the_schema():
    schema = json.loads((ROOT / "docs/track.schema.json").read_bytes())
    document = written(with_pads())
    del schema["required"]  # some of those come only with an export's meshes
    jsonschema.validate({key: document[key] for key in ("strips", "pads")}, schema)
    assert document["strips"][0]["to"] < document["strips"][0]["from"]  # across the seam


def test_a_damaged_strip_is_refused_and_an_older_json_has_none():
    document = written(with_pads())
    for change in ({"grip": 0}, {"rows": [5, 10**9]}, {"drag": "deep"}, {"path": 3}):
        with pytest.raises(ValueError, match="damaged"):
            Course.from_json(document | {"strips": [document["strips"][0] | change]})
    del document["strips"], document["pads"][0]["kind"], document["pads"][0]["boosts"]
    course = Course.from_json(document)
    assert not course.strips and course.markers.pads[0].boosts
