from math import pi, radians

import numpy as np
import pytest

from momentum_addon.course.markers import pad_at
from momentum_addon.sim.base import vec
from momentum_addon.sim.base.body import Body, Pose
from momentum_addon.sim.base.tuning import GRAVITY, STEP, Inputs
from momentum_addon.sim.drivers.racer import Racer, Start
from momentum_addon.sim.race.actors import Actor
from momentum_addon.sim.vehicles.bumps import bump
from momentum_addon.sim.vehicles.hover import HoverCar
from momentum_addon.track.placing import Location, frame_at
from momentum_addon.track.profile.profiles import Profile, ProfileKind
from momentum_addon.track.ribbon.settings import Section
from support.driving import COAST, FLAT_OUT, course_of, on_straight, run
from support.shapes import named, poly, straight, track_of


@pytest.mark.parametrize("height", [2.0, 4.0])
def test_a_dropped_car_settles_at_its_ride_height(height):
    heights = run(on_straight(height), 3)[:, 2]
    assert np.abs(heights[round(1.5 / STEP) :] - 1.0).max() < 0.02


@pytest.mark.parametrize("frequency", [1.5, 3.0, 5.0])
def test_undamped_springs_ring_at_their_frequency(frequency):
    heights = run(on_straight(1.02, spring_damping=0.0, spring_frequency=frequency), 10)[:, 2]
    crossings = np.count_nonzero(np.diff(np.sign(heights - 1.0)))
    assert crossings / 20 == pytest.approx(frequency, rel=0.05)


@pytest.mark.parametrize("degrees", [60, 120, 175])
def test_the_car_rights_itself(degrees):
    racer = on_straight(1.5, roll=radians(degrees))
    run(racer, 2.9)
    assert racer.vehicle.body.up[2] > 0.99
    assert racer.respawns == 0


def test_it_is_the_low_center_of_mass_that_rights_it():
    racer = on_straight(1.5, roll=radians(175), mass_drop=0.0)
    run(racer, 2.5)
    assert racer.vehicle.body.up[2] < -0.9
    run(racer, 1)
    assert racer.respawns == 1


@pytest.mark.parametrize("degrees", [90, 180])
def test_gravity_follows_the_road(degrees):
    racer = on_straight(tilt=radians(degrees))
    start = racer.vehicle.pose.position
    assert np.abs(run(racer, 3) - start).max() < 0.01


def test_in_the_air_gravity_is_the_worlds():
    racer = on_straight(height=20.0, speed=30.0)
    _, y, z = run(racer, 1)[-1]
    assert (y, z) == pytest.approx((130, 20 - GRAVITY / 2), abs=0.05)


def test_thrust_does_not_pitch_the_car_and_reaches_top_speed():
    racer = on_straight()
    assert np.abs(run(racer, 25, FLAT_OUT, lambda car: car.body.forward[2])).max() < 1e-6
    assert racer.vehicle.speed == pytest.approx(110, abs=0.1)


def test_the_brake_stops_the_car_and_then_reverses():
    speeds = run(on_straight(speed=70.0), 8, Inputs(brake=1.0), lambda car: car.body.velocity[1])
    assert 1.5 < np.argmax(speeds <= 0) * STEP <= 70 / 35
    assert -15 < speeds[-1] < -13


def test_full_lock_turns_right_at_about_four_g():
    racer = on_straight(speed=60.0, width=800.0)
    velocity = run(racer, 2, Inputs(throttle=0.5, steer=1.0), lambda car: car.body.velocity)
    change, last = (velocity[-1] - velocity[-2]) / STEP, velocity[-1]
    rightward = np.cross(last, (0, 0, 1)) / np.linalg.norm(last)
    assert change @ rightward == pytest.approx(4 * GRAVITY, rel=0.1)


def test_a_glancing_car_slides_along_the_wall():
    racer = on_straight(heading=radians(10), speed=80.0)
    path = run(racer, 1.2)
    assert path[:, 0].max() < 7.2
    assert racer.wall_hits == 1
    assert 0.5 * 80 < racer.vehicle.speed < 0.8 * 80


