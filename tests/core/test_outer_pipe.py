"""Driving on the outside of a pipe."""

import json
from functools import cache
from math import cos, pi, sin

import numpy as np
import pytest

from momentum_addon.analysis.checks.clearance import clearance_findings
from momentum_addon.course.writing.track_json import course_document
from momentum_addon.sim import Course
from momentum_addon.sim.base.body import Pose
from momentum_addon.sim.base.tuning import GRAVITY, STEP, Inputs, Tuning, VehicleKind
from momentum_addon.sim.drivers.racer import Racer, Start
from momentum_addon.sim.race.camera import Boom
from momentum_addon.sim.vehicles.kinds import make_vehicle
from momentum_addon.track.placing import Location, frame_at
from momentum_addon.track.ribbon.settings import Section
from momentum_addon.track.world.boxes import Boxes
from momentum_addon.track.world.clearway import over_roads
from support.driving import COAST, FLAT_OUT, best_plan, course_of, finished_race, run
from support.shapes import OUTER_PIPE, circle, poly, straight, track_of, turtle

RADIUS = 8.0
PIPE = Section(0, 1, 2, profile=OUTER_PIPE)


@cache
def road_and_pipe():
    """It runs north, and is a pipe from 100 m to 500 m. It is read back from its track JSON."""
    track = track_of(poly([(0, y, 0) for y in (0, 100, 500, 800)]), sections=[PIPE])
    document = course_document(course_of(track), "", np.zeros(3))
    return Course.from_json(json.loads(json.dumps(document)))


def round_pipe(y, angle, speed, kind=VehicleKind.HOVER, height=1.0, way=1.0):
    """A racer that is so far round the pipe to the east, and goes north if `way` is 1."""
    course, up = road_and_pipe(), (sin(angle), 0.0, cos(angle))
    racer = Racer(course, "", Start(0, y), kind=kind)
    position = ((RADIUS + height) * up[0], y, (RADIUS + height) * up[2] - RADIUS)
    pose = Pose(position, (0.0, way, 0.0), (0.0, 0.0, 1.0) if kind is VehicleKind.FLYER else up)
    racer.vehicle = make_vehicle(kind, course.tuning, pose, course.road.find(position))
    racer.vehicle.body.velocity = (0.0, way * speed, 0.0)
    return racer


def off_axis(points):
    """Meters from the axis of the straight pipe, and the angle round it."""
    x, z = points[..., 0], points[..., 2] + RADIUS
    return np.hypot(x, z), np.unwrap(np.arctan2(x, z))


def test_a_car_that_holds_the_steering_turns_as_on_a_plane_and_the_camera_sees_it():
    racer = round_pipe(110.0, 0.01, 110.0)
    boom, seen = Boom(racer.course, racer.vehicle), []
    for _ in range(round(2.2 / STEP)):
        racer.step(Inputs(throttle=1.0, steer=1.0))
        boom.step(racer.vehicle, 1.0)
        seen.append(np.linspace(racer.position, boom.mount.eye, 5))
    radii, angles = off_axis(np.array(seen).swapaxes(0, 1))
    assert radii[0] == pytest.approx(RADIUS + 1, abs=0.1)
    assert radii.min() > RADIUS + 0.8
    # Unrolled, its path is the circle that grip allows, after a moment to turn in.
    bend = 110.0**2 / (Tuning.grip * GRAVITY)
    aside = bend - np.sqrt(bend**2 - (racer.position[1] - 110.0) ** 2)
    assert 0.8 * aside < angles[0, -1] * (RADIUS + 1) < aside
    assert angles[0, -1] > 2 * pi


@pytest.mark.parametrize("kind", [VehicleKind.HOVER, VehicleKind.ARCADE, VehicleKind.ON_FOOT])
def test_a_slow_vehicle_crosses_the_seam_underneath(kind):
    racer = round_pipe(200.0, pi - 0.25, 1.5, kind)
    run(racer, 0.6, Inputs(throttle=0.2, steer=1.0))
    radii, angles = off_axis(run(racer, 2.5, Inputs(throttle=0.1 + (kind is kind.ON_FOOT) * 0.9)))
    assert np.ptp(radii) < 0.03
    assert angles[0] % (2 * pi) < pi < angles[-1] % (2 * pi)


def test_a_car_stays_on_through_a_bend_at_17_g():
    racer = Racer(course_of(track_of(circle(70), profile=OUTER_PIPE)), "", Start(0, 9, 0.3, 110.0))
    x, y, z = run(racer, 3.0, Inputs(throttle=1.0, steer=-0.3)).T
    assert np.hypot(np.hypot(x, y) - 70, z + RADIUS) == pytest.approx(RADIUS + 1, abs=0.12)
    assert z.min() < -2 * RADIUS
    assert racer.vehicle.speed > 108


