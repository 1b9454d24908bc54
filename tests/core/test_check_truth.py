"""A check says what the chosen vehicle meets, and where, as a person counts it."""

import re
from dataclasses import replace
from math import dist, pi

import numpy as np
import pytest

from momentum_addon.analysis.checks.camber import bank_findings
from momentum_addon.analysis.checks.check import check_course
from momentum_addon.analysis.checks.placement import anchor_findings, shortcut_findings
from momentum_addon.analysis.report.formats import Checked, json_entry
from momentum_addon.analysis.report.page import html_page
from momentum_addon.course.markers import lay_out_markers
from momentum_addon.course.track_course import TrackCourse
from momentum_addon.layouts.generator import ready
from momentum_addon.layouts.generator.generating import GeneratorSettings, generate
from momentum_addon.sim.base.tuning import Tuning, VehicleKind
from momentum_addon.sim.drivers.racer import Racer
from momentum_addon.track.ribbon.settings import Facing, Orientation, Section
from support.driving import course_of
from support.faults import Box, bridge, hump, ramp
from support.shapes import (
    HALF_PIPE,
    branch_beside,
    circle,
    jump,
    named,
    poly,
    straight,
    track_of,
    turtle,
)

GAP = [Section(0, 2, 3, gap=True)]
ROAD = track_of(straight(600))


def codes(report):
    return [(found.severity, found.code) for found in report.findings]


def test_a_gap_that_cannot_be_cleared_fails_and_has_no_lap():
    spline = poly([(0, y, 0) for y in (0, 100, 200, 671, 800)])
    report = check_course(course_of(track_of(spline, sections=GAP)))
    assert (codes(report), report.lap.completed) == ([("error", "gap")], False)


def test_a_lap_that_needs_a_respawn_does_not_pass():
    course = course_of(ROAD)
    steps = Racer.step

    def step(racer, inputs):
        steps(racer, inputs._replace(respawn=racer.position[1] > 300 and not racer.respawns))

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Racer, "step", step)
        report = check_course(course)
    assert (report.lap.completed, report.lap.respawns) == (True, 1)
    assert (codes(report), report.passed) == ([("error", "lap")], False)


@pytest.mark.parametrize("start", [600.0, 597.0, 590.0])
def test_a_start_line_at_the_end_of_an_open_track_is_an_error(start):
    course = TrackCourse(ROAD, Tuning(), lay_out_markers(ROAD, start))
    report = check_course(course)
    assert (codes(report), report.lap.time) == ([("error", "start")], None)
    assert "The start line is only" in html_page([Checked("", "", (0, 0, 0), course, report)])


@pytest.mark.parametrize(
    ("kind", "track", "hover_finds"),
    [
        (VehicleKind.FLYER, lambda: track_of(jump(330), sections=GAP), "gap"),
        (VehicleKind.FLYER, lambda: track_of(hump(25, 60)), "crest"),
        (VehicleKind.ARCADE, lambda: track_of(hump(25, 60)), "crest"),
        (VehicleKind.MONOWHEEL, lambda: track_of(hump(25, 60)), "crest"),
        (VehicleKind.ARCADE, lambda: track_of(ramp(20)), "bottoming"),
    ],
)
def test_trials_use_the_chosen_vehicle(kind, track, hover_finds):
    assert hover_finds in [f.code for f in check_course(course_of(track())).findings]
    report = check_course(course_of(track(), handling=kind))
    assert [f.message for f in report.findings if f.code != "g"] == []
    assert (report.lap.completed, report.lap.respawns, report.arcs) == (True, 0, [])


def test_a_gap_is_judged_at_the_speed_that_the_chosen_vehicle_reaches():
    """With steady thrust Arcade is at its top speed by the lip, where a hover car has 87%."""

    def report(kind):
        spline = poly([(0, y, 0) for y in (0, 100, 140, 165, 400)])
        return check_course(course_of(track_of(spline, sections=GAP), handling=kind, top_speed=60))

    assert codes(report(VehicleKind.HOVER)) == [("error", "gap")]
    assert codes(report(VehicleKind.ARCADE)) == []


def test_an_anchor_does_not_carry_a_vehicle_that_has_no_hook():
    track = track_of(
        turtle(400, (80, 90), (80, 90), 300), sections=[Section(0, 1.5, 2.5, gap=True)]
    )
    course = course_of(track, [(-80, 400, 8)], handling=VehicleKind.ARCADE)
    (found,) = check_course(course).findings
    assert (found.code, "The gap" in found.message or "The jump" in found.message) == ("gap", True)


def jump_under(height):
    """Over a gap at y = 460, and round to cross back over that at y = 500."""
    spline = turtle(400, 60, 100, 400, (100, 180), 360, (100, 90), 60, 200)
    lift = np.array([0, 0, 4, 3, 0, 0, 0, height, height, height, height])
    spline = spline.moved(lift[:, None] * (0, 0, 1))
    spline.handles_in[2, 2] -= 20 * 0.14
    spline.handles_out[2, 2] += 100 / 3 * 0.14
    return course_of(track_of(spline, sections=GAP))


@pytest.mark.parametrize("height", [8.5, 9.5])
def test_a_jump_through_a_bridge_names_it_and_is_not_green(height):
    course = jump_under(height)
    report = check_course(course)
    (found,) = [f for f in report.findings if "runs into" in f.message]
    assert (found.severity, dist(found.position, (0, 460, 4)) < 3) == ("error", True)
    ((path, distance),) = found.others
    assert dist(course.road.paths[path].pose(distance).position, (0, 500, height)) < 3
    assert f"the road at {distance - course.markers.start:,.0f} m" in found.message
    (expected,) = [arc for arc in report.arcs if arc.pace == "Expected"]
    assert (expected.lands, expected.points[-1, 1] < 512) == (False, True)


