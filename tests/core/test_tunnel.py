"""The Tunnel profile: a flat deck under a roof."""

import json
from functools import cache

import numpy as np
import pytest

from momentum_addon.analysis.checks.clearance import clearance_findings
from momentum_addon.analysis.inserting.clearing import VERGE, RoadSpace
from momentum_addon.course.writing.track_json import course_document
from momentum_addon.sim import Course
from momentum_addon.sim.base.body import Pose
from momentum_addon.sim.base.tuning import STEP, Inputs, VehicleKind
from momentum_addon.sim.drivers.racer import Racer, Start
from momentum_addon.sim.race.camera import Boom
from momentum_addon.sim.vehicles.kinds import make_vehicle
from momentum_addon.track.layers.mesher.mesh import join
from momentum_addon.track.layers.mesher.meshing import Detail, build_meshes
from momentum_addon.track.ribbon.settings import Section
from momentum_addon.track.world.clearway import over_roads, rim_of
from support.driving import course_of, racing_line, run
from support.reference import distance_to_triangles
from support.shapes import TUNNEL, circle, named, poly, ribbon_of, track_of


@cache
def road_and_tunnel(width=16.0):
    """It runs north, and is a tunnel from 100 m to 400 m."""
    line = poly([(0, y, 0) for y in (0, 100, 400, 500)])
    return track_of(line, sections=[Section(0, 1, 2, TUNNEL)], width=width, walls=(0.0, 0.0))


@cache
def exported():
    document = course_document(course_of(road_and_tunnel()), "", np.zeros(3))
    return Course.from_json(json.loads(json.dumps(document)))


def thrown(kind, position, velocity):
    course = exported()
    racer = Racer(course, "", Start(0, position[1]), kind=kind)
    pose = Pose(position, (0.0, 1.0, 0.0), (0.0, 0.0, 1.0))
    racer.vehicle = make_vehicle(kind, course.tuning, pose, course.road.find(position))
    racer.vehicle.body.velocity, racer.vehicle.airborne = velocity, True
    return racer


def share_of_arch(points, half=8.0):
    """1 on the roof's lining: half an ellipse on walls 5 m high, which rises 0.6 half-widths."""
    return np.hypot(points[..., 0] / half, (points[..., 2] - 5).clip(0) / (0.6 * half))


@pytest.mark.parametrize("width", [8.0, 16.0, 40.0])
def test_pieces_and_scenery_keep_clear_of_its_roof(width):
    track, roof = track_of(circle(200), profile=TUNNEL, width=width), 5 + 0.6 * width / 2
    assert RoadSpace(track).boxes.bounds()[1][:, 2] == pytest.approx(roof + VERGE)
    assert over_roads(track).boxes.bounds()[1][:, 2].min() > roof
    assert rim_of(track) * width == pytest.approx(roof)


def test_it_drives_as_a_walled_road_does():
    courses = [course_of(track_of(circle(90), **own)) for own in ({}, {"profile": TUNNEL})]
    racers = [Racer(course, "", Start(0, 10.0, 0.0, 50.0)) for course in courses]
    walled, roofed = (run(racer, 3.0, Inputs(throttle=1.0)) for racer in racers)
    assert racers[0].wall_hits and np.array_equal(walled, roofed)
    assert racing_line(courses[0]).lap_time == racing_line(courses[1]).lap_time


def test_it_is_level_where_a_tube_would_roll():
    spline = named("trefoil")
    assert np.array_equal(ribbon_of(spline, profile=TUNNEL).up, ribbon_of(spline).up)


@pytest.mark.parametrize("detail", [Detail.LOD0, Detail.COLLISION])
def test_its_roof_is_where_cars_meet_it_and_its_windows_are_solid(detail):
    mesh = join(build_meshes(road_and_tunnel().chunks(), detail))
    corners, angles = mesh.vertices[mesh.triangles], np.linspace(0, np.pi, 30)
    lining = np.column_stack([8 * np.cos(angles), 0 * angles + 205, 5 + 4.8 * np.sin(angles)])
    assert distance_to_triangles(lining, corners).max() < 0.05
    (to_window,) = distance_to_triangles(np.array([(8.0, 205.0, 2.2)]), corners)
    assert to_window > 0.6 if detail is Detail.LOD0 else to_window < 1e-6
    assert np.linalg.det(corners - (0, 205, 4)).sum() * (1 if detail is Detail.LOD0 else -1) > 0


