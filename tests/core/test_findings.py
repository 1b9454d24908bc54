"""Each fault alone gives one finding, at its place; its repaired twin gives none."""

import re
from dataclasses import replace
from math import dist, pi

import numpy as np
import pytest

from momentum_addon.analysis.checks.check import check_course
from momentum_addon.analysis.checks.limits import Limits
from momentum_addon.course import strategy
from momentum_addon.course.markers import lay_out_markers
from momentum_addon.course.track_course import TrackCourse
from momentum_addon.layouts.generator import ready
from momentum_addon.sim.base.tuning import Inputs, Tuning
from momentum_addon.sim.drivers.racer import Racer, Start
from momentum_addon.track.profile.profiles import Profile, ProfileKind
from momentum_addon.track.ribbon.settings import Facing, Orientation, Section
from support.driving import course_of, racing_line
from support.faults import Box, bridge, hump, ramp, rolled
from support.shapes import (
    branch_beside,
    circle,
    jump,
    named,
    poly,
    ribbon_of,
    smooth,
    straight,
    track_of,
    turtle,
)

GAP = [Section(0, 2, 3, gap=True)]
ROAD = track_of(straight(600))


def course(spline, **options):
    return course_of(track_of(spline, **options))


def with_box(low, high):
    return TrackCourse(ROAD, Tuning(), scenery=Box(low, high))


def forked(checkpoint=100.0, loose=0.0):
    branch = branch_beside(ROAD.main, 200, 500, 40)
    branch.points[-1, 0] += loose
    track = track_of(straight(600), branch)
    return TrackCourse(track, Tuning(), lay_out_markers(track, checkpoints=[checkpoint]))


def hidden_anchor(x):
    return TrackCourse(
        ROAD,
        Tuning(),
        lay_out_markers(ROAD, anchors=[(x, 300, 5)]),
        Box((50, 0, -9), (52, 600, 90)),
    )


def jump_to_bend(landing):
    spline = turtle(400, 60, 40, landing, (40, 170), 200)
    lift = np.array([0, 0, 4, 0, 0, 0, 0, 0])
    spline = spline.moved(lift[:, None] * (0, 0, 1))
    spline.handles_in[2, 2] -= 20 * 0.14
    spline.handles_out[2, 2] += 40 / 3 * 0.14
    return course(spline, sections=GAP)


# The code, the severity, where the fault is, the course with it, and the course without.
FAULTS = {
    "fold": ("warning", (0, 204, 0), lambda r=5: course(turtle(200, (r, 90), 200)), 30),
    "kink": ("error", (0, 200, 0), lambda r=0.5: course(turtle(200, (r, 90), 200)), 30),
    "clearance": ("error", (0, 200, 0), lambda height=2.5: course(bridge(height)), 4.0),
    "clearance flat": ("error", (0, 200, 0), lambda height=0.0: course(bridge(height)), -4.0),
    "clearance tube": (
        "error",
        (0, 200, 0),
        lambda height=10.0: course(
            bridge(height), sections=[Section(0, 0, 1, Profile(ProfileKind.TUBE))]
        ),
        22.0,
    ),
    "scenery": ("warning", (0, 300, 0), lambda x=-1: with_box((x, 300, 0), (x + 3, 303, 4)), 9),
    "scenery thin": (
        "warning",
        (0, 300, 0),
        lambda z=0: with_box((3.4, 300, z), (3.5, 300.1, 9)),
        3,
    ),
    "scenery wall": (
        "error",
        (0, 300, 0),
        lambda z=9: with_box((-20, 300, -5), (20, 302, z)),
        -0.6,
    ),
    "roll": ("warning", (0, 500, 0), lambda length=20: course(rolled(pi / 2, length)), 120),
    "crest": ("warning", (0, 600, 25), lambda length=60: course(hump(25, length)), 300),
    "bottoming": ("warning", (0, 600, 0), lambda radius=20: course(ramp(radius)), 200),
    "g": (
        "warning",
        (0, 600, 0),
        lambda r=30: course_of(track_of(ramp(r)), spring_frequency=5),
        200,
    ),
    "gap": ("error", (0, 460, 4), lambda gap=330: course(jump(gap), sections=GAP), 60),
    "gap overshot": ("warning", (0, 460, 4), lambda landing=60: jump_to_bend(landing), 500),
    "anchor": ("warning", (200, 300, 5), lambda x=200: course_of(ROAD, [(x, 300, 5)]), 100),
    "anchor hidden": ("warning", (60, 300, 5), lambda x=60: hidden_anchor(x), 40),
    "branch": ("warning", (0, 200, 0), lambda loose=60: forked(loose=loose), 0),
    "shortcut": ("warning", (0, 350, 0), lambda checkpoint=350: forked(checkpoint), 100),
    "lap": (
        "error",
        (0, 200, 0),
        lambda r=0.1: course(poly([(0, 0, 0), (0, 200, 0), (0, 400, 0)], radius=[1, r, 1])),
        1,
    ),
}


