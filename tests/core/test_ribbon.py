from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from momentum_addon.common.findings import MomentumError
from momentum_addon.track.curve.spline import Spline
from momentum_addon.track.layers.mesher.meshing import build_meshes
from momentum_addon.track.ribbon.frames import twist
from support import reference
from support.reference import degrees_between, lean
from support.shapes import circle, named, poly, ribbon_of, smooth, straight, track_of


@pytest.mark.parametrize("name", reference.NAMES)
def test_center_line_is_on_the_bezier_at_true_distances(name):
    points, distance = reference.true_line(reference.load(name))
    ribbon = ribbon_of(named(name))
    asked = np.linspace(0, ribbon.length, 20_011)
    true = np.column_stack([np.interp(asked, distance, axis) for axis in points.T])
    assert np.linalg.norm(ribbon.at(ribbon.stations(asked)).position - true, axis=1).max() < 0.005
    assert ribbon.step.max() < 1.0


@pytest.mark.parametrize("name", reference.NAMES)
def test_zero_tilt_is_level_and_frames_are_continuous(name):
    spline = named(name)
    ribbon = ribbon_of(replace(spline, tilt=0 * spline.tilt))
    gentle = np.abs(ribbon.forward[:, 2]) < np.sin(np.radians(45))
    assert lean(ribbon.forward[gentle], ribbon.up[gentle]).max() < 0.5
    assert degrees_between(ribbon.up[:-1], ribbon.up[1:]).max() < 4
    assert np.abs((ribbon.forward * ribbon.up).sum(axis=1)).max() < 1e-9


@pytest.mark.parametrize("name", ["loop", "loop-offset"])
def test_a_loop_is_inverted_at_the_top_and_upright_at_both_ends(name):
    ribbon = ribbon_of(named(name))
    assert ribbon.up[ribbon.position[:, 2].argmax(), 2] < -0.99
    assert (ribbon.up[[0, -1], 2] > 0.99).all()


@pytest.mark.parametrize("degrees", [0, 30, 49, 60, 69, 71, 85, 89, 89.999, 90])
def test_a_line_raised_to_vertical_does_not_flip(degrees):
    angle = np.radians(degrees)
    ribbon = ribbon_of(poly([(0, 0, 0), (0, 100 * np.cos(angle), 100 * np.sin(angle))]))
    assert np.allclose(ribbon.up, (0, -np.sin(angle), np.cos(angle)), atol=1e-6)


def test_a_turn_that_drops_stays_level():
    ribbon = ribbon_of(smooth([(0, 0, 40), (60, 0, 30), (100, 40, 10), (100, 100, 0)]))
    assert lean(ribbon.forward, ribbon.up).max() < 0.5


@pytest.mark.parametrize("start", np.radians([0, 20, 90, 180, 270]))
def test_a_standing_ring_is_driven_inside_wherever_it_starts(start):
    ribbon = ribbon_of(circle(50, start=start, vertical=True))
    assert degrees_between(ribbon.up, -ribbon.position).max() < 0.1


def test_a_closed_track_with_a_half_loop_rolls_upright_inside_it():
    half_loop = [(40 * np.sin(a), 0, 40 - 40 * np.cos(a)) for a in np.linspace(0, np.pi, 5)]
    way_back = [(-150, 0, 80), (-400, 60, 60), (-600, 0, 30), (-400, -60, 5), (-150, 0, 0)]
    ribbon = ribbon_of(smooth(half_loop + way_back, closed=True))
    assert (ribbon.up[np.abs(ribbon.forward[:, 2]) < 0.7, 2] > 0).all()
    assert degrees_between(ribbon.up[:-1], ribbon.up[1:]).max() < 7


def test_a_steep_turn_that_exits_inverted_is_reported():
    half_loop = [(40 * np.sin(a), 0, 40 - 40 * np.cos(a)) for a in np.linspace(0, np.pi, 5)]
    track = track_of(smooth([(-100, 0, 0), *half_loop, (-100, 0, 80)]))
    assert [problem.code for problem in track.findings] == ["inverted"]


@pytest.mark.parametrize("name", ["trefoil", "circuit-5km"])
def test_a_closed_track_has_no_step_in_roll_where_it_closes(name):
    ribbon = ribbon_of(named(name))
    assert (ribbon.table[0] == ribbon.table[-1]).all()
    rate = twist(ribbon.forward, ribbon.up) / ribbon.step
    assert abs(rate[0] - rate[-1]) < 1e-3


def test_roll_gives_a_fast_car_off_center_no_kick():
    ribbon = ribbon_of(named("circuit-5km"))
    rows = ribbon.at(ribbon.stations(np.arange(0, ribbon.length, 110 / 120)))
    rising = (np.diff(6 * rows.binormal, axis=0) * (rows.up[:-1] + rows.up[1:]) / 2).sum(1) * 120
    assert np.abs(np.diff(rising)).max() < 0.5


def test_positive_tilt_drops_the_right_edge():
    ribbon = ribbon_of(straight(100, tilt=np.radians([30, 30])))
    assert np.allclose(ribbon.binormal, (np.cos(np.radians(30)), 0, -0.5))


def test_tilt_and_radius_meet_their_keys_without_overshoot():
    points = [(0, y, 0) for y in (0, 100, 101, 200, 300)]
    ribbon = ribbon_of(poly(points, tilt=[0, 0, 0.3, 0.3, 0], radius=[1, 2, 2, 1, 1]))
    tilt = np.arctan2(ribbon.up[:, 0], ribbon.up[:, 2])
    assert tilt[ribbon.center.joints] == pytest.approx([0, 0, 0.3, 0.3, 0])
    assert (tilt.min(), tilt.max()) == pytest.approx((0, 0.3))
    assert ribbon.width[ribbon.center.joints] == pytest.approx([16, 32, 32, 16, 16])
    assert (ribbon.width.min(), ribbon.width.max()) == pytest.approx((16, 32))