@pytest.mark.parametrize("kind", [VehicleKind.HOVER, VehicleKind.ARCADE])
@pytest.mark.parametrize(("angle", "fall"), [(0.0, 0.0), (0.6, 30.0), (2.5, 150.0)])
def test_a_flying_car_lands_on_it(kind, angle, fall):
    racer = round_pipe(150.0, angle, 30.0, kind, height=12.0)
    racer.vehicle.airborne = True
    racer.vehicle.body.velocity = (-fall * sin(angle), 30.0, -fall * cos(angle))
    radii, _ = off_axis(run(racer, 3.0, COAST))
    assert radii.min() > RADIUS
    assert radii[-1] == pytest.approx(RADIUS + 1, abs=0.1)
    assert not racer.respawns


@pytest.mark.parametrize("kind", [VehicleKind.HOVER, VehicleKind.ARCADE, VehicleKind.FLYER])
@pytest.mark.parametrize(("start", "way", "angle"), [(330.0, 1.0, 3.1), (270.0, -1.0, -2.0)])
def test_a_vehicle_underneath_comes_back_to_the_road_at_full_speed(kind, start, way, angle):
    height = 2.5 if kind is VehicleKind.FLYER else 1.0
    racer = round_pipe(start, angle, 110.0, kind, height, way)
    places = run(racer, 2.2, FLAT_OUT)
    assert off_axis(places[:20])[0] == pytest.approx(RADIUS + height, abs=0.05)
    assert places[20, 2] < -RADIUS
    assert abs(places[-1, 0]) < 4 and places[-1, 2] == pytest.approx(height, abs=0.3)
    assert racer.vehicle.speed > 109 and not racer.wall_hits


@pytest.mark.parametrize("kind", [VehicleKind.HOVER, VehicleKind.ARCADE])
def test_a_car_beside_the_wall_runs_straight_onto_the_pipe(kind):
    racer = Racer(road_and_pipe(), "", Start(0, 30.0, 6.5, 110.0), kind=kind)
    _, angles = off_axis(run(racer, 1.5, FLAT_OUT))
    assert not racer.wall_hits
    assert angles[-1] == pytest.approx(angles[-60], abs=0.1)


@pytest.mark.parametrize("steer", [0.0, 0.5, 1.0])
def test_a_car_that_hits_the_wall_where_it_unrolls_in_a_bend_stays_on_the_deck(steer):
    bend = turtle(100, (110, 60), (110, 90))
    course = course_of(track_of(bend, sections=[Section(0, 0, 2, OUTER_PIPE)]))
    racer = Racer(course, "", Start(0, 50.0, 0.3, 107.0))
    heights = run(racer, 2.4, Inputs(throttle=1.0, steer=steer), lambda car: car.contact.height)
    assert racer.wall_hits
    assert heights == pytest.approx(1, abs=0.2)


@pytest.mark.parametrize("kind", [*VehicleKind][:4], ids=lambda kind: kind.name)
def test_bots_race_round_a_bend_of_it(kind):
    oval = turtle(100, (60, 180), 100, 100, (60, 180), 100, closed=True)
    course = course_of(track_of(oval, sections=[Section(0, 1, 4, OUTER_PIPE)]), handling=kind)
    best_plan(course)
    racers = finished_race(course, bots=2).racers
    assert [(racer.respawns, racer.wall_hits) for racer in racers] == [(0, 0)] * 2


def test_the_grid_and_pads_lie_on_its_surface():
    track = track_of(straight(200), profile=OUTER_PIPE)
    frame = frame_at(track, Location(0, 0.5, 3.0, -30.0), on_surface=True)
    outward = frame.position - (0, 100, -RADIUS)
    assert np.linalg.norm(outward) == pytest.approx(RADIUS, abs=0.02)
    assert frame.up == pytest.approx(outward / RADIUS, abs=0.05)
    assert frame.up[2] < -0.9
    course = course_of(track)
    racer = Racer(course, "", Start(0, *course.markers.grid[0]))
    assert off_axis(run(racer, 1.0))[0] == pytest.approx(RADIUS + 1, abs=0.05)


def test_it_hides_an_anchor_from_its_far_side():
    (anchor,) = course_of(track_of(straight(200), profile=OUTER_PIPE), [(0.0, 100.0, 10.0)]).anchors
    seen = [anchor.is_seen_from((9 * sin(a), 70.0, 9 * cos(a) - 8), None) for a in (0, 1.3, 2, pi)]
    assert seen == [True, True, False, False]


@pytest.mark.parametrize(("depth", "is_clear"), [(19.0, False), (27.0, True)])
def test_cars_need_room_underneath(depth, is_clear):
    across = poly([(-90, 100, -depth), (90, 100, -depth), (90, 400, -90), (-90, 400, -90)], True)
    pipe = poly([(0, 0, 0), (0, 200, 0), (300, 200, 0), (300, 0, 0)], True)
    track = track_of(pipe, across, sections=[Section(0, 0, 1, OUTER_PIPE)])
    assert bool(clearance_findings(course_of(track), 4.0)) != is_clear
    thing = Boxes(np.array([(0.0, 50.0, -depth)]), np.eye(3)[None], np.ones((1, 3)))
    assert bool(len(over_roads(track).met_by(thing)[0])) != is_clear
