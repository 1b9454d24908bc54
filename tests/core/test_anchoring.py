"""Anchors are placed where they gain time, and bots use them."""

from math import inf

import numpy as np
import pytest

from momentum_addon.analysis.checks.check import check_course
from momentum_addon.course.anchoring.auto_anchor import find_anchors
from momentum_addon.course.anchoring.sites import likely_anchors
from momentum_addon.layouts.generator import ready
from momentum_addon.layouts.generator.generating import GeneratorSettings, generate
from momentum_addon.sim.base.tuning import Inputs
from momentum_addon.sim.drivers.events import EventKind
from momentum_addon.sim.race.race import Race
from momentum_addon.track.profile.profiles import Profile, ProfileKind
from momentum_addon.track.ribbon.settings import Section
from support.driving import best_plan, course_of, finished_race
from support.shapes import branch_beside, circle, poly, ribbon_of, straight, track_of, turtle

CIRCUIT = track_of(ready.circuit())
PIPES = ProfileKind.TUBE, ProfileKind.CAGE, ProfileKind.HALF_PIPE
STADIUM = track_of(turtle(250, (70, 180), 500, (70, 180), 250, closed=True))


def found_on(track, anchors=(), chosen=None, **tuning):
    course = course_of(track, anchors, **tuning)
    return [found for _, found in find_anchors(course, chosen) if found]


def lap_time(track, anchors=(), laps=1):
    (bot,) = finished_race(course_of(track, anchors), bots=1, laps=laps).racers
    assert (bot.wall_hits, bot.respawns) == (0, 0)
    return bot.lap_times[-1]


def test_the_circuits_anchors_save_the_bot_a_twelfth_of_a_lap_and_the_first_comes_soon():
    assert lap_time(CIRCUIT, ready.ANCHORS) < 0.92 * lap_time(CIRCUIT)
    course = course_of(CIRCUIT, ready.ANCHORS)
    best_plan(course)
    race = Race(course, players=0, bots=1)
    while not any(event.kind is EventKind.HOOK for event in race.step()):
        assert race.time < 7


def test_bots_swing_on_anchors_at_the_centers_of_the_circuits_bends():
    main, centers = CIRCUIT.main, []
    for row in (500, 1190, 1660):  # the circle through three points of each
        a, b, c = main.position[[row - 70, row, row + 70]]
        across = np.array([b - a, c - a])[:, :2]
        middle = np.linalg.solve(2 * across, (across**2).sum(axis=1)) + a[:2]
        centers.append((*middle.tolist(), b[2] + 6))
    assert lap_time(CIRCUIT, centers) < 0.92 * lap_time(CIRCUIT)


def test_an_arc_gets_its_anchor_at_its_center():
    places = [found.position for found in found_on(STADIUM)]
    assert np.array(places)[:, :2] == pytest.approx(np.array([(-70, 250), (-70, -250)]), abs=3)


@pytest.mark.parametrize("track", [STADIUM, CIRCUIT], ids=["stadium", "circuit"])
def test_the_gains_that_are_reported_add_up_to_what_the_lap_from_the_grid_gains(track):
    found = found_on(track)
    gained = lap_time(track) - lap_time(track, [each.position for each in found])
    assert sum(each.gain for each in found) == pytest.approx(gained, abs=0.05)


def test_among_sharp_corners_one_run_is_enough_and_every_anchor_gains():
    corners = [(0, 0, 0), (300, 0, 0), (300, 150, 0), (150, 150, 0), (150, 300, 0), (0, 300, 0)]
    track = track_of(poly(corners, closed=True))

    def checked(anchors):
        return check_course(course_of(track, anchors)).lap.time

    found = found_on(track)
    anchors = [each.position for each in found]
    assert min(each.gain for each in found) > 0.2
    gained = checked([]) - checked(anchors)
    assert sum(each.gain for each in found) == pytest.approx(gained, abs=0.05)
    assert found_on(track, anchors) == []


@pytest.mark.parametrize("apart", [(2, 0, 0), (0, 0, 17)])
def test_of_two_anchors_that_the_hook_cannot_be_aimed_between_the_bot_uses_one(apart):
    twins = [tuple(np.add(anchor, apart).tolist()) for anchor in ready.ANCHORS]
    assert lap_time(CIRCUIT, ready.ANCHORS + twins) < 0.92 * lap_time(CIRCUIT)


