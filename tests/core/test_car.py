from dataclasses import replace
from math import cos, pi, radians, sin

import numpy as np
import pytest

from momentum_addon.sim import vec
from momentum_addon.sim.body import Pose
from momentum_addon.sim.car import Car
from momentum_addon.sim.road import Road
from momentum_addon.sim.simulation import Simulation
from momentum_addon.sim.tuning import GRAVITY, STEP, Inputs, Tuning
from support.shapes import straight, track_of

COAST, FLAT_OUT = Inputs(), Inputs(throttle=1.0)


def on_straight(height=1.0, roll=0.0, heading=0.0, speed=0.0, width=16.0, tilt=0.0, **tuning):
    """100 m along a road that runs north."""
    road = Road(track_of(straight(4000, tilt=[tilt, tilt]), width=width))
    simulation = Simulation(road, replace(Tuning(), **tuning))
    forward = (sin(heading), cos(heading), 0.0)
    position = (height * sin(tilt), 100.0, height * cos(tilt))
    pose = Pose(position, forward, vec.rotate(vec.WORLD_UP, forward, roll + tilt))
    simulation.car = Car(simulation.tuning, pose, road.follow(position, None))
    simulation.car.body.velocity = vec.scale(forward, speed)
    return simulation


def run(simulation, seconds, inputs=COAST, watch=lambda car: car.pose.position):
    seen = []
    for _ in range(round(seconds / STEP)):
        simulation.step(inputs)
        seen.append(watch(simulation.car))
    return np.array(seen)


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
    simulation = on_straight(1.5, roll=radians(degrees))
    run(simulation, 2.9)
    assert simulation.car.body.up[2] > 0.99
    assert simulation.respawns == 0


def test_it_is_the_low_centre_of_mass_that_rights_it():
    simulation = on_straight(1.5, roll=radians(175), mass_drop=0.0)
    run(simulation, 2.5)
    assert simulation.car.body.up[2] < -0.9
    run(simulation, 1)
    assert simulation.respawns == 1


@pytest.mark.parametrize("degrees", [90, 180])
def test_gravity_follows_the_road(degrees):
    simulation = on_straight(tilt=radians(degrees))
    start = simulation.car.pose.position
    assert np.abs(run(simulation, 3) - start).max() < 0.01


def test_in_the_air_gravity_is_the_worlds():
    simulation = on_straight(height=20.0, speed=30.0)
    _, y, z = run(simulation, 1)[-1]
    assert (y, z) == pytest.approx((130, 20 - GRAVITY / 2), abs=0.05)


def test_thrust_does_not_pitch_the_car_and_reaches_top_speed():
    simulation = on_straight()
    assert np.abs(run(simulation, 25, FLAT_OUT, lambda car: car.body.forward[2])).max() < 1e-6
    assert simulation.car.speed == pytest.approx(110, abs=0.1)


def test_the_brake_stops_the_car_and_then_reverses():
    speeds = run(on_straight(speed=70.0), 8, Inputs(brake=1.0), lambda car: car.body.velocity[1])
    assert 1.5 < np.argmax(speeds <= 0) * STEP <= 70 / 35
    assert -15 < speeds[-1] < -13


def test_full_lock_turns_right_at_about_four_g():
    simulation = on_straight(speed=60.0, width=800.0)
    velocity = run(simulation, 2, Inputs(throttle=0.5, steer=1.0), lambda car: car.body.velocity)
    change, last = (velocity[-1] - velocity[-2]) / STEP, velocity[-1]
    rightward = np.cross(last, (0, 0, 1)) / np.linalg.norm(last)
    assert change @ rightward == pytest.approx(4 * GRAVITY, rel=0.1)


def test_a_glancing_car_slides_along_the_wall():
    simulation = on_straight(heading=radians(10), speed=80.0)
    path = run(simulation, 1.2)
    assert path[:, 0].max() < 7.2
    assert simulation.wall_hits == 1
    assert simulation.car.speed > 0.8 * 80


@pytest.mark.parametrize("degrees", [5, 30, 60, 90, -45, 135])
def test_no_speed_takes_the_car_through_a_wall(degrees):
    simulation = on_straight(heading=radians(degrees), speed=300.0)
    path = run(simulation, 0.4)
    assert np.abs(path[:, 0]).max() < 8
    assert (simulation.respawns, simulation.car.place is not None) == (0, True)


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
    simulation = on_straight(height=3.0, heading=pi / 2, speed=60.0)
    run(simulation, 5)
    assert simulation.respawns == 1
    assert simulation.car.pose.position == pytest.approx((0, 90, 1), abs=0.5)


def test_holding_respawn_respawns_once():
    simulation = on_straight()
    run(simulation, 1, Inputs(respawn=True))
    assert simulation.respawns == 1
