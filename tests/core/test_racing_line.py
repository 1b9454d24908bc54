from math import pi

import numpy as np
import pytest

from momentum_addon.analysis.checks.check import check_course, to_the_end
from momentum_addon.analysis.checks.lap import replayed
from momentum_addon.analysis.report import heatmaps
from momentum_addon.course.line import EDGE_MARGIN, best_line
from momentum_addon.course.markers import pad_at
from momentum_addon.course.route import route_by
from momentum_addon.layouts.generator import ready
from momentum_addon.layouts.importers.csv_reader import read_csv
from momentum_addon.layouts.importers.layout import ImportOptions, make_layout
from momentum_addon.replay.recording import RecordedRace, Setup
from momentum_addon.track.layers.mesher.meshing import build_meshes
from momentum_addon.track.placing import Location, frame_at
from support import tum
from support.driving import FLAT_OUT, course_of, finished_race, racing_line
from support.shapes import circle, named, straight, track_of, turtle


def test_round_a_circle_the_line_is_the_widest_circle():
    line = racing_line(course_of(track_of(circle(100))))
    assert np.linalg.norm(line.position, axis=1) == pytest.approx(108 - EDGE_MARGIN, abs=0.05)


def test_through_a_bend_it_goes_wide_touches_the_apex_and_goes_wide():
    course = course_of(track_of(turtle(400, (40, 90), 400)))
    line, room = best_line(route_by(course)), 8 - EDGE_MARGIN
    assert np.abs(line.offsets).max() < room + 0.05
    assert [line.offsets[:400].max(), line.offsets[431], line.offsets[463:].max()] == pytest.approx(
        [room, -room, room], abs=0.1
    )
    # No line can be wider than the arc that touches all three.
    widest = 40 - room + 2 * room / (1 - np.cos(pi / 4))
    assert 0.7 * widest < 1 / np.abs(line.curvature).max() < widest


@pytest.mark.parametrize("name", ["ready", "trefoil", "helix", "hairpin", "loop-offset"])
def test_the_predicted_lap_is_the_one_driven(name):
    course = course_of(track_of(ready.circuit() if name == "ready" else named(name)))
    line, race = racing_line(course), finished_race(course, bots=1, laps=2)
    times = race.racers[0].timing.times
    assert (line.standing_time, line.lap_time) == pytest.approx((times[0], times[-1]), rel=0.05)
    assert np.array_equal(line.position, racing_line(course).position)


@pytest.mark.parametrize("file", tum.FILES, ids=lambda file: file.stem)
def test_a_real_circuit(file):
    layout = make_layout(read_csv(file), ImportOptions())
    course = course_of(track_of(layout.spline, width=layout.width))
    ours = best_line(route_by(course), margin=0.7).position
    assert tum.bending(ours) < 1.1 * tum.bending(tum.their_line(file))
    report = check_course(course)
    errors = [finding.code for finding in report.findings if finding.severity == "error"]
    assert errors == ["clearance"] * (file.stem == "Suzuka")
    assert (report.lap.respawns, report.lap.wall_hits <= 5) == (0, True)
    assert report.line.standing_time == pytest.approx(report.lap.time, rel=0.05)


def test_readings_agree_with_the_geometry():
    track = track_of(circle(200, tilt=[-0.5] * 16), width=4.4)
    telemetry = check_course(course_of(track, top_speed=50)).telemetry
    pull = 50**2 / 200 / 9.81
    for kind, expected in {
        "SPEED": 50,
        "SIDEWAYS": pull * np.cos(0.5),
        "VERTICAL": 1 + pull * np.sin(0.5),
        "CURVATURE": 5,
        "BANK": np.degrees(0.5),
    }.items():
        (values,) = heatmaps.read(kind, track, telemetry).values
        assert values[500:1200] == pytest.approx(expected, rel=0.03), kind
    (density,) = heatmaps.read("RINGS", track, telemetry).values
    rings = sum(mesh.rings for mesh in build_meshes(track.chunks()))
    assert density @ track.main.step / 100 == pytest.approx(rings, rel=0.05)


def test_a_persons_run_shows_where_they_drove_and_hit_a_wall():
    track = track_of(straight(2000))
    race = RecordedRace(course_of(track), Setup())
    for step in range(600):
        race.step([FLAT_OUT._replace(steer=float(300 < step < 380))])
    telemetry = to_the_end(replayed(race.recording))
    assert len(telemetry.wall_points) == race.racers[0].wall_hits > 0
    assert telemetry.wall_points[0, 0] == pytest.approx(8, abs=0.5)
    (speeds,) = heatmaps.read("SPEED", track, telemetry).values
    driven = np.flatnonzero(np.isfinite(speeds))
    assert driven[-1] == pytest.approx(race.racers[0].last_contact.distance, abs=5)


def test_the_line_does_not_cross_a_wide_straight_on_its_way_to_a_pad():
    track = track_of(turtle(180, (100, 180), 360, (100, 180), 180, closed=True), width=32)
    pad = pad_at(frame_at(track, Location(0, 3.75, lateral=9.0), on_surface=True))
    line = best_line(route_by(course_of(track, pads=[pad])))
    ((span, _, _),) = line.route.pads
    assert line.offsets[span - 200 : span].min() > 6
