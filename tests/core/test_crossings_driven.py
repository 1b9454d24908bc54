"""Driving through marked crossings, and what a course has of them."""

import json
from dataclasses import replace
from math import cos, sin

import numpy as np
import pytest

from momentum_addon.analysis.checks.check import check_course, check_with_drivers
from momentum_addon.analysis.checks.placement import crossing_findings
from momentum_addon.course.markers import lay_out_markers
from momentum_addon.course.track_course import TrackCourse
from momentum_addon.course.writing.track_json import course_document
from momentum_addon.sim import Course
from momentum_addon.sim.base.body import Pose
from momentum_addon.sim.base.tuning import GRAVITY, STEP, Inputs, Tuning, VehicleKind
from momentum_addon.sim.drivers.racer import Racer, Start
from momentum_addon.sim.road.strips import Strip
from momentum_addon.sim.vehicles.bumps import bump
from momentum_addon.sim.vehicles.kinds import make_vehicle
from momentum_addon.track.layers.mesher.mesh import join
from momentum_addon.track.layers.mesher.meshing import Detail
from momentum_addon.track.layers.strips import StripLayer
from momentum_addon.track.meetings.marking import marks_for
from support.crossings import built, eight, marked, raced
from support.driving import FLAT_OUT, course_of, run
from support.shapes import track_of


@pytest.mark.parametrize("name", ["shallow", "sloping", "eight", "branch"])
def test_a_car_at_top_speed_feels_no_kick_on_either_road(name):
    course, speed = raced(name), Tuning().top_speed
    for road in course.track.crossings[0].roads:
        rows = course.track.paths[road.path].excerpt(road.start - 60, road.stop + 60)
        assert np.abs(rows.pitch / rows.step).max() * speed**2 < GRAVITY
        path = course.road.paths[road.path]
        racer = Racer(course, "", Start(road.path, path.rows.distance[road.start - 5], 1.0, speed))
        seconds = (road.stop - road.start + 10) / speed
        heights = run(racer, seconds, FLAT_OUT, lambda car: car.contact.height)
        assert np.ptp(heights) < 0.1
        assert (racer.wall_hits, racer.timing.missed_gate) == (0, False)
        assert racer.vehicle.contact.path is path


def test_check_asks_for_the_mark_and_then_finds_nothing():
    (found,) = check_course(course_of(track_of(eight(0.6)))).findings
    assert (found.code, "marked as a crossing" in found.message) == ("clearance", True)
    marks = marks_for(track_of(eight(0.6)).paths, (found.path, found.distance))
    report = check_with_drivers(course_of(track_of(eight(0.6), sections=marks.sections)))
    assert not report.findings
    assert (report.lap.respawns, report.lap.wall_hits) == (0, 0)
    assert [driver.respawns for driver in report.drivers] == [0, 0]


def aim(racer, position, way, speed):
    """Puts its vehicle there, still on its own road."""
    position = (*position[:2], racer.position[2])
    contact = racer.course.road.locate(position, racer.vehicle.contact)
    pose = Pose(position, tuple(way), (0.0, 0.0, 1.0))
    racer.vehicle = make_vehicle(racer.kind, racer.course.tuning, pose, contact)
    racer.vehicle.body.velocity = tuple(speed * np.array(way))


@pytest.mark.parametrize("handling", VehicleKind, ids=lambda handling: handling.name)
def test_a_vehicle_can_turn_onto_the_other_road_whose_walls_then_hold_it(handling):
    racer = Racer(raced("square", handling), "", Start(0, 400.0))
    aim(racer, (5.0, 5.0), (cos(0.4), sin(0.4), 0.0), 12.0)
    seen = run(racer, 8 if handling is VehicleKind.ON_FOOT else 1.2, FLAT_OUT)
    assert racer.vehicle.contact.path.number == 1
    assert seen[-1, 0] > 14
    assert 6 < seen[:, 1].max() < 8
    assert (racer.respawns, racer.timing.missed_gate) == (0, True)


@pytest.mark.parametrize(("lateral", "is_stopped"), [(6.7, False), (7.2, False), (9.5, True)])
def test_only_a_car_that_is_well_into_the_opening_is_stopped_by_its_far_corner(lateral, is_stopped):
    racer = Racer(raced("square"), "", Start(0, 397.0))
    aim(racer, (lateral, -3.0), (0.0, 1.0, 0.0), 80.0)
    seen = run(racer, 0.4)
    assert not ((seen[:, 0] > 8) & (seen[:, 1] > 8)).any()
    assert (seen[-1, 1] < 8) if is_stopped else (racer.vehicle.speed > 55)


def follow(racer, *legs):
    """Carries it along the main line, from each distance to the next, and so round a corner."""
    main = racer.course.road.main
    for start, stop in legs:
        for distance in np.arange(start, stop, 1.0).tolist():
            position, forward, _ = main.pose(distance % main.length)
            aim(racer, position, forward, 1 / STEP)
            racer.timing.update(racer.vehicle)


