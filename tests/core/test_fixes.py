from dataclasses import replace
from math import pi, radians

import numpy as np
import pytest

from momentum_addon.analysis.checks.check import check_course
from momentum_addon.analysis.fixes import banking
from momentum_addon.analysis.fixes.editable import EditableSpline
from momentum_addon.analysis.fixes.smoothing import smoothed
from momentum_addon.common.findings import MomentumError
from momentum_addon.track.curve.nurbs import Nurbs
from momentum_addon.track.ribbon.settings import Section
from support.driving import course_of
from support.faults import least_radius
from support.shapes import branch_beside, circle, named, poly, ribbon_of, smooth, track_of, turtle


def banked(spline, speed=None, limit=banking.DEFAULT_LIMIT):
    course = course_of(track_of(spline))
    speeds = speed or banking.racing_speeds(course)[0]
    return replace(spline, tilt=banking.ideal_tilts(course.track.main, speeds, limit))


@pytest.mark.parametrize("spline", [circle(200), turtle(1000, (200, -90), 1000)])
def test_banking_takes_a_quarter_off_the_sideways_load(spline):
    def load(spline):
        course = course_of(track_of(spline, width=4.4), top_speed=60)  # no room for a line
        telemetry = check_course(course).telemetry
        middle = np.abs(telemetry["distance_m"] - (1157 if not spline.closed else 800)) < 100
        return np.abs(telemetry["sideways_g"][middle]).mean()

    assert load(spline) == pytest.approx(60**2 / 200 / 9.81, rel=0.03)
    assert load(banked(spline, 60)) < 0.75 * load(spline)


def test_a_bank_below_the_limit_is_that_of_theory_whatever_was_there():
    tilted = replace(circle(200), tilt=np.full(16, 0.7))
    assert banked(tilted, 30).tilt == pytest.approx(-np.arctan(30**2 / 200 / 9.81), abs=0.002)
    assert banked(tilted, 100, radians(20)).tilt == pytest.approx(-radians(20))


def test_banking_shortens_the_lap():
    level = named("circuit-5km-level")
    before, after = (check_course(course_of(track_of(s))) for s in (level, banked(level)))
    assert after.lap.time < before.lap.time - 0.5
    assert (after.findings, after.lap.wall_hits) == ([], 0)


def test_banking_keeps_whole_turns():
    assert banking.banked(np.array([2 * pi + 0.2]), np.array([0.1])) == pytest.approx(2 * pi + 0.1)


def kept(*splines, **settings):
    course = course_of(track_of(*splines, **settings))
    return np.flatnonzero(banking.kept_points(course, course.track.main)).tolist()


def test_the_points_of_the_grid_and_of_each_stunt_are_kept():
    """They are 196 m apart, and the grid lies before the first."""
    ring, numbers = circle(1000, 32), np.arange(32)
    assert kept(replace(ring, tilt=0.5 + 0 * numbers)) == [0, 31]
    assert kept(replace(ring, tilt=(numbers == 9) * pi / 2)) == [0, 8, 9, 10, 31]
    assert kept(replace(ring, tilt=(numbers > 9) * 2 * pi)) == [0, 8, 9, 10, 11, 31]
    assert kept(ring, sections=[Section(0, 9, 10, rolls=1)]) == [0, 8, 9, 10, 11, 31]
    assert kept(ring, sections=[Section(0, 9, 9.2, gap=True)]) == [0, 8, 9, 10, 31]
    branch = branch_beside(ribbon_of(ring), 1000, 1980, 100)
    assert kept(ring, branch) == [0, 5, 6, 9, 10, 11, 31]


def editable(spline, kind, chosen=None):
    count = len(spline.points)
    nurbs = Nurbs(
        spline.points,
        np.ones(count),
        spline.tilt,
        spline.radius,
        spline.closed,
        4,
        not spline.closed,
        False,
    )
    mask = np.full(count, True) if chosen is None else np.isin(np.arange(count), chosen)
    return EditableSpline(
        spline.values,
        spline.closed,
        kind == "BEZIER",
        nurbs if kind == "NURBS" else None,
        mask,
        np.arange(count),
    )


SQUARE = [(0, 0, 0), (0, 500, 10), (500, 500, 0), (500, 0, 0)]
CORNERS = {
    "arc": ("BEZIER", turtle(400, (5, 90), 400)),
    "kink": ("BEZIER", turtle(400, (0.5, 120), 400)),
    "hairpin": ("BEZIER", turtle(400, (12, 180), 400)),
    "chicane": ("BEZIER", turtle(400, (10, 80), (10, -80), 400)),
    "vector handles": ("BEZIER", poly(SQUARE, closed=True)),
    "small circle": ("BEZIER", circle(30, 4)),
    "auto handles": (
        "BEZIER",
        smooth([(0, 0, 0), (0, 300, 0), (20, 330, 5), (45, 300, 9), (150, 0, 0)]),
    ),
    "poly": ("POLY", poly(SQUARE, closed=True)),
    "poly vee": ("POLY", poly([(0, 0, 0), (0, 500, 0), (250, 100, 0)])),
    "nurbs": (
        "NURBS",
        poly([(0, y, 0) for y in (0, 200, 380, 400)] + [(x, 400, 0) for x in (20, 200, 400)]),
    ),
}


@pytest.mark.parametrize("name", CORNERS)
def test_a_corner_opens_to_the_radius_and_little_more(name):
    kind, spline = CORNERS[name]
    before = editable(spline, kind)
    assert least_radius(ribbon_of(before.spline())) < 45
    after, count = smoothed(before, 50, 16)
    old, new = ribbon_of(before.spline()), ribbon_of(after.spline())
    assert count
    assert least_radius(new) > 49.5
    assert least_radius(new) < 75 or name == "chicane", (
        "a slight one may as well be nearly straight"
    )
    moved = np.linalg.norm(
        new.position[::5] - old.position[old.nearest_rows(new.position[::5])], axis=1
    )
    assert moved.max() < 55
    if not spline.closed:
        assert np.array_equal(after.values[[0, -1], :3], before.values[[0, -1], :3])
    assert smoothed(after, 50, 16) == (after, 0)


def test_only_the_chosen_corner_changes():
    before = editable(poly(SQUARE, closed=True), "BEZIER", chosen=[0])
    after, count = smoothed(before, 50, 16)
    assert count == 1
    assert all((after.values[:, :3] == point).all(axis=1).any() for point in SQUARE[1:])


def test_a_corner_without_room_is_refused():
    with pytest.raises(MomentumError, match="smoothed only"):
        smoothed(editable(turtle((5, 90)), "BEZIER"), 50, 16)
