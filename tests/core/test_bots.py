from math import pi, sqrt

import numpy as np
import pytest

from momentum_addon.analysis.checks.check import check_course
from momentum_addon.course.markers import pad_at
from momentum_addon.layouts.generator import ready
from momentum_addon.sim import Race
from momentum_addon.sim.base.tuning import VehicleKind
from momentum_addon.sim.drivers.bot import Bot, Headway
from momentum_addon.sim.drivers.racer import Racer, Start
from momentum_addon.track.placing import Location, frame_at
from momentum_addon.track.profile.profiles import Profile, ProfileKind, custom_profile
from momentum_addon.track.ribbon.settings import Facing, Orientation, Section
from support import reference
from support.driving import (
    COAST,
    FLAT_OUT,
    best_plan,
    course_of,
    finished_race,
    on_straight,
    plan_by,
    run,
)
from support.shapes import (
    CAGE,
    HALF_PIPE,
    TUBE,
    branch_beside,
    circle,
    jump,
    named,
    ribbon_of,
    smooth,
    track_of,
    turtle,
)


def assert_clean(course):
    lap = check_course(course).lap
    assert (lap.completed, lap.respawns, lap.wall_hits) == (True, 0, 0)
    return lap


@pytest.mark.parametrize("name", [*reference.SMALL, "ready"])
def test_the_bot_laps_cleanly(name):
    assert_clean(course_of(track_of(ready.circuit() if name == "ready" else named(name))))


@pytest.mark.parametrize("kind", ["HALF_PIPE", "TUBE", "CAGE", "CUSTOM", "OPEN"])
def test_the_bot_drives_every_profile(kind):
    if kind == "CUSTOM":
        style = {"profile": custom_profile(smooth([(-4, 2, 0), (-2, 0, 0), (2, 0, 0), (4, 1, 0)]))}
    else:
        style = {"walls": (0, 0)} if kind == "OPEN" else {"profile": Profile(ProfileKind[kind])}
    assert_clean(course_of(track_of(ready.circuit(), sections=[Section(0, 2, 8, **style)])))


def test_the_bot_corners_near_the_limit_of_grip():
    (racer,) = finished_race(course_of(track_of(circle(100))), bots=1, laps=2).racers
    on_the_inner_wall = 2 * pi * sqrt(93 / (1.4 * 4 * 9.81))  # with an air brake out
    assert on_the_inner_wall < racer.timing.times[1] < 1.15 * on_the_inner_wall


def test_a_flat_crossing_can_be_raced():
    angle = np.linspace(0, 2 * pi, 12, endpoint=False) + 0.3
    eight = np.column_stack([300 * np.sin(angle), 120 * np.sin(2 * angle), 0 * angle])
    race = finished_race(course_of(track_of(smooth(eight, closed=True))))
    assert not any(racer.respawns for racer in race.racers)


@pytest.mark.parametrize("degrees", [0, 25, 90])
@pytest.mark.parametrize("taken", [False, True])
def test_the_bot_goes_both_ways_at_a_fork(degrees, taken):
    main = ready.circuit()
    track = track_of(main, branch_beside(ribbon_of(main), 1900, 2020, 45, degrees))
    course = course_of(track)
    racer = Racer(course, "", Start(0, 0.0, on_grid=True))
    bot, paths = Bot(racer, plan_by(course, track.branches[:taken])), set()
    while not racer.timing.laps and racer.time < 90:
        racer.step(bot.decide())
        paths.add(racer.last_contact.path.number)
    assert (racer.timing.laps, racer.respawns, racer.wall_hits, 1 in paths) == (1, 0, 0, taken)


def test_the_bot_clears_a_jump_and_goes_for_a_pad():
    track = track_of(jump(), sections=[Section(0, 2, 3, gap=True)])
    pad = pad_at(frame_at(track, Location(0, 4.8, lateral=5.0), on_surface=True))
    assert assert_clean(course_of(track, pads=[pad])).time < assert_clean(course_of(track)).time


def lone_lap(course, skill):
    best_plan(course)
    race = Race(course, players=0, bots=1, laps=1, skill=skill)
    while not race.is_over:
        race.step()
    assert race.racers[0].respawns == 0
    return race.racers[0].finish_time


def with_ramp(radius, before, gap, after, rise, **style):
    """An oval with a jump on its back straight, off a ramp that is rounded at the top."""
    length = before + 25 + gap + after
    spline = turtle((radius, 180), before, 25, gap, after, (radius, 180), length, closed=True)
    spline.points[4, 2] = spline.handles_out[4, 2] = rise
    spline.handles_in[4, 2] = rise / 2
    return course_of(track_of(spline, sections=[Section(0, 4, 5, gap=True)], **style))