@pytest.mark.parametrize("spacing", [0.0, 500.0])
def test_a_turn_at_the_crossing_gains_no_lap(spacing):
    track = marked(eight(first=4, size=(150, 60)))
    course = TrackCourse(track, Tuning(), lay_out_markers(track, checkpoint_spacing=spacing))
    first, second = sorted(track.main.distance[road.middle] for road in track.crossings[0].roads)
    lap, racer = track.main.length, Racer(course, "", Start(0, 1.0))
    follow(racer, (1, first), (second, lap + 50))
    assert (racer.timing.laps, racer.timing.missed_gate) == (0, True)
    assert abs(racer.timing.progress - first) < 15
    follow(racer, (50, lap + 50))
    assert (racer.timing.laps, racer.timing.missed_gate) == (1, False)
    follow(racer, (50, first), (second, second + 40))
    racer.respawn()
    assert first - 30 < racer.vehicle.contact.distance < first + 5
    assert not racer.timing.missed_gate


def test_nor_does_a_turn_after_a_respawn_into_the_crossing():
    track = marked(eight(first=4, size=(150, 60)))
    course = TrackCourse(track, Tuning(), lay_out_markers(track, checkpoint_spacing=0.0))
    first, second = sorted(track.main.distance[road.middle] for road in track.crossings[0].roads)
    racer = Racer(course, "", Start(0, first - 40))
    follow(racer, (first - 40, first + 5), (second + 5, second + 30))
    racer.respawn()
    contact = racer.vehicle.contact
    assert contact.path.crossed[contact.row]
    follow(racer, (contact.distance, first), (second, second + 60))
    assert racer.timing.missed_gate
    assert abs(racer.timing.progress - first) < 15


def test_cars_on_the_two_roads_hit_each_other():
    course = raced("eight")
    middles = [course.track.main.distance[road.middle] for road in course.track.crossings[0].roads]
    cars = [
        Racer(course, "", Start(0, (at - 2) % course.road.main.length, 0.0, 30.0)).vehicle
        for at in middles
    ]
    before = [car.body.velocity for car in cars]
    bump(cars)
    assert (
        np.linalg.norm(np.subtract(before, [car.body.velocity for car in cars]), axis=1).min() > 9
    )


def test_automatic_gates_and_the_grid_keep_off_it_and_placed_ones_are_reported():
    track = built("eight")
    markers = lay_out_markers(track, checkpoint_spacing=35.0)
    places = [markers.start, *markers.checkpoints, *(distance for distance, _ in markers.grid)]
    positions = track.main.at(track.main.stations(np.array(places))).position
    assert np.linalg.norm(positions, axis=1).min() > 25
    assert not list(crossing_findings(TrackCourse(track, Tuning(), markers)))
    markers = lay_out_markers(track, start=30.0, checkpoints=[track.main.length / 2])
    assert len(list(crossing_findings(TrackCourse(track, Tuning(), markers)))) == 2


def test_each_loop_gets_a_checkpoint():
    track = marked(eight(first=4))
    first, second = sorted(track.main.distance[road.middle] for road in track.crossings[0].roads)
    markers = lay_out_markers(track, checkpoints=[100.0], checkpoint_spacing=5000.0)
    assert [first < distance < second for distance in markers.checkpoints] == [False, True]


def test_a_strip_is_felt_where_it_is_drawn():
    strips = tuple(Strip("", "ice", path, 350, 540, -0.5, 0.5, 0.2 + path) for path in (0, 1))
    track = replace(built("square"), strips=strips)
    layer = StripLayer(1)
    mesh = join(layer.build(layer.stretches(track, []), Detail.LOD0))
    assert np.abs(mesh.vertices[:, 0]).min() == pytest.approx(8, abs=0.01)
    assert (mesh.vertices[:, 0].min(), mesh.vertices[:, 0].max()) == pytest.approx((-85, 85), abs=2)
    course = course_of(track)
    grips = [
        run(Racer(course, "", Start(1, at)), STEP, Inputs(), lambda car: car.grip)[0]
        for at in (388.0, 394.0, 400.0)
    ]
    assert grips == [1.2, 1.0, 0.2]


def test_the_track_json_tells_of_it():
    course = raced("eight")
    document = json.loads(json.dumps(course_document(course, "Track", np.zeros(3))))
    (crossing,), path = document["crossings"], document["paths"][0]
    for road in crossing.values():
        row = np.searchsorted(path["distance"], road["distance"])
        assert np.linalg.norm(path["position"][row]) < 2
        assert (path["wall_left"][row], path["wall_right"][row]) == (0, 0)
        assert path["wall_left"][road["rows"][0]] == 1.5
    assert Course.from_json(document).road.main.crossed == course.road.main.crossed