@pytest.mark.parametrize("height", [-6.0, 16.0])
def test_a_jump_over_or_under_a_bridge_is_sound(height):
    report = check_course(jump_under(height))
    assert [f.message for f in report.findings if f.code == "gap" and f.severity == "error"] == []
    assert [arc.lands for arc in report.arcs if arc.pace == "Expected"] == [True]


def test_a_jump_into_scenery_is_found():
    track = track_of(jump(100), sections=GAP)
    report = check_course(TrackCourse(track, Tuning(), scenery=Box((-9, 500, 0), (9, 501, 30))))
    assert ["runs into scenery" in f.message for f in report.findings] == [True]
    assert not any(arc.lands for arc in report.arcs)


def banked(degrees, turn=90, **options):
    """Positive tilt drops the right edge, which is the outside of a left turn."""
    spline = turtle(200, (100, turn), 200)
    return track_of(replace(spline, tilt=np.radians([0, degrees, degrees, 0])), **options)


@pytest.mark.parametrize("side", [1, -1])
def test_a_bend_banked_away_from_its_turn_is_a_warning(side):
    (found,) = check_course(course_of(banked(20 * side, 90 * side))).findings
    assert (found.severity, found.code, round(found.value)) == ("warning", "bank", 20)
    assert 200 < found.distance < 200 + 50 * pi
    assert list(bank_findings(banked(-20 * side, 90 * side))) == []


def test_a_circuit_banked_outward_all_round_is_one_warning():
    assert len(list(bank_findings(track_of(circle(200, tilt=np.full(16, 0.3)))))) == 1


def s_bend(*degrees):
    spline = turtle(200, (75, 60), (75, -60), 200)
    return track_of(replace(spline, tilt=np.radians([0, *degrees, 0])))


def test_an_s_bend_that_leans_one_way_throughout_is_a_warning():
    (found,) = bank_findings(s_bend(-20, -20, -20))
    assert 200 + 25 * pi < found.distance < 200 + 50 * pi


MEANT = {
    "changeover": lambda: s_bend(-30, -22, 0),
    "slight": lambda: banked(5),
    "pipe": lambda: banked(20, profile=HALF_PIPE),
    "outside wall ride": lambda: banked(90),
    "roll": lambda: track_of(
        replace(turtle(200, (300, 90), 200), tilt=np.radians([0, 0, 360, 360]))
    ),
    "corkscrew": lambda: track_of(
        named("corkscrew"),
        sections=[Section(0, 8, 24, facing=Facing(Orientation.TOWARD, (0, 0, 25), (1, 0, 0)))],
    ),
    "loop": lambda: track_of(named("loop-offset")),
    "helix": lambda: track_of(named("helix")),
    "circuit": lambda: track_of(ready.circuit()),
}


@pytest.mark.parametrize("name", MEANT)
def test_a_lean_that_is_meant_is_no_warning(name):
    assert list(bank_findings(MEANT[name]())) == []


def forked(**markers):
    track = track_of(straight(600), branch_beside(ROAD.main, 200, 500, 40))
    return TrackCourse(track, Tuning(), lay_out_markers(track, **markers))


@pytest.mark.parametrize(("x", "path"), [(240, 1), (-200, 0)])
def test_an_anchor_out_of_range_is_found_on_the_nearest_road(x, path):
    course = forked(start=100.0, anchors=[(x, 350, 0)])
    (found,) = course.ruler.tell(anchor_findings(course))
    assert (found.path, found.message.startswith("Spline 2: ")) == (path, bool(path))
    nearest = course.road.paths[path].pose(found.distance).position
    assert dist(nearest, found.position) == pytest.approx(200, abs=0.1)
    assert found.from_start == pytest.approx(250, abs=8)


def test_a_finding_is_told_from_the_start_line_and_keeps_its_distance():
    track = track_of(turtle(300, (5, 90), 200, (5, 90), 300, (105, 180), closed=True))
    course = TrackCourse(track, Tuning(), lay_out_markers(track, start=400.0))
    checked = Checked("", "", (0, 0, 0), course, check_course(course))
    folds = [f for f in json_entry(checked)["findings"] if f["code"] == "fold"]
    # The bends begin at 300 m and at 508 m, of 1,146.
    for found, begins, told in zip(folds, (508, 300), (108, 1046), strict=True):
        assert -1 < found["distance"] - begins < 9
        assert found["from_start"] - told == pytest.approx(found["distance"] - begins, abs=1)
        assert f"at {found['from_start']:,.0f} m" in found["message"]
        assert found["message"] in html_page([checked])


def test_every_place_in_a_message_is_from_the_start_line():
    course = forked(start=100.0, checkpoints=[350.0])
    (found,) = course.ruler.tell(shortcut_findings(course))
    assert found.message.endswith("m; move that before 100 m or past 400 m")
    assert found.from_start == pytest.approx(250, abs=1)
    track = track_of(bridge(2.5))
    (found,) = check_course(TrackCourse(track, Tuning(), lay_out_markers(track, 250.0))).findings
    assert re.match(
        r"The road at 5[01] m before the start crosses the road at 48[23] m", found.message
    )


@pytest.mark.parametrize("seed", [2, 4, 10])
def test_a_random_track_is_banked_the_right_way(seed):
    assert list(bank_findings(track_of(generate(GeneratorSettings(seed=seed)).spline))) == []