@pytest.mark.parametrize(
    ("spline", "anchors"),
    [
        (turtle(150, (40, 180), 300, (40, 180), 150, closed=True), [(-40, 150, 3), (-40, -150, 3)]),
        (circle(64), [(0, 0, 5)]),
    ],
    ids=["oval", "ring"],
)
def test_swinging_with_no_steering_does_not_beat_the_bot(spline, anchors):
    track = track_of(spline)
    course = course_of(track, anchors)
    best_plan(course)
    race = Race(course, laps=3)
    (player,) = race.racers
    while not race.is_over:
        race.step([Inputs(1.0, hook=player.hook.release_in > 0.03 and player.time % 4 > 0.02)])
    (bot,) = finished_race(course, bots=1, laps=3).racers
    assert (bot.wall_hits, bot.finish_time < player.finish_time) == (0, True)


def test_a_bend_that_has_a_swing_gets_no_other_and_only_chosen_bends_get_any():
    (second,) = found_on(STADIUM, [(-70.0, 250.0, 6.0)])
    (chosen,) = found_on(STADIUM, chosen=lambda spans: spans.row == 300)
    assert (second.position[1] < 0, chosen.position[1] > 0) == (True, True)


@pytest.mark.parametrize(
    "track",
    [
        track_of(straight(900)),
        track_of(circle(1200)),
        track_of(ready.circuit(), profile=Profile(ProfileKind.TUBE)),
    ],
    ids=["straight", "sweeper", "tube"],
)
def test_none_goes_where_it_cannot_gain(track):
    assert found_on(track) == []


def test_a_shorter_hook_gets_nearer_anchors():
    for found in found_on(STADIUM, hook_range=65.0) or [None]:
        assert np.linalg.norm(STADIUM.main.position - found.position, axis=1).min() < 65


def test_a_gap_in_a_bend_gets_the_anchor_that_it_needs():
    track = track_of(
        turtle(400, (75, 30), (75, 45), (75, 30), 400), sections=[Section(0, 2, 3, gap=True)]
    )
    (found,) = found_on(track)
    assert found.gain == inf
    assert lap_time(track, [found.position]) < 20


def test_a_branch_gets_anchors_of_its_own():
    main = straight(1500)
    track = track_of(main, branch_beside(ribbon_of(main), 400, 800, 130, 40))
    assert [found.position[0] > 20 for found in found_on(track)].count(True) == 1


def test_a_bot_takes_the_tow_of_an_anchor_beside_a_straight():
    road = track_of(straight(900))
    assert lap_time(road, [(15.0, 300.0, 10.0)]) < lap_time(road) - 0.1


def test_random_tracks_have_anchors_that_save_a_twentieth_of_a_lap():
    shares = []
    for seed in (20, 21, 22):
        settings = GeneratorSettings(seed, 3000)
        design = generate(settings)
        gaps = [Section(0, gap, gap + 1, gap=True) for gap in design.gaps]
        track = track_of(design.spline, width=settings.width, sections=gaps)
        shares.append(lap_time(track, likely_anchors(track)) / lap_time(track))
    assert np.median(shares) < 0.95


@pytest.mark.parametrize(
    "style", [{"walls": (40.0, 40.0)}, *({"profile": Profile(kind)} for kind in PIPES)]
)
def test_anchors_that_the_road_hides_or_has_no_use_for_change_no_plan(style):
    plan = best_plan(course_of(track_of(ready.circuit(), **style), ready.ANCHORS))
    assert not any(point.hook for point in plan.waypoints)


def test_a_bot_swings_round_a_bend_that_follows_a_tube():
    track = track_of(ready.circuit(), sections=[Section(0, 1, 1.7, Profile(ProfileKind.TUBE))])
    assert lap_time(track, ready.ANCHORS[:1]) < lap_time(track) - 1


def test_on_a_ring_the_bot_holds_an_anchor_at_its_center_all_the_way_round():
    ring = track_of(circle(100))
    (found,) = found_on(ring)
    assert found.position[:2] == pytest.approx((0, 0), abs=11)
    assert lap_time(ring, [found.position], laps=2) < 1.02 * ring.main.length / 110
