"""The speed that the hook builds, and steering on the rope."""

from math import atan2, dist, inf, pi, remainder, tau

import numpy as np
import pytest

from momentum_addon.course.markers import pad_at
from momentum_addon.layouts.generator import ready
from momentum_addon.sim.base.tuning import STEP, Inputs
from momentum_addon.sim.drivers.events import EventKind
from momentum_addon.sim.drivers.racer import Racer, Start
from momentum_addon.track.placing import Location, frame_at
from support.driving import FLAT_OUT, course_of, run
from support.shapes import straight, track_of, turtle

TOP = 110.0
FIELD = track_of(straight(4000), width=800.0, walls=(0, 0))
CIRCUIT = track_of(ready.circuit())
SWING = Inputs(throttle=1.0, hook=True)


def beside(*anchors, speed=TOP, pads=(), **tuning):
    """Heading north in an open field. Each anchor is so many meters east, north and up of it."""
    places = [(x, 1000.0 + y, z) for x, y, z in anchors]
    return Racer(course_of(FIELD, places, pads, **tuning), "", Start(0, 1000.0, speed=speed))


def swing(racer, angle, inputs=SWING):
    """Until its path has turned so far."""
    turned, heading = 0.0, atan2(*racer.velocity[:2])
    while abs(turned) < angle:
        racer.step(inputs)
        turned += remainder(atan2(*racer.velocity[:2]) - heading, tau)
        heading = atan2(*racer.velocity[:2])
        assert racer.time < 60


@pytest.mark.parametrize("rope", [40, 55, 75, 95, 115])
@pytest.mark.parametrize(("side", "reel_speed"), [(1, 3.0), (-1, 3.0), (1, 0.0)])
def test_half_a_turn_at_top_speed_gains_a_tenth(rope, side, reel_speed):
    racer = beside((side * rope, 0, 5), reel_speed=reel_speed)
    swing(racer, pi)
    assert racer.vehicle.speed > 1.1 * TOP
    assert racer.hook.gained == pytest.approx(racer.vehicle.speed - TOP, abs=0.2)


@pytest.mark.parametrize("radius", [40, 60, 85, 115])
@pytest.mark.parametrize("fired_at", [270, 395])
def test_it_gains_that_unsteered_round_a_hairpin_of_the_usual_width(radius, fired_at):
    course = course_of(track_of(turtle(400, (radius, 180), 400)), [(-radius, 400.0, 8.0)])
    racer = Racer(course, "", Start(0, fired_at, speed=TOP))
    swing(racer, pi)
    assert (racer.wall_hits, racer.vehicle.speed > 1.1 * TOP) == (0, True)


@pytest.mark.parametrize("speed", [0.0, 60.0, TOP])
@pytest.mark.parametrize("throttle", [0.0, 1.0])
@pytest.mark.parametrize("aside", [0, 30])
def test_a_second_on_an_anchor_ahead_gains_five_meters_a_second(speed, throttle, aside):
    towed, plain = (beside((aside, 115, 8), speed=speed) for _ in range(2))
    run(towed, 1, Inputs(throttle, hook=True))
    run(plain, 1, Inputs(throttle))
    assert towed.vehicle.speed > plain.vehicle.speed + 5
    assert (towed.position[0] > 1) == bool(aside)


@pytest.mark.parametrize("height", [1, 10, 25, 60])
@pytest.mark.parametrize("ahead", [15, 40, 60, 100])
def test_the_rope_slips_off_an_anchor_that_the_car_passes_right_under(height, ahead):
    racer = beside((0, ahead, height))
    path = run(racer, 2.5, SWING)
    assert racer.hook.anchor is None
    assert racer.vehicle.speed > 0.99 * TOP
    assert np.abs(path[:, 2] - 1).max() < 1


@pytest.mark.parametrize("steer", [-0.5, -0.2, 0.2, 0.5])
def test_steering_changes_the_rope_by_a_third_of_the_way_driven_and_not_the_speed(steer):
    steered, plain = (beside((100, 0, 1), reel_speed=0.0) for _ in range(2))
    run(steered, 1, SWING._replace(steer=steer))
    run(plain, 1, SWING)
    taken_in = plain.hook.rope_length - steered.hook.rope_length
    assert taken_in == pytest.approx(0.33 * steer * TOP, rel=0.15)
    assert steered.vehicle.speed == pytest.approx(plain.vehicle.speed, rel=0.02)


def test_no_more_rope_can_be_let_out_than_a_quarter_past_the_range():
    racer = beside((100, 0, 1))
    run(racer, 4, SWING._replace(steer=-1.0))
    assert dist(racer.position, (100, 1000, 1)) == pytest.approx(150, abs=3)


