"""What the chase camera shows, and how it answers hits, landings and boosts."""

from math import atan2, cos, degrees, sin

import numpy as np
import pytest

from momentum_addon.sim.base import vec
from momentum_addon.sim.base.tuning import STEP, Inputs
from momentum_addon.sim.drivers.racer import Racer, Start
from momentum_addon.sim.race.actors import Actor
from momentum_addon.sim.race.camera import View
from support.driving import COAST, FLAT_OUT, course_of, on_straight
from support.shapes import TUBE, circle, straight, track_of


def film(racer, seconds, inputs=COAST, view=View.CHASE, shake=1.0):
    """For each step: how far the eye is from where a camera with no shake has it, the widening of
    the view, and the shot."""
    shaken, calm = Actor(racer), Actor(racer)
    shaken.shake, calm.shake = shake, 0.0
    moves, widening, shots = [], [], []
    for _ in range(round(seconds / STEP)):
        racer.step(inputs)
        shaken.step()
        calm.step()
        shot, plain = shaken.shot(view), calm.shot(view)
        moves.append(vec.sub(shot.pose.position, plain.pose.position))
        widening.append(shot.field_of_view - plain.field_of_view)
        shots.append(shot)
    return np.array(moves), np.array(widening), shots


def knocked(sideways):
    racer = on_straight(speed=60.0, width=3.0)
    racer.vehicle.body.velocity = (sideways, 60.0, 0.0)
    return racer


def on_screen(shot, point, aspect=16 / 9):
    """From -1 to 1, across and up."""
    eye, forward, up = np.array(shot.pose)
    offset = point - eye
    assert offset @ forward > 0
    across, rise = offset @ np.cross(forward, up), aspect * (offset @ up)
    return shot.zoom(aspect) * np.array([across, rise]) / (offset @ forward)


@pytest.mark.parametrize("side", [-1, 1])
def test_a_hit_throws_the_camera_from_the_wall_the_further_the_harder_and_it_settles(side):
    peaks = []
    for speed in (8, 16, 32):
        racer = on_straight(speed=60.0, heading=side * speed / 60)
        actor, away = Actor(racer), []
        while len(away) < 90:
            racer.step(COAST)
            if away or racer.wall_hits:
                racer.vehicle.wall_impact *= not away  # only the first blow counts
            actor.step()
            if away or racer.wall_hits:
                away.append(-side * actor._boom.mount.jolt[0])
        peaks.append(max(away))
        assert np.argmax(away) * STEP < 0.1
        assert min(away) > -0.25 * max(away)
        assert np.abs(away[60:]).max() < 0.01
    assert 0.05 < peaks[0] < peaks[1] < peaks[2] < 1.2


@pytest.mark.parametrize("view", [View.CHASE, View.COCKPIT])
def test_the_strength_scales_the_jolt(view):
    whole, half = (film(knocked(15.0), 0.2, view=view, shake=shake)[0] for shake in (1.0, 0.5))
    assert whole[:, 0].min() < -0.05
    assert half[:, 0].min() == pytest.approx(whole[:, 0].min() / 2, rel=0.05)


def test_a_landing_that_the_springs_take_dips_the_camera():
    dips = []
    for falling in (4.0, 9.0):
        racer = on_straight(height=2.0, speed=60.0)
        racer.vehicle.body.velocity = (0.0, 60.0, -falling)
        moves = film(racer, 1.2)[0]
        dips.append(-moves[:, 2].min())
        assert np.abs(moves[-1]).max() < 0.005
    assert 0.1 < dips[0] < dips[1] < 1.2


def test_a_boost_pulls_the_camera_back_and_widens_the_view_for_as_long_as_it_lasts():
    racer = on_straight(speed=100.0)
    racer.vehicle.boost = 0.8
    moves, widening, _ = film(racer, 3, FLAT_OUT)
    assert moves[60, 1] < -1
    assert 5 < degrees(widening[60]) < 10
    assert abs(moves[-1, 1]) < 0.01


def test_nothing_shakes_it_on_a_straight_in_a_turn_or_at_ten_g_in_a_loop():
    loop = course_of(track_of(circle(100, vertical=True)))
    for racer, inputs in (
        (on_straight(), FLAT_OUT),
        (on_straight(speed=80.0, width=800.0), Inputs(throttle=1.0, steer=1.0)),
        (Racer(loop, "", Start(0, 10.0, speed=100.0)), FLAT_OUT),
    ):
        film(racer, 0.5, inputs)
        moves, widening, _ = film(racer, 2, inputs)
        assert not moves.any()
        assert not widening.any()


@pytest.mark.parametrize("road", [{"width": 5.0, "profile": TUBE}, {"walls": (12.0, 12.0)}])
def test_it_stays_inside_the_road_through_wild_driving(road):
    course = course_of(track_of(straight(3000), **road))
    racer = Racer(course, "", Start(0, 100.0, speed=165.0))
    racer.vehicle.body.velocity = (25.0, 165.0, -25.0)
    for steer in (1.0, -1.0, 0.0):
        for shot in film(racer, 1.5, Inputs(throttle=1.0, steer=steer))[2]:
            eye = shot.pose.position
            under = course.road.main.locate(eye, course.road.main.row_at(eye[1]))
            assert min(under.height, under.wall_gap) > 0.4


def test_it_does_not_jump_when_the_car_leaves_the_floor_of_a_pipe():
    racer = Racer(course_of(track_of(straight(900), profile=TUBE)), "", Start(0, 100.0, speed=60.0))
    racer.vehicle.body.velocity = (0.0, 60.0, 25.0)
    heights = [shot.pose.position[2] for shot in film(racer, 0.3)[2]]
    assert racer.position[2] > 5
    assert np.abs(np.diff(heights)).max() < 0.3


def carried_round(radius, speed, slide=0.0):
    """The last shot of a car that is carried round a bend to the right, with its nose `slide`
    radians into it; and the point on its path some meters on."""
    racer = on_straight(speed=speed, width=800.0)
    vehicle, body, actor = racer.vehicle, racer.vehicle.body, Actor(racer)

    def place(angle):
        return radius * (1 - cos(angle)), 100 + radius * sin(angle), 1.0

    for angle in np.arange(240) * STEP * speed / radius:
        vehicle.center, body.velocity = place(angle), (speed * sin(angle), speed * cos(angle), 0.0)
        body.forward = (sin(angle + slide), cos(angle + slide), 0.0)
        body.right = vec.cross(body.forward, body.up)
        actor.step()
    return actor.shot(View.CHASE), angle, lambda meters: np.array(place(angle + meters / radius))


def test_a_drift_shows_as_a_car_turned_across_the_view():
    shot, angle, _ = carried_round(200.0, 80.0, slide=np.radians(25))
    x, y, _ = shot.pose.forward
    assert 0 < degrees(atan2(x, y) - angle) < 25 / 3


@pytest.mark.parametrize(("radius", "speed"), [(44.0, 110.0), (66.0, 165.0), (115.0, 165.0)])
def test_the_next_half_second_of_a_swing_is_well_in_view_and_so_is_the_car(radius, speed):
    shot, _, ahead = carried_round(radius, speed, slide=0.15)
    for meters in np.linspace(0, speed / 2, 10):
        assert np.abs(on_screen(shot, ahead(meters))).max() < 0.6
    assert degrees(shot.field_of_view) < 112