def test_it_has_a_portal_at_each_mouth_and_no_roof_beyond():
    x, y, z = join(build_meshes(road_and_tunnel().chunks())).vertices.T
    assert set(np.round(y[z > 11], -1)) == {100, 400}
    assert set(np.round(y[np.abs(x) > 10], -1)) == {100, 400}
    assert np.abs(y[z > 0.01] - 250).max() < 151


@pytest.mark.parametrize("kind", [*VehicleKind], ids=lambda kind: kind.name)
@pytest.mark.parametrize("aside", [0.0, 25.0])
def test_nothing_gets_out_through_the_roof_or_the_walls(kind, aside):
    racer = thrown(kind, (1.0, 150.0, 3.0), (aside, 30.0, 60.0))
    reached = share_of_arch(run(racer, 1.5)).max()
    assert (0.3 if kind is VehicleKind.ON_FOOT else 0.7) < reached < 1
    assert racer.respawns == (kind is VehicleKind.MONOWHEEL)  # whose rider the blow throws


@pytest.mark.parametrize("kind", [VehicleKind.HOVER, VehicleKind.ARCADE])
def test_a_car_that_falls_on_the_roof_stays_outside(kind):
    places = run(thrown(kind, (0.5, 150.0, 20.0), (0.0, 30.0, -40.0)), 1.5)
    assert 1.1 < share_of_arch(places).min() < 1.25


@pytest.mark.parametrize("width", [4.0, 16.0])
def test_the_chase_camera_keeps_its_height_and_stays_inside(width):
    racer = Racer(course_of(road_and_tunnel(width)), "", Start(0, 120.0, 0.0, 40.0))
    boom, eyes = Boom(racer.course, racer.vehicle), []
    for step in range(round(2 / STEP)):
        racer.step(Inputs(throttle=1.0, steer=1.0 if step < 120 else -1.0))
        boom.step(racer.vehicle, 0.0)
        eyes.append(boom.mount.eye)
    assert racer.wall_hits
    assert share_of_arch(np.array(eyes), width / 2).max() < 1 - 0.7 / (width / 2)
    assert np.array(eyes)[:, 2] == pytest.approx(4, abs=0.3)


@pytest.mark.parametrize("width", [5.0, 16.0])
def test_the_chase_camera_stays_inside_behind_a_car_that_faces_across(width):
    racer = Racer(course_of(road_and_tunnel(width)), "", Start(0, 200.0))
    position = (0.5 - width / 4, 200.0, 1.0)
    pose = Pose(position, (1.0, 0.0, 0.0), (0.0, 0.0, 1.0))
    car = make_vehicle(racer.kind, racer.course.tuning, pose, racer.course.road.find(position))
    assert Boom(racer.course, car).mount.eye == pytest.approx((0.8 - width / 2, 200, 4))


def test_the_hook_sees_through_a_mouth_and_not_through_the_windows():
    places = (60.0, 250.0, 2.2), (0.0, 60.0, 2.2), (0.0, 200.0, 7.0)
    beside, before, inside = course_of(road_and_tunnel(), places).anchors
    assert not any(beside.is_seen_from((0.0, y, 2.2), None) for y in range(220, 280, 3))
    assert all(anchor.is_seen_from((3.0, 150.0, 2.2), None) for anchor in (before, inside))


@pytest.mark.parametrize(("height", "is_clear"), [(8.0, False), (12.0, True)])
def test_a_road_must_pass_over_its_roof(height, is_clear):
    across = poly([(-90, 100, height), (90, 100, height), (90, 400, 90), (-90, 400, 90)], True)
    main = poly([(0, 0, 0), (0, 200, 0), (300, 200, 0), (300, 0, 0)], True)
    track = track_of(main, across, sections=[Section(0, 0, 1, TUNNEL)])
    assert bool(clearance_findings(course_of(track), 4.0)) != is_clear