@pytest.mark.parametrize("let_go_every", [inf, 2.0, 3.0])
def test_circling_one_anchor_stops_gaining(let_go_every):
    racer = beside((80, 0, 3))
    while racer.time < 30:
        racer.step(SWING._replace(hook=racer.time % let_go_every > 1.5 * STEP))
    assert racer.top_speed > 1.05 * TOP
    assert dist(racer.position, (80, 1000, 3)) < 120
    assert racer.vehicle.speed < 1.02 * TOP


@pytest.mark.parametrize("seed", range(12))
def test_no_use_of_the_hook_passes_one_and_a_half_times_top_speed(seed):
    chance = np.random.default_rng(seed)
    anchors = chance.uniform((-200, -200, 1), (200, 200, 12), (25, 3)).tolist()
    pads = [pad_at(frame_at(FIELD, Location(0, 0.25), on_surface=True), (400.0, 400.0))]
    top, reel = chance.choice([40.0, TOP, 170.0]), chance.choice([3.0, 40.0])
    racer = beside(*anchors, speed=top, pads=pads[: seed % 2], top_speed=top, reel_speed=reel)
    while racer.time < 12:
        racer.step(FLAT_OUT)
        run(racer, chance.uniform(0.2, 1.5), SWING._replace(steer=chance.uniform(-0.5, 1)))
    assert top < racer.top_speed < 1.5 * top


def test_speed_above_the_top_halves_in_about_four_seconds_and_a_wall_takes_it_all():
    racer = beside(speed=TOP + 40)
    run(racer, 4, FLAT_OUT)
    assert racer.vehicle.speed == pytest.approx(TOP + 20, abs=1)
    racer = Racer(course_of(track_of(straight(2000))), "", Start(0, 100.0, 5.0, TOP + 40))
    while not racer.wall_hits:
        racer.step(Inputs(throttle=1.0, steer=0.3))
    run(racer, 0.1, FLAT_OUT)
    assert racer.vehicle.speed < TOP


def released(late, seam=False):
    """From a hairpin's rope, so many seconds after it has come round: its sling and its speed."""
    moves = ((80, 90), 400, (80, 180), 400, (80, 90)) if seam else (400, (80, 180), 400)
    track = track_of(turtle(*moves, closed=seam), width=60.0)
    pivot, start = (
        ((-80.0, 0.0, 5.0), track.main.length - 40 * pi) if seam else ((-80.0, 400.0, 5.0), 400.0)
    )
    racer = Racer(course_of(track, [pivot], reel_speed=0.0), "", Start(0, start, speed=TOP))
    swing(racer, pi / 2)
    rate = racer.vehicle.speed * 1.03 / 80  # rad/s, as it still gains
    assert racer.hook.release_in == pytest.approx(pi / 2 / rate, abs=0.08)
    run(racer, pi / 2 / rate + late, SWING)
    speed = racer.vehicle.speed
    run(racer, 0.45, FLAT_OUT)
    slings = [event.value for event in racer.log.events if event.kind is EventKind.SLING]
    return sum(slings), racer.vehicle.speed - speed


@pytest.mark.parametrize("seam", [False, True])
def test_letting_go_where_the_bend_ends_slings_the_car_on(seam):
    sling, gain = released(0.0, seam)
    assert (sling, gain > 9) == (1.0, True)


@pytest.mark.parametrize("way", [-1, 1])
def test_a_worse_release_slings_less(way):
    (near, near_gain), (far, far_gain) = released(way * 0.17), released(way * 0.4)
    assert 0.2 < near < 0.9
    assert (far, far_gain < 0 < near_gain) == (0, True)


@pytest.mark.parametrize("steer", [0.0, -1.0])
def test_the_circuits_first_swing_comes_off_unsteered_or_steered_hard_into_the_bend(steer):
    racer = Racer(course_of(CIRCUIT, ready.ANCHORS), "", Start(0, 200.0, speed=TOP))
    while racer.hook.release_in > 0:
        racer.step(SWING._replace(steer=steer * (racer.last_contact.distance > 325)))
        assert racer.time < 6
    assert (racer.wall_hits, racer.vehicle.speed > 1.1 * TOP) == (0, True)


def test_a_hook_that_is_never_let_go_neither_tethers_the_car_nor_throws_it_off():
    racer = Racer(course_of(CIRCUIT, ready.ANCHORS), "", Start(0, 0.0, on_grid=True))
    while not racer.timing.laps:
        racer.step(SWING._replace(hook=racer.time % 12 > 0.1))
        assert (racer.time < 50, racer.respawns) == (True, 0)