@pytest.mark.parametrize("degrees", [5, 30, 60, 90, -45, 135])
def test_no_speed_takes_the_car_through_a_wall(degrees):
    racer = on_straight(heading=radians(degrees), speed=300.0)
    path = run(racer, 0.4)
    assert np.abs(path[:, 0]).max() < 8
    assert (racer.respawns, racer.vehicle.contact is not None) == (0, True)


@pytest.mark.parametrize("degrees", [10, 45, 90])
def test_a_wall_adds_no_energy(degrees):
    def energy(car):
        body = car.body
        spin = vec.dot(body.angular_momentum, body.spin_from(body.angular_momentum))
        return (car.speed**2 + spin) / 2

    energies = run(on_straight(heading=radians(degrees), speed=60.0), 1, watch=energy)
    assert np.diff(energies).max() < 1e-3 * energies[0]
    assert energies[-1] < 0.9 * energies[0]


def test_a_fallen_car_respawns_on_the_road_near_where_it_left():
    racer = on_straight(height=3.0, heading=pi / 2, speed=60.0)
    run(racer, 5)
    assert racer.respawns == 1
    assert racer.vehicle.pose.position == pytest.approx((0, 90, 1), abs=0.5)


def test_holding_respawn_respawns_once():
    racer = on_straight()
    run(racer, 1, Inputs(respawn=True))
    assert racer.respawns == 1


def test_a_heavier_car_gains_speed_more_slowly_and_hovers_as_high():
    light, heavy = on_straight(), on_straight(mass=1600.0)
    heights = [run(racer, 0.2, FLAT_OUT)[-1, 2] for racer in (light, heavy)]
    assert (light.vehicle.speed, heavy.vehicle.speed) == pytest.approx((5.0, 2.5), rel=0.01)
    assert heights == pytest.approx([1, 1])


def test_an_air_brake_turns_tighter_and_costs_speed():
    plain, braked = (on_straight(speed=80.0, width=800.0) for _ in range(2))
    run(plain, 1, Inputs(throttle=1.0, steer=1.0))
    run(braked, 1, Inputs(throttle=1.0, steer=1.0, right_air_brake=True))
    assert braked.vehicle.body.forward[0] > 1.3 * plain.vehicle.body.forward[0]
    assert braked.vehicle.speed < plain.vehicle.speed - 10


@pytest.mark.parametrize(("lateral", "boosted"), [(0.0, True), (6.0, False)])
def test_a_pad_boosts_the_car_that_crosses_it_past_top_speed(lateral, boosted):
    track = track_of(straight(1000))
    pad = pad_at(frame_at(track, Location(0, 0.2), on_surface=True))
    racer = Racer(course_of(track, pads=[pad]), "", Start(0, 100.0, lateral, 110.0))
    run(racer, 2, FLAT_OUT)
    assert (racer.top_speed > 125) == boosted


def test_the_faked_lean_shows_and_does_not_change_the_path():
    inputs = Inputs(throttle=1.0, steer=0.5)
    plain, shown = (on_straight(speed=40.0, width=800.0) for _ in range(2))
    actor = Actor(shown)
    for _ in range(120):
        plain.step(inputs)
        shown.step(inputs)
        actor.step()
    assert plain.vehicle.pose == shown.vehicle.pose
    body = shown.vehicle.body
    assert vec.dot(actor.pose().up, body.right) > 0.1, "rolled into the turn"
    assert vec.dot(actor.pose().forward, body.up) > 0.02, "nose up under thrust"


@pytest.mark.parametrize("kind", [ProfileKind.TUBE, ProfileKind.CAGE])
def test_the_car_drives_right_round_the_inside_of_a_pipe(kind):
    course = course_of(track_of(straight(3000), profile=Profile(kind)))
    racer = Racer(course, "", Start(0, 50.0, 0.0, 60.0))
    ups = []
    for _ in range(round(5 / STEP)):  # holds a heading of 15° to the pipe
        racer.step(Inputs(throttle=0.5, steer=1.0 if racer.vehicle.body.right[1] > -0.26 else 0.0))
        ups.append(racer.vehicle.body.up[2])
        assert racer.vehicle.contact.height == pytest.approx(1, abs=0.7)
    assert min(ups) < -0.95
    assert racer.respawns == 0


