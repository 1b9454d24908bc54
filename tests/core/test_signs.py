"""Signs warn of what needs it, in time, and lie on the deck."""

from math import sqrt

import numpy as np
import pytest

from momentum_addon.course.signs.hazards import SignKind
from momentum_addon.course.signs.placing import lay_out_signs
from momentum_addon.course.signs.shapes import sign_quads
from momentum_addon.course.strategy import Strategy
from momentum_addon.sim.base.tuning import GRAVITY, VehicleKind
from momentum_addon.track.profile.profiles import FLAT
from momentum_addon.track.ribbon.settings import Section
from support.driving import course_of
from support.shapes import (
    CAGE,
    HALF_PIPE,
    OUTER_PIPE,
    TUBE,
    branch_beside,
    jump,
    named,
    ribbon_of,
    smooth,
    straight,
    track_of,
    turtle,
)

LEFT, RIGHT, GAP, HOOK_GAP = SignKind
ARCADE, FLYER = VehicleKind.ARCADE, VehicleKind.FLYER


def signs_of(*splines, width=16.0, sections=(), **course):
    return lay_out_signs(course_of(track_of(*splines, width=width, sections=sections), **course))


def kinds(signs):
    return {sign.kind for sign in signs}


@pytest.mark.parametrize(("degrees", "kind"), [(180, LEFT), (-180, RIGHT)])
@pytest.mark.parametrize(
    "car", [{}, {"top_speed": 170.0}, {"brake": 10.0}, {"top_speed": 60.0, "handling": ARCADE}]
)
def test_a_hairpin_is_signed_a_second_or_two_before_the_car_must_brake(degrees, kind, car):
    course = course_of(track_of(turtle(3000, (30, degrees), 500)), **car)
    signs, tuning = lay_out_signs(course), course.tuning
    speed, corner = tuning.top_speed, sqrt(tuning.grip * GRAVITY * 36)
    braking = (speed**2 - corner**2) / (2 * tuning.deceleration)
    assert kinds(signs) == {kind}
    assert 1 < (3000 - braking - signs[0].distance) / speed < 2.5
    assert len(signs) >= 5
    assert 3000 - speed < signs[-1].distance < 3000


@pytest.mark.parametrize(
    ("run_up", "bend", "changes", "is_hard"),
    [
        (2000, (400, 90), {}, False),  # 125 m/s at 4 g
        (2000, (120, 90), {}, True),
        (2000, (120, 90), {"top_speed": 70.0}, False),
        (2000, (120, 90), {"grip": 12.0}, False),
        (2000, (40, 30), {"width": 6.0}, True),
        (2000, (40, 30), {"width": 30.0}, False),  # the line across it has a radius of 780 m
        (60, (120, 90), {}, False),  # it has no time to gain speed
        (2000, (120, 90), {"handling": VehicleKind.ON_FOOT}, False),
    ],
)
def test_a_corner_is_hard_for_this_car_on_this_road(run_up, bend, changes, is_hard):
    assert bool(signs_of(turtle(run_up, bend, 500), **changes)) == is_hard


@pytest.mark.parametrize(("handling", "expected"), [(VehicleKind.HOVER, set()), (FLYER, {LEFT})])
def test_a_bend_in_a_pipe_is_hard_only_for_what_cannot_ride_its_wall(handling, expected):
    track = track_of(turtle(2000, (100, 90), 500), profile=TUBE)
    assert kinds(lay_out_signs(course_of(track, handling=handling))) == expected


def test_a_loop_is_no_corner():
    assert signs_of(named("loop")) == []


def test_a_long_bend_is_signed_again_where_it_tightens():
    signs = signs_of(turtle(2000, (130, 200), (20, 100), 100))
    tightens = 2000 + 130 * np.radians(200)
    assert signs[0].distance < 1850
    assert [sign for sign in signs if 2030 < sign.distance < tightens - 250] == []
    assert [sign for sign in signs if tightens - 250 < sign.distance < tightens - 100]


def test_no_sign_points_against_a_hard_bend_that_it_lies_in():
    signs = signs_of(turtle(2000, (100, 120), 60, (20, -150), 100))
    assert kinds(signs) == {LEFT, RIGHT}
    assert min(sign.distance for sign in signs if sign.kind is RIGHT) > 2000 + 170


@pytest.mark.parametrize("between", [0, 40, 80])
def test_the_corners_of_a_chicane_are_signed_in_their_order(between):
    signs = signs_of(turtle(2000, (80, -60), between, (15, 150), 100))
    assert [sign.kind for sign in signs] == sorted((sign.kind for sign in signs), reverse=True)
    assert kinds(signs) == {LEFT, RIGHT}