@pytest.mark.parametrize("skill", [1.0, 0.6])
def test_no_bot_slows_for_a_crest_or_a_bend_so_much_that_it_falls_short_of_a_jump(skill):
    assert lone_lap(with_ramp(80, 7.5, 85, 32.5, rise=3), skill) < 20


def test_the_bot_does_not_brake_for_the_top_of_a_ramp_if_it_would_land_well_anyway():
    course = with_ramp(60, 60, 30, 85, rise=2, profile=TUBE)
    lip = course.road.main.gaps[0][0]
    racer = Racer(course, "", Start(0, 5.0, speed=80.0))
    bot = Bot(racer, best_plan(course))
    while racer.last_contact.distance < lip + 60:
        racer.step(bot.decide())
        assert racer.vehicle.speed > 79
    assert racer.wall_hits == 0


@pytest.mark.parametrize(
    ("profile", "kind"),
    [(HALF_PIPE, VehicleKind.HOVER), (TUBE, VehicleKind.HOVER), (CAGE, VehicleKind.FLYER)],
    ids=["half-pipe", "tube", "cage"],
)
def test_in_a_pipe_less_skill_is_slower_and_a_better_bot_gets_by(profile, kind):
    course = course_of(track_of(ready.circuit(), profile=profile), handling=kind)
    assert lone_lap(course, 0.7) > 1.05 * lone_lap(course, 1.0)
    best, *_, on_pole = finished_race(course, bots=5).racers
    assert best.finish_time < on_pole.finish_time


def test_eight_bots_race_three_laps_without_a_respawn():
    race = finished_race(course_of(track_of(named("circuit-5km"))), laps=3)
    assert [(racer.timing.laps >= 3, racer.respawns) for racer in race.racers] == [(True, 0)] * 8
    best, worst = (min(race.racers[k].timing.times) for k in (0, -1))
    assert best < 0.95 * worst, "they differ in skill"


@pytest.mark.parametrize("name", ["trefoil", "corkscrew"])
def test_eight_bots_lap_a_twisted_track(name):
    sections = []
    if name == "corkscrew":
        sections = [Section(0, 8, 24, facing=Facing(Orientation.TOWARD, (0, 0, 25), (1, 0, 0)))]
    race = finished_race(course_of(track_of(named(name), sections=sections)))
    assert not any(racer.respawns for racer in race.racers)


@pytest.mark.parametrize("intended", [False, True])
def test_a_bot_on_the_wrong_road_races_on_and_goes_back_to_its_plan(intended):
    main = ready.circuit()
    track = track_of(main, branch_beside(ribbon_of(main), 1700, 2020, 60))
    course = course_of(track)
    plan = plan_by(course, track.branches[:intended])
    racer = Racer(course, "", Start(0, 1820.0, 0, 30) if intended else Start(1, 120.0, 0, 30))
    bot, plans = Bot(racer, plan), set()
    while racer.time < 15:
        racer.step(bot.decide())
        plans.add(bot.plan)
    assert (len(plans), bot.plan, racer.respawns, racer.wall_hits) == (2, plan, 0, 0)


def test_a_bot_waits_out_a_long_flight_but_not_hops_that_get_nowhere():
    def gives_up_at(hop):
        racer = on_straight()
        headway = Headway(racer)
        while not headway.is_stuck() and racer.time < 30:
            if racer.vehicle.contact and racer.vehicle.contact.height < 1.2:
                racer.vehicle.body.velocity = (0.0, 0.0, hop)
            racer.step(COAST)
        return racer.time

    assert gives_up_at(0.0) == pytest.approx(4, abs=0.2)
    assert 4.5 < gives_up_at(32.0) < 10.2


def test_a_bot_that_is_nose_to_a_wall_backs_away():
    racer = on_straight(heading=pi / 2, speed=20)
    run(racer, 1.5, FLAT_OUT)
    bot = Bot(racer, best_plan(racer.course))
    while racer.time < 7:
        racer.step(bot.decide())
    assert (racer.respawns, racer.last_contact.distance > 150) == (0, True)


@pytest.mark.parametrize("speed", [3.0, 20.0, 80.0])
def test_a_bot_that_slides_tail_first_turns_round(speed):
    course = course_of(track_of(circle(2000)))
    racer = Racer(course, "", Start(0, 100.0, speed=speed))
    body = racer.vehicle.body
    body.forward, body.right = (tuple(-x for x in axis) for axis in (body.forward, body.right))
    bot = Bot(racer, best_plan(course))
    while racer.time < 8:
        racer.step(bot.decide())
    assert np.dot(racer.velocity, racer.forward) > 25
    assert (racer.respawns, racer.wall_hits) == (0, 0)