def test_a_full_roll_does_not_unwind_where_the_track_closes():
    ribbon = ribbon_of(circle(200, tilt=np.linspace(0, 2 * np.pi, 16)))
    roll = twist(ribbon.forward, ribbon.up)
    assert np.abs(roll).sum() == pytest.approx(2 * np.pi, rel=1e-3)


@pytest.mark.parametrize("name", ["loop", "circuit-5km"])
@pytest.mark.parametrize("index", [0, 5, -1])
def test_a_doubled_point_is_harmless(name, index):
    spline = named(name)
    order = np.sort(np.append(np.arange(len(spline.points)), index % len(spline.points)))
    columns = (spline.points, spline.handles_in, spline.handles_out, spline.tilt, spline.radius)
    doubled = Spline(*(column[order] for column in columns), spline.closed)
    assert np.array_equal(ribbon_of(doubled).table, ribbon_of(spline).table)


def test_poly_corners_are_rounded_and_straights_are_kept():
    track = track_of(poly([(0, 0, 0), (200, 0, 0), (200, 200, 0), (0, 200, 0)], closed=True))
    assert track.main.length == pytest.approx(4 * (200 - 2 * 16) + 2 * np.pi * 16, abs=0.05)
    assert not track.findings


def test_the_inner_edge_of_a_tight_corner_never_runs_backward():
    track = track_of(named("hairpin"), width=20.0)
    ribbon = track.main
    inner = ribbon.position - ribbon.binormal * (ribbon.reach[:, :1] + 0.4)
    assert ((np.diff(inner, axis=0) * ribbon.forward[:-1]).sum(axis=1) > 0).all()
    assert (ribbon.reach[:, 1] == 10).all()
    assert [problem.code for problem in track.findings] == ["fold"]
    assert np.linalg.norm(np.subtract(track.findings[0].position, (5, 0, 0))) < 8


def test_the_legs_of_a_hairpin_narrower_than_the_road_do_not_overlap():
    ribbon = ribbon_of(named("hairpin"))
    inner = ribbon.position - ribbon.binormal * (ribbon.reach[:, :1] + 0.4)
    legs = ribbon.position[:, 0] < -5
    assert (inner[legs, 1] * ribbon.position[legs, 1] > 0).all()


def test_a_curve_that_doubles_back_is_a_kink():
    track = track_of(poly([(0, 0, 0), (0, 100, 0), (0, 20, 0)]))
    assert [(p.severity, p.code) for p in track.findings] == [("error", "kink")]


def test_a_curve_of_blenders_default_size_says_to_scale_it():
    assert "scale its points up" in track_of(circle(1)).findings[0].message


def test_no_spline_is_dropped_silently():
    track = track_of(straight(100), poly([(50, 0, 0)]), poly([(100, 0, 0), (100, 80, 0)]))
    assert [path.length for path in track.paths] == pytest.approx([100, 80])
    assert sorted(problem.code for problem in track.findings) == ["branch", "empty"]


@pytest.mark.parametrize(
    ("splines", "settings", "cause"),
    [
        ([], {}, "no points"),
        ([poly([(0, 0, 0)])], {}, "only one point"),
        ([poly([(1, 2, 3)] * 3)], {}, "no length"),
        ([poly([(1, 2, 3)] * 3, closed=True)], {}, "no length"),
        ([poly([(0, 0, 0), (np.nan, 0, 0)])], {}, "not a number"),
        ([straight(10, tilt=[0, np.inf])], {}, "not a number"),
        ([straight(1e7)], {}, "limit is 500 km"),
        ([straight(100, radius=[1, 100])], {}, "radius of 100"),
        ([straight(5000)], {"max_span": 0.001}, "triangles; the limit"),
    ],
)
def test_what_cannot_be_a_track_is_refused_with_its_cause(splines, settings, cause):
    with pytest.raises(MomentumError, match=cause):
        track_of(*splines, **settings)


coordinate = st.sampled_from([0.0, 0.001, 1.0, 50.0]) | st.floats(-150, 150)


@given(
    points=st.lists(st.tuples(coordinate, coordinate, coordinate), min_size=2, max_size=6),
    closed=st.booleans(),
    make=st.sampled_from([poly, smooth]),
)
def test_any_curve_gives_a_finite_road_or_a_message(points, closed, make):
    try:
        track = track_of(make(points, closed), tolerance=0.2)
    except MomentumError as error:
        assert "no length" in str(error)
        return
    assert np.isfinite(track.main.table).all()
    assert np.allclose(np.linalg.norm(track.main.up, axis=1), 1)
    for chunk in track.chunks():
        (mesh,) = build_meshes([chunk])
        assert all(np.isfinite(part).all() for part in (mesh.vertices, mesh.normals, mesh.uvs))


def test_findings_say_what_was_measured_and_its_limit():
    (small,) = track_of(poly([(0, 0, 0), (0, 20, 0)])).findings
    assert (small.code, small.value, small.limit) == ("small", pytest.approx(20), 32)
    (fold,) = track_of(circle(6)).findings
    # The inner edge keeps 95% of the radius, less a wall, of the 8 m that it had.
    assert (fold.code, fold.limit) == ("fold", 0.05)
    assert fold.value == pytest.approx(8 - (0.95 * 6 - 0.4), abs=0.02)
    (kink,) = (found for found in track_of(circle(0.5)).findings if found.code == "kink")
    assert (kink.value, kink.limit) == (pytest.approx(0.5, abs=0.01), 1)