@pytest.mark.parametrize("name", FAULTS)
def test_one_fault_gives_one_finding_and_its_repair_none(name):
    severity, place, build, repair = FAULTS[name]
    report = check_course(build())
    assert [(f.severity, f.code) for f in report.findings] == [(severity, name.split()[0])]
    assert dist(report.findings[0].position, place) < 10
    assert report.passed == (severity != "error")
    repaired = check_course(build(repair))
    assert (repaired.findings, repaired.lap.completed, repaired.lap.respawns) == ([], True, 0)


def test_the_bot_goes_round_scenery():
    lap = check_course(with_box((-4, 300, 0), (1, 303, 4))).lap
    assert (lap.completed, lap.respawns, lap.wall_hits) == (True, 0, 0)


def test_a_track_that_is_too_short_has_no_lap():
    report = check_course(course(straight(5)))
    assert (report.passed, report.lap.completed, report.lap.time) == (False, False, None)
    assert any("too short" in finding.message for finding in report.findings)


def test_a_lap_that_the_bot_cannot_finish_is_an_error():
    report = check_course(course_of(ROAD, thrust=0.01))
    assert [(f.severity, f.code) for f in report.findings] == [("error", "lap")]
    assert "cannot get past" in report.findings[0].message


def test_limits_are_the_authors():
    bend = course(turtle(300, (80, 90), 200))
    assert check_course(bend).findings == []
    (found,) = check_course(bend, Limits(sideways_g=2)).findings
    assert (found.code, "sideways" in found.message) == ("g", True)
    assert check_course(course(bridge(2.5)), Limits(headroom=1.5)).findings == []


def test_a_crossing_at_the_first_point_is_one_finding():
    angle = np.linspace(0, 2 * pi, 12, endpoint=False)
    eight = smooth(np.column_stack([300 * np.sin(angle), 120 * np.sin(2 * angle), 0 * angle]), True)
    (found,) = check_course(course(eight)).findings
    assert found.code == "clearance"
    assert dist(found.position, (0, 0, 0)) < 10


def test_a_gap_on_a_branch_that_the_bot_avoids_is_found():
    branch = branch_beside(ROAD.main, 100, 550, 40)
    track = track_of(straight(600), branch, sections=[Section(1, 0.7, 1.3, gap=True)])
    report = check_course(course_of(track))
    (found,) = report.findings
    assert (found.code, found.path, report.lap.respawns) == ("gap", 1, 0)
    assert found.message.startswith("Spline 2: ")


def test_a_branch_is_checked_on_its_own_stretch_with_the_findings_of_a_whole_lap(monkeypatch):
    main = turtle(1200, (200, 180), 1200, (200, 180), closed=True)
    branch = branch_beside(ribbon_of(main), 1900, 2500, -80, lift=25)
    track = track_of(main, branch, sections=[Section(1, 1.2, 1.5, gap=True)])
    lengths, best_line = [], strategy.best_line
    monkeypatch.setattr(
        strategy, "best_line", lambda route: lengths.append(len(route)) or best_line(route)
    )
    found = check_course(course_of(track)).findings
    assert lengths == [len(track.main) - 1]  # no lap but the main line's was planned
    assert ("gap", 1) in [(f.code, f.path) for f in found]

    monkeypatch.setattr(strategy.Strategy, "round_branch", lambda own, _, way: own.lap((way,)))
    by_whole_laps = check_course(course_of(track)).findings
    assert [f.message for f in found] == [f.message for f in by_whole_laps]