@pytest.mark.parametrize("kind", [ProfileKind.HALF_PIPE, ProfileKind.TUBE, ProfileKind.CAGE])
@pytest.mark.parametrize("lateral", [-5.0, 3.0])
def test_a_change_of_profile_is_ridden_at_speed(kind, lateral):
    spline = poly([(0, y, 0) for y in (0, 200, 300, 1500)])
    course = course_of(track_of(spline, sections=[Section(0, 1, 2, profile=Profile(kind))]))
    racer = Racer(course, "", Start(0, 100.0, lateral, 100.0))
    run(racer, 6, FLAT_OUT)
    assert (racer.respawns, racer.vehicle.contact.distance > 500) == (0, True)


def test_a_loop_adds_no_energy():
    racer = Racer(course_of(track_of(named("loop"))), "", Start(0, 150.0, 0.0, 110.0))
    speeds = run(racer, 3, watch=lambda car: car.speed)
    assert np.diff(speeds).max() < 0.02
    assert racer.vehicle.contact.distance > 400


@pytest.mark.parametrize(
    ("heading", "aside", "speed"), [(0, 0.0, 60), (0, 1.5, 110), (pi / 2, 0.0, 40), (pi, 0.5, 150)]
)
def test_cars_bump_without_being_launched_or_passing_through(heading, aside, speed):
    first, second = (
        on_straight(speed=float(speed), width=400.0),
        on_straight(heading=heading, width=400.0),
    )
    second.vehicle.body.position = vec.add(second.vehicle.body.position, (aside, 20.0, 0.0))
    cars = [first.vehicle, second.vehicle]
    for _ in range(90):
        before = [car.body.velocity for car in cars]
        bump(cars)
        after = [car.body.velocity for car in cars]
        assert np.sum(after, axis=0) == pytest.approx(np.sum(before, axis=0))
        assert np.square(after).sum() <= np.square(before).sum() + 1e-6
        for racer in (first, second):
            racer.step(COAST)
            assert racer.vehicle.center[2] == pytest.approx(1, abs=0.05)
    assert second.vehicle.speed > 3


@pytest.mark.parametrize("name", ["circuit-5km", "corkscrew", "helix", "loop"])
@pytest.mark.parametrize("drift", [0.0, 0.5])
def test_the_quick_look_under_the_corners_agrees_with_the_full_one(name, drift):
    course = course_of(track_of(named(name)))
    path, chance = course.road.main, np.random.default_rng(0)
    # It may carry on from the next span, and a rolling deck's slope steps between spans.
    ribbon = course.ribbon_of(path)
    step = 8 * np.abs(np.diff(ribbon.twist / ribbon.step)).max()
    step += 0.25 * np.abs(ribbon.pitch / ribbon.step).max()  # over an axle's skew
    # In a drift the ends of an axle are so far ahead and behind, where the road has curved on.
    curving = ((np.abs(ribbon.pitch) + np.abs(ribbon.twist)) / ribbon.step).max()
    answered = 0
    for distance in [0.2, path.length - 0.2, *chance.uniform(0, path.length, 400)]:
        position, forward, up = path.pose(distance)
        right = vec.cross(forward, up)
        point = vec.add(vec.add(position, up), right, chance.uniform(-8, 8))
        heading = vec.rotate(forward, up, skew := chance.normal(drift, 0.05))
        body = Body(HoverCar.size, Pose(point, heading, up))
        place = path.locate(point, path.row_at(distance))
        for offset, height, normal in path.deck_under(body, point, place, 0.6) or ():
            full = path.locate(vec.add(point, offset), place.row)
            assert normal == pytest.approx(full.normal, abs=1e-3 + step + drift * curving)
            assert height == pytest.approx(full.height, abs=3e-3 + drift * skew * curving)
            assert full.wall_gap > 0.55
            answered += 1
    assert answered > 1000