def test_a_corner_just_past_the_seam_is_signed_before_it():
    course = course_of(track_of(turtle(20, (40, 180), 900, (40, 180), 880, closed=True)))
    lap = course.road.main.length
    first, second = (
        [sign.distance for sign in lay_out_signs(course) if low < sign.distance < low + lap / 2]
        for low in (100, 100 + lap / 2)
    )
    assert np.add(first, lap / 2) == pytest.approx(second, abs=25)


def test_signs_begin_before_each_place_where_the_bot_sheds_a_third_of_its_speed():
    course = course_of(track_of(named("circuit-5km")))
    places = np.array([sign.distance for sign in lay_out_signs(course)])
    schedule = Strategy(course, use_hook=False).fastest()
    speeds, distance = np.array(schedule.speeds), schedule.route.rows.distance
    before = np.array([speeds[max(span - 300, 0) : span + 1].max() for span in range(len(speeds))])
    slowed = distance[:-1][speeds < 0.67 * before]
    assert len(slowed) > 20
    for place in slowed:
        assert ((place - 450 < places) & (places < place - 150)).any()
    assert len(places) * 24 < 0.3 * course.road.main.length


@pytest.mark.parametrize(
    ("gap", "changes", "expected"),
    [
        (60, {}, {GAP}),
        (60, {"anchors": [(0, 490, 40)]}, {GAP}),
        (400, {"anchors": [(0, 560, 60)]}, {HOOK_GAP}),
        (400, {"anchors": [(0, 60, 60)]}, {GAP}),
        (400, {"anchors": [(0, 560, 60)], "handling": ARCADE}, {GAP}),
        (60, {"handling": FLYER}, set()),
    ],
)
def test_a_gap_is_signed_for_two_seconds_and_says_whether_it_needs_the_hook(gap, changes, expected):
    signs = signs_of(jump(gap), sections=[Section(0, 2, 3, gap=True)], **changes)
    assert kinds(signs) == expected
    if signs:
        assert 460 - 2.5 * 110 < signs[0].distance < 460 - 2 * 85
        assert 460 - 45 < signs[-1].distance + signs[-1].length < 461


@pytest.mark.parametrize("side", [-1, 1])
@pytest.mark.parametrize("on_branch", [True, False])
def test_a_gap_just_past_a_fork_is_signed_on_its_own_half_of_the_road(side, on_branch):
    main = smooth([(0, y, 0) for y in (0, 1600, 1630, 2500)])
    branch = branch_beside(ribbon_of(main), 1500, 1900, 50 * side, degrees=20)
    section = Section(1, 0.5, 0.65, gap=True) if on_branch else Section(0, 1, 2, gap=True)
    course = course_of(track_of(main, branch, sections=[section]), grip=40.0)
    x, y, _ = sign_quads(course.track, lay_out_signs(course), GAP).reshape(-1, 3).T
    assert y.min() < 1420
    assert (x[y < 1500] * side * (1 if on_branch else -1) > 0).all()


@pytest.mark.parametrize("profile", [FLAT, HALF_PIPE, TUBE, CAGE, OUTER_PIPE])
@pytest.mark.parametrize("kind", list(SignKind))
def test_signs_lie_just_over_a_twisting_deck_and_face_away_from_it(profile, kind):
    spline = smooth([(0, 0, 0), (0, 150, 10), (60, 300, 0)], tilt=[0, 0.8, -0.4])
    course = course_of(track_of(spline, profile=profile))
    model = signs_of(turtle(2000, (30, 180)))[0]
    signs = [model._replace(kind=kind, distance=float(at)) for at in range(10, 280, 45)]
    quads, path = sign_quads(course.track, signs, kind), course.road.main
    assert len(quads)
    for quad in quads:
        row = int(course.track.main.nearest_rows(quad[:1])[0])
        for point in quad:
            contact = path.locate(tuple(point), row)
            assert contact.on_road
            assert 0.02 < contact.height < 0.3
        middle = path.locate(tuple(quad.mean(axis=0)), row)
        assert middle.height > 0.02
        assert np.cross(quad[2] - quad[0], quad[3] - quad[1]) @ middle.normal > 0


@pytest.mark.parametrize(("kind", "way"), [(LEFT, -1), (RIGHT, 1)])
def test_chevrons_point_the_way_of_the_turn_on_the_roof_of_a_pipe_too(kind, way):
    sign = signs_of(turtle(2000, (30, 180)))[0]._replace(kind=kind, distance=100.0)
    points = sign_quads(track_of(straight(500), profile=TUBE), [sign], kind).reshape(-1, 3)
    for x, y, _ in (points[points[:, 2] < 8].T, points[points[:, 2] > 8].T):
        assert 104 < y[(way * x).argmax()] < 112
        assert not 101 < y[(way * x).argmin()] < 115