@pytest.mark.parametrize("spline", [jump(150), poly([(0, y, 0) for y in (0, 400, 460, 490, 999)])])
def test_a_gap_is_cleared_just_above_the_speed_named_and_missed_just_below(spline):
    track = track_of(spline, sections=GAP)
    (found,) = check_course(course_of(track, top_speed=45)).findings
    need = float(re.search(r"needs (\d+) m/s", found.message)[1])

    def respawns(speed):
        racer = Racer(course_of(track, top_speed=speed), "", Start(0, 300.0, 0.0, speed))
        while not racer.respawns and racer.last_contact.distance < 800:
            racer.step(Inputs(throttle=1.0))
        return racer.respawns

    assert (respawns(1.05 * need), respawns(0.95 * need)) == (0, 1)


SOUND = {
    "ready": lambda: track_of(ready.circuit()),
    "loop": lambda: track_of(named("loop-offset")),
    "helix": lambda: track_of(named("helix")),
    "trefoil": lambda: track_of(named("trefoil")),
    "corkscrew": lambda: track_of(
        named("corkscrew"),
        sections=[Section(0, 8, 24, facing=Facing(Orientation.TOWARD, (0, 0, 25), (1, 0, 0)))],
    ),
    "wall ride": lambda: track_of(replace(circle(90), tilt=np.full(16, -pi / 2))),
    "tube": lambda: track_of(ready.circuit(), profile=Profile(ProfileKind.TUBE)),
    "junction": lambda: track_of(
        ready.circuit(), branch_beside(ribbon_of(ready.circuit()), 1900, 2020, 45, 25)
    ),
}


@pytest.mark.parametrize("name", SOUND)
def test_what_the_car_drives_well_is_no_warning(name):
    findings = check_course(course_of(SOUND[name]())).findings
    assert [f.message for f in findings if f.severity != "info"] == []


@pytest.mark.parametrize("ends", [(15.9, 0.1), (0, 0)])
def test_a_start_in_a_gap_is_an_error(ends):
    gapped = course(circle(300), sections=[Section(0, *ends, gap=True)])
    (found,) = check_course(gapped).findings
    assert (found.severity, "start" in found.message) == ("error", True)
    assert np.isfinite(racing_line(gapped).lap_time)


def test_a_gap_behind_the_start_of_a_sprint_is_never_met():
    gapped = course(straight(300), sections=[Section(0, 0.01, 0.08, gap=True)])
    assert check_course(gapped).findings == []


@pytest.mark.parametrize(
    ("name", "value", "limit"),
    [
        ("clearance", 2.5 - 0.5, Limits().headroom),  # under a slab half a meter thick
        ("scenery wall", 0.0, 2.0),
        ("anchor", np.hypot(200, 5) - 8, 120.0),
        ("lap", 1.6, 2.0),
    ],
)
def test_a_finding_carries_what_was_measured_and_its_limit(name, value, limit):
    (found,) = check_course(FAULTS[name][2]()).findings
    assert (found.path, found.limit) == (0, limit)
    assert found.value == pytest.approx(value, abs=1.01 if name == "scenery wall" else 0.05)


@pytest.mark.parametrize("name", ["roll", "crest", "bottoming", "g", "gap", "gap overshot"])
def test_a_findings_figures_are_those_of_its_message(name):
    (found,) = check_course(FAULTS[name][2]()).findings
    said = [float(n.replace(",", "")) for n in re.findall(r"\d[\d,]*\.?\d*", found.message)][1:]
    for figure in (found.value, found.limit):
        assert min(abs(figure - number) for number in said) <= 0.5
    assert (found.value > found.limit) == (name not in ("bottoming", "gap"))
